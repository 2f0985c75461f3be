"""Which column of a user's table holds what."""

import functools
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from manille.game.auction import read_calls
from manille.game.notation import read_cards
from manille.game.standing import PairLike, two_numbers
from manille.storage.sheets import Sheet
from manille.text.errors import ManilleError, NotationError
from manille.text.language import marked, say
from manille.text.notices import listening, notify
from manille.text.reading import folded
from manille.text.vocabulary import HEADING_WORDS

Value = TypeVar("Value")

_LONGEST_HEADING = 40
# The first release knew only these, so they win over any other heading of the same meaning.
_FIRST_CHOICES = {*HEADING_WORDS.values(), "main", "après", "annonce"}
_CELLS_TRIED = 30
_DATE = re.compile(r"[0-9]{1,4}[-/. ]([^\W\d_]{3,}\.?|[0-9]{1,2}[-/.][0-9]{2,4}).*|[^\W\d_]{3,}\.?[- ][0-9]{1,4}")


def _keys(heading: str) -> list[str]:
    """Its letters without their accents, and without the accented ones, which a DOS file garbles."""
    return [re.sub("[^a-z0-9]", "", text) for text in (folded(heading), heading.lower())]


_WORD_OF_KEY = {key: word for word in HEADING_WORDS for key in _keys(word)}


@functools.lru_cache(maxsize=1024)
def _word(heading: str) -> str | None:
    if len(heading.strip()) > _LONGEST_HEADING:
        return None
    return next((_WORD_OF_KEY[key] for key in _keys(heading.strip()) if key in _WORD_OF_KEY), None)


def names_in(headings: Iterable[object]) -> set[str]:
    """The English names of the headings that mean something."""
    return {HEADING_WORDS[word] for heading in headings if (word := _word(str(heading)))}


def _places(headings: Sequence[object], names: Sequence[str]) -> dict[str, int]:
    words = {place: word for place, heading in enumerate(headings) if (word := _word(str(heading)))}
    places = {}
    for name in names:
        fitting = [place for place, word in words.items() if HEADING_WORDS[word] == name]
        fitting = [place for place in fitting if words[place] in _FIRST_CHOICES] or fitting
        if len(fitting) > 1:
            raise NotationError("There are two columns for '{name}'. Rename one of them.", name=name)
        if fitting:
            places[name] = fitting[0]
    return places


def _typed(cell: object) -> object:
    # A spreadsheet needs an apostrophe before text that it would take for a formula or a date.
    return cell.strip().removeprefix("'") if isinstance(cell, str) else cell


def _reads(read: Callable[[Any], object], cell: object) -> bool:
    try:
        with listening(lambda notice: None):
            return bool(read(cell))
    except ManilleError:
        return False


@dataclass(frozen=True)
class Columns:
    sheet: Sheet
    places: dict[str, int]  # of the columns in use, by their English names

    @classmethod
    def of(cls, sheet: Sheet, names: Sequence[str], lang: str) -> "Columns":
        """Tells of a column that is left out, if it looks as if it mattered."""
        columns = cls(sheet, _places(sheet.headings, names))
        scores = columns._filled(columns.places["score"]) if "score" in columns.places else []
        if scores and not any(_reads(two_numbers, cell) or _DATE.fullmatch(str(cell)) for cell in scores):
            message = marked("The column '{heading}' doesn't hold scores such as 62-91. It is kept, but not used.")
            notify(say(message, heading=sheet.headings[columns.places["score"]]))
            return cls(sheet, {name: place for name, place in columns.places.items() if name != "score"})._told(lang)
        return columns._told(lang)

    def _filled(self, place: int) -> list[object]:
        return [cell for cells in self.sheet.rows.values() if (cell := _typed(cells[place])) != ""]

    def _told(self, lang: str) -> "Columns":
        readers: dict[str, Callable[[Any], object]] = {
            marked("The column '{heading}' seems to hold calls, but is not used."): read_calls,
            marked("The column '{heading}' seems to hold cards, but is not used."): lambda cell: read_cards(cell, lang),
            marked("The column '{heading}' seems to hold scores, but is not used."): two_numbers,
        }
        for place, heading in enumerate(self.sheet.headings):
            # `best` is the product's own, in a table that was graded before.
            if place not in self.places.values() and heading != "best":
                cells = self._filled(place)[:_CELLS_TRIED]
                for message, read in readers.items():
                    if 2 * sum(_reads(read, cell) for cell in cells) > len(cells):
                        notify(say(message, heading=heading))
        return self

    @property
    def used(self) -> str:
        """For the screen."""
        names = {str(self.sheet.headings[place]).strip(): name for name, place in self.places.items()}
        columns = (heading if heading.lower() == name else f"{heading} = {name}" for heading, name in names.items())
        return say("Columns used: {columns}.", columns=", ".join(columns))

    def _cells(self, number: int) -> dict[str, Any]:
        """A row's cells in the columns in use, where they aren't blank."""
        cells, headings = self.sheet.rows[number], self.sheet.headings
        if len(cells) > len(headings):
            raise NotationError(
                "It has {cells} cells under {headings} headings: quote a cell that holds the separator.",
                cells=len(cells),
                headings=len(headings),
            )
        typed = {name: _typed(cells[place]) for name, place in self.places.items()}
        return {name: cell for name, cell in typed.items() if not (isinstance(cell, str) and not cell)}

    def read_rows(self, read: Callable[[dict[str, Any]], Value]) -> dict[int, Value | str]:
        """By row: what `read` makes of its cells, or what is wrong with it. Notices get the row's number."""
        rows: dict[int, Value | str] = {}
        for number in self.sheet.rows:
            notices: list[str] = []
            try:
                with listening(notices.append):
                    rows[number] = read(self._cells(number))
            except ManilleError as error:
                rows[number] = str(error)
            for notice in notices:
                notify(say("Row {number}: {problem}", number=number, problem=notice))
        return rows


def score_in(cell: object) -> PairLike:
    """A score, or a refusal that explains what spreadsheets do to one."""
    if _DATE.fullmatch(str(cell)):
        raise NotationError(
            "The score '{cell}' is a date: a spreadsheet turns 10-12 into one. Type it again as '10-12, "
            "with the apostrophe.",
            cell=cell,
        )
    return cast(PairLike, cell)
