"""A hand's value for a call, as the sum of one table entry for each of its four holdings.

The row that a holding is read from depends on the rest of the hand. A side suit's row is the number of
trumps held. The trump suit's row is the number of top tricks in the side suits, and without trumps every
suit's row is the hand's top tricks. Tables for doubles do well without top tricks, and count none.
"""

import numpy as np

from manille.game.cards import HAND_SIZE, NO_TRUMP, ONE_SUIT, SUIT_SIZE, SUITS
from manille.kernels.compiler import Array, float_kernel, helper, kernel, signed, unsigned
from manille.kernels.lanes import count_bits

_SUITS = len(SUITS)
# Rows for side suits come first, then as many for the trump suit.
FIRST_TRUMP_ROW = HAND_SIZE + 1
HOLDINGS = ONE_SUIT + 1
TABLE_SHAPE = (2 * FIRST_TRUMP_ROW, HOLDINGS)

# A call worth this many points less than another is made e times less often.
SOFTNESS = 0.25
# Any call may slip out, so that no legal auction is impossible. Beyond `_SLIP_REACH` points, slips get
# rarer with the fourth power of their cost, so even a strange call says something about the hand.
_SLIP, _SLIP_REACH = np.float32(1e-3), 2.0
_SQUARINGS = 6
_ONE, _LEAST_BASE = np.float32(1), np.float32(0.6)


def _top_tricks(holding: int) -> int:
    """The tricks that a holding should take from the top at no-trump, if no hand has over half the rest."""
    in_sequence, length = SUIT_SIZE - (holding ^ ONE_SUIT).bit_length(), holding.bit_count()
    return length if in_sequence >= (SUIT_SIZE - length + 1) // 2 else in_sequence


_TOP_TRICKS = np.array([_top_tricks(holding) for holding in range(HOLDINGS)], np.uint8)


@helper
def _holding(hand: int, suit: int) -> int:
    """No-trump, as a fifth suit, is always empty."""
    return signed(hand) >> suit * SUIT_SIZE & ONE_SUIT


@helper
def _entries(hand: int, contract: int, naming: bool) -> tuple[int, int, int, int]:
    """Where a hand's four holdings stand in a flat table."""
    top_tricks = 0
    if naming:
        for suit in range(_SUITS):
            top_tricks += (suit != contract) * _TOP_TRICKS[_holding(hand, suit)]
    side_row = top_tricks if contract == NO_TRUMP else count_bits(_holding(hand, contract))

    def entry(suit: int) -> int:
        row = FIRST_TRUMP_ROW + top_tricks if suit == contract else side_row
        return unsigned(row * HOLDINGS + _holding(hand, suit))

    return entry(0), entry(1), entry(2), entry(3)


@kernel
def value_hands(table: Array, hands: Array, contract: int, naming: bool, values: Array) -> None:
    for deal in range(len(hands)):
        spades, hearts, diamonds, clubs = _entries(hands[deal], contract, naming)
        values[deal] = (table[spades] + table[hearts]) + (table[diamonds] + table[clubs])


@kernel
def add_evidence(
    hands: Array,
    contract: int,
    naming: bool,
    targets: Array,
    weights: Array,
    unknowns: Array,
    gram: Array,
    moments: Array,
) -> None:
    """Add to the normal equations of a weighted least-squares fit. `unknowns` numbers the table's entries."""
    for deal in range(len(hands)):
        entries = _entries(hands[deal], contract, naming)
        for entry in entries:
            moments[unknowns[entry]] += weights[deal] * targets[deal]
            for other in entries:
                gram[unknowns[entry], unknowns[other]] += weights[deal]


@helper
def _odds(shortfall: float) -> float:
    """The odds of a call that is worth `shortfall` points less than the best, against the best."""
    # (1 − x/64)⁶⁴ stands in for exp(−x), because it vectorises.
    soft = max(_ONE - shortfall * np.float32(1 / (SOFTNESS * 2**_SQUARINGS)), _LEAST_BASE)
    for _ in range(_SQUARINGS):
        soft *= soft
    tail = _ONE + shortfall * shortfall * np.float32(1 / _SLIP_REACH**2)
    return soft + _SLIP / (tail * tail)  # type: ignore[return-value]


@float_kernel
def soften(values: Array, best: Array) -> None:
    """Turn `values[choice, deal]` into chances. `best` is room for a number a deal."""
    choices, deals = values.shape
    for deal in range(deals):
        best[deal] = values[0, deal]
    for choice in range(1, choices):
        for deal in range(deals):
            best[deal] = max(best[deal], values[choice, deal])
    for choice in range(choices):
        for deal in range(deals):
            values[choice, deal] = _odds(best[deal] - values[choice, deal])
    total = best
    for deal in range(deals):
        total[deal] = values[0, deal]
    for choice in range(1, choices):
        for deal in range(deals):
            total[deal] += values[choice, deal]
    for choice in range(choices):
        for deal in range(deals):
            values[choice, deal] /= total[deal]
