"""Surveys at a table of other players."""

import json

import numpy as np
import pytest

import manille
from pages import one_line

QUICK = {"hands": 6, "deals": 40}
BOLD = {"them": "bold"}


def test_a_row_is_the_analysis_at_that_table(tmp_path):
    table = {"play": "novice,doubling=6", "players": {"them": "skill=0.5,naming=4"}}
    manille.survey("hearts", tmp_path, hands=2, deals=300, **table)
    for row in manille.load_survey(tmp_path).table.itertuples():
        alone = manille.analyse(row.hand, "hearts", deals=300, seed=row.seed, **table)
        assert row.coinche == alone.table.value["coinche"]
    assert "Assumed: East doubles boldly and plays like a novice." in one_line(manille.load_survey(tmp_path))


@pytest.mark.slow
def test_hands_come_as_those_players_bring_them(tmp_path):
    def chances_of_passing(players):
        folder = tmp_path / str(len(players))
        hands = manille.survey("hearts coinche", folder, hands=30, deals=2, players=players).table.hand
        reached = json.loads((folder / "_survey.json").read_text())["chance"]
        return np.mean([manille.call_chances(hand)["pass"] for hand in hands]), reached

    # A dealer who never passes also names hearts on hands that the default player would pass.
    (usual, usually_reached), (eager, reached) = chances_of_passing({}), chances_of_passing({"me": "naming=100"})
    assert usual < 0.15 and eager > 0.3 and reached > 1.5 * usually_reached


@pytest.mark.slow
def test_another_table_has_its_own_folder_and_format(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = "survey", "--hands", 3, "--deals", 20, "--format", "json"
    tables = [], ["--player", "them=bold"], ["--player", "west=bold"], ["--play", "bold"]
    records = [json.loads(cli(*command, *table).stdout) for table in tables]
    plans = [json.loads((tmp_path / record["folder"] / "_survey.json").read_text()) for record in records]
    assert tmp_path / records[0]["folder"] == tmp_path / "surveys/coinchee/dealer"
    assert [plan["format"] for plan in plans] == [1, 2, 2, 2] and "seating" not in plans[0]
    assert (
        plans[2]["seating"]
        == records[2]["players"]
        == {"south": {}, "west": {"style": "bold"}, "north": {}, "east": {}}
    )
    rows = manille.load_survey().table.players.value_counts().to_dict()
    assert rows == {"club": 3, "west=bold east=bold": 3, "west=bold": 3, "bold": 3}
    assert "one seating" in one_line(cli("chart").stderr)


def test_only_the_same_players_go_on(tmp_path):
    manille.survey("", tmp_path, players=BOLD, **QUICK)
    for others in (None, {"them": "timid"}, {"us": "bold"}):
        with pytest.raises(manille.ManilleError, match="differs in players"):
            manille.survey("", tmp_path, players=others, **QUICK)
    manille.survey("", tmp_path, players={"defenders": manille.Player(style="bold")}, hands=8, deals=40)
    assert manille.load_survey(tmp_path).table.players.tolist() == ["west=bold east=bold"] * 8


def test_a_bidding_function_is_refused(tmp_path):
    with pytest.raises(manille.ManilleError, match="cannot hold a bidding function"):
        manille.survey("", tmp_path, play=manille.Player(style=lambda *asked: {"pass": 1}), **QUICK)
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
def test_a_chart_names_its_table_and_has_its_cost_there(cli, tmp_path):
    manille.survey("hearts", tmp_path, players=BOLD, **QUICK)
    screen = one_line(cli("chart", tmp_path, "--deals", 200).stdout)
    assert "Assumed: South is quick to name trumps" in screen
    assert "with the players south=bold north=bold" in screen
    crib = manille.load_survey(tmp_path).crib_sheet(deals=200)
    assert crib.cost == pytest.approx(
        manille.bidding_cost(crib, deals=200, players={"declarers": "bold"}).cost["all"], abs=1e-3
    )


def test_stacked_rows_name_their_rules_and_their_facts(tmp_path):
    manille.survey("", tmp_path / "a", **QUICK)
    manille.survey("", tmp_path / "b", rules="tournoi target=150", **QUICK)
    manille.survey("", tmp_path / "c", given=["me spades=4", "me has 10S"], **QUICK)
    assert manille.load_survey(tmp_path).table.groupby(["rules", "given"]).size().to_dict() == {
        ("coinchee", ""): 6,
        ("tournoi target=150", ""): 6,
        ("coinchee", "south spades=4; south has 10♠"): 6,
    }
