"""A user's program, written against release 0.1.0 through every public name and flag. Never edit it to make it pass."""

import json
import pickle
import sys
from importlib.metadata import entry_points
from pathlib import Path

import matplotlib as mpl
import pandas as pd
from click.testing import CliRunner

import manille

mpl.use("Agg")
H, FOUR = "AQ97.108.K.A", ["10AK7.108.Q.9", "Q9.AK7.A7.J", "J.QJ.10KJ.A8", "8.9.98.10KQ7"]
COLUMNS = ["value", "error", "gap", "gap_error", "win", "tie", "loss"]
WHO = {"rules": "manillen", "lang": "fr"}
TABLE = {"score": (62, 91), "manches": (0, 0), "carried": True, "styles": {"them": "bold"}, **WHO}
EFFORT = {"play": "novice", "seed": 2, "threads": 1}


def analyses():
    manille.analyse(H, "hearts", ["partner hearts>=2"], "novice", 50, 2, 1)
    manille.analyse(hand=H, after="", given=(), deals=None, precision=5, **EFFORT, **TABLE)
    result = manille.analyse(H, "hearts", score="0-0", manches="1-0", deals=50)
    at_a_score = ["manche", "manche_error", "manche_gap", "manche_gap_error", "match", "match_error"]
    assert isinstance(result, manille.Analysis) and list(result.table) == [*COLUMNS, "coinched", *at_a_score]
    assert (result.best, result.deals, result.complete) == (result.table.index[0], 50, True)
    assert 0 < result.effective_deals <= 50 and result.layouts == 9_465_511_770
    assert list(result.outcomes)[:5] == ["south", "west", "north", "east", "weight"]
    for kind in ("choices", "spread", "split", "convergence", "scores"):
        assert result.plot(ax=None, kind=kind).figure
    assert list(result.what_if()) == ["removed", "added", "best", "gain", "error"]
    assert result.replay(deal="bad").attrs["after"].startswith("hearts")
    result.save(path="kept.json")
    assert manille.load(path="kept.json", lang="fr").table.equals(pickle.loads(pickle.dumps(result)).table)
    assert "<table" in result._repr_html_() and "You are West" in str(result)
    card = manille.analyse_play("Q9.K87.J.J", "spades", "9♦ A♦ 8♦ 7♦", (), "club", 50, 2, 1)
    card.report(path="card.html")
    assert list(card.table) == COLUMNS and Path("card.html").exists()
    manille.analyse_play(hand=H, after="spades", played="", given=(), deals=None, precision=5, **EFFORT, **WHO)
    frame = pd.DataFrame({"hand": [H], "call": ["spades"]})
    graded = manille.analyse_many(frame=frame, deals=20, precision=None, **EFFORT, **WHO)
    assert list(graded) == ["hand", "call", "best", "value", "error", "cost", "cost_error", "mistake", "problem"]


def the_game():
    switches = {"trick_points": 1, "may_pass": True, "leader": "dealer", "no_trump": "slam", "beat_partner": False}
    switches |= {"under_ruff": True, "capot_doubles": False, "tie_doubles_next": False, "max_multiplier": 8}
    assert manille.Rules(**switches, target=100, manches=2) == manille.Rules() and manille.Rules().target == 100
    (card,) = manille.legal_cards(hand=H, trick="K♠", trump="hearts", **WHO)
    assert isinstance(card, manille.Card) and str(card) == repr(card) == "A♠" and {card} == {manille.Card(int(card))}
    assert manille.deal_score(points=38, tricks=4, after="hearts coinche", rules="coinchee") == 8
    assert 0 <= manille.solve(hands=FOUR, after="spades", played="", **WHO) <= 60
    assert len(manille.sample(H, "", (), 7, 2)) == len(
        manille.sample(hand=H, after="", given=(), deals=7, seed=2, **TABLE)
    )
    assert list(manille.call_chances(hand=H, after="hearts", **TABLE)) == ["coinche", "pass"]
    assert manille.choose_card(H, "spades", "", "club", 2) in manille.legal_cards(H, [], "spades")
    manille.choose_card(hand=H, after="spades", played="", play="novice", seed=2, **WHO)
    try:
        manille.analyse("AQ97")
    except ValueError as error:
        assert isinstance(error, manille.ManilleError)
    else:
        raise AssertionError("half a hand was analysed")


