"""Half-remembered play: finding the cards that `_` and `?` can stand for."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from manille.game.auction import Auction, opening
from manille.game.cards import PACK, PACK_SIZE, SUITS, Card, bit, cards_in, mask_of
from manille.game.deal import DealState, Recollection, dealt, hands_told_by
from manille.game.history import History, replay
from manille.notation.cards import SMALL_CARDS, RecalledHand, Unnamed
from manille.text.errors import IllegalError

# The three small cards of each suit can be named in six ways. So only a record with a `?` goes beyond these limits.
_MOST_COMPLETIONS: int = 6 ** len(SUITS)
_MOST_STEPS = _MOST_COMPLETIONS * PACK_SIZE

_Cards = Sequence[Card | Unnamed]
_Hands = Sequence[RecalledHand | None]


class Completions:
    """The legal ways to name every card of a record, lowest cards first, for the `hands` that were written down.

    After a search that found nothing, `fault` is what stopped the attempt that got furthest.
    """

    def __init__(self, start: History, cards: _Cards, hands: _Hands, most_steps: int = _MOST_STEPS) -> None:
        self._start, self._cards, self._hands, self._most_steps = start, cards, hands, most_steps
        self._named = mask_of({card for card in cards if isinstance(card, Card)})
        # A `?` is none of a suit's small cards if each of those is named, or needed for a `_`.
        unnamed = [card.candidates for card in cards if isinstance(card, Unnamed)]
        self._needed = sum(suit for suit in SMALL_CARDS if unnamed.count(suit) == (suit & ~self._named).bit_count())
        self._in_hands = sum(hand.named for hand in hands if hand)
        self._steps, self._furthest = 0, -1
        self.fault = IllegalError("The small and forgotten cards cannot be chosen so that the record is possible.")

    @property
    def was_cut_short(self) -> bool:
        """Whether the search gave up before it had found them all."""
        return self._steps > self._most_steps

    def note(self, fault: IllegalError, cards_played: int) -> None:
        """Keep this as the `fault` if no attempt got further."""
        if cards_played > self._furthest:
            self.fault, self._furthest = fault, cards_played

    def __iter__(self) -> Iterator[tuple[History, tuple[int, ...]]]:
        """Yield each whole play with each seat's hand or 0, without checking that unknown hands can hold the rest."""
        for history in self._plays(self._start):
            yield from ((history, hands) for hands in self._filled_hands(history, ()))

    def _may_hold(self, history: History) -> int:
        """The cards that the seat on turn may have been dealt."""
        if (hand := self._hands[history.on_turn]) is None:
            return PACK & ~self._in_hands
        left = hand.small_left(history.played_by(history.on_turn))
        return hand.named | sum(SMALL_CARDS[suit] for suit in left if left[suit]) & ~self._in_hands

    def _candidates(self, card: Card | Unnamed) -> int:
        if isinstance(card, Card):
            return bit(card)
        return card.candidates & ~self._named & ~(self._needed if card.is_forgotten else 0)

    def _plays(self, history: History) -> Iterator[History]:
        """Each legal way to go on from this history to the end of the record."""
        if (count := len(history.played)) == len(self._cards):
            yield history
            return
        candidates = self._candidates(self._cards[count])
        for each in sorted(cards_in(candidates & self._may_hold(history) & ~mask_of(history.played))):
            self._steps += 1
            if self.was_cut_short:
                return
            try:
                after = history.then(each)
                if hand := self._hands[history.on_turn]:
                    after.refuse_if_denied(history.on_turn, hand.named & ~mask_of(after.played))
            except IllegalError as fault:
                self.note(fault, count)
            else:
                yield from self._plays(after)

    def _filled_hands(self, history: History, so_far: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        """The four hands, for each way to name the small cards that were written in a hand but not played."""
        if (seat := len(so_far)) == len(self._hands):
            yield so_far
            return
        if (hand := self._hands[seat]) is None:
            yield from self._filled_hands(history, (*so_far, 0))
            return
        known = hand.named | history.played_by(seat)
        free = ~(self._in_hands | mask_of(history.played) | sum(so_far) | history.denied(seat))
        by_suit = [
            itertools.combinations(sorted(cards_in(SMALL_CARDS[suit] & free)), count)
            for suit, count in hand.small_left(known).items()
        ]
        for picks in itertools.product(*by_suit):
            yield from self._filled_hands(history, (*so_far, known | mask_of(itertools.chain(*picks))))


def _deals_that_fit(hands: _Hands, auction: Auction, cards: _Cards) -> list[DealState] | None:
    """Every deal that a record fits, or None if they are too many to list. A record that fits none is refused."""
    # Before the first card, the contract has no bearing on the hands.
    completions = Completions(replay(auction if cards else opening(auction.rules).then(SUITS[0]), ()), cards, hands)
    found = list(itertools.islice(completions, _MOST_COMPLETIONS + 1))
    if len(found) > _MOST_COMPLETIONS or completions.was_cut_short:
        return None
    if not found:
        raise completions.fault
    start = None if auction.choices else replay(auction, ())
    deals = [
        DealState(told, auction, history if cards else start)
        for history, given in found
        if (told := hands_told_by(history, given))
    ]
    # If none is left, going through one move by move refuses the very card that is at fault.
    history, given = found[0]
    return deals or [functools.reduce(DealState.then, (*auction.calls, *history.played), dealt(given, auction.rules))]


@functools.lru_cache(maxsize=256)
def _shape(cards: int) -> tuple[int, ...]:
    """A key that is the same for two sets of cards if they differ only in which small cards of a suit they have."""
    return cards & ~sum(SMALL_CARDS), *((cards & small).bit_count() for small in SMALL_CARDS)


def _cards_agreed(deals: Sequence[DealState]) -> int:
    """How many cards from the start all these deals play alike, taking a suit's small cards as one."""
    plays = (zip(deal.history.seats, deal.played, strict=True) for deal in deals if deal.history)
    for count, ways in enumerate(zip(*plays, strict=True)):
        if len({(seat, _shape(bit(card))) for seat, card in set(ways)}) > 1:
            return count
    return len(deals[0].played)


def _deals_so_far(hands: _Hands, auction: Auction, cards: _Cards) -> list[DealState]:
    """The deals that fit a record with too many gaps, read from one `?` to the next for as long as they agree."""
    deals: list[DealState] = []
    for gap in (place for place, card in enumerate(cards) if isinstance(card, Unnamed) and card.is_forgotten):
        deals = _deals_that_fit(hands, auction, cards[:gap]) or deals
        if _cards_agreed(deals) < gap:
            break
    return deals


def recalled_deal(hands: _Hands, auction: Auction, cards: _Cards) -> DealState:
    """A half-remembered deal, up to the first card on which its completions differ by more than a small card.

    The cards after that still count: a hand is known if all completions give it the same cards, small ones aside.
    """
    deals = _deals_that_fit(hands, auction, cards) or _deals_so_far(hands, auction, cards)
    stop = _cards_agreed(deals)
    is_told = [len(set(map(_shape, held))) == 1 for held in zip(*(deal.hands for deal in deals), strict=True)]
    if stop < len(cards) or not all(is_told):
        cut = ((tuple(map(int.__mul__, deal.hands, is_told)), deal.history and deal.history.at(stop)) for deal in deals)
        deals = [DealState(told, auction, history) for told, history in dict.fromkeys(cut)]
    written = tuple(hand and str(hand) for hand in hands), tuple(map(str, cards))
    return replace(deals[0], recollection=Recollection(*written, tuple(deals[1:])))
