"""Which column of a user's table holds what."""

import functools
import itertools
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from manille.game.cards import HAND_SIZE
from manille.notation.calls import read_calls
from manille.notation.cards import read_cards
from manille.notation.standing import two_numbers
from manille.storage.sheets import RowLabel, Sheet
from manille.storage.workbooks import column_letters
from manille.text.errors import ManilleError, NotationError
from manille.text.language import marked, say
from manille.text.notices import listening, notify
from manille.text.reading import folded
from manille.text.vocabulary import HEADING_WORDS, TRICK_WORD

Value = TypeVar("Value")

TRICKS = tuple(f"trick {number}" for number in range(1, HAND_SIZE + 1))
# `Pli 3`, `3e pli`, `T3` or `3`, as `_keys` spells them.
_TRICK_HEADING = re.compile(rf"(?:{TRICK_WORD}(?:n|no|nr)?|t)?([1-8])(?:[a-z]{{0,4}}{TRICK_WORD})?")
_LONGEST_HEADING = 40
# The first release knew only these, so they win over any other heading of the same meaning.
_FIRST_CHOICES = {*HEADING_WORDS.values(), "main", "après", "annonce"}
# The product writes calls under these headings, in a table that may be graded again.
_OWN_OUTPUT = re.compile("(best|par_contract)(_[0-9]+)?")
_CELLS_TRIED, _LONGEST_LIST = 30, 200
_DATE = re.compile(r"[0-9]{1,4}[-/. ]([^\W\d_]{3,}\.?|[0-9]{1,2}[-/.][0-9]{2,4}).*|[^\W\d_]{3,}\.?[- ][0-9]{1,4}")


def _keys(heading: str) -> list[str]:
    """Its letters without their accents, and without the accented ones, which a DOS file garbles."""
    return [re.sub("[^a-z0-9]", "", text) for text in (folded(heading), heading.lower())]


_MEANINGS = HEADING_WORDS | dict(zip(TRICKS, TRICKS, strict=True))
_WORD_OF_KEY = {key: word for word in _MEANINGS for key in _keys(word)}


@functools.lru_cache(maxsize=1024)
def _word(heading: str) -> str | None:
    keys = _keys(heading) if len(heading) <= _LONGEST_HEADING else []
    keys += [f"trick{trick[1]}" for key in keys if (trick := _TRICK_HEADING.fullmatch(key))]
    return next((_WORD_OF_KEY[key] for key in keys if key in _WORD_OF_KEY), None)


def names_in(headings: Iterable[object]) -> set[str]:
    """The English names of the headings that mean something."""
    return {_MEANINGS[word] for heading in headings if (word := _word(str(heading).strip()))}


def places_of(headings: Sequence[object], names: Iterable[str]) -> dict[str, int]:
    """The index of the column that has each of these English names, where there is one."""
    words = {place: word for place, heading in enumerate(headings) if (word := _word(str(heading).strip()))}
    places = {}
    for name in names:
        fitting = [place for place, word in words.items() if _MEANINGS[word] == name]
        fitting = [place for place in fitting if words[place] in _FIRST_CHOICES] or fitting
        if len(fitting) > 1:
            raise NotationError("There are two columns for '{name}'. Rename one of them.", name=name)
        if fitting:
            places[name] = fitting[0]
    return places


def _typed(cell: object) -> object:
    # A spreadsheet needs an apostrophe before text that it would take for a formula or a date.
    return cell.strip().removeprefix("'") if isinstance(cell, str) else cell


def filled_cells(sheet: Sheet, place: int) -> Iterator[object]:
    return (cell for cells in sheet.rows.values() if (cell := _typed(cells[place])) != "")


def reads(read: Callable[[Any], object], cell: object) -> bool:
    try:
        with listening(lambda notice: None):
            return bool(read(cell))
    except ManilleError:
        return False


