"""Sets of cards in lanes. A suit is a byte, so most of these answer for four suits at once."""

from manille.game.cards import BLANK_RANKS, SUIT_SIZE
from manille.kernels.compiler import helper
from manille.kernels.simd.lanes import (
    Lanes,
    any_suit,
    byte_counts,
    byte_minimum,
    capped_sum,
    equal_bytes,
    filled_down,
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
def card_count(cards: Lanes) -> Lanes:
    return sum_suits(byte_counts(cards))


@helper
def masters(hand: Lanes, unseen: Lanes) -> Lanes:
    """The cards of a hand that no unseen card of their suit can beat."""
    return hand & ~filled_down(unseen)


@helper
def several(cards: Lanes) -> Lanes:
    """Whether a set has more than one card. If so, its suits' bytes add up to more than its lowest rank."""
    ranks = any_suit(cards)
    return capped_sum(cards) != ranks & (0 - ranks)


@helper
def cheapest(cards: Lanes) -> Lanes:
    """The cards of the lowest rank among `cards`."""
    ranks = any_suit(cards)
    return cards & ranks & (0 - ranks)


@helper
def dearest(cards: Lanes) -> Lanes:
    """The cards of the highest rank among `cards`."""
    return cards & ~(filled_down(any_suit(cards)) >> 1)


@helper
def top_suits(numbers: Lanes, among: Lanes) -> Lanes:
    """Of the whole suits in `among`, those whose byte of `numbers` is greatest."""
    numbers &= among
    return among & equal_bytes(numbers, greatest(numbers))


@helper
def or_else(cards: Lanes, fallback: Lanes) -> Lanes:
    """The `cards`, or the `fallback` in each deal where there are none."""
    return where(cards != 0, cards, fallback)


@helper
def card_points(rank: Lanes) -> Lanes:
    """The points of a card with this rank, which is given as a bit. A lane without a card gets 0."""
    return byte_counts(byte_minimum(rank - 1, rank) >> (BLANK_RANKS - 1))
