"""Many deals being played in lock-step."""

from dataclasses import dataclass

import numpy as np

from manille.game.cards import CONTRACTS, bit, suit_cards
from manille.game.history import History
from manille.game.rules import Rules, first_leader
from manille.kernels import table as rows
from manille.kernels.compiler import Array, aligned_empty
from manille.kernels.duties import Laws
from manille.kernels.table import PLAYERS, PUBLIC_ROWS

_CACHE_LINE_COLUMNS = 16
TRUMP_CARDS = np.array([suit_cards(contract) for contract in range(len(CONTRACTS))], np.uint32)


def laws_of(rules: Rules) -> Laws:
    return Laws(rules.trick_points, rules.beat_partner, rules.under_ruff)


def as_dealt(rules: Rules, hands: Array, contracts: Array | int, namers: Array | int, luck: Array) -> rows.Dealt:
    """`hands` is [seat, deal]; `luck` is 32 random bits a deal."""
    naming = np.empty((2, len(luck)), np.uint8)
    naming[0], naming[1] = contracts, namers
    return rows.Dealt(
        np.ascontiguousarray(hands), naming[0], naming[1], np.ascontiguousarray(luck), first_leader(rules)
    )


def empty_state(size: int) -> Array:
    # An odd number of cache lines a row keeps the rows from evicting each other.
    return aligned_empty(
        (PLAYERS + PUBLIC_ROWS, (-(-size // _CACHE_LINE_COLUMNS) | 1) * _CACHE_LINE_COLUMNS), np.uint32
    )


@dataclass
class Table:
    """`size` deals at the same turn. `manille.kernels.table` describes the rows."""

    rules: Rules
    size: int
    turn: int
    state: Array
    # The cards played through `play`, a row a turn.
    played: tuple[Array, ...] = ()

    @classmethod
    def start(cls, rules: Rules, hands: Array, contracts: Array | int, namers: Array | int, luck: Array) -> "Table":
        table = cls(rules, len(luck), 0, empty_state(len(luck)))
        rows.set_table(as_dealt(rules, hands, contracts, namers, luck), 0, table.hands, table.public)
        return table

    @property
    def hands(self) -> Array:
        return self.state[:PLAYERS]

    @property
    def public(self) -> Array:
        return self.state[PLAYERS:]

    @property
    def width(self) -> int:
        return int(self.state.shape[1])

    @property
    def laws(self) -> Laws:
        return laws_of(self.rules)

    @property
    def own_hands(self) -> Array:
        """The hands of the players on turn."""
        return self.state[self.turn % PLAYERS]  # type: ignore[no-any-return]

    @property
    def on_turn(self) -> Array:
        return (self.row(rows.LEADER) + self.turn) % PLAYERS  # type: ignore[no-any-return]

    @property
    def points(self) -> Array:
        return self.row(rows.POINTS)

    @property
    def tricks(self) -> Array:
        return self.row(rows.TRICKS)

    def row(self, row: int) -> Array:
        return self.public[row, : self.size]

    def blank_cards(self) -> Array:
        return np.zeros(self.width, np.uint32)

    def legal(self) -> Array:
        legal = self.blank_cards()
        rows.list_legal(self.own_hands, self.public, self.turn, self.laws, legal)
        return legal[: self.size]

    def play(self, cards: Array | int) -> None:
        padded = self.blank_cards()
        padded[: self.size] = cards
        rows.play_cards(self.hands, self.public, self.turn, 0, self.width, padded, self.laws)
        self.turn += 1
        self.played += (padded,)

    def copy(self) -> "Table":
        state = aligned_empty(self.state.shape, np.uint32)
        state[...] = self.state
        return Table(self.rules, self.size, self.turn, state, self.played)

    def copies(self, columns: Array) -> "Table":
        """A new table of the given deals, which may repeat."""
        state = empty_state(len(columns))
        state[:, len(columns) :] = 0
        for source, target in zip(self.state, state, strict=True):
            source.take(columns, out=target[: len(columns)], mode="clip")
        return Table(self.rules, len(columns), self.turn, state, tuple(cards.take(columns) for cards in self.played))


def table_at(history: History, hands: Array, luck: Array) -> Table:
    """The deals `hands` [seat, deal], with the history's cards played."""
    table = Table.start(history.auction.rules, hands, history.contract, history.auction.namer, luck)
    for card in history.played:
        table.play(bit(card))
    return table
