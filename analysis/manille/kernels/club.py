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
    TIE_BREAK,
    note,
    take_notes,
)
from manille.kernels.lanes import LANES, Lanes, filled_byte_flags, load, repeat_byte, store, where
from manille.kernels.neurons import HEAD_BYTES, NEURONS, add_neurons, best_key, load_neurons, rank_scores, store_scores
from manille.kernels.suits import ranks_in, top_suits, whole_suits
from manille.kernels.table import PLAYERS, look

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
    for group in range(groups):
        view = look(own_hands, public, turn % PLAYERS, start + group * LANES, laws)
        take_notes(view, turn, desk.notes, group * GROUP_BYTES)
    queued = 0
    for at in range(0, groups * GROUP_BYTES, GROUP_BYTES):
        choices = load(desk.notes, at + CHOICES * ROW_BYTES)
        open_choices = where(choices & (choices - 1) != 0, choices, 0)
        queued = _queue(filled_byte_flags(open_choices), at, desk.jobs, queued)
    return queued


@helper
def _think(notes: Array, job: int, network: Network) -> Any:
    page = note(notes, job, PAGE)
    start = page * FEATURES * _TABLE_BYTES
    # Two running sums halve the wait from one addition to the next.
    even = load_neurons(network.rows, start, note(notes, job, 0) * NEURONS)
    odd = load_neurons(network.rows, start, _TABLE_BYTES + note(notes, job, 1) * NEURONS)
    for feature in range(2, FEATURES):
        row = load_neurons(network.rows, start, feature * _TABLE_BYTES + note(notes, job, feature) * NEURONS)
        even, odd = odd, add_neurons(even, row)
    return rank_scores(add_neurons(even, odd), network.heads, page * HEAD_BYTES)


@helper
def _best_card(notes: Array, at: int) -> Lanes:
    choices, low = load(notes, at + CHOICES * ROW_BYTES), load(notes, at + KEY_LOW * ROW_BYTES)
    suit = top_suits(load(notes, at + KEY_HIGH * ROW_BYTES), whole_suits(choices))
    suit = top_suits(load(notes, at + TIE_BREAK * ROW_BYTES), top_suits(low, suit))
    card = suit & repeat_byte(1 << (ranks_in(low & suit) & (SUIT_SIZE - 1)))
    return where(choices & (choices - 1) != 0, card, choices)


@kernel
def pick_cards(desk: Desk, queued: int, network: Network, start: int, stop: int, cards: Array) -> None:
    """Fill `cards` with the card that scores best in each column."""
    for number in range(queued):
        job = signed(desk.jobs[number])
        key = best_key(_think(desk.notes, job, network), note(desk.notes, job, CHOICES))
        desk.notes[job + KEY_HIGH * ROW_BYTES] = key >> SUIT_SIZE
        desk.notes[job + KEY_LOW * ROW_BYTES] = key & ONE_SUIT
    for group in range((stop - start) // LANES):
        store(cards, start + group * LANES, _best_card(desk.notes, group * GROUP_BYTES))


@kernel
def score_cards(desk: Desk, queued: int, network: Network, scores: Array) -> None:
    """Fill `scores[column, card]` for the queued suits."""
    for number in range(queued):
        job = signed(desk.jobs[number])
        slot = job // GROUP_BYTES * ROW_BYTES + job % GROUP_BYTES
        store_scores(scores, slot * SUIT_SIZE, _think(desk.notes, job, network))