@dataclass(frozen=True)
class Columns:
    """A user's table, with the index of each column that the review reads, by its English name, such as `after`."""

    sheet: Sheet
    places: dict[str, int]

    @classmethod
    def of(cls, sheet: Sheet, places: Mapping[str, int], lang: str) -> "Columns":
        """Leaves out a `score` that holds no scores. Gives a notice for any column left out that seems to matter."""
        columns = cls(sheet, dict(places))
        scores = list(filled_cells(sheet, places["score"])) if "score" in places else []
        if scores and not any(reads(two_numbers, cell) or _DATE.fullmatch(str(cell)) for cell in scores):
            message = marked("The column '{heading}' doesn't hold scores such as 62-91. It is kept, but not used.")
            notify(say(message, heading=sheet.headings[columns.places.pop("score")]))
        readers: dict[str, Callable[[Any], object]] = {
            marked("The column '{heading}' seems to hold calls, but is not used."): read_calls,
            marked("The column '{heading}' seems to hold cards, but is not used."): lambda cell: read_cards(cell, lang),
            marked("The column '{heading}' seems to hold scores, but is not used."): two_numbers,
        }
        for place, heading in columns._unused().items():
            cells = list(itertools.islice(filled_cells(sheet, place), _CELLS_TRIED))
            for message, read in readers.items():
                if 2 * sum(reads(read, cell) for cell in cells) > len(cells) and not _OWN_OUTPUT.fullmatch(heading):
                    notify(say(message, heading=heading))
        return columns

    def _unused(self) -> dict[int, str]:
        """Their headings by index. A column without one goes by its letter, unless it is empty."""
        return {
            place: heading or column_letters(place + 1)
            for place, heading in enumerate(str(heading).strip() for heading in self.sheet.headings)
            if place not in self.places.values() and (heading or any(map(str, filled_cells(self.sheet, place))))
        }

    @property
    def used(self) -> str:
        """For the screen: which sheets and columns were read, and which columns were not."""
        names = {str(self.sheet.headings[place]).strip(): name for name, place in self.places.items()}
        columns = [heading if heading.lower() == name else f"{heading} = {name}" for heading, name in names.items()]
        lists = {
            marked("Sheets read: {columns}."): self.sheet.names,
            marked("Columns used: {columns}."): columns,
            marked("Columns not used: {columns}."): self._unused().values(),
        }
        return " ".join(say(message, columns=", ".join(items)) for message, items in lists.items() if items)

    def _cells(self, row: Sequence[object]) -> dict[str, Any]:
        """A row's cells in the columns in use, where they aren't blank."""
        if beyond := " ".join(map(str, row[len(self.sheet.headings) :])).strip():
            message = marked(
                "'{cell:.60}' stands under no heading, and is not used. "
                "If it is the rest of a cell that holds the separator, put that cell in quotes."
            )
            notify(say(message, cell=beyond))
        typed = {name: _typed(row[place]) for name, place in self.places.items()}
        return {name: cell for name, cell in typed.items() if not (isinstance(cell, str) and not cell)}

    def read_rows(self, read: Callable[[dict[str, Any]], Value]) -> dict[RowLabel, Value | str]:
        """By row: what `read` makes of its cells, or what is wrong with it. Notices get the row's label."""
        rows: dict[RowLabel, Value | str] = {}
        for label, row in self.sheet.rows.items():
            notices: list[str] = []
            try:
                with listening(notices.append):
                    rows[label] = read(self._cells(row))
            except ManilleError as error:
                rows[label] = str(error)
            for notice in notices:
                notify(say("Row {number}: {problem}", number=label, problem=notice))
        return rows


def with_score(read: Callable[[Any], Value], cell: object) -> Value:
    """What `read` makes of a row's score. A bad score costs only a notice: `read` then gets None."""
    try:
        if _DATE.fullmatch(str(cell)) and not two_numbers(cell):
            raise NotationError(
                "The score '{cell}' is a date: a spreadsheet turns 10-12 into one. Type it again as '10-12, "
                "with the apostrophe.",
                cell=cell,
            )
        return read(cell)
    except ManilleError as error:
        without = read(None)
        notify(say("{cause} The row is graded on points alone.", cause=error))
        return without


def tell_of_repeats(deals: Mapping[RowLabel, object]) -> None:
    """One notice for all the rows whose deal, given as any hashable value, is in another row too."""
    rows: dict[object, list[str]] = {}
    for label, deal in deals.items():
        rows.setdefault(deal, []).append(str(label))
    if repeats := "; ".join(" = ".join(same) for same in rows.values() if same[1:]):
        rows_shown = textwrap.shorten(repeats, _LONGEST_LIST, placeholder="…")
        notify(say("The same deal is in several rows, and counts each time: {rows}.", rows=rows_shown))
