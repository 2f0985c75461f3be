"""Surveys at a score, and the strategy for one's own table."""

import json
import threading

import numpy as np
import pytest

import manille
from pages import one_line, words_in


def test_at_a_score_a_row_is_the_analysis_there_and_figures_follow_the_manche(tmp_path):
    found = manille.survey("hearts", tmp_path, hands=6, deals=300, score="85-60")
    for row in manille.load_survey(tmp_path).table.itertuples():
        alone = manille.analyse(row.hand, "hearts", deals=300, seed=row.seed, score=(85, 60))
        assert (row.coinche_manche, row.best, row.score) == (alone.table.manche["coinche"], alone.best, "85-60")
    plan, table = json.loads((tmp_path / "_survey.json").read_text()), found.table
    gain = found.choices.value["coinche"] - found.choices.value["pass"]
    assert gain * plan["point_worth"] == pytest.approx((table.coinche_manche - table.pass_manche).mean())
    assert plan["format"] == 3 and "You have 85 and they have 60" in one_line(found)
    with pytest.raises(manille.ManilleError, match="differs in score"):
        manille.survey("hearts", tmp_path, hands=6, deals=300, score="60-85")


def test_surveys_share_a_chart_if_their_players_see_the_same_score(tmp_path):
    for name, after, score, hands in (("a", "", "85-60", 2), ("b", "hearts", "85-60", 40), ("c", "pass", "10-20", 2)):
        manille.survey(after, tmp_path / name, hands=hands, deals=4, score=score, players={"them": "bold"})
    ax = manille.load_survey(tmp_path / "a", tmp_path / "b").plot(decision="west coinches")
    assert "at 85–60" in one_line(ax.get_title("left")) and "south=bold north=bold" in one_line(ax.get_title("left"))
    with pytest.raises(manille.ManilleError, match="different scores"):
        manille.load_survey(tmp_path).plot()


def test_a_score_changes_what_bidding_for_points_costs():
    costs = [manille.bidding_cost("points", deals=20_000, score=score).loc["all"] for score in (None, (95, 20))]
    assert costs[0].cost == 0 and costs[1].cost > costs[1].error


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("strategy")


QUICK = {"rules": "manillen", "players": {"them": "bold"}, "score": (85, 60), "hands": 700, "deals": 24}


@pytest.fixture(scope="module")
def found(folder, rough_surveys):
    stop = threading.Event()
    begun = manille.strategy(folder=folder, progress=lambda share: share > 0.5 and stop.set(), stop=stop, **QUICK)
    assert not begun.complete and "Unfinished" in str(begun) and 0 < len(begun.table) < 600
    kept = {path: path.stat().st_mtime_ns for path in folder.glob("*/*.parquet")}
    whole = manille.strategy(folder=folder, **QUICK)
    assert whole.complete and kept == {path: path.stat().st_mtime_ns for path in kept}
    return whole


@pytest.mark.slow
def test_every_decision_is_surveyed_from_the_readers_side(found):
    seen = found.table.groupby("after")[["score", "players"]].first()
    assert {"", "hearts", "hearts pass", "hearts coinche", "hearts pass coinche pass", "no-trump"} <= set(seen.index)
    assert set(seen.score) == {"85-60"}
    assert (seen.players["hearts"], seen.players["hearts coinche"]) == ("south=bold north=bold", "west=bold east=bold")
    assert "with the players them=bold" in str(found.crib_sheet(deals=200))


@pytest.mark.slow
def test_hands_go_where_the_call_is_in_doubt_and_their_weights_undo_that(found):
    def trumps(hands):
        return hands.str.split(".").str[1].str.replace("10", "T").str.strip("-").str.len()

    rows = found.table.query("after in ('hearts', 'hearts pass')")
    deals = manille.self_play(20_000, players={"us": "bold"}, rules="manillen").query("after.str.startswith('hearts')")
    usual = trumps(deals.west).mean()
    assert trumps(rows.hand).mean() > usual + 0.25
    assert np.average(trumps(rows.hand), weights=rows.weight) == pytest.approx(usual, abs=0.25)


@pytest.mark.slow
def test_the_auction_goes_as_in_self_play(tmp_path):
    table = {"players": {"them": "bold"}, "rules": "tournoi"}
    auction = manille.survey("", tmp_path, hands=2, deals=2, **table).auction.set_index("after")
    deals = manille.self_play(40_000, seed=3, **table)
    by_auction = deals.result.groupby(deals.after.str.replace("spades|hearts|diamonds|clubs", "suit", regex=True))
    assert auction.share.sum() == pytest.approx(1) and len(auction) == 28
    for after, results in by_auction:
        assert auction.share[after] == pytest.approx(len(results) / len(deals), abs=0.008)
        assert len(results) < 200 or auction.value[after] == pytest.approx(results.mean(), abs=4 * results.sem())


@pytest.mark.slow
def test_the_booklet_has_every_chapter_and_the_sheets_price_is_that_at_its_table(found, tmp_path):
    sheet = found.crib_sheet(deals=1000)
    found.report(tmp_path / "booklet.html", sheet)
    page = words_in((tmp_path / "booklet.html").read_text("utf-8"))
    for words in ("shift with the score", "How the auction goes when they deal", "What each call tells", "West has"):
        assert words in page
    measured = manille.bidding_cost(sheet, deals=1000, **{key: QUICK[key] for key in ("rules", "players", "score")})
    assert sheet.cost == pytest.approx(measured.cost["all"], abs=1e-2)


@pytest.mark.slow
def test_whoever_is_far_behind_coinches_on_less(found):
    shifted = found._strategy.shifted(found.crib_sheet(deals=1000).printed.crib)
    behind, ahead = (shifted[score].thresholds["west coinches", False, False] for score in ((60, 85), (85, 60)))
    assert ahead is None or behind < ahead
