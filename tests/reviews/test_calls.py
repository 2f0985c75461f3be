import csv
import io

import pandas as pd
import pytest

import manille
from manille.reviews.call_sheet import read_call_sheet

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
        {"encoding": "cp1252", "ending": "\r\n"},
        {"encoding": "utf-8-sig", "before": "sep=;\n"},
        {"encoding": "utf-16", "separator": "\t"},
        {"before": "Vendredi, au club;;;\n;;;\n", "ending": "\n;;;\n"},
    ],
    ids=str,
)
def test_sheets_as_spreadsheets_save_them(tmp_path, form):
    found = read_call_sheet(sheet(tmp_path, **form))
    assert [found.headings, *found.rows.values()] == ROWS


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["cards"], ["987.98.87.7"]], "No column is headed 'hand'"),
        ([["hand", "Main"], ["a", "b"]], "two columns for 'hand'"),
        (ROWS[:1], "no hands"),
        ([*ROWS, ['"près du bar', "987.98.87.7"], *ROWS[1:]], "stray quote"),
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
