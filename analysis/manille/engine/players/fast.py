"""The simulated players who play on vector instructions: `random`, `novice` and `club`."""

import threading

import numpy as np

from manille.engine.table import Table, as_dealt, as_words, laws_of
from manille.game.rules import Rules
from manille.kernels import play_out
from manille.kernels.arrays import Array
from manille.kernels.network.club import blank_notes, packed_network, pick_cards, take_notes, think
from manille.kernels.network.features import CHOICES, NOTE_ROWS
from manille.kernels.play.simple_players import choose_novice, choose_random
from manille.kernels.play.table import TURNS
from manille.kernels.simd.lanes import LANES, PLANES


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


class _Workspace(threading.local):
    """Each thread's small table, on which it plays deals out a run at a time."""

    def __init__(self) -> None:
        table = Table.bare(Rules(), play_out.RUN)
        self.hands, self.public, self.cards = table.hands, table.public, table.blank_cards()
        self.notes = blank_notes(play_out.RUN)


_WORKSPACE = _Workspace()


class _LanePlayer(Player):
    kind: int
    network = np.zeros(0, np.int8)

    def finish(self, table: Table) -> None:
        notes, cards = _WORKSPACE.notes, table.blank_cards()
        play_out.play_out(
            table.hands, table.public, table.turn, False, cards, table.laws, self.kind, self.network, notes
        )
        table.turn = TURNS

    def play_deals(self, rules: Rules, hands: Array, contracts: Array | int, namers: Array | int, luck: Array) -> Array:
        dealt, workspace = as_dealt(rules, hands, contracts, namers, luck), _WORKSPACE
        taken = np.empty((2, len(dealt.luck)), np.uint8)
        play_out.play_deals(
            dealt,
            workspace.hands,
            workspace.public,
            workspace.cards,
            laws_of(rules),
            self.kind,
            self.network,
            workspace.notes,
            taken,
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


def notes_on(table: Table) -> Array:
    """`club`'s notes on a whole table."""
    take_notes(table.own_hands, table.public, table.turn, 0, table.width, table.laws, notes := blank_notes(table.width))
    return notes


def choices_noted(notes: Array) -> Array:
    """The cards that `club` chooses from, in each column."""
    return as_words(notes.reshape(-1, NOTE_ROWS, PLANES, LANES)[:, CHOICES])


class Club(_LanePlayer):
    """Plays by a trained network, whose `rows` and `heads` are as `packed_network` takes them."""

    kind = play_out.CLUB
    heeds_namer = True

    def __init__(self, rows: Array, heads: Array) -> None:
        self.rows, self.heads, self.network = rows, heads, packed_network(rows, heads)

    def choose(self, table: Table) -> Array:
        notes, cards = notes_on(table), table.blank_cards()
        think(notes, table.width, self.network)
        pick_cards(notes, table.public, 0, table.width, False, cards)
        return table.words(cards)
