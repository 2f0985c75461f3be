"""The chance of winning the manche and the match from any score, and how the score bends the bidding.

A state is the dealing side's points, the other side's, and whether a tie is carried. A manche has four
endings, won or lost and dealing next or not, since it matters to the match who deals first in the next one.
"""

import functools
from dataclasses import dataclass

import numpy as np

from manille.engine.play.scoring import points_taken, score_table
from manille.game.rules import Rules, total_points
from manille.game.standing import Pair
from manille.kernels.arrays import Array

# For the side that deals now. Reversing their order gives the other side's.
WIN_AND_DEAL, WIN_AND_DEFEND, LOSE_AND_DEAL, LOSE_AND_DEFEND = range(4)
ENDINGS = 4
WINS = np.array([1.0, 1.0, 0.0, 0.0])
_BANDS = 16


@dataclass(frozen=True)
class ScoreChanges:
    """The distinct changes that one deal can make to the manche's score, numbered. Each is called a result."""

    scores: Array  # for the declarers
    carries: Array  # whether it doubles the next deal
    of_outcome: Array  # [outcome, doublings]: the result's number


@functools.cache
def results(rules: Rules) -> ScoreChanges:
    """The distinct changes that one deal can make to the score under these rules."""
    scores = score_table(rules).astype(np.int64)
    points = points_taken(rules)[:, None]
    carries = (2 * points == total_points(rules)) & rules.tie_doubles_next
    distinct, index = np.unique(2 * scores + carries, return_inverse=True)
    return ScoreChanges(distinct >> 1, distinct & 1, index.reshape(scores.shape))


@functools.cache
def bands(rules: Rules) -> Array:
    """For each number of points, its band. Scores share their bidding by bands, which narrow near the target."""
    to_go = rules.target - np.arange(rules.target)
    return np.unique(np.floor(_BANDS * np.sqrt((to_go - 1) / rules.target)), return_inverse=True)[1]


def ends_after(rules: Rules, ends: Array, states: Array) -> Array:
    """The chance of each end of the manche, [state, result, end], once the deal at each of `states` is scored."""
    dealers, others, carried = states[:, :, None]
    scores = results(rules).scores << carried
    dealers, others, last = dealers + np.maximum(scores, 0), others + np.maximum(-scores, 0), rules.target - 1
    after = ends[np.minimum(others, last), np.minimum(dealers, last), results(rules).carries][..., ::-1].astype(float)
    after[dealers > last], after[others > last] = np.eye(ENDINGS)[[WIN_AND_DEFEND, LOSE_AND_DEFEND]]
    return after  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class Manche:
    """The fitted model of a manche: at each score, the chances of winning and how the bidding shifts."""

    rules: Rules
    ends: Array  # [dealers' points, others' points, carried, ending]: its chance
    leanings: Array  # [dealers' band, others' band, carried, situation]: points added to that call's value

    def leanings_at(self, states: Array) -> Array:
        """The leanings [situation, state] at each of `states` [3, state]."""
        band = bands(self.rules)
        return self.leanings[band[states[0]], band[states[1]], states[2]].T  # type: ignore[no-any-return]

    def ends_of_outcomes(self, states: Array) -> Array:
        """The chance of each ending, [outcome, doublings, ending], after a deal that is played at one given state."""
        return ends_after(self.rules, self.ends, states)[0][results(self.rules).of_outcome]  # type: ignore[no-any-return]

    def match_chances(self, manches: Pair) -> Array:
        """The dealing side's chance of the match after each ending of this manche."""

        @functools.cache
        def as_dealers(ours: int, theirs: int) -> float:
            if self.rules.manches in (ours, theirs):
                return float(ours > theirs)
            return float(self.ends[0, 0, 0] @ after(ours, theirs))

        def after(ours: int, theirs: int) -> Array:
            won, lost = (ours + 1, theirs), (ours, theirs + 1)
            return np.array(
                [as_dealers(*won), 1 - as_dealers(*won[::-1]), as_dealers(*lost), 1 - as_dealers(*lost[::-1])]
            )

        return after(*manches)
