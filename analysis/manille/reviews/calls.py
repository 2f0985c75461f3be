"""Grading a table of hands and calls."""

from __future__ import annotations

from typing import TYPE_CHECKING

from manille.deals.call_table import calls_in
from manille.deals.columns import Columns, holds_calls
from manille.display.caller import Progress, Stop, public
from manille.game.play_models import DEFAULT_PLAY
from manille.game.rules import DEFAULT_PRESET
from manille.notation.seating import PlayerLike, PlayersLike
from manille.search.settings import DEFAULT_SEED, settings_for_each
from manille.storage.rules_file import RulesLike, read_rules
from manille.storage.sheets import Sheet
from manille.text.errors import NotationError
from manille.text.reading import check_language

if TYPE_CHECKING:
    import pandas as pd

REVIEW_PRECISION = 0.3


@public
def analyse_many(
    frame: pd.DataFrame,
    *,
    play: PlayerLike = DEFAULT_PLAY,
    players: PlayersLike = None,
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

    The result is a copy with `best`, its `value`, the call's `cost`, an `error` and a `model_error` of each, and the
    kind of `mistake`. A bad row keeps its place, ungraded, with its cause under `problem`.
    A row may have its own `rules`, `manches`, `carried`, `given` and `players`. The argument `players` maps the
    names in that column, or seats as each caller sees them, to who sits there.
    """
    import pandas as pd

    from manille.reviews.call_grades import grade_table
    from manille.reviews.call_screen import grade_cells, grade_columns, with_own_columns

    if not isinstance(frame, pd.DataFrame):
        raise NotationError("Expected a pandas DataFrame, not {kind}.", kind=type(frame).__name__)
    settings = settings_for_each(play, deals, precision, seed, threads, REVIEW_PRECISION)
    if not holds_calls((sheet := Sheet.of_frame(frame)).headings):
        raise NotationError("No column is headed 'hand'. The columns are hand, after (optional) and call (optional).")
    columns = Columns.of(sheet, check_language(lang))
    grades, own = grade_table(calls_in(columns, read_rules(rules)), settings, players), grade_columns(columns)
    cells = (list(map(grade_cells(grade).get, own)) for grade in grades.values())
    added = pd.DataFrame(cells, index=frame.index, columns=own)
    added = added.astype({name: float for name in own if name not in ("best", "mistake", "problem")})
    return pd.concat([frame, added], axis=1).set_axis(with_own_columns(list(frame.columns), own), axis=1)
