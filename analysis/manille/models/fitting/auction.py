"""Fitting the auction by repeated best response.

Each round deals fresh cards, plays the contracts that their holders might consider, and works out what
each call would have been worth against the current bidding. The tables are refitted to that evidence and
to a fading share of the earlier rounds', which damps the responses.
"""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from manille.engine.bidding.bidders import (
    SITUATIONS,
    FittedBidder,
    chances_by_values,
    situation,
    soft_chances,
    valued_calls,
)
from manille.engine.play.card_players import CardPlayer
from manille.engine.play.contracts import Contracts
from manille.engine.play.dealing import random_bits, shuffled
from manille.engine.play.referee import played_out
from manille.engine.play.scoring import score_table
from manille.engine.runner import in_order
from manille.game.auction import PASS, Auction, opening
from manille.game.cards import CONTRACTS, NO_TRUMP, SOUTH, side_sign
from manille.game.rules import Rules
from manille.kernels.arrays import Array
from manille.kernels.bidding.hand_values import TABLE_SHAPE, Observations
from manille.models.fitting.regression import TableRegression

DEALS_A_CHUNK = 32768
_KEPT_EACH_ROUND = 0.75
# A sum of four entries can't be right everywhere, so the fit focuses on hands near a change of call:
# those within about this many points. No hand counts for less than this share.
_NEAR_NAMING, _NEAR_DOUBLING, _LEAST_FOCUS = 2.0, 4.0, 0.03
# A slam's value is far from additive: hopeless hands would flatten it, and near misses are further off.
_NEAR_SLAM, _LEAST_SLAM_FOCUS = 5.0, 0.001


@dataclass(frozen=True)
class AuctionSchedule:
    """How many rounds of best response a fit of the bidding takes, on how many deals, and on which kinds of hand."""

    rounds: int
    # The rounds grow from so many chunks of deals to so many: early ones only need the right direction.
    first_chunks: int
    last_chunks: int
    # Once a rough fit has found the hands that are near a slam, a fine one can attend to those alone.
    fine: bool = True
    # For each chunk, a fine fit deals so many more to find dealers who are near a slam.
    chunks_for_slams: int = 4
    # If given, the prior is centred on the first bidder's tables, with this share of its usual spread.
    spread: float | None = None
    # Whether to refit the dealer's calls alone, on the hands where two of them are close.
    close_dealers: bool = False

    @property
    def sizes(self) -> Array:
        """The number of chunks in each round."""
        return np.geomspace(self.first_chunks, self.last_chunks, self.rounds).round().astype(int)


