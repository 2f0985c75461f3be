import csv
import io

import pandas as pd
import pytest

import manille
from manille.storage.sheets import read_sheet

ROWS = [
    ["table", "hand", "after", "call"],
    ["près du bar", "987.98.87.7", "", "pique"],
    ["fenêtre", "10A.10R8.7.D9", "cœur", "passe"],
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
    found = read_sheet(sheet(tmp_path, **form), lambda cells: "hand" in cells, None)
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


DEFENDER = ["10A.10R8.7.D9", "♥", "passe"]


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


def test_a_column_that_is_left_out_is_named_if_it_reads_as_calls(cli, tmp_path):
    result = cli("review", sheet(tmp_path, [["hand", "said", "call", "note"], [*DEFENDER, "bof"]]), "--deals", 200)
    assert result.stderr == "The column 'said' seems to hold calls, but is not used.\n"


def test_notes_with_quotes_and_a_dash_for_no_calls(cli, tmp_path):
    rows = [["note", "hand", "after"], ['"Bof" dit-il', "987.98.87.7", "-"], ['"a;b"', "987.98.87.7", ""]]
    printed = csv.DictReader(
        io.StringIO(cli("review", sheet(tmp_path, rows), "--deals", 200, "--format", "csv").stdout)
    )
    assert [(row["note"], row["best"]) for row in printed] == [('"Bof" dit-il', "pass"), ("a;b", "pass")]


def test_an_encoding_that_is_not_read_is_named(cli, tmp_path):
    assert "Mac Roman" in cli("review", sheet(tmp_path, encoding="mac-roman")).stderr


def test_a_score_column_grades_by_the_manche(capsys):
    calls = pd.DataFrame({"hand": "AQ97.108.K.A", "after": "hearts pass", "call": ["coinche", "pass", "coinche"]})
    graded = manille.analyse_many(calls.assign(score=["40-99", "40-99", ""]), deals=4000)
    assert graded.mistake.fillna("").tolist() == ["", "missed a coinche", "coinched too lightly"]
    table = manille.analyse("AQ97.108.K.A", "hearts pass", score="40-99", deals=4000).table
    assert graded.manche_cost[1] == table.manche_gap["pass"] and graded.cost[1] > 0 == graded.cost[0]
    kept = manille.analyse_many(calls.assign(score=[4, -8, 12]), deals=200)
    assert kept.score.tolist() == [4, -8, 12] and "doesn't hold scores" in capsys.readouterr().err
