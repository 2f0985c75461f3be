"""Layouts that fit what was said, by importance sampling.

The dealer is first tilted towards holdings that explain the calls. A layout's weight is then its
likelihood over its tilt. Light layouts are not worth a play-out each, so they are thinned at random and
the survivors carry their weight. Neither step biases anything, and neither can stall.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from manille.engine.arrays import PATTERN_OF, PATTERNS, holdings
from manille.engine.dealing import Purpose, random_bits, stream
from manille.engine.layouts import Dealer, Layouts
from manille.game.cards import SEATS, SUITS
from manille.kernels.compiler import Array

Likelihood = Callable[[Array], Array]

BLOCK = 8192
_PILOT_DRAWS = 2 * BLOCK
_TILT_ROUNDS = 3
# Layouts that a holding is credited with beforehand, so that the pilot's noise tilts little.
_SMOOTHING = 3
# No split is dealt less often than this share of the average, which keeps weights bounded.
_LEAST_TILT = 0.03
# The bars tried, in average weights; the last bounds the draws spent on one layout kept.
_BARS = (0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32)


class Deals(NamedTuple):
    hands: Array  # [seat, deal], as dealt
    weights: Array
    luck: Array  # 32 random bits for the card play
    dice: Array  # a uniform number for a call that must be drawn

    def part(self, which: slice | Array) -> "Deals":
        return Deals(
            np.ascontiguousarray(self.hands[:, which]), self.weights[which], self.luck[which], self.dice[which]
        )


def effective_number(weights: Array) -> float:
    return float(weights.sum() ** 2 / np.square(weights).sum())


def thinned(hands: Array, weights: Array, bar: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Keep a layout lighter than `bar` with the chance weight / bar, and then at the weight of the bar."""
    kept = np.flatnonzero(rng.random(len(weights)) * bar < weights)
    return hands.take(kept, axis=1), np.maximum(weights[kept] / bar, 1)


def _retilted(dealer: Dealer, hands: Array, weights: Array, seats: Iterable[int]) -> Dealer:
    """One round of iterative proportional fitting of each seat's holdings to their weighted shares."""
    layouts, tilts = dealer.layouts, dealer.tilts.copy()
    wanted, dealt = weights / weights.sum(), np.full(len(weights), 1 / len(weights))
    smoothing = _SMOOTHING / effective_number(weights)
    for seat in seats:
        for suit in range(len(SUITS)):
            patterns = PATTERN_OF.take(holdings(hands[seat])[:, suit])
            factors = (np.bincount(patterns, wanted, PATTERNS) + smoothing) / (
                np.bincount(patterns, dealt, PATTERNS) + smoothing
            )
            dealt *= factors.take(patterns)
            dealt /= dealt.sum()
            of_suit = layouts.split_suits == suit
            tilts[of_suit] *= factors[PATTERN_OF[layouts.splits[of_suit, seat]]]
    means = np.bincount(layouts.split_suits, tilts) / np.bincount(layouts.split_suits)
    return layouts.dealer(np.maximum(tilts / means[layouts.split_suits], _LEAST_TILT))


def _cheapest_bar(weights: Array, deal_cost: float) -> float:
    """The bar at which an effective deal costs least, when playing one costs as much as `deal_cost` draws."""

    def cost(bar: float) -> float:
        play_outs = np.minimum(weights / bar, 1).mean()
        return float((1 + deal_cost * play_outs) * (weights * np.maximum(weights, bar)).mean())

    return min((float(weights.mean()) * bar for bar in _BARS), key=cost)


class Posterior:
    """An endless, numbered run of weighted deals, the same for the same seed."""

    def __init__(
        self, layouts: Layouts, likelihood: Likelihood, speakers: Iterable[int], seed: int, deal_cost: float
    ) -> None:
        self._dealer, self._likelihood, self._seed = layouts.dealer(), likelihood, seed
        self._bar: float | None = None
        if speakers := sorted(speakers):
            rng = stream(seed, Purpose.PILOT)
            for _ in range(_TILT_ROUNDS):
                self._dealer = _retilted(self._dealer, *self._weighed(rng, _PILOT_DRAWS), speakers)
            self._bar = _cheapest_bar(self._weighed(rng, _PILOT_DRAWS)[1], deal_cost)

    def _weighed(self, rng: np.random.Generator, count: int) -> tuple[Array, Array]:
        hands, tilt = self._dealer.draw(rng, count)
        return hands, self._likelihood(hands) / tilt

    def block(self, number: int) -> Deals:
        return self._block(stream(self._seed, Purpose.LAYOUTS, number))

    def spare_block(self) -> Deals:
        """Deals that are none of the numbered ones."""
        return self._block(stream(self._seed, Purpose.PILOT, 0))

    def _block(self, rng: np.random.Generator) -> Deals:
        luck, dice = random_bits(rng, BLOCK), rng.random(BLOCK, np.float32)
        if self._bar is None:
            return Deals(*self._dealer.draw(rng, BLOCK), luck, dice)
        hands, weights = np.empty((len(SEATS), 2 * BLOCK), np.uint32), np.empty(2 * BLOCK)
        count = 0
        while count < BLOCK:
            kept_hands, kept_weights = thinned(*self._weighed(rng, BLOCK), self._bar, rng)
            room = slice(count, count := count + len(kept_weights))
            hands[:, room], weights[room] = kept_hands, kept_weights
        return Deals(hands[:, :BLOCK], weights[:BLOCK], luck, dice)
