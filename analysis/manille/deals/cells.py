"""What a row says of the rules, the score, the people and the auction, in a table of calls as in a table of deals."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from manille.deals.columns import Cells
from manille.game.auction import COINCHE, PASS, SURCOINCHE, Auction
from manille.game.cards import CONTRACTS, EAST, NOBODY, NORTH, SEATS, SOUTH, WEST
from manille.game.rules import Rules, rules_name
from manille.game.standing import Standing
from manille.notation.calls import read_auction, read_calls
from manille.notation.cards import read_hand
from manille.notation.standing import read_standing, two_numbers
from manille.storage.rules_file import rules_in_line
from manille.text.errors import IllegalError, NotationError
from manille.text.language import say
from manille.text.notices import notify
from manille.text.reading import folded, reads
from manille.text.vocabulary import CALL_WORDS, MARK_WORDS, SEAT_LETTERS, SEAT_WORDS, SIDE_WORDS

# The four players' names by seat, if a row gives them.
Names = tuple[str, ...] | None

_LONGEST_NAME = 40
# Signs of a hand, even a mistyped one, that a player's name lacks.
_HAND_SIGNS = re.compile(r"[789♠♥♦♣]|10|(\..*){3}|(\b\w\w\b.*){4}")
_DATE = re.compile(r"[0-9]{1,4}[-/. ]([^\W\d_]{3,}\.?|[0-9]{1,2}[-/.][0-9]{2,4}).*|[^\W\d_]{3,}\.?[- ][0-9]{1,4}")
_WHO_MAY = {"namer": (SOUTH, NORTH), COINCHE: (WEST, EAST), SURCOINCHE: (SOUTH, NORTH), "dealer": (SOUTH,)}


def _word_in(cell: object) -> str:
    """A cell as a folded word, for looking it up."""
    # Pandas turns a column of 0 and 1 into floats as soon as one cell is blank.
    return folded(str(cell)).removesuffix(".0")


def rules_in(cells: Cells, usual: Rules) -> Rules:
    """The row's own rules, or else the `usual` ones."""
    own = cells.get("rules", usual)
    rules = own if isinstance(own, Rules) else rules_in_line(str(own))
    if usual not in (rules, Rules()):
        notify(say("It is read under its own rules, {rules}.", rules=rules_name(rules)))
    return rules


def standing_in(cells: Cells, seat: int, rules: Rules) -> Standing:
    """The score, the manches and a carried tie in a row, whose pairs give this seat's side first."""
    if not (carried := MARK_WORDS.get(_word_in(cells.get("carried", False)))):
        raise NotationError("carried takes True or False, not {value!r}.", value=cells["carried"])
    for pair in (cells.get("score"), cells.get("manches")):
        if not two_numbers(pair) and _DATE.fullmatch(str(pair)):
            raise NotationError(
                "The score '{cell}' is a date: a spreadsheet turns 10-12 into one. Type it again as '10-12, "
                "with the apostrophe.",
                cell=pair,
            )
    return read_standing(cells.get("score"), cells.get("manches"), carried == "yes", seat, rules)


def _as_text(cell: object) -> str:
    """A cell of names as text, since in a frame it may be a list."""
    return ", ".join(map(str, cell)) if isinstance(cell, Iterable) and not isinstance(cell, str) else str(cell)


def players_in(cell: object) -> Names:
    """The four different names in a cell, or None if it holds anything else."""
    text = unicodedata.normalize("NFC", _as_text(cell))
    for between in (r"[,;/|\n]", r"\s[-–]\s", r"\s", "-"):
        if len(names := [" ".join(name.split()) for name in re.split(between, text) if name.strip()]) > 1:
            break
    are_four = len(names) == len(SEATS) and max(map(len, names)) <= _LONGEST_NAME
    return tuple(names) if are_four and len(set(map(folded, names))) == len(SEATS) else None


def seats_hold_names(cells: Cells, lang: str) -> bool:
    """Whether the cells under south, west, north and east are names, and not hands."""

    def is_name(cell: object) -> bool:
        has_letters = isinstance(cell, str) and any(map(str.isalpha, cell))
        return has_letters and not _HAND_SIGNS.search(str(cell)) and not reads(lambda hand: read_hand(hand, lang), cell)

    seated = [cells[seat] for seat in SEATS if seat in cells]
    return "players" not in cells and bool(seated) and all(map(is_name, seated))


def names_in(cells: Cells, lang: str) -> Names:
    """The players' names, from the column `players` or from under the seats."""
    written = cells.get("players")
    if seats_hold_names(cells, lang):
        written = [cells[seat] for seat in SEATS if seat in cells]
    if written is None:
        return None
    if not (names := players_in(written)):
        raise NotationError(
            "players takes four different names of up to {limit} letters, with commas between them, not '{cell:.60}'.",
            limit=_LONGEST_NAME,
            cell=_as_text(written),
        )
    return names


