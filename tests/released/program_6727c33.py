"""A user's program, written against what commit 6727c33 added to `program.py`. Never edit it to make it pass."""

import contextlib
import inspect
import json
import pickle
import sys
import threading
from importlib.metadata import entry_points
from pathlib import Path

import matplotlib as mpl
import pandas as pd
from click.testing import CliRunner

import manille

mpl.use("Agg")
H, FOUR = "AQ97.108.K.A", ["10AK7.108.Q.9", "Q9.AK7.A7.J", "J.QJ.10KJ.A8", "8.9.98.10KQ7"]
WHO = {"rules": "tournoi", "lang": "en"}
RUN = {"seed": 2, "threads": 1}
shares = []
WATCH = {"progress": shares.append, "stop": threading.Event()}
TABLE = "after played south west north east rules points result format"
DECISIONS = "deal trick seat player choice best cost cost_error grade hindsight luck"
PLAYERS = "deals decisions mistakes calls calls_error cards cards_error"
DUEL = "margin margin_error declaring declaring_error defending defending_error differed differed_error deals complete"


def has(columns, names):
    return set(names.split()) <= set(columns)


def finished(deal):
    while deal.turn:
        deal = deal.then(choice=deal.choices[0])
    return deal


def cards_and_deals():
    ten = manille.Card(card="10P", lang="fr")
    assert (ten.suit, ten.rank, ten.points) == ("spades", "10", 5) and ten == "10♠" == manille.Card("10♠")
    assert sorted([ten, manille.Card("A♠"), manille.Card("7♠")])[1] == "A♠"
    assert manille.Rules(preset="tournoi", target=150).leader == "next"

    standing = {"score": (62, 91), "manches": (0, 0), "carried": True, "rules": "manillen", "lang": "en"}
    deal = manille.Deal(hands=FOUR, after="spades", played="J♣", **standing)
    assert list(deal.hands) == FOUR and deal.after.startswith("spades") and list(deal.played) == ["J♣"]
    assert (deal.turn, deal.points, deal.result) == ("north", 0, None) and list(deal.choices) == ["A♣"]
    assert deal.rules == manille.Rules(preset="manillen") and pickle.loads(pickle.dumps(deal)) == deal
    assert "♣" in str(deal) and "♣" in deal._repr_html_()
    view = deal.view()
    assert isinstance(view, manille.View) and (view.seat, view.trump, view.rules) == ("north", "spades", deal.rules)
    assert list(view.played) == list(view.trick) == ["J♣"] and list(view.choices) == ["A♣"] and len(view.hand) == 8
    assert (view.after, view.score, deal.view(seat="west").score) == (deal.after, (62, 91), (91, 62))
    assert manille.Deal([FOUR[0], None, None, None], "spades", "10♠").hands[1] is None
    assert manille.Deal.shuffled(seed=3, **standing) == manille.Deal.shuffled(3, **standing)
    end = finished(manille.Deal(FOUR, "spades pass pass"))
    assert end.turn is None and len(end.played) == 32 and end.result == end.points - 34


def advice():
    view = manille.Deal(FOUR, "spades pass pass").view()
    manille.advise(view=view, given=["north has J♠"], play="novice", deals=50, lang="fr", **RUN, **WATCH)
    card = manille.advise(view, precision=5)
    assert card.best in view.choices and card.table.loc[view.choices[0]].error >= 0

    result = manille.analyse(H, "hearts", deals=50, **WATCH)
    assert isinstance(result.why, str) and has(result.other_tables, "best cost")
    assert {"novice", "bold", "timid"} <= set(result.other_tables.index)
    assert has(result.reasons, "rival fact chance chance_error gain_if gain_if_error gain_else gain_else_error")
    assert "round" in result.outcomes and "round" in manille.sample(H, deals=7, **WATCH)
    assert result.plot(kind="spread", **WATCH).figure and len(result.replay("typical", **WATCH)) == 8
    # These two are slow, and `program.py` runs them.
    inspect.signature(result.what_if).bind(**WATCH)
    inspect.signature(result.report).bind("bid.html", **WATCH)
    score = {"score": (62, 91), "carried": False, **WHO, **WATCH}
    assert "manche" in manille.analyse_play(H, "spades", deals=50, manches=(0, 1), **score).table
    assert manille.choose_card(H, "spades", **score) in manille.legal_cards(H, [], "spades")
    assert "pass" in manille.call_chances(H, "hearts", **WATCH)
    assert len(manille.analyse_many(pd.DataFrame({"hand": [H], "score": ["62-91"]}), deals=20, **WATCH)) == 1
    assert manille.explorer(hand=H, after="hearts", **WHO) is not None

    (stop := threading.Event()).set()
    with contextlib.suppress(KeyboardInterrupt):
        assert not manille.analyse(H, deals=10**9, stop=stop).complete


