"""Layouts behind rare calls, whose best explanation may be a few hands that no sample would ever find.

So every hand that a hidden seat may hold is weighed. The hands of the two seats of whom most is known are then drawn
from their exact joint posterior, which leaves little to the weights: the third seat can only have passed.
"""

import functools
from collections.abc import Callable

import numpy as np

from manille.engine.beliefs.layouts import Layouts
from manille.engine.stats.separating import where_true
from manille.game.cards import HAND_SIZE, bit, cards_in
from manille.kernels.arrays import Array
from manille.kernels.subset_sums import draw_subsets, sum_over_subsets

# A set of the hidden cards is numbered by a bit for each. It is turned into cards one half at a time.
_HIDDEN = 3 * HAND_SIZE
_ALL, _HALF = (1 << _HIDDEN) - 1, _HIDDEN // 2
_HALVES = np.arange(1 << _HALF)

# Takes a seat and some hands, and gives the chance of his calls with each.
HandLikelihood = Callable[[int, Array], Array]


@functools.cache
def _every_hand() -> Array:
    """The numbers of all sets of eight hidden cards."""
    sizes = np.bitwise_count(_HALVES)
    return np.flatnonzero(sizes[:, None] == HAND_SIZE - sizes)


class ExactProposal:
    """Draws two of the three hidden hands of an auction exactly as their calls and the facts make them likely."""

    def __init__(self, layouts: Layouts, hand_likelihood: HandLikelihood) -> None:
        self._layouts, known, numbers = layouts, layouts.knowledge, _every_hand()
        cards = np.reshape([bit(card) for card in cards_in(known.hidden)], (2, _HALF))
        self._halves = (cards @ (_HALVES >> np.arange(_HALF)[:, None] & 1)).astype(np.uint32)
        hands = self._cards(numbers)
        fits = {seat: hand_likelihood(seat, hands) * self._fit_facts(seat, hands) for seat in known.open_seats}
        self._seats = sorted(fits, key=lambda seat: fits[seat].sum() / fits[seat].max())
        self._first_fits, self._second_sums = fits[self._seats[0]], np.zeros(_ALL + 1, np.float32)
        self._second_sums[numbers] = fits[self._seats[1]]
        sum_over_subsets(self._second_sums)
        # A first hand counts for all the second hands that the other cards can make.
        self._cumulative = np.cumsum(self._first_fits * self._second_sums[numbers ^ _ALL])

    def _cards(self, numbers: Array) -> Array:
        low, high = self._halves
        return low[numbers % len(low)] | high[numbers >> _HALF]  # type: ignore[no-any-return]

    def _fit_facts(self, seat: int, hands: Array) -> Array:
        """Whether each of the hands fits the facts about this seat, and has no card that is known to be another's."""
        fit = np.ones(len(hands), bool)
        for fact in self._layouts.knowledge.facts:
            fit &= where_true(fact, hands) if fact.seat == seat else hands & fact.has == 0
        return fit

    def draw(self, rng: np.random.Generator, count: int) -> tuple[Array, Array]:
        """Draw hands [seat, deal] with their odds, as `Proposal.draw` does. Those against a fact get infinite odds."""
        layouts, total = self._layouts, self._cumulative[-1]
        # In order, neighbours look up the same parts of the tables.
        picks = np.searchsorted(self._cumulative, np.sort(rng.random(count)) * total, side="right")
        draw_subsets(self._second_sums, rng.random((HAND_SIZE, count)), second := _every_hand()[picks] ^ _ALL)
        picks, second = rng.permutation([picks, second], axis=1)
        hands, first = np.array(layouts.knowledge.held, np.uint32)[:, None].repeat(count, axis=1), _every_hand()[picks]
        hands[self._seats] = self._cards(np.array([first, second, first ^ second ^ _ALL]))
        odds = self._first_fits[picks] * self._second_sums[second] * (layouts.count / total)
        odds[~self._fit_facts(self._seats[2], hands[self._seats[2]])] = np.inf
        return hands, odds / layouts.pack.odds(hands) if layouts.pack else odds
