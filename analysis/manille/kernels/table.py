"""Many deals at the same turn of play, a column each.

`hands` has a row for each player, and `public` holds all that everyone has seen. Whatever belongs to a
player is kept in the order of the current trick, the leader first, so the same row is on turn in every
column. A simulated player gets a `View`, which is read from his own row of `hands` and from `public`.

`public` is [group of lanes, row, lane], so that a group's rows lie at fixed distances from each other.
"""

import itertools
from typing import NamedTuple

import numpy as np

from manille.game.cards import NO_TRUMP, ONE_SUIT, SUIT_SIZE, SUITS
from manille.kernels.compiler import Array, helper, kernel, signed, unsigned
from manille.kernels.duties import Laws, Trick, beaters_of, denied_by, legal_cards
from manille.kernels.lanes import LANES, Lanes, byte_maximum, load, store, where
from manille.kernels.suits import EACH_SUIT, card_points, lowered, whole_suits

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
    HABITS,  # in each suit's byte, two bits for each player: what he has done with the suit
    DENIED,  # four rows: the cards that each player has shown he doesn't hold
) = range(14)
PUBLIC_ROWS = DENIED + PLAYERS

_LAST_SUIT = len(SUITS) - 1
_HABIT_BITS = 2
HAS_LED, HAS_DISCARDED = 1, 2


_SUIT_ORDERS = np.array(list(itertools.permutations(range(len(SUITS)))), np.uint8).view(np.uint32).ravel()


class Dealt(NamedTuple):
    """Deals before their first card, padded to whole groups of lanes."""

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
    habits: Lanes  # my own first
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
def read(public: Array, row: int, column: int) -> Lanes:
    return load(public, column * PUBLIC_ROWS + row * LANES)


@helper
def write(public: Array, row: int, column: int, lanes: Lanes) -> None:
    store(public, column * PUBLIC_ROWS + row * LANES, lanes)


@helper
def read_one(public: Array, row: int, column: int) -> int:
    return signed(public[column // LANES, row, column % LANES])


@kernel
def set_table(dealt: Dealt, first: int, hands: Array, public: Array) -> None:
    """Fill the table with the deals from `first` on, as far as there are any."""
    for column in range(0, min(hands.shape[1], len(dealt.luck) - first), LANES):
        deal = first + column
        for place in range(PLAYERS):
            store(hands[place], column, load(dealt.hands[(dealt.leader + place) % PLAYERS], deal))
        for row in range(PUBLIC_ROWS):
            write(public, row, column, 0)
        contracts = load(dealt.contracts, deal)
        write(public, TRUMPS, column, where(contracts == NO_TRUMP, 0, ONE_SUIT << SUIT_SIZE * (contracts & _LAST_SUIT)))
        write(public, NAMER, column, load(dealt.namers, deal))
        write(public, LEADER, column, dealt.leader)
        write(public, LUCK, column, load(dealt.luck, deal))
        for lane in range(LANES):
            order = _SUIT_ORDERS[dealt.luck[unsigned(deal + lane)] % np.uint32(len(_SUIT_ORDERS))]
            public[unsigned(column // LANES), SUIT_ORDER, lane] = order


@helper
def _habits_from(habits: Lanes, place: int) -> Lanes:
    """Turned so that the given place's come first."""
    shift = place * _HABIT_BITS
    return lowered(habits, shift) | (habits & ((1 << shift) - 1) * EACH_SUIT) << (SUIT_SIZE - shift)


@helper
def _trick(public: Array, place: int, column: int) -> Trick:
    opponent_holds = (read(public, HOLDER, column) ^ place) & 1 != 0
    return Trick(read(public, LED, column), read(public, BEATERS, column), opponent_holds)


@helper
def _may_hold(public: Array, unseen: Lanes, place: int, column: int) -> Lanes:
    return unseen & ~read(public, DENIED + (place & PLAYERS - 1), column)


@helper
def look(own_hands: Array, public: Array, place: int, column: int, laws: Laws) -> View:
    hand = load(own_hands, column)
    unseen = ~(hand | read(public, GONE, column))
    trumps = read(public, TRUMPS, column)
    trick = _trick(public, place, column)
    return View(
        hand,
        legal_cards(hand, trick, trumps, laws),
        unseen,
        Others(
            _may_hold(public, unseen, place + 1, column),
            _may_hold(public, unseen, place + 2, column),
            _may_hold(public, unseen, place + 3, column),
        ),
        _habits_from(read(public, HABITS, column), place),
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
def _mark(public: Array, row: int, column: int, bits: Lanes) -> None:
    write(public, row, column, read(public, row, column) | bits)


@helper
def _lay_card(hands: Array, public: Array, place: int, column: int, card: Lanes, laws: Laws) -> None:
    trumps = read(public, TRUMPS, column)
    trick = _trick(public, place, column)
    suit = whole_suits(card)
    store(hands[place], column, load(hands[place], column) & ~card)
    _mark(public, GONE, column, card)
    write(public, POT, column, read(public, POT, column) + card_points(card))
    if place == 0:
        write(public, LED, column, suit)
        write(public, BEATERS, column, beaters_of(card, suit, trumps))
        _mark(public, HABITS, column, suit & HAS_LED * EACH_SUIT)
    else:
        takes = card & trick.beaters != 0
        # Both only ever move one way. A plain `where` would become a masked store, which is slow on some CPUs.
        write(public, BEATERS, column, trick.beaters & ~where(takes, ~beaters_of(card, suit, trumps), 0))
        write(public, HOLDER, column, byte_maximum(where(takes, place, 0), read(public, HOLDER, column)))
        _mark(public, DENIED + place, column, denied_by(card, trick, trumps, laws))
        _mark(public, HABITS, column, suit & ~trick.led & HAS_DISCARDED * EACH_SUIT << place * _HABIT_BITS)


@helper
def _winner_first(a: Lanes, b: Lanes, c: Lanes, d: Lanes, winner: Lanes) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    one, two = winner & 1 != 0, winner & 2 != 0
    a, b, c, d = where(one, b, a), where(one, c, b), where(one, d, c), where(one, a, d)
    return where(two, c, a), where(two, d, b), where(two, a, c), where(two, b, d)


@helper
def _pass_the_lead(hands: Array, public: Array, column: int, winner: Lanes) -> None:
    def held(place: int) -> Lanes:
        return load(hands[place], column)

    def denied(place: int) -> Lanes:
        return read(public, DENIED + place, column)

    for place, hand in enumerate(_winner_first(held(0), held(1), held(2), held(3), winner)):
        store(hands[place], column, hand)
    for place, cards in enumerate(_winner_first(denied(0), denied(1), denied(2), denied(3), winner)):
        write(public, DENIED + place, column, cards)
    habits = read(public, HABITS, column)
    habits = where(winner & 1 != 0, _habits_from(habits, 1), habits)
    write(public, HABITS, column, where(winner & 2 != 0, _habits_from(habits, 2), habits))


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
    _pass_the_lead(hands, public, column, winner)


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


@kernel
def copy_columns(hands: Array, public: Array, columns: Array, new_hands: Array, new_public: Array) -> None:
    for new, column in enumerate(columns):
        for place in range(PLAYERS):
            new_hands[place, new] = hands[place, column]
        for row in range(PUBLIC_ROWS):
            new_public[new // LANES, row, new % LANES] = read_one(public, row, signed(column))
