import csv
import io
import json
import re
import threading
from pathlib import Path

import pandas as pd
import pytest

import manille
from manille.reviews.sources import sheet_in
from pages import as_shown, figures_in, in_order, one_line

ROWS = [
    ["table", "hand", "after", "call"],
    ["près du bar", "987.98.87.7", "", "pique"],
    ["fenêtre", "10A.10R87.7.D", "cœur", "passe"],
    ["près du bar", "-.10AR.10AD9.7", "passe", "carreau"],
]


def sheet(tmp_path, rows=ROWS, separator=";", encoding="utf-8", before="", ending="\n"):
    path = tmp_path / "night.csv"
    path.write_bytes((before + ending.join(map(separator.join, rows)) + ending).encode(encoding))
    return path


@pytest.mark.parametrize(
    "form",
    [
        {"separator": ","},
        {"separator": ", "},
        {"ending": ";" * 16_380 + "\n"},
        {"encoding": "cp1252", "ending": "\r\n"},
        {"encoding": "utf-8-sig", "before": "sep=;\n"},
        {"encoding": "utf-16", "separator": "\t"},
        {"before": "Vendredi, au club;;;\n;;;\n", "ending": "\n;;;\n"},
    ],
    ids=str,
)
def test_sheets_as_spreadsheets_save_them(tmp_path, form):
    found = sheet_in(sheet(tmp_path, **form))
    assert [found.headings, *found.rows.values()] == ROWS


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["cards"], ["987.98.87.7"]], "No column is headed 'hand'"),
        ([["hand", "Main"], ["a", "b"]], "two columns for 'hand'"),
        (ROWS[:1], "no rows"),
        ([*ROWS, ['"près du bar', "987.98.87.7"], *ROWS[1:]], "stray quote in row 5"),
        ([["hand"], *[["x"]] * 100_001], "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_sheet_that_cannot_be_read(cli, tmp_path, rows, cause):
    result = cli("review", sheet(tmp_path, rows))
    assert result.exit_code == 2 and cause in result.stderr


def test_the_screen_puts_the_worst_first_and_sums_up_by_mistake(cli, tmp_path):
    result = cli("review", sheet(tmp_path), "--deals", 2000)
    assert result.exit_code == 0
    assert result.stdout.index("987.98.87.7") < result.stdout.index("10A.10K8") < result.stdout.index("-.10AK")
    assert all(part in result.stdout for part in ("Mistakes: 2", "named instead of passing", "missed a coinche"))


def test_a_bad_row_keeps_its_place_and_users_text_stays_text(cli, tmp_path):
    rows = [ROWS[0], ["=1+1", "987.98.87", "", ""], ["-5", "987.98.87.7", "hearts", "spades"], *ROWS[1:]]
    result = cli("review", sheet(tmp_path, rows), "--deals", 500, "--format", "csv")
    assert result.exit_code == 2
    assert "Row 2: A dotted hand" in result.stderr and "Row 3: 'spades' was not a possible call" in result.stderr
    printed = list(csv.DictReader(io.StringIO(result.stdout)))
    assert [row["table"] for row in printed] == ["'=1+1", "-5", "près du bar", "fenêtre", "près du bar"]
    assert [row["best"] for row in printed] == ["", "", "pass", "coinche", "diamonds"]

    (tmp_path / "again.csv").write_text(result.stdout, "utf-8")
    again = list(
        csv.DictReader(io.StringIO(cli("review", tmp_path / "again.csv", "--deals", 500, "--format", "csv").stdout))
    )
    assert [row["value"] for row in again] == [row["value_1"] for row in again] == [row["value"] for row in printed]


def test_analyse_many_grades_each_row_as_analyse_does():
    frame = pd.DataFrame(
        {"Hand": ["10A.10K8.7.Q9", "10A", "987.98.87.7"], "after": ["hearts", "", None]}, index=[7, 7, 9]
    )
    graded = manille.analyse_many(frame.assign(call=["pass", None, None]), deals=1000)
    table = manille.analyse("10A.10K8.7.Q9", "hearts", deals=1000).table
    assert graded.iloc[0][["best", "value", "cost"]].tolist() == ["coinche", table.value["coinche"], table.gap["pass"]]
    assert graded.problem.notna().tolist() == [False, True, False] and graded.cost.isna().tolist() == [
        False,
        True,
        True,
    ]
    assert graded[frame.columns].equals(frame)


DEFENDER = ["10A.10R87.7.D", "♥", "passe"]


@pytest.mark.parametrize(
    ("headings", "form"),
    [
        (["main", "enchères", "annonce"], {}),
        (["Hand", "auction", "bid"], {}),
        (["Main", "Après :", "Annonce :"], {}),
        (['"hand"', '"after"', '"call"'], {"separator": ", "}),
        (["main", "après", "annonce"], {"encoding": "cp850"}),
    ],
    ids=str,
)
def test_the_usual_headings_are_read(cli, tmp_path, headings, form):
    result = cli("review", sheet(tmp_path, [headings, [DEFENDER[0], "coeur", "passe"]], **form), "--deals", 2000)
    assert "missed a coinche" in result.stdout and "Columns used: " in result.stdout and not result.stderr


def test_an_unknown_column_that_reads_as_calls_is_refused(cli, tmp_path):
    result = cli("review", sheet(tmp_path, [["hand", "said", "call", "note"], [*DEFENDER, "bof"]]), "--deals", 200)
    assert result.exit_code == 2 and "The column 'said' could change the grades" in result.stderr and not result.stdout


def test_notes_with_quotes_and_a_dash_for_no_calls(cli, tmp_path):
    rows = [["note", "hand", "after"], ['"Bof" dit-il', "987.98.87.7", "-"], ['"a;b"', "987.98.87.7", ""]]
    printed = csv.DictReader(
        io.StringIO(cli("review", sheet(tmp_path, rows), "--deals", 200, "--format", "csv").stdout)
    )
    assert [(row["note"], row["best"]) for row in printed] == [('"Bof" dit-il', "pass"), ("a;b", "pass")]


def test_an_encoding_that_is_not_read_is_named(cli, tmp_path):
    assert "Mac Roman" in cli("review", sheet(tmp_path, encoding="mac-roman")).stderr


def test_a_score_column_grades_by_the_manche():
    calls = pd.DataFrame({"hand": "AQ97.108.K.A", "after": "hearts pass", "call": ["coinche", "pass", "coinche"]})
    graded = manille.analyse_many(calls.assign(score=["40-99", "40-99", ""]), deals=4000)
    assert graded.mistake.fillna("").tolist() == ["", "missed a coinche", "coinched too lightly"]
    table = manille.analyse("AQ97.108.K.A", "hearts pass", score="40-99", deals=4000).table
    assert graded.manche_cost[1] == table.manche_gap["pass"] and graded.cost[1] > 0 == graded.cost[0]
    kept = manille.analyse_many(calls.assign(score=[4, -8, 12]), deals=200)
    assert kept.score.tolist() == [4, -8, 12] and kept.problem.str.contains("two numbers").all()


STRONG, WEAK = "10AKQJ.10A.10.-", "987.98.87.7"
# Each call but the last two is wrong by several points.
MISTAKES = [
    (WEAK, "", "spades", "named instead of passing"),
    ("10AKQ9.K8.7.-", "", "pass", "passed instead of naming"),
    ("10AKQ9.K8.7.-", "pass", "clubs", "named the wrong contract"),
    (STRONG, "spades", "pass", "missed a coinche"),
    (WEAK, "spades", "coinche", "coinched too lightly"),
    (WEAK, "hearts pass", "coinche", "coinched too lightly"),
    (STRONG, "spades coinche", "pass", "missed a surcoinche"),
    (WEAK, "spades coinche", "surcoinche", "surcoinched too lightly"),
    (WEAK, "spades", "pass", ""),
    (WEAK, "", "", ""),
]


@pytest.fixture(scope="module")
def mistakes():
    return manille.analyse_many(pd.DataFrame([row[:3] for row in MISTAKES], columns=ROWS[0][1:]), deals=2000)


def test_each_kind_of_mistake_has_its_name(mistakes):
    assert mistakes.mistake.fillna("").tolist() == [row[3] for row in MISTAKES]
    assert (mistakes.cost[:8] > mistakes.cost_error[:8]).all() and mistakes.cost[8] == 0 and pd.isna(mistakes.cost[9])
    assert "manche_cost" not in mistakes


def test_the_screen_adds_up_the_table(cli, tmp_path, mistakes):
    path = sheet(tmp_path, [ROWS[0][1:], *(row[:3] for row in MISTAKES), ["AS", "", ""]])
    lines = [one_line(line) for line in cli("review", path, "--deals", 2000).stdout.splitlines()]
    wrong = mistakes.dropna(subset="mistake")
    figures = ["cost", "cost_error", "cost_model_error"]
    assert figures_in(lines[0])[:3] == [10, 11, 8] and as_shown(*wrong[figures].sum()) in lines[0]
    rows = [line for line in lines if re.match(r"\d+ \S+\.\S+\.", line)]
    assert [int(row.split()[0]) - 2 for row in rows] == mistakes.cost.sort_values(ascending=False).index.tolist()
    for line in rows:
        row = mistakes.loc[int(line.split()[0]) - 2]
        cost = as_shown(*row[figures]) if row.cost > 0 else ""
        assert one_line(f"{row.hand} {row.after} {row.call} {row.best} {cost}") in line and ("±" in line) == bool(cost)
    kinds = sorted(wrong.groupby("mistake"), key=lambda kind: -kind[1].cost.sum())
    assert in_order([f"{kind} {len(some)} {as_shown(*some[figures].sum())}" for kind, some in kinds], "\n".join(lines))
    assert "At a score" not in " ".join(lines)


def test_a_table_without_mistakes_at_a_score(cli, tmp_path):
    path = sheet(tmp_path, [["hand", "after", "call", "score"], [WEAK, "spades", "pass", "10-20"]])
    screen = cli("review", path, "--deals", 500).stdout
    assert "Mistakes: 0." in screen and "Points lost" not in screen and screen.count("At a score") == 1
    record = json.loads(cli("review", path, "--deals", 500, "--seed", 4, "--format", "json").stdout)
    assert (record["complete"], record["seed"], record["rows"][0]["manche_cost"]) == (True, 4, 0)


def test_no_column_of_the_users_is_lost_to_one_of_the_same_name():
    frame = pd.DataFrame([[WEAK, 1, 2, 3, 4]], columns=["hand", "best", "best", "note", "note"])
    graded = manille.analyse_many(frame, deals=100).iloc[0]
    assert graded[["best_1", "best_2", "note", "note_1", "best"]].tolist() == [1, 2, 3, 4, "pass"]


def test_two_calls_in_a_cell_and_a_score_past_the_target():
    frame = pd.DataFrame({"hand": WEAK, "call": ["pass spades", "pass", "pass"], "score": ["", "1-2", "10-400"]})
    graded = manille.analyse_many(frame, deals=100)
    assert "not a possible call" in graded.problem[0] and "400" in graded.problem[2]
    assert graded.best.notna().tolist() == graded.manche_cost.notna().tolist() == [False, True, False]


def test_an_interrupt_keeps_the_rows_graded_and_the_causes_of_bad_ones():
    stop, shares = threading.Event(), []

    def progress(share):
        shares.append(share)
        if share > 0:
            stop.set()

    frame = pd.DataFrame({"hand": [WEAK] * 39 + ["AS"]})
    graded = manille.analyse_many(frame, deals=500, threads=1, progress=progress, stop=stop)
    done = graded.best.notna().sum()
    assert 0 < done < 39 and graded.problem[done:39].str.startswith("Interrupted").all()
    assert "Interrupted" not in graded.problem[39] and min(filter(None, shares)) == done / 39


def test_a_score_in_words_is_not_taken_for_a_date():
    rows = pd.DataFrame({"hand": "10A.10K8.7.Q9", "after": "hearts", "call": "pass", "score": ["62-91", "62 tegen 91"]})
    first, second = manille.analyse_many(rows, deals=300).cost
    assert first == second


HAND = "10A.10K8.7.Q9"
NOVICE = manille.Player("novice", "bold")


@pytest.mark.parametrize(
    ("cells", "asked"),
    [
        ({"atout": "hearts"}, {"after": "hearts"}),
        ({"atout": "hearts", "preneur": "Nord", "seat": "east"}, {"after": "pass hearts pass"}),
        ({"troef": "harten", "geklopt": "oost"}, {"after": "hearts pass coinche"}),
        ({"atout": "hearts", "preneur": "Nord", "call": "hearts"}, {"after": "pass"}),
        ({"after": "hearts", "annonce": "pass", "atout": "cœur", "donneur": "Est"}, {"after": "hearts"}),
        ({"after": "hearts", "rules": "tournoi"}, {"after": "hearts", "rules": "tournoi"}),
        ({"rules": "manillen", "carried": "oui"}, {"rules": "manillen", "carried": True}),
        ({"after": "hearts", "manches": "1-0"}, {"after": "hearts", "manches": "1-0"}),
        ({"given": "north has 10D, AD, west spades>=3"}, {"given": ["north has 10D AD", "west spades>=3"]}),
        ({"given": ["north has 10D"]}, {"given": ["north has 10D"]}),
        (
            {"after": "hearts", "players": "them=novice,bold partner=doubling=8"},
            {"after": "hearts", "players": {"them": NOVICE, "partner": "doubling=8"}},
        ),
        ({"players": {"west": NOVICE}}, {"players": {"west": NOVICE}}),
    ],
    ids=str,
)
def test_each_column_asks_what_that_argument_of_analyse_does(cells, asked):
    graded = manille.analyse_many(pd.DataFrame([{"hand": HAND, **cells}]), deals=300, threads=1).iloc[0]
    assert graded.value == manille.analyse(HAND, **asked, deals=300, threads=1).table.value[graded.best]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"atout": "hearts", "coinche": "oui"}, "who doubled"),
        ({"after": "", "atout": "hearts", "call": "pass"}, "No auction fits"),
        ({"after": "hearts", "coinche": "east", "call": "pass"}, "No auction fits"),
        ({"after": "hearts", "seat": "east"}, "No auction fits"),
        ({"given": "north has 10D; west has 10D"}, "10♦"),
        ({"players": "west=wizard"}, "does not describe a player"),
        ({"players": "Anne, Bruno"}, "four different names"),
    ],
    ids=str,
)
def test_a_row_that_leaves_the_question_open_or_impossible_is_refused(cells, cause):
    # The first two rows are graded together.
    graded = manille.analyse_many(pd.DataFrame([{"hand": HAND, **cells}, *[{"hand": WEAK}] * 3]), deals=20, threads=1)
    assert cause in graded.problem[0] and graded.best.notna().tolist() == [False, True, True, True]


