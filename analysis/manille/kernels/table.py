"""Many deals at the same turn of play, a column each.

`hands` has a row for each player, and `public` holds all that everyone has seen. Whatever belongs to a
player is kept in the order of the current trick, the leader first, so the same row is on turn in every
column. A simulated player gets a `View`, which is read from his own row of `hands` and from `public`.

Columns come in groups of lanes. `hands` is [place, group, plane, lane] and `public` [group, plane, lane], so
that a group's rows lie at fixed distances from each other.
"""

import itertools
from typing import NamedTuple

import numpy as np

from manille.game.cards import SUIT_SIZE
from manille.kernels.compiler import Array, helper, kernel, signed, unsigned
from manille.kernels.duties import Laws, Trick, beaters_of, denied_by, legal_cards
from manille.kernels.lanes import (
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
    where,
)
from manille.kernels.suits import card_points, whole_suits

PLAYERS = 4
TURNS = 32
# Everyone has one card left, so nobody has a choice.
LAST_TRICK = TURNS - PLAYERS

# The rows of `public`, each named by its first plane. These have one plane,
(
    NAMER,  # the seat that named the contract
    LEADER,  # the seat that leads this trick
    POINTS,  # the declarers' points and tricks so far
    TRICKS,
    HOLDER,  # the place in this trick of whoever holds it
    POT,  # the card points in this trick
    NUMBERS,
) = range(7)
# and these have a plane for each suit.
(
    TRUMPS,  # the eight trumps, or none
    SUIT_ORDER,  # the bytes 0 to 3 in a random order: which suit wins a tie
    LUCK,  # random bits
    GONE,  # all cards played, this trick's included
    LED,
    BEATERS,
    HABITS,  # two bits for each player: what he has done with the suit
    DENIED,  # four rows: the cards that each player has shown he doesn't hold
) = range(NUMBERS, NUMBERS + 8 * PLANES, PLANES)
PUBLIC_PLANES = DENIED + PLAYERS * PLANES

_HABIT_BITS = 2
HAS_LED, HAS_DISCARDED = 1, 2

_SUIT_ORDERS = np.array(list(itertools.permutations(range(PLANES))), np.uint8)


class Dealt(NamedTuple):
    """Deals before their first card, padded to whole groups of lanes."""

    hands: Array  # [seat, deal], words
    contracts: Array  # bytes, as are the namers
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
    habits: Lanes  # the leader's first
    trumps: Lanes
    seat: Lanes
    namer: Lanes
    trick: Trick
    holder: Lanes
    pot: Lanes
    points: Lanes
    tricks: Lanes
    suit_order: Lanes


@helper
def cards_at(cards: Array, column: int) -> Lanes:
    """From a row of `hands`, or an array like it."""
    return load(cards, column * PLANES)


@helper
def put_cards(cards: Array, column: int, lanes: Lanes) -> None:
    store(cards, column * PLANES, lanes)


@helper
def read(public: Array, row: int, column: int) -> Lanes:
    at = column * PUBLIC_PLANES + row * LANES
    return load_number(public, at) if row < NUMBERS else load(public, at)


@helper
def write(public: Array, row: int, column: int, lanes: Lanes) -> None:
    at = column * PUBLIC_PLANES + row * LANES
    if row < NUMBERS:
        store_number(public, at, lanes)
    else:
        store(public, at, lanes)


