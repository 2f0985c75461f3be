"""Grading a table of hands and calls."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from manille.deals.columns import Columns, names_in, places_of, tell_of_repeats, with_score
from manille.display.caller import Progress, Stop, public
from manille.game.play_models import DEFAULT_PLAY
from manille.game.question import Question
from manille.game.rules import DEFAULT_PRESET, Rules
from manille.notation.calls import read_calls
from manille.notation.questions import at_score, call_question
from manille.search.settings import DEFAULT_SEED, settings_for_each
from manille.storage.rules_file import RulesLike, read_rules
from manille.storage.sheets import RowLabel, Sheet
from manille.text.errors import IllegalError, NotationError
from manille.text.reading import check_language

if TYPE_CHECKING:
    import pandas as pd

REVIEW_PRECISION = 0.3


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


@public
def analyse_many(
    frame: pd.DataFrame,
    *,
    play: str = DEFAULT_PLAY,
    deals: int | None = None,
    precision: float | None = None,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
    progress: Progress = None,
    stop: Stop = None,
) -> pd.DataFrame:
    """Grade a frame with the columns `hand` and, if wanted, `after`, `call` and `score`; by default within ±0.3.

    The result is a copy with `best`, its `value` and `error`, the call's `cost` and `cost_error`, and the kind
    of `mistake`. A bad row keeps its place, ungraded, with its cause under `problem`.
    """
    import pandas as pd

    from manille.reviews.call_grades import grade_table
    from manille.reviews.call_screen import grade_cells, grade_columns, with_own_columns

    if not isinstance(frame, pd.DataFrame):
        raise NotationError("Expected a pandas DataFrame, not {kind}.", kind=type(frame).__name__)
    settings = settings_for_each(play, deals, precision, seed, threads, REVIEW_PRECISION)
    columns = call_columns(Sheet.of_frame(frame), lang := check_language(lang))
    grades, own = grade_table(call_rows(columns, read_rules(rules), lang), settings), grade_columns(columns)
    cells = (list(map(grade_cells(grade).get, own)) for grade in grades.values())
    added = pd.DataFrame(cells, index=frame.index, columns=own)
    added = added.astype({name: float for name in own if name not in ("best", "mistake", "problem")})
    return pd.concat([frame, added], axis=1).set_axis(with_own_columns(list(frame.columns), own), axis=1)
