"""Surveys of a kind of hand."""

import json
import math

import pandas as pd
import pytest

import manille
from pages import one_line


def length(hands, suit):
    return hands.str.split(".").str[suit].str.replace("10", "T").str.strip("-").str.len()


@pytest.fixture(scope="module")
def weak_trumps(tmp_path_factory):
    """The dealer's spades are three or five, which he passes and names."""
    given = ["me spades=3-5", "me hearts<=3", "me diamonds<=3", "me clubs<=3", "me has 10♠"]
    return manille.survey("", tmp_path_factory.mktemp("kind"), given=given, hands=60, precision=1)


def test_a_rare_kind_is_as_common_as_its_hands_are_many(tmp_path):
    given = ["me spades=5", "me lacks 10♠ A♠ K♠", "me hearts=0"]
    found = manille.survey("", tmp_path, given=given, hands=10, precision=2)
    assert (found.share, found.share_error) == (pytest.approx(math.comb(16, 3) / math.comb(32, 8)), 0)
    assert found.table.hand.str.startswith("QJ987.-.").all() and found.choices.best["spades"] == 1
    screen = one_line(repr(found))
    assert "Name spades: with such a hand that is right every time." in screen and "one hand in 18,783" in screen
    assert repr(manille.load_survey(tmp_path)) == repr(found)
    with pytest.raises(manille.ManilleError, match="differs in given"):
        manille.survey("", tmp_path, given=given[:2], hands=10, precision=2)


@pytest.mark.slow
def test_the_calls_so_far_shape_the_share_and_the_hands(tmp_path):
    deals = manille.self_play(150_000).query("after.str.startswith('hearts')")
    trumps = length(deals.west, 1)
    found = manille.survey("hearts", tmp_path, given="me trumps>=2", hands=300, deals=2)
    assert found.share == pytest.approx((trumps >= 2).mean(), abs=0.02) and 0 < found.share_error < 0.02
    assert (length(found.table.hand, 1) == 2).mean() == pytest.approx((trumps[trumps >= 2] == 2).mean(), abs=0.07)


def test_facts_about_the_others_go_into_each_hands_value(tmp_path):
    row = manille.survey("", tmp_path, given=["me spades=4", "partner spades>=3"], hands=2, deals=500).table.iloc[0]
    again = manille.analyse(row.hand, given="partner spades>=3", deals=500, seed=row.seed)
    assert again.table.value["spades"] == row.spades


@pytest.mark.slow
def test_costs_and_exceptions_are_those_of_the_rows(weak_trumps):
    table, choices, found = weak_trumps.table, weak_trumps.choices, weak_trumps.exceptions
    losses = table[choices.index].rsub(table[choices.index].max(axis=1), axis=0)
    assert choices.cost.tolist() == pytest.approx(losses.mean().tolist())
    assert found["usual"] == losses.mean().idxmin() and {found["usual"], found["choice"]} == {"spades", "pass"}
    assert found["feature"] == ("south spades<=3" if found["usual"] == "spades" else "south spades>=4")
    assert found["share_with"] > found["share"] > found["share_without"]
    assert [each["best"] for each in found["examples"]] == [found["usual"], found["choice"]]
    assert all(table.set_index("hand").best[each["hand"]] == each["best"] for each in found["examples"])


@pytest.mark.slow
def test_the_command_keeps_a_kind_apart_and_names_facts_that_clash(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    quick = "survey", "--hands", 4, "--deals", 50
    record = json.loads(cli(*quick, "--given", "me spades=5", "--given", "me points<=10", "--format", "json").stdout)
    assert record["given"] == ["south spades=5", "south points<=10"] and record["exceptions"]["usual"] == "spades"
    cli(*quick)
    folders = "surveys", "surveys/coinchee", "surveys/coinchee/dealer", record["folder"]
    assert [len(manille.load_survey(folder).table) for folder in folders] == [4] * 4
    assert len(pd.read_parquet("surveys/coinchee/dealer")) == 4
    clash = cli(*quick, "--given", "me spades=5", "--given", "west clubs=1", "--given", "me hearts>=4")
    assert "No deal fits 'south spades=5' and 'south hearts>=4'." in one_line(clash.stderr)


def test_a_hand_is_no_exception_within_its_model_errors(tmp_path):
    manille.survey("hearts", tmp_path, given="me hearts>=3", hands=4, deals=20)
    (shard,) = tmp_path.glob("*.parquet")
    rows = pd.read_parquet(shard).assign(coinche=[-9.0, -9.0, 2.0, 2.0], coinche_error=0.1, pass_error=0.1)
    rows.assign(**{"pass": 0.0}, pass_model_error=0.0, coinche_model_error=[0.0, 0.0, 0.0, 3.0]).to_parquet(shard)
    assert "But on 25% ± " in one_line(repr(manille.load_survey(tmp_path)))