@helper
def word_at(planes: Array, first: int, column: int) -> int:
    """One column's four bytes, from the plane `first` on."""
    word = 0
    for suit in range(PLANES):
        word |= signed(planes[unsigned(column // LANES), first + suit, unsigned(column % LANES)]) << suit * SUIT_SIZE
    return word


@helper
def read_one(public: Array, row: int, column: int) -> int:
    return signed(public[column // LANES, row, column % LANES]) if row < NUMBERS else word_at(public, row, column)


@helper
def denied_row(place: int) -> int:
    return DENIED + (place & PLAYERS - 1) * PLANES


@kernel
def to_planes(words: Array, cards: Array) -> None:
    for column in range(0, len(words), LANES):
        put_cards(cards, column, load_words(words, column))


@kernel
def to_words(cards: Array, words: Array) -> None:
    for column in range(0, len(words), LANES):
        store_words(words, column, cards_at(cards, column))


@kernel
def set_table(dealt: Dealt, first: int, hands: Array, public: Array) -> None:
    """Fill the table with the deals from `first` on, as far as there are any."""
    for column in range(0, min(len(public) * LANES, len(dealt.luck) - first), LANES):
        deal = first + column
        for place in range(PLAYERS):
            put_cards(hands[place], column, load_words(dealt.hands[(dealt.leader + place) % PLAYERS], deal))
        for plane in range(PUBLIC_PLANES):
            store_number(public, column * PUBLIC_PLANES + plane * LANES, 0)
        write(public, TRUMPS, column, equal_bytes(load_number(dealt.contracts, deal), suit_numbers()))
        write(public, NAMER, column, load_number(dealt.namers, deal))
        write(public, LEADER, column, dealt.leader)
        write(public, LUCK, column, load_words(dealt.luck, deal))
        for lane in range(LANES):
            order = _SUIT_ORDERS[dealt.luck[unsigned(deal + lane)] % np.uint32(len(_SUIT_ORDERS))]
            for suit in range(PLANES):
                public[unsigned(column // LANES), SUIT_ORDER + suit, lane] = order[suit]


@helper
def _habits_from(habits: Lanes, place: int) -> Lanes:
    """Turned so that the given place's come first."""
    shift = place * _HABIT_BITS
    return habits >> shift | habits << SUIT_SIZE - shift


@helper
def _trick(public: Array, place: int, column: int) -> Trick:
    opponent_holds = (read(public, HOLDER, column) ^ place) & 1 != 0
    return Trick(read(public, LED, column), read(public, BEATERS, column), opponent_holds)


@helper
def _may_hold(public: Array, unseen: Lanes, place: int, column: int) -> Lanes:
    return unseen & ~read(public, denied_row(place), column)


@helper
def look(own_hands: Array, public: Array, place: int, column: int, laws: Laws) -> View:
    hand = cards_at(own_hands, column)
    unseen = ~(hand | read(public, GONE, column))
    trumps = read(public, TRUMPS, column)
    trick = _trick(public, place, column)
    return View(
        hand,
        hand if place == 0 else legal_cards(hand, trick, trumps, laws),
        unseen,
        Others(
            _may_hold(public, unseen, place + 1, column),
            _may_hold(public, unseen, place + 2, column),
            _may_hold(public, unseen, place + 3, column),
        ),
        read(public, HABITS, column),
        trumps,
        (read(public, LEADER, column) + place) & (PLAYERS - 1),
        read(public, NAMER, column),
        trick,
        read(public, HOLDER, column),
        read(public, POT, column),
        read(public, POINTS, column),
        read(public, TRICKS, column),
        read(public, SUIT_ORDER, column),
    )


@helper
def _mark(public: Array, row: int, column: int, bits: Lanes) -> None:
    write(public, row, column, read(public, row, column) | bits)


@helper
def _lay_card(hands: Array, public: Array, place: int, column: int, card: Lanes) -> None:
    put_cards(hands[place], column, cards_at(hands[place], column) & ~card)
    _mark(public, GONE, column, card)
    write(public, POT, column, read(public, POT, column) + card_points(card))


@helper
def _lead(public: Array, column: int, card: Lanes) -> None:
    suit = whole_suits(card)
    write(public, LED, column, suit)
    write(public, BEATERS, column, beaters_of(card, suit, read(public, TRUMPS, column)))
    _mark(public, HABITS, column, suit & HAS_LED)


@helper
def _note_what_it_shows(public: Array, place: int, column: int, card: Lanes, laws: Laws) -> None:
    trick = _trick(public, place, column)
    _mark(public, denied_row(place), column, denied_by(card, trick, read(public, TRUMPS, column), laws))
    _mark(public, HABITS, column, whole_suits(card & ~read(public, LED, column)) & HAS_DISCARDED << place * _HABIT_BITS)


@helper
def _contest_trick(public: Array, place: int, column: int, card: Lanes) -> None:
    beaters = read(public, BEATERS, column)
    takes = card & beaters != 0
    write(
        public,
        BEATERS,
        column,
        where(takes, beaters_of(card, whole_suits(card), read(public, TRUMPS, column)), beaters),
    )
    write(public, HOLDER, column, where(takes, place, read(public, HOLDER, column)))


@helper
def _winner_first(a: Lanes, b: Lanes, c: Lanes, d: Lanes, winner: Lanes) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    one, two = winner & 1 != 0, winner & 2 != 0
    a, b, c, d = where(one, b, a), where(one, c, b), where(one, d, c), where(one, a, d)
    return where(two, c, a), where(two, d, b), where(two, a, c), where(two, b, d)


@helper
def _pass_the_lead(hands: Array, public: Array, column: int, winner: Lanes) -> None:
    def held(place: int) -> Lanes:
        return cards_at(hands[place], column)

    def denied(place: int) -> Lanes:
        return read(public, denied_row(place), column)

    for place, hand in enumerate(_winner_first(held(0), held(1), held(2), held(3), winner)):
        put_cards(hands[place], column, hand)
    for place, cards in enumerate(_winner_first(denied(0), denied(1), denied(2), denied(3), winner)):
        write(public, denied_row(place), column, cards)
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
    for row in (LED, BEATERS, HOLDER, POT):
        write(public, row, column, 0)
    _pass_the_lead(hands, public, column, winner)


@kernel
def play_cards(hands: Array, public: Array, turn: int, start: int, stop: int, cards: Array, laws: Laws) -> None:
    """Play `cards[column]` in the columns from `start` to `stop`."""
    place = turn % PLAYERS
    for column in range(start, stop, LANES):
        card = cards_at(cards, column)
        _lay_card(hands, public, place, column, card)
        if place == 0:
            _lead(public, column, card)
        else:
            if turn < LAST_TRICK:
                _note_what_it_shows(public, place, column, card, laws)
            _contest_trick(public, place, column, card)
    if place == PLAYERS - 1:
        for column in range(start, stop, LANES):
            _gather_trick(hands, public, column, laws)


@kernel
def list_legal(own_hands: Array, public: Array, turn: int, laws: Laws, legal: Array) -> None:
    for column in range(0, len(legal), LANES):
        store_words(legal, column, look(own_hands, public, turn % PLAYERS, column, laws).legal)


@kernel
def copy_columns(hands: Array, public: Array, columns: Array, new_hands: Array, new_public: Array) -> None:
    for new in range(len(columns)):
        group, lane = unsigned(columns[new] // LANES), unsigned(columns[new] % LANES)
        for place in range(PLAYERS):
            for suit in range(PLANES):
                new_hands[place, new // LANES, suit, new % LANES] = hands[place, group, suit, lane]
        for plane in range(PUBLIC_PLANES):
            new_public[new // LANES, plane, new % LANES] = public[group, plane, lane]
