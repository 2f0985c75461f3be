"""The deals that can be reviewed: the list of matches and uploads, and each one's summary."""

import json
import sqlite3
import sys
from pathlib import Path

from markupsafe import Markup
from starlette.responses import Response

from manille.deals.table import RecordedDeal, table_csv
from manille.display.html import rendered
from manille.display.words import contract_text
from manille.reviews import summary, wording
from manille.reviews.grades import GradedRows
from manille.reviews.sources import sheet_in, source_in
from manille.reviews.standings import running_scores
from manille.storage.rules_file import rules_line
from manille.text.errors import IllegalError, NotationError, SettingError
from manille.text.language import current_language, say
from manille.text.notices import listening
from manille.text.reading import check_language, folded
from manille.web.collections import (
    PLAYED_HERE,
    grade_some,
    number_of,
    numbered_deals,
    own_name,
    players_of,
    title_of,
    ungraded,
    what_goes,
)
from manille.web.corrections import correcting, respell
from manille.web.grades import GRADING, record_of
from manille.web.picking import LONGEST_NAME
from manille.web.refused_rows import refused_rows
from manille.web.store import NOTHING_HERE, NotFoundError
from manille.web.visits import MAX_UPLOAD_BYTES, PageRequest, download, go_to, route

MAX_UPLOADED_DEALS = 500
_LISTED = 100
_COLLECTIONS = """
SELECT *, (SELECT count(*) FROM deals WHERE collection = collections.id AND (finished OR seat IS NULL)) AS deals
FROM collections
"""


def _library(visit: PageRequest) -> str:
    """The list of matches, uploads and entered deals, latest first, under the form for an upload."""
    rows = visit.store.all(
        f"{_COLLECTIONS} WHERE id < ? ORDER BY id DESC LIMIT ?", visit.number("before", usual=sys.maxsize), _LISTED + 1
    )
    return visit.page(
        "library",
        collections=[(row, title_of(row)) for row in rows[:_LISTED]],
        older=rows[_LISTED - 1]["id"] if rows[_LISTED:] else None,
        most_deals=MAX_UPLOADED_DEALS,
        most_bytes=MAX_UPLOAD_BYTES,
        rules=visit.site.usual_rules,
        rules_line=rules_line(visit.site.usual_rules),
    )


def _collection(visit: PageRequest) -> sqlite3.Row:
    return visit.store.collection(visit.number("id"))


def _refused(visit: PageRequest, collection: sqlite3.Row) -> list[Markup]:
    """A line for each row that could not be read, with its cause and the link that mends it."""
    rows = visit.store.all("SELECT * FROM refused_rows WHERE collection = ? ORDER BY number", collection["id"])
    return [Markup(rendered("web/refused_row.html", row=row)) for row in rows]


def _summary(visit: PageRequest) -> str:
    """The page of a match or an upload. Until one judge has graded all its deals, it only lists them."""
    row = _collection(visit)
    deals, own = numbered_deals(visit.store, row["id"]), own_name(row)
    titles = {
        number: " · ".join(filter(None, [say("Deal {number}", number=number), contract_text(kept.deal.auction)]))
        for number, kept in deals.items()
    }
    with visit.store.reading():
        left = len(ungraded(visit.store, grader := visit.site.grader, deals.values()))
        are_current = {grader.is_current(kept) for kept in deals.values()}
        # Two judges' grades are never added up.
        can_add_up = not left or are_current == {False}
        graded = tuple(filter(None, (grader.stored_review(kept, n) for n, kept in deals.items() if can_add_up)))
    screen = None
    if deals and len(graded) == len(deals):
        grading = GradedRows(graded, {deal.number: deal.record for deal in graded}, GRADING)
        screen = summary.review_summary(
            grading, lambda deal, each: f"/review/deal/{deals[deal.number].id}?step={each.step}", own
        )
        scores = running_scores(grading, own)
        titles = {deal.number: summary.deal_title(deal, scores) for deal in graded}
    # What an upload was told ends with the line on its columns.
    *notices, columns_used = visit.store.decoded(json.loads, row["notices"] or "[]") or [""]
    return visit.page(
        "collection",
        row=row,
        title=title_of(row),
        screen=screen,
        left=left,
        is_earlier=False in are_current,
        deals=[(kept.id, titles[number]) for number, kept in deals.items()],
        notices=[*_refused(visit, row), *notices],
        columns_used=columns_used,
        what_goes=what_goes(visit.store, row),
        longest_name=LONGEST_NAME,
        is_played=row["kind"] in PLAYED_HERE,
        players={name: wording.player_name(name) for name in players_of(deals.values())},
    )


