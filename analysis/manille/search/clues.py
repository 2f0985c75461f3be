"""What the calls, the facts and the cards played reveal about the hidden hands."""

from collections.abc import Callable
from functools import partial

import numpy as np

from manille.engine.arrays import points_held
from manille.engine.stats.tally import Tally
from manille.game.cards import HAND_SIZE, MANILLE, PACK, SEATS, SUITS, bit, card_at, mask_of, suit_cards
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.search.findings import POINTS_HELD, TRUMPS_HELD, Clue


def _count_of(cards: int, hands: Array) -> Array:
    return np.bitwise_count(hands & np.uint32(cards))  # type: ignore[no-any-return]


class Clues:
    """Averages the trumps, points and manilles of each hidden hand over the sampled deals."""

    def __init__(self, question: Question) -> None:
        history, contract = question.history, question.auction.contract
        self._hidden = PACK & ~question.hand & ~(mask_of(history.played) if history else 0)
        self._sizes = {
            seat: history.cards_left(seat) if history else HAND_SIZE
            for seat in range(len(SEATS))
            if seat != question.seat
        }
        self._measures: dict[str, Callable[[Array], Array]] = {}
        # Before any call or fact, there is nothing to tell.
        if not (question.auction.calls or question.facts):
            return
        trumps = 0 if contract is None else suit_cards(contract)
        if trumps:
            self._measures[TRUMPS_HELD] = partial(_count_of, trumps)
        self._measures[POINTS_HELD] = points_held
        for manille in (card_at(suit, MANILLE) for suit in range(len(SUITS))):
            if bit(manille) & self._hidden & (PACK if history else trumps):
                self._measures[str(manille)] = partial(_count_of, bit(manille))

    def tally(self, hands: Array, weights: Array, deals_a_round: int) -> Tally | None:
        if not self._measures:
            return None
        held = hands.take(list(self._sizes), axis=0) & np.uint32(self._hidden)
        rows = np.empty((len(held), len(self._measures), len(weights)))
        for number, measure in enumerate(self._measures.values()):
            rows[:, number] = measure(held)
        return Tally.of(rows.reshape(-1, len(weights)), weights, deals_a_round)

    def read(self, tally: Tally | None) -> tuple[Clue, ...]:
        """Turn the tally into a clue for each hidden seat and subject."""
        if tally is None:
            return ()
        clues: list[Clue] = []
        hidden = np.array([self._hidden], np.uint32)
        in_all = {subject: int(measure(hidden)[0]) for subject, measure in self._measures.items()}
        for seat, size in self._sizes.items():
            for subject, total in in_all.items():
                by_chance = total * size / max(self._hidden.bit_count(), 1)
                clues.append(Clue(seat, subject, tally.estimate(len(clues)), by_chance))
        return tuple(clues)
