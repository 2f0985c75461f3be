"""Many deals at the same turn of play, a column each.

`hands` has a row for each player, and `public` holds all that everyone has seen. Whatever belongs to a
player is kept in the order of the current trick, the leader first, so the same row is on turn in every
column.

Columns come in groups of lanes. `hands` is [place, group, plane, lane] and `public` [group, plane, lane], so
that a group's rows lie at fixed distances from each other.
"""

import itertools
from typing import NamedTuple

import numpy as np

from manille.game.cards import SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, signed, unsigned
from manille.kernels.simd.bits import onward, smaller
from manille.kernels.simd.emit import stack_array
from manille.kernels.simd.lanes import (
    LANES,
    PLANES,
    Lanes,
    equal_bytes,
    load,
    load_number,
    load_words,
    store,
    store_number,
    store_words,
    suit_numbers,
)

PLAYERS = 4
TURNS = 32
# Everyone has one card left, so nobody has a choice.
LAST_TRICK = TURNS - PLAYERS
_TRICK_COUNTS = TURNS // PLAYERS + 1

# The rows of `public`, each named by its first plane. These have one plane,
(
    NAMER,  # the seat that named the contract
    ENDING,  # the ending of the auction: who doubled
    MEMBER,  # which member of `club`'s ensemble plays the deal
    LEADER,  # the seat that leads this trick
    POINTS,  # the declarers' points and tricks so far
    TRICKS,
    HOLDER,  # the place in this trick of whoever holds it
    POT,  # the card points in this trick
    TRUMPED,  # `RUFFED`, `TRUMPS_LED` or 0, for this trick
    GATHERED,  # the card points in all earlier tricks
    NUMBERS,
) = range(11)
# and these have a plane for each suit.
(
    TRUMPS,  # the eight trumps, or none
    SUIT_ORDER,  # the bytes 0 to 3 in a random order: which suit wins a tie
    TIE_BREAKS,  # random bits
    GONE,  # all cards played, this trick's included
    LED,
    BEATERS,
    SUIT_HISTORY,  # two bits for each player: whether he has led the suit, and whether he has discarded it
    DENIED,  # four rows: the cards that each player has shown he doesn't hold
) = range(NUMBERS, NUMBERS + 8 * PLANES, PLANES)
PUBLIC_PLANES = DENIED + PLAYERS * PLANES
RUFFED, TRUMPS_LED = 1, 2

_SUIT_ORDERS = np.array(list(itertools.permutations(range(PLANES))), np.uint8)
SUIT_ORDERS = len(_SUIT_ORDERS)
# `club` is an ensemble of so many members. Each has a network for each of the ways that an auction can end.
MEMBERS, ENDINGS = 6, 7
# In place of an ending, for a deal that is not to be played under some line.
UNPLAYED = ENDINGS
# A play-out's number has its deal's in so many bits, and its line's above them.
DEAL_BITS = 32
# What a deal's tie-breaks decide, as a word: each suit's byte has its place in the order, and the member above that.
_MEMBER_SHIFT = 2
_DRAWN = (_SUIT_ORDERS | np.arange(MEMBERS, dtype=np.uint8)[:, None, None] << _MEMBER_SHIFT).view(np.uint32).ravel()

_TIE_BREAK_WORDS, _DRAWN_WORDS = PLAYERS, PLAYERS + 1
_words_buffer = stack_array((PLAYERS + 2, LANES), np.uint32)


class InitialDeals(NamedTuple):
    """Many deals with their contracts, before the first card is played."""

    hands: Array  # [seat, deal], words
    contracts: Array  # bytes [line, deal], as are the next two; each line plays the same deals after other auctions
    namers: Array
    endings: Array
    tie_breaks: Array
    leader: int


@helper
def cards_at(cards: Array, column: int) -> Lanes:
    """The cards of the group of columns that starts at `column`, from a row of `hands` or an array like it."""
    return load(cards, column * PLANES)


