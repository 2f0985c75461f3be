"""Tables as people keep them: what is read from each, and what the user is told."""

import datetime
import io
import json
import zipfile

import odf.number
import odf.opendocument
import odf.style
import odf.table
import odf.text
import openpyxl
import pandas as pd
import pytest

import manille
from manille.notation.calls import read_calls
from manille.reviews.sources import read_source, sheet_in
from manille.text.notices import listening

TRICKS = ["10♠ 9♠ J♠ 8♠", "A♠ Q♠ 8♣ 7♣"]
PLAYED = " / ".join(TRICKS)
HAND = "10AK7.108.Q.9"
DEAL = manille.Deal(after="spades", played=PLAYED).state
NAMES = ("Anne", "J.-P.", "Jan Van den Berg", "Ad")


def write_xlsx(path, sheets, hidden, merged, far):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        page.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            page.append(row)
        for (row, column), height in merged.items():
            page.merge_cells(start_row=row, end_row=row + height - 1, start_column=column, end_column=column)
    if far:
        page.cell(*far, "x")
    book.save(path)


def write_ods(path, sheets, hidden, merged, far):
    def cell(text, **attributes):
        made = odf.table.TableCell(**attributes, **{"valuetype": "string"} if text else {})
        if text:
            made.addElement(odf.text.P(text=text))
        return made

    def add_row(*cells, **attributes):
        page.addElement(row := odf.table.TableRow(**attributes))
        for made in cells:
            row.addElement(made)

    book = odf.opendocument.OpenDocumentSpreadsheet()
    book.automaticstyles.addElement(style := odf.style.Style(name="hidden", family="table"))
    style.addElement(odf.style.TableProperties(display="false"))
    for name, rows in sheets.items():
        book.spreadsheet.addElement(
            page := odf.table.Table(name=name, **{"stylename": style} if name in hidden else {})
        )
        for number, row in enumerate(rows, 1):
            add_row(*(cell(text, numberrowsspanned=merged.get((number, at), 1)) for at, text in enumerate(row, 1)))
    # LibreOffice pads a sheet with empty rows to its very end.
    add_row(cell("", numbercolumnsrepeated=1024), numberrowsrepeated=(far[0] if far else 2**20) - len(rows) - 1)
    if far:
        add_row(cell("", numbercolumnsrepeated=far[1] - 1), cell("x"))
    book.save(path)


@pytest.fixture(params=[write_xlsx, write_ods], ids=["xlsx", "ods"])
def workbook(request, tmp_path):
    """`merged` gives the height of the cell at a row and a column. `far` is one more cell, on the last sheet."""

    def write(sheets, hidden=(), merged=None, far=None):
        path = tmp_path / f"evening.{request.param.__name__.removeprefix('write_')}"
        request.param(path, sheets, hidden, merged or {}, far)
        return path

    return write


@pytest.fixture
def table(tmp_path):
    def write(*lines, encoding="utf-8"):
        (path := tmp_path / "evening.csv").write_bytes("\n".join(lines).encode(encoding))
        return path

    return write


def read(deals):
    """The rows, the screen's line about them, and the notices."""
    with listening((notices := []).append):
        return *read_source(deals, manille.Rules(), "en"), notices


def graded_calls(cli, path):
    result = cli("review", path, "--deals", 200, "--format", "json")
    return json.loads(result.stdout)["rows"], result.stderr


def test_a_merged_cell_holds_for_each_of_its_rows(workbook):
    rows = [["after", "played", "players"], ["spades", PLAYED, "A, B, C, D"], ["", TRICKS[0], ""], ["", "", ""]]
    found, *_ = read(workbook({"Friday": [*rows, ["hearts", "7♥", ""]]}, merged={(2, 1): 3, (2, 3): 2}))
    assert {row: (record.deal.auction.calls[0], record.players) for row, record in found.items()} == {
        2: ("spades", tuple("ABCD")),
        3: ("spades", tuple("ABCD")),
        5: ("hearts", None),
    }


def test_a_merged_auction_holds_for_each_call(cli, workbook):
    rows = [["hand", "after"], ["987.98.87.7", "hearts"], ["10A.10K87.7.Q", ""]]
    graded, _ = graded_calls(cli, workbook({"Friday": rows}, merged={(2, 2): 2}))
    assert [row["best"] for row in graded] == ["pass", "coinche"]


