"""Reviewing whole deals."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from manille.deals.deal import Deal
from manille.display.caller import DrawnResult, Progress, Stop, frame_of, public
from manille.display.html import picture_of, rendered
from manille.display.screen import CommandResult, Screen
from manille.game.play_models import DEFAULT_PLAY
from manille.game.rules import DEFAULT_PRESET
from manille.notation.seating import PlayerLike, PlayersLike, refuse_slow, seating_to_analyse
from manille.reviews import mistakes, summary, wording
from manille.reviews.calls import REVIEW_PRECISION
from manille.reviews.grades import GradedRows
from manille.reviews.records import (
    DECISION_COLUMNS,
    PLAYER_COLUMNS,
    RATE_COLUMNS,
    SPLIT_COLUMNS,
    THEME_COLUMNS,
    deal_rows,
    decision_rows,
    player_rows,
    review_record,
    theme_rows,
)
from manille.reviews.sources import read_source
from manille.reviews.standings import running_scores
from manille.search.settings import DEFAULT_SEED, settings_for_each
from manille.storage.files import writing
from manille.storage.formats import FORMAT
from manille.storage.rules_file import RulesLike, read_rules
from manille.text.errors import SettingError
from manille.text.reading import check_language

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_CHARTS = ("losses", "par")


class Review(DrawnResult):
    """What each call and card of some recorded deals cost. It prints as the command's screen, and draws in Jupyter."""

    def __init__(self, grading: GradedRows) -> None:
        super().__init__()
        self._grading = grading

    @property
    @public
    def table(self) -> pd.DataFrame:
        """A row for each decision that had more than one choice, in the order played."""
        rows = decision_rows(self._explained())
        return frame_of(rows, None if rows else DECISION_COLUMNS).astype({"trick": "Int64", "hindsight": float})

    @property
    @public
    def deals(self) -> pd.DataFrame:
        """The table of deals, with each one's `result` and `par`, or the `problem` that kept it from being graded."""
        figures = dict.fromkeys(("points", "result", *SPLIT_COLUMNS), float)
        return frame_of(deal_rows(self._grading), index="deal").astype(figures)

    @property
    def players(self) -> pd.DataFrame:
        """A row for each player, or seat: the points that he lost a deal on `calls` and on `cards`."""
        rates = dict.fromkeys(RATE_COLUMNS, float)
        return frame_of(player_rows(self._grading), PLAYER_COLUMNS, "player").astype(rates)

    @property
    @public
    def themes(self) -> pd.DataFrame:
        """A row for each `player` and `theme` of mistake, costliest first: `count`, and `cost` in points a deal."""
        return frame_of(theme_rows(self._explained()), THEME_COLUMNS)

    @property
    def complete(self) -> bool:
        """Whether every deal was graded, which it isn't after an interrupt."""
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
        """Write one self-contained HTML page: the summary, with the charts and each deal folded beneath it."""
        from manille.display.charts import off_screen
        from manille.reviews.charts import plot_losses, plot_par

        with off_screen(), writing(path) as draft:
            grading = self._checked()
            losses = picture_of(plot_losses(grading, None)) if any(deal.decisions for deal in grading.deals) else None
            with_par = sum(bool(deal.par) and deal.deal.turn is None for deal in grading.deals)
            par = picture_of(plot_par(grading, None)) if with_par > 1 else None
            screen = summary.review_summary(grading, lambda deal, decision: f"#deal-{deal.number}-{decision.step}")
            values = {
                "grading": grading,
                "wording": wording,
                "summary": summary,
                "mistakes": mistakes,
                "losses": losses,
                "par": par,
            }
            page = rendered("reviews/report.html", screen=screen, scores=running_scores(grading), **values)
            draft.write_text(page, encoding="utf-8")

    @public
    def practice(
        self, path: str | os.PathLike[str], player: str | None = None, *, progress: Progress = None, stop: Stop = None
    ) -> None:
        """Write a `player`'s costliest mistakes, or everyone's, as one HTML page to play on a phone or to print."""
        from manille.reviews.exercises import player_among, write_mistakes

        whose = None if player is None else player_among(player, self._grading.rows.values())
        write_mistakes(self._grading, whose, path)

    def _explained(self) -> GradedRows:
        """The grades with their lessons, which are found once, when they are first needed."""
        from manille.reviews.grading import with_lessons

        self._grading = with_lessons(self._grading)
        return self._grading

    def _checked(self) -> GradedRows:
        """The same with each auction checked for strange calls, which the tables don't need."""
        from manille.reviews.grading import with_calls_checked

        grading = self._explained()
        self._grading = replace(grading, deals=tuple(map(with_calls_checked, grading.deals)))
        return self._grading

    def _screen(self) -> Screen:
        return summary.review_summary(self._checked())

    def command_result(self, *, as_data: bool) -> CommandResult:
        """What the command prints: the screen, or else JSON's record and CSV's rows, which need much memory."""
        if not as_data:
            return CommandResult(self._screen(), {})
        rows = decision_rows(grading := self._checked()) or [dict.fromkeys(DECISION_COLUMNS)]
        return CommandResult([], review_record(grading), [row | {"format": FORMAT} for row in rows])


@public
def review(
    deals: Deal | Iterable[Deal] | pd.DataFrame | str | os.PathLike[str],
    *,
    precision: float = REVIEW_PRECISION,
    play: PlayerLike = DEFAULT_PLAY,
    players: PlayersLike = None,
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
    `players` maps names in the deals, or seats, to who sits there.
    """
    refuse_slow(usual := seating_to_analyse(play))
    settings = settings_for_each(usual, None, precision, seed, threads, REVIEW_PRECISION)
    source = read_source(deals, read_rules(rules), check_language(lang))
    from manille.reviews.grading import grade_deals

    return Review(grade_deals(source, settings, players))
