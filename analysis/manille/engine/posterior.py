"""Layouts that fit what was said, by importance sampling.

The dealer is first tilted towards holdings that explain the calls. A layout's weight is then its
likelihood over its tilt. Light layouts are not worth a play-out each, so they are thinned at random and
the survivors carry their weight. Neither step biases anything, and neither can stall.

Seats that nothing is known of could as well have held each other's cards, so each layout is played again
with their hands passed round. Within such a round, the luck of who got which card largely cancels.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from manille.engine.arrays import PATTERN_OF, PATTERNS, holdings
from manille.engine.dealing import Purpose, random_bits, stream
from manille.engine.layouts import Dealer, Layouts
from manille.kernels.arrays import Array

# A whole number of rounds, whether two hands go round or three.
BLOCK = 3840
_PILOT_DRAWS = 8192
# Pilots stop once this share of the layouts drawn is effective, or after a few.
_GOOD_ENOUGH, _USUAL_PILOTS = 0.3, 4
# Calls rarer than this may have their best explanation in a corner that only many large pilots find.
_RARE, _MOST_PILOTS, _MOST_PILOT_DRAWS = 1e-4, 10, 8 * _PILOT_DRAWS
# A tilt fitted to fewer effective layouts would chase one explanation of the calls and lose the others.
_ENOUGH_TO_FIT = 400
_TEMPERINGS = (1, 0.8, 0.65, 0.5, 0.4, 0.3, 0.2)
# Layouts that a holding is credited with beforehand, so that the pilot's noise tilts little.
_SMOOTHING = 3
# No split is dealt less often than this share of the average, which keeps weights bounded.
_LEAST_TILT = 0.02
# The bars tried, in average weights. The lowest are for pilots whose average is one freak layout's.
_BARS = (*np.geomspace(1e-9, 0.1, 25), 0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32)
_MOST_DRAWS_A_DEAL = 32
# Drawn beyond what should be needed, so that one go is usually enough.
_SPARE_LAYOUTS = 100


class Evidence(NamedTuple):
    likelihood: Callable[[Array], Array]  # of hands [seat, deal]
    seats: Iterable[int]  # those that it tells anything about
    deal_cost: float  # how many layouts can be drawn and weighed in the time it takes to play one
    thorough: bool  # whether a low likelihood is worth long pilots
    ring: tuple[int, ...] = ()  # seats that neither it nor the layouts tell apart


class Deals(NamedTuple):
    hands: Array  # [seat, deal], as dealt
    weights: Array
    luck: Array  # 32 random bits for the card play
    dice: Array  # a uniform number for a call that must be drawn

    def part(self, which: slice) -> "Deals":
        return Deals(
            np.ascontiguousarray(self.hands[:, which]), self.weights[which], self.luck[which], self.dice[which]
        )


def joined(parts: Sequence[Deals]) -> Deals:
    return Deals(*(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)))


def _passed_round(hands: Array, ring: Sequence[int]) -> Array:
    """Each layout, followed by its copies with the ring's hands moved on."""
    copies = np.repeat(hands, len(ring), axis=1)
    for step in range(1, len(ring)):
        for place, seat in enumerate(ring):
            copies[seat, step :: len(ring)] = hands[ring[place - step]]
    return copies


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
    suits = list(zip(np.split(tilts, layouts.suit_starts), np.split(layouts.splits, layouts.suit_starts), strict=True))
    for seat in seats:
        for held, (suit_tilts, splits) in zip(holdings(hands[seat]).T, suits, strict=True):
            patterns = PATTERN_OF.take(held)
            factors = (np.bincount(patterns, wanted, PATTERNS) + smoothing) / (
                np.bincount(patterns, dealt, PATTERNS) + smoothing
            )
            dealt *= factors.take(patterns)
            dealt /= dealt.sum()
            suit_tilts *= factors[PATTERN_OF].take(splits[:, seat])
    for suit_tilts, _ in suits:
        suit_tilts /= suit_tilts.mean()
    return layouts.dealer(np.maximum(tilts, _LEAST_TILT))


def _tempered(likelihoods: Array, tilt: Array) -> Array:
    """Weights for a flatter likelihood, if the real one leaves too few effective layouts to fit a tilt to."""
    for power in _TEMPERINGS:
        if effective_number(weights := likelihoods**power / tilt) >= _ENOUGH_TO_FIT:
            break
    return weights


def _cheapest_bar(weights: Array, deal_cost: float) -> tuple[float, float]:
    """The bar at which an effective deal costs least, and the share of draws that it keeps."""
    ranked = np.sort(weights)
    bars = np.array(_BARS) * ranked.mean()
    lighter = np.searchsorted(ranked, bars)
    sums, squares = (np.append(0, terms.cumsum()) for terms in (ranked, ranked**2))
    kept = (sums[lighter] / bars + len(ranked) - lighter) / len(ranked)
    costs = (1 + deal_cost * kept) * (sums[lighter] * bars + squares[-1] - squares[lighter])
    cheapest = np.where(kept * _MOST_DRAWS_A_DEAL >= 1, costs, np.inf).argmin()
    return float(bars[cheapest]), float(kept[cheapest])


