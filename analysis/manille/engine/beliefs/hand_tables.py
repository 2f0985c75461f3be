"""A seat's belief once few cards are hidden: every hand that each other seat may hold, with its likelihood.

It is carried from one of his decisions to the next. The hands that have become impossible go, and the others are
weighed by the new cards alone. That gives the same digits as starting afresh.
"""

import itertools
import math
import threading
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from manille.engine.beliefs.layouts import Knowledge
from manille.engine.beliefs.posterior import Deals
from manille.game.cards import HAND_SIZE, SEATS
from manille.kernels.arrays import Array
from manille.kernels.play.table import MEMBERS
from manille.kernels.reading.cards import MOST_KINDS
from manille.kernels.reading.hand_tables import (
    LAYOUTS,
    SQUARES,
    SUMS,
    TOTAL,
    HandTables,
    list_layouts,
    tabulate,
    weigh_kinds,
)
from manille.kernels.reading.likelihood import Reading
from manille.kernels.reading.subsets import NUMBERING_SHAPE, OpenCards

_SEATS = range(len(SEATS))
# Room for four seats at two tables: that of the assumed players, and the default one.
_MOST_CARRIED = 8


def open_cards(knowledge: Knowledge, own_seat: int) -> OpenCards:
    """Split each seat's possible cards into those that are his for sure, and those that another may hold too."""
    hidden = knowledge.hidden
    allowed = [
        hidden & ~barred if held.bit_count() < HAND_SIZE else 0
        for held, barred in zip(knowledge.held, knowledge.barred, strict=True)
    ]
    shared = 0
    for one, other in itertools.combinations(allowed, 2):
        shared |= one & other
    return OpenCards(
        tuple(held | own & ~shared for held, own in zip(knowledge.held, allowed, strict=True)),
        tuple(own & shared for own in allowed),
        tuple(seat for seat in _SEATS if seat != own_seat),
    )


def table_sizes(cards: OpenCards) -> list[int]:
    """Count, for each seat, the hands that he may hold. The player's own seat has none."""
    return [
        math.comb(cards.free[seat].bit_count(), HAND_SIZE - cards.held[seat].bit_count()) if seat in cards.seats else 0
        for seat in _SEATS
    ]


def _blank_tables(sizes: list[int]) -> HandTables:
    total = sum(sizes)
    return HandTables(
        (0, *itertools.accumulate(sizes)),
        np.empty(total, np.uint32),
        np.empty((MEMBERS, MOST_KINDS, total), np.float32),
        np.empty((MEMBERS, total), np.float32),
        np.empty((MEMBERS, total)),
        np.empty((len(SEATS), *NUMBERING_SHAPE), np.int32),
        np.zeros((len(SEATS), SUMS)),
    )


NO_TABLES = _blank_tables([0] * len(SEATS))


class _Carried(NamedTuple):
    """The tables of a seat's last decision, with what was known then."""

    played: list[int]
    cards: OpenCards
    tables: HandTables

    def leads_to(self, played: list[int], cards: OpenCards) -> bool:
        """Whether the play has gone on from here, and has only ruled hands out."""
        seats = zip(self.cards.held, self.cards.free, cards.held, cards.free, strict=True)
        is_within = all(
            held & ~was_free == was_held and not free & ~was_free for was_held, was_free, held, free in seats
        )
        return is_within and played[: len(self.played)] == self.played


class _LastDecisions(threading.local):
    """What a thread has tabulated most lately, oldest first."""

    def __init__(self) -> None:
        self.carried: dict[Hashable, _Carried] = {}


_LAST = _LastDecisions()


def fresh_tables(reading: Reading, cards: OpenCards) -> HandTables:
    """List every hand that each hidden seat may hold, and weigh it by all his calls and cards."""
    tabulate(reading, cards, NO_TABLES, 0, tables := _blank_tables(table_sizes(cards)))
    return tables


def carried_tables(reading: Reading, cards: OpenCards, reader: Hashable) -> HandTables:
    """Make the same tables as `fresh_tables`, from those of this reader's last decision if the play went on from it.

    `reader` names all that stays the same through a deal: the seat, his hand, the auction, and who is assumed.
    """
    played, earlier = reading.cards.cards.tolist(), _LAST.carried.pop(reader, None)
    if earlier and earlier.leads_to(played, cards):
        tabulate(reading, cards, earlier.tables, len(earlier.played), tables := _blank_tables(table_sizes(cards)))
    else:
        tables = fresh_tables(reading, cards)
    _LAST.carried[reader] = _Carried(played, cards, tables)
    if len(_LAST.carried) > _MOST_CARRIED:
        del _LAST.carried[next(iter(_LAST.carried))]
    return tables


def count_layouts(tables: HandTables, cards: OpenCards) -> int:
    return int(tables.sums[cards.seats[0], LAYOUTS])


def every_layout(tables: HandTables, cards: OpenCards) -> tuple[Array, Array]:
    """List each layout once [seat, layout], with its likelihoods [member, layout]."""
    count = count_layouts(tables, cards)
    hands, weights = np.array(cards.held, np.uint32)[:, None].repeat(count, axis=1), np.empty((MEMBERS, count))
    list_layouts(tables, cards, hands, weights)
    return hands, weights


def chances_of_kinds(tables: HandTables, cards: OpenCards, deals: Deals) -> list[list[float]]:
    """Find, for each seat, the chance that he is of each kind of player, over these deals."""
    weighted = np.ascontiguousarray(deals.hands), deals.weights, deals.tie_breaks
    weigh_kinds(tables, cards, weighted, posterior := np.zeros((len(SEATS), MOST_KINDS)))
    return (posterior / deals.weights.sum()).tolist()  # type: ignore[no-any-return]


def most_telling_first(tables: HandTables, cards: OpenCards) -> OpenCards:
    """Sort the hidden seats by how few effective layouts their own likelihoods leave."""
    sums = tables.sums.tolist()
    seats = sorted(cards.seats, key=lambda seat: sums[seat][TOTAL] ** 2 / sums[seat][SQUARES])
    return cards._replace(seats=tuple(seats))
