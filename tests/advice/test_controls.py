"""The control variates of the dealer's call: their means, the regression, and the intervals that come of them."""

import numpy as np
import pytest

import manille
from manille.engine.arrays import hands_of
from manille.notation.questions import call_question
from manille.search.controls import Controls
from manille.search.settings import Settings
from manille.search.simulation import simulation

HAND = "AQ97.108.K.A"


@pytest.mark.slow
@pytest.mark.parametrize("hand", [HAND, "10AKQJ987.-.-.-", "107.107.107.107"])
def test_each_control_averages_zero_over_shuffled_deals(hand):
    layouts = manille.sample(hand, deals=24_000, seed=3)
    hands = np.array([hands_of(layouts[seat]) for seat in ("south", "west", "north", "east")])
    rows = Controls(int(hands[0, 0]))(hands, 3)
    assert rows.any() and (abs(rows.mean(axis=1)) <= 4 * rows.std(axis=1) / np.sqrt(rows.shape[1])).all()


def dealt(rounds, seed):
    """The hands [seat, deal] of so many rounds of three deals."""
    question = call_question(HAND, "", (), manille.Rules(), "en")
    return simulation(question, Settings(seed=seed)).posterior.deals(0, 3 * rounds).hands


def test_each_fold_is_corrected_by_a_regression_on_the_others():
    hands, rng = dealt(400, seed=2), np.random.default_rng(5)
    controls = Controls(int(hands[0, 0]))
    columns = controls(hands, 3).T
    values = (rng.normal(size=(2, 13)) @ columns.T).repeat(3, axis=1) + rng.normal([[7], [-2]], size=(2, 1200))
    net = controls.folds(values, hands, 3).corrected()
    for found, target in ((net.estimate(0), values[0]), (net.estimate(0, minus=1), values[0] - values[1])):
        left = (by_round := target.reshape(-1, 3).mean(axis=1)).copy()
        for fold in np.arange(400) // 100 == np.arange(4)[:, None]:
            slopes = np.linalg.lstsq(np.column_stack([columns[~fold], np.ones(300)]), by_round[~fold])[0]
            left[fold] -= columns[fold] @ slopes[:-1]
        assert found == pytest.approx((left.mean(), 1.966 * left.std(ddof=1) / 20), rel=1e-3)


def test_the_controls_shift_no_value_on_average():
    """Slopes that are fitted on the deals that they correct pull a value down if it curves upwards with a control."""
    hands, shifts = dealt(300 * 200, seed=1), []
    controls = Controls(int(hands[0, 0]))
    for some in np.split(hands, 200, axis=1):
        values = np.square(rows := controls(some, 3))[1:].sum(axis=0).repeat(3)
        shifts.append([controls.folds(values[None], some, 3).corrected().mean(0) - values.mean(), *rows.mean(axis=1)])
    shifts, means = np.array(shifts)[:, 0], np.array(shifts)[:, 1:]
    # The controls average zero, so what they explain of the shifts is only noise.
    slopes = np.linalg.lstsq(np.column_stack([means, np.ones(200)]), shifts)[0]
    assert abs(slopes[-1]) < 3 * (shifts - means @ slopes[:-1]).std() / np.sqrt(200)


@pytest.mark.slow
def test_a_precision_takes_fewer_deals_and_its_intervals_still_cover():
    plain = manille.analyse(HAND, deals=400_000)
    runs = [manille.analyse(HAND, precision=0.5, seed=seed, threads=1) for seed in range(2, 102)]
    covered = [(run.table.value - plain.table.value).abs().le(run.table.error).mean() for run in runs]
    assert 0.92 < np.mean(covered) < 0.98
    assert np.mean([run.deals for run in runs]) < 0.95 * plain.deals * (plain.table.error.max() / 0.5) ** 2
