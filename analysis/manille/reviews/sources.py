"""What a review is given: deals, a frame or a file."""

import itertools
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from manille.deals.columns import names_in
from manille.deals.deal import Deal, state_of
from manille.deals.table import RecordedDeal, deal_columns, holds_deals, records_in
from manille.game.rules import Rules
from manille.storage.sheets import Sheet, read_sheet
from manille.text.errors import NotationError, SettingError
from manille.text.language import marked
from manille.text.reading import folded

MAX_REVIEWED = 5_000
_NO_HEADINGS = marked(
    "No column is headed 'hand'. A table of calls has the columns hand, after (optional) and call (optional); "
    "a table of deals has after and played."
)


class Source(NamedTuple):
    rows: dict[int, RecordedDeal | str]
    columns_used: str = ""


def _is_header(cells: Sequence[str]) -> bool:
    return "hand" in names_in(cells) or holds_deals(cells)


def sheet_in(path: Path, content: bytes | None = None) -> Sheet:
    """A table of calls or of deals. With its `content`, the path only names it."""
    return read_sheet(path, _is_header, NotationError(_NO_HEADINGS), content)


def _refuse_if_many(count: int) -> None:
    if count > MAX_REVIEWED:
        raise SettingError("A review takes at most {limit:,} deals. Split them into parts.", limit=MAX_REVIEWED)


def _with_one_spelling(rows: dict[int, RecordedDeal | str]) -> dict[int, RecordedDeal | str]:
    """A player's name is spelt as it first was, whatever its case and accents later."""
    spellings: dict[str, str] = {}
    for number, row in rows.items():
        if isinstance(row, RecordedDeal) and row.players:
            rows[number] = row._replace(players=tuple(spellings.setdefault(folded(name), name) for name in row.players))
    return rows


def source_in(sheet: Sheet, rules: Rules, lang: str) -> Source:
    if "hand" in names_in(sheet.headings):
        raise NotationError(
            "With a column 'hand' this is a table of calls, which analyse_many and manille review grade."
        )
    _refuse_if_many(len(sheet.rows))
    columns = deal_columns(sheet, lang)
    return Source(_with_one_spelling(records_in(columns, rules, lang)), columns.used)


def read_source(deals: object, rules: Rules, lang: str) -> Source:
    if isinstance(deals, str | os.PathLike):
        return source_in(sheet_in(Path(deals)), rules, lang)
    if hasattr(deals, "columns") and hasattr(deals, "notna"):
        _refuse_if_many(len(deals))  # type: ignore[arg-type]
        return source_in(Sheet.of_frame(deals), rules, lang)
    listed: list[Any] = list(itertools.islice(deals, MAX_REVIEWED + 1)) if isinstance(deals, Iterable) else [deals]
    _refuse_if_many(len(listed))
    for deal in listed:
        if not isinstance(deal, Deal):
            raise SettingError(
                "A review takes a Deal, several, a DataFrame or a file, not {kind}.", kind=type(deal).__name__
            )
        if rules not in (deal.rules, Rules()):
            raise SettingError("A Deal keeps its own rules: give rules= to the Deal, and not to its review.")
    return Source({number: RecordedDeal(state_of(deal)) for number, deal in enumerate(listed, 1)})
