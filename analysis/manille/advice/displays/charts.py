"""Charts, in colours that colour-blind readers can tell apart."""

import textwrap
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from manille.advice.displays import wording
from manille.advice.findings import Findings
from manille.storage.files import writing
from manille.text.language import current_language, figure, marked, say, speaking

BLUE, GREY, INK = "#0072b2", "#b8bec4", "#222222"
# Okabe and Ito's.
PALETTE = (BLUE, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
EXPECTED_POINTS = marked("Expected points for your side, with 95% intervals")
_WIDTH, _HEIGHT_A_ROW, _HEIGHT_AROUND = 7.0, 0.42, 1.3
_TITLE_LETTERS = 72


def axes_for(ax: Axes | None, title: str, height: float) -> Axes:
    """The Axes given or a new one, in the house style."""
    if ax is None:
        _, ax = plt.subplots(figsize=(_WIDTH, height), layout="constrained")
    ax.set_title(title, loc="left", fontsize=11)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def number_ticks(axis: Axis, style: str = "{:g}") -> None:
    """Ticks are drawn later, when the language may be another."""
    lang = current_language()

    def tick(value: float, place: float) -> str:
        with speaking(lang):
            return figure(style, value + 0.0).replace("-", "−")

    axis.set_major_formatter(tick)


def figure_of(ax: Axes) -> Figure:
    """An Axes' figure, taken off pyplot's hands so that it is neither shown nor kept."""
    drawing = ax.get_figure(root=True)
    assert drawing is not None
    plt.close(drawing)
    return drawing


def save_chart(ax: Axes, path: Path) -> None:
    """Without a date, so that the same result gives the same file."""
    undated = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}.get(path.suffix.lower())
    with writing(path) as draft:
        figure_of(ax).savefig(draft, dpi=150, metadata=undated)


def plot_choices(findings: Findings, ax: Axes | None) -> Axes:
    options, partial = findings.options, "" if findings.complete else " " + say("(partial result)")
    verdict = textwrap.fill(wording.verdict(findings), _TITLE_LETTERS)
    title = f"{wording.hand_text(findings.question.hand)}{partial}\n{verdict}"
    ax = axes_for(ax, title, _HEIGHT_AROUND + _HEIGHT_A_ROW * len(options))
    for_manche = options[0].manche is not None
    if for_manche:
        figures = [(100 * (option.manche or 0), 100 * option.manche_error) for option in options]
        labels = [wording.chance_text(option.manche or 0, option.manche_error) for option in options]
    else:
        figures = [(option.value, option.error) for option in options]
        labels = [wording.points_text(option) for option in options]
    values, errors = np.array(figures).T
    bars = ax.barh(
        [wording.label(option.choice) for option in options],
        values,
        xerr=errors,
        color=[BLUE if option.ties_with_best else GREY for option in options],
        height=0.62,
        error_kw={"ecolor": INK, "capsize": 3, "elinewidth": 1},
    )
    ax.bar_label(bars, [label.replace("-", "−") for label in labels], padding=6)
    ax.axvline(0, color=INK, linewidth=0.8)
    # Room for the labels, on each side that has a bar.
    low, high = min(0, *(values - errors)), max(0, *(values + errors))
    room = 0.36 * (high - low) or 1
    ax.set_xlim(low - (room if low < 0 else 0), high + (room if high > 0 or low == 0 else 0))
    ax.set_ylim(len(options) - 0.5, -0.5)
    ax.set_xlabel(say("Chance of winning the manche (%), with 95% intervals") if for_manche else say(EXPECTED_POINTS))
    number_ticks(ax.xaxis)
    ax.spines["left"].set_visible(False)
    ax.tick_params(axis="y", length=0)
    return ax