@helper
def put_cards(cards: Array, column: int, lanes: Lanes) -> None:
    store(cards, column * PLANES, lanes)


@helper
def read(public: Array, row: int, column: int) -> Lanes:
    """One row of `public`, for the group of columns that starts at `column`."""
    at = column * PUBLIC_PLANES + row * LANES
    return load_number(public, at) if row < NUMBERS else load(public, at)


@helper
def write(public: Array, row: int, column: int, lanes: Lanes) -> None:
    """Set one row of `public`, for the group of columns that starts at `column`."""
    at = column * PUBLIC_PLANES + row * LANES
    if row < NUMBERS:
        store_number(public, at, lanes)
    else:
        store(public, at, lanes)


# These take one suit's plane in place of all four. Work that needs no other suit is done a suit at a time, because
# four at once overfill the sixteen registers of AVX2.


@helper
def suit_at(cards: Array, column: int, suit: int) -> Lanes:
    return load_number(cards, column * PLANES + suit * LANES)


@helper
def put_suit(cards: Array, column: int, suit: int, lanes: Lanes) -> None:
    store_number(cards, column * PLANES + suit * LANES, lanes)


@helper
def read_suit(public: Array, row: int, column: int, suit: int) -> Lanes:
    return load_number(public, column * PUBLIC_PLANES + (row + suit) * LANES)


@helper
def write_suit(public: Array, row: int, column: int, suit: int, lanes: Lanes) -> None:
    store_number(public, column * PUBLIC_PLANES + (row + suit) * LANES, lanes)


