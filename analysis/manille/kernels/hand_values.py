"""A hand's value for a call, as the sum of one table entry for each of its four holdings.

A table has a row for the trump suit, and for side suits one row for each number of trumps held.
"""

import numpy as np

from manille.game.cards import HAND_SIZE, ONE_SUIT, SUIT_SIZE, SUITS
from manille.kernels.compiler import Array, float_kernel, helper, kernel
from manille.kernels.lanes import count_bits

_SUITS = len(SUITS)
TRUMP_ROW = HAND_SIZE + 1
HOLDINGS = ONE_SUIT + 1
TABLE_SHAPE = (TRUMP_ROW + 1, HOLDINGS)

# A call worth this many points less than another is made e times less often.
SOFTNESS = 0.25
# Any call may slip out, so that no legal auction is impossible. Beyond `_SLIP_REACH` points, slips get
# rarer with the fourth power of their cost, so even a strange call says something about the hand.
_SLIP, _SLIP_REACH = np.float32(1e-3), 2.0
_SQUARINGS = 6
_ONE, _LEAST_BASE = np.float32(1), np.float32(0.6)


@helper
def _holding(hand: int, suit: int) -> int:
    """No-trump, as a fifth suit, is always empty."""
    return np.int64(hand) >> suit * SUIT_SIZE & ONE_SUIT  # type: ignore[return-value]


@helper
def _entry(hand: int, suit: int, contract: int) -> int:
    row = TRUMP_ROW if suit == contract else count_bits(_holding(hand, contract))
    return np.uint64(row * HOLDINGS + _holding(hand, suit))  # type: ignore[return-value]


@kernel
def value_hands(table: Array, hands: Array, contract: int, values: Array) -> None:
    """`table` is flat."""
    for deal in range(len(hands)):
        value = np.float32(0)
        for suit in range(_SUITS):
            value += table[_entry(hands[deal], suit, contract)]
        values[deal] = value


@kernel
def add_evidence(
    hands: Array, contract: int, targets: Array, weights: Array, unknowns: Array, gram: Array, moments: Array
) -> None:
    """Add to the normal equations of a weighted least-squares fit. `unknowns` numbers the table's entries."""
    for deal in range(len(hands)):
        for suit in range(_SUITS):
            unknown = unknowns[_entry(hands[deal], suit, contract)]
            moments[unknown] += weights[deal] * targets[deal]
            for other in range(_SUITS):
                gram[unknown, unknowns[_entry(hands[deal], other, contract)]] += weights[deal]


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