def test_every_visible_sheet_with_rows_is_read_and_named(workbook):
    sheets = {
        "Old": [["after", "played"], ["clubs", "7♣"]],
        "Template": [["after", "played"]],
        "12.03": [["Annonce", "Plis", "Note"], ["pique", PLAYED, "bof"]],
        "Quiz": [["hand"], [HAND]],
        "19.03": [
            ["Friday"],
            ["Slag 1", "Slag 2", "Bieding", "Troef"],
            [*TRICKS, "schoppen", "♠"],
            ["", "7♠", "♥", ""],
        ],
        "Blank": [],
    }
    rows, screen, notices = read(workbook(sheets, hidden=["Old"]))
    assert list(rows) == ["2 (12.03)", "3 (19.03)", "4 (19.03)"]
    assert rows["2 (12.03)"].deal == rows["3 (19.03)"].deal == DEAL and "where trick 1" in rows["4 (19.03)"]
    assert screen.startswith("Sheets read: 12.03, 19.03.") and screen.endswith("Columns not used: Note.")
    assert notices[0].endswith(": Old, Template, Quiz.")


def test_a_bad_row_is_named_with_its_sheet(cli, workbook):
    sheets = {
        "May": [["main", "annonce"], ["987.98.87.7", "pique"]],
        "June": [["call", "hand"], ["pass", "987.98.87.7"], ["pass"]],
    }
    graded, told = graded_calls(cli, workbook(sheets))
    assert [row["best"] for row in graded] == ["pass", "pass", None] and "Row 3 (June): A hand has 8" in told


@pytest.mark.parametrize(("far", "name"), [((2**20, 26), "Z1048576"), ((5000, 16384), "XFD5000")])
def test_a_cell_far_out_is_named_before_any_grid_is_built(workbook, monkeypatch, far, name):
    path = workbook({"Deals": [["after", "played"], ["spades", PLAYED]], "Notes": [["bar"]]}, far=far)
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    with pytest.raises(manille.ManilleError, match=f"the cell {name} of the sheet 'Notes'"):
        manille.review(path)


def test_too_many_rows_are_refused_as_the_limit_is_passed(table, workbook, monkeypatch):
    monkeypatch.setattr("manille.storage.files.MAX_ROWS", 10)
    monkeypatch.setattr("manille.storage.sheets.MAX_ROWS", 10)
    monkeypatch.setattr("manille.storage.workbooks.MAX_TITLE_ROWS", 1)
    monkeypatch.setattr("python_calamine.CalamineWorkbook", None)
    # The stray quote at the end is never reached.
    for path in (workbook({"Calls": [["hand"]] + [["x"]] * 11}), table("hand", *["x"] * 11, '"x')):
        with pytest.raises(manille.ManilleError, match="limit of 10 rows"):
            sheet_in(path)


def test_every_column_that_is_not_used_is_named_on_the_screen(cli, table):
    deals = table("enchères;;plis;revu;south", f"pique;3;{PLAYED};oui;{HAND}")
    assert "Columns not used: B, revu." in " ".join(cli("review", deals, "--precision", 5).stdout.split())
    calls = table("main;joueur", f"{HAND};Anne")
    assert "Columns not used: joueur." in " ".join(cli("review", calls, "--deals", 200).stdout.split())


def test_the_products_own_columns_raise_no_notice():
    row = {"deal": 1, "after": "spades", "played": PLAYED, "par": 3.5, "par_contract": "diamonds", "best_1": "pass"}
    rows, screen, notices = read(pd.DataFrame([row]))
    assert rows[1].deal == DEAL and "par_contract" in screen and not notices


@pytest.mark.parametrize(
    ("note", "encoding"),
    [
        ("Pépé;A♠ d’abord", "utf-8"),
        ("Pépé;A♠ d’abord", "utf-16"),
        ("Joël;d’abord", "cp1252"),
        ("Anne;raté", "cp1252"),
    ],
)
def test_accents_survive_in_a_small_file(table, note, encoding):
    path = table("main;annonce;joueur;note", f"9.108.A9.J9A;pique;{note}", encoding=encoding)
    assert sheet_in(path).rows[2][2:] == note.split(";")


