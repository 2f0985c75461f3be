"""What each way that a deal can end means to the hand's own side."""

import functools
from typing import NamedTuple

import numpy as np

from manille.engine.bidding.manche import WINS, Manche
from manille.engine.bidding.styles import states_of
from manille.engine.play.scoring import score_table
from manille.game.cards import NO_TRUMP, side_sign
from manille.game.question import Question
from manille.game.rules import TRICKS, Rules, total_points
from manille.game.score import DOUBLINGS
from manille.game.standing import Standing
from manille.kernels.arrays import Array
from manille.search.findings import SAME_CHANCE

# The measures: the deal's score; at a score also the chance of the manche, and the points that count, which are those
# up to the manche's end; and with the manches won, the chance of the match.
VALUE, MANCHE, COUNTED, MATCH = range(4)
_USUAL_SWING = 15
# Beside the chance of the manche the points count for so little, and so settle only what is level for it.
_POINTS_SHARE = 0.01


def payoffs(question: Question, manche: Manche | None = None) -> Array:
    """What each end of the deal is worth to the player's side, [measure, outcome, doublings]."""
    return _payoffs(question.rules, question.standing, side_sign(question.seat), manche)


@functools.lru_cache(maxsize=8)
def _payoffs(rules: Rules, standing: Standing, sign: int, manche: Manche | None) -> Array:
    scores = (1 + standing.carried) * score_table(rules)
    measures = [sign * scores]
    if (states := states_of(standing)) is not None:
        assert manche is not None and standing.score is not None
        ends, (declarers, defenders) = manche.ends_of_outcomes(states), standing.score

        def chance_of(worth: Array) -> Array:
            of_declarers: Array = np.clip((ends * worth).sum(axis=-1), 0, 1)
            return of_declarers if sign > 0 else 1 - of_declarers

        measures += [chance_of(WINS), sign * scores.clip(defenders - rules.target, rules.target - declarers)]
        measures += [chance_of(manche.match_chances(standing.manches))] if standing.manches else []
    return np.stack(measures) + 0.0  # type: ignore[no-any-return]


def spans(question: Question, payoff: Array) -> list[float]:
    """For each measure, how far apart the best and the worst end of the deal still lie.

    A call is taken to be the first on offer: a suit, or the double.
    """
    history, total = question.history, total_points(question.rules)
    auction = question.auction if history else question.auction.then(question.choices[0])
    tricks, points = [0, 0], [0, 0]
    for trick in history.tricks if history else ():
        tricks[trick.winner % 2] += 1
        points[trick.winner % 2] += trick.points
    by_result = payoff.reshape(len(payoff), -1, TRICKS + 1, total + 1, DOUBLINGS)
    ends = by_result[:, int(auction.contract == NO_TRUMP), :, :, auction.doublings]
    return abs(ends[:, TRICKS - tricks[1], total - points[1]] - ends[:, tricks[0], points[0]]).tolist()  # type: ignore[no-any-return]


def goal(question: Question) -> int:
    """The measure that ranks the choices."""
    return VALUE if question.standing.score is None else MANCHE


def counted(question: Question) -> int:
    """The measure that costs and reasons are told in, where the manche doesn't hang on a choice."""
    return VALUE if question.standing.score is None else COUNTED


def point_worth(payoff: Array) -> float:
    """The slope of the chance of the manche against the deal's score, over the scores that deals usually bring."""
    if len(payoff) <= MANCHE:
        return 0.0
    scores, first = np.unique(payoff[VALUE].ravel(), return_index=True)
    weights = np.exp(-np.square(scores / _USUAL_SWING) / 2)
    centred = scores - np.average(scores, weights=weights)
    return float((weights * centred * payoff[MANCHE].ravel()[first]).sum() / (weights * centred**2).sum())


class Rate(NamedTuple):
    """How the chance of the manche is told in points at one score."""

    level: float  # the chance if nobody scores in this deal
    point_worth: float  # what a point adds to it


def rate_of(payoff: Array) -> Rate | None:
    """The rate at the score of these payoffs; None without a score."""
    if len(payoff) <= MANCHE:
        return None
    return Rate(float(payoff[MANCHE][payoff[VALUE] == 0].mean()), max(point_worth(payoff), SAME_CHANCE))


def points_table(question: Question, manche: Manche | None) -> Array:
    """What each [outcome, doublings] is worth to the player's side in points: at a score, the manche at its rate."""
    rate = rate_of(payoff := payoffs(question, manche))
    return (payoff[MANCHE] - rate.level) / rate.point_worth if rate else payoff[VALUE]  # type: ignore[no-any-return]


def in_points(question: Question, payoff: Array) -> Array:
    """What each outcome of the play is worth, in the points that costs are told in. The manche comes first."""
    by_measure = payoff[..., question.auction.doublings]
    if goal(question) == VALUE:
        return by_measure[VALUE]  # type: ignore[no-any-return]
    return by_measure[MANCHE] / max(point_worth(payoff), SAME_CHANCE) + _POINTS_SHARE * by_measure[COUNTED]  # type: ignore[no-any-return]
