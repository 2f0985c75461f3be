"""Screens for the terminal."""

import io
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from manille.display.spelling import spelt_for

_BETWEEN_COLUMNS = 2
# Stands for a space at which no line may break. It is ASCII, so that every terminal's spelling leaves it alone.
_GLUE = "\x7f"


class Screen:
    """Collects lines and tables, and draws them for one console."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._parts: list[RenderableType] = []

    def _text(self, words: str, style: str = "") -> Text:
        text = Text(spelt_for(self._console.encoding, words), style=style)
        text.highlight_regex("[♥♦]", "red")
        return text

    def lines(self, lines: Iterable[str], style: str = "", indent: int = 0) -> None:
        """Wrapped here, since rich would break a line inside a number or its interval."""
        for line in lines:
            words = spelt_for(self._console.encoding, line.replace(" ± ", f"{_GLUE}±{_GLUE}"))
            margin = " " * indent
            rows = textwrap.wrap(
                words, self._console.width, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
            )
            self._parts += [self._text(row.replace(_GLUE, " "), style) for row in rows or [""]]

    def gap(self) -> None:
        self.lines([""])

    def grid(self, headings: list[str], rows: list[list[str]], *, bold_rows: int = 0, text_columns: int = 1) -> None:
        """Columns that don't fit go on in another table, under the same first column."""
        widths = [max(len(self._text(cell)) for cell in column) for column in zip(headings, *rows, strict=True)]
        parts = [[0]]
        for column in range(1, len(headings)):
            if (
                parts[-1][1:]
                and sum(widths[c] + _BETWEEN_COLUMNS for c in parts[-1]) + widths[column] > self._console.width
            ):
                parts.append([0])
            parts[-1].append(column)
        for columns in parts:
            table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
            for column in columns:
                justify: Literal["left", "right"] = "left" if column < text_columns else "right"
                table.add_column(self._text(headings[column]), justify=justify, overflow="fold")
            for place, row in enumerate(rows):
                table.add_row(
                    *(self._text(row[column]) for column in columns), style="bold" if place < bold_rows else ""
                )
            self._parts += [table] if columns is parts[0] else [Text(), table]

    def show(self) -> None:
        self._console.print(Group(*self._parts))


def screen_text(show: Callable[[Console], None]) -> str:
    """A screen without its colours."""
    text = io.StringIO()
    show(Console(file=text, width=100, color_system=None, force_jupyter=False))
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


class Output(NamedTuple):
    """One result in each of a command's formats."""

    show: Callable[[Console], None]
    record: Mapping[str, object]  # for JSON
    rows: Sequence[Mapping[str, object]] = ()  # for CSV
