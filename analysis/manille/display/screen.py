"""What a result shows, as paragraphs of text and tables. The terminal, Jupyter and the reports all draw these."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from manille.display.drawings import Graph, Note


class Lines(NamedTuple):
    """Lines of text in one style."""

    texts: Sequence[str]
    style: Literal["plain", "bold", "headline", "warning", "small", "indented", "heading"] = "plain"
    link: str = ""  # where a page has more about them


class Grid(NamedTuple):
    """A table of text."""

    headings: list[str]
    rows: list[list[str]]
    bold_rows: int = 0  # so many of the first
    text_columns: int = 1  # so many of the first are aligned left, and the others right


class HandOfCards(NamedTuple):
    """A hand on a screen: a line of text in the terminal, and a row of cards on a page."""

    cards: int


class Folded(NamedTuple):
    """Paragraphs that a page shows under their title only when it is clicked. The terminal shows them all."""

    summary: str
    screen: "Screen"


class Drawn(NamedTuple):
    """A drawing for a page, and the lines that the terminal shows in its place."""

    drawing: Note | Graph
    instead: Sequence[Lines] = ()


Paragraph = Sequence[Lines | Grid | HandOfCards | Folded | Drawn]
Screen = Sequence[Paragraph]


class CommandResult(NamedTuple):
    """One result in each of a command's formats: a screen for the terminal, a record for JSON, and rows for CSV."""

    screen: Screen | str  # a string is printed just as it is
    record: Mapping[str, object]
    rows: Sequence[Mapping[str, object]] = ()  # without them, the record is the one row
