"""A table of hands and calls, as spreadsheets save it."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from manille.game.auction import read_calls
from manille.game.question import Question, call_question
from manille.game.rules import Rules
from manille.storage.files import cause_of, read_at_most
from manille.text.errors import IllegalError, NotationError
from manille.text.reading import MAX_TEXT, folded

MAX_SHEET_BYTES = 10_000_000
MAX_ROWS = 100_000

HAND, AFTER, CALL = "hand", "after", "call"
_HEADINGS = {HAND: HAND, "main": HAND, AFTER: AFTER, "apres": AFTER, CALL: CALL, "annonce": CALL}
# The semicolon comes first: in a file of one column, it leaves a hand written with commas whole.
_SEPARATORS = ";,\t|"


def _known_columns(headings: Iterable[object]) -> dict[str, int]:
    """The place of each of `hand`, `after` and `call` that is there."""
    places: dict[str, int] = {}
    for place, heading in enumerate(headings):
        if name := _HEADINGS.get(folded(str(heading)[:MAX_TEXT])):
            if name in places:
                raise NotationError("There are two columns for '{name}'. Rename one of them.", name=name)
            places[name] = place
    return places


def find_columns(headings: Iterable[object]) -> dict[str, int]:
    if HAND not in (places := _known_columns(headings)):
        raise NotationError("No column is headed 'hand'. The columns are hand, after (optional) and call (optional).")
    return places


def check_size(rows: int) -> None:
    if rows > MAX_ROWS:
        raise NotationError("The table has {rows:,} rows; the limit is {limit:,}.", rows=rows, limit=MAX_ROWS)


@dataclass(frozen=True)
class CallSheet:
    headings: list[str]
    rows: dict[int, list[str]]  # by the number that a spreadsheet shows; as long as the headings or, by mistake, longer


def _header(text: str, separator: str) -> tuple[int, list[str]]:
    """The number of the first row with a `hand` column, and its cells. Rows above it are titles."""
    for number, cells in enumerate(csv.reader(io.StringIO(text, newline=None), delimiter=separator), 1):
        if HAND in _known_columns(cells):
            return number, cells
    return 0, []


def _parse(text: str) -> CallSheet:
    headers = {separator: _header(text, separator) for separator in _SEPARATORS}
    separator = max(headers, key=lambda separator: len(headers[separator][1]))
    first, headings = headers[separator]
    find_columns(headings)
    rows = {}
    for number, cells in enumerate(csv.reader(io.StringIO(text, newline=None), delimiter=separator, strict=True), 1):
        while cells and not cells[-1].strip():
            cells.pop()
        if number > first and cells:
            rows[number] = cells + [""] * (len(headings) - len(cells))
    if not rows:
        raise NotationError("There are no hands under the headings.")
    check_size(len(rows))
    return CallSheet(headings, rows)


def read_call_sheet(path: Path) -> CallSheet:
    import charset_normalizer

    try:
        content = read_at_most(path, MAX_SHEET_BYTES)
        text = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
        if text is None or "\0" in str(text):
            raise NotationError("It is not text. Save it as CSV.")
        return _parse(str(text))
    except csv.Error as error:
        raise NotationError(
            "{path} is not sound CSV; look for a stray quote: {cause}.", path=path, cause=error
        ) from None
    except (OSError, NotationError) as error:
        raise NotationError("Cannot read {path}: {cause}", path=path, cause=cause_of(error)) from None


def read_row(hand: object, after: object, call: object, rules: Rules, lang: str) -> tuple[Question, str | None]:
    """A row's question, and the call that was made if it has one."""
    # A spreadsheet needs an apostrophe before a hand that starts with a dash.
    question = call_question(hand.strip().removeprefix("'") if isinstance(hand, str) else hand, after, (), rules, lang)  # type: ignore[arg-type]
    calls = read_calls(call)  # type: ignore[arg-type]
    if calls and (len(calls) > 1 or calls[0] not in question.choices):
        raise IllegalError(
            "'{call}' was not a possible call here. The possible calls were {choices}.",
            call=" ".join(calls),
            choices=", ".join(question.choices),
        )
    return question, calls[0] if calls else None
