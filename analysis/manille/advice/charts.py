"""The chart of what each choice is worth."""

from matplotlib.axes import Axes

from manille.advice import wording
from manille.display.charts import axes_for
from manille.display.choice_charts import colours_of, draw_choices
from manille.display.situation import caption, circumstances
from manille.search.findings import Findings
from manille.text.language import say

_HEIGHT_A_ROW, _HEIGHT_AROUND = 0.42, 1.3


def axes_about(findings: Findings, ax: Axes | None, title: str, height: float, *, without: str = "") -> Axes:
    """Axes with a title, and under it what the analysis is of, `without` the one thing that the chart may vary."""
    phrases = circumstances(findings.question, findings.settings.players, without=without)
    return axes_for(ax, title, height, caption(phrases))


def plot_choices(findings: Findings, ax: Axes | None) -> Axes:
    """Draw a bar for what each choice is worth, under the verdict."""
    options, partial = findings.options, "" if findings.complete else " " + say("(partial result)")
    ax = axes_about(findings, ax, wording.verdict(findings) + partial, _HEIGHT_AROUND + _HEIGHT_A_ROW * len(options))
    worths, level = {each.choice: each.worth for each in options}, [each.choice for each in findings.level_with_best]
    draw_choices(ax, worths, colours_of(worths), level, by_manche=options[0].manche is not None)
    return ax
