"""What a review is given: deals, a frame or a file."""

import itertools
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from manille.deals.columns import Columns, filled_cells, names_in, places_of, tell_of_repeats
from manille.deals.deal import Deal
from manille.deals.table import RecordedDeal, deal_places, holds_deals, records_in
from manille.game.cards import HAND_SIZE
from manille.game.rules import Rules
from manille.reviews.calls import CALL_COLUMNS
from manille.storage.sheets import RowLabel, Sheet, read_sheet
from manille.text.errors import NotationError, SettingError
from manille.text.language import marked, say
from manille.text.notices import notify
from manille.text.reading import folded

MAX_REVIEWED = 5_000
NO_HEADINGS = marked(
    "No column is headed 'hand'. A table of calls has the columns hand, after (optional) and call (optional); "
    "a table of deals has after and played."
)
# The columns of a duel's table that hold cards, and who sat where for each.
_DUEL_PLAYS = {
    "played_first": "first 1, second 1, first 2, second 2",
    "played_second": "second 1, first 1, second 2, first 2",
}
TABLE_OF_CALLS = marked("With a column 'hand' this is a table of calls, which analyse_many and manille review grade.")


class DealsToReview(NamedTuple):
    """The deals to review, by row, with the reason in place of each that could not be read."""

    rows: dict[RowLabel, RecordedDeal | str]
    columns_used: str = ""  # a line for the screen

    @property
    def problems(self) -> list[str]:
        """A line for each row that could not be read."""
        faulty = ((label, row) for label, row in self.rows.items() if isinstance(row, str))
        return [say("Row {number}: {problem}", number=label, problem=problem) for label, problem in faulty]


def _is_header(cells: Sequence[str]) -> bool:
    return "hand" in names_in(cells) or holds_deals(cells)


def _with_numbers_marked(sheet: Sheet) -> Sheet:
    """In a table of deals, `Hand` may head their numbers, which are too short for hands. It becomes `Hand n°`."""
    headings = [
        f"{heading} n°"
        if names_in([heading]) == {"hand"} and all(len(str(cell)) <= HAND_SIZE for cell in filled_cells(sheet, place))
        else heading
        for place, heading in enumerate(sheet.headings)
    ]
    return replace(sheet, headings=headings) if holds_deals(headings) else sheet


def _joined(sheets: list[Sheet]) -> Sheet:
    """One table of all the sheets that are of the first one's kind. Their columns are matched by meaning."""
    sheets = list(map(_with_numbers_marked, sheets))
    sheets = [sheet for sheet in sheets if holds_deals(sheet.headings) == holds_deals(sheets[0].headings)]
    if len(sheets) == 1:
        return sheets[0]
    headings: dict[object, object] = {}
    cells: dict[RowLabel, tuple[dict[object, object], list[object]]] = {}
    for sheet in sheets:
        keys = _column_keys(sheet)
        for key, heading in zip(keys, sheet.headings, strict=True):
            # Where the sheets' words for a column differ, it gets its English name.
            headings[key] = heading if headings.get(key, heading) == heading else key
        for number, row in sheet.rows.items():
            cells[f"{number} ({sheet.names[0]})"] = dict(zip(keys, row, strict=False)), row[len(keys) :]
    rows = {label: [*(own.get(key, "") for key in headings), *beyond] for label, (own, beyond) in cells.items()}
    return Sheet(list(headings.values()), rows, tuple(sheet.names[0] for sheet in sheets))


def _column_keys(sheet: Sheet) -> list[object]:
    """A column in use is known by its English name; any other by its heading, and how often that has come before."""
    places = deal_places(sheet) if holds_deals(sheet.headings) else places_of(sheet.headings, CALL_COLUMNS)
    names = {place: name for name, place in places.items()}
    return [names.get(place, (key, sheet.headings[:place].count(key))) for place, key in enumerate(sheet.headings)]


def sheet_in(path: Path, content: bytes | None = None) -> Sheet:
    """A table of calls or of deals. With its `content`, the path only names it."""
    return read_sheet(path, _is_header, NotationError(NO_HEADINGS), content, _joined)


def _refuse_if_many(count: int, limit: int = MAX_REVIEWED) -> None:
    if count > limit:
        raise SettingError("A review takes at most {limit:,} deals. Split them into parts.", limit=limit)


def _source(rows: dict[RowLabel, RecordedDeal | str], columns_used: str = "") -> DealsToReview:
    deals = {label: row.deal for label, row in rows.items() if isinstance(row, RecordedDeal)}
    # Rows that have only an auction may well be alike by chance.
    tell_of_repeats({label: (deal.hands, deal.moves) for label, deal in deals.items() if any(deal.hands)})
    # A player's name is spelt as it first was, whatever its case and accents later.
    spellings: dict[str, str] = {}
    for number, row in rows.items():
        if isinstance(row, RecordedDeal) and row.players:
            rows[number] = row._replace(players=tuple(spellings.setdefault(folded(name), name) for name in row.players))
    return DealsToReview(rows, columns_used)


def source_in(sheet: Sheet, rules: Rules, lang: str, limit: int = MAX_REVIEWED) -> DealsToReview:
    if "hand" in names_in(sheet.headings):
        raise NotationError(TABLE_OF_CALLS)
    _refuse_if_many(len(sheet.rows), limit)
    columns = Columns.of(sheet, deal_places(sheet), lang)
    return _source(records_in(columns, rules, lang), columns.used)


def _both_plays(duel: Any) -> Any:
    """A duel's table as a table of deals: each row with the first player declaring, and then with the second."""
    import pandas as pd

    rest = duel.reset_index(drop=True).drop(columns=[*_DUEL_PLAYS, "margin"], errors="ignore")
    plays = (rest.assign(played=duel[column].to_numpy(), players=names) for column, names in _DUEL_PLAYS.items())
    return pd.concat(plays).sort_index(kind="stable").reset_index(drop=True)


def read_source(deals: object, rules: Rules, lang: str) -> DealsToReview:
    if isinstance(deals, str | os.PathLike):
        return source_in(sheet_in(Path(deals)), rules, lang)
    if hasattr(deals, "columns") and hasattr(deals, "notna"):
        _refuse_if_many(len(deals))  # type: ignore[arg-type]
        deals = (
            _both_plays(deals) if set(_DUEL_PLAYS) <= set(deals.columns) and "played" not in deals.columns else deals
        )
        return source_in(_with_numbers_marked(Sheet.of_frame(deals)), rules, lang)
    listed: list[Any] = list(itertools.islice(deals, MAX_REVIEWED + 1)) if isinstance(deals, Iterable) else [deals]
    _refuse_if_many(len(listed))
    for deal in listed:
        if not isinstance(deal, Deal):
            raise SettingError(
                "A review takes a Deal, several, a DataFrame or a file, not {kind}.", kind=type(deal).__name__
            )
        if rules not in (deal.rules, Rules()):
            raise SettingError("A Deal keeps its own rules: give rules= to the Deal, and not to its review.")
    return _source({number: RecordedDeal(deal.state) for number, deal in enumerate(listed, 1)})


def tell_of_problems(source: DealsToReview) -> None:
    if not source.rows:
        raise SettingError("There are no deals to review.")
    for problem in source.problems:
        notify(problem)
