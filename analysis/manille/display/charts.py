"""The style of every chart, in colours that colour-blind readers can tell apart."""

import contextvars
import textwrap
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap, SymLogNorm
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from manille.game.cards import MANILLE, RANKS, SUIT_COUNT, SUIT_SIZE, SYMBOLS, Card, rank_of, suit_of
from manille.storage.files import writing
from manille.text.context import set_for_block
from manille.text.language import current_language, figure, speaking, terms

GREY, SLATE, INK = "#b8bec4", "#6f7b86", "#222222"
# Okabe and Ito's.
PALETTE = BLUE, ORANGE, GREEN, PINK, SKY, RED = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"
# Orange is a loss and blue a gain. Small figures matter most, so the scale is steepest around zero.
_GAINS = LinearSegmentedColormap.from_list("gain", ["#f0a64a", "#f7f7f7", "#62b2e4"])
_GAIN_SCALE = SymLogNorm(linthresh=4, vmin=-30, vmax=30, clip=True)
_WIDTH, _LINE_HEIGHT, _LETTERS_AN_INCH = 7.0, 0.19, 10.5
_TITLE_SIZE = 11
_is_off_screen = contextvars.ContextVar("off screen", default=False)


def gain_colour(points: float) -> Any:
    """The shade of a cell that stands for a gain, or a loss, of so many points."""
    return _GAINS(_GAIN_SCALE(points))


def as_written(text: str) -> str:
    """A user's text with its dollar signs escaped, since matplotlib takes them for a formula."""
    return text.replace("$", r"\$")


def _wrapped(lines: Sequence[str], inches: float) -> list[str]:
    return [part for line in lines for part in textwrap.wrap(as_written(line), int(_LETTERS_AN_INCH * inches))]


def off_screen() -> AbstractContextManager[None]:
    """Within the block, new figures are for files. They need no window, and so no backend and no main thread."""
    return set_for_block(_is_off_screen, True)


def new_figure(width: float, height: float, layout: Literal["constrained"] | None = "constrained") -> Figure:
    """A figure that pyplot can show, unless it is drawn `off_screen`."""
    if _is_off_screen.get():
        return Figure(figsize=(width, height), layout=layout)
    from matplotlib import pyplot

    return pyplot.figure(figsize=(width, height), layout=layout)


def axes_for(ax: Axes | None, title: str, height: float, caption: str = "") -> Axes:
    """The Axes given or a new one, titled and in the house style. The `caption` under the title says what it is of."""
    lines = _wrapped([*title.splitlines(), caption], _WIDTH - 1)
    if ax is None:
        ax = new_figure(_WIDTH, height + _LINE_HEIGHT * (len(lines) - 1)).subplots()
    ax.set_title("\n".join(lines), loc="left", fontsize=_TITLE_SIZE - 1)
    # A page that says what it is of shows the bare title.
    ax.set_label(title)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def titled(drawing: Figure, lines: Sequence[str]) -> None:
    """Give a whole figure a title of several lines, and make it taller by as much."""
    wrapped = _wrapped(lines, drawing.get_figwidth())
    drawing.suptitle("\n".join(wrapped), x=0.01, ha="left", fontsize=_TITLE_SIZE, linespacing=1.35)
    drawing.set_figheight(drawing.get_figheight() + _LINE_HEIGHT * len(wrapped))


def panels(count: int, abreast: int, size: tuple[float, float], title: Sequence[str]) -> list[Axes]:
    """So many Axes of one size on a new figure, under one title."""
    abreast, down = min(abreast, count), -(-count // abreast)
    titled(drawing := new_figure(max(abreast * size[0], _WIDTH), down * size[1]), title)
    axes = [drawing.add_subplot(down, abreast, place + 1) for place in range(count)]
    for ax in axes:
        ax.spines[["top", "right"]].set_visible(False)
    return axes


def draw_pack(ax: Axes, cells: Mapping[Card, tuple[str, Any]]) -> None:
    """Draw the pack as a grid with a row for each suit. Some cards have a text and a colour, and the others a dot."""
    for card in map(Card, range(SUIT_COUNT * SUIT_SIZE)):
        x, y, (text, colour) = MANILLE - rank_of(card), suit_of(card), cells.get(card, ("·", "white"))
        ax.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=colour, edgecolor="white", linewidth=2))
        ax.text(x, y, text, ha="center", va="center", color=INK, fontsize=9)
    ax.set(xlim=(-0.5, SUIT_SIZE - 0.5), ylim=(SUIT_COUNT - 0.5, -0.5))
    ax.set_xticks(range(SUIT_SIZE), [terms(rank) for rank in reversed(RANKS)], weight="bold")
    ax.set_yticks(range(SUIT_COUNT), list(SYMBOLS), fontsize=14)
    for tick in ax.get_yticklabels():
        tick.set_color(RED if tick.get_text() in "♥♦" else INK)
    ax.xaxis.tick_top()
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)


def number_ticks(axis: Axis, style: str = "{:g}") -> None:
    """Write the axis's numbers in the present language, even though its ticks are drawn later."""
    lang = current_language()

    def tick(value: float, place: float) -> str:
        with speaking(lang):
            return figure(style, value + 0.0).replace("-", "−")

    axis.set_major_formatter(tick)


def figure_of(ax: Axes) -> Figure:
    """The whole figure that an Axes is on, even if it is on a subfigure."""
    # The second `figure` leads from a subfigure to the whole figure, and from a whole figure to itself.
    return ax.figure.figure


def save_chart(plot: Callable[[], Axes], path: Path) -> None:
    """Draw a chart into a file, without a date so that the same result gives the same file."""
    undated = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}.get(path.suffix.lower())
    with off_screen(), writing(path) as draft:
        figure_of(plot()).savefig(draft, dpi=150, metadata=undated)
