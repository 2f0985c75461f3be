"""Grading a table of hands and calls."""

from __future__ import annotations

from typing import TYPE_CHECKING

from manille.advice.settings import DEFAULT_SEED, Settings, settings_for_each
from manille.deals.columns import Columns
from manille.display.caller import Progress, Stop, public
from manille.game.rules import DEFAULT_PRESET, Rules
from manille.models.registry import DEFAULT_PLAY
from manille.reviews.call_sheet import call_columns, call_rows
from manille.storage.rules_file import RulesLike, read_rules
from manille.storage.sheets import RowLabel, Sheet
from manille.text.errors import NotationError
from manille.text.reading import check_language

if TYPE_CHECKING:
    import pandas as pd

    from manille.reviews.call_grades import GradedCallRow

REVIEW_PRECISION = 0.3


def grade_table(columns: Columns, rules: Rules, lang: str, settings: Settings) -> dict[RowLabel, GradedCallRow | str]:
    rows = call_rows(columns, rules, lang)
    from manille.reviews.call_grades import graded

    return dict(zip(rows, graded(list(rows.values()), settings), strict=True))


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
    """Grade a frame with the columns `hand`, `after` (optional) and `call` (optional), by default within ±0.3.

    The result is a copy with `best`, its `value` and `error`, the call's `cost` and `cost_error`, and the kind
    of `mistake`. A bad row keeps its place, ungraded, with its cause under `problem`.
    """
    import pandas as pd

    from manille.reviews.call_screen import grade_cells, grade_columns, with_own_columns

    if not isinstance(frame, pd.DataFrame):
        raise NotationError("Expected a pandas DataFrame, not {kind}.", kind=type(frame).__name__)
    settings = settings_for_each(play, deals, precision, seed, threads, REVIEW_PRECISION)
    columns = call_columns(Sheet.of_frame(frame), lang := check_language(lang))
    grades, own = grade_table(columns, read_rules(rules), lang, settings), grade_columns(columns)
    cells = (list(map(grade_cells(grade).get, own)) for grade in grades.values())
    added = pd.DataFrame(cells, index=frame.index, columns=own)
    added = added.astype({name: float for name in own if name not in ("best", "mistake", "problem")})
    return pd.concat([frame, added], axis=1).set_axis(with_own_columns(list(frame.columns), own), axis=1)
