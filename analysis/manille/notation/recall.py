"""Half-remembered play: finding the cards that `_` and `?` can stand for."""

import itertools
from collections.abc import Iterator, Sequence

from manille.game.cards import PACK, Card, bit, cards_in, mask_of, suit_of
from manille.game.history import History
from manille.notation.cards import RecalledHand, Unnamed, small_cards
from manille.text.errors import IllegalError

# A record with many gaps has too many completions to list. This many cards are tried, which takes about a second.
_MOST_STEPS = 30_000


class Completions:
    """The legal ways to name every card of a record, lowest cards first, for the `hands` that were written down.

    After a search that found nothing, `fault` is what stopped the attempt that got furthest.
    """

    def __init__(self, start: History, cards: Sequence[Card | Unnamed], hands: Sequence[RecalledHand | None]) -> None:
        self._start, self._cards, self._hands = start, cards, hands
        self._named = mask_of({card for card in cards if isinstance(card, Card)})
        self._in_hands = sum(hand.named for hand in hands if hand)
        self._steps, self._furthest = 0, -1
        self.fault = IllegalError("The small and forgotten cards cannot be chosen so that the record is possible.")

    @property
    def was_cut_short(self) -> bool:
        return self._steps > _MOST_STEPS

    def note(self, fault: IllegalError, cards_played: int) -> None:
        if cards_played > self._furthest:
            self.fault, self._furthest = fault, cards_played

    def __iter__(self) -> Iterator[tuple[History, tuple[int, ...]]]:
        """Each is the whole play, and each seat's hand or 0. Hands are not checked against the duties of play."""
        for history in self._plays(self._start):
            yield from ((history, hands) for hands in self._filled_hands(history, ()))

    def _may_hold(self, history: History) -> int:
        """The cards that the seat on turn may have been dealt."""
        if (hand := self._hands[history.on_turn]) is None:
            return PACK & ~self._in_hands
        used = [suit_of(card) for card in cards_in(history.played_by(history.on_turn) & ~hand.named)]
        open_suits = {suit for suit in hand.small if hand.small.count(suit) > used.count(suit)}
        return hand.named | sum(map(small_cards, open_suits)) & ~self._in_hands

    def _plays(self, history: History) -> Iterator[History]:
        if (count := len(history.played)) == len(self._cards):
            yield history
            return
        card = self._cards[count]
        candidates = bit(card) if isinstance(card, Card) else card.candidates & ~self._named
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
        """With each way to name the small cards that were written in a hand but not played."""
        if (seat := len(so_far)) == len(self._hands):
            yield so_far
            return
        if (hand := self._hands[seat]) is None:
            yield from self._filled_hands(history, (*so_far, 0))
            return
        known = hand.named | history.played_by(seat)
        used = [suit_of(card) for card in cards_in(known & ~hand.named)]
        free = ~(self._in_hands | mask_of(history.played) | sum(so_far) | history.denied(seat))
        by_suit = [
            itertools.combinations(
                sorted(cards_in(small_cards(suit) & free)), hand.small.count(suit) - used.count(suit)
            )
            for suit in sorted(set(hand.small))
        ]
        for picks in itertools.product(*by_suit):
            yield from self._filled_hands(history, (*so_far, known | mask_of(itertools.chain(*picks))))
