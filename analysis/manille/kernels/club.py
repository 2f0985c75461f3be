"""`club`: a small network scores the cards of each suit that he could play, and he plays the best.

Notes are taken for all lanes at once. Most suits hold no legal card and many turns leave no choice, so
only the suits that need a thought are queued for the network. A job is where such a suit's notes start.
"""

from typing import Any, NamedTuple

import numpy as np

from manille.game.cards import ONE_SUIT, SUIT_SIZE
from manille.kernels.bits import count_bits, lowest_bit_number
from manille.kernels.compiler import Array, aligned_empty, helper, kernel, signed, unsigned
from manille.kernels.duties import Laws
from manille.kernels.features import (
    CHOICES,
    FEATURE_VALUES,
    FEATURES,
    GROUP_BYTES,
    KEY_HIGH,
    KEY_LOW,
    PAGE,
    ROW_BYTES,
    note,
    note_choices,
    note_holdings,
    note_table,
)
from manille.kernels.lanes import LANES, Lanes, any_suit, filled_byte_flags, load, where
from manille.kernels.neurons import HEAD_BYTES, NEURONS, add_neurons, least_key, load_neurons, option_scores, score_of
from manille.kernels.options import OPTION_OF, STENCIL_ITEMS, STENCILS
from manille.kernels.suits import several, top_suits, whole_suits
from manille.kernels.table import PLAYERS, SUIT_ORDER, View, look, put_cards, read

_QUEUE_STRIDE = 8
# Spare rows stagger the tables, whose common values would otherwise fight over the same cache sets.
TABLE_ROWS = FEATURE_VALUES + 26
_TABLE_BYTES = TABLE_ROWS * NEURONS


class Network(NamedTuple):
    rows: Array  # int8 [page, feature, table row, neuron], flat
    heads: Array  # int8, as `pack_heads` lays them out


class Desk(NamedTuple):
    """Room to think about a run of columns."""

    notes: Array
    jobs: Array


def new_desk(columns: int) -> Desk:
    groups = columns // LANES
    return Desk(aligned_empty(groups * GROUP_BYTES, np.uint8), np.empty(groups * ROW_BYTES + _QUEUE_STRIDE, np.uint32))


@helper
def _queue(flags: int, first_job: int, jobs: Array, queued: int) -> int:
    """Queue a job for each flag. Writing eight at a time, needed or not, spares mispredicted branches."""
    end = queued + count_bits(flags)
    while queued < end:
        for step in range(_QUEUE_STRIDE):
            jobs[unsigned(queued + step)] = first_job + lowest_bit_number(flags)
            flags &= flags - 1
        queued += _QUEUE_STRIDE
    return end  # type: ignore[no-any-return]


@kernel
def study_columns(own_hands: Array, public: Array, turn: int, start: int, stop: int, laws: Laws, desk: Desk) -> int:
    """Take notes on the columns from `start` to `stop`, and return the number of jobs queued."""
    groups = (stop - start) // LANES

    def view(group: int) -> View:
        return look(own_hands, public, turn % PLAYERS, start + group * LANES, laws)

    for group in range(groups):
        note_choices(view(group), turn, desk.notes, group * GROUP_BYTES)
    for group in range(groups):
        note_holdings(view(group), turn, desk.notes, group * GROUP_BYTES)
    for group in range(groups):
        note_table(view(group), turn, desk.notes, group * GROUP_BYTES)
    queued = 0
    for at in range(0, groups * GROUP_BYTES, GROUP_BYTES):
        choices = load(desk.notes, at + CHOICES * ROW_BYTES)
        first_half, second_half = filled_byte_flags(where(several(choices), choices, 0))
        queued = _queue(first_half, at, desk.jobs, queued)
        queued = _queue(second_half, at + ROW_BYTES // 2, desk.jobs, queued)
    return queued


@helper
def _scores(notes: Array, job: int, network: Network) -> Any:
    page = note(notes, job, PAGE)
    start = page * FEATURES * _TABLE_BYTES
    # Two running sums halve the wait from one addition to the next.
    even = load_neurons(network.rows, start, note(notes, job, 0) * NEURONS)
    odd = load_neurons(network.rows, start, _TABLE_BYTES + note(notes, job, 1) * NEURONS)
    for feature in range(2, FEATURES):
        row = load_neurons(network.rows, start, feature * _TABLE_BYTES + note(notes, job, feature) * NEURONS)
        even, odd = odd, add_neurons(even, row)
    return option_scores(add_neurons(even, odd), network.heads, page * HEAD_BYTES)


@helper
def _best_card(notes: Array, at: int, suit_order: Lanes) -> Lanes:
    choices, low = load(notes, at + CHOICES * ROW_BYTES), load(notes, at + KEY_LOW * ROW_BYTES)
    suit = top_suits(~load(notes, at + KEY_HIGH * ROW_BYTES), whole_suits(choices))
    suit = top_suits(suit_order, top_suits(~low, suit))
    return where(several(choices), suit & 1 << (any_suit(low & suit) & (SUIT_SIZE - 1)), choices)


@kernel
def think(desk: Desk, queued: int, network: Network) -> None:
    """Note the best card of each queued suit, with its score."""
    for number in range(queued):
        job = signed(desk.jobs[number])
        key = least_key(_scores(desk.notes, job, network), STENCILS, note(desk.notes, job, CHOICES) * STENCIL_ITEMS)
        desk.notes[job + KEY_HIGH * ROW_BYTES] = key >> SUIT_SIZE
        desk.notes[job + KEY_LOW * ROW_BYTES] = key & ONE_SUIT


@kernel
def pick_cards(desk: Desk, public: Array, start: int, stop: int, all_alike: bool, cards: Array) -> None:
    """Fill `cards` with the card that scores best in each column. If `all_alike`, one group's notes serve all."""
    for column in range(start, stop, LANES):
        at = 0 if all_alike else (column - start) // LANES * GROUP_BYTES
        put_cards(cards, column, _best_card(desk.notes, at, read(public, SUIT_ORDER, column)))


@kernel
def score_cards(desk: Desk, queued: int, network: Network, scores: Array) -> None:
    """Fill `scores[column, card]` for the queued suits."""
    for number in range(queued):
        job = signed(desk.jobs[number])
        column, suit = job // GROUP_BYTES * LANES + job % LANES, job % GROUP_BYTES // LANES
        of_options, choices = _scores(desk.notes, job, network), note(desk.notes, job, CHOICES)
        for rank in range(SUIT_SIZE):
            scores[column, suit * SUIT_SIZE + rank] = score_of(of_options, OPTION_OF[choices, rank])
