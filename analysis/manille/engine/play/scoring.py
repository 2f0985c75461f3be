"""Scores of many deals at once."""

import functools

import numpy as np

from manille.game.rules import TRICKS, Rules, total_points
from manille.game.score import DOUBLINGS, declarers_score, multiplier
from manille.kernels.arrays import Array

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


def points_taken(rules: Rules) -> Array:
    """The points that the declarers took, for each outcome."""
    return np.arange(len(score_table(rules))) % (total_points(rules) + 1)


@functools.cache
def slams(rules: Rules) -> Array:
    """Whether the declarers took every trick, for each outcome."""
    tricks: Array = np.arange(len(score_table(rules))) // (total_points(rules) + 1) % (TRICKS + 1)
    return np.equal(tricks, TRICKS)


@functools.cache
def declarers_worth(rules: Rules) -> Array:
    """What a simulated player plays for: each outcome's score for the declarers, before any multiplier."""
    in_suits, no_trump = np.split(score_table(rules)[:, 0], 2)
    scores = np.append(in_suits, no_trump / multiplier(rules, True, 0))
    return scores + _POINTS_CREDIT * points_taken(rules)  # type: ignore[no-any-return]
