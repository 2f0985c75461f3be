"""Layouts that fit what was said, by importance sampling.

The proposal is first biased towards holdings that explain the calls. A layout's weight is then its
likelihood over its odds of being drawn. Light layouts are not worth a play-out each, so they are thinned by
rejection control, and the survivors carry their weight. Neither step biases an estimate, and neither can stall.

Fitting such a proposal takes longer than a short analysis. So the first block makes do, where it can, with one
that biases the trumps alone, which depends only on the auction. Rare calls get an exact proposal instead.

Seats that nothing is known of are exchangeable, so each layout is played again with their hands rotated. Such an
antithetic group is called a round. Within it, the luck of who got which card largely cancels.
"""

import functools
import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from manille.engine.arrays import PATTERN_OF, PATTERNS, holdings
from manille.engine.beliefs.layouts import Draw, Layouts, Proposal, SplitTables, TrumpTilt
from manille.engine.beliefs.rare_calls import ExactProposal, HandLikelihood
from manille.engine.play.dealing import Purpose, for_members, random_bits, stream
from manille.game.cards import SEATS
from manille.kernels.arrays import Array
from manille.kernels.play.table import MEMBERS

# A whole number of rounds, whether two hands go round or three.
BLOCK = 3840
_PILOT_DRAWS = 8192
# `club`'s members take turns of whole rounds, so that a round's luck cancels in each one's own mean too.
_DEALS_A_TURN = 48
# The first block is drawn in such batches from the quick proposal, if the first has this many effective layouts.
_QUICK_DRAWS, _ENOUGH_UNFITTED = 3072, 200
# With a precision, so many deals come before the first look at the intervals, and further ones in such steps.
_FIRST_LOOK, _LEAST_STEP = 1152, 192
# Where every layout is played, at least so many deals show what the tie-breaks can do.
_DEALS_FOR_TIE_BREAKS = 768
# Pilots stop once this share of the layouts drawn is effective, or after a few. Barren ones go on, and grow.
_GOOD_ENOUGH, _USUAL_PILOTS, _MOST_PILOTS, _MOST_PILOT_DRAWS = 0.3, 4, 10, 8 * _PILOT_DRAWS
# Calls rarer than this may have an explanation in a corner that no pilot finds.
RARE = 1e-3
# Calls less likely than this owe much to slips, whose odds are a guess.
STRANGE_CALLS = 2e-5
# A proposal fitted to fewer effective layouts would chase one explanation of the calls and lose the others.
_ENOUGH_TO_FIT = 400
_TEMPERINGS = (1, 0.8, 0.65, 0.5, 0.4, 0.3, 0.2)
# Layouts that a holding is credited with beforehand, so that the pilot's noise moves the proposal little.
_SMOOTHING = 3
# No split is dealt less often than this share of the average, which keeps weights bounded.
_LEAST_BIAS = 0.02
# The thresholds tried for thinning, in mean weights. The lowest are for pilots whose mean is one freak layout's.
_THRESHOLDS = np.array([*np.geomspace(1e-9, 0.1, 25), 0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24, 32])
_MOST_DRAWS_A_DEAL = 32
# Drawn beyond what should be needed, so that one go is usually enough.
_SPARE_LAYOUTS = 100
# Added to the tie-breaks of a deal of the first member's, these give it to each member in turn.
_STEPS_TO_MEMBERS = for_members(np.zeros((MEMBERS, 1), np.uint32), np.arange(MEMBERS)[:, None])


class Evidence(NamedTuple):
    """What the other seats called and played, as a likelihood of the hidden hands, with hints for sampling by it."""

    likelihood: Callable[[Array], Array]  # of hands [seat, deal]
    seats: Collection[int]  # those that it tells anything about
    deal_cost: float  # how many layouts can be drawn and weighed in the time it takes to play one
    trump_tilt: TrumpTilt | None
    ring: tuple[int, ...] = ()  # seats that neither the likelihood nor the constraints tell apart
    hand_likelihood: HandLikelihood | None = None  # if only calls were made, and just three hands are hidden


class Deals(NamedTuple):
    """A sample of whole deals with their importance weights, and the random numbers for bidding and playing each."""

    hands: Array  # [seat, deal], as dealt
    weights: Array
    tie_breaks: Array  # 32 random bits for the card play
    uniforms: Array  # a uniform number for a call that must be drawn

    def part(self, which: slice | Array) -> "Deals":
        hands, weights, tie_breaks, uniforms = self
        return Deals(*map(np.ascontiguousarray, (hands[:, which], weights[which], tie_breaks[which], uniforms[which])))


def joined(parts: Sequence[Deals]) -> Deals:
    """Put several samples of deals end to end."""
    return Deals(*[np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)])


