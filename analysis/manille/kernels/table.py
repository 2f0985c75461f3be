"""Many deals at the same turn of play, a column each.

`hands` has a row for each player, and `public` holds all that everyone has seen. Rows that belong to
a player are kept in the order of the current trick, the leader first, so the same row is on turn in
every column. A simulated player gets a `View`, which is read from his own row of `hands` and `public`.
"""

import itertools
from typing import NamedTuple

import numpy as np

from manille.game.cards import ONE_SUIT, SUIT_SIZE, SUITS
from manille.kernels.compiler import Array, helper, kernel, signed, unsigned
from manille.kernels.duties import Laws, Trick, beaters_of, denied_by, legal_cards
from manille.kernels.lanes import LANES, Lanes, byte_maximum, load, store, where
from manille.kernels.suits import EACH_SUIT, card_points, whole_suits

PLAYERS = 4
TURNS = 32
# Everyone has one card left, so nobody has a choice.
LAST_TRICK = TURNS - PLAYERS

# The rows of `public`.
(
    TRUMPS,  # the eight trumps, or none
    NAMER,  # the seat that named the contract
    SUIT_ORDER,  # the bytes 0 to 3 in a random order: which suit wins a tie
    LUCK,  # random bits
    LEADER,  # the seat that leads this trick
    POINTS,  # the declarers' points and tricks so far
    TRICKS,
    GONE,  # all cards played, this trick's included
    LED,
    BEATERS,
    HOLDER,  # the place in this trick of whoever holds it
    POT,  # the card points in this trick
    DENIED,  # four rows: the cards that each player has shown he doesn't hold
) = range(13)
HABITS = DENIED + PLAYERS  # four rows: in each suit's byte, what the player has done with the suit
PUBLIC_ROWS = HABITS + PLAYERS

HAS_LED, HAS_DISCARDED = 1, 2


_SUIT_ORDERS = np.array(list(itertools.permutations(range(len(SUITS)))), np.uint8).view(np.uint32).ravel()


class Dealt(NamedTuple):
    """Deals before their first card."""

    hands: Array  # [seat, deal]
    contracts: Array
    namers: Array
    luck: Array
    leader: int


class Others(NamedTuple):
    left: Lanes
    partner: Lanes
    right: Lanes


class View(NamedTuple):
    """All that the player on turn knows."""

    hand: Lanes
    legal: Lanes
    unseen: Lanes
    may_hold: Others
    own_habits: Lanes
    habits: Others
    trumps: Lanes
    seat: Lanes
    namer: Lanes
    trick: Trick
    holder: Lanes
    pot: Lanes
    points: Lanes
    tricks: Lanes
    suit_order: Lanes
    luck: Lanes


@helper
def read(rows: Array, row: int, column: int) -> Lanes:
    return load(rows, row * rows.shape[1] + column)


@helper
def write(rows: Array, row: int, column: int, lanes: Lanes) -> None:
    store(rows, row * rows.shape[1] + column, lanes)


@kernel
def set_table(dealt: Dealt, first: int, hands: Array, public: Array) -> None:
    """Fill the table with the deals from `first` on. Columns beyond the last deal hold no cards."""
    for column in range(0, hands.shape[1], LANES):
        for row in range(PLAYERS):
            write(hands, row, column, 0)
        for row in range(PUBLIC_ROWS):
            write(public, row, column, 0)
    count = min(hands.shape[1], len(dealt.luck) - first)
    for place in range(PLAYERS):
        for column in range(count):
            hands[place, column] = dealt.hands[unsigned((dealt.leader + place) % PLAYERS), unsigned(first + column)]
    for column in range(count):
        deal = unsigned(first + column)
        # No-trump, as a fifth suit, falls off the end of the word.
        public[TRUMPS, column] = ONE_SUIT << SUIT_SIZE * signed(dealt.contracts[deal])
        public[NAMER, column], public[LEADER, column] = dealt.namers[deal], dealt.leader
        public[LUCK, column] = dealt.luck[deal]
        public[SUIT_ORDER, column] = _SUIT_ORDERS[dealt.luck[deal] % np.uint32(len(_SUIT_ORDERS))]


@helper
def _trick(public: Array, place: int, column: int) -> Trick:
    opponent_holds = (read(public, HOLDER, column) ^ place) & 1 != 0
    return Trick(read(public, LED, column), read(public, BEATERS, column), opponent_holds)


@helper
def _others(public: Array, first_row: int, place: int, column: int) -> Others:
    return Others(
        read(public, first_row + (place + 1) % PLAYERS, column),
        read(public, first_row + (place + 2) % PLAYERS, column),
        read(public, first_row + (place + 3) % PLAYERS, column),
    )


