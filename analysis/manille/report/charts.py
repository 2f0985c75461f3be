"""Charts, in colours that colour-blind readers can tell apart."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from manille.report import wording
from manille.study.findings import Findings

BLUE, GREY, INK = "#0072b2", "#b8bec4", "#222222"
_WIDTH, _HEIGHT_A_ROW, _HEIGHT_AROUND = 7.0, 0.42, 1.3


def plot_choices(findings: Findings, ax: Axes | None) -> Axes:
    options = findings.options
    if ax is None:
        _, ax = plt.subplots(figsize=(_WIDTH, _HEIGHT_AROUND + _HEIGHT_A_ROW * len(options)), layout="constrained")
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
    partial = "" if findings.complete else " (partial result)"
    ax.set_title(
        f"{wording.hand_text(findings.question.hand)}{partial}\n{wording.verdict(findings)}", loc="left", fontsize=11
    )
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.tick_params(axis="y", length=0)
    return ax
