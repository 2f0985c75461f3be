"""The ways to fill a hand from a set of cards: listed in numerical order, numbered in that order, or drawn."""

import math
from typing import NamedTuple

import numpy as np

from manille.game.cards import HAND_SIZE, ONE_SUIT, PACK_SIZE, SUIT_COUNT, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, signed, unsigned
from manille.kernels.hashing import random_below, random_key, word
from manille.kernels.simd.bits import count_bits, lowest_bit_number
from manille.kernels.simd.emit import stack_array
from manille.kernels.simd.lanes import where

_BINOMIALS = np.array([[math.comb(cards, some) for some in range(HAND_SIZE + 1)] for cards in range(PACK_SIZE + 1)])
# [suit, cards taken from the suits before, holding]
NUMBERING_SHAPE = SUIT_COUNT, HAND_SIZE + 1, ONE_SUIT + 1
# So many hands can be filled at one go.
RUN = 512
_row_buffer = stack_array(RUN, np.uint32)


class OpenCards(NamedTuple):
    """The hard constraints on the hands as dealt, by seat: the cards that he has for sure, and those that he may."""

    held: tuple[int, ...]
    free: tuple[int, ...]  # each of these is open to another seat too
    seats: tuple[int, ...]  # the three hidden ones


@helper
def missing(hand: int) -> int:
    """How many cards a hand is short of a full one."""
    return HAND_SIZE - signed(count_bits(hand))


@helper
def ways_to_fill(hand: int, cards: int) -> int:
    """The number of ways to fill up a hand from the `cards`. A hand that is already too long has none."""
    return where(missing(hand) < 0, 0, _BINOMIALS[unsigned(count_bits(cards)), unsigned(max(missing(hand), 0))])  # type: ignore[no-any-return]


@helper
def left_over(cards: OpenCards, hand: int, second: int, third: int) -> tuple[int, int]:
    """What the second seat holds for sure once one hidden `hand` is known, and what he or the third may hold."""
    rest = cards.free[second] & ~hand
    return cards.held[second] | rest & ~cards.free[third], rest & cards.free[third]


@helper
def last_hand(cards: OpenCards, seat: int, taken: int) -> int:
    """The hand that is left for a seat once the others have `taken` theirs."""
    return cards.held[seat] | cards.free[seat] & ~taken


@helper
def lowest_cards(cards: int, count: int) -> int:
    rest = cards
    for _ in range(count):
        rest &= rest - 1
    return cards ^ rest


@helper
def next_subset(subset: int, cards: int) -> int:
    """The next larger subset of the `cards` with as many members. This is Gosper's step, with carries over the gaps."""
    carried = ((subset | ~cards) + (subset & -subset)) & cards
    return carried | lowest_cards(cards, count_bits(subset) - count_bits(carried))


@helper
def fill_numbering(cards: int, numbering: Array) -> None:
    """Fill the table by which `number_of` numbers the subsets of the `cards`, in the combinatorial number system."""
    for suit in range(SUIT_COUNT):
        own = cards >> suit * SUIT_SIZE & ONE_SUIT
        for before in range(HAND_SIZE + 1):
            numbers, holding = numbering[suit, before], own & -own
            numbers[0] = 0
            while holding:
                number, rest, taken = 0, holding, before
                while rest and taken < HAND_SIZE:
                    taken += 1
                    below = cards & (1 << suit * SUIT_SIZE + lowest_bit_number(rest)) - 1
                    number += _BINOMIALS[count_bits(below), taken]
                    rest &= rest - 1
                numbers[holding] = number
                holding = (holding - own) & own


@helper
def number_of(subset: int, numbering: Array) -> int:
    """A subset's place among those of its size, in numerical order."""
    number = 0
    for suit in range(SUIT_COUNT):
        before = count_bits(subset & (1 << suit * SUIT_SIZE) - 1)
        number += signed(numbering[suit, unsigned(before), unsigned(subset >> suit * SUIT_SIZE & ONE_SUIT)])
    return number


@helper
def fill_at_random(hands: Array, cards: Array, key: int) -> None:
    """Fill up each of at most `RUN` hands from its own `cards`, which are used up.

    This is selection sampling: card after card is taken with the chance of what is missing over what is left.
    """
    seeds, wanted, left, most = _row_buffer(), _row_buffer(), _row_buffer(), 0
    for deal in range(len(hands)):
        seeds[deal] = random_key(key, deal)
        wanted[deal], left[deal] = missing(hands[deal]), count_bits(cards[deal])
        most = max(most, signed(left[deal]))
    for step in range(most):
        for deal in range(len(hands)):
            card = word(signed(cards[deal]) & -signed(cards[deal]))
            takes = random_below(word(left[deal] - step), seeds[deal], step) < wanted[deal]
            cards[deal] ^= card
            hands[deal] |= where(takes, card, 0)
            wanted[deal] -= takes
