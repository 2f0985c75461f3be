"""The table of calls, which has a row for each hand and the call that was made with it."""

import re
from dataclasses import replace
from typing import NamedTuple

from manille.deals.cells import Names, auctions_in, disagreement, names_in, rules_in, seat_in, standing_in
from manille.deals.columns import Cells, Columns, tell_of_repeats
from manille.game.auction import PASS, Auction
from manille.game.question import Question
from manille.game.rules import Rules
from manille.notation.calls import read_calls
from manille.notation.questions import call_question
from manille.notation.seating import WHO, PlayerLike, described_seats
from manille.storage.sheets import RowLabel
from manille.text.errors import IllegalError, NotationError
from manille.text.reading import folded

_BETWEEN_FACTS = re.compile(rf"\s*(?:[;|\n]|,(?=\s*(?:{WHO})\s))\s*")


class RecordedCall(NamedTuple):
    """A decision of the auction, with the call that was made and the people at the table, as far as they are given."""

    question: Question
    call: str | None
    players: Names
    described: tuple[tuple[str, PlayerLike], ...]  # seats or sides, each with who sits there


def _calls_before(cells: Cells, names: Names, rules: Rules, has_after: bool) -> Auction:
    """The auction up to a row's decision. Where the table has a column `after`, other cells may only confirm it."""
    auction, *others = auctions_in(cells, names, rules)
    seat = seat_in(cells, "seat", names)
    while seat not in (None, auction.seat) and PASS in auction.choices:
        auction = auction.then(PASS)
    is_as_told = not has_after or list(auction.calls) == read_calls(cells.get("after", ""))
    if not is_as_told or (seat is not None and (seat != auction.seat or not auction.choices)):
        raise disagreement(cells)
    if others:
        raise NotationError("The answer depends on who doubled. Give his seat instead of a mark.")
    return auction


def _recorded_call(row: Cells, columns: Columns, usual: Rules) -> RecordedCall:
    cells = dict(row)
    calls, described = read_calls(cells.pop("call", "")), described_seats(cells.get("players"))
    # Beside the very call that named it, the contract is no earlier call.
    if calls == read_calls(cells.get("contract", "")):
        cells.pop("contract", None)
    rules, names = rules_in(cells, usual), None if described else names_in(cells, columns.lang)
    # The calls before it tell whose hand it is, wherever the dealer sat.
    if "after" in columns.places and not (names or described or "given" in cells):
        cells.pop("dealer", None)
    auction, given = _calls_before(cells, names, rules, "after" in columns.places), cells.get("given", ())
    facts = _BETWEEN_FACTS.split(folded(given)) if isinstance(given, str) else given
    question = call_question(cells.get("hand", ""), auction.calls, facts, rules, columns.lang)
    if calls and (len(calls) > 1 or calls[0] not in question.choices):
        raise IllegalError(
            "'{call}' was not a possible call here. The possible calls were {choices}.",
            call=" ".join(calls),
            choices=", ".join(question.choices),
        )
    question = replace(question, standing=standing_in(cells, question.seat, rules))
    return RecordedCall(question, calls[0] if calls else None, names, described)


def calls_in(columns: Columns, rules: Rules) -> dict[RowLabel, RecordedCall | str]:
    """Read each row's call, or else what is wrong with the row."""
    rows = columns.read_rows(lambda cells: _recorded_call(cells, columns, rules))
    tell_of_repeats({label: (row.question, row.call) for label, row in rows.items() if not isinstance(row, str)})
    return rows