@pytest.mark.parametrize(
    ("headings", "cells"),
    [("after", "pass,spades"), ("after,note", "pass,spades,bof"), ("after,rules", "spades,tournoi,target=150")],
)
def test_a_row_whose_cell_was_split_is_refused(table, headings, cells):
    assert "under no heading" in read(table(f"played,{headings}", f"{PLAYED},{cells}"))[0][2]


def test_a_note_beside_a_row_costs_only_a_notice(cli, table):
    rows, _, notices = read(table("after;played", f"spades;{PLAYED};;à revoir"))
    assert rows[2].deal == DEAL and notices[0].startswith("Row 2: 'à revoir' stands under no heading")
    graded, told = graded_calls(cli, table("hand", "987.98.87.7;à revoir"))
    assert (graded[0]["best"], graded[0]["extra"]) == ("pass", "à revoir") and "under no heading" in told


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        *((headings, [PLAYED]) for headings in ("Annonce;Plis", "Bod;Slagen", "Atout;Plis", "Troef;Slagen")),
        ("Contrat;Cartes;Main", [PLAYED, "12"]),
        ("Trump;Hand;Tricks", ["Hand 1", PLAYED]),
        ("after;played;1;2", [PLAYED, "62", "91"]),
        ("after;Trick 1;Trick 2;Trick 3", TRICKS),
        ("Enchères;2e pli;1er pli", TRICKS[::-1]),
        ("Bod;1;2", TRICKS),
    ],
)
def test_the_usual_headings_of_deals_are_read(table, headings, cells):
    path = table(headings, ";".join(["spades", *cells]))
    assert read(path)[0][2].deal == read(pd.read_csv(path, sep=";"))[0][1].deal == DEAL


def test_hands_beside_a_count_of_tricks_are_still_a_table_of_calls(cli, table):
    graded, _ = graded_calls(cli, table("main;annonce;plis", "987.98.87.7;pique;0"))
    assert graded[0]["mistake"] == "named instead of passing"


def test_two_columns_of_one_meaning_must_agree(table):
    assert read(table("after;played;plis", f"spades;{PLAYED};{PLAYED}"))[0][2].deal == DEAL
    with pytest.raises(manille.ManilleError, match="two columns for 'played'"):
        read(table("after;played;plis", f"spades;{PLAYED};{TRICKS[0]}"))


def test_names_under_the_seats_are_the_players_but_a_mistyped_hand_is_not(table):
    lines = [f"pique;{PLAYED};{';'.join(NAMES)}", "pique;;AKQJ AKQJ - -", "pique;;AKQJ.AKQ..", "pique;;10AK7.108.Q"]
    rows, *_ = read(table("Atout;Plis;Sud;Ouest;Nord;Est", *lines))
    assert rows[2] == (DEAL, NAMES) and rows[3].deal.hands[0] and rows[3].players is None
    assert "has 7" in rows[4] and "four suits" in rows[5]


def test_the_same_deal_twice_gets_a_notice(cli, table):
    lines = [f"spades;{HAND}", "hearts;", f"hearts;{HAND}", "hearts;", f"pique;{HAND}"]
    assert read(table("after;south", *lines))[2] == ["The same deal is in several rows, and counts each time: 2 = 6."]
    deal = manille.Deal.shuffled(1)
    assert read([deal, manille.Deal.shuffled(2), deal])[2][0].endswith(": 1 = 3.")
    assert graded_calls(cli, table("hand;call", f"{HAND};pass", f"{HAND};♠", f"{HAND};passe"))[1].endswith(": 2 = 4.\n")


@pytest.mark.parametrize("number", [1e20, -1e20])
def test_a_huge_number_formatted_as_a_time_is_named(number):
    book = openpyxl.Workbook()
    book.active["C2"], book.active["C2"].number_format = number, "[h]:mm:ss"
    book.save(file := io.BytesIO())
    with pytest.raises(manille.ManilleError, match="formatted as a time"):
        sheet_in("upload", file.getvalue())


def test_an_old_or_a_damaged_workbook_is_named(cli, workbook, tmp_path):
    (old := tmp_path / "old.xls").write_bytes(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504))
    assert "old .xls workbook" in cli("review", old).stderr
    path = workbook({"Deals": [["hand"], [HAND]]})
    path.write_bytes(path.read_bytes()[:-200])
    assert "not a sound .xlsx or .ods" in cli("review", path).stderr


def test_plain_text_that_is_no_table_is_not_blamed_on_its_encoding(cli, table):
    assert "No column is headed" in cli("review", table("x", "x", "")).stderr


