"""The control variates of the dealer's call: their means, the regression, and the intervals that come of them."""

import numpy as np
import pytest

import manille
from manille.engine.arrays import hands_of
from manille.engine.stats.tally import Tally
from manille.search.controls import Controls

HAND = "AQ97.108.K.A"


@pytest.mark.parametrize("hand", [HAND, "10AKQJ987.-.-.-", "107.107.107.107"])
def test_each_control_averages_zero_over_shuffled_deals(hand):
    layouts = manille.sample(hand, deals=24_000, seed=3)
    hands = np.array([hands_of(layouts[seat]) for seat in ("south", "west", "north", "east")])
    rows = Controls(int(hands[0, 0]))(hands, 3)
    assert rows.any() and (abs(rows.mean(axis=1)) <= 4 * rows.std(axis=1) / np.sqrt(rows.shape[1])).all()


def test_a_tally_net_of_controls_is_the_intercept_of_a_regression():
    rng = np.random.default_rng(5)
    useful = rng.normal(size=(3, 400))
    values = np.array([[2, -1, 0], [1, 1, 3]]) @ useful + rng.normal([[7], [-2]], size=(2, 400))
    net = Tally.of(values, np.ones(400), controls=np.array([*useful, useful[0] + useful[1], np.zeros(400)])).net_of(5)
    columns = np.column_stack([np.ones(400), *useful])
    for found, target in ((net.estimate(0), values[0]), (net.estimate(0, minus=1), values[0] - values[1])):
        slopes, (squares,), *_ = np.linalg.lstsq(columns, target)
        error = 1.966 * np.sqrt(squares / (400 - 4) * np.linalg.inv(columns.T @ columns)[0, 0])
        assert found.value == pytest.approx(slopes[0]) and found.error == pytest.approx(error, rel=0.01)


def test_a_precision_takes_fewer_deals_and_its_intervals_still_cover():
    plain = manille.analyse(HAND, deals=400_000)
    runs = [manille.analyse(HAND, precision=0.5, seed=seed, threads=1) for seed in range(2, 102)]
    covered = [(run.table.value - plain.table.value).abs().le(run.table.error).mean() for run in runs]
    assert 0.92 < np.mean(covered) < 0.98
    assert np.mean([run.deals for run in runs]) < 0.95 * plain.deals * (plain.table.error.max() / 0.5) ** 2
