import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import manille
from manille.engine.stats.estimate import quantile_95

H = "10AK7.108.Q.9"


def values(seed):
    return manille.analyse(H, "hearts", deals=20_000, seed=seed).table.value.tolist()


def test_the_table():
    result = manille.analyse("AQ97.108.K.A", deals=5000)
    table = result.table
    assert list(table.columns) == [
        *("value", "error", "model_error", "gap", "gap_error", "gap_model_error"),
        *("win", "tie", "loss", "coinched"),
    ]
    assert set(table.index) == {"spades", "hearts", "diamonds", "clubs", "no-trump", "pass"}
    assert table.value.is_monotonic_decreasing and result.best == table.index[0]
    assert table.gap.tolist() == pytest.approx((table.value.iloc[0] - table.value).tolist())
    assert (result.deals, result.effective_deals, result.complete) == (5000, 5000, True)


def test_eight_trumps_make_34_before_doubling():
    table = manille.analyse("10AKQJ987...", deals=500).table
    assert np.isfinite(table.to_numpy()).all()
    assert table.loc["spades", ["value", "win"]].tolist() == pytest.approx([34, 1], abs=0.01)


def test_a_worthless_defender_is_told_not_to_coinche():
    table = manille.analyse("987.98.87.7", "hearts", deals=5000).table
    assert table.index[0] == "pass" and table.gap["coinche"] > 10


def test_a_pass_includes_partners_coinche():
    given = ["east has 10♥ A♥ K♥ 10♠ 10♦"]
    assert manille.analyse("987.98.87.7", "hearts", given, deals=2000).table.coinched["pass"] > 0.9


@pytest.mark.parametrize("seed", [0, 2**64 - 1])
@pytest.mark.parametrize("after", ["", "pass hearts coinche"])
def test_threads_change_no_digit(after, seed):
    # One thread plays these chunks of deals together, and more threads play them apart.
    one, *others = (manille.analyse(H, after, deals=70_000, seed=seed, threads=threads).table for threads in (1, 2, 8))
    assert all(one.equals(other) for other in others)


def test_precision_stops_each_choice_apart_and_threads_change_no_digit():
    one, other = (manille.analyse(H, "pass", precision=0.3, threads=threads) for threads in (1, 8))
    table, throughout = one.table, manille.analyse(H, "pass", deals=one.deals).table.loc[one.table.index]
    assert table.equals(other.table) and table.error.max() <= 0.3
    assert (table.error > 1.3 * throughout.error).any() and (abs(table.value - throughout.value) < 0.6).all()
    assert table.gap.tolist() == pytest.approx((table.value.iloc[0] - table.value).tolist())


def test_a_hopeless_choice_is_not_refined_past_a_twentieth_of_a_point():
    errors = manille.analyse(H, play="novice", precision=0.04).table.error
    assert errors.iloc[0] <= 0.04 < errors.iloc[-1] <= 0.05


def test_precision_stops_soon_after_it_is_reached():
    result = manille.analyse(H, "hearts", precision=0.1)
    assert 0.085 < result.table.error.max() <= 0.1
    assert np.allclose(result.table, manille.analyse(H, "hearts", deals=result.deals).table, rtol=0, atol=1e-9)


def test_threads_may_call_at_once():
    alone = [values(seed) for seed in range(3)]
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(values, range(3))) == alone


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="Windows cannot fork a process")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_forked_processes_may_call_at_once():
    alone = [values(seed) for seed in range(3)]
    with multiprocessing.get_context("fork").Pool(2) as processes:
        assert processes.map_async(values, range(3)).get(timeout=60) == alone


@pytest.mark.parametrize(
    "settings",
    [
        {"deals": 0},
        {"deals": 1},
        {"deals": 1e20},
        {"deals": float("nan")},
        {"seed": -1},
        {"seed": 2**64},
        {"threads": 0},
        {"precision": 0},
        {"precision": 0.1, "deals": 10},
        {"play": "wizard"},
        {"play": "sampler:0", "deals": 10},
        {"play": "expert"},
        {"lang": "de"},
    ],
    ids=str,
)
def test_bad_settings(settings):
    with pytest.raises(manille.ManilleError):
        manille.analyse(H, **settings)


def test_small_samples_get_students_wider_intervals():
    assert [quantile_95(count) for count in (2, 3, 10, 31, 1e6)] == pytest.approx(
        [12.706, 4.303, 2.262, 2.042, 1.960], rel=0.005
    )


def test_win_tie_and_loss_are_the_shares_of_the_deals():
    result = manille.analyse(H, "hearts coinche pass", deals=3000)
    signs, weights = np.sign(result.outcomes["pass"]), result.outcomes.weight
    shares = [np.average(signs == sign, weights=weights) for sign in (1, 0, -1)]
    assert result.table.loc["pass", ["win", "tie", "loss"]].tolist() == pytest.approx(shares) and min(shares) > 0
