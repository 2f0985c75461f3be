"""Charts, in colours that colour-blind readers can tell apart."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from manille.report import wording
from manille.study.findings import Findings

BLUE, GREY, INK = "#0072b2", "#b8bec4", "#222222"
# Okabe and Ito's.
PALETTE = (BLUE, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_WIDTH, _HEIGHT_A_ROW, _HEIGHT_AROUND = 7.0, 0.42, 1.3


def axes_for(ax: Axes | None, title: str, height: float) -> Axes:
    """The Axes given or a new one, in the house style."""
    if ax is None:
        _, ax = plt.subplots(figsize=(_WIDTH, height), layout="constrained")
    ax.set_title(title, loc="left", fontsize=11)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def save_chart(findings: Findings, path: Path) -> None:
    figure = plot_choices(findings, None).get_figure(root=True)
    assert figure is not None
    plt.close(figure)
    figure.savefig(path, dpi=150)


def plot_choices(findings: Findings, ax: Axes | None) -> Axes:
    options, partial = findings.options, "" if findings.complete else " (partial result)"
    title = f"{wording.hand_text(findings.question.hand)}{partial}\n{wording.verdict(findings)}"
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
    ax.bar_label(bars, labels, padding=6)
    ax.axvline(0, color=INK, linewidth=0.8)
    # Room for the labels, on each side that has a bar.
    low, high = min(0, *(values - errors)), max(0, *(values + errors))
    room = 0.36 * (high - low) or 1
    ax.set_xlim(low - (room if low < 0 else 0), high + (room if high > 0 or low == 0 else 0))
    ax.set_ylim(len(options) - 0.5, -0.5)
    subject = "Chance of winning the manche (%)" if for_manche else "Expected points for your side"
    ax.set_xlabel(f"{subject}, with 95% intervals")
    ax.spines["left"].set_visible(False)
    ax.tick_params(axis="y", length=0)
    return ax
