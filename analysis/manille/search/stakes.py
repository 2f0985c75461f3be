"""What each way that a deal can end means to the hand's own side."""

import functools

import numpy as np

from manille.engine.bidding.manche import WINS, Manche
from manille.engine.bidding.styles import states_of
from manille.engine.play.scoring import score_table
from manille.game.cards import side_sign
from manille.game.question import Question
from manille.game.rules import Rules
from manille.game.standing import Standing
from manille.kernels.arrays import Array

# The measures. The last two are there only with a score, and with the manches won.
VALUE, MANCHE, MATCH = range(3)
_USUAL_SWING = 15


def payoffs(question: Question, manche: Manche | None = None) -> Array:
    """[measure, outcome, doublings]"""
    return _payoffs(question.rules, question.standing, side_sign(question.seat), manche)


@functools.lru_cache(maxsize=8)
def _payoffs(rules: Rules, standing: Standing, sign: int, manche: Manche | None) -> Array:
    measures = [sign * (1 + standing.carried) * score_table(rules)]
    if (states := states_of(standing)) is not None:
        assert manche is not None
        ends = manche.ends_of_outcomes(states)
        for worth in (WINS, *([manche.match_chances(standing.manches)] if standing.manches else [])):
            declarers = np.clip((ends * worth).sum(axis=-1), 0, 1)
            measures.append(declarers if sign > 0 else 1 - declarers)
    return np.stack(measures) + 0.0  # type: ignore[no-any-return]


def goal(question: Question) -> int:
    """The measure that ranks the choices."""
    return VALUE if question.standing.score is None else MANCHE


def point_worth(payoff: Array) -> float:
    """The slope of the chance of the manche against the deal's score, over the scores that deals usually bring."""
    if len(payoff) <= MANCHE:
        return 0.0
    scores, first = np.unique(payoff[VALUE].ravel(), return_index=True)
    weights = np.exp(-np.square(scores / _USUAL_SWING) / 2)
    centred = scores - np.average(scores, weights=weights)
    return float((weights * centred * payoff[MANCHE].ravel()[first]).sum() / (weights * centred**2).sum())
