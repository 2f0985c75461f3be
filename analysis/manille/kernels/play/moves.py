"""Playing a card in every column of a table, and gathering the tricks."""

from manille.game.cards import PACK_POINTS, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel
from manille.kernels.play import table as rows
from manille.kernels.play.duties import LaneTrick, TrickRules, beaters_of, denied_by_duties, denied_by_under_ruff
from manille.kernels.play.suits import card_points, one_card, whole_suits
from manille.kernels.play.table import (
    LAST_TRICK,
    PLAYERS,
    cards_at,
    denied_row,
    put_cards,
    put_suit,
    read,
    read_suit,
    suit_at,
    write,
    write_suit,
)
from manille.kernels.play.view import trick_at
from manille.kernels.simd.lanes import LANES, PLANES, Lanes, any_suit, where

_HISTORY_BITS = 2
HAS_LED, HAS_DISCARDED = 1, 2


@helper
def _history_from(history: Lanes, place: int) -> Lanes:
    """A suit's history of leads and discards, rotated so that the bits of the player at `place` come first."""
    shift = place * _HISTORY_BITS
    return history >> shift | history << SUIT_SIZE - shift


@helper
def _set_bits(public: Array, row: int, column: int, bits: Lanes) -> None:
    write(public, row, column, read(public, row, column) | bits)


@helper
def _set_suit_bits(public: Array, row: int, column: int, suit: int, bits: Lanes) -> None:
    write_suit(public, row, column, suit, read_suit(public, row, column, suit) | bits)


@helper
def _move_card_to_gone(own_hands: Array, public: Array, column: int, suit: int, card: Lanes) -> None:
    put_suit(own_hands, column, suit, suit_at(own_hands, column, suit) & ~card)
    _set_suit_bits(public, rows.GONE, column, suit, card)


@helper
def _lead(own_hands: Array, public: Array, column: int, cards: Array) -> None:
    """Lead `cards` in one group of columns, and start the record of the trick."""
    card = cards_at(cards, column)
    rank, is_trump = any_suit(card), card & read(public, rows.TRUMPS, column) != 0
    write(public, rows.POT, column, card_points(rank))
    write(public, rows.TRUMPED, column, is_trump & rows.TRUMPS_LED)
    for suit in range(PLANES):
        card = suit_at(cards, column, suit)
        _move_card_to_gone(own_hands, public, column, suit, card)
        led = whole_suits(card)
        write_suit(public, rows.LED, column, suit, led)
        _set_suit_bits(public, rows.SUIT_HISTORY, column, suit, led & HAS_LED)
        beaters = beaters_of(rank, led, read_suit(public, rows.TRUMPS, column, suit))
        write_suit(public, rows.BEATERS, column, suit, beaters)


@helper
def _follow(own_hands: Array, public: Array, place: int, column: int, cards: Array, rules: TrickRules) -> None:
    """Play `cards` to the trick in one group of columns, and record who holds it and what the player has shown."""
    card, (led, beaters, opponent_holds) = cards_at(cards, column), trick_at(public, place, column)
    rank, is_void, takes = any_suit(card), card & led == 0, card & beaters != 0
    write(public, rows.POT, column, read(public, rows.POT, column) + card_points(rank))
    write(public, rows.HOLDER, column, where(takes, place, read(public, rows.HOLDER, column)))
    _set_bits(public, rows.TRUMPED, column, takes & is_void & rows.RUFFED)
    for suit in range(PLANES):
        card = suit_at(cards, column, suit)
        _move_card_to_gone(own_hands, public, column, suit, card)
        led, beaters = read_suit(public, rows.LED, column, suit), read_suit(public, rows.BEATERS, column, suit)
        denied = denied_by_duties(is_void, ~takes, LaneTrick(led, beaters, opponent_holds), rules)
        _set_suit_bits(public, denied_row(place), column, suit, denied)
        discarded = whole_suits(card) & ~led & HAS_DISCARDED << place * _HISTORY_BITS
        _set_suit_bits(public, rows.SUIT_HISTORY, column, suit, discarded)
        its_beaters = beaters_of(rank, whole_suits(card), read_suit(public, rows.TRUMPS, column, suit))
        write_suit(public, rows.BEATERS, column, suit, where(takes, its_beaters, beaters))