class _CallSampler:
    """Deals one chunk of cards, and records what each call was worth there against the present bidder.

    `observations` are the regression data, each with the number of its table of hand values.
    """

    def __init__(
        self, rules: Rules, player: CardPlayer, bidder: FittedBidder, plan: AuctionSchedule, rng: np.random.Generator
    ) -> None:
        self.rules, self.player, self.bidder, self.rng = rules, player, bidder, rng
        self.fits_slams = plan.fine and rules.no_trump == "slam"
        self.observations: list[tuple[int, Observations]] = []
        hands = self._dealt(1, plan.close_dealers)
        self._name(opening(rules), hands, np.ones(hands.shape, np.float32))
        if self.fits_slams and plan.chunks_for_slams:
            self._try_slams(opening(rules), self._dealt(plan.chunks_for_slams, plan.close_dealers))

    def _dealt(self, chunks: int, close_dealers: bool) -> Array:
        """Deal so many chunks; with `close_dealers`, keep mostly those where two of the dealer's calls are close."""
        hands = shuffled(self.rng, chunks * DEALS_A_CHUNK)
        if not close_dealers:
            return hands
        second, best = np.sort(self.bidder.values(hands[SOUTH], opening(self.rules)), axis=0)[-2:]
        focus = np.maximum(np.exp((second - best) / _NEAR_NAMING), _LEAST_FOCUS)
        return hands.take(np.flatnonzero(self.rng.random(len(focus)) < focus), axis=1)

    def _try_slams(self, auction: Auction, hands: Array) -> None:
        """Record what no-trump is worth to the few dealers among these who are anywhere near a slam."""
        values, call = self.bidder.values(hands[auction.seat], auction), CONTRACTS[NO_TRUMP]
        focus = np.exp((values[NO_TRUMP] - values.max(axis=0)) / _NEAR_SLAM)
        hands = hands.take(np.flatnonzero((focus > _LEAST_FOCUS) & (self.rng.random(len(focus)) < focus)), axis=1)
        reach = np.ones(hands.shape, np.float32)
        # These deals would skew the doubles' data, so what they say of the doubles is dropped.
        known = len(self.observations)
        worth = self._play(auction.then(call), hands, reach)
        del self.observations[known:]
        self._record(auction, call, hands, worth, reach, reach[0])

    def _record(self, auction: Auction, call: str, hands: Array, targets: Array, reach: Array, focus: Array) -> None:
        """Keep what a call was worth. Only the other seats' calls weigh a deal, since his own tell a seat nothing."""
        table, contract = situation(auction, call)
        weights = np.delete(reach, auction.seat, axis=0).prod(axis=0) * focus
        self.observations.append((table, Observations(hands[auction.seat], contract, targets, weights)))

    def _name(self, auction: Auction, hands: Array, reach: Array) -> Array:
        """Record each naming's worth, and return the declarers' expected scores. `reach` weighs each seat's calls."""
        values = self.bidder.values(hands[auction.seat], auction)
        gaps = values - values.max(axis=0)
        expected = np.zeros(hands.shape[1])
        for call, chance, gap in zip(auction.choices, soft_chances(values), gaps, strict=True):
            is_slam = self.fits_slams and call == CONTRACTS[NO_TRUMP]
            near, least = (_NEAR_SLAM, _LEAST_SLAM_FOCUS) if is_slam else (_NEAR_NAMING, _LEAST_FOCUS)
            focus = np.maximum(np.exp(gap / near), least)
            trying = np.maximum(focus, _LEAST_FOCUS)
            tried = np.flatnonzero(self.rng.random(len(focus)) < trying)
            weight = chance[tried] / trying[tried]
            tried_hands, tried_reach = hands.take(tried, axis=1), reach.take(tried, axis=1)
            tried_reach[auction.seat] *= weight
            follow = self._name if call == PASS else self._play
            worth = follow(auction.then(call), tried_hands, tried_reach)
            self._record(auction, call, tried_hands, worth, tried_reach, focus[tried] / trying[tried])
            expected[tried] += weight * worth
        return expected

    def _play(self, auction: Auction, hands: Array, reach: Array) -> Array:
        """Bid a contract to its end and play it, record what the doubles gain, and return the declarers' scores."""
        return self._double(auction, hands, random_bits(self.rng, hands.shape[1]), reach)

    def _double(self, auction: Auction, hands: Array, tie_breaks: Array, reach: Array) -> Array:
        """Record what each remaining double gains, and return the declarers' expected scores.

        Each ending needs a play-out of its own. So both calls are tried only on some hands, mostly those near a double.
        """
        if not auction.choices:
            outcomes = played_out(self.player, Contracts.of(auction), hands, tie_breaks)
            return score_table(self.rules)[:, auction.doublings].take(outcomes)
        values = self.bidder.values(hands[auction.seat], auction)
        focus = _LEAST_FOCUS + 1 / (1 + np.square(values[0] / (_NEAR_DOUBLING * (1 + auction.doublings))) ** 2)
        chances, tries_both = chances_by_values(values, auction), self.rng.random(len(focus)) < focus
        doubles = self.rng.random(len(focus)) < chances[0]
        shares, worths = np.where(tries_both, chances, [doubles, ~doubles]), np.zeros(chances.shape)
        for call, share, worth in zip(auction.choices, shares, worths, strict=True):
            tried = np.flatnonzero(share)
            onward = reach.take(tried, axis=1)
            onward[auction.seat] *= share[tried]
            worth[tried] = self._double(auction.then(call), hands.take(tried, axis=1), tie_breaks[tried], onward)
        gain = side_sign(auction.seat) * (worths[0] - worths[1])
        self._record(auction, auction.choices[0], hands, gain, reach, tries_both)
        return (shares * worths).sum(axis=0)  # type: ignore[no-any-return]


def blank_bidder() -> FittedBidder:
    return FittedBidder(np.zeros((SITUATIONS, *TABLE_SHAPE), np.float32))


def fit_auction(
    rules: Rules,
    player: CardPlayer,
    bidder: FittedBidder,
    schedule: AuctionSchedule,
    rng: np.random.Generator,
    threads: int,
    report: Callable[[float], None],
) -> FittedBidder:
    """Improve `bidder` for these rules and this card play."""
    kinds = {
        table: (contract != NO_TRUMP, auction.contract is None)
        for auction in opening(rules).decisions[: 1 if schedule.close_dealers else None]
        for table, contract in (situation(auction, call) for call in valued_calls(auction))
    }
    centres = (bidder if schedule.spread else blank_bidder()).tables
    # A table that the first bidder never used says nothing.
    spreads = {table: (centres[table].any() and schedule.spread) or 1 for table in kinds}
    regressions = {
        table: TableRegression(*kind, rules.no_trump == "slam", centres[table], spreads[table])
        for table, kind in kinds.items()
    }
    starts = [0, *schedule.sizes.cumsum().tolist()]

    def gather(rng: np.random.Generator) -> list[tuple[int, Observations]]:
        return _CallSampler(rules, player, bidder, schedule, rng).observations

    for start, stop in itertools.pairwise(starts):
        with in_order(gather, rng.spawn(stop - start), threads) as chunks:
            for done, chunk in enumerate(chunks, start + 1):
                for table, seen in chunk:
                    if table in regressions:
                        regressions[table].add(seen)
                report(done / starts[-1])
        tables = bidder.tables.copy()
        for table, regression in regressions.items():
            tables[table] = regression.table()
            regression.fade(_KEPT_EACH_ROUND)
        bidder = FittedBidder(tables)
    return bidder