def strategy():
    run = {"seed": 2, "threads": 1}
    options = {"hands": 30, "every_hand": False, "deals": 10, "precision": None, "scheduler": None}
    manille.survey(after="hearts", folder="west", **options, **EFFORT, **WHO)
    survey = manille.load_survey("west", lang="en")
    assert isinstance(survey, manille.Survey) and survey.complete and len(survey.table) == 30 and "30" in str(survey)
    assert list(survey.summary) == ["decision", "topic", "row", "column", "points", "error", "share", "hands"]
    survey.plot(ax=None, decision="west coinches", topic="doubling")
    crib = survey.crib_sheet(deals=20, **run)
    assert isinstance(crib, manille.CribSheet) and crib.error >= 0 and f"{crib.cost:.2f}" in str(crib)
    assert sum(crib(hand=H, after="hearts", score=None).values()) == 1
    crib.save(path="crib.svg")
    survey.report(path="survey.html", crib_sheet=crib)
    costs = manille.bidding_cost(style=crib, seats="west", deals=20, rules="manillen", **run)
    assert list(costs) == ["met", "differs", "cost", "error"]
    record = manille.play_matches(first="optimal", second="optimal", matches=4, rules="manillen", **run)
    assert record == manille.MatchRecord(won=0.5, error=0, matches=4, complete=True)


def commands():
    (script,) = entry_points(group="console_scripts", name="manille")
    group = sys.modules[script.load().__module__].commands
    Path("calls.csv").write_text(f"hand;after;call\n{H};;spades\n")
    usual = "--rules manillen --seed 2 --threads 1 --lang fr --format json"
    files = "--plot a.png --save a.json"
    for line, keys in {
        f"bid {H} --after hearts --given partner_hearts>=2 --score 62-91 --manches 0-0 --carried --style them=bold "
        f"--play novice --deals 20 {files} --report a.html {usual}": "hand after given seat rules score best options",
        f"bid {H} --precision 5 {usual}": "play seed deals effective_deals complete",
        f"play Q9.K87.A7.J --after spades --played 9♣ --given sud_a_7♠ --play novice "
        f"--deals 20 {files} {usual}": "played",
        f"play {H} --after spades --precision 5 --report a.html {usual}": "layouts",
        "show a.json --plot b.svg --report b.html --lang en --format json": "best options",
        f"solve {' '.join(FOUR)} --after spades --played J♣ --rules manillen --lang fr --format json": "points line",
        f"arena club novice --deals 20 {usual}": "margin margin_error declaring defending deals complete",
        f"arena bold timid --matches 4 {usual}": "won error matches complete",
        f"review calls.csv --play novice --deals 20 {usual}": "rules play seed complete rows",
        f"review calls.csv --precision 5 {usual}": "rows",
        f"survey --after hearts --hands 30 --out cli --play novice --deals 10 {usual}": "folder hands options",
        f"survey --hands 2 --precision 5 {usual}": "seat complete",
        "chart cli --plot m.png --crib c.pdf --report s.html --deals 20 --seed 2 --threads 1 --lang fr "
        "--format json": "crib cost cost_error cells",
        "rules tournoi --lang fr --format json": "leader target",
    }.items():
        result = CliRunner().invoke(group, [word.replace("_", " ") for word in line.split()])
        assert result.exit_code == 0, (line, result.output)
        assert {"format", *keys.split()} <= set(json.loads(result.stdout)), line
    refusal = CliRunner().invoke(group, ["survey", "--all", "--hands", "5", "--scheduler", "127.0.0.1:1"])
    assert refusal.exit_code == 2 and "neither --after nor --hands" in refusal.stderr
    for flags, shown in (
        (["--version"], manille.__version__),
        (["-h"], "bid"),
        (["rules", "--format", "csv"], "target"),
    ):
        assert shown in CliRunner().invoke(group, flags).stdout


for part in (analyses, the_game, strategy, commands):
    part()
print("All of release 0.1.0 works.")