@helper
def _winner_first(a: Lanes, b: Lanes, c: Lanes, d: Lanes, winner: Lanes) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    one, two = winner & 1 != 0, winner & 2 != 0
    a, b, c, d = where(one, b, a), where(one, c, b), where(one, d, c), where(one, a, d)
    return where(two, c, a), where(two, d, b), where(two, a, c), where(two, b, d)


@helper
def _pass_the_lead(hands: Array, public: Array, column: int, suit: int, winner: Lanes) -> None:
    """Rotate one suit of all that belongs to the players, so that the trick's winner comes first."""

    def held(place: int) -> Lanes:
        return suit_at(hands[place], column, suit)

    def denied(place: int) -> Lanes:
        return read_suit(public, denied_row(place), column, suit)

    for place, hand in enumerate(_winner_first(held(0), held(1), held(2), held(3), winner)):
        put_suit(hands[place], column, suit, hand)
    for place, cards in enumerate(_winner_first(denied(0), denied(1), denied(2), denied(3), winner)):
        write_suit(public, denied_row(place), column, suit, cards)
    history = read_suit(public, rows.SUIT_HISTORY, column, suit)
    history = where(winner & 1 != 0, _history_from(history, 1), history)
    write_suit(public, rows.SUIT_HISTORY, column, suit, where(winner & 2 != 0, _history_from(history, 2), history))


@helper
def _gather_trick(public: Array, column: int, rules: TrickRules) -> Lanes:
    """Credit the finished trick to its winner, give him the lead, and return his place in that trick."""
    winner = read(public, rows.HOLDER, column)
    leader = (read(public, rows.LEADER, column) + winner) & (PLAYERS - 1)
    declarers_win = leader & 1 == 0
    worth = read(public, rows.POT, column) + rules.trick_points
    write(public, rows.LEADER, column, leader)
    write(public, rows.GATHERED, column, read(public, rows.GATHERED, column) + read(public, rows.POT, column))
    write(public, rows.POINTS, column, read(public, rows.POINTS, column) + where(declarers_win, worth, 0))
    write(public, rows.TRICKS, column, read(public, rows.TRICKS, column) + where(declarers_win, 1, 0))
    for row in (rows.LED, rows.BEATERS, rows.HOLDER, rows.POT):
        write(public, row, column, 0)
    return winner


@kernel
def play_cards(hands: Array, public: Array, turn: int, start: int, stop: int, cards: Array, rules: TrickRules) -> None:
    """Play `cards[column]` in the columns from `start` to `stop`."""
    place, columns = turn % PLAYERS, range(start, stop, LANES)
    if place == 0:
        for column in columns:
            _lead(hands[place], public, column, cards)
        return
    if not rules.under_ruff:
        for column in columns:
            trick, trumps = trick_at(public, place, column), read(public, rows.TRUMPS, column)
            _set_bits(public, denied_row(place), column, denied_by_under_ruff(cards_at(cards, column), trick, trumps))
    for column in columns:
        _follow(hands[place], public, place, column, cards, rules)
    if place == PLAYERS - 1:
        for column in columns:
            winner = _gather_trick(public, column, rules)
            for suit in range(PLANES if turn < LAST_TRICK else 0):
                _pass_the_lead(hands, public, column, suit, winner)


@helper
def settle_last_trick(hands: Array, public: Array, start: int, stop: int, rules: TrickRules) -> None:
    """Credit the last trick to its winner. Nobody has a choice, so its cards are not recorded."""
    for column in range(start, stop, LANES):
        card, trumps = cards_at(hands[0], column), read(public, rows.TRUMPS, column)
        beaters = beaters_of(card, whole_suits(card), trumps)
        for place in range(1, PLAYERS):
            card = cards_at(hands[place], column)
            takes = card & beaters != 0
            beaters = where(takes, beaters_of(card, whole_suits(card), trumps), beaters)
            write(public, rows.HOLDER, column, where(takes, place, read(public, rows.HOLDER, column)))
        write(public, rows.POT, column, PACK_POINTS - read(public, rows.GATHERED, column))
        _gather_trick(public, column, rules)


@helper
def play_in_all(hands: Array, public: Array, turn: int, card: int, cards: Array, rules: TrickRules) -> None:
    """Play the same card in as many columns as the scratch array `cards` has."""
    for column in range(0, len(cards) * LANES, LANES):
        put_cards(cards, column, one_card(card))
    play_cards(hands, public, turn, 0, len(cards) * LANES, cards, rules)