@functools.cache
def _rotations(seats: tuple[int, ...]) -> Array:
    """List whose hand each seat gets at each step of a rotation among these seats, as [step, seat]."""
    orders = np.tile(np.arange(len(SEATS)), (len(seats), 1))
    orders[:, seats] = [np.roll(seats, step) for step in range(len(seats))]
    return orders


def _rotated(hands: Array, weights: Array, seats: tuple[int, ...]) -> tuple[Array, Array]:
    """Follow each layout with its copies in which these seats' hands are rotated among them."""
    copies = np.empty((*hands.shape, len(seats)), hands.dtype)
    for step, order in enumerate(_rotations(seats)):
        copies[:, :, step] = hands.take(order, axis=0)
    return copies.reshape(len(hands), -1), weights.repeat(len(seats))


def _effective_number(weights: Array) -> float:
    """How many layouts of equal weight would tell as much as those with these weights."""
    return float(weights.sum() ** 2 / np.square(weights).sum())


def thinned(hands: Array, weights: Array, threshold: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Keep a layout lighter than `threshold` with the chance weight / threshold, and raise its weight to that."""
    kept = np.flatnonzero(rng.random(len(weights)) * threshold < weights)
    return hands.take(kept, axis=1), np.maximum(weights[kept] / threshold, 1)


def _refitted(tables: SplitTables, biases: Array, hands: Array, weights: Array, seats: Iterable[int]) -> Proposal:
    """Refit a proposal so that each seat gets each holding by its weighted share (iterative proportional fitting)."""
    wanted, dealt = weights / weights.sum(), np.full(len(weights), 1 / len(weights))
    smoothing, biases = _SMOOTHING / _effective_number(weights), biases.copy()
    suits = list(zip(np.split(biases, tables.suit_starts), np.split(tables.splits, tables.suit_starts), strict=True))
    for seat in seats:
        for held, (suit_biases, splits) in zip(holdings(hands[seat]).T, suits, strict=True):
            patterns = PATTERN_OF.take(held)
            factors = (np.bincount(patterns, wanted, PATTERNS) + smoothing) / (
                np.bincount(patterns, dealt, PATTERNS) + smoothing
            )
            dealt *= factors.take(patterns)
            dealt /= dealt.sum()
            suit_biases *= factors[PATTERN_OF].take(splits[:, seat])
    for suit_biases, _ in suits:
        suit_biases /= suit_biases.mean()
    return tables.proposal(np.maximum(biases, _LEAST_BIAS))


def _tempered(likelihoods: Array, bias: Array) -> Array:
    """Weigh the layouts by the likelihood, flattened until enough of them are effective to fit a proposal to."""
    for power in _TEMPERINGS:
        if _effective_number(weights := likelihoods**power / bias) >= _ENOUGH_TO_FIT:
            break
    return weights


def _cheapest_threshold(weights: Array, deal_cost: float) -> tuple[float, float]:
    """Find the threshold for thinning at which an effective deal costs least, and the share of draws that it keeps."""
    ranked = np.sort(weights)
    thresholds = _THRESHOLDS * ranked.mean()
    lighter = np.searchsorted(ranked, thresholds)
    sums, squares = (np.append(0, terms.cumsum()) for terms in (ranked, ranked**2))
    kept = (sums[lighter] / thresholds + len(ranked) - lighter) / len(ranked)
    costs = (1 + deal_cost * kept) * (sums[lighter] * thresholds + squares[-1] - squares[lighter])
    cheapest = np.where(kept * _MOST_DRAWS_A_DEAL >= 1, costs, np.inf).argmin()
    return float(thresholds[cheapest]), float(kept[cheapest])


# Hands [seat, layout], and their weights.
_Weighted = tuple[Array, Array]


def _count_of(parts: Iterable[_Weighted]) -> int:
    return sum(len(weights) for _, weights in parts)


def _first(count: int, parts: Iterable[_Weighted]) -> _Weighted:
    """Join the parts, and keep their first `count` layouts."""
    hands, weights = (np.concatenate(arrays, axis=-1)[..., :count] for arrays in zip(*parts, strict=True))
    return hands, weights


class NumberedDeals:
    """An endless sequence of weighted deals, read by their numbers, and the same for the same seed.

    The deals come in rounds, or antithetic groups, and only whole rounds are independent.
    """

    # Roughly how likely the other seats were to do what they did.
    chance = 1.0
    first_look, least_step = _FIRST_LOOK, _LEAST_STEP

    def __init__(self, seed: int, deals_a_round: int, block: int) -> None:
        self._seed, self.deals_a_round, self.block = seed, deals_a_round, block
        self._last: tuple[int, Deals] | None = None

    @property
    def is_strange(self) -> bool:
        """Whether the simulated players would hardly ever have called like this."""
        return self.chance < STRANGE_CALLS

    def deals(self, start: int, stop: int) -> Deals:
        """The deals numbered from `start` up to `stop`."""
        parts = []
        for first in range(start - start % self.block, stop, self.block):
            count = min(stop - first, self.block)
            parts.append(self._numbered_block(first // self.block, count).part(slice(max(start - first, 0), count)))
        return joined(parts) if parts[1:] else parts[0]

    def _numbered_block(self, number: int, count: int) -> Deals:
        # A block may be asked for a few deals at a time.
        if (last := self._last) is None or last[0] != number or len(last[1].weights) < count:
            last = self._last = number, self._block(number, count)
        return last[1]

    def _block(self, number: int, count: int) -> Deals:
        """The block with this number, or at least its first `count` deals."""
        raise NotImplementedError


class EveryLayout(NumberedDeals):
    """Deals that enumerate every possible layout of the hidden cards, over and over, where there are only a few.

    A round has each layout once for each member of `club`'s ensemble, weighted by its likelihood as he reads
    the cards, `weights[member, layout]`. All members count alike. Rounds differ only in how the players break ties.
    """

    # All that three cards in each hidden hand can make.
    MOST_LAYOUTS = 1680
    LEAST_ROUNDS = 2

    def __init__(self, hands: Array, weights: Array, seed: int) -> None:
        count = weights.size
        super().__init__(seed, count, max(BLOCK // count, self.LEAST_ROUNDS) * count)
        self.least_step = count
        self.first_look = max(-(-_DEALS_FOR_TIE_BREAKS // count), self.LEAST_ROUNDS) * count
        self._hands, self._weights = hands, (weights / weights.mean(axis=1, keepdims=True)).ravel()

    def first_round(self) -> Deals:
        return self._block(0, self.deals_a_round)

    def whole_rounds(self, deals: int) -> int:
        """Round a number of deals up, so that every layout is played equally often, and often enough."""
        return max(deals + -deals % self.deals_a_round, self.first_look)

    def _block(self, number: int, count: int) -> Deals:
        (seats, layouts), rounds = self._hands.shape, -(-count // self.deals_a_round)
        bits = _tie_breaks_of_the_first_member(self._seed, number, (rounds * self.deals_a_round).bit_length())
        tie_breaks = bits[: rounds * self.deals_a_round].reshape(rounds, MEMBERS, layouts) + _STEPS_TO_MEMBERS
        hands = self._hands[:, None].repeat(rounds * MEMBERS, axis=1).reshape(seats, -1)
        weights = self._weights[None].repeat(rounds, axis=0).ravel()
        # The calls are over, so none is left to be drawn.
        return Deals(hands, weights, tie_breaks.ravel(), np.zeros(len(weights), np.float32))


@functools.lru_cache(maxsize=32)
def _tie_breaks_of_the_first_member(seed: int, block: int, bits: int) -> Array:
    """Draw 2 ** `bits` tie-breaks for a block of listed layouts. All the decisions of a review ask for the same."""
    return for_members(random_bits(stream(seed, Purpose.LAYOUTS, block), 1 << bits), 0)


@functools.cache
def _members_in_turn(block: int) -> Array:
    """The member who plays each deal of a block. The turns run on from one block to the next."""
    return np.arange(block * BLOCK, (block + 1) * BLOCK, dtype=np.uint32) // _DEALS_A_TURN % MEMBERS


def _weighed(draw: Draw, evidence: Evidence, rng: np.random.Generator, count: int) -> _Weighted:
    """Draw so many layouts, and weigh them by the evidence."""
    hands, odds = draw(rng, count)
    return hands, evidence.likelihood(hands) / odds


def _fitted_proposal(layouts: Layouts, evidence: Evidence, rng: np.random.Generator) -> tuple[Draw, Array]:
    """Fit a proposal to the evidence by pilots, and return it with the weights of the last one."""
    proposal, draws = layouts.proposal, _PILOT_DRAWS
    for pilot in range(1, _MOST_PILOTS + 1):
        hands, bias = proposal.draw(rng, draws)
        likelihoods = evidence.likelihood(hands)
        effective = _effective_number(weights := likelihoods / bias)
        settled = effective >= _GOOD_ENOUGH * draws or (pilot >= _USUAL_PILOTS and effective >= _ENOUGH_TO_FIT)
        if settled or pilot == _MOST_PILOTS:
            break
        flatter = _tempered(likelihoods, bias)
        proposal = _refitted(layouts.splits, proposal.biases, hands, flatter, sorted(evidence.seats))
        if effective < _ENOUGH_TO_FIT:
            draws = min(2 * draws, _MOST_PILOT_DRAWS)
    return proposal.draw, weights


class _Sampler:
    """Draws layouts from a proposal, weighs them, and thins them at the threshold that suits a pilot's weights."""

    def __init__(self, evidence: Evidence, draw: Draw, pilot_weights: Array) -> None:
        self._evidence, self._draw, self.chance = evidence, draw, float(pilot_weights.mean())
        round_cost = evidence.deal_cost * (len(evidence.ring) or 1)
        self.threshold, self._share_kept = _cheapest_threshold(pilot_weights, round_cost)

    def batch(self, rng: np.random.Generator, draws: int) -> _Weighted:
        """The layouts that are kept of so many draws."""
        return thinned(*_weighed(self._draw, self._evidence, rng, draws), self.threshold, rng)

    def layouts(self, rng: np.random.Generator, count: int) -> _Weighted:
        """Draw until so many layouts are kept."""
        kept: list[_Weighted] = []
        while (missing := count - _count_of(kept)) > 0:
            kept.append(self.batch(rng, min(int((missing + _SPARE_LAYOUTS) / self._share_kept), _PILOT_DRAWS)))
        return _first(count, kept)


class Posterior(NumberedDeals):
    """Weighted deals from the posterior of the hidden hands given the evidence, drawn by importance sampling."""

    def __init__(self, layouts: Layouts, evidence: Evidence, seed: int) -> None:
        super().__init__(seed, len(evidence.ring) or 1, BLOCK)
        self._layouts, self._evidence = layouts, evidence
        self._quick_batches: list[_Weighted] = []
        self._sampler: _Sampler | None = None
        self._lock = threading.Lock()
        if not evidence.seats:
            return
        self._rng, quick_draw = stream(seed, Purpose.LAYOUTS), layouts.quick_proposal(evidence.trump_tilt)
        hands, weights = _weighed(quick_draw, evidence, self._rng, _QUICK_DRAWS)
        is_quick = _effective_number(weights) >= _ENOUGH_UNFITTED
        if evidence.hand_likelihood:
            # A few lucky draws can make rare calls look common, so the pilots get a say too.
            is_rare = weights.mean() < RARE or (not is_quick and self._main_sampler().chance < RARE)
            self._sampler = (is_rare and self._exact_sampler(evidence.hand_likelihood)) or self._sampler
        if is_quick and not self._sampler:
            self._quick = _Sampler(evidence, quick_draw, weights)
            self._quick_batches.append(thinned(hands, weights, self._quick.threshold, self._rng))
        self.chance = (self._quick if self._quick_batches else self._main_sampler()).chance

    def _exact_sampler(self, hand_likelihood: HandLikelihood) -> _Sampler | None:
        """The sampler for rare calls, or None if facts about the third seat leave too few of its layouts."""
        draw = ExactProposal(self._layouts, hand_likelihood).draw
        _, weights = _weighed(draw, self._evidence, stream(self._seed, Purpose.PILOT), _PILOT_DRAWS)
        serves = weights.any() and _effective_number(weights) >= _ENOUGH_UNFITTED
        return _Sampler(self._evidence, draw, weights) if serves else None

    def _main_sampler(self) -> _Sampler:
        """The sampler of all but a quick first block. Its proposal is fitted when it is first needed."""
        with self._lock:
            if self._sampler is None:
                rng = stream(self._seed, Purpose.PILOT)
                self._sampler = _Sampler(self._evidence, *_fitted_proposal(self._layouts, self._evidence, rng))
            return self._sampler

    def _first_layouts(self, count: int) -> _Weighted:
        """Extend the first block to at least `count` layouts from the quick proposal, and return it."""
        with self._lock:
            while _count_of(self._quick_batches) < count:
                self._quick_batches.append(self._quick.batch(self._rng, _QUICK_DRAWS))
            return _first(BLOCK // self.deals_a_round, self._quick_batches)

    def spare_deals(self) -> Deals:
        """Draw two blocks of deals that are none of the numbered ones."""
        return joined([self._drawn(stream(self._seed, Purpose.PILOT, number), -1, BLOCK) for number in range(2)])

    def _block(self, number: int, count: int) -> Deals:
        return self._drawn(stream(self._seed, Purpose.LAYOUTS, number), number, count)

    def _drawn(self, rng: np.random.Generator, number: int, count: int) -> Deals:
        """Draw a block of deals: whole or, if it is the quick first one, at least `count` of them."""
        rounds = BLOCK // self.deals_a_round
        if not self._evidence.seats:
            hands, weights = self._layouts.draw(rng, rounds), np.ones(rounds)
        elif self._quick_batches and number == 0:
            hands, weights = self._first_layouts(-(-count // self.deals_a_round))
        else:
            hands, weights = self._main_sampler().layouts(rng, rounds)
        if seats := self._evidence.ring:
            hands, weights = _rotated(hands, weights, seats)
        tie_breaks, uniforms = random_bits(rng, self.block), rng.random(self.block, np.float32)
        tie_breaks = for_members(tie_breaks, _members_in_turn(number % MEMBERS))
        return Deals(hands, weights, tie_breaks[: len(weights)], uniforms[: len(weights)])
