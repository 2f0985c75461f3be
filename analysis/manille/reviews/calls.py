"""Grading a table of hands and calls."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from manille.advice.settings import DEFAULT_SEED, Settings, settings_for_each
from manille.display.caller import Progress, Stop, public
from manille.game.rules import DEFAULT_PRESET, Rules
from manille.models.registry import DEFAULT_PLAY
from manille.reviews.call_sheet import AFTER, CALL, HAND, check_size, find_columns, read_row
from manille.storage.rules_file import RulesLike, read_rules
from manille.text.errors import ManilleError, NotationError
from manille.text.language import say
from manille.text.reading import check_language

if TYPE_CHECKING:
    import pandas as pd

    from manille.reviews.call_grades import Grade, Row

REVIEW_PRECISION = 0.3


def grade_table(
    headings: Sequence[object], table: Sequence[Sequence[object]], rules: Rules, lang: str, settings: Settings
) -> list[Grade | str]:
    places, lang = find_columns(headings), check_language(lang)

    def read(cells: Sequence[object]) -> Row:
        if len(cells) > len(headings):
            return say(
                "It has {cells} cells under {headings} headings: quote a cell that holds the separator.",
                cells=len(cells),
                headings=len(headings),
            )
        hand, after, call = (cells[places[name]] if name in places else "" for name in (HAND, AFTER, CALL))
        try:
            return read_row(hand, after, call, rules, lang)
        except ManilleError as error:
            return str(error)

    rows = list(map(read, table))
    from manille.reviews.call_grades import graded

    return graded(rows, settings)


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

    from manille.reviews.call_screen import COLUMNS, grade_cells, with_grade_columns

    if not isinstance(frame, pd.DataFrame):
        raise NotationError("Expected a pandas DataFrame, not {kind}.", kind=type(frame).__name__)
    check_size(len(frame))
    table = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    settings = settings_for_each(play, deals, precision, seed, threads, REVIEW_PRECISION)
    grades = grade_table(list(frame.columns), table, read_rules(rules), lang, settings)
    added = pd.DataFrame(map(grade_cells, grades), index=frame.index, columns=COLUMNS)
    added = added.astype(dict.fromkeys(("value", "error", "cost", "cost_error"), float))
    return pd.concat([frame, added], axis=1).set_axis(with_grade_columns(list(frame.columns)), axis=1)
