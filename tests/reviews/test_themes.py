"""Weaknesses, and the split of a result into par, errors and luck."""

from dataclasses import replace

import pandas as pd
import pytest

import manille
from manille.engine.stats.estimate import Estimate
from manille.reviews.grades import to_work_on, weaknesses_of


def never_leads_trumps(view):
    return None if view.trick else [card for card in view.choices if card.suit != view.trump]


@pytest.fixture(scope="module")
def graded():
    deals = manille.self_play(8, play=never_leads_trumps, seed=11)
    return manille.review(deals.assign(players="A, B, A2, B2"), precision=0.6)


@pytest.mark.slow
def test_each_wrong_choice_has_its_theme_and_each_choice_its_hand(graded):
    table = graded.table
    wrong = table.grade != "good"
    assert (
        table.why[wrong].str.endswith(".").all()
        and table.theme[wrong].notna().all()
        and table.theme[~wrong].isna().all()
    )
    for row in table[table.trick.notna()].itertuples():
        cards = row.hand.replace("10", "T").replace("-", "").split(".")
        assert (
            sum(map(len, cards)) == 9 - row.trick
            and row.choice[:-1].replace("10", "T") in cards["♠♥♦♣".index(row.choice[-1])]
        )


def test_themes_are_the_tables_mistakes_by_player_and_a_planted_weakness_leads(graded):
    themes = graded.themes
    expected = graded.table.dropna(subset="theme").groupby(["player", "theme"]).cost.agg(["count", "sum"])
    found = themes.set_index(["player", "theme"]).sort_index()
    assert found["count"].tolist() == expected["count"].tolist()
    assert found.cost.tolist() == pytest.approx((expected["sum"] / 8).tolist())
    assert themes.cost.is_monotonic_decreasing and themes.theme[0] == "draw-trumps"
    assert "Draw trumps" in str(graded).split("What to work on")[1]


def test_over_enough_deals_a_rate_has_the_interval_between_deals(graded):
    cards = graded.table[graded.table.trick.notna() & (graded.table.player == "A")]
    # Student's quantile, with 7 degrees of freedom.
    assert graded.players.cards_error["A"] == pytest.approx(2.365 * cards.groupby("deal").cost.sum().sem(), rel=0.01)


def test_a_result_is_par_and_errors_and_luck(graded):
    deals, table = graded.deals, graded.table
    lost = table.pivot_table("cost", "deal", table.seat.isin(["south", "north"]), aggfunc="sum")
    assert deals.declarers_lost.tolist() == pytest.approx(lost[True].tolist())
    assert deals.defenders_lost.tolist() == pytest.approx(lost[False].tolist())
    pd.testing.assert_series_equal(deals.par - lost[True] + lost[False] + deals.luck, deals.result, check_names=False)


def test_an_unfinished_deal_has_no_luck():
    deals = manille.review(manille.Deal.shuffled(1).then("spades"), precision=2).deals
    assert deals.luck.isna().all() and deals.declarers_lost.notna().all()


def test_a_habit_is_worked_on_before_one_costlier_blunder(graded):
    mistake = graded._explained().mistakes[0][1]

    def made(theme, points):
        cost = replace(mistake.cost, points=Estimate(points, 0.1))
        return [mistake._replace(cost=cost, lesson=replace(mistake.lesson, theme=theme))]

    deals = [made("no-trump", 40), *[made("load", 3)] * 4, *[made("other", 9)] * 5]
    assert [each.theme for each in weaknesses_of("A", deals)] == ["other", "no-trump", "load"]
    assert [each.theme for each in to_work_on(weaknesses_of("A", deals))] == ["load", "no-trump"]
    assert [each.theme for each in to_work_on(weaknesses_of("A", deals[:9]))] == ["no-trump", "load"]
