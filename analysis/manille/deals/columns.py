"""Which column of a user's table holds what, be it a table of calls or of deals."""

import functools
import itertools
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from manille.game.auction import COINCHE, SURCOINCHE
from manille.game.cards import HAND_SIZE, SEATS, SOUTH
from manille.notation.calls import read_calls
from manille.notation.cards import read_cards
from manille.notation.facts import facts_of_any_seat
from manille.notation.standing import two_numbers
from manille.storage.sheets import RowLabel, Sheet
from manille.storage.workbooks import column_letters
from manille.text.errors import ManilleError, NotationError
from manille.text.language import marked, say
from manille.text.notices import listening, notify
from manille.text.reading import folded, reads
from manille.text.vocabulary import HEADING_WORDS, MARK_WORDS, SEAT_WORDS, TRICK_WORD, WEIGHTY_HEADING, WHO_HEADING

Value = TypeVar("Value")
# A row's cells that aren't blank, by their columns' English names.
Cells = Mapping[str, Any]

TRICKS = tuple(f"trick {number}" for number in range(1, HAND_SIZE + 1))
_AUCTION = ("after", "call", "contract")
_WHO = ("dealer", "namer", COINCHE, SURCOINCHE, "players", *SEATS)
_OF_BOTH = (*_AUCTION, *_WHO, "score", "manches", "carried", "rules", "given")
_OF_CALLS = ("hand", *_OF_BOTH, "seat")
_OF_DEALS = (*_OF_BOTH, "or_after", "played", "points", "result", "format")
# What such a column holds has no bearing on a grade, where it isn't read.
_HARMLESS = {"note", "points", "result", "seat"}
# What a heading stands for once `by` or `who` is added to it.
_WHO_MADE = {"namer": "namer", "call": "namer", "contract": "namer", COINCHE: COINCHE, SURCOINCHE: SURCOINCHE}
# `Pli 3`, `3e pli`, `T3` or `3`, as `_keys` spells them.
_TRICK_HEADING = re.compile(rf"(?:{TRICK_WORD}(?:n|no|nr)?|t)?([1-8])(?:[a-z]{{0,4}}{TRICK_WORD})?")
_NOTE_HEADING = re.compile(r"note.*|(?:best|parcontract)[0-9]*")
_LONGEST_HEADING = 40
_CELLS_TRIED, _LONGEST_LIST = 30, 200


def _keys(heading: str) -> list[str]:
    """Two spellings by which to look a heading up: with its accents dropped, and with its accented letters dropped.

    The second finds a heading in a DOS file, whose accented letters are garbled.
    """
    return [re.sub("[^a-z0-9]", "", text) for text in (folded(heading), heading.lower())]


_NAME_OF_KEY = {key: name for word, name in HEADING_WORDS.items() for key in _keys(word)}


@functools.lru_cache(maxsize=1024)
def name_of(heading: str) -> str | None:
    """The English name of what a heading stands for, or None if it isn't known."""
    for key in _keys(heading.strip()) if len(heading.strip()) <= _LONGEST_HEADING else ():
        if name := _NAME_OF_KEY.get(key) or _WHO_MADE.get(_NAME_OF_KEY.get(re.sub(WHO_HEADING, "", key), "")):
            return name
        if trick := _TRICK_HEADING.fullmatch(key):
            return TRICKS[int(trick[1]) - 1]
        if _NOTE_HEADING.fullmatch(key):
            return "note"
    return None


def holds_calls(headings: Iterable[str]) -> bool:
    """Whether these are the headings of a table of calls."""
    return "hand" in map(name_of, headings)


def holds_deals(headings: Iterable[str]) -> bool:
    """Whether these are the headings of a table of deals."""
    names = set(map(name_of, headings))
    return "hand" not in names and bool(names & {*_AUCTION}) and bool(names & {"played", TRICKS[0], *SEATS})


def _typed(cell: object) -> object:
    """A cell without the apostrophe that keeps a spreadsheet's text from being a formula or a date; None if blank."""
    return cell.strip().removeprefix("'") or None if isinstance(cell, str) else cell


def filled_cells(sheet: Sheet, place: int) -> Iterator[object]:
    return (cell for cells in sheet.rows.values() if (cell := _typed(cells[place])) is not None)


def _places_in(sheet: Sheet, wanted: Sequence[str]) -> dict[str, int]:
    """The index of the column for each `wanted` English name that has one. Two that differ for one name are refused."""
    places: dict[str, int] = {}
    for place, heading in enumerate(sheet.headings):
        if (name := name_of(heading) or "") not in wanted or _is_a_figure(heading, sheet):
            continue
        if (first := places.setdefault(name, place)) != place and any(
            str(row[place]).strip() not in ("", str(row[first]).strip()) for row in sheet.rows.values()
        ):
            raise NotationError("There are two columns for '{name}'. Rename one of them.", name=name)
    return places


def _is_a_figure(heading: str, sheet: Sheet) -> bool:
    """Whether the column is a value that the product worked out, such as a survey's `coinche`, or its interval."""
    return heading.endswith("_error") or f"{heading}_error" in sheet.headings