class NumberedDeals:
    """An endless, numbered run of weighted deals, the same for the same seed. Only whole rounds are independent."""

    # Roughly how likely the other seats were to do what they did.
    chance = 1.0

    def __init__(self, seed: int, deals_a_round: int, block: int) -> None:
        self._seed, self.deals_a_round, self.block = seed, deals_a_round, block
        self._last: tuple[int, Deals] | None = None

    def deals(self, start: int, stop: int) -> Deals:
        """The deals numbered from `start` up to `stop`."""
        numbers, skipped = range(start // self.block, -(-stop // self.block)), start % self.block
        blocks = joined([self._numbered_block(number) for number in numbers])
        return blocks.part(slice(skipped, skipped + stop - start))

    def _numbered_block(self, number: int) -> Deals:
        # A slow player asks for a block a few deals at a time.
        if (last := self._last) is None or last[0] != number:
            last = self._last = number, self._block(stream(self._seed, Purpose.LAYOUTS, number))
        return last[1]

    def _block(self, rng: np.random.Generator) -> Deals:
        raise NotImplementedError

    def _with_luck(self, hands: Array, weights: Array, rng: np.random.Generator) -> Deals:
        return Deals(hands, weights, random_bits(rng, self.block), rng.random(self.block, np.float32))


class EveryLayout(NumberedDeals):
    """For a few layouts. A round is each of them once, and rounds differ only in how the players break ties."""

    # All that three cards in each hidden hand can make.
    MOST_LAYOUTS = 1680
    LEAST_ROUNDS = 12

    def __init__(self, layouts: Layouts, likelihood: Callable[[Array], Array], seed: int) -> None:
        rounds = max(BLOCK // layouts.count, self.LEAST_ROUNDS)
        super().__init__(seed, layouts.count, rounds * layouts.count)
        weights = likelihood(hands := layouts.every())
        self._hands, self._weights = np.tile(hands, rounds), np.tile(weights / weights.mean(), rounds)

    def whole_rounds(self, deals: int) -> int:
        """The deals to play when so many are asked for."""
        return max(-(-deals // self.deals_a_round), self.LEAST_ROUNDS) * self.deals_a_round

    def _block(self, rng: np.random.Generator) -> Deals:
        return self._with_luck(self._hands, self._weights, rng)


class Posterior(NumberedDeals):
    """Draws its layouts."""

    def __init__(self, layouts: Layouts, evidence: Evidence, seed: int) -> None:
        super().__init__(seed, len(evidence.ring) or 1, BLOCK)
        self._dealer, self._likelihood, self._ring = layouts.dealer(), evidence.likelihood, evidence.ring
        self._bar: float | None = None
        if speakers := sorted(evidence.seats):
            weights = self._tilt_dealer(speakers, evidence.thorough)
            self._bar, self._share_kept = _cheapest_bar(weights, evidence.deal_cost * self.deals_a_round)
            self.chance = float(weights.mean())

    def _tilt_dealer(self, speakers: list[int], thorough: bool) -> Array:
        """Settle the dealer, and return the weights of a pilot that it dealt."""
        rng, draws = stream(self._seed, Purpose.PILOT), _PILOT_DRAWS
        for pilot in range(1, _MOST_PILOTS + 1):
            hands, tilt = self._dealer.draw(rng, draws)
            likelihoods = self._likelihood(hands)
            weights = likelihoods / tilt
            effective, rare = effective_number(weights), thorough and weights.mean() < _RARE
            settled = effective >= _GOOD_ENOUGH * draws or (pilot >= _USUAL_PILOTS and effective >= _ENOUGH_TO_FIT)
            if pilot == _MOST_PILOTS or (settled and not rare):
                break
            self._dealer = _retilted(self._dealer, hands, _tempered(likelihoods, tilt), speakers)
            if rare or effective < _ENOUGH_TO_FIT:
                draws = min(2 * draws, _MOST_PILOT_DRAWS)
        return weights

    def _weighed(self, rng: np.random.Generator, count: int) -> tuple[Array, Array]:
        hands, tilt = self._dealer.draw(rng, count)
        return hands, self._likelihood(hands) / tilt

    def spare_deals(self) -> Deals:
        """Deals that are in none of the numbered blocks."""
        return joined([self._block(stream(self._seed, Purpose.PILOT, number)) for number in range(2)])

    def _layouts(self, rng: np.random.Generator, count: int) -> tuple[Array, Array]:
        if self._bar is None:
            return self._dealer.draw(rng, count)[0], np.ones(count)
        kept: list[tuple[Array, Array]] = []
        while (missing := count - sum(len(weights) for _, weights in kept)) > 0:
            draws = min(int((missing + _SPARE_LAYOUTS) / self._share_kept), _PILOT_DRAWS)
            kept.append(thinned(*self._weighed(rng, draws), self._bar, rng))
        hands, weights = (np.concatenate(parts, axis=-1)[..., :count] for parts in zip(*kept, strict=True))
        return hands, weights

    def _block(self, rng: np.random.Generator) -> Deals:
        hands, weights = self._layouts(rng, BLOCK // self.deals_a_round)
        if self._ring:
            hands, weights = _passed_round(hands, self._ring), np.repeat(weights, self.deals_a_round)
        return self._with_luck(hands, weights, rng)
