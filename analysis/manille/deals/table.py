"""The table of deals, which has a row for each deal played: reading it as people type it, and writing it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from manille.deals.columns import TRICKS, Columns, filled_cells, names_in, places_of, reads, with_score
from manille.game.cards import SEATS, SOUTH, by_tricks, with_letters
from manille.game.deal import DealState
from manille.game.rules import Rules, rules_name
from manille.game.standing import Standing
from manille.notation.cards import read_hand
from manille.notation.deals import read_deal
from manille.notation.standing import read_standing
from manille.storage.formats import as_csv
from manille.storage.rules_file import rules_in_line, rules_line
from manille.storage.sheets import RowLabel, Sheet
from manille.text.errors import IllegalError, NotationError
from manille.text.language import ENGLISH, marked, say
from manille.text.notices import notify
from manille.text.reading import as_text, folded

TABLE_FORMAT = 1
_NAMES = ("after", "played", *SEATS, "score", "carried", "players", "rules", "points", "result", "format")
# Without a column `after`, one of these is the auction.
_FOR_AFTER = ("call", "contract")
_LONGEST_NAME = 40
# Signs of a hand, even a mistyped one, that a player's name lacks.
_HAND_SIGNS = re.compile(r"[789♠♥♦♣]|10|(\..*){3}|(\b\w\w\b.*){4}")
_YES, _NO = (
    ("true", "yes", "1", "x", "vrai", "oui", "waar", "ja"),
    ("false", "no", "0", "-", "faux", "non", "onwaar", "nee"),
)


class RecordedDeal(NamedTuple):
    """A deal that was played, as far as it was written down, and the players' names if they are known."""

    deal: DealState
    players: tuple[str, ...] | None = None  # by seat


def holds_deals(headings: Iterable[object]) -> bool:
    names = names_in(headings)
    return "hand" not in names and bool(names & {"after", *_FOR_AFTER}) and bool(names & {"played", TRICKS[0], *SEATS})


def deal_places(sheet: Sheet) -> dict[str, int]:
    if not holds_deals(sheet.headings):
        raise NotationError("A table of deals has the columns after and played, or after and the seats' hands.")
    places = places_of(sheet.headings, _NAMES)
    if "after" not in places:
        after, *others = places_of(sheet.headings, _FOR_AFTER).values()
        if others:
            raise NotationError("There are two columns for '{name}'. Rename one of them.", name="after")
        places = {"after": after} | places
    # Beside a column `played` that is full, a heading such as 1 or T1 means something else.
    if "played" not in places or len(list(filled_cells(sheet, places["played"]))) < len(sheet.rows):
        places |= places_of(sheet.headings, TRICKS)
    return places


def _number_in(name: str, cell: object) -> float:
    try:
        return float(str(cell).replace("−", "-").replace(",", "."))
    except ValueError:
        raise NotationError("{name} takes a number, not '{cell:.40}'.", name=name, cell=str(cell)) from None


def _standing_in(cells: Mapping[str, Any], rules: Rules) -> Standing:
    if (word := folded(str(cells.get("carried", False))).removesuffix(".0")) not in _YES + _NO:
        raise NotationError("carried takes True or False, not {value!r}.", value=cells["carried"])
    return with_score(lambda score: read_standing(score, None, word in _YES, SOUTH, rules), cells.get("score"))


def players_in(cell: object) -> tuple[str, ...] | None:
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


def _is_name(cell: object, lang: str) -> bool:
    has_letters = isinstance(cell, str) and any(map(str.isalpha, cell))
    return has_letters and not _HAND_SIGNS.search(str(cell)) and not reads(lambda hand: read_hand(hand, lang), cell)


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
    if cells.keys().isdisjoint({"after", "played", *TRICKS, *SEATS}):
        raise NotationError("It has neither calls nor cards.")
    hands, players = [cells.get(seat) for seat in SEATS], cells.get("players")
    seated = [cell for cell in hands if cell is not None]
    if players is None and seated and all(_is_name(cell, lang) for cell in seated):
        hands, players = [None] * len(SEATS), seated
    tricks = " ".join(f"{trick}: {as_text(cells[trick])}" for trick in TRICKS if trick in cells)
    deal = read_deal(hands, cells.get("after", ""), cells.get("played", tricks), rules, lang)
    _check_outcome(cells, deal := replace(deal, standing=_standing_in(cells, rules)))
    return RecordedDeal(deal, None if players is None else players_in(players))


def records_in(columns: Columns, rules: Rules, lang: str) -> dict[RowLabel, RecordedDeal | str]:
    """By row: its deal, or what is wrong with it."""
    return columns.read_rows(lambda cells: _record_in(cells, rules, lang))


def record_row(record: RecordedDeal) -> dict[str, object]:
    deal, score = record.deal, record.deal.standing.score
    return {
        "after": str(deal.auction),
        "played": by_tricks(deal.as_written.played),
        **dict(zip(SEATS, deal.as_written.hands, strict=True)),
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
