"""Grades and their sums allow for how far another training may put a cost. The costs are made up."""

import math
from dataclasses import replace

import pytest

import manille
from manille.engine.stats.estimate import Estimate
from manille.reviews.api import Review
from manille.reviews.grades import GradedChoice
from manille.search.findings import Cost
from pages import as_shown, one_line


@pytest.mark.parametrize(("model_error", "grade"), [(0, "blunder"), (4, "blunder"), (5.5, "good")])
def test_a_cost_within_both_errors_together_is_not_wrong(model_error, grade):
    assert GradedChoice(0, 0, "pass", Cost("spades", Estimate(6, 3), 0, model_error)).grade == grade


@pytest.mark.slow
def test_every_table_and_sum_of_a_review_carries_both_errors():
    grading = manille.review(manille.self_play(1, play="random", seed=3), precision=2)._explained()
    (deal,) = grading.deals
    wrong = next(each for each in deal.decisions if each.lesson)
    cost = Cost(wrong.cost.best, Estimate(6.0, 0.3), 0, 0.4)
    choices = (wrong._replace(cost=cost, seat=0),) * 4
    review = Review(replace(grading, deals=(replace(deal, decisions=choices),)))
    assert review.table.cost_model_error.tolist() == [0.4] * 4
    total = pytest.approx([24, 0.6, 0.8])
    assert review.deals.loc[1, "declarers_lost":"declarers_lost_model_error"].tolist() == total
    assert review.themes.loc[0, "cost":"cost_model_error"].tolist() == total
    assert review.players.loc["south", ["calls_model_error", "cards_model_error"]].sum() == pytest.approx(0.8)
    luck, error, model_error = review.deals.loc[1, "luck":"luck_model_error"]
    assert (error, model_error) == pytest.approx(
        (math.hypot(0.6, deal.par.score.error), math.hypot(0.8, deal.par.score.model_error))
    )
    screen = one_line(review)
    assert "at a cost of 24 ± 1 points" in screen and as_shown(luck, error, model_error, sign="+") in screen
    assert "simulator's training" in screen