@helper
def look(own_hands: Array, public: Array, place: int, column: int, laws: Laws) -> View:
    hand = load(own_hands, column)
    unseen = ~(hand | read(public, GONE, column))
    trumps = read(public, TRUMPS, column)
    trick = _trick(public, place, column)
    denied = _others(public, DENIED, place, column)
    return View(
        hand,
        legal_cards(hand, trick, trumps, laws),
        unseen,
        Others(unseen & ~denied.left, unseen & ~denied.partner, unseen & ~denied.right),
        read(public, HABITS + place, column),
        _others(public, HABITS, place, column),
        trumps,
        (read(public, LEADER, column) + place) & (PLAYERS - 1),
        read(public, NAMER, column),
        trick,
        read(public, HOLDER, column),
        read(public, POT, column),
        read(public, POINTS, column),
        read(public, TRICKS, column),
        read(public, SUIT_ORDER, column),
        read(public, LUCK, column),
    )


@helper
def _mark(rows: Array, row: int, column: int, bits: Lanes) -> None:
    write(rows, row, column, read(rows, row, column) | bits)


@helper
def _lay_card(hands: Array, public: Array, place: int, column: int, card: Lanes, laws: Laws) -> None:
    trumps = read(public, TRUMPS, column)
    trick = _trick(public, place, column)
    suit = whole_suits(card)
    write(hands, place, column, read(hands, place, column) & ~card)
    _mark(public, GONE, column, card)
    write(public, POT, column, read(public, POT, column) + card_points(card))
    if place == 0:
        write(public, LED, column, suit)
        write(public, BEATERS, column, beaters_of(card, suit, trumps))
        _mark(public, HABITS, column, suit & HAS_LED * EACH_SUIT)
    else:
        takes = card & trick.beaters != 0
        write(public, BEATERS, column, trick.beaters & ~where(takes, ~beaters_of(card, suit, trumps), 0))
        write(public, HOLDER, column, byte_maximum(where(takes, place, 0), read(public, HOLDER, column)))
        _mark(public, DENIED + place, column, denied_by(card, trick, trumps, laws))
        _mark(public, HABITS + place, column, suit & ~trick.led & HAS_DISCARDED * EACH_SUIT)


@helper
def _rotate(rows: Array, first_row: int, column: int, winner: Lanes) -> None:
    """Turn four players' rows so that the winner's comes first."""
    a, b = read(rows, first_row, column), read(rows, first_row + 1, column)
    c, d = read(rows, first_row + 2, column), read(rows, first_row + 3, column)
    one, two = winner & 1 != 0, winner & 2 != 0
    a, b, c, d = where(one, b, a), where(one, c, b), where(one, d, c), where(one, a, d)
    write(rows, first_row, column, where(two, c, a))
    write(rows, first_row + 1, column, where(two, d, b))
    write(rows, first_row + 2, column, where(two, a, c))
    write(rows, first_row + 3, column, where(two, b, d))


@helper
def _gather_trick(hands: Array, public: Array, column: int, laws: Laws) -> None:
    winner = read(public, HOLDER, column)
    leader = (read(public, LEADER, column) + winner) & (PLAYERS - 1)
    declarers_win = leader & 1 == 0
    worth = read(public, POT, column) + laws.trick_points
    write(public, LEADER, column, leader)
    write(public, POINTS, column, read(public, POINTS, column) + where(declarers_win, worth, 0))
    write(public, TRICKS, column, read(public, TRICKS, column) + where(declarers_win, 1, 0))
    for row in range(LED, POT + 1):
        write(public, row, column, 0)
    _rotate(hands, 0, column, winner)
    _rotate(public, DENIED, column, winner)
    _rotate(public, HABITS, column, winner)


@kernel
def play_cards(hands: Array, public: Array, turn: int, start: int, stop: int, cards: Array, laws: Laws) -> None:
    """Play `cards[column]` in the columns from `start` to `stop`."""
    place = turn % PLAYERS
    for column in range(start, stop, LANES):
        _lay_card(hands, public, place, column, load(cards, column), laws)
        if place == PLAYERS - 1:
            _gather_trick(hands, public, column, laws)


@kernel
def list_legal(own_hands: Array, public: Array, turn: int, laws: Laws, legal: Array) -> None:
    for column in range(0, len(legal), LANES):
        store(legal, column, look(own_hands, public, turn % PLAYERS, column, laws).legal)
