"""Fitting the model of an unshuffled pack to deals that were really gathered, cut and dealt again."""

import functools
import itertools

import numpy as np

from manille.engine.beliefs.layouts import SplitTables, of_whole_deals
from manille.engine.bidding.bidders import FittedBidder
from manille.engine.bidding.whole_deals import carried_packs
from manille.engine.play.fast_players import Club
from manille.engine.play.pack import SPLITS, Pack, split_numbers, splits_in
from manille.game.cards import SEATS, SUITS
from manille.game.rules import Rules
from manille.kernels.arrays import Array

# So many packs are carried on. After a few deals one has forgotten its shuffle, and the next ones are counted.
_PACKS, _SKIPPED, _COUNTED = 7680, 3, 24
# Sightings that each split is credited with beforehand, so that one that was never seen stays possible.
_SMOOTHING = 0.5
# All four suits' factors move at once, so each round takes only a part of the step.
_ROUNDS, _STEP = 24, 0.4


def _seen(rules: Rules, club: Club, bidder: FittedBidder, rng: np.random.Generator) -> Array:
    """The share of the suits dealt that had each split."""
    deals = carried_packs(rules, [bidder] * len(SEATS), club, rng, _PACKS, range(_PACKS))
    counted = itertools.islice(deals, _SKIPPED, _SKIPPED + _COUNTED)
    counts = sum(np.bincount(splits_in(batch.hands).ravel(), minlength=SPLITS) for batch, _ in counted)
    return (counts + _SMOOTHING) / (_PACKS * _COUNTED * len(SUITS))  # type: ignore[return-value]


def fit_pack(rules: Rules, club: Club, bidder: FittedBidder, rng: np.random.Generator) -> Pack:
    """Fit the model by iterative proportional fitting, until it deals each split as often as the real pack did."""
    seen, tables = _seen(rules, club, bidder, rng), SplitTables(of_whole_deals())
    of_group, ways = split_numbers(np.bitwise_count(tables.splits[tables.starts[:-1]])), np.diff(tables.starts)
    factors, shapes = np.ones(SPLITS), tables.shapes.astype(np.intp)
    for _ in range(_ROUNDS):
        weights = functools.reduce(np.multiply, map((ways * factors[of_group]).take, shapes))
        # The suits are alike, so the first stands for all.
        dealt = np.bincount(of_group[shapes[0]], weights / weights.sum(), SPLITS)
        factors[dealt > 0] *= (seen[dealt > 0] / dealt[dealt > 0]) ** _STEP
    return Pack(factors)
