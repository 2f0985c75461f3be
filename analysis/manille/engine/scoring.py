"""Scores of many deals at once."""

import functools

import numpy as np

from manille.engine.table import Table
from manille.game.rules import TRICKS, Rules, total_points
from manille.game.score import DOUBLINGS, declarers_score, multiplier
from manille.kernels.arrays import Array
from manille.kernels.play.table import TRUMPS

# Once a slam is broken many cards score alike; a little credit for points keeps the play sensible.
_POINTS_CREDIT = 0.05


@functools.cache
def score_table(rules: Rules) -> Array:
    """The declarers' score, [outcome, doublings]."""
    return np.array(
        [
            [declarers_score(rules, points, tricks, no_trump, doublings) for doublings in range(DOUBLINGS)]
            for no_trump in (False, True)
            for tricks in range(TRICKS + 1)
            for points in range(total_points(rules) + 1)
        ],
        np.float64,
    )


def slams(rules: Rules) -> Array:
    """[outcome]: whether the declarers took every trick."""
    tricks: Array = np.arange(len(score_table(rules))) // (total_points(rules) + 1) % (TRICKS + 1)
    return np.equal(tricks, TRICKS)


def declarers_worth(table: Table) -> Array:
    """What a player plays for: the score of a finished deal, before any multiplier."""
    stake = np.where(table.row(TRUMPS) == 0, multiplier(table.rules, True, 0), 1)
    return score_table(table.rules)[table.outcomes(), 0] / stake + _POINTS_CREDIT * table.points  # type: ignore[no-any-return]
