"""Many deals being played in lock-step."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from manille.engine.arrays import card_bits
from manille.engine.play.contracts import Contracts
from manille.game.auction import Auction
from manille.game.cards import SUIT_SIZE, Card, numbers_of
from manille.game.history import History
from manille.game.question import Question
from manille.game.rules import Rules, first_leader, total_points
from manille.game.standing import Standing
from manille.kernels.arrays import Array, aligned_empty
from manille.kernels.play import table as rows
from manille.kernels.play.duties import TrickRules
from manille.kernels.play.moves import play_cards
from manille.kernels.play.table import PLAYERS, PUBLIC_PLANES
from manille.kernels.play.view import list_legal
from manille.kernels.simd.lanes import LANES, PLANES


def _groups_of_lanes(size: int) -> int:
    return -(-size // LANES)


def _for_kernels(values: Array) -> Array:
    """The values as 32-bit words. An array that is read-only or strided would have the kernels compiled again."""
    words: Array = np.ascontiguousarray(values, np.uint32)
    return words if words.flags.writeable else words.copy()


def _padded(values: Array | int, size: int) -> Array:
    """The values, padded to a whole group of lanes. The spare columns hold no cards, and play none."""
    shape, width = getattr(values, "shape", ()), _groups_of_lanes(size) * LANES
    if shape[-1:] == (width,):
        return _for_kernels(np.asarray(values))
    padded: Array = np.zeros((*shape[:-1], width), np.uint32)
    padded[..., :size] = values
    return padded


def as_dealt(under: Contracts, hands: Array, tie_breaks: Array, lines: int = 1) -> rows.InitialDeals:
    """Lay deals out for the kernels, before their lead. `hands` is [seat, deal], and `tie_breaks` 32 bits a deal."""
    named = np.empty((3, lines, len(tie_breaks)), np.uint8)
    named[0], named[1], named[2] = under[1:]
    return rows.InitialDeals(
        _for_kernels(hands), named[0], named[1], named[2], _for_kernels(tie_breaks), first_leader(under.rules)
    )


def trick_rules(rules: Rules) -> TrickRules:
    return TrickRules(rules.trick_points, rules.beat_partner, rules.under_ruff)


def as_words(cards: Array) -> Array:
    """Turn sets of cards from planes [group, plane, lane] into a 32-bit word for each column."""
    words = np.empty(len(cards) * LANES, np.uint32)
    rows.to_words(np.ascontiguousarray(cards), words)
    return words


class DealContext(NamedTuple):
    """What all four players know of one deal before its first card: the auction, and the score in the match."""

    auction: Auction
    standing: Standing = Standing()
    number: int = 1  # to name it by


@dataclass
class _PublicRecord:
    """The public state of `size` deals that are at the same turn of play. `kernels.play.table` describes the arrays."""

    rules: Rules
    size: int
    public: Array
    turn: int
    played: tuple[Array, ...]  # a row a turn
    # For each deal. Without them, a player knows the auction, but no score.
    contexts: Sequence[DealContext] | None = field(default=None, kw_only=True)

    @property
    def width(self) -> int:
        """The number of columns, with the spare ones that fill the last group of lanes."""
        return len(self.public) * LANES

    @property
    def trick_rules(self) -> TrickRules:
        return trick_rules(self.rules)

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
        """One row of the public state, as a number or a set of cards for each deal."""
        if row < rows.NUMBERS:
            return self.public[:, row].astype(np.uint32).ravel()[: self.size]
        return as_words(self.public[:, row : row + PLANES])[: self.size]

    def words(self, cards: Array) -> Array:
        """Sets of cards in planes, as a word for each deal."""
        return as_words(cards)[: self.size]

    def cards_played(self, column: int) -> list[Card]:
        return [Card(int(cards[column]).bit_length() - 1) for cards in self.played]

    def card_numbers(self) -> Array:
        """The number of each card played, [deal, turn]."""
        return np.bitwise_count(np.array(self.played)[:, : self.size] - 1).T  # type: ignore[no-any-return]

    def blank_cards(self) -> Array:
        """An uninitialised array for a card in each column, in planes."""
        return aligned_empty((len(self.public), PLANES, LANES), np.uint8)


@dataclass
class Views(_PublicRecord):
    """All that a simulated player may see of many deals: in each, the hand on turn and the public state."""

    own_hands: Array  # in planes

    def legal(self) -> Array:
        legal = np.empty(self.width, np.uint32)
        list_legal(self.own_hands, self.public, self.turn, self.trick_rules, legal)
        return legal[: self.size]


@dataclass
class Table(_PublicRecord):
    """Many deals being played in lock-step, a card in each at a time, with all four hands and the public state."""

    hands: Array

    @classmethod
    def bare(cls, rules: Rules, size: int) -> "Table":
        """An uninitialised table for `size` deals."""
        hands = aligned_empty((PLAYERS, _groups_of_lanes(size), PLANES, LANES), np.uint8)
        return cls(rules, size, aligned_empty((_groups_of_lanes(size), PUBLIC_PLANES, LANES), np.uint8), 0, (), hands)

    @classmethod
    def start(cls, under: Contracts, hands: Array, tie_breaks: Array) -> "Table":
        """A table of these deals before their opening lead."""
        table = cls.bare(under.rules, len(tie_breaks))
        rows.set_table(as_dealt(under, hands, tie_breaks), np.arange(table.size), table.hands, table.public)
        return table

    def views(self) -> Views:
        """What the player on turn may see of each deal."""
        # A copy, since a numpy slice would still lead to the other hands.
        own_hands = self.blank_cards()
        own_hands[...] = self.hands[self.turn % PLAYERS]
        return Views(self.rules, self.size, self.public, self.turn, self.played, own_hands, contexts=self.contexts)

    def play(self, cards: Array | int) -> None:
        self.played += (_padded(cards, self.size),)
        rows.to_planes(self.played[-1], planes := self.blank_cards())
        play_cards(self.hands, self.public, self.turn, 0, self.width, planes, self.trick_rules)
        self.turn += 1

    def outcomes(self) -> Array:
        """For each finished deal, its row of the `score_table`."""
        rows.read_outcomes(self.public, total_points(self.rules), outcomes := np.empty(self.size, np.uint16))
        return outcomes

    def copy(self) -> "Table":
        table = Table.bare(self.rules, self.size)
        table.hands[...], table.public[...], table.turn, table.played = self.hands, self.public, self.turn, self.played
        table.contexts = self.contexts
        return table

    def copies(self, columns: Array) -> "Table":
        """A new table of the given deals, which may repeat. Spare lanes repeat the first deal."""
        table, padded = Table.bare(self.rules, len(columns)), _padded(columns, len(columns))
        rows.copy_columns(self.hands, self.public, padded, table.hands, table.public)
        table.turn, table.played = self.turn, tuple(cards.take(columns) for cards in self.played)
        table.contexts = self.contexts and [self.contexts[column] for column in columns.tolist()]
        return table


def table_at(history: History, hands: Array, tie_breaks: Array) -> Table:
    """The deals `hands` [seat, deal], with the history's cards played."""
    table = Table.start(Contracts.of(history.auction), hands, tie_breaks)
    # Every deal has the same cards, so they go straight into planes, and are recorded without copies.
    planes, duties, numbers = table.blank_cards(), table.trick_rules, numbers_of(history.played)
    for turn, card in enumerate(numbers):
        planes.fill(0)
        planes[:, card // SUIT_SIZE] = 1 << card % SUIT_SIZE
        play_cards(table.hands, table.public, turn, 0, table.width, planes, duties)
    table.turn = len(numbers)
    table.played = tuple(np.broadcast_to(card_bits(np.array(numbers))[:, None], (len(numbers), table.width)))
    return table


def table_seen_by(question: Question, tie_breaks: Array) -> Table:
    """One deal, once for each of the `tie_breaks`, in which the other three hands are left empty."""
    assert question.history is not None
    hands = np.zeros((PLAYERS, len(tie_breaks)), np.uint32)
    hands[question.seat] = question.hand
    table = table_at(question.history, hands, tie_breaks)
    table.contexts = [DealContext(question.auction, question.standing)] * len(tie_breaks)
    return table
