"""`random`, and the rule of thumb `novice`."""

import numpy as np

from manille.game.cards import SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, signed
from manille.kernels.play.duties import TrickRules
from manille.kernels.play.suits import cheapest, dearest, masters, or_else, top_suits, whole_suits
from manille.kernels.play.table import PLAYERS, TIE_BREAKS, put_cards, word_at
from manille.kernels.play.view import LaneView, view_at
from manille.kernels.simd.bits import count_bits
from manille.kernels.simd.lanes import LANES, PLANES, Lanes, where

# The golden ratio and the two multipliers of MurmurHash3's finaliser.
_STEP, _FIRST_MIX, _SECOND_MIX = 0x9E3779B9, 0x85EBCA6B, 0xC2B2AE35


@helper
def _word(bits: int) -> int:
    return signed(np.uint32(bits))


@helper
def _random_card(cards: int, tie_breaks: int, turn: int) -> int:
    bits = _word(tie_breaks + turn * _STEP)
    bits = _word((bits ^ bits >> 16) * _FIRST_MIX)
    bits = _word((bits ^ bits >> 13) * _SECOND_MIX)
    skipped = (bits >> 8) * count_bits(cards) >> 24
    for count in range(SUIT_SIZE - 1):
        cards &= cards - (skipped > count)
    return cards & -cards


@helper
def _ruffed_by(may_hold: Lanes, trumps: Lanes) -> Lanes:
    """The side suits that a player is known to lack while he may still hold a trump."""
    return where(may_hold & trumps != 0, ~whole_suits(may_hold), 0)


@helper
def _novice_lead(view: LaneView) -> Lanes:
    """Draw trumps when declaring, then cash a safe master, else give up the cheapest card."""
    left, _, right = view.may_hold
    side_cards = view.hand & ~view.trumps
    top = masters(view.hand, view.unseen)
    unruffed = side_cards & ~(_ruffed_by(left, view.trumps) | _ruffed_by(right, view.trumps))
    draws_trumps = (view.seat & 1 == 0) & ((left | right) & view.trumps != 0)
    winners = or_else(where(draws_trumps, top & view.trumps, 0), top & unruffed)
    return or_else(dearest(winners), cheapest(or_else(side_cards, view.hand)))


@helper
def _novice_follow(view: LaneView, place: int) -> Lanes:
    """Load a trick that our side is sure of, take one with a master, else play the cheapest card."""
    led, beaters, opponent_holds = view.trick
    last = place == PLAYERS - 1
    danger = where(last, 0, view.may_hold.left)
    unruffed = _ruffed_by(danger, view.trumps) & led == 0
    plain = or_else(view.legal & ~view.trumps, view.legal)
    partner_is_safe = ~opponent_holds & unruffed & (danger & led & beaters == 0)
    gift = or_else(plain & ~masters(view.hand, view.unseen), cheapest(plain))
    sure_winners = where(unruffed, masters(view.legal & led & beaters, danger), 0)
    return or_else(dearest(where(partner_is_safe, gift, sure_winners)), cheapest(plain))


@kernel
def choose_random(
    own_hands: Array, public: Array, turn: int, start: int, stop: int, cards: Array, rules: TrickRules
) -> None:
    for column in range(start, stop, LANES):
        put_cards(cards, column, view_at(own_hands, public, turn % PLAYERS, column, rules).legal)
    for column in range(start, stop):
        card = _random_card(word_at(cards, 0, column), word_at(public, TIE_BREAKS, column), turn)
        for suit in range(PLANES):
            cards[column // LANES, suit, column % LANES] = card >> suit * SUIT_SIZE


@kernel
def choose_novice(
    own_hands: Array, public: Array, turn: int, start: int, stop: int, cards: Array, rules: TrickRules
) -> None:
    place = turn % PLAYERS
    for column in range(start, stop, LANES):
        view = view_at(own_hands, public, place, column, rules)
        liked = _novice_lead(view) if place == 0 else _novice_follow(view, place)
        put_cards(cards, column, liked & top_suits(view.suit_order, whole_suits(liked)))
