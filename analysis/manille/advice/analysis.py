"""The result of an analysis."""

from __future__ import annotations

import contextlib
import functools
import os
from typing import TYPE_CHECKING

from manille.advice.explanation import Explanation
from manille.advice.insight import Insight
from manille.advice.reason_wording import lesson_in
from manille.advice.records import REASON_COLUMNS, option_rows, other_table_rows, reason_rows
from manille.advice.screen import analysis_screen
from manille.display.caller import DrawnResult, Progress, Stop, frame_of, public
from manille.display.screen import Screen
from manille.notation.questions import read_choice
from manille.search.findings import Findings
from manille.storage.files import as_path, writing
from manille.text.errors import SettingError

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from manille.advice.explainer import Explainer

CHARTS = ("choices", "spread", "split", "convergence", "scores")


class Analysis(DrawnResult):
    """What each call or card is worth at one decision. It prints as the command's screen, and draws in Jupyter."""

    def __init__(self, findings: Findings, insight: Insight | None = None, *, loaded: bool = False) -> None:
        super().__init__()
        self._findings, self._insight = findings, insight
        # A partial result is shown at once, and a saved one as it was.
        self._explains_unasked = findings.complete and not loaded

    @property
    def best(self) -> str:
        """The choice in the table's first row."""
        return self._findings.options[0].choice

    @property
    def table(self) -> pd.DataFrame:
        """A row for each choice, best first."""

        return frame_of(option_rows(self._findings), index="choice")

    @property
    def deals(self) -> int:
        """The number of layouts played."""
        return self._findings.deals

    @property
    def effective_deals(self) -> float:
        """(Σw)²/Σw² over the layouts' weights."""
        return self._findings.effective_deals

    @property
    def layouts(self) -> int:
        """Exactly how many layouts of the hidden cards the rules and the given facts allow."""
        return self._findings.layouts

    @property
    def complete(self) -> bool:
        """False if an interrupt cut the run short."""
        return self._findings.complete

    def _worked_out_insight(self, *, with_reasons: bool = True) -> Insight:
        """It is kept only if it has the reasons."""
        if self._insight is not None:
            return self._insight
        from manille.advice.second_look import insight_into

        insight = insight_into(self._findings, with_reasons=with_reasons)
        if with_reasons:
            self._insight = insight
        return insight

    def _shown_insight(self, *, with_reasons: bool = True) -> Insight | None:
        # An interrupt costs the reasons, and never the result.
        with contextlib.suppress(KeyboardInterrupt):
            if self._explains_unasked:
                return self._worked_out_insight(with_reasons=with_reasons)
        return self._insight

    @property
    @public
    def why(self) -> Explanation:
        """The idea behind the best choice, against the nearest one that really differs."""
        lesson = lesson_in(self._findings, self._worked_out_insight())
        return Explanation(lesson, self._findings.question, self._findings.settings)

    @public
    def why_not(self, choice: str, *, progress: Progress = None, stop: Stop = None) -> Explanation:
        """What is wrong with any legal call or card; or that nothing is."""
        question = self._findings.question
        legal = read_choice(choice, question, self._lang)
        from manille.coach.coaching import lesson_on

        return Explanation(lesson_on(self._findings, legal), question, self._findings.settings)

    @property
    @public
    def reasons(self) -> pd.DataFrame:
        """The facts on which the best choice's lead over its rival turns, strongest first."""

        return frame_of(reason_rows(self._worked_out_insight().reasons), REASON_COLUMNS)

    @property
    @public
    def other_tables(self) -> pd.DataFrame:
        """The best choice at a novice table and against bold and timid opponents, and the advised one's cost there."""

        return frame_of(other_table_rows(self._findings, self._worked_out_insight()), index="table")

    @functools.cached_property
    @public
    def outcomes(self) -> pd.DataFrame:
        """A row for each deal: its hands, its weight, and each choice's score, averaged over the doubles."""
        from manille.advice.explainer import outcomes_frame

        return outcomes_frame(self._findings)

    @functools.cached_property
    def _explainer(self) -> Explainer:
        from manille.advice.explainer import Explainer

        return Explainer(self._findings)

    def __reduce__(self) -> tuple[type[Analysis], tuple[Findings], dict[str, object]]:
        # Reruns are not worth sending to another process.
        kept = {name: vars(self)[name] for name in ("_lang", "_quiet", "_insight", "_explains_unasked")}
        return Analysis, (self._findings,), kept

    @public
    def plot(
        self, ax: Axes | None = None, *, kind: str = "choices", progress: Progress = None, stop: Stop = None
    ) -> Axes:
        """Chart the `choices`, the `spread` of scores, value by trump `split`, `convergence`, or other `scores`."""
        if kind not in CHARTS:
            raise SettingError("A chart is one of {takes}, not {kind!r}.", takes=", ".join(CHARTS), kind=kind)
        from manille.advice.charts import plot_choices

        return plot_choices(self._findings, ax) if kind == "choices" else self._explainer.plot(kind, ax)

    @public
    def what_if(self, *, progress: Progress = None, stop: Stop = None) -> pd.DataFrame:
        """The changes of one card that would make another call clearly best, smallest first."""
        return self._explainer.what_if()

    @public
    def replay(self, deal: str = "typical", *, progress: Progress = None, stop: Stop = None) -> pd.DataFrame:
        """A `good`, `typical` or `bad` deal after the best choice, trick by trick."""
        return self._explainer.replay(deal)

    @public
    def report(self, path: str | os.PathLike[str], *, progress: Progress = None, stop: Stop = None) -> None:
        """Write one self-contained HTML page that explains the result."""
        with writing(path) as draft:
            draft.write_text(self._explainer.page(self._shown_insight(), self.why), encoding="utf-8")

    @public
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the result as JSON, for `load` and `manille show`."""
        from manille.advice.saved import saved_text

        with writing(path) as draft:
            draft.write_text(saved_text(self._findings, self._shown_insight()), encoding="utf-8")

    def _screen(self) -> Screen:

        return analysis_screen(self._findings, self._shown_insight())


@public
def load(path: str | os.PathLike[str], *, lang: str = "en") -> Analysis:
    """A result that `Analysis.save` or `--save` wrote, as it was."""
    from manille.advice.saved import read_saved

    return Analysis(*read_saved(as_path(path)), loaded=True)


def findings_of(analysis: Analysis, *, with_reasons: bool = True) -> tuple[Findings, Insight | None]:
    """For the product's own front ends. It is no member, since members are promised to users."""
    return analysis._findings, analysis._shown_insight(with_reasons=with_reasons)
