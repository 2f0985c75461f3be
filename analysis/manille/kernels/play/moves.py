"""Playing a card in every column of a table, and gathering the tricks."""

from manille.game.cards import SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel
from manille.kernels.play import table as rows
from manille.kernels.play.duties import TrickRules, beaters_of, denied_by
from manille.kernels.play.suits import card_points, one_card, whole_suits
from manille.kernels.play.table import LAST_TRICK, PLAYERS, cards_at, denied_row, put_cards, read, write
from manille.kernels.play.view import trick_at
from manille.kernels.simd.lanes import LANES, Lanes, where

_HISTORY_BITS = 2
HAS_LED, HAS_DISCARDED = 1, 2


@helper
def _history_from(history: Lanes, place: int) -> Lanes:
    """Rotated so that the bits of the player at `place` come first."""
    shift = place * _HISTORY_BITS
    return history >> shift | history << SUIT_SIZE - shift


@helper
def _mark(public: Array, row: int, column: int, bits: Lanes) -> None:
    write(public, row, column, read(public, row, column) | bits)


@helper
def _lay_card(hands: Array, public: Array, place: int, column: int, card: Lanes) -> None:
    put_cards(hands[place], column, cards_at(hands[place], column) & ~card)
    _mark(public, rows.GONE, column, card)
    write(public, rows.POT, column, read(public, rows.POT, column) + card_points(card))


@helper
def _lead(public: Array, column: int, card: Lanes) -> None:
    suit = whole_suits(card)
    write(public, rows.LED, column, suit)
    write(public, rows.BEATERS, column, beaters_of(card, suit, read(public, rows.TRUMPS, column)))
    _mark(public, rows.SUIT_HISTORY, column, suit & HAS_LED)


@helper
def _record_inferences(public: Array, place: int, column: int, card: Lanes, rules: TrickRules) -> None:
    trick = trick_at(public, place, column)
    _mark(public, denied_row(place), column, denied_by(card, trick, read(public, rows.TRUMPS, column), rules))
    discarded = whole_suits(card & ~read(public, rows.LED, column))
    _mark(public, rows.SUIT_HISTORY, column, discarded & HAS_DISCARDED << place * _HISTORY_BITS)


@helper
def _contest_trick(public: Array, place: int, column: int, card: Lanes) -> None:
    beaters = read(public, rows.BEATERS, column)
    takes = card & beaters != 0
    its_beaters = beaters_of(card, whole_suits(card), read(public, rows.TRUMPS, column))
    write(public, rows.BEATERS, column, where(takes, its_beaters, beaters))
    write(public, rows.HOLDER, column, where(takes, place, read(public, rows.HOLDER, column)))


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
    history = read(public, rows.SUIT_HISTORY, column)
    history = where(winner & 1 != 0, _history_from(history, 1), history)
    write(public, rows.SUIT_HISTORY, column, where(winner & 2 != 0, _history_from(history, 2), history))


@helper
def _gather_trick(hands: Array, public: Array, column: int, rules: TrickRules) -> None:
    winner = read(public, rows.HOLDER, column)
    leader = (read(public, rows.LEADER, column) + winner) & (PLAYERS - 1)
    declarers_win = leader & 1 == 0
    worth = read(public, rows.POT, column) + rules.trick_points
    write(public, rows.LEADER, column, leader)
    write(public, rows.POINTS, column, read(public, rows.POINTS, column) + where(declarers_win, worth, 0))
    write(public, rows.TRICKS, column, read(public, rows.TRICKS, column) + where(declarers_win, 1, 0))
    for row in (rows.LED, rows.BEATERS, rows.HOLDER, rows.POT):
        write(public, row, column, 0)
    _pass_the_lead(hands, public, column, winner)


@kernel
def play_cards(hands: Array, public: Array, turn: int, start: int, stop: int, cards: Array, rules: TrickRules) -> None:
    """Play `cards[column]` in the columns from `start` to `stop`."""
    place = turn % PLAYERS
    for column in range(start, stop, LANES):
        card = cards_at(cards, column)
        _lay_card(hands, public, place, column, card)
        if place == 0:
            _lead(public, column, card)
        else:
            if turn < LAST_TRICK:
                _record_inferences(public, place, column, card, rules)
            _contest_trick(public, place, column, card)
    if place == PLAYERS - 1:
        for column in range(start, stop, LANES):
            _gather_trick(hands, public, column, rules)


@helper
def play_in_all(hands: Array, public: Array, turn: int, card: int, cards: Array, rules: TrickRules) -> None:
    """Play the same card in as many columns as the scratch array `cards` has."""
    for column in range(0, len(cards) * LANES, LANES):
        put_cards(cards, column, one_card(card))
    play_cards(hands, public, turn, 0, len(cards) * LANES, cards, rules)
