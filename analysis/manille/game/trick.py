"""The rules of a trick, with the reason for each."""

import functools
from collections.abc import Sequence
from enum import Enum

from manille.game.cards import PACK, Card, bit, suit_cards, suit_of
from manille.game.rules import Rules
from manille.text.language import marked


class Duty(Enum):
    """A rule that limits which card may be played to a trick, with the words that explain it."""

    GO_OVER = marked("a player must beat the card that holds the trick if he can")
    FOLLOW = marked("a player must follow suit if he can")
    RUFF = marked("a player who is void must ruff or over-ruff if he can")
    NOT_UNDER = marked("a player may not under-ruff while he holds any other card")


@functools.cache
def _beaters(card: Card, contract: int) -> int:
    """The mask of the cards that would take a trick from this one."""
    suit = suit_cards(suit_of(card))
    return suit & -2 * bit(card) | suit_cards(contract) & ~suit


def holder(trick: Sequence[Card], contract: int) -> int:
    """The place in the trick of the card that holds it."""
    best = 0
    for place in range(1, len(trick)):
        if bit(trick[place]) & _beaters(trick[best], contract):
            best = place
    return best


def duties(trick: Sequence[Card], contract: int, rules: Rules) -> Sequence[tuple[Duty, int]]:
    """The duties of the player on turn, each with its cards. He must play from the first that he holds any of."""
    if not trick:
        return ()
    best = holder(trick, contract)
    opponent_holds = (len(trick) - best) % 2 == 1
    return _duties(suit_of(trick[0]), trick[best], contract, opponent_holds or rules.beat_partner, rules.under_ruff)


@functools.cache
def _duties(suit: int, best: Card, contract: int, must_take: bool, under_ruff: bool) -> Sequence[tuple[Duty, int]]:
    led, beaters = suit_cards(suit), _beaters(best, contract)
    takers, not_under = beaters if must_take else 0, 0 if under_ruff else PACK & ~(suit_cards(contract) & ~beaters)
    return (Duty.GO_OVER, takers & led), (Duty.FOLLOW, led), (Duty.RUFF, takers), (Duty.NOT_UNDER, not_under)


def playable(hand: int, trick: Sequence[Card], contract: int, rules: Rules) -> int:
    """The mask of the cards of a hand that may be played to this trick."""
    for _, cards in duties(trick, contract, rules):
        if hand & cards:
            return hand & cards
    return hand
