"""Reading a deal as a player wrote it down."""

import contextlib
import functools
import itertools
from collections.abc import Iterable

from manille.game.cards import PACK_SIZE, SEATS, Card
from manille.game.deal import DealState, dealt
from manille.game.rules import Rules
from manille.notation.calls import CallsLike, read_auction, read_calls
from manille.notation.cards import CardsLike, each_once, lowest_hands, read_hands, read_played
from manille.notation.recall import recalled_deal
from manille.text.cards import NOT_ALL_NAMED
from manille.text.errors import IllegalError, NotationError
from manille.text.reading import as_text


def read_deal(
    hands: Iterable[CardsLike | None] | None, after: CallsLike, played: CardsLike, rules: Rules, lang: str
) -> DealState:
    """Read a deal's hands, calls and cards, and refuse what is illegal.

    A hand that isn't known is None or `?`. Once a card is played, missing doubling calls are passes.
    """
    hands = [None] * len(SEATS) if hands is None else hands.split() if isinstance(hands, str) else hands
    written = list(itertools.islice(hands, PACK_SIZE)) if isinstance(hands, Iterable) else []
    if len(written) != len(SEATS):
        raise NotationError("A deal is four hands, South first, but this one has {count}.", count=len(written))
    auction, cards = read_auction(after, rules), read_played(played, lang)
    given = [hand if hand is not None and as_text(hand).strip(" ?-–—") else None for hand in written]
    recalled = read_hands(given, lang)
    start, auction = dealt(lowest_hands(recalled), rules), auction.finished() if cards else auction
    if len(cards) > PACK_SIZE:
        raise IllegalError("The deal is over after 32 cards, so {card} is one too many.", card=cards[PACK_SIZE])
    named = [card for card in cards if isinstance(card, Card)]
    if len(named) < len(cards) or any(hand and hand.small for hand in recalled):
        each_once(named)
        return recalled_deal(recalled, auction, cards)
    return functools.reduce(DealState.then, (*auction.calls, *named), start)


def read_open_deal(
    hands: Iterable[CardsLike], after: CallsLike, played: CardsLike, rules: Rules, lang: str
) -> DealState:
    """Read a deal whose auction is over, and whose four hands are known."""
    deal = read_deal(hands, read_auction(after, rules).finished().calls, played, rules, lang)
    if deal.stops_at_a_forgotten_card:
        raise NotationError(NOT_ALL_NAMED)
    if not all(deal.hands):
        raise NotationError(
            "A deal is four hands, South first, but this one has {count}.", count=sum(map(bool, deal.hands))
        )
    return deal


def read_move(choice: object, deal: DealState, lang: str) -> str:
    """Read one call or card. Text that is neither is refused as whichever is due."""
    if isinstance(choice, Card):
        return choice
    text = as_text(choice)
    with contextlib.suppress(NotationError):
        if len(calls := read_calls(text)) == 1:
            return calls[0]
    try:
        return Card(text, lang)
    except NotationError:
        if deal.history:
            raise
    raise NotationError("'{word}' is not a call. The calls are {calls}.", word=text, calls=", ".join(deal.choices))
