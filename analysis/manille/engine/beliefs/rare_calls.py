"""Layouts behind rare calls, whose best explanation may be a few hands that no sample would ever find.

So every hand that a hidden seat may hold is weighed. The hand of the seat of whom most is known is drawn by those
weights. If that leaves the second seat's calls unlikely, the two hands are drawn from their exact joint posterior.
Little is then left to the importance weights: facts apart, the third seat has at most passed.
"""

import functools
import math
from collections.abc import Callable

import numpy as np

from manille.engine.arrays import cards_of
from manille.engine.beliefs.layouts import Layouts
from manille.engine.play.dealing import Purpose, stream
from manille.engine.stats.separating import where_true
from manille.game.cards import HAND_SIZE, bit, cards_in
from manille.kernels.arrays import Array
from manille.kernels.subset_sums import draw_subsets, sum_over_subsets

# A set of the hidden cards is numbered by a bit for each. It is turned into cards one half at a time.
_HIDDEN = 3 * HAND_SIZE
_ALL, _HALF = (1 << _HIDDEN) - 1, _HIDDEN // 2
_HALVES = np.arange(1 << _HALF)
_SPLITS = math.comb(2 * HAND_SIZE, HAND_SIZE)
# If so many random second hands fit this well on average, against the best, none of them can get a large weight.
_TRIAL_DRAWS, _FITS_ANYWAY = 1000, 0.1

# Takes a seat and some hands, and gives the chance of his calls with each.
HandLikelihood = Callable[[int, Array], Array]


@functools.cache
def _every_hand() -> Array:
    """List the numbers of all sets of eight hidden cards, in order."""
    sizes = np.bitwise_count(_HALVES)
    return np.flatnonzero(sizes[:, None] == HAND_SIZE - sizes)


def _random_halves(rng: np.random.Generator, sets: Array) -> Array:
    """Pick eight of the sixteen cards of each set, at random."""
    # The first hands in order are those within the sixteen lowest cards.
    patterns, halves = _every_hand()[rng.integers(_SPLITS, size=len(sets))], np.zeros_like(sets)
    for place in range(2 * HAND_SIZE):
        lowest = sets & -sets
        sets, halves = sets ^ lowest, halves | lowest * (patterns >> place & 1)
    return halves


class ExactProposal:
    """Draws one or two of an auction's three hidden hands exactly as their calls and the facts make them likely."""

    def __init__(self, layouts: Layouts, hand_likelihood: HandLikelihood) -> None:
        self._layouts, known, numbers = layouts, layouts.knowledge, _every_hand()
        cards = np.reshape([bit(card) for card in cards_in(known.hidden)], (2, _HALF))
        self._halves = (cards @ (_HALVES >> np.arange(_HALF)[:, None] & 1)).astype(np.uint32)
        hands = self._cards(numbers)
        fits = {seat: hand_likelihood(seat, hands) * self._fit_facts(seat, hands) for seat in known.open_seats}
        self._seats = sorted(fits, key=lambda seat: fits[seat].sum() / fits[seat].max())
        self._first_fits, second_fits = fits[self._seats[0]], fits[self._seats[1]]
        self._cumulative = np.cumsum(self._first_fits)
        self._second_sums: Array | None = None
        _, second, _ = self._two_hands(stream(0, Purpose.PILOT), _TRIAL_DRAWS)
        if second_fits[np.searchsorted(numbers, second)].mean() < _FITS_ANYWAY * second_fits.max():
            self._second_sums = np.zeros(_ALL + 1, np.float32)
            self._second_sums[numbers] = second_fits
            sum_over_subsets(self._second_sums)
            # A first hand counts for all the second hands that the other cards can make.
            self._cumulative = np.cumsum(self._first_fits * self._second_sums[numbers ^ _ALL])

    def _cards(self, numbers: Array) -> Array:
        """Turn the numbers of sets of hidden cards into hands."""
        low, high = self._halves
        return low[numbers & len(low) - 1] | high[numbers >> _HALF]  # type: ignore[no-any-return]

    def _fit_facts(self, seat: int, hands: Array) -> Array:
        """Whether each of the hands fits the facts about this seat, and has no card that is known to be another's."""
        fit = np.ones(len(hands), bool)
        for fact in self._layouts.knowledge.facts:
            if fact.seats == (seat,):
                fit &= where_true(fact, hands)
            elif seat not in fact.seats:
                fit &= hands & fact.has == 0
        return fit

    def _two_hands(self, rng: np.random.Generator, count: int) -> tuple[Array, Array, Array]:
        """Draw the numbers of the first two seats' hands, with the chance of each pair. They come sorted."""
        total = self._cumulative[-1]
        # In order, neighbours look up the same parts of the tables.
        picks = np.searchsorted(self._cumulative, np.sort(rng.random(count)) * total, side="right")
        first, chances = _every_hand()[picks], self._first_fits[picks] / total
        if self._second_sums is None:
            return first, _random_halves(rng, first ^ _ALL), chances / _SPLITS
        draw_subsets(self._second_sums, rng.random((HAND_SIZE, count)), second := first ^ _ALL)
        return first, second, chances * self._second_sums[second]

    def draw(self, rng: np.random.Generator, count: int) -> tuple[Array, Array]:
        """Draw hands [seat, deal] with their odds, as `Proposal.draw` does. Those against a fact get infinite odds."""
        layouts, order = self._layouts, rng.permutation(count)
        first, second, chances = (drawn[order] for drawn in self._two_hands(rng, count))
        hands = np.array(layouts.knowledge.held, np.uint32)[:, None].repeat(count, axis=1)
        hands[self._seats] = self._cards(np.array([first, second, first ^ second ^ _ALL]))
        odds = chances * layouts.count
        for fact in layouts.knowledge.facts:
            odds[~where_true(fact, cards_of(fact.seats, hands))] = np.inf
        return hands, odds / layouts.pack.odds(hands) if layouts.pack else odds