@pytest.mark.parametrize(
    ("renamed", "old", "new"),
    [
        (str.upper, "", ""),
        (lambda name: name.replace("/", "\\"), "", ""),
        (str, "workbook.xml", "book.xml"),
        (str, "xl/", "parts/"),
    ],
    ids=["case", "backslashes", "main part", "folder"],
)
def test_a_workbooks_parts_are_found_under_any_name(tmp_path, renamed, old, new):
    rows = [["after", "played"], ["spades", PLAYED], ["", PLAYED]]
    write_xlsx(usual := io.BytesIO(), {"Friday": rows}, (), {(2, 1): 2}, None)
    with zipfile.ZipFile(usual) as parts, zipfile.ZipFile(path := tmp_path / "odd.xlsx", "w") as odd:
        for name in parts.namelist():
            odd.writestr(renamed(name.replace(old, new)), parts.read(name).decode().replace(old, new))
    assert [row.deal for row in read(path)[0].values()] == [DEAL, DEAL]


def test_a_thousand_titles_are_skipped_and_more_are_named(table):
    assert read(table(*["Friday"] * 1000, "after;played", f"spades;{PLAYED}"))[0][1002].deal == DEAL
    with pytest.raises(manille.ManilleError, match="at most 1,000 rows of titles"):
        read(table(*["Friday"] * 1001, "after;played", f"spades;{PLAYED}"))


def test_a_huge_cell_is_kept_as_a_note_and_named_anywhere_else(table):
    huge = "z" * 140_000
    rows, *_ = read(table("after;played;story", f"spades;{PLAYED};{huge}", f"spades;{huge}"))
    assert rows[2].deal == DEAL and "140000 characters" in rows[3]


@pytest.mark.parametrize(
    ("date", "shown_as", "score"),
    [
        ((1998, 12, 1), "mmm-yy", (12, 98)),
        ((2015, 3, 1), "[$-40C]mmm\\-yy;@", (3, 15)),
        ((2026, 10, 12), "m-d", (10, 12)),
        ((2026, 10, 12), "dd-mm", (12, 10)),
        ((2026, 7, 7), "d-mmm", (7, 7)),
        ((2026, 10, 12), "d-mmm", None),
        ((1998, 12, 5), "mmm-yy", None),
        ((1998, 12, 1), "yyyy-mm-dd", None),
    ],
)
def test_a_score_that_became_a_date_is_recovered_where_its_format_tells_it(tmp_path, date, shown_as, score):
    book = openpyxl.Workbook()
    book.active.append(["after", "score", "played"])
    book.active.append(["spades", datetime.date(*date)])
    book.active["B2"].number_format = shown_as
    book.save(path := tmp_path / "evening.xlsx")
    row = read(path)[0][2]
    assert row.deal.standing.score == score if score else "is a date" in row


def test_a_score_that_became_a_date_is_recovered_from_ods(tmp_path):
    book = odf.opendocument.OpenDocumentSpreadsheet()
    book.automaticstyles.addElement(shown_as := odf.number.DateStyle(name="N1"))
    shown_as.addElement(odf.number.Month(textual="true"))
    shown_as.addElement(odf.number.Year())
    book.automaticstyles.addElement(odf.style.Style(name="ce1", family="table-cell", datastylename="N1"))
    book.spreadsheet.addElement(page := odf.table.Table(name="Friday"))
    for texts in (["after", "played", "score"], ["spades", PLAYED]):
        page.addElement(row := odf.table.TableRow())
        for text in texts:
            row.addElement(odf.table.TableCell(valuetype="string", stringvalue=text))
    row.addElement(odf.table.TableCell(valuetype="date", datevalue="1998-12-01", stylename="ce1"))
    book.save(path := tmp_path / "evening.ods")
    assert read(path)[0][2].deal.standing.score == (12, 98)


@pytest.mark.parametrize(
    "said",
    [
        "passen, harten, kloppen, tegenkloppen",
        "gepast harten geklopt tegen kloppen",
        "pas harten mee gaan tegen gaan",
        "parole cœur contrer surcontré",
        "passed hearts doubled redoubled",
    ],
)
def test_the_usual_spellings_of_calls_are_read(said):
    assert read_calls(said) == ["pass", "hearts", "coinche", "surcoinche"]
