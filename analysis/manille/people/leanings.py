"""A person's leanings, from his calls: the posterior over a grid of them, given the fitted value of each choice."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from manille.engine.bidding.bidders import FittedBidder, chances_by_values
from manille.engine.bidding.styles import leaning_effects, states_of
from manille.engine.stats.estimate import Estimate
from manille.engine.watch import stop_if_asked
from manille.game.players import LEANINGS, Player
from manille.game.question import Question
from manille.kernels.arrays import Array
from manille.models.fitted import Models


class _Prior(NamedTuple):
    """How far people are expected to lean in one way, in points, and how finely that is worked out."""

    deviation: float
    step: float

    @property
    def grid(self) -> Array:
        reach = round(_DEVIATIONS * self.deviation / self.step)
        return np.arange(-reach, reach + 1, dtype=np.float32) * self.step


_PRIORS = dict(zip(LEANINGS, (_Prior(4, 0.25), _Prior(6, 0.125), _Prior(12, 1)), strict=True))
_DEVIATIONS = 4
# A person may judge his hand far more roughly than the fitted bidder: so many times, with these prior chances.
_ROUGHNESS = {1: 0.4, 3: 0.2, 10: 0.2, 30: 0.2}
_COVERAGE = 0.95

Call = tuple[Question, str]


def _log_chances(call: Call, leanings: Array) -> Array:
    """The log chance of the call that was made, as [roughness, point], at each point of `leanings[leaning, point]`."""
    (question, made), auction = call, call[0].auction
    bidder = Models(question.rules).styles(question.standing.score).bidder(Player(), states_of(question.standing))
    assert isinstance(bidder, FittedBidder)
    values = bidder.values(np.array([question.hand], np.uint32), auction) + leaning_effects(auction) @ leanings
    row = auction.choices.index(made)
    return np.log([chances_by_values(values / np.float32(roughness), auction)[row] for roughness in _ROUGHNESS])


def _estimate(chances: Array, prior: _Prior) -> Estimate:
    """The posterior mean, and the least distance from it that holds 95% of the posterior."""
    mean = float(chances @ prior.grid)
    nearest = np.argsort(distances := np.abs(prior.grid - mean))
    # The nearest points lie on either side by turns, so those up to a distance stand for a quarter of a step more.
    return Estimate(mean, float(np.interp(_COVERAGE, chances[nearest].cumsum(), distances[nearest])) + prior.step / 4)


def _fitted(calls: Iterable[Call], traits: Sequence[str]) -> dict[str, Estimate]:
    """Estimates together the leanings that bear on the same calls."""
    grids = np.meshgrid(*(_PRIORS[trait].grid for trait in traits), indexing="ij")
    leanings = np.zeros((len(LEANINGS), grids[0].size), np.float32)
    logs = np.log([*_ROUGHNESS.values()])[:, None].repeat(grids[0].size, axis=1)
    for trait, grid in zip(traits, grids, strict=True):
        leanings[LEANINGS.index(trait)] = grid.ravel()
        logs -= (grid.ravel() / _PRIORS[trait].deviation) ** 2 / 2
    for call in calls:
        stop_if_asked()
        logs += _log_chances(call, leanings)
    chances = np.exp(logs - logs.max()).sum(axis=0).reshape(grids[0].shape)
    chances /= chances.sum()
    margins = (np.moveaxis(chances, axis, 0).reshape(len(_PRIORS[trait].grid), -1) for axis, trait in enumerate(traits))
    return {trait: _estimate(margin.sum(axis=1), _PRIORS[trait]) for trait, margin in zip(traits, margins, strict=True)}


def fit_leanings(calls: Sequence[Call]) -> dict[str, Estimate]:
    """Estimates a person's three leanings from his calls and what he could see. Few calls leave a leaning near zero."""
    namings = (call for call in calls if call[0].auction.contract is None)
    doubles = (call for call in calls if call[0].auction.contract is not None)
    return _fitted(namings, ("naming", "no_trump")) | _fitted(doubles, ("doubling",))
