"""Heat maps, and the crib sheet as a page to print. Every cell has its figure, so colour is only a help."""

import math
import re
import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from manille.display.charts import BLUE, GREY, INK, as_written, axes_for, gain_colour, new_figure
from manille.surveys.crib_sheet import PrintedCrib
from manille.surveys.heat_map_tables import DECIDERS, axis_names, cell_texts, extent, subject
from manille.surveys.heat_maps import HeatMap
from manille.text.language import say, terms

_MAP_WIDTH, _HEIGHT_A_ROW, _HEIGHT_AROUND = 7.0, 0.48, 1.35
# A map of few cells keeps them a usual size.
_LEAST_COLUMNS = 4
_A4, _LETTERS_A_LINE, _LINE = (8.27, 11.69), 78, 0.0225
_SMALL_PRINT = {"va": "top", "fontsize": 8.5, "color": INK, "alpha": 0.75, "linespacing": 1.5}
_BOLD_LETTERS_A_LINE, _SMALL_LETTERS_A_LINE = 68, 110


def _height(heat_map: HeatMap) -> float:
    return _HEIGHT_AROUND + _HEIGHT_A_ROW * len(extent(heat_map)[0])


def plot_heat_map(heat_map: HeatMap, caption: str, ax: Axes | None) -> Axes:
    title = f"{say(DECIDERS[heat_map.decision])}\n{subject(heat_map)}"
    ax, (rows, columns) = axes_for(ax, title, _height(heat_map), caption), extent(heat_map)
    for (row, column), cell in heat_map.cells.items():
        x, y, (points, error) = columns.index(column), rows.index(row), cell.points
        ax.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=gain_colour(points), edgecolor="white", lw=2))
        words = {"ha": "center", "color": INK}
        weight = "bold" if points > error else "normal"
        points_text, error_text = cell_texts(cell)
        ax.text(x, y - 0.04, points_text.replace("-", "−"), words, fontsize=10.5, weight=weight)
        ax.text(x, y - 0.12, f"±{error_text}", words, va="top", fontsize=7.5, alpha=0.85)
    of_rows, of_columns = (name.capitalize() for name in axis_names(heat_map))
    ax.set(xlabel=of_columns, xlim=(-0.5, max(len(columns), _LEAST_COLUMNS) - 0.5))
    ax.set(ylabel=of_rows, ylim=(-0.5, max(len(rows), 1) - 0.5))
    names = [terms(heat_map.column_name(column)).replace("-", say("none")) for column in columns]
    ax.set_xticks(range(len(columns)), names)
    ax.set_yticks(range(len(rows)), list(map(str, rows)))
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    return ax


def plot_heat_maps(heat_maps: Sequence[HeatMap], captions: Sequence[str]) -> Axes:
    """Draw the maps on one figure, two abreast, and return the first Axes."""
    abreast, down = min(len(heat_maps), 2), math.ceil(len(heat_maps) / 2)
    size = abreast * _MAP_WIDTH, down * (max(map(_height, heat_maps)) + _HEIGHT_A_ROW)
    spacing = {"hspace": 0.12, "wspace": 0.06}
    grid = new_figure(*size).subplots(down, abreast, gridspec_kw=spacing)
    axes: list[Axes] = list(np.ravel(grid))
    for heat_map, caption, ax in zip(heat_maps, captions, axes, strict=False):
        plot_heat_map(heat_map, caption, ax)
    for ax in axes[len(heat_maps) :]:
        ax.set_axis_off()
    return axes[0]


def plot_crib(sheet: PrintedCrib) -> Axes:
    """Draw the crib sheet as one A4 page."""
    ax = new_figure(*_A4, layout=None).add_axes((0.09, 0.05, 0.82, 0.89))
    ax.set_axis_off()
    y = 1.0

    def write(words: str, indent: float = 0, gap: float = 0, letters: int = _LETTERS_A_LINE, **style: object) -> None:
        nonlocal y
        # A number stays on the line of the word that follows it.
        for line in textwrap.wrap(re.sub(r"(?<=[0-9]) ", "\xa0", words), letters):
            ax.text(indent, y, line, {"fontsize": 11.5, "color": INK, **style})
            y -= _LINE
        y -= gap * _LINE

    write(sheet.title, gap=0.2, fontsize=22, weight="bold")
    write(as_written(sheet.subtitle), gap=0.2)
    for heading, rules in sheet.numbered().items():
        y -= _LINE / 2
        ax.axhline(y - _LINE / 3, color=GREY, linewidth=0.8)
        write(heading, gap=0.5, fontsize=13, weight="bold", color=BLUE)
        for number, rule in rules:
            ax.text(0.035, y, str(number), ha="right", fontsize=11.5, weight="bold", color=BLUE)
            write(rule, indent=0.055, gap=0.35)
    y -= _LINE
    write(sheet.verdict, letters=_BOLD_LETTERS_A_LINE, weight="bold")
    small_print = "\n".join(textwrap.fill(line, _SMALL_LETTERS_A_LINE) for line in sheet.small_print)
    ax.text(0, y + _LINE / 3, small_print, _SMALL_PRINT)
    return ax
