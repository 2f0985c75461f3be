"""Intervals stay honest on a sample that is too small to show a rare layout."""

import numpy as np
import pytest

import manille

# One side nearly always takes all the points.
LATE = "-.10AK.-.K7", "spades", "10♠ 7♠ A♠ K♠ J♠ 8♠ 7♦ 8♣ Q♠ 9♣ A♣ J♣ 7♥ 8♥"


@pytest.mark.slow
@pytest.mark.parametrize("deals", [20, 100])
def test_intervals_cover_a_value_that_hangs_on_rare_layouts(deals):
    truth, values, gaps = manille.analyse_play(*LATE, deals=50_000, seed=0).table.value, [], []
    for seed in range(1, 61):
        best, *others = options = manille.analyse_play(*LATE, deals=deals, seed=seed, threads=1).findings.options
        values += [abs(each.value - truth[each.choice]) <= each.error for each in options]
        gaps += [abs(each.gap - truth[best.choice] + truth[each.choice]) <= each.gap_error for each in others]
    assert np.mean(values) > 0.92 and np.mean(gaps) > 0.92


def test_deals_that_all_agree_leave_room_for_one_that_does_not():
    # With spades as trumps, a deal ends between -34 and +34.
    table = manille.analyse("10AKQJ987.-.-.-", deals=40).table
    assert table.error["spades"] == pytest.approx(68 / 40)


def test_equal_cards_differ_by_exactly_nothing():
    table = manille.analyse_play("987.10A.KQ.J", "hearts", deals=20).table
    assert table.gap_error.iloc[0] == 0 and len(set(table.loc[["7♠", "8♠", "9♠"]].gap_error)) == 1
    assert manille.analyse_play("10AKQJ987.-.-.-", "spades", deals=20).table.gap_error.iloc[:3].max() == 0
