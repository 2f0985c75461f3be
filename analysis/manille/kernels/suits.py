"""Sets of cards in lanes. A suit is a byte, so most of these answer for four suits at once."""

from manille.game.cards import ONE_SUIT
from manille.kernels.compiler import helper
from manille.kernels.lanes import Lanes, byte_counts, byte_maximum, filled_bytes, repeat_byte, where

EACH_SUIT = 0x01010101
# The 7, 8 and 9 are worth nothing, and each rank above them one point more.
BLANK_RANKS = 3


@helper
def whole_suits(cards: Lanes) -> Lanes:
    """All eight cards of each suit that `cards` touch."""
    return filled_bytes(cards)


@helper
def lengths(cards: Lanes) -> Lanes:
    return byte_counts(cards)


@helper
def sum_suits(numbers: Lanes) -> Lanes:
    """The sum of a word's four bytes, which must stay under 256."""
    numbers += numbers >> 16
    return (numbers + (numbers >> 8)) & ONE_SUIT


@helper
def ranks_in(cards: Lanes) -> Lanes:
    """The four suits laid over each other, in the lowest byte."""
    cards |= cards >> 16
    return (cards | cards >> 8) & ONE_SUIT


@helper
def lowered(cards: Lanes, steps: int) -> Lanes:
    """Every card moved down some ranks, within its suit."""
    return (cards >> steps) & (ONE_SUIT >> steps) * EACH_SUIT


@helper
def up_to_best(cards: Lanes) -> Lanes:
    """In each suit, the best of `cards` and everything below it."""
    cards |= lowered(cards, 1)
    cards |= lowered(cards, 2)
    return cards | lowered(cards, 4)


@helper
def best_of_each_suit(cards: Lanes) -> Lanes:
    return cards & ~lowered(up_to_best(cards), 1)


@helper
def masters(hand: Lanes, unseen: Lanes) -> Lanes:
    """The cards of a hand that no unseen card of their suit can beat."""
    return hand & ~up_to_best(unseen)


@helper
def lowest_bit(bits: Lanes) -> Lanes:
    return bits & (0 - bits)


@helper
def cheapest(cards: Lanes) -> Lanes:
    """The cards of the lowest rank among `cards`."""
    return cards & repeat_byte(lowest_bit(ranks_in(cards)))


@helper
def dearest(cards: Lanes) -> Lanes:
    return cards & repeat_byte(best_of_each_suit(ranks_in(cards)))


@helper
def top_suits(numbers: Lanes, among: Lanes) -> Lanes:
    """Of the whole suits in `among`, those whose byte of `numbers` is greatest."""
    top = byte_maximum(numbers & among, (numbers & among) >> 16)
    return among & ~filled_bytes(numbers ^ repeat_byte(byte_maximum(top, top >> 8)))


@helper
def or_else(cards: Lanes, fallback: Lanes) -> Lanes:
    return where(cards != 0, cards, fallback)


@helper
def card_points(card: Lanes) -> Lanes:
    return byte_counts((ranks_in(card) - 1) >> (BLANK_RANKS - 1))
