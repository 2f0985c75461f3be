"""The simulated players who play on vector instructions: `random`, `novice` and `club`."""

import threading

import numpy as np

from manille.engine.table import Table, as_dealt, as_words, laws_of
from manille.game.rules import Rules
from manille.kernels import play_out
from manille.kernels.club import TABLE_ROWS, Desk, Network, new_desk, pick_cards, study_columns, think
from manille.kernels.compiler import Array, aligned_zeros
from manille.kernels.features import CHOICES, FEATURE_VALUES, FEATURES, NOTE_ROWS, PAGES
from manille.kernels.lanes import LANES, PLANES
from manille.kernels.neurons import NEURONS, pack_heads
from manille.kernels.simple_players import choose_novice, choose_random
from manille.kernels.table import TURNS


class Player:
    """A way to play cards."""

    # How many deals make a piece of work short enough to wait for after an interrupt.
    deals_a_chunk = 30_720
    # Roughly what a play-out costs, in `club`'s.
    cost = 1
    # Whether it matters to him who named the contract.
    heeds_namer = False

    def choose(self, table: Table) -> Array:
        """The card to play in each deal of the table."""
        raise NotImplementedError

    def finish(self, table: Table) -> None:
        """Play the table's deals to their end, in all four seats."""
        while table.turn < TURNS:
            table.play(self.choose(table))

    def play_deals(self, rules: Rules, hands: Array, contracts: Array | int, namers: Array | int, luck: Array) -> Array:
        """The declarers' points and tricks, [2, deal], when whole deals are played so."""
        table = Table.start(rules, hands, contracts, namers, luck)
        self.finish(table)
        return np.array([table.points, table.tricks])


class _Room(threading.local):
    """Each thread's small table, on which it plays deals out a run at a time."""

    def __init__(self) -> None:
        table = Table.bare(Rules(), play_out.RUN)
        self.hands, self.public, self.cards = table.hands, table.public, table.blank_cards()
        self.desk = new_desk(play_out.RUN)


_ROOM = _Room()


class _LanePlayer(Player):
    kind: int
    network = Network(np.zeros(0, np.int8), np.zeros(0, np.int8))

    def finish(self, table: Table) -> None:
        desk, cards = _ROOM.desk, table.blank_cards()
        play_out.play_out(
            table.hands, table.public, table.turn, False, cards, table.laws, self.kind, self.network, desk
        )
        table.turn = TURNS

    def play_deals(self, rules: Rules, hands: Array, contracts: Array | int, namers: Array | int, luck: Array) -> Array:
        dealt, room = as_dealt(rules, hands, contracts, namers, luck), _ROOM
        taken = np.empty((2, len(dealt.luck)), np.uint8)
        play_out.play_deals(
            dealt, room.hands, room.public, room.cards, laws_of(rules), self.kind, self.network, room.desk, taken
        )
        return taken[:, : len(luck)]


class _SimplePlayer(_LanePlayer):
    def __init__(self, kind: int) -> None:
        self.kind = kind

    def choose(self, table: Table) -> Array:
        cards = table.blank_cards()
        choose = choose_novice if self.kind == play_out.NOVICE else choose_random
        choose(table.own_hands, table.public, table.turn, 0, table.width, cards, table.laws)
        return table.words(cards)


RANDOM = _SimplePlayer(play_out.RANDOM)
NOVICE = _SimplePlayer(play_out.NOVICE)


def study(table: Table) -> tuple[Desk, int]:
    """`club`'s notes on a whole table, and the number of jobs that they hold."""
    desk = new_desk(table.width)
    return desk, study_columns(table.own_hands, table.public, table.turn, 0, table.width, table.laws, desk)


def choices_noted(desk: Desk) -> Array:
    """The cards that `club` chooses from, in each column."""
    return as_words(desk.notes.reshape(-1, NOTE_ROWS, PLANES, LANES)[:, CHOICES])


class Club(_LanePlayer):
    """Plays by a trained network: `rows` [page, feature, value, neuron] and `heads` [page, option, neuron]."""

    kind = play_out.CLUB
    heeds_namer = True

    def __init__(self, rows: Array, heads: Array) -> None:
        tables = aligned_zeros((PAGES, FEATURES, TABLE_ROWS, NEURONS), np.int8)
        packed = aligned_zeros(heads.size, np.int8)
        self.rows, self.heads = tables[:, :, :FEATURE_VALUES], heads
        self.rows[...], packed[...] = rows, pack_heads(heads).ravel()
        self.network = Network(tables.ravel(), packed)

    def choose(self, table: Table) -> Array:
        (desk, queued), cards = study(table), table.blank_cards()
        think(desk, queued, self.network)
        pick_cards(desk, table.public, 0, table.width, False, cards)
        return table.words(cards)
