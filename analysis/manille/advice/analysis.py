"""The result of an analysis."""

from __future__ import annotations

import contextlib
import functools
import os
from dataclasses import replace
from typing import TYPE_CHECKING

from manille.advice.explanation import Explanation
from manille.advice.insight import EVERY_PART, ON_A_SCREEN, Insight, Part
from manille.advice.reason_wording import lesson_in
from manille.advice.records import REASON_COLUMNS, option_rows, other_table_rows, reason_rows
from manille.advice.screen import analysis_screen
from manille.display.caller import DrawnResult, Progress, Stop, frame_of, public
from manille.display.screen import Screen
from manille.display.situation import circumstance_cells
from manille.notation.questions import read_choice
from manille.search.findings import Findings
from manille.search.settings import MAX_SAMPLE
from manille.storage.files import as_path, writing
from manille.storage.overwriting import check_replaceable
from manille.text.errors import SettingError
from manille.text.language import say
from manille.text.notices import notify

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from manille.advice.explainer import Explainer

CHARTS = ("choices", "spread", "split", "convergence", "scores")


def _check_kind(kind: str) -> None:
    if kind not in CHARTS:
        raise SettingError("A chart is one of {takes}, not {kind!r}.", takes=", ".join(CHARTS), kind=kind)


def _labelled(frame: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    """The frame, with what it is of in its `attrs`."""
    frame.attrs = circumstance_cells(findings.question, findings.settings.players)  # type: ignore[assignment]
    return frame


class Analysis(DrawnResult):
    """What each call or card is worth at one decision. It prints as the command's screen, and draws in Jupyter."""

    def __init__(self, findings: Findings, saved: Insight | None = None) -> None:
        """Wrap the findings of a run. For a result from a file, `saved` is the insight that the file held."""
        super().__init__()
        self.findings, self._insight, self._is_as_saved = findings, saved or Insight(), bool(saved)
        # A partial result is shown at once, and a saved one as it was.
        self._explains_unasked = findings.complete and saved is None

    @property
    def best(self) -> str:
        """The choice in the table's first row."""
        return self.findings.options[0].choice

    @property
    def table(self) -> pd.DataFrame:
        """A row for each choice, best first."""
        return _labelled(frame_of(option_rows(self.findings), index="choice"), self.findings)

    @property
    def deals(self) -> int:
        """The number of layouts played."""
        return self.findings.deals

    @property
    def effective_deals(self) -> float:
        """How many deals of equal weight the sample is worth: (Σw)²/Σw² over the layouts' weights."""
        return self.findings.effective_deals

    @property
    def layouts(self) -> int:
        """Exactly how many layouts of the hidden cards the rules and the given facts allow."""
        return self.findings.layouts

    @property
    def complete(self) -> bool:
        """Whether the run went to its end, and no interrupt cut it short."""
        return self.findings.complete

    def _tell_if_by_another_judge(self) -> None:
        """Say so before deals are played for a result that other simulated players made."""
        if (judge := self.findings.saved_judge) is None:
            return
        from manille.advice.saved import todays_judge

        if judge != todays_judge(self.findings.question):
            notify(
                say(
                    "This result was saved with other simulated players than today's, who play whatever is worked out"
                    " now. Analyse it again for figures that agree."
                )
            )

    def _worked_out(self, *parts: Part) -> Insight:
        """Its insight, after working out those of these parts that it lacks. One from a file stays as it was saved."""
        if not self._is_as_saved:
            from manille.advice.answers import insight_into

            if not self._insight:
                self._tell_if_by_another_judge()
            self._insight = insight_into(self.findings, parts, self._insight)
        return self._insight

    def insight_to_show(self, *parts: Part) -> Insight:
        """Its insight with these parts, for a screen or a file.

        It is empty for a partial result or an unexplained file, and if an interrupt comes while it is worked out.
        """
        with contextlib.suppress(KeyboardInterrupt):
            if self._explains_unasked or self._insight:
                return self._worked_out(*parts)
        return Insight()

    @property
    @public
    def why(self) -> Explanation:
        """The idea behind the best choice, against the nearest one that really differs."""
        self._tell_if_by_another_judge()
        lesson = lesson_in(self.findings, self._worked_out("lesson"))
        return Explanation(lesson, self.findings.question, self.findings.settings)

    @public
    def why_not(self, choice: str, *, progress: Progress = None, stop: Stop = None) -> Explanation:
        """What is wrong with any legal call or card; or that nothing is."""
        question = self.findings.question
        legal = read_choice(choice, question, self._lang)
        from manille.coach.coaching import lesson_on, second_look

        self._tell_if_by_another_judge()
        lesson = lesson_on(self.findings, second_look(question, self.findings.settings), legal)
        return Explanation(lesson, question, self.findings.settings)

    @property
    @public
    def reasons(self) -> pd.DataFrame:
        """The facts on which the best choice's lead over its rival turns, strongest first."""
        return _labelled(frame_of(reason_rows(self._worked_out("reasons").reasons), REASON_COLUMNS), self.findings)

    @property
    @public
    def other_tables(self) -> pd.DataFrame:
        """The best choice at a novice table and against bold and timid opponents, and the advised one's cost there."""
        rows = other_table_rows(self.findings, self._worked_out("other_tables"))
        return _labelled(frame_of(rows, index="table"), self.findings)

    @functools.cached_property
    @public
    def outcomes(self) -> pd.DataFrame:
        """A row for each deal: its hands, its weight, and the score that each choice came to."""
        if self.deals > MAX_SAMPLE:
            raise SettingError(
                "outcomes holds at most {limit:,} deals. Analyse fewer with the same seed.", limit=MAX_SAMPLE
            )
        from manille.advice.breakdown import deals_frame

        self._tell_if_by_another_judge()
        settings, choices = replace(self.findings.settings, deals=self.deals), list(self.table.index)
        return _labelled(deals_frame(self.findings.question, settings, choices), self.findings)

    @functools.cached_property
    def _explainer(self) -> Explainer:
        from manille.advice.explainer import Explainer

        self._tell_if_by_another_judge()
        return Explainer(self.findings)

    def __getstate__(self) -> dict[str, object]:
        # Reruns are not worth sending to another process.
        return {name: value for name, value in vars(self).items() if name not in ("_explainer", "outcomes")}

    @public
    def plot(
        self, ax: Axes | None = None, *, kind: str = "choices", progress: Progress = None, stop: Stop = None
    ) -> Axes:
        """Chart the `choices`, the `spread` of scores, value by trump `split`, `convergence`, or other `scores`."""
        _check_kind(kind)
        from manille.advice.charts import plot_choices

        return plot_choices(self.findings, ax) if kind == "choices" else self._explainer.plot(kind, ax)

    @public
    def plot_data(self, kind: str = "choices", *, progress: Progress = None, stop: Stop = None) -> pd.DataFrame:
        """The figures that `plot` draws for this kind of chart."""
        _check_kind(kind)
        return self.table if kind == "choices" else _labelled(self._explainer.data(kind), self._explainer.rerun)

    @public
    def what_if(self, *, progress: Progress = None, stop: Stop = None) -> pd.DataFrame:
        """The changes of one card that would make another call clearly best, smallest first."""
        return _labelled(self._explainer.what_if(), self._explainer.rerun)

    @public
    def replay(self, deal: str = "typical", *, progress: Progress = None, stop: Stop = None) -> pd.DataFrame:
        """A `good`, `typical` or `bad` deal after the best choice, trick by trick."""
        return self._explainer.replay(deal)

    @public
    def report(self, path: str | os.PathLike[str], *, progress: Progress = None, stop: Stop = None) -> None:
        """Write one self-contained HTML page that explains the result."""
        with writing(path) as draft:
            draft.write_text(
                self._explainer.page(self.insight_to_show(*ON_A_SCREEN, "reasons"), self.why), encoding="utf-8"
            )

    @public
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the result as JSON, for `load` and `manille show`."""
        from manille.advice.saved import saved_text

        check_replaceable(as_path(path), ".json")
        with writing(path) as draft:
            draft.write_text(saved_text(self.findings, self.insight_to_show(*EVERY_PART)), encoding="utf-8")

    def _screen(self) -> Screen:
        return analysis_screen(self.findings, self.insight_to_show(*ON_A_SCREEN))


@public
def load(path: str | os.PathLike[str], *, lang: str = "en") -> Analysis:
    """A result that `Analysis.save` or `--save` wrote, as it was."""
    from manille.advice.saved import read_saved

    return Analysis(*read_saved(as_path(path)))