def seat_in(cells: Cells, column: str, names: Names) -> int | None:
    """The seat that a cell gives by its name, its letter or its player's name; None if the cell is blank."""
    if column not in cells:
        return None
    seats = {word: SEATS.index(seat) for word, seat in (SEAT_WORDS | SEAT_LETTERS).items()}
    seats |= {folded(name): seat for seat, name in enumerate(names or ())}
    if (seat := seats.get(_word_in(cells[column]))) is None:
        raise NotationError(
            "'{cell:.40}' under {column} is neither a seat nor one of the row's players.",
            cell=str(cells[column]),
            column=column,
        )
    if seat not in _WHO_MAY.get(column, [seat]):
        raise IllegalError(
            "{seat} cannot stand under {column}. Seats count from the dealer, who is South: "
            "he and North name and surcoinche, and West and East coinche.",
            seat=SEATS[seat].title(),
            column=column,
        )
    return seat


def _doublers_in(cells: Cells, call: str, names: Names) -> Collection[int]:
    """The seats that may have made this double, going by its column: `[NOBODY]` for a no, and `[]` for a blank."""
    if (word := _word_in(cells.get(call, ""))) not in map(folded, names or ()):
        if (call, word) == (SURCOINCHE, "n"):
            raise NotationError("'N' under surcoinche could be North or no. Write it out.")
        if MARK_WORDS.get(word) == "no" or CALL_WORDS.get(word) == PASS:
            return [NOBODY]
        if word in MARK_WORDS or word in SIDE_WORDS or CALL_WORDS.get(word) == call:
            return _WHO_MAY[call]
    return [] if (seat := seat_in(cells, call, names)) is None else [seat]


def _with_double(auction: Auction, call: str, seats: Collection[int]) -> list[Auction]:
    """Each way for the auction to go on until one of the `seats` has made this double.

    If the double can't come next, or nobody is to make it, the auction is kept only if it already agrees.
    """
    if call not in auction.choices or NOBODY in seats:
        return [auction] if auction.doublers[call == SURCOINCHE] in seats else []
    return [auction.then(call)] * (auction.seat in seats) + _with_double(auction.then(PASS), call, seats)


def _calls_told(cells: Cells, namer: int | None) -> list[str]:
    """The calls that the cells spell out. If North named, the dealer's pass may have been left unsaid."""
    told = [read_calls(cells.get(name, "")) for name in ("contract", "call", "after")]
    fullest = max(told, key=len)
    # A cell may give only the start of the auction, or only its contract.
    if any(calls not in (fullest[: len(calls)], [call for call in fullest if call in CONTRACTS]) for calls in told):
        raise disagreement(cells)
    return [PASS, *fullest] if namer == NORTH and PASS not in fullest else fullest


def auctions_in(cells: Cells, names: Names, rules: Rules) -> list[Auction]:
    """Every auction that fits the row's calls, contract, namer and doubles. Several fit if it hides who doubled."""
    # A dealer other than South shows that the row counts its seats otherwise. Among unnamed players, a name can't.
    if names or _word_in(cells.get("dealer")) in SEAT_WORDS | SEAT_LETTERS:
        seat_in(cells, "dealer", names)
    namer = seat_in(cells, "namer", names)
    start = read_auction(_calls_told(cells, namer), rules)
    auctions = [start] if namer in (None, start.namer) else []
    # One column may serve for both doubles.
    if (word := _word_in(cells.get(COINCHE))) == "xx" or CALL_WORDS.get(word) == SURCOINCHE:
        cells = {SURCOINCHE: True, **cells, COINCHE: True}
    doublers = {call: _doublers_in(cells, call, names) for call in (COINCHE, SURCOINCHE)}
    if set(doublers[SURCOINCHE]) - {NOBODY}:
        doublers[COINCHE] = doublers[COINCHE] or _WHO_MAY[COINCHE]
    for call, seats in doublers.items():
        auctions = [way for auction in auctions for way in _with_double(auction, call, seats)] if seats else auctions
    if not auctions:
        raise disagreement(cells)
    return auctions


def disagreement(cells: Cells) -> IllegalError:
    """The error for a row whose cells about the auction cannot all be true."""
    names = ("after", "or_after", "call", "contract", "namer", COINCHE, SURCOINCHE, "seat")
    written = "; ".join(f"{name}: {cells[name]}" for name in names if name in cells)
    return IllegalError("No auction fits all of these cells: {cells:.200}.", cells=written)
