"""The table of calls, which has a row for each hand and the call that was made with it."""

from collections.abc import Mapping
from typing import Any

from manille.deals.columns import Columns, names_in, places_of, tell_of_repeats, with_score
from manille.game.auction import read_calls
from manille.game.question import Question, at_score, call_question
from manille.game.rules import Rules
from manille.storage.sheets import RowLabel, Sheet
from manille.text.errors import IllegalError, NotationError

CALL_COLUMNS = ("hand", "after", "call", "score")

# A row is a question with the call made, or else what is wrong with it.
Row = tuple[Question, str | None] | str


def call_columns(sheet: Sheet, lang: str) -> Columns:
    if "hand" not in names_in(sheet.headings):
        raise NotationError("No column is headed 'hand'. The columns are hand, after (optional) and call (optional).")
    return Columns.of(sheet, places_of(sheet.headings, CALL_COLUMNS), lang)


def _read_row(cells: Mapping[str, Any], rules: Rules, lang: str) -> Row:
    question = call_question(cells.get("hand", ""), cells.get("after", ""), (), rules, lang)
    calls = read_calls(cells.get("call", ""))
    if calls and (len(calls) > 1 or calls[0] not in question.choices):
        raise IllegalError(
            "'{call}' was not a possible call here. The possible calls were {choices}.",
            call=" ".join(calls),
            choices=", ".join(question.choices),
        )
    scored = with_score(lambda score: at_score(question, score), cells.get("score"))
    return scored, calls[0] if calls else None


def call_rows(columns: Columns, rules: Rules, lang: str) -> dict[RowLabel, Row]:
    rows = columns.read_rows(lambda cells: _read_row(cells, rules, lang))
    tell_of_repeats({label: row for label, row in rows.items() if not isinstance(row, str)})
    return rows
