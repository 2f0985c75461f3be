"""Reviewing whole deals."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from manille.advice.settings import DEFAULT_SEED, Settings, settings_for_each
from manille.deals.deal import Deal
from manille.display.caller import Answer, Progress, Stop, public
from manille.game.rules import DEFAULT_PRESET
from manille.models.registry import DEFAULT_PLAY, check_play, is_fast
from manille.reviews.calls import REVIEW_PRECISION
from manille.reviews.grades import Decision, GradedDeal, Grading
from manille.reviews.records import (
    DECISION_COLUMNS,
    PLAYER_COLUMNS,
    deal_rows,
    decision_rows,
    player_rows,
    review_record,
)
from manille.reviews.sources import Source, read_source
from manille.storage.files import writing
from manille.storage.formats import FORMAT
from manille.storage.rules_file import RulesLike, read_rules
from manille.text.errors import SettingError
from manille.text.language import say
from manille.text.notices import notify
from manille.text.reading import check_language

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from rich.console import Console

    from manille.display.terminal import Output

_CHARTS = ("losses", "par")


class Review(Answer):
    """What each call and card cost. It prints as the command line's screen, and draws itself in Jupyter."""

    def __init__(self, grading: Grading) -> None:
        super().__init__()
        self._grading = grading
        self._reasons: dict[tuple[int, int], list[str]] = {}

    @property
    def table(self) -> pd.DataFrame:
        """A row for each decision that had more than one choice, in the order played."""
        import pandas as pd

        rows = decision_rows(self._grading)
        return pd.DataFrame(rows, columns=None if rows else DECISION_COLUMNS).astype(
            {"trick": "Int64", "hindsight": float}
        )

    @property
    @public
    def deals(self) -> pd.DataFrame:
        """The table of deals, with each one's `result` and `par`, or the `problem` that kept it from being graded."""
        import pandas as pd

        figures = dict.fromkeys(("points", "result", "par", "par_error"), float)
        return pd.DataFrame(deal_rows(self._grading)).astype(figures).set_index("deal")

    @property
    def players(self) -> pd.DataFrame:
        """A row for each player, or seat: the points that he lost a deal on `calls` and on `cards`."""
        import pandas as pd

        return pd.DataFrame(player_rows(self._grading), columns=PLAYER_COLUMNS).set_index("player")

    @property
    def complete(self) -> bool:
        """False if an interrupt cut the review short."""
        return self._grading.complete

    @public
    def plot(self, ax: Axes | None = None, *, kind: str = "losses") -> Axes:
        """Chart each player's `losses` with his mistakes marked, or the results against `par`."""
        if kind not in _CHARTS:
            raise SettingError("A chart is one of {takes}, not {kind!r}.", takes=", ".join(_CHARTS), kind=kind)
        from manille.reviews.charts import plot_losses, plot_par

        return (plot_losses if kind == "losses" else plot_par)(self._grading, ax)

    @public
    def report(self, path: str | os.PathLike[str], *, progress: Progress = None, stop: Stop = None) -> None:
        """Write one self-contained HTML page: the charts, and each deal trick by trick with its mistakes explained."""
        from manille.reviews.report import report_html

        with writing(path) as draft:
            self._find_reasons(self._grading.mistakes)
            draft.write_text(report_html(self._grading, self._kept_reasons), encoding="utf-8")

    def _find_reasons(self, mistakes: Sequence[tuple[GradedDeal, Decision]]) -> None:
        """An interrupt costs the reasons not yet found, and never the review."""
        from manille.reviews.grading import reasons_against_each

        wanted = [(deal, decision) for deal, decision in mistakes if (deal.number, decision.step) not in self._reasons]
        with contextlib.suppress(KeyboardInterrupt):
            for (deal, decision), lines in reasons_against_each(wanted, self._grading.settings):
                self._reasons[deal.number, decision.step] = lines

    def _kept_reasons(self, deal: GradedDeal, decision: Decision) -> list[str]:
        return self._reasons.get((deal.number, decision.step), [])

    @public
    def __repr__(self) -> str:
        from manille.display.terminal import screen_text

        return screen_text(output_of(self, with_data=False).show)

    @public
    def _repr_html_(self) -> str:
        from manille.reviews.screen import MISTAKES_SHOWN, review_html

        self._find_reasons(self._grading.mistakes[:MISTAKES_SHOWN])
        return review_html(self._grading, self._kept_reasons)


def output_of(graded: Review, with_data: bool = True) -> Output:
    """For the command line. It is no member, since members are promised to users."""
    from manille.display.terminal import Output
    from manille.reviews.screen import MISTAKES_SHOWN, show_review

    def show(console: Console) -> None:
        graded._find_reasons(graded._grading.mistakes[:MISTAKES_SHOWN])
        show_review(graded._grading, graded._kept_reasons, console)

    # For a long review, the rows take more memory than all the rest.
    if not with_data:
        return Output(show, {})
    rows = decision_rows(graded._grading) or [dict.fromkeys(DECISION_COLUMNS)]
    return Output(show, review_record(graded._grading), [row | {"format": FORMAT} for row in rows])


def review_of(source: Source, settings: Settings) -> Review:
    if not source.rows:
        raise SettingError("There are no deals to review.")
    for number, problem in source.rows.items():
        if isinstance(problem, str):
            notify(say("Row {number}: {problem}", number=number, problem=problem))
    from manille.reviews.grading import grade_deals

    return Review(Grading(grade_deals(source.rows, settings), source.rows, settings, source.columns_used))


@public
def review(
    deals: Deal | Iterable[Deal] | pd.DataFrame | str | os.PathLike[str],
    *,
    precision: float = REVIEW_PRECISION,
    play: str = DEFAULT_PLAY,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    rules: RulesLike = DEFAULT_PRESET,
    lang: str = "en",
    progress: Progress = None,
    stop: Stop = None,
) -> Review:
    """Grade each call and card of a `Deal`, of several, or of a table of deals in a DataFrame or a file.

    A choice is judged from what its seat could see at that moment, and its cost is found within `precision` points.
    A bad row is left out, with its cause in `deals.problem`. An interrupt returns the deals that were finished.
    """
    if not is_fast(check_play(play)):
        raise SettingError("A review needs a fast play model, and {play} is slow.", play=play)
    settings = settings_for_each(play, None, precision, seed, threads, REVIEW_PRECISION)
    return review_of(read_source(deals, read_rules(rules), check_language(lang)), settings)