@dataclass(frozen=True)
class Columns:
    """A user's table, with the index of each column that the review reads, by its English name, such as `after`."""

    sheet: Sheet
    places: dict[str, int]
    lang: str  # whose suit letters the cells have

    @classmethod
    def of(cls, sheet: Sheet, lang: str) -> "Columns":
        """Find the columns of a table of calls or of deals. It is refused if one that isn't known could matter."""
        places = _places_in(sheet, _OF_CALLS if holds_calls(sheet.headings) else _OF_DEALS)
        # Beside a column `played` that is full, a heading such as 1 or T1 means something else.
        is_full = "played" in places and len(list(filled_cells(sheet, places["played"]))) == len(sheet.rows)
        columns = cls(sheet, places if is_full or "hand" in places else places | _places_in(sheet, TRICKS), lang)
        for place, heading in columns._unused().items():
            if columns._could_matter(place):
                raise NotationError(
                    "The column '{heading:.60}' could change the grades, but is not understood. "
                    "Head it as one of {names}; or start its heading with 'note' to leave it out.",
                    heading=heading,
                    names=", ".join(_OF_CALLS if "hand" in places else _OF_DEALS),
                )
        return columns

    def _unused(self) -> dict[int, str]:
        """The headings of the other columns, by index. A column without one goes by its letter, unless it is empty."""
        return {
            place: heading.strip() or column_letters(place + 1)
            for place, heading in enumerate(self.sheet.headings)
            if place not in self.places.values() and (heading.strip() or any(map(str, filled_cells(self.sheet, place))))
        }

    def _could_matter(self, place: int) -> bool:
        """Whether a column that isn't read seems to tell something of the game, by its heading or by its cells."""
        heading = self.sheet.headings[place]
        if name_of(heading) in _HARMLESS | self.places.keys() or _is_a_figure(heading, self.sheet):
            return False
        cells = list(itertools.islice(filled_cells(self.sheet, place), _CELLS_TRIED))
        is_weighty = re.search(WEIGHTY_HEADING, folded(heading[:_LONGEST_HEADING]))
        return 2 * sum(bool(is_weighty) or self._is_notation(cell) for cell in cells) > len(cells)

    def _is_notation(self, cell: object) -> bool:
        """Whether a cell reads as calls, cards or facts, or as something else that the columns in use leave open."""
        readers: list[Callable[[Any], object]] = [
            read_calls,
            lambda cell: read_cards(cell, self.lang),
            lambda cell: facts_of_any_seat(cell, SOUTH, self.lang, None),
        ]
        if "score" not in self.places:
            readers.append(two_numbers)
        if "after" not in self.places:
            readers.append(lambda cell: folded(str(cell)) in SEAT_WORDS)
        if self.places.keys().isdisjoint({"after", COINCHE}) and (
            "contract" in self.places or "hand" not in self.places
        ):
            readers.append(lambda cell: str(cell).isalpha() and folded(str(cell)) in MARK_WORDS)
        return any(reads(read, cell) for read in readers)

    @property
    def used(self) -> str:
        """A line for the screen: which sheets and columns were read, and which columns were not."""
        names = {self.sheet.headings[place].strip(): name for name, place in self.places.items()}
        columns = [heading if heading.lower() == name else f"{heading} = {name}" for heading, name in names.items()]
        lists = {
            marked("Sheets read: {columns}."): self.sheet.names,
            marked("Columns used: {columns}."): columns,
            marked("Columns not used: {columns}."): self._unused().values(),
        }
        return " ".join(say(message, columns=", ".join(items)) for message, items in lists.items() if items)

    def _cells(self, row: Sequence[object]) -> Cells:
        """A row's cells in the columns in use. One that is longer than the headings may only have a note added."""
        if beyond := " ".join(map(str, row[len(self.sheet.headings) :])).strip():
            # A cell that was split in two pushes the later ones along, into other columns or beyond them all.
            others = (_typed(cell) for place, cell in enumerate(row) if place not in self.places.values())
            if "=" in beyond or any(self._is_notation(cell) for cell in others if cell is not None):
                raise NotationError(
                    "'{cell:.60}' stands under no heading. Give it one; "
                    "or, if it is the rest of a cell that holds the separator, put that cell in quotes.",
                    cell=beyond,
                )
            notify(say("'{cell:.60}' stands under no heading, and is taken for a note.", cell=beyond))
        return {name: cell for name, place in self.places.items() if (cell := _typed(row[place])) is not None}

    def read_rows(self, read: Callable[[Cells], Value]) -> dict[RowLabel, Value | str]:
        """What `read` makes of each row's cells, or else what is wrong with the row. Notices get the row's label."""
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


def row_problems(rows: Mapping[RowLabel, object]) -> list[str]:
    """A line for each row that could not be read. Such a row is a text, which says what is wrong with it."""
    faulty = ((label, row) for label, row in rows.items() if isinstance(row, str))
    return [say("Row {number}: {problem}", number=label, problem=problem) for label, problem in faulty]


def shortened(rows: str) -> str:
    return textwrap.shorten(rows, _LONGEST_LIST, placeholder="…")


def tell_of_repeats(deals: Mapping[RowLabel, object]) -> None:
    """Give one notice for all the rows whose deal, given as any hashable value, is in another row too."""
    rows: dict[object, list[str]] = {}
    for label, deal in deals.items():
        rows.setdefault(deal, []).append(str(label))
    if repeats := "; ".join(" = ".join(same) for same in rows.values() if same[1:]):
        notify(say("The same deal is in several rows, and counts each time: {rows}.", rows=shortened(repeats)))
