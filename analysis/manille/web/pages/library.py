"""The deals that can be reviewed: those played here, uploaded, or entered by clicks."""

import functools
import sqlite3
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from starlette.responses import Response

from manille.deals.table import RecordedDeal, table_csv
from manille.display.words import contract_text, how_it_ended, seat_name
from manille.game.cards import SEATS
from manille.game.deal import DealState, dealt
from manille.reviews.sources import sheet_in, source_in
from manille.text.errors import NotationError, SettingError
from manille.text.language import current_language, marked, say
from manille.text.notices import listening
from manille.web.picking import PickedFields
from manille.web.scene import CHAIRS
from manille.web.store import Store, StoredDeal
from manille.web.visits import MAX_UPLOAD_BYTES, PageRequest, go_to, route

MAX_UPLOADED_DEALS = 500
_LISTED = 100
_TITLES = {"match": marked("Match against {level}"), "position": marked("A position played on against {level}")}
_COLLECTIONS = """
SELECT *, (SELECT count(*) FROM deals WHERE collection = collections.id AND (finished OR seat IS NULL)) AS deals
FROM collections
"""


def _title(row: sqlite3.Row) -> str:
    if row["kind"] in _TITLES:
        return say(_TITLES[row["kind"]], level=row["title"])
    return str(row["title"]) if row["kind"] == "upload" else say("A deal entered by hand")


def _library(visit: PageRequest) -> str:
    rows = visit.store.all(
        f"{_COLLECTIONS} WHERE id < ? ORDER BY id DESC LIMIT ?", visit.number("before", usual=sys.maxsize), _LISTED + 1
    )
    return visit.page(
        "library",
        collections=[(row, _title(row)) for row in rows[:_LISTED]],
        older=rows[_LISTED - 1]["id"] if rows[_LISTED:] else None,
        most_deals=MAX_UPLOADED_DEALS,
        most_bytes=MAX_UPLOAD_BYTES,
    )


def _collection_page(visit: PageRequest, number: int, notices: Sequence[str] = ()) -> str:
    row = visit.store.one(f"{_COLLECTIONS} WHERE id = ?", number)
    deals = [
        (
            kept.id,
            contract_text(kept.deal.auction),
            how_it_ended(kept.deal, kept.seat) if kept.deal.turn is None else say("The record stops before the end."),
        )
        for kept in visit.store.open_deals(number)
    ]
    return visit.page(
        "collection", row=row, title=_title(row), deals=deals, notices=notices, is_played=row["kind"] in _TITLES
    )


def _record(kept: StoredDeal) -> RecordedDeal:
    if kept.seat is None:
        return RecordedDeal(kept.deal, kept.players)
    return RecordedDeal(kept.deal, tuple(say(CHAIRS[(seat - kept.seat) % len(SEATS)]) for seat in range(len(SEATS))))


def _download(visit: PageRequest) -> Response:
    if not (deals := visit.store.open_deals(number := visit.number("id"))):
        raise SettingError("There are no deals to review.")
    headers = {"Content-Disposition": f'attachment; filename="manille-{number}.csv"'}
    return Response(table_csv(map(_record, deals)), media_type="text/csv", headers=headers)


def _keep(store: Store, kind: str, title: str, records: Iterable[RecordedDeal]) -> tuple[int, list[int]]:
    """The new collection's number, and its deals'."""
    with store.transaction():
        number = store.insert("collections", kind=kind, title=title)
        return number, [store.add_deal(number, record) for record in records]


def _upload(visit: PageRequest) -> str:
    notices: list[str] = []
    with listening(notices.append):
        sheet = sheet_in(name := Path(visit.text("name")[-100:]), visit.body)
        if len(sheet.rows) > MAX_UPLOADED_DEALS:
            raise SettingError(
                "A review takes at most {limit:,} deals. Split them into parts.", limit=MAX_UPLOADED_DEALS
            )
        source = source_in(sheet, visit.site.rules, current_language())
    problems = [
        say("Row {number}: {problem}", number=number, problem=row)
        for number, row in source.rows.items()
        if isinstance(row, str)
    ]
    if not (records := [row for row in source.rows.values() if isinstance(row, RecordedDeal)]):
        raise NotationError("{cause}", cause="\n".join(problems))
    return _collection_page(
        visit, _keep(visit.store, "upload", name.name, records)[0], [*problems, *notices, source.columns_used]
    )


def _delete(visit: PageRequest) -> Response:
    visit.store.all("DELETE FROM collections WHERE id = ?", visit.number("id"))
    return go_to("/review")


def _entered(visit: PageRequest) -> tuple[PickedFields, DealState]:
    """The deal goes as far as its cards are legal."""
    fields = PickedFields(visit)
    deal = functools.reduce(DealState.then, fields.auction.calls, dealt([0] * len(SEATS), fields.rules))
    for card in fields.played:
        if (after := fields.read("played", functools.partial(deal.then, card))) is None:
            break
        deal = after
    fields.played = deal.played
    return fields, replace(deal, standing=fields.standing)


def _entry_form(visit: PageRequest) -> str:
    fields, deal = _entered(visit)
    turn = None if deal.turn is None else seat_name(deal.turn)
    return visit.page(
        "enter",
        **fields.for_template(),
        query=fields.query(),
        deal=deal,
        turn=turn,
        is_ready=any(deal.hands) and not fields.errors,
    )


def _enter(visit: PageRequest) -> str | Response:
    fields, deal = _entered(visit)
    if fields.errors or not any(deal.hands):
        return _entry_form(visit)
    return go_to(f"/review/deal/{_keep(visit.store, 'entered', '', [RecordedDeal(deal)])[1][0]}")


ROUTES = [
    route("/review", _library),
    route("/review/upload", _upload, "POST"),
    route("/review/enter", _entry_form),
    route("/review/enter", _enter, "POST"),
    route("/review/deals/{id}", lambda visit: _collection_page(visit, visit.number("id"))),
    route("/review/deals/{id}/download", _download),
    route("/review/deals/{id}/delete", _delete, "POST"),
]
