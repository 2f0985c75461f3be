"""A hand's value for a call, as the sum of one table entry for each of its four holdings.

The row that a holding is read from depends on the rest of the hand. A side suit's row is the number of
trumps held. The trump suit's row is the number of winners in the side suits, and without trumps every
suit's row is the hand's winners, among the trump rows if it has a long suit.
Tables for doubles do well without winners, and count none.
"""

import math
from typing import NamedTuple

import numpy as np

from manille.game.cards import HAND_SIZE, NO_TRUMP, ONE_SUIT, SUIT_COUNT, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, signed, unsigned
from manille.kernels.simd.bits import bytes_of, count_bits, larger, onward

# Rows for side suits come first, then as many for the trump suit.
FIRST_TRUMP_ROW = HAND_SIZE + 1
HOLDINGS = ONE_SUIT + 1
_LONG_SUIT = 5
TABLE_SHAPE = (2 * FIRST_TRUMP_ROW, HOLDINGS)
_TABLE_SIZE = math.prod(TABLE_SHAPE)
_Holdings = tuple[int, int, int, int]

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
def _trumps_first(hands: Array, deal: int, contract: int) -> _Holdings:
    """A hand's four holdings, rotated so that the trumps come first. At no-trump they keep their order."""
    held, first = bytes_of(hands), unsigned(deal * SUIT_COUNT)

    def holding(suit: int) -> int:
        return signed(held[first + unsigned((contract + suit) % SUIT_COUNT)])

    return holding(0), holding(1), holding(2), holding(3)


@helper
def _rows(held: _Holdings, contract: int, naming: bool) -> tuple[int, int]:
    """The row of a table of values from which the first holding is read, and that for the other three."""
    first, second, third, fourth = held
    winners = signed(_WINNERS[second]) + signed(_WINNERS[third]) + signed(_WINNERS[fourth]) if naming else 0
    if contract != NO_TRUMP:
        return FIRST_TRUMP_ROW + winners, count_bits(first)
    longest = larger(larger(count_bits(first), count_bits(second)), larger(count_bits(third), count_bits(fourth)))
    row = winners + signed(_WINNERS[first]) + FIRST_TRUMP_ROW * (longest >= _LONG_SUIT) if naming else 0
    return row, row


@helper
def _hand_value(table: Array, hands: Array, deal: int, contract: int, naming: bool) -> float:
    first, second, third, fourth = held = _trumps_first(hands, deal, contract)
    first_row, side_row = _rows(held, contract, naming)
    side = onward(table, side_row * HOLDINGS)
    return (table[unsigned(first_row * HOLDINGS + first)] + side[second]) + (side[third] + side[fourth])  # type: ignore[no-any-return]


@helper
def value_call(tables: Array, situation: int, contract: int, naming: bool, hands: Array, values: Array) -> None:
    """Fill `values` with each hand's value for one call, from the table of that situation."""
    table = tables[situation * _TABLE_SIZE :]
    # Written out, so that neither loop asks what the contract is.
    if contract == NO_TRUMP:
        for deal in range(len(hands)):
            values[deal] = _hand_value(table, hands, deal, NO_TRUMP, naming)
    else:
        for deal in range(len(hands)):
            values[deal] = _hand_value(table, hands, deal, contract % SUIT_COUNT, naming)


@kernel
def value_hands(tables: Array, leanings: Array, calls: Array, hands: Array, naming: bool, values: Array) -> None:
    """Fill `values[call, deal]` with each hand's value for each (situation, contract) in `calls`, plus its leaning."""
    for call in range(len(calls)):
        situation, contract, own = calls[call, 0], calls[call, 1], values[call]
        if naming:
            value_call(tables, situation, contract, True, hands, own)
        else:
            value_call(tables, situation, contract, False, hands, own)
        if leanings.shape[1] == 1:  # one for all deals
            leaning = leanings[situation, 0]
            for deal in range(len(hands)):
                own[deal] += leaning
        else:
            for deal in range(len(hands)):
                own[deal] += leanings[situation, deal]


