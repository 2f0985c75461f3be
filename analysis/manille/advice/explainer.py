"""Puts a finished analysis together with the reruns that explain it, and with their displays."""

import dataclasses
import functools
from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes

from manille.advice import running
from manille.advice.displays import explanation_charts as charts
from manille.advice.displays.charts import colours_of, plot_choices
from manille.advice.displays.page import page_html
from manille.advice.displays.replays import FLIP_COLUMNS, flip_row, replay_story, trick_rows
from manille.advice.findings import Findings
from manille.advice.insight import Insight
from manille.advice.settings import MAX_SAMPLE, Settings
from manille.advice.study import flips
from manille.advice.study.explanation import EXAMPLES, Explanation
from manille.advice.study.simulation import deal_by_deal
from manille.game.question import Question
from manille.models.registry import DEFAULT_PLAY, is_fast
from manille.text.errors import SettingError
from manille.text.language import say

_EXPLAINED_DEALS, _DEALS_A_VARIATION = 200_000, 8192


def outcomes_frame(findings: Findings) -> pd.DataFrame:
    if findings.deals > MAX_SAMPLE:
        raise SettingError(
            "outcomes holds at most {limit:,} deals. Analyse fewer with the same seed.", limit=MAX_SAMPLE
        )
    settings = dataclasses.replace(findings.settings, deals=findings.deals, precision=None)
    deals, values = deal_by_deal(ready := running.simulation(findings.question, settings))
    by_choice = dict(zip(findings.question.choices, values, strict=True))
    best_first = {option.choice: by_choice[option.choice] for option in findings.options}
    return running.deals_frame(deals, ready.posterior.deals_a_round, best_first)


class Explainer:
    """Reruns take many deals, so `club` stands in for a slow play model."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        fast = is_fast(findings.settings.play)
        self._settings = dataclasses.replace(
            findings.settings,
            play=findings.settings.play if fast else DEFAULT_PLAY,
            deals=min(findings.deals, _EXPLAINED_DEALS) if fast else _EXPLAINED_DEALS,
            precision=None,
        )

    @functools.cached_property
    def _explanation(self) -> Explanation:
        return Explanation(self._findings, running.simulation(self._findings.question, self._settings))

    @property
    def _variations(self) -> Settings:
        return dataclasses.replace(self._settings, deals=min(self._settings.deals, _DEALS_A_VARIATION))

    def _analyse_all(self, questions: Sequence[Question]) -> list[Findings]:
        if self._findings.question.history:
            raise SettingError("Other scores and other hands can be tried for a call, but not for a card.")
        return running.value_all(questions, self._variations)

    @functools.cached_property
    def _flips(self) -> list[flips.Flip]:
        return flips.one_card_flips(self._findings, self._analyse_all)

    def plot(self, kind: str, ax: Axes | None) -> Axes:
        if kind == "scores":
            ax = charts.plot_scores(
                flips.verdicts_by_score(self._findings.question, self._analyse_all), colours_of(self._findings), ax
            )
        else:
            plot = {"spread": charts.plot_spread, "split": charts.plot_splits, "convergence": charts.plot_convergence}
            ax = plot[kind](self._explanation, ax)
        if self._settings.play != self._findings.settings.play:
            title = say("{title}, as {play} plays", title=ax.get_title("left"), play=self._settings.play)
            ax.set_title(title, loc="left", fontsize=11)
        return ax

    def what_if(self) -> pd.DataFrame:
        return pd.DataFrame(map(flip_row, self._flips), columns=FLIP_COLUMNS)

    def replay(self, example: str) -> pd.DataFrame:
        if example not in EXAMPLES:
            raise SettingError(
                "A replay is one of {takes}, not {example!r}.", takes=", ".join(EXAMPLES), example=example
            )
        replay = self._explanation.replay(example)
        frame = pd.DataFrame(trick_rows(replay)).set_index("trick")
        frame.attrs = {"after": str(replay.auction), "story": replay_story(replay, self._findings.question)}
        return frame

    def page(self, insight: Insight | None) -> str:
        is_call = self._findings.question.history is None
        kinds = ("spread", "split", "convergence", *(["scores"] if is_call else []))
        drawn = {"choices": plot_choices(self._findings, None)} | {kind: self.plot(kind, None) for kind in kinds}
        drawn["choices"].set_title(say("What each choice is worth"), loc="left")
        replays = {example: self._explanation.replay(example) for example in EXAMPLES}
        method = say(
            "Below the first chart, {play} plays up to {deals:,} of the deals again, "
            "and {variations:,} for each other score or hand."
            if is_call
            else "Below the first chart, {play} plays up to {deals:,} of the deals again.",
            play=self._settings.play,
            deals=self._settings.deals,
            variations=self._variations.deals,
        )
        return page_html(self._findings, insight, drawn, self._flips if is_call else None, replays, method)
