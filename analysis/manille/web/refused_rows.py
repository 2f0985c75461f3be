"""The rows of an upload that could not be read. Each is kept as the form for entering a deal would hold it."""

import contextlib
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import TypeVar
from urllib.parse import urlencode

from manille.deals.cells import auctions_in, names_in, rules_in, seats_hold_names, standing_in
from manille.deals.columns import TRICKS, Cells, Columns
from manille.game.cards import SEATS, SOUTH, listed, with_letters
from manille.game.rules import Rules
from manille.notation.calls import read_calls
from manille.notation.cards import read_hands, read_played
from manille.reviews.sources import DealsToReview
from manille.storage.rules_file import rules_line
from manille.storage.sheets import RowLabel, Sheet
from manille.text.cards import FORGOTTEN
from manille.text.errors import ManilleError
from manille.text.language import ENGLISH
from manille.text.notices import without_notices
from manille.text.reading import MAX_TEXT, reads

Value = TypeVar("Value")

# More than any deal has, and few enough for an address.
_MOST_WORDS, _LONGEST_CELL = 60, 170
_WORD = re.compile(r"[^\s,;/|]+")
_TRICK_NUMBER = re.compile(r"\(?[1-8][.:)]?")


def _read_or(read: Callable[[], Value], otherwise: Value) -> Value:
    with contextlib.suppress(ManilleError):
        return read()
    return otherwise


def _cards_in(text: str, lang: str) -> Iterator[object]:
    """The cards of a text whose tricks may be too short or too long. A word that is no card becomes a forgotten one."""
    for run in re.split(r"[/|\n]", text):
        try:
            yield from read_played(run, lang)
        except ManilleError:
            for word in (word for word in _WORD.findall(run) if not _TRICK_NUMBER.fullmatch(word)):
                try:
                    yield from read_played(word, lang)
                except ManilleError:
                    yield FORGOTTEN


def _calls_in(cells: Cells, names: tuple[str, ...] | None, rules: Rules) -> list[str]:
    """The row's auction; or else the calls that can be made out, legal or not."""
    with contextlib.suppress(ManilleError):
        return list(auctions_in(cells, names, rules)[0].calls)
    text = str(cells.get("after") or cells.get("call") or cells.get("contract", ""))[:MAX_TEXT]
    with contextlib.suppress(ManilleError):
        return read_calls(text)
    return [call for word in _WORD.findall(text) if reads(read_calls, word) for call in read_calls(word)]


def _hand_in(cell: object, lang: str) -> str:
    """A cell's hand in English letters, or `?` if it is blank or cannot be read."""
    return _read_or(lambda: str(read_hands([str(cell)], lang)[0]), "?") if cell else "?"


def _form_fields(cells: Cells, usual: Rules, lang: str) -> dict[str, object]:
    """The entry form's fields, with as much of a row as can be read. Faulty names and scores stay as typed."""
    lang = ENGLISH if "format" in cells else lang
    rules, names = _read_or(lambda: rules_in(cells, usual), usual), _read_or(lambda: names_in(cells, lang), None)
    played = str(cells.get("played") or " / ".join(str(cells[trick]) for trick in TRICKS if trick in cells))
    has_names = seats_hold_names(cells, lang)
    hands = ["?" if has_names else _hand_in(cells.get(seat), lang) for seat in SEATS]
    typed_names = cells.get("players") or ", ".join(cells[seat] for seat in SEATS if has_names and seat in cells)
    standing = _read_or(lambda: standing_in(cells, SOUTH, rules), None)
    return {
        "after": " ".join(_calls_in(cells, names, rules)[:_MOST_WORDS]),
        "played": with_letters(listed(list(_cards_in(played[:MAX_TEXT], lang))[:_MOST_WORDS])),
        "others": set(hands) != {"?"} and " ".join(hands),
        "players": ", ".join(names) if names else str(typed_names)[:_LONGEST_CELL],
        "score": str(cells.get("score", ""))[:_LONGEST_CELL],
        "manches": standing and standing.manches and "{}-{}".format(*standing.manches),
        "carried": standing and standing.carried,
        "rules": rules_line(rules),
    }


def _fields_by_row(sheet: Sheet, labels: Collection[RowLabel], rules: Rules, lang: str) -> dict[RowLabel, str]:
    """The form's fields for each of these rows, as an address's query. Cells beyond the headings are left out."""
    rows = {label: sheet.rows[label][: len(sheet.headings)] for label in labels}
    columns = replace(Columns.of(sheet, lang), sheet=replace(sheet, rows=rows))
    with without_notices():
        read = columns.read_rows(lambda cells: _form_fields(cells, rules, lang))
    return {
        label: urlencode({name: value for name, value in fields.items() if value})
        for label, fields in read.items()
        if isinstance(fields, dict)
    }


def refused_rows(sheet: Sheet, source: DealsToReview, rules: Rules, lang: str) -> list[dict[str, object]]:
    """The store's cells for each row of the sheet that has no deal in the source."""
    numbers = {label: number for number, (label, row) in enumerate(source.rows.items(), 1) if isinstance(row, str)}
    # A duel's table has two deals in a row, so its rows are not the source's, and the form starts empty.
    is_row_by_row = bool(numbers) and source.rows.keys() == sheet.rows.keys()
    fields = _fields_by_row(sheet, numbers, rules, lang) if is_row_by_row else {}
    written = {label: " · ".join(filter(None, map(str, sheet.rows[label])))[:MAX_TEXT] for label in fields}
    return [
        {"number": number, "problem": problem, "written": written.get(label, ""), "fields": fields.get(label, "")}
        for (label, number), problem in zip(numbers.items(), source.problems, strict=True)
    ]