def test_players_are_found_by_name_and_by_their_place_beside_the_caller(cli, tmp_path):
    rows = [["hand", "after", "players"], [HAND, "hearts", "Zoé, B, C, D"], [HAND, "", ""]]
    players = {"zoe": NOVICE, "partner": "timid"}
    graded = manille.analyse_many(pd.DataFrame(rows[1:], columns=rows[0]), players=players, deals=300)
    seated = [("hearts", {"south": NOVICE, "east": "timid"}), ("", {"north": "timid"})]
    for row, (after, who) in zip(graded.itertuples(), seated, strict=True):
        assert row.value == manille.analyse(HAND, after, players=who, deals=300).table.value[row.best]
    command = ["review", sheet(tmp_path, rows), "--deals", 300, "--player", "Zoé=novice,bold"]
    assert re.search("Row 2: Assumed: Zoé [^.]*novice", one_line(cli(*command).stdout))
    assert json.loads(cli(*command, "--format", "json").stdout)["assumed"]["2"]["Zoé"]["play"] == "novice"


def test_the_screen_names_the_rules_of_the_rows_and_the_player_of_every_seat(cli, tmp_path):
    path = sheet(tmp_path, [["hand", "rules"], [HAND, "tournoi"]])
    screen = one_line(cli("review", path, "--deals", 20, "--play", "bold").stdout)
    assert "Rules tournoi" in screen and "coinchee" not in screen and "Assumed: West is quick to name" in screen


def test_one_player_in_a_rows_cell_sits_in_all_four_seats():
    table = pd.DataFrame({"hand": ["10A.10K8.7.Q9"], "after": "hearts"})
    by_cell = manille.analyse_many(table.assign(players="novice,bold"), deals=200).value
    assert by_cell.equals(manille.analyse_many(table, play="novice,bold", deals=200).value)
    assert not by_cell.equals(manille.analyse_many(table, deals=200).value)


def test_a_surveys_table_is_a_table_of_calls():
    table = manille.load_survey(Path(__file__).parents[1] / "data/release-16a3dc3/survey").table.head(2)
    assert manille.analyse_many(table, deals=20).problem.isna().all()