@helper
def word_at(planes: Array, first: int, column: int) -> int:
    """One column's four bytes as a 32-bit word, from the plane `first` on."""
    word = 0
    for suit in range(PLANES):
        word |= signed(planes[unsigned(column // LANES), first + suit, unsigned(column % LANES)]) << suit * SUIT_SIZE
    return word


@helper
def read_one(public: Array, row: int, column: int) -> int:
    """One row of `public` for a single column, as a plain integer."""
    return signed(public[column // LANES, row, column % LANES]) if row < NUMBERS else word_at(public, row, column)


@helper
def denied_row(place: int) -> int:
    """The row of `public` with the cards that the player at `place` has shown he doesn't hold."""
    return DENIED + (place & PLAYERS - 1) * PLANES


@helper
def copy_planes(source: Array, target: Array) -> None:
    for at in range(0, source.size, LANES):
        store_number(target, at, load_number(source, at))


@kernel
def to_planes(words: Array, cards: Array) -> None:
    for column in range(0, len(words), LANES):
        put_cards(cards, column, load_words(words, column))


@kernel
def to_words(cards: Array, words: Array) -> None:
    for column in range(0, len(words), LANES):
        store_words(words, column, cards_at(cards, column))


@helper
def line_and_deal(play_out: int) -> tuple[int, int]:
    """Split the number of a play-out, which is one deal under one line's contract."""
    return unsigned(play_out >> DEAL_BITS), unsigned(play_out & (1 << DEAL_BITS) - 1)


@helper
def member_of(tie_breaks: int) -> int:
    """The member of the ensemble who plays a deal. Like the order of its suits, he is drawn by its random bits."""
    return signed(np.uint32(tie_breaks) // np.uint32(SUIT_ORDERS) % np.uint32(MEMBERS))


@helper
def tie_breaks_for(member: int, bits: int) -> int:
    """Make a deal's tie-breaks from 64 random bits, so that this member plays it."""
    return ((bits & 0xFFFFFF) * MEMBERS + member) * SUIT_ORDERS + (bits >> 24 & 0xFFFFFF) % SUIT_ORDERS


@helper
def _gather_group(dealt: InitialDeals, play_outs: Array, words: Array, rows: Array) -> None:
    """Copy one group's hands and tie-breaks into `words`, and its auctions into the `rows` of its public state."""
    deals = len(dealt.tie_breaks)
    contracts, namers, endings = onward(dealt.contracts, 0), onward(dealt.namers, 0), onward(dealt.endings, 0)
    for lane in range(LANES):
        # Spare lanes repeat the last deal, so that they need no network of their own.
        line, deal = line_and_deal(play_outs[unsigned(smaller(lane, len(play_outs) - 1))])
        hands, at = onward(dealt.hands, deal), line * unsigned(deals) + deal
        for seat in range(PLAYERS):
            words[seat, lane] = hands[seat * deals]
        words[_TIE_BREAK_WORDS, lane] = tie_breaks = dealt.tie_breaks[deal]
        words[_DRAWN_WORDS, lane] = _DRAWN[tie_breaks % np.uint32(MEMBERS * SUIT_ORDERS)]
        rows[TRUMPS * LANES + lane], rows[NAMER * LANES + lane] = contracts[at], namers[at]
        rows[ENDING * LANES + lane] = endings[at]
    for lane in range(len(play_outs), LANES):
        for seat in range(PLAYERS):
            words[seat, lane] = 0


@kernel
def set_table(dealt: InitialDeals, play_outs: Array, hands: Array, public: Array) -> None:
    """Fill the table with the play-outs that have these numbers. Spare lanes get no cards."""
    words = _words_buffer()
    for column in range(0, len(play_outs), LANES):
        rows = public[column // LANES]
        for plane in range(PUBLIC_PLANES):
            store_number(rows, plane * LANES, 0)
        _gather_group(dealt, play_outs[column : column + LANES], words, onward(rows, 0))
        for place in range(PLAYERS):
            put_cards(hands[place], column, load_words(words[(dealt.leader + place) % PLAYERS], 0))
        write(public, TRUMPS, column, equal_bytes(load_number(rows, TRUMPS * LANES), suit_numbers()))
        write(public, LEADER, column, dealt.leader)
        write(public, TIE_BREAKS, column, load_words(words[_TIE_BREAK_WORDS], 0))
        drawn = load_words(words[_DRAWN_WORDS], 0)
        write(public, SUIT_ORDER, column, drawn & PLANES - 1)
        write(public, MEMBER, column, drawn >> _MEMBER_SHIFT)


@kernel
def read_outcomes(public: Array, most_points: int, outcomes: Array) -> None:
    """Give each finished deal its outcome: one number that encodes no-trump or not, the tricks and the points."""
    for group in range(-(-len(outcomes) // LANES)):
        rows, some = public[group], outcomes[group * LANES : (group + 1) * LANES]
        for lane in range(len(some)):
            trumps = rows[TRUMPS, lane] | rows[TRUMPS + 1, lane] | rows[TRUMPS + 2, lane] | rows[TRUMPS + 3, lane]
            row = signed(rows[TRICKS, lane]) + (trumps == 0) * _TRICK_COUNTS
            some[lane] = row * (most_points + 1) + signed(rows[POINTS, lane])


@helper
def _copy_lane(source: Array, lane: int, target: Array, new_lane: int, planes: int) -> None:
    old, new = onward(source, lane), onward(target, new_lane)
    for plane in range(planes):
        new[plane * LANES] = old[plane * LANES]


@helper
def copy_column(hands: Array, public: Array, column: int, new_hands: Array, new_public: Array, new: int) -> None:
    """Copy one column of a table into the column `new` of another, or of the same."""
    group, lane, new_group, new_lane = unsigned(column // LANES), column % LANES, unsigned(new // LANES), new % LANES
    for place in range(PLAYERS):
        _copy_lane(hands[place, group], lane, new_hands[place, new_group], new_lane, PLANES)
    _copy_lane(public[group], lane, new_public[new_group], new_lane, PUBLIC_PLANES)


@kernel
def copy_columns(hands: Array, public: Array, columns: Array, new_hands: Array, new_public: Array) -> None:
    """Fill another table with these columns of a table."""
    for new, column in enumerate(columns):
        copy_column(hands, public, column, new_hands, new_public, new)
