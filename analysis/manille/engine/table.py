"""Many deals being played in lock-step."""

from dataclasses import dataclass

import numpy as np

from manille.game.cards import bit
from manille.game.history import History
from manille.game.rules import Rules, first_leader
from manille.kernels import table as rows
from manille.kernels.compiler import Array, aligned_empty
from manille.kernels.duties import Laws
from manille.kernels.lanes import LANES
from manille.kernels.table import PLAYERS, PUBLIC_ROWS


def _groups(size: int) -> int:
    return -(-size // LANES)


def _padded(words: Array | int, size: int) -> Array:
    """With zeros up to a whole group of lanes. Those columns hold no cards, and play none."""
    if np.shape(words)[-1:] == (_groups(size) * LANES,):
        return np.require(words, np.uint32, ["C", "W"])
    padded = np.empty((*np.shape(words)[:-1], _groups(size) * LANES), np.uint32)
    padded[..., :size], padded[..., size:] = words, 0
    return padded


def as_dealt(rules: Rules, hands: Array, contracts: Array | int, namers: Array | int, luck: Array) -> rows.Dealt:
    """`hands` is [seat, deal]; `luck` is 32 random bits a deal."""
    size = len(luck)
    return rows.Dealt(
        _padded(hands, size), _padded(contracts, size), _padded(namers, size), _padded(luck, size), first_leader(rules)
    )


@dataclass
class Table:
    """`size` deals at the same turn. `manille.kernels.table` describes the arrays."""

    rules: Rules
    size: int
    hands: Array
    public: Array
    turn: int = 0
    # The cards played through `play`, a row a turn.
    played: tuple[Array, ...] = ()

    @classmethod
    def bare(cls, rules: Rules, size: int) -> "Table":
        """Room for `size` deals, with nothing written in it."""
        hands = aligned_empty((PLAYERS, _groups(size) * LANES), np.uint32)
        return cls(rules, size, hands, aligned_empty((_groups(size), PUBLIC_ROWS, LANES), np.uint32))

    @classmethod
    def start(cls, rules: Rules, hands: Array, contracts: Array | int, namers: Array | int, luck: Array) -> "Table":
        table = cls.bare(rules, len(luck))
        rows.set_table(as_dealt(rules, hands, contracts, namers, luck), 0, table.hands, table.public)
        return table

    @property
    def width(self) -> int:
        return int(self.hands.shape[1])

    @property
    def laws(self) -> Laws:
        return Laws(self.rules.trick_points, self.rules.beat_partner, self.rules.under_ruff)

    @property
    def own_hands(self) -> Array:
        """The hands of the players on turn."""
        return self.hands[self.turn % PLAYERS]  # type: ignore[no-any-return]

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
        return self.public[:, row].ravel()[: self.size]

    def blank_cards(self) -> Array:
        return np.zeros(self.width, np.uint32)

    def legal(self) -> Array:
        legal = self.blank_cards()
        rows.list_legal(self.own_hands, self.public, self.turn, self.laws, legal)
        return legal[: self.size]

    def play(self, cards: Array | int) -> None:
        self.played += (_padded(cards, self.size),)
        rows.play_cards(self.hands, self.public, self.turn, 0, self.width, self.played[-1], self.laws)
        self.turn += 1

    def copy(self) -> "Table":
        table = Table.bare(self.rules, self.size)
        table.hands[...], table.public[...], table.turn, table.played = self.hands, self.public, self.turn, self.played
        return table

    def copies(self, columns: Array) -> "Table":
        """A new table of the given deals, which may repeat. Spare lanes repeat the first deal."""
        table, padded = Table.bare(self.rules, len(columns)), _padded(columns, len(columns))
        rows.copy_columns(self.hands, self.public, padded, table.hands, table.public)
        table.turn, table.played = self.turn, tuple(cards.take(columns) for cards in self.played)
        return table


def table_at(history: History, hands: Array, luck: Array) -> Table:
    """The deals `hands` [seat, deal], with the history's cards played."""
    table = Table.start(history.auction.rules, hands, history.contract, history.auction.namer, luck)
    for card in history.played:
        table.play(bit(card))
    return table
