"""The table of deals, which has a row for each deal played: reading it as people type it, and writing it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from manille.deals.cells import (
    Names,
    auctions_in,
    disagreement,
    names_in,
    rules_in,
    seats_hold_names,
    standing_in,
)
from manille.deals.columns import TRICKS, Cells, Columns
from manille.game.auction import Auction
from manille.game.cards import SEATS, SOUTH, by_tricks, with_letters
from manille.game.deal import DealState
from manille.game.rules import Rules
from manille.notation.calls import read_auction
from manille.notation.deals import read_deal
from manille.storage.formats import as_csv
from manille.storage.rules_file import rules_line
from manille.storage.sheets import RowLabel
from manille.text.errors import IllegalError, NotationError
from manille.text.language import ENGLISH, figure, say
from manille.text.notices import notify
from manille.text.reading import as_text

TABLE_FORMAT = 1


class RecordedDeal(NamedTuple):
    """A deal that was played, as far as it was written down, and the players' names if they are known."""

    deal: DealState
    players: Names = None


def _number_in(name: str, cell: object) -> float:
    try:
        return float(str(cell).replace("−", "-").replace(",", "."))
    except ValueError:
        raise NotationError("{name} takes a number, not '{cell:.40}'.", name=name, cell=str(cell)) from None


def _check_outcome(cells: Cells, deal: DealState) -> None:
    """Refuse a row whose points or result are not what its cards make them."""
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


def _other_auctions(cells: Cells, deal: DealState, fitting: list[Auction]) -> tuple[Auction, ...]:
    """The other auctions that fit the row or that it lists, which differ from the deal's only in who doubled."""
    listed = [read_auction(calls, deal.rules) for calls in str(cells.get("or_after", "")).split("/") if calls]
    others = [auction.finished() if deal.history else auction for auction in (*fitting, *listed)]
    if len({(each.namer, each.contract, each.doublings, bool(each.choices)) for each in (deal.auction, *others)}) > 1:
        raise disagreement(cells)
    return tuple(others)


def _record_in(cells: Cells, rules: Rules, lang: str) -> RecordedDeal:
    if "format" in cells:
        if _number_in("format", cells["format"]) != TABLE_FORMAT:
            raise NotationError(
                "It has format {found}, and this release reads {known}.", found=cells["format"], known=TABLE_FORMAT
            )
        # The product writes English letters.
        lang = ENGLISH
    if cells.keys().isdisjoint({"after", "call", "contract", "played", *TRICKS, *SEATS}):
        raise NotationError("It has neither calls nor cards.")
    if "given" in cells:
        raise NotationError(
            "Facts under 'given' are for a table of calls. In a deal, each seat knows only what it saw."
        )
    rules, names = rules_in(cells, rules), names_in(cells, lang)
    hands = None if seats_hold_names(cells, lang) else [cells.get(seat) for seat in SEATS]
    tricks = " ".join(f"{trick}: {as_text(cells[trick])}" for trick in TRICKS if trick in cells)
    auction, *others = auctions_in(cells, names, rules)
    deal = read_deal(hands, auction.calls, cells.get("played", tricks), rules, lang)
    deal = replace(deal, standing=standing_in(cells, SOUTH, rules), other_auctions=_other_auctions(cells, deal, others))
    _check_outcome(cells, deal)
    return RecordedDeal(deal, names)


def records_in(columns: Columns, rules: Rules) -> dict[RowLabel, RecordedDeal | str]:
    """Read each row's deal, or else what is wrong with the row."""
    return columns.read_rows(lambda cells: _record_in(cells, rules, columns.lang))


def record_row(record: RecordedDeal) -> dict[str, object]:
    """A deal as a row of a table of deals, which reads back the same."""
    deal, score, manches = record.deal, record.deal.standing.score, record.deal.standing.manches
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
        "or_after": " / ".join(map(str, deal.other_auctions)) or None,
        "manches": manches and "{}–{}".format(*manches),
    }


def rows_csv(rows: Iterable[dict[str, object]], *, first: bool = True, separator: str = ",") -> bytes:
    """Write rows as CSV. The `first` get the headings, and the byte-order mark that makes Excel read UTF-8."""
    # A spreadsheet that saves in Windows-1252 would turn the symbols into question marks.
    text = as_csv([row | {"played": with_letters(str(row["played"]))} for row in rows], separator)
    return text.encode("utf-8-sig") if first else text.partition("\n")[2].encode()


def table_csv(records: Iterable[RecordedDeal]) -> bytes:
    """A table of deals for a spreadsheet. Where the decimal sign is a comma, Excel splits columns at semicolons."""
    return rows_csv(map(record_row, records), separator=";" if "," in figure("{:.1f}", 0) else ",")
