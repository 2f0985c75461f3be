import re

import numpy as np
import pytest

import manille
from manille.arena.matches import Contest
from manille.engine.bidding.manche import Manche
from manille.game.players import Player
from manille.game.rules import PRESETS
from manille.models.fitted import Models

EAST = "AJ.K87.Q9.10"


def test_east_coinches_when_trailing_and_not_when_leading():
    assert manille.analyse(EAST, "hearts pass", score=(0, 99), deals=20_000).best == "coinche"
    assert manille.analyse(EAST, "hearts pass", score="99-0", deals=20_000).best == "pass"


def test_the_other_seats_bid_for_the_score_too():
    assert manille.call_chances(EAST, "hearts pass", score=(0, 99))["coinche"] > 0.99
    strong = "10A.10K87.7.Q"
    assert manille.call_chances(strong, "hearts pass")["coinche"] > 0.99
    assert manille.call_chances(strong, "hearts pass", score=(99, 0))["coinche"] < 0.01
    ahead, behind = (manille.analyse("AQ97.108.K.A", score=score, deals=5000).table for score in ((99, 0), (0, 99)))
    assert ahead.coinched["spades"] > 0.9 > 0.05 > behind.coinched["spades"]


def test_the_manche_ranks_the_rows_and_a_disagreement_is_told():
    result = manille.analyse(EAST, "hearts pass", score=(0, 99), deals=20_000)
    assert result.table.manche.is_monotonic_decreasing and not result.table.value.is_monotonic_decreasing
    assert "Points and the manche disagree: pass scores" in str(result)


def test_at_99_all_the_manche_goes_to_whoever_scores():
    table = manille.analyse("AQ97.108.K.A", score=(99, 99), deals=5000).table
    assert (table.win <= table.manche + 1e-6).all() and (table.manche <= table.win + table.tie + 1e-6).all()


def test_the_belle_is_the_match_and_a_manche_in_hand_helps():
    belle, ahead, behind = (
        manille.analyse(EAST, "hearts", manches=won, deals=2000).table for won in ("1-1", "1-0", "0-1")
    )
    assert belle.match.tolist() == pytest.approx(belle.manche.tolist())
    assert ahead.match.tolist() == pytest.approx((0.5 + ahead.manche / 2).tolist(), abs=0.03)
    assert behind.match.tolist() == pytest.approx((behind.manche / 2).tolist(), abs=0.03)


def test_a_carried_tie_doubles_the_deal():
    single, double = (
        manille.analyse(EAST, rules="manillen", carried=carried, deals=2000).table for carried in (False, True)
    )
    assert double.value.tolist() == pytest.approx((2 * single.value).tolist())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "score"), [("coinchee", (0, 0)), ("coinchee", (50, 90)), ("tournoi", (95, 95)), ("manillen", (70, 40))]
)
def test_the_table_predicts_simulated_manches(preset, score):
    models, count = Models(PRESETS[preset]), 40_000
    contest = Contest(models, (Player(), Player()))
    points = np.tile(np.array(score)[:, None], count)
    winners = contest.winners(points, np.zeros(count, int), np.arange(count), 1, np.random.default_rng(1))
    assert (winners == 0).mean() == pytest.approx(models.manche().ends[(*score, 0)][:2].sum(), abs=0.01)


@pytest.mark.parametrize(
    "standing",
    [
        {"score": "100-3"},
        {"score": "62"},
        {"score": (-1, 0)},
        {"manches": (2, 0)},
        {"carried": True},
        {"carried": "no", "rules": "manillen"},
    ],
    ids=str,
)
def test_a_standing_that_cannot_be(standing):
    with pytest.raises(manille.ManilleError):
        manille.analyse(EAST, **standing)


def test_a_coinche_that_the_score_forbids_is_put_down_to_forgetting_it():
    result = manille.analyse("AQ97.108.K.A", "spades coinche", score=(0, 99), deals=20_000)
    assert result.best == "surcoinche" and "A tie" not in str(result) and result.table.win.min() > 0.1


def test_a_partner_is_not_trusted_to_coinche_for_me():
    """Nobody here hears who coinched, so the two calls differ only where partner forgets the score."""
    result = manille.analyse("10A.10K8.7.Q9", "hearts", play="novice", score=(0, 99), deals=20_000)
    assert result.best == "coinche" and "A tie" not in str(result)


@pytest.mark.slow
def test_a_manche_that_is_decided_is_a_tie_that_the_points_settle(monkeypatch):
    sure = np.zeros((100, 100, 1, 4), np.float32)
    sure[..., 0], sure[np.triu_indices(100)] = 1, [0, 0, 0, 1]
    monkeypatch.setattr(Models, "manche", lambda models: Manche(models.rules, sure, np.zeros((16, 16, 1, 29))))
    result = manille.analyse(
        "10AKQ.108.A.A", score=(99, 0), deals=1200, players={"them": manille.Player(doubling=-100)}
    )
    assert "A tie between" in str(result) and "The points settle it" in str(result)
    # One point ends the manche, so what counts is to score and not to lose, however much no-trump would bring.
    assert result.table.value.idxmax() == "no-trump" and result.best == result.table.win.idxmax()


def test_at_a_score_cards_are_ranked_by_the_manche(cli):
    # Any score wins the manche at 99–99, so its chance is that of scoring, and half that of a tie.
    table = manille.analyse_play("AQ97.108.K.A", "spades", score=(99, 99), deals=4000).table
    assert (table.manche.diff().dropna() <= 0.0001).all()
    assert ((table.manche - table.win).between(0, table.tie + 1e-9)).all()
    shown = cli("play", "AQ97.108.K.A", "--after", "spades", "--score", "62-91", "--deals", 500).stdout
    assert "You have 62 and they have 91" in shown and re.search("choice +manche", shown)


def test_no_cost_or_reason_comes_from_points_beyond_the_end_of_the_manche():
    """Either suit takes the one point that is needed, so the points that a surcoinche adds count for nothing."""
    hand, score = "10A87...10AQ7", (99, 20)
    result = manille.analyse(hand, score=score, deals=20_000)
    suits = result.table.loc[["spades", "clubs"]]
    assert (
        suits.value.max() - suits.value.min() > 0.5 and suits.value.min() > 40 and suits.counted_gap.abs().max() < 0.1
    )
    assert all(result.why_not(suit).cost < 0.1 for suit in suits.index) and result.why.cost < 1
    assert (result.other_tables.cost < 0.5).all() and (result.reasons.gain_if.abs() < 1).all()
    for suit in suits.index:
        deal = manille.Deal([hand, None, None, None], suit, score=score)
        assert list(manille.review(deal).table.grade) == ["good"]
