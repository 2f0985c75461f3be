"""Screens for the terminal."""

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from rich import box
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from manille.display.spelling import spelt_for


class Screen:
    """Collects lines and tables, and draws them for one console."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._parts: list[RenderableType] = []

    def _text(self, words: str, style: str = "") -> Text:
        text = Text(spelt_for(self._console.encoding, words), style=style)
        text.highlight_regex("[♥♦]", "red")
        return text

    def lines(self, lines: Iterable[str], style: str = "") -> None:
        self._parts += [self._text(line, style) for line in lines]

    def gap(self) -> None:
        self.lines([""])

    def grid(self, headings: list[str], rows: list[list[str]], *, bold_rows: int = 0, text_columns: int = 1) -> None:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for place, heading in enumerate(headings):
            table.add_column(self._text(heading), justify="left" if place < text_columns else "right", overflow="fold")
        for place, row in enumerate(rows):
            table.add_row(*map(self._text, row), style="bold" if place < bold_rows else "")
        self._parts.append(table)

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
