"""Drawing a screen in the terminal."""

import io
import itertools
import textwrap
from collections.abc import Iterator
from typing import Literal

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from manille.display.screen import Drawn, Folded, Grid, HandOfCards, Lines, Paragraph, Screen
from manille.display.spelling import spelt_for
from manille.display.words import hand_text

_BETWEEN_COLUMNS = 2
# Stands for a space at which no line may break. It is ASCII, so that every terminal's spelling leaves it alone.
_GLUE = "\x7f"
_STYLES = {"bold": "bold", "headline": "bold", "heading": "bold", "warning": "yellow", "small": "dim"}


def _styled_text(console: Console, words: str, style: str = "") -> Text:
    text = Text(spelt_for(console.encoding, words), style=style)
    text.highlight_regex("[♥♦]", "red")
    return text


def _wrapped(console: Console, lines: Lines) -> Iterator[Text]:
    """Wrap lines to the console's width. rich itself would break one inside a number or its interval."""
    margin = "  " * (lines.style == "indented")
    wrapper = textwrap.TextWrapper(console.width, margin, margin, break_on_hyphens=False)
    for line in lines.texts:
        for row in wrapper.wrap(spelt_for(console.encoding, line.replace(" ± ", f"{_GLUE}±{_GLUE}"))):
            yield _styled_text(console, row.replace(_GLUE, " "), _STYLES.get(lines.style, ""))


def _tables(console: Console, grid: Grid) -> Iterator[RenderableType]:
    """A grid as rich's tables. Columns that don't fit go on in another table, under the same first column."""
    headings, *rows = ([_styled_text(console, cell) for cell in row] for row in (grid.headings, *grid.rows))
    widths, parts = [max(map(len, column)) for column in zip(headings, *rows, strict=True)], [[0]]
    for column in range(1, len(headings)):
        if parts[-1][1:] and sum(widths[c] + _BETWEEN_COLUMNS for c in parts[-1]) + widths[column] > console.width:
            parts.append([0])
        parts[-1].append(column)
    for columns in parts:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for column in columns:
            justify: Literal["left", "right"] = "left" if column < grid.text_columns else "right"
            table.add_column(headings[column], justify=justify, overflow="fold")
        for place, row in enumerate(rows):
            table.add_row(*(row[column] for column in columns), style="bold" if place < grid.bold_rows else "")
        yield table if columns is parts[0] else Group(Text(), table)


def _renderables(console: Console, paragraph: Paragraph) -> Iterator[RenderableType]:
    for block in paragraph:
        if isinstance(block, Folded):
            yield from _renderables(console, [Lines([block.summary], "bold"), *itertools.chain(*block.screen)])
            continue
        if isinstance(block, Drawn):
            yield from _renderables(console, block.instead)
            continue
        if isinstance(block, HandOfCards):
            block = Lines([hand_text(block.cards)], "bold")
        yield from _tables(console, block) if isinstance(block, Grid) else _wrapped(console, block)


def draw(screen: Screen, console: Console) -> None:
    """Print a screen, with an empty line between the paragraphs that have anything in them."""
    paragraphs = filter(None, (list(_renderables(console, paragraph)) for paragraph in screen))
    console.print(Group(*[part for parts in paragraphs for part in (Text(), *parts)][1:]))


def screen_text(screen: Screen) -> str:
    """A screen as plain text, without its colours."""
    draw(screen, Console(file=(text := io.StringIO()), width=100, color_system=None, force_jupyter=False))
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())
