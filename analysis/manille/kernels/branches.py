"""Playing deals on from a position with every card that the seat on turn might play later, to plan those cards.

Where he has a choice, a deal goes on with the policy's card, and a copy of it, a branch, with each of the others.
"""

from typing import NamedTuple

import numpy as np

from manille.game.cards import HAND_SIZE, PACK_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, signed, unsigned
from manille.kernels.network.features import GROUP_BYTES
from manille.kernels.play.moves import play_cards
from manille.kernels.play.table import (
    PLAYERS,
    PUBLIC_PLANES,
    InitialDeals,
    cards_at,
    copy_column,
    copy_planes,
    line_and_deal,
    put_cards,
    read_outcomes,
    word_at,
)
from manille.kernels.play_on import (
    CardDecision,
    course_of,
    find_public,
    note_cards,
    other_candidates,
    position_buffer,
    put_card,
    set_position,
)
from manille.kernels.play_out import (
    RUN,
    Policy,
    choose_cards,
    claim_if_late,
    features_buffer,
    play_out,
    sorted_by_network,
)
from manille.kernels.simd.bits import lowest_bit_number, smaller
from manille.kernels.simd.emit import stack_array
from manille.kernels.simd.lanes import LANES, PLANES, lanes_with

# A play-out has at most so many branches: for his next card after the first trick, or for all after the fifth.
MOST_BRANCHES = HAND_SIZE - 2
# A play-out that is no branch is a trunk. So many are taken together, in a table with room for all their branches.
_TRUNKS = 128
_ROOM = _TRUNKS * (1 + MOST_BRANCHES)
_hands_buffer = stack_array((PLAYERS, _ROOM // LANES, PLANES, LANES))
_public_buffer = stack_array((_ROOM // LANES, PUBLIC_PLANES, LANES))
_cards_buffer, _numbers_buffer = stack_array((_ROOM // LANES, PLANES, LANES)), stack_array(_ROOM, np.int64)
_outcomes_buffer = stack_array(_ROOM, np.uint16)


class Tree(NamedTuple):
    """The play-outs after each choice, numbered as in a flat [line, deal] array, and then all their branches."""

    outcomes: Array
    # These are filled in only for the branches.
    parents: Array  # the play-out that went on with the policy's card
    deals: Array
    tricks: Array  # in which it branched off, from 0
    options: Array  # the course up to there times the size of the pack, plus the card that it went on with


class _Columns(NamedTuple):
    """A table that grows as its play-outs branch."""

    hands: Array
    public: Array
    cards: Array  # those about to be played
    digits: Array  # of the course so far
    numbers: Array  # in the tree
    deals: Array


@helper
def _add_column(table: _Columns, parent: int, new: int, card: int) -> None:
    """Copy a column to the end of the table, to go on with another card."""
    if new % LANES == 0:
        # The spare lanes of a new group hold no cards, and ask no network of their own.
        copy_planes(table.public[parent // LANES], table.public[new // LANES])
        put_cards(table.cards, new, 0)
        for place in range(PLAYERS):
            put_cards(table.hands[place], new, 0)
    copy_column(table.hands, table.public, parent, table.hands, table.public, new)
    put_card(table.cards, new, card)
    table.digits[unsigned(new)], table.deals[unsigned(new)] = table.digits[parent], table.deals[parent]


@helper
def _branch(table: _Columns, others: Array, size: int, turn: int, steps: int, tree: Tree, count: int) -> int:
    """Add a branch to the table and the tree for each of the `others` of its `size` columns, and return how many."""
    added = 0
    for first in range(0, size, LANES):
        lanes = lanes_with(cards_at(others, first))
        while lanes:
            column = unsigned(first + lowest_bit_number(lanes))
            lanes &= lanes - 1
            cards, course = word_at(others, 0, signed(column)), course_of(table.digits[column], steps)
            while cards:
                card, number = lowest_bit_number(cards), unsigned(count + added)
                cards &= cards - 1
                _add_column(table, signed(column), size + added, card)
                table.numbers[unsigned(size + added)] = number
                tree.parents[number], tree.deals[number] = table.numbers[column], table.deals[column]
                tree.tricks[number], tree.options[number] = turn // PLAYERS, course * PACK_SIZE + card
                added += 1
    return added


@helper
def _whole_groups(columns: int) -> int:
    """Round a number of columns up to whole groups of lanes."""
    return -(-columns // LANES) * LANES


@kernel
def branch_out(
    dealt: InitialDeals,
    decision: CardDecision,
    policy: Policy,
    stop_turn: int,
    most_points: int,
    order: Array,
    tree: Tree,
) -> int:
    """Fill the `tree` with a branch for each other card that the seat might play before `stop_turn`.

    It returns the number of play-outs, branches included. `order` is scratch space.
    """
    now, before, features, others = len(decision.played), position_buffer(), features_buffer(), _cards_buffer()
    hands, public, cards, ends = _hands_buffer(), _public_buffer(), _cards_buffer(), _outcomes_buffer()
    table = _Columns(hands, public, cards, _numbers_buffer(), _numbers_buffer(), _numbers_buffer())
    count = sorted_by_network(dealt, order)
    find_public(dealt, decision, order, policy, before)
    for first in range(0, len(order), _TRUNKS):
        trunks = order[first : first + _TRUNKS]
        size = len(trunks)
        set_position(dealt, decision, before, trunks, hands, public, cards)
        for column in range(size):
            line, deal = line_and_deal(trunks[column])
            table.numbers[column], table.deals[column] = signed(line) * len(dealt.tie_breaks) + signed(deal), deal
        for turn in range(now, stop_turn):
            for start in range(0, size if turn > now else 0, RUN):
                stop = smaller(start + RUN, _whole_groups(size))
                claim_if_late(hands, public, turn, start, stop, policy)
                choose_cards(hands[turn % PLAYERS], public, turn, start, stop, policy, features, cards)
                for column in range(start, stop, LANES):
                    at = (column - start) // LANES * GROUP_BYTES
                    put_cards(
                        others, column, other_candidates(features, at, public, column, turn, decision.seat, cards)
                    )
            if turn > now:
                added = _branch(table, others, size, turn, turn - now, tree, count)
                size, count = size + added, count + added
            note_cards(cards, _whole_groups(size), turn - now, table.digits)
            play_cards(hands, public, turn, 0, _whole_groups(size), cards, policy.rules)
        play_out(hands, public, stop_turn, cards[: _whole_groups(size) // LANES], policy)
        read_outcomes(public, most_points, ends[:size])
        for column in range(size):
            tree.outcomes[unsigned(table.numbers[column])] = ends[column]
    return count
