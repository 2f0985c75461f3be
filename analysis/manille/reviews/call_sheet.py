"""A table of hands and calls."""

from collections.abc import Mapping
from typing import Any

from manille.deals.columns import Columns, names_in, score_in
from manille.game.auction import read_calls
from manille.game.question import Question, at_score, call_question
from manille.game.rules import Rules
from manille.storage.sheets import Sheet
from manille.text.errors import IllegalError, ManilleError, NotationError
from manille.text.language import marked, say
from manille.text.notices import notify

_NO_HAND_COLUMN = marked("No column is headed 'hand'. The columns are hand, after (optional) and call (optional).")

# A row is a question with the call made, or else what is wrong with it.
Row = tuple[Question, str | None] | str


def call_columns(sheet: Sheet, lang: str) -> Columns:
    if "hand" not in names_in(sheet.headings):
        raise NotationError(_NO_HAND_COLUMN)
    return Columns.of(sheet, ("hand", "after", "call", "score"), lang)


def _read_row(cells: Mapping[str, Any], rules: Rules, lang: str) -> Row:
    question = call_question(cells.get("hand", ""), cells.get("after", ""), (), rules, lang)
    calls = read_calls(cells.get("call", ""))
    if calls and (len(calls) > 1 or calls[0] not in question.choices):
        raise IllegalError(
            "'{call}' was not a possible call here. The possible calls were {choices}.",
            call=" ".join(calls),
            choices=", ".join(question.choices),
        )
    try:
        question = at_score(question, score_in(cells.get("score")))
    except ManilleError as error:
        notify(say("{cause} The row is graded on points alone.", cause=error))
    return question, calls[0] if calls else None


def call_rows(columns: Columns, rules: Rules, lang: str) -> dict[int, Row]:
    return columns.read_rows(lambda cells: _read_row(cells, rules, lang))
