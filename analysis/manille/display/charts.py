"""The style of every chart, in colours that colour-blind readers can tell apart."""

from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from manille.storage.files import writing
from manille.text.language import current_language, figure, speaking

BLUE, GREY, INK = "#0072b2", "#b8bec4", "#222222"
# Okabe and Ito's.
PALETTE = (BLUE, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_WIDTH = 7.0


def axes_for(ax: Axes | None, title: str, height: float) -> Axes:
    """The Axes given or a new one, in the house style."""
    if ax is None:
        _, ax = plt.subplots(figsize=(_WIDTH, height), layout="constrained")
    ax.set_title(title, loc="left", fontsize=11)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def number_ticks(axis: Axis, style: str = "{:g}") -> None:
    """Write the axis's numbers in the present language, even though its ticks are drawn later."""
    lang = current_language()

    def tick(value: float, place: float) -> str:
        with speaking(lang):
            return figure(style, value + 0.0).replace("-", "−")

    axis.set_major_formatter(tick)


def figure_of(ax: Axes) -> Figure:
    """An Axes' figure, closed in pyplot so that pyplot neither shows nor keeps it."""
    # The second `figure` leads from a subfigure to the whole figure, and from a whole figure to itself.
    drawing = ax.figure.figure
    plt.close(drawing)
    return drawing


def save_chart(ax: Axes, path: Path) -> None:
    """Write a chart to a file, without a date so that the same result gives the same file."""
    undated = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}.get(path.suffix.lower())
    with writing(path) as draft:
        figure_of(ax).savefig(draft, dpi=150, metadata=undated)
