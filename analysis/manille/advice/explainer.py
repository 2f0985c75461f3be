"""Puts a finished analysis together with the reruns that explain it, and with their displays."""

import dataclasses
import functools
from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes

from manille.advice import chart_data, flips
from manille.advice import report_charts as charts
from manille.advice.breakdown import Breakdown
from manille.advice.charts import plot_choices
from manille.advice.explanation import Explanation, line_story
from manille.advice.insight import Insight
from manille.advice.reason_wording import what_it_turns_on
from manille.advice.screen import analysis_screen
from manille.coach.examples import deal_at_percentile
from manille.display.charts import off_screen
from manille.display.figures import rounded_alike
from manille.display.html import picture_of, rendered
from manille.display.screen import Grid
from manille.display.words import label, trick_rows
from manille.game.cards import SEATS
from manille.game.deal import DealState
from manille.game.play_models import is_fast
from manille.search.findings import Findings
from manille.search.settings import Settings
from manille.text.errors import SettingError
from manille.text.language import figure, say

_EXPLAINED_DEALS, _DEALS_A_VARIATION = 200_000, 8192
_FLIPS_SHOWN = 10
# The share of deals that go worse than each example.
EXAMPLES = {"good": 0.9, "typical": 0.5, "bad": 0.1}
_FRAMES = {
    "spread": chart_data.spread_frame,
    "split": chart_data.split_frame,
    "convergence": chart_data.convergence_frame,
}
_PLOTS = {
    "spread": charts.plot_spread,
    "split": charts.plot_splits,
    "convergence": charts.plot_convergence,
    "scores": charts.plot_scores,
}


class Explainer:
    """Reruns a finished analysis on demand, for its further charts, its what-if table, its replays and its report."""

    def __init__(self, findings: Findings) -> None:
        deals = min(findings.deals, _EXPLAINED_DEALS) if is_fast(findings.settings.play) else _EXPLAINED_DEALS
        self._findings = findings
        self._settings = dataclasses.replace(
            findings.settings, players=findings.settings.players.with_fast_play(), deals=deals, precision=None
        )

    @functools.cached_property
    def _breakdown(self) -> Breakdown:
        return Breakdown(self._findings, self._settings)

    @property
    def _settings_for_variations(self) -> Settings:
        if self._findings.question.history:
            raise SettingError("Other scores and other hands can be tried for a call, but not for a card.")
        return dataclasses.replace(self._settings, deals=min(self._settings.deals, _DEALS_A_VARIATION))

    @functools.cached_property
    def _flips(self) -> list[flips.Flip]:
        return flips.one_card_flips(self._findings, self._settings_for_variations)

    def data(self, kind: str) -> pd.DataFrame:
        """The figures of one of the further charts."""
        if kind == "scores":
            return chart_data.scores_frame(
                flips.verdicts_by_score(self._findings.question, self._settings_for_variations)
            )
        return _FRAMES[kind](self._breakdown)

    @property
    def rerun(self) -> Findings:
        """The findings, with the settings under which the deals are played again: fast players, and fewer deals."""
        return dataclasses.replace(self._findings, settings=self._settings)

    def plot(self, kind: str, ax: Axes | None) -> Axes:
        return _PLOTS[kind](self.data(kind), self.rerun, ax)

    def what_if(self) -> pd.DataFrame:
        rows = [(str(flip.give), str(flip.take), flip.best, *flip.gain) for flip in self._flips]
        return pd.DataFrame(rows, columns=["removed", "added", "best", "gain", "error", "model_error"])

    def _flips_grid(self, some: Sequence[flips.Flip]) -> Grid:
        best = self._findings.options[0]
        style = "{:.2f}" if best.manche is None else "{:.2%}"
        rows = [
            [say("{take} instead of {give}", take=take, give=give), label(call), figure(style, gain)]
            for (give, take, call, _), gain in zip(some, rounded_alike([flip.gain for flip in some]), strict=True)
        ]
        return Grid([say("holding"), say("best call"), say("gain over {choice}", choice=best.choice)], rows)

    def _replay(self, example: str) -> tuple[DealState, str]:
        """One of the `EXAMPLES` after the best choice, and its story."""
        deal = deal_at_percentile(self._breakdown.run, EXAMPLES[example])
        return deal, line_story(deal, self._findings.question)

    def replay(self, example: str) -> pd.DataFrame:
        if example not in EXAMPLES:
            raise SettingError(
                "A replay is one of {takes}, not {example!r}.", takes=", ".join(EXAMPLES), example=example
            )
        deal, story = self._replay(example)
        rows = [
            (number, SEATS[leader], *map(str, cards), SEATS[winner or 0], points)
            for number, leader, cards, winner, points in trick_rows(deal)
        ]
        frame = pd.DataFrame(rows, columns=["trick", "leader", *SEATS, "winner", "points"]).set_index("trick")
        frame.attrs = {"after": str(deal.auction), "story": story}
        return frame

    def page(self, insight: Insight, example: Explanation) -> str:
        """The report, as one self-contained HTML page."""
        is_call = self._findings.question.history is None
        kinds = ("spread", "split", "convergence", *(["scores"] if is_call else []))
        with off_screen():
            drawn = {"choices": plot_choices(self._findings, None)} | {kind: self.plot(kind, None) for kind in kinds}
        drawn["choices"].set_label(say("What each choice is worth"))
        found = self._flips if is_call else []
        return rendered(
            "advice/report.html",
            findings=self._findings,
            screen=analysis_screen(self._findings, insight),
            example=example if example.theme else None,
            facts=what_it_turns_on(self._findings, insight) if insight.lesson else [],
            charts={kind: picture_of(ax) for kind, ax in drawn.items()},
            flips=found,
            flips_shown=self._flips_grid(found[:_FLIPS_SHOWN]),
            replays=list(map(self._replay, EXAMPLES)),
            reruns=self._settings,
            variations=self._settings_for_variations.deals if is_call else 0,
        )