def reviews():
    deal = finished(manille.Deal(FOUR, "spades pass pass", score=(62, 91), rules="tournoi"))
    graded = manille.review(deals=deal, precision=20, play="novice", **RUN, **WHO, **WATCH)
    assert isinstance(graded, manille.Review) and graded.complete
    assert has(graded.table, f"{DECISIONS} manche_cost") and has(graded.players, PLAYERS) and len(graded.players) == 4
    assert has(graded.deals, f"{TABLE} score carried players par par_error problem") and list(graded.deals.result) == [
        deal.result
    ]
    for kind in ("losses", "par"):
        assert graded.plot(ax=None, kind=kind).figure
    short = manille.review(
        [manille.Deal([None, FOUR[1], None, None], after) for after in ("hearts pass", "clubs pass")]
    )
    short.report(path="review.html", **WATCH)
    assert Path("review.html").exists() and "West" in str(short) and "<table" in short._repr_html_()
    assert len(manille.review(short.deals, precision=20).deals) == 2


def bots_and_surveys():
    def last_card(view):
        return None if view.trick else view.choices[-1] if view.played else list(view.choices)

    duel = manille.duel(first=last_card, second="novice", deals=20, bidding="longest", **RUN, **WHO, **WATCH)
    assert isinstance(duel, manille.Duel) and (duel.deals, duel.complete) == (20, True)
    for part in ("declaring", "defending", "differed"):
        assert isinstance(getattr(duel, part), float) and getattr(duel, f"{part}_error") >= 0
    even = manille.duel("club", "club", 20, 2, bidding="fitted")
    assert even.margin == even.error == 0
    deals = manille.self_play(deals=3, play=last_card, styles={"them": "bold"}, **RUN, **WHO, **WATCH)
    assert len(deals) == len(manille.self_play(3, "novice", None, 2)) and has(deals, TABLE)
    low, high = (record := manille.play_matches("bold", matches=4, **WATCH)).interval
    assert 0 <= low <= record.won <= high <= 1
    assert "all" in manille.bidding_cost("bold", deals=20, **WATCH).index

    leads = manille.survey("hearts pass pass", "leads", hands=2, deals=10, **WATCH)
    assert leads.complete and has(leads.table, "hand best 10♠ 10♠_error")
    survey = manille.survey("hearts", "west", hands=30, deals=10)
    survey.report("survey.html", survey.crib_sheet(deals=20, **WATCH), **WATCH)
    assert shares and all(0 <= share <= 1 for share in shares)


def commands():
    (script,) = entry_points(group="console_scripts", name="manille")
    group = sys.modules[script.load().__module__].commands

    def run(line):
        result = CliRunner().invoke(group, line.split())
        assert result.exit_code == 0, (line, result.output)
        return result.stdout

    Path("bots.py").write_text("def first_card(view):\n    return view.choices[0]\n")
    Path("evening.csv").write_text(f"after;played;west;players\nhearts pass;;{FOUR[1]};A, B, C, D\n")
    usual = "--rules tournoi --seed 2 --threads 1 --lang en"
    run(f"deal --deals 2 --out a.csv --play bots.py:first_card --style them=bold {usual}")
    run("deal --deals 2 --out a.parquet --play novice")
    assert has(pd.read_csv("a.csv"), TABLE) and has(pd.read_parquet("a.parquet"), TABLE)
    for line, keys in {
        f"bid {H} --after hearts --deals 20": "reasons other_tables",
        f"play {H} --after spades --score 62-91 --manches 0-0 --carried --rules manillen --deals 20": "score carried",
        f"arena bots.py:first_card club --deals 20 --bidding fitted {usual}": f"{DUEL} bidding",
        "arena club novice --deals 20 --bidding longest": DUEL,
        f"review evening.csv --deals 20 --plot a.png --report a.html {usual}": "play seed complete players deals",
        f"review --after hearts --played 9C --hand south={FOUR[0]} --score 62-91 --precision 20": "decisions",
    }.items():
        assert has(json.loads(run(f"{line} --format json")), f"format {keys}"), line
    assert has(run("review evening.csv --deals 20 --format csv").splitlines()[0].split(","), DECISIONS)


for part in (cards_and_deals, advice, reviews, bots_and_surveys, commands):
    part()
