"""What a review is given: deals, a frame or a file."""

import itertools
import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from manille.deals.columns import (
    Columns,
    filled_cells,
    holds_calls,
    holds_deals,
    name_of,
    row_problems,
    tell_of_repeats,
)
from manille.deals.deal import Deal
from manille.deals.table import RecordedDeal, records_in
from manille.game.cards import HAND_SIZE
from manille.game.rules import Rules
from manille.storage.files import MAX_TITLE_ROWS, as_path, cause_of, read_at_most
from manille.storage.sheets import RowLabel, Sheet, sheets_in
from manille.text.errors import NotationError, SettingError
from manille.text.language import marked, say
from manille.text.notices import notify
from manille.text.reading import folded

MAX_REVIEWED = 5_000
_MAX_FILE_BYTES = 10_000_000
NO_HEADINGS = marked(
    "No column is headed 'hand'. A table of calls has the columns hand, after (optional) and call (optional); "
    "a table of deals has after and played."
)
TABLE_OF_CALLS = marked("With a column 'hand' this is a table of calls, which analyse_many and manille review grade.")


class DealsToReview(NamedTuple):
    """The deals to review, by row, with the reason in place of each that could not be read."""

    rows: dict[RowLabel, RecordedDeal | str]
    columns_used: str = ""  # a line for the screen

    @property
    def problems(self) -> list[str]:
        """A line for each row that could not be read."""
        return row_problems(self.rows)


def _is_header(cells: Sequence[str]) -> bool:
    return holds_calls(cells) or holds_deals(cells)


def _with_numbers_marked(sheet: Sheet) -> Sheet:
    """Rename a column `Hand` as `Hand n°` if it only numbers the deals, so that they aren't taken for calls."""
    headings = [
        f"{heading} n°"
        if name_of(heading) == "hand" and all(len(str(cell)) <= HAND_SIZE for cell in filled_cells(sheet, place))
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
    headings: dict[tuple[str, int], str] = {}
    cells: dict[RowLabel, tuple[dict[tuple[str, int], object], list[object]]] = {}
    for sheet in sheets:
        names = [name if (name := name_of(heading)) and name != "note" else heading for heading in sheet.headings]
        keys = [(name, names[:place].count(name)) for place, name in enumerate(names)]
        for key, heading in zip(keys, sheet.headings, strict=True):
            # Where the sheets' words for a column differ, it gets its English name.
            headings[key] = heading if headings.get(key, heading) == heading else key[0]
        for number, row in sheet.rows.items():
            cells[f"{number} ({sheet.names[0]})"] = dict(zip(keys, row, strict=False)), row[len(keys) :]
    rows = {label: [*(own.get(key, "") for key in headings), *beyond] for label, (own, beyond) in cells.items()}
    return Sheet(list(headings.values()), rows, tuple(sheet.names[0] for sheet in sheets))


def _with_headings_and_rows(sheets: Collection[Sheet]) -> list[Sheet]:
    """Those of a file's sheets that hold a table. Having none is refused, with the cause."""
    if filled := [sheet for sheet in sheets if sheet.headings and sheet.rows]:
        return filled
    if any(sheet.headings for sheet in sheets):
        raise NotationError("There are no rows under the headings.")
    if any(sheet.rows for sheet in sheets):
        message = marked("The headings must come after at most {limit:,} rows of titles. {cause}")
        raise NotationError(message, limit=MAX_TITLE_ROWS, cause=NotationError(NO_HEADINGS))
    raise NotationError(NO_HEADINGS)


def sheet_in(path: Path, content: bytes | None = None) -> Sheet:
    """Read the table of calls or of deals in a file. With its `content`, the path only names it."""
    try:
        sheets = sheets_in(read_at_most(path, _MAX_FILE_BYTES) if content is None else content, _is_header)
        table = _joined(_with_headings_and_rows(sheets.values()))
    except (OSError, NotationError) as error:
        raise NotationError("Cannot read {path}: {cause}", path=path, cause=cause_of(error)) from None
    if unread := ", ".join(name for name in sheets if name and name not in table.names):
        notify(say("Sheets not read, since they are hidden or hold no rows of this table: {names}.", names=unread))
    return table


def _refuse_if_many(count: int, limit: int = MAX_REVIEWED) -> None:
    if count > limit:
        raise SettingError("A review takes at most {limit:,} deals. Split them into parts.", limit=limit)


def _source(rows: dict[RowLabel, RecordedDeal | str], columns_used: str = "") -> DealsToReview:
    """Tell of the deals that repeat, and give each player's name one spelling."""
    deals = {label: row.deal for label, row in rows.items() if isinstance(row, RecordedDeal)}
    # Rows that have only an auction may well be alike by chance.
    tell_of_repeats({label: (deal.hands, deal.moves) for label, deal in deals.items() if any(deal.hands)})
    # A player's name is spelt as it first was, whatever its case and accents later.
    spellings: dict[str, str] = {}
    for number, row in rows.items():
        if isinstance(row, RecordedDeal) and row.players:
            rows[number] = row._replace(players=tuple(spellings.setdefault(folded(name), name) for name in row.players))
    return DealsToReview(rows, columns_used)


def _both_plays(duel: Sheet) -> Sheet:
    """A duel's table as a table of deals: each row with the first player declaring, and then with the second."""
    plays: list[dict[str, object]] = []
    for row in duel.rows.values():
        cells = dict(zip(duel.headings, row, strict=False))
        first, second = cells.pop("played_first"), cells.pop("played_second")
        after = cells.pop("after_second", cells.get("after"))
        cells.pop("margin", None)
        plays.append(cells | {"played": first, "players": "first 1, second 1, first 2, second 2"})
        plays.append(cells | {"after": after, "played": second, "players": "second 1, first 1, second 2, first 2"})
    return Sheet([*plays[0]], {number: [*play.values()] for number, play in enumerate(plays, 1)}, duel.names)


def source_in(sheet: Sheet, rules: Rules, lang: str, limit: int = MAX_REVIEWED) -> DealsToReview:
    """Read the deals of a table of deals, or of a duel's table."""
    if holds_calls(sheet.headings):
        raise NotationError(TABLE_OF_CALLS)
    if not holds_deals(sheet.headings):
        raise NotationError("A table of deals has the columns after and played, or after and the seats' hands.")
    if (
        sheet.rows
        and {"after", "played_first", "played_second"} <= {*sheet.headings}
        and "played" not in sheet.headings
    ):
        sheet = _both_plays(sheet)
    _refuse_if_many(len(sheet.rows), limit)
    columns = Columns.of(sheet, lang)
    return _source(records_in(columns, rules), columns.used)


def read_source(deals: object, rules: Rules, lang: str) -> DealsToReview:
    """Read the deals of a file, of a frame, or of one `Deal` or several."""
    if isinstance(deals, str | os.PathLike):
        return source_in(sheet_in(as_path(deals)), rules, lang)
    if hasattr(deals, "columns") and hasattr(deals, "notna"):
        _refuse_if_many(len(deals))  # type: ignore[arg-type]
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
    """Give a notice for each row that could not be read, and refuse a source without rows."""
    if not source.rows:
        raise SettingError("There are no deals to review.")
    for problem in source.problems:
        notify(problem)
