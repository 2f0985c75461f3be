"""Sets of cards in lanes. A suit is a byte, so most of these answer for four suits at once."""

from manille.game.cards import BLANK_RANKS, SUIT_SIZE
from manille.kernels.compiler import helper
from manille.kernels.simd.lanes import (
    Lanes,
    any_suit,
    byte_counts,
    byte_minimum,
    equal_bytes,
    greatest,
    suit_numbers,
    sum_suits,
    where,
)


@helper
def one_card(card: int) -> Lanes:
    """The card with this number, in every lane."""
    return equal_bytes(suit_numbers(), card // SUIT_SIZE) & 1 << card % SUIT_SIZE


@helper
def whole_suits(cards: Lanes) -> Lanes:
    """All eight cards of each suit that `cards` touch."""
    return ~equal_bytes(cards, 0)


@helper
def up_to_best(cards: Lanes) -> Lanes:
    """In each suit, the best of `cards` and everything below it."""
    cards |= cards >> 1
    cards |= cards >> 2
    return cards | cards >> 4


@helper
def masters(hand: Lanes, unseen: Lanes) -> Lanes:
    """The cards of a hand that no unseen card of their suit can beat."""
    return hand & ~up_to_best(unseen)


@helper
def several(cards: Lanes) -> Lanes:
    """Whether there is more than one card."""
    ranks = any_suit(cards)
    two_ranks, two_suits = ranks & (ranks - 1), sum_suits(byte_minimum(cards, 1)) & ~1
    return (two_ranks | two_suits) != 0


@helper
def cheapest(cards: Lanes) -> Lanes:
    """The cards of the lowest rank among `cards`."""
    ranks = any_suit(cards)
    return cards & ranks & (0 - ranks)


@helper
def dearest(cards: Lanes) -> Lanes:
    return cards & ~(up_to_best(any_suit(cards)) >> 1)


@helper
def top_suits(numbers: Lanes, among: Lanes) -> Lanes:
    """Of the whole suits in `among`, those whose byte of `numbers` is greatest."""
    return among & equal_bytes(numbers, greatest(numbers & among))


@helper
def or_else(cards: Lanes, fallback: Lanes) -> Lanes:
    return where(cards != 0, cards, fallback)


@helper
def card_points(card: Lanes) -> Lanes:
    return byte_counts((any_suit(card) - 1) >> (BLANK_RANKS - 1))
