"""The chart of what each choice is worth."""

import itertools
import textwrap

import numpy as np
from matplotlib.axes import Axes

from manille.advice import wording
from manille.display.charts import GREY, INK, PALETTE, axes_for, number_ticks
from manille.display.words import hand_text, label
from manille.search.findings import Findings
from manille.text.language import marked, say

EXPECTED_POINTS = marked("Expected points for your side, with 95% intervals")
MANCHE_CHANCE = marked("Chance of winning the manche (%), with 95% intervals")
_HEIGHT_A_ROW, _HEIGHT_AROUND = 0.42, 1.3
_TITLE_LETTERS = 72
# In widths of all the bars together.
_LABEL_ROOM, _MARGIN = 0.85, 0.04


def colours_of(findings: Findings) -> dict[str, str]:
    """Each choice's colour, the same in every chart: the best has the first, and its rival the second."""
    order = dict.fromkeys(
        option.choice for option in (findings.options[0], findings.rival, *findings.options) if option
    )
    return dict(zip(order, itertools.cycle(PALETTE)))


def plot_choices(findings: Findings, ax: Axes | None) -> Axes:
    options, partial = findings.options, "" if findings.complete else " " + say("(partial result)")
    verdict = textwrap.fill(wording.verdict(findings), _TITLE_LETTERS)
    title = f"{hand_text(findings.question.hand)}{partial}\n{verdict}"
    ax = axes_for(ax, title, _HEIGHT_AROUND + _HEIGHT_A_ROW * len(options))
    for_manche = options[0].manche is not None
    values, errors = np.array([each.worth.overall for each in options]).T * (100 if for_manche else 1)
    ax.barh(
        [label(option.choice) for option in options],
        values,
        xerr=errors,
        color=[
            colours_of(findings)[option.choice] if option in (options[0], findings.rival) else GREY
            for option in options
        ],
        height=0.62,
        error_kw={"ecolor": INK, "capsize": 3, "elinewidth": 1},
    )
    # Every label stands to the right of its bar and of zero, well clear of the choices' names.
    for row, (text, end) in enumerate(zip(wording.worth_texts(findings), np.maximum(values + errors, 0), strict=True)):
        ax.annotate(text.replace("-", "−"), (end, row), (6, 0), textcoords="offset points", va="center")
    ax.axvline(0, color=INK, linewidth=0.8)
    low, high = min(0, *(values - errors)), max(0, *(values + errors))
    ax.set_xlim(low - _MARGIN * (high - low) * (low < 0), high + (_LABEL_ROOM * (high - low) or 1))
    if for_manche:
        # The room for the labels may reach past 100%, but the axis doesn't.
        ax.set_xticks([tick for tick in ax.get_xticks() if 0 <= tick <= min(100, ax.get_xlim()[1])])
        ax.spines["bottom"].set_bounds(0, min(100, ax.get_xlim()[1]))
    ax.set_ylim(len(options) - 0.5, -0.5)
    ax.set_xlabel(say(MANCHE_CHANCE if for_manche else EXPECTED_POINTS))
    number_ticks(ax.xaxis)
    ax.spines["left"].set_visible(False)
    ax.tick_params(axis="y", length=0)
    return ax