@helper
def value_doubles(tables: Array, in_suit: int, no_trump: int, hands: Array, contracts: Array, values: Array) -> None:
    """Fill `values` with each hand's value for a double, in the one of two situations that fits its deal's contract."""
    of_suits, of_no_trump = tables[in_suit * _TABLE_SIZE :], tables[no_trump * _TABLE_SIZE :]
    for deal in range(len(hands)):
        if contracts[deal] == NO_TRUMP:
            values[deal] = _hand_value(of_no_trump, hands, deal, NO_TRUMP, False)
        else:
            values[deal] = _hand_value(of_suits, hands, deal, contracts[deal] % SUIT_COUNT, False)


class Observations(NamedTuple):
    """Regression data for one table of hand values: hands, and what a call was worth with each in a simulated deal."""

    hands: Array
    contract: int
    targets: Array
    weights: Array


@kernel
def add_observations(
    seen: Observations, naming: bool, start: Array, unknowns: Array, gram: Array, moments: Array
) -> None:
    """Add to the normal equations of a weighted least-squares fit of what the table `start` leaves unexplained.

    `unknowns` numbers the table's entries.
    """
    hands, contract, targets, weights = seen
    for deal in range(len(hands)):
        first, second, third, fourth = held = _trumps_first(hands, deal, contract)
        first_row, side_row = _rows(held, contract, naming)
        side = side_row * HOLDINGS
        entries = first_row * HOLDINGS + first, side + second, side + third, side + fourth
        unexplained = targets[deal] - (start[entries[0]] + start[entries[1]] + start[entries[2]] + start[entries[3]])
        for entry in entries:
            moments[unknowns[entry]] += weights[deal] * unexplained
            for other in entries:
                gram[unknowns[entry], unknowns[other]] += weights[deal]


@helper
def _odds(shortfall: float, a_point: np.float32) -> float:
    """The odds of a call that is worth `shortfall` points less than the best, against the best."""
    # (1 − x/64)⁶⁴ stands in for exp(−x), because it vectorises.
    soft = larger(_ONE - shortfall * a_point, _LEAST_BASE)
    for _ in range(_SQUARINGS):
        soft *= soft
    tail = _ONE + shortfall * shortfall * _A_SQUARED_POINT
    return soft + _SLIP / (tail * tail)  # type: ignore[no-any-return]


@kernel
def soften(values: Array, best: Array) -> None:
    """Turn `values[choice, deal]` into the chances of the choices, by a softmax. `best` is scratch space."""
    choices, deals = values.shape
    for deal in range(deals):
        best[deal] = values[0, deal]
    for choice in range(1, choices):
        for deal in range(deals):
            best[deal] = larger(best[deal], values[choice, deal])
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


@helper
def chances_of_double(value: float) -> tuple[float, float]:
    """The chances of doubling and of passing, from the double's value: as in `soften`, but with its own softness."""
    other = _odds(abs(value), _A_POINT)
    share = _ONE / (_BEST_ODDS + other)
    return (_BEST_ODDS if value > 0 else other) * share, (other if value > 0 else _BEST_ODDS) * share  # type: ignore[return-value]


@kernel
def soften_double(values: Array) -> None:
    """Turn the value of a double, in the first of two rows, into the chances of doubling and passing."""
    doubles, passes = values[0], values[1]
    for deal in range(len(doubles)):
        doubles[deal], passes[deal] = chances_of_double(doubles[deal])


@kernel
def draw_calls(chances: Array, uniform: Array, picks: Array) -> None:
    """For each deal, pick a row of `chances[choice, deal]` by its chance."""
    for deal in range(len(picks)):
        below, pick = np.float32(0), 0
        for choice in range(len(chances) - 1):
            below += chances[choice, deal]
            pick += uniform[deal] >= below
        picks[deal] = pick
