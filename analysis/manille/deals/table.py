"""The table of deals: the one record of play, as people type it and as the product writes it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from manille.deals.columns import Columns, names_in, score_in
from manille.game.cards import SEATS, SOUTH, by_tricks, dotted, with_letters
from manille.game.deal import DealState, read_deal
from manille.game.rules import Rules, rules_name
from manille.game.standing import Standing, read_standing
from manille.storage.formats import as_csv
from manille.storage.rules_file import rules_in_line, rules_line
from manille.storage.sheets import Sheet
from manille.text.errors import IllegalError, ManilleError, NotationError
from manille.text.language import ENGLISH, marked, say
from manille.text.notices import notify
from manille.text.reading import folded

TABLE_FORMAT = 1
_NAMES = ("after", "played", *SEATS, "score", "carried", "players", "rules", "points", "result", "format")
_LONGEST_NAME = 40
_YES, _NO = (
    ("true", "yes", "1", "x", "vrai", "oui", "waar", "ja"),
    ("false", "no", "0", "-", "faux", "non", "onwaar", "nee"),
)


class RecordedDeal(NamedTuple):
    deal: DealState
    players: tuple[str, ...] | None = None  # by seat


def holds_deals(headings: Iterable[object]) -> bool:
    names = names_in(headings)
    return "hand" not in names and "after" in names and bool(names & {"played", *SEATS})


def deal_columns(sheet: Sheet, lang: str) -> Columns:
    if not holds_deals(sheet.headings):
        raise NotationError("A table of deals has the columns after and played, or after and the seats' hands.")
    return Columns.of(sheet, _NAMES, lang)


def _number_in(name: str, cell: object) -> float:
    try:
        return float(str(cell).replace("−", "-").replace(",", "."))
    except ValueError:
        raise NotationError("{name} takes a number, not '{cell:.40}'.", name=name, cell=str(cell)) from None


def _standing_in(cells: Mapping[str, Any], rules: Rules) -> Standing:
    if (word := folded(str(cells.get("carried", False))).removesuffix(".0")) not in _YES + _NO:
        raise NotationError("carried takes True or False, not {value!r}.", value=cells["carried"])
    standing = read_standing(None, None, word in _YES, SOUTH, rules)
    try:
        return read_standing(score_in(cells.get("score")), None, standing.carried, SOUTH, rules)
    except ManilleError as error:
        notify(say("{cause} The row is graded on points alone.", cause=error))
    return standing


def _players_in(cell: object) -> tuple[str, ...] | None:
    text = unicodedata.normalize(
        "NFC", cell if isinstance(cell, str) else ",".join(map(str, cell)) if isinstance(cell, Iterable) else str(cell)
    )
    for between in (r"[,;/|\n]", r"\s[-–]\s", r"\s", "-"):
        if len(names := [" ".join(name.split()) for name in re.split(between, text) if name.strip()]) > 1:
            break
    if (
        len(names) == len(SEATS)
        and max(map(len, names)) <= _LONGEST_NAME
        and len(set(map(folded, names))) == len(SEATS)
    ):
        return tuple(names)
    message = marked(
        "players takes four different names of up to {limit} letters, with commas between them, not '{cell:.60}'. "
        "The row counts for its seats."
    )
    notify(say(message, limit=_LONGEST_NAME, cell=text))
    return None


def _check_outcome(cells: Mapping[str, Any], deal: DealState) -> None:
    for name, counted in (("points", deal.points), ("result", deal.result)):
        if name in cells and deal.turn is not None:
            notify(say("The cards stop early, so {name} cannot be checked.", name=name))
        elif name in cells and _number_in(name, cells[name]) != counted:
            raise IllegalError(
                "{name} is given as {given}, but the cards make it {counted} for the declarers.",
                name=name,
                given=cells[name],
                counted=counted,
            )


def _record_in(cells: Mapping[str, Any], rules: Rules, lang: str) -> RecordedDeal:
    if "format" in cells:
        if _number_in("format", cells["format"]) != TABLE_FORMAT:
            raise NotationError(
                "It has format {found}, and this release reads {known}.", found=cells["format"], known=TABLE_FORMAT
            )
        # The product writes English letters.
        lang = ENGLISH
    if "rules" in cells:
        asked, rules = rules, rules_in_line(str(cells["rules"]))
        if asked not in (rules, Rules()):
            notify(say("It is read under its own rules, {rules}.", rules=rules_name(rules)))
    if "after" not in cells and cells.keys().isdisjoint({"played", *SEATS}):
        raise NotationError("It has neither calls nor cards.")
    deal = read_deal([cells.get(seat) for seat in SEATS], cells.get("after", ""), cells.get("played", ""), rules, lang)
    _check_outcome(cells, deal := replace(deal, standing=_standing_in(cells, rules)))
    return RecordedDeal(deal, _players_in(cells["players"]) if "players" in cells else None)


def records_in(columns: Columns, rules: Rules, lang: str) -> dict[int, RecordedDeal | str]:
    """By row: its deal, or what is wrong with it."""
    return columns.read_rows(lambda cells: _record_in(cells, rules, lang))


def record_row(record: RecordedDeal) -> dict[str, object]:
    deal, score = record.deal, record.deal.standing.score
    return {
        "after": str(deal.auction),
        "played": by_tricks(deal.played),
        **{seat: dotted(hand) if hand else None for seat, hand in zip(SEATS, deal.hands, strict=True)},
        # A spreadsheet takes 10-12 for a date, but leaves a longer dash alone.
        "score": score and "{}–{}".format(*score),
        "carried": deal.standing.carried,
        "players": record.players and ", ".join(record.players),
        "rules": rules_line(deal.rules),
        "points": None if deal.turn is not None else deal.points,
        "result": deal.result,
        "format": TABLE_FORMAT,
    }


def rows_csv(rows: Iterable[dict[str, object]], *, first: bool = True) -> bytes:
    """The `first` rows come with the headings, and the byte-order mark that makes Excel read them as UTF-8."""
    # A spreadsheet that saves in Windows-1252 would turn the symbols into question marks.
    text = as_csv([row | {"played": with_letters(str(row["played"]))} for row in rows])
    return text.encode("utf-8-sig") if first else text.partition("\n")[2].encode()


def table_csv(records: Iterable[RecordedDeal]) -> bytes:
    return rows_csv(map(record_row, records))
