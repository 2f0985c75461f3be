"""A hand's value for a call, as the sum of one table entry for each of its four holdings.

The row that a holding is read from depends on the rest of the hand. A side suit's row is the number of
trumps held. The trump suit's row is the number of winners in the side suits, and without trumps every
suit's row is the hand's winners, among the trump rows if it has a long suit.
Tables for doubles do well without winners, and count none.
"""

import numpy as np

from manille.game.cards import HAND_SIZE, NO_TRUMP, ONE_SUIT, PACK_SIZE, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, signed, unsigned
from manille.kernels.simd.bits import count_bits

# Rows for side suits come first, then as many for the trump suit.
FIRST_TRUMP_ROW = HAND_SIZE + 1
HOLDINGS = ONE_SUIT + 1
_LONG_SUIT = 5
TABLE_SHAPE = (2 * FIRST_TRUMP_ROW, HOLDINGS)

# A call worth this many points less than another is made e times less often.
_SOFTNESS, _SOFTNESS_IN_NAMING = 0.25, 0.125
# Any call may slip out, so that no legal auction is impossible. Beyond `_SLIP_REACH` points, slips get
# rarer with the fourth power of their cost, so even a strange call says something about the hand.
_SLIP, _SLIP_REACH = np.float32(1e-3), 2.0
_SQUARINGS = 6
_ONE, _LEAST_BASE = np.float32(1), np.float32(0.6)
_BEST_ODDS = _ONE + _SLIP
_A_POINT, _A_POINT_IN_NAMING = (np.float32(1 / (soft * 2**_SQUARINGS)) for soft in (_SOFTNESS, _SOFTNESS_IN_NAMING))
_A_SQUARED_POINT = np.float32(1 / _SLIP_REACH**2)


def _winners(holding: int) -> int:
    """Its top tricks or, if those should exhaust the others (no hand having over half the rest), all its cards."""
    in_sequence, length = SUIT_SIZE - (holding ^ ONE_SUIT).bit_length(), holding.bit_count()
    return length if in_sequence >= (SUIT_SIZE - length + 1) // 2 else in_sequence


_WINNERS = np.array([_winners(holding) for holding in range(HOLDINGS)], np.uint8)


@helper
def _holding(hand: int, suit: int) -> int:
    return signed(hand) >> suit * SUIT_SIZE & ONE_SUIT


@helper
def _entries(hand: int, contract: int, naming: bool) -> tuple[int, int, int, int]:
    """Where a hand's four holdings stand in a flat table."""
    # Turned so that the trumps come first, every contract reads alike. No-trump is a whole turn.
    turned = signed(hand) * (1 + (1 << PACK_SIZE)) >> contract * SUIT_SIZE
    first, second, third, fourth = _holding(turned, 0), _holding(turned, 1), _holding(turned, 2), _holding(turned, 3)
    winners = signed(_WINNERS[second] + _WINNERS[third] + _WINNERS[fourth]) if naming else 0
    if contract == NO_TRUMP:
        winners += signed(_WINNERS[first])
        has_long_suit = max(count_bits(first), count_bits(second), count_bits(third), count_bits(fourth)) >= _LONG_SUIT
        first_row = side_row = winners + FIRST_TRUMP_ROW * has_long_suit if naming else 0
    else:
        first_row, side_row = FIRST_TRUMP_ROW + winners, count_bits(first)
    side = side_row * HOLDINGS
    return (
        unsigned(first_row * HOLDINGS + first),
        unsigned(side + second),
        unsigned(side + third),
        unsigned(side + fourth),
    )


@helper
def _value(table: Array, hand: int, contract: int, naming: bool) -> float:
    first, second, third, fourth = _entries(hand, contract, naming)
    return (table[first] + table[second]) + (table[third] + table[fourth])  # type: ignore[no-any-return]


@kernel
def value_hands(table: Array, hands: Array, contract: int, naming: bool, values: Array) -> None:
    for deal in range(len(hands)):
        values[deal] = _value(table, hands[deal], contract, naming)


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
def _odds(shortfall: float, a_point: np.float32) -> float:
    """The odds of a call that is worth `shortfall` points less than the best, against the best."""
    # (1 − x/64)⁶⁴ stands in for exp(−x), because it vectorises.
    soft = max(_ONE - shortfall * a_point, _LEAST_BASE)
    for _ in range(_SQUARINGS):
        soft *= soft
    tail = _ONE + shortfall * shortfall * _A_SQUARED_POINT
    return soft + _SLIP / (tail * tail)  # type: ignore[return-value]


@kernel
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
            values[choice, deal] = _odds(best[deal] - values[choice, deal], _A_POINT_IN_NAMING)
    total = best
    for deal in range(deals):
        total[deal] = values[0, deal]
    for choice in range(1, choices):
        for deal in range(deals):
            total[deal] += values[choice, deal]
    for choice in range(choices):
        for deal in range(deals):
            values[choice, deal] /= total[deal]


@kernel
def double_or_pass(table: Array, hands: Array, contract: int, leanings: Array, chances: Array) -> None:
    """`value_hands` and `soften` in one, for the commonest case. There is one leaning, or one a deal."""
    doubles, passes = chances[0], chances[1]
    for deal in range(len(hands)):
        doubles[deal] = _value(table, hands[deal], contract, False)
    best, shared = _BEST_ODDS, len(leanings) == 1
    for deal in range(len(hands)):
        value = doubles[deal] + (leanings[0] if shared else leanings[deal])
        other = _odds(abs(value), _A_POINT)
        share = _ONE / (best + other)
        doubles[deal], passes[deal] = (best if value > 0 else other) * share, (other if value > 0 else best) * share
