"""Reading a deal as a player wrote it down."""

import contextlib
import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from manille.game.auction import Auction
from manille.game.cards import PACK_SIZE, SEATS, SUITS, Card, suit_cards
from manille.game.deal import DealState, Recollection, dealt
from manille.game.history import replay
from manille.game.rules import Rules
from manille.notation.calls import CallsLike, read_auction, read_calls
from manille.notation.cards import (
    CardsLike,
    RecalledHand,
    Unnamed,
    all_named,
    each_once,
    lowest_hands,
    read_hands,
    read_played,
    small_cards,
)
from manille.notation.recall import Completions
from manille.text.errors import IllegalError, NotationError
from manille.text.reading import as_text

# How many deals are kept that differ in their small cards, and how many are compared to tell a hand after a `?`.
_MOST_OTHERS, _MOST_COMPARED = 11, 200


def _shape(hand: int) -> tuple[int, ...]:
    """A hand with its small cards only counted."""
    by_suit = [(hand & suit_cards(suit), small_cards(suit)) for suit in range(len(SUITS))]
    return tuple(figure for held, small in by_suit for figure in (held & ~small, (held & small).bit_count()))


def _legal_deals(auction: Auction, completions: Completions) -> Iterator[DealState]:
    for history, hands in completions:
        try:
            yield functools.reduce(DealState.then, (*auction.calls, *history.played), dealt(hands, auction.rules))
        except IllegalError as fault:
            completions.note(fault, PACK_SIZE)


def recalled_deal(hands: Sequence[RecalledHand | None], auction: Auction, cards: Sequence[Card | Unnamed]) -> DealState:
    """The deal up to its first forgotten card. The cards after that still count where they tell a hand."""
    forgotten = (place for place, card in enumerate(cards) if isinstance(card, Unnamed) and card.is_forgotten)
    stop = next(forgotten, len(cards))
    most = _MOST_COMPARED if stop < len(cards) else _MOST_OTHERS
    completions = Completions(replay(auction, ()), cards, hands)
    deals = list(itertools.islice(_legal_deals(auction, completions), most + 1))
    if stop < len(cards):
        if len(deals) > most or completions.was_cut_short:
            first = recalled_deal(hands, auction, cards[:stop])
            deals = [first, *first.as_written.others]
        elif deals:
            is_told = [len({_shape(deal.hands[seat]) for deal in deals}) == 1 for seat in range(len(SEATS))]
            told = (replace(deal, hands=tuple(map(int.__mul__, deal.hands, is_told))) for deal in deals)
            deals = list(dict.fromkeys(deal.at(len(auction.calls) + stop) for deal in told))
    if not deals:
        raise completions.fault
    written = tuple(hand and str(hand) for hand in hands), tuple(map(str, cards))
    return replace(deals[0], recollection=Recollection(*written, tuple(deals[1 : _MOST_OTHERS + 1])))


def read_deal(
    hands: Iterable[CardsLike | None] | None, after: CallsLike, played: CardsLike, rules: Rules, lang: str
) -> DealState:
    """A hand that isn't known is None or `?`. Once a card is played, missing doubling calls are passes."""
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
    if any(isinstance(card, Unnamed) for card in cards) or (cards and any(hand and hand.small for hand in recalled)):
        each_once([card for card in cards if isinstance(card, Card)])
        return recalled_deal(recalled, auction, cards)
    return functools.reduce(DealState.then, (*auction.calls, *all_named(cards)), start)


def read_open_deal(
    hands: Iterable[CardsLike], after: CallsLike, played: CardsLike, rules: Rules, lang: str
) -> DealState:
    """A deal whose auction is over, and whose four hands are known."""
    deal = read_deal(hands, read_auction(after, rules).finished().calls, played, rules, lang)
    if deal.stops_at_a_forgotten_card:
        raise NotationError("Here every card must be named: _ and ? cannot stand for one.")
    if not all(deal.hands):
        raise NotationError(
            "A deal is four hands, South first, but this one has {count}.", count=sum(map(bool, deal.hands))
        )
    return deal


def read_move(choice: object, deal: DealState, lang: str) -> str:
    """One call or card. Text that is neither is refused as whichever is due."""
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
