"""The rules of a trick, with the reason for each."""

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


def _beaters(card: Card, trumps: int) -> int:
    suit = suit_cards(suit_of(card))
    return suit & -2 * bit(card) | trumps & ~suit


def holder(trick: Sequence[Card], contract: int) -> int:
    """The place in the trick of the card that holds it."""
    best = 0
    for place, card in enumerate(trick):
        if bit(card) & _beaters(trick[best], suit_cards(contract)):
            best = place
    return best


def duties(trick: Sequence[Card], contract: int, rules: Rules) -> list[tuple[Duty, int]]:
    """Sets of cards. The player on turn must play from the first that he holds any of."""
    if not trick:
        return []
    trumps, led = suit_cards(contract), suit_cards(suit_of(trick[0]))
    best = holder(trick, contract)
    beaters = _beaters(trick[best], trumps)
    opponent_holds = (len(trick) - best) % 2 == 1
    takers = beaters if opponent_holds or rules.beat_partner else 0
    not_under = 0 if rules.under_ruff else PACK & ~(trumps & ~beaters)
    return [(Duty.GO_OVER, takers & led), (Duty.FOLLOW, led), (Duty.RUFF, takers), (Duty.NOT_UNDER, not_under)]


def playable(hand: int, trick: Sequence[Card], contract: int, rules: Rules) -> int:
    return next((hand & cards for _, cards in duties(trick, contract, rules) if hand & cards), hand)
