"""Dealing: a shuffled pack, or the hidden cards drawn from exact tables. Random bits are passed in."""

from typing import NamedTuple

import numpy as np

from manille.game.cards import HAND_SIZE, ONE_SUIT, SUIT_COUNT, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, signed, unsigned
from manille.kernels.play.table import PLAYERS
from manille.kernels.simd.bits import count_bits

_RANDOM_BITS = 32
_RANDOM_RANGE = 1 << _RANDOM_BITS
LAYOUT_DRAWS = 1 + SUIT_COUNT
# A suit's split is numbered by the four seats' lengths, as the digits of one number.
SPLIT_DIGITS = (HAND_SIZE + 1) ** np.arange(PLAYERS)


class AliasTables(NamedTuple):
    """Several discrete distributions, each ready to be sampled in constant time by Walker's alias method."""

    starts: Array  # table `t` holds the items from `starts[t]` up to `starts[t + 1]`
    items: Array  # [item, (the random word from which its alias is drawn instead, that alias)]


class LayoutTables(NamedTuple):
    """What `draw_layouts` needs to deal the hidden cards without rejection.

    A shape gives every seat's length in every suit. A split says which cards of one suit each seat holds.
    """

    shape_table: AliasTables
    shapes: Array  # [suit, shape]: which table of splits to draw from
    split_tables: AliasTables
    splits: Array  # [split]: each seat's holding in one suit, a byte each
    biases: Array  # [split]: how much the proposal favours it


@kernel
def shuffle(random: Array, cards: Array, seats: Array, hands: Array) -> None:
    """Fill up `hands[seat, deal]` of these seats with the `cards`, by Fisher–Yates.

    The last seat gets what remains, and `random[deal]` has a word for each card that the others may need.
    """
    pack = 0
    for card in cards:
        pack |= card
    for deal in range(len(random)):
        rest, place = pack, 0
        for seat in seats[:-1]:
            hand = signed(hands[seat, deal])
            for _ in range(HAND_SIZE - count_bits(hand)):
                other = unsigned(place + (signed(random[deal, unsigned(place)]) * (len(cards) - place) >> _RANDOM_BITS))
                card = cards[other]
                cards[other], cards[unsigned(place)] = cards[unsigned(place)], card
                hand |= card
                place += 1
            hands[seat, deal] = hand
            rest &= ~hand
        hands[seats[-1], deal] |= rest


@kernel
def fill_alias_tables(shares: Array, tables: AliasTables, light: Array, heavy: Array) -> None:
    """Fill the alias tables by Vose's method. The `shares` average 1 in each table, and are used up."""
    for table in range(len(tables.starts) - 1):
        lights = heavies = 0
        for item in range(tables.starts[table], tables.starts[table + 1]):
            tables.items[item, 0], tables.items[item, 1] = 0, item
            if shares[item] < 1:
                light[lights] = item
                lights += 1
            else:
                heavy[heavies] = item
                heavies += 1
        while lights and heavies:
            small, large = light[lights - 1], heavy[heavies - 1]
            tables.items[small, 0], tables.items[small, 1] = shares[small] * _RANDOM_RANGE, large
            shares[large] -= 1 - shares[small]
            if shares[large] < 1:
                light[lights - 1] = large
                heavies -= 1
            else:
                lights -= 1


@helper
def _draw(tables: AliasTables, table: int, random: int) -> int:
    """Draw an item from one of the alias tables, by a 32-bit random word."""
    start = tables.starts[unsigned(table)]
    spot = signed(random) * (tables.starts[unsigned(table + 1)] - start)
    item = unsigned(start + (spot >> _RANDOM_BITS))
    # All ones if the item is kept. A branch here would often be mispredicted.
    kept = (spot & (_RANDOM_RANGE - 1)) - signed(tables.items[item, 0]) >> _RANDOM_BITS
    alias = signed(tables.items[item, 1])
    return unsigned(alias + (kept & signed(item) - alias))


@kernel
def draw_layouts(random: Array, tables: LayoutTables, hands: Array, bias: Array) -> None:
    """Deal the hidden cards into `hands[seat, deal]`, and fill `bias` with the product of the four splits' biases.

    Each deal draws a shape, then a split from each of the shape's tables. Short loops let the processor overlap
    the look-ups of several deals. `random[LAYOUT_DRAWS, deal]` is used up: a draw's result takes its place.
    """
    shapes = random[SUIT_COUNT]
    for deal in range(len(bias)):
        shapes[deal], bias[deal] = _draw(tables.shape_table, 0, shapes[deal]), 1
    for suit in range(SUIT_COUNT):
        splits, of_shapes = random[suit], tables.shapes[suit]
        for deal in range(len(bias)):
            splits[deal] = _draw(tables.split_tables, of_shapes[shapes[deal]], splits[deal])
        for deal in range(len(bias)):
            split = splits[deal]
            splits[deal] = tables.splits[split]
            bias[deal] *= tables.biases[split]
    for seat in range(PLAYERS):
        for deal in range(len(bias)):
            hand = 0
            for suit in range(SUIT_COUNT):
                hand |= (signed(random[suit, deal]) >> seat * SUIT_SIZE & ONE_SUIT) << suit * SUIT_SIZE
            hands[seat, deal] = hand


@helper
def pack_odds(factors: Array, hands: Array) -> float:
    """How often an unshuffled pack deals the four hands, against a shuffled one."""
    odds = 1.0
    for suit in range(SUIT_COUNT):
        number = 0
        for seat in range(PLAYERS):
            number += SPLIT_DIGITS[seat] * count_bits(hands[seat] >> suit * SUIT_SIZE & ONE_SUIT)
        odds *= factors[unsigned(number)]
    return odds