def _grade(visit: PageRequest) -> str:
    """Grades some more of a collection's deals."""
    waiting = ungraded(visit.store, visit.site.grader, visit.store.open_deals(_collection(visit)["id"]))
    return visit.graded_all_but(grade_some(visit.site.grader, waiting))


def _download(visit: PageRequest) -> Response:
    if not (deals := visit.store.open_deals(number := visit.number("id"))):
        raise SettingError("There are no deals to review.")
    return download(table_csv(map(record_of, deals)), f"manille-{number}.csv", "text/csv")


def _download_deal(visit: PageRequest) -> Response:
    """Sends one deal as a table of deals, if its hands are the user's to see."""
    if not (kept := visit.store.deal(visit.number("id"))).is_open:
        raise NotFoundError(NOTHING_HERE)
    name = f"manille-{kept.collection}-{number_of(visit.store, kept)}.csv"
    return download(table_csv([record_of(kept)]), name, "text/csv")


def _upload(visit: PageRequest) -> Response:
    """Stores the deals of an uploaded table, and the rows that could not be read, and opens its summary."""
    notices: list[str] = []
    with listening(notices.append):
        sheet = sheet_in(name := Path(visit.text("name")[-LONGEST_NAME:]), visit.body)
        letters = check_language(visit.text("letters") or current_language())
        source = source_in(sheet, rules := visit.rules(), letters, MAX_UPLOADED_DEALS)
    numbered = enumerate(source.rows.values(), 1)
    if not (records := {number: row for number, row in numbered if isinstance(row, RecordedDeal)}):
        raise NotationError("{cause}", cause="\n".join(source.problems))
    refused = refused_rows(sheet, source, rules, letters)
    with visit.store.transaction():
        told = json.dumps([*notices, source.columns_used], ensure_ascii=False)
        collection = visit.store.insert("collections", kind="upload", title=name.name, notices=told)
        for number, record in records.items():
            visit.store.add_deal(collection, record, number=number)
        for cells in refused:
            visit.store.insert("refused_rows", collection=collection, **cells)
    return go_to(f"/review/deals/{collection}")


def _describe(visit: PageRequest) -> Response:
    """Names a collection, and notes which of its players the user is."""
    row = _collection(visit)
    if len(name := visit.text("name")) > LONGEST_NAME:
        raise SettingError("A name has at most {limit} letters.", limit=LONGEST_NAME)
    me = None if row["kind"] in PLAYED_HERE else visit.text("me")[:LONGEST_NAME]
    with correcting(visit.store, row["id"]):
        visit.store.all("UPDATE collections SET name = ?, me = ? WHERE id = ?", name or None, me or None, row["id"])
    return go_to(f"/review/deals/{row['id']}")


def _corrections(visit: PageRequest, fault: str = "") -> str:
    """The page on which refused rows are mended, names are spelt anew, and the whole is deleted."""
    row = _collection(visit)
    named = [kept for kept in visit.store.open_deals(row["id"]) if kept.players and kept.seat is None]
    return visit.page(
        "correct",
        row=row,
        title=title_of(row),
        refused=_refused(visit, row),
        names=sorted(players_of(named), key=folded),
        fault=fault,
        what_goes=what_goes(visit.store, row),
    )


def _respell(visit: PageRequest) -> str | Response:
    number = _collection(visit)["id"]
    try:
        respell(visit.store, number, visit.text("old"), visit.text("new")[:LONGEST_NAME])
    except IllegalError as error:
        return _corrections(visit, str(error))
    return go_to(f"/review/deals/{number}/correct")


def _delete(visit: PageRequest) -> Response:
    visit.store.all("DELETE FROM collections WHERE id = ?", visit.number("id"))
    return go_to("/review")


ROUTES = [
    route("/review", _library),
    route("/review/upload", _upload, "POST"),
    route("/review/deals/{id}", _summary),
    route("/review/deals/{id}", _describe, "POST"),
    route("/review/deals/{id}/grade", _grade, analyses=True),
    route("/review/deals/{id}/download", _download),
    route("/review/deal/{id}/download", _download_deal),
    route("/review/deals/{id}/correct", _corrections),
    route("/review/deals/{id}/correct", _respell, "POST"),
    route("/review/deals/{id}/delete", _delete, "POST"),
]
