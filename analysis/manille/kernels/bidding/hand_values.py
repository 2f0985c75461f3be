"""A hand's value for a call, as the sum of one table entry for each of its four holdings.

The row that a holding is read from depends on the rest of the hand. A side suit's row is the number of
trumps held. The trump suit's row is the number of winners in the side suits, and without trumps every
suit's row is the hand's winners, among the trump rows if it has a long suit.
Tables for doubles do well without winners, and count none.
"""

import math
from typing import NamedTuple

import numpy as np

from manille.game.cards import HAND_SIZE, NO_TRUMP, ONE_SUIT, PACK_SIZE, SUIT_COUNT, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, signed, unsigned
from manille.kernels.simd.bits import count_bits, unvectorised
from manille.kernels.simd.emit import stack_array
from manille.kernels.simd.lanes import where

# Rows for side suits come first, then as many for the trump suit.
FIRST_TRUMP_ROW = HAND_SIZE + 1
HOLDINGS = ONE_SUIT + 1
_LONG_SUIT = 5
TABLE_SHAPE = (2 * FIRST_TRUMP_ROW, HOLDINGS)
_TABLE_SIZE = math.prod(TABLE_SHAPE)
# The entries of so many hands are found together, on vector instructions, and then looked up in the flat tables.
RUN = 512
_entry_buffer = stack_array(SUIT_COUNT * RUN, np.uint32)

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
    first_entry = unsigned(first_row * HOLDINGS + first)
    return first_entry, unsigned(side + second), unsigned(side + third), unsigned(side + fourth)


@helper
def _look_up(tables: Array, entries: Array, values: Array) -> None:
    def entry(suit: int, deal: int) -> float:
        return tables[entries[unsigned(suit * RUN + deal)]]  # type: ignore[no-any-return]

    for each in range(len(values)):
        deal = unvectorised(each)
        values[each] = (entry(0, deal) + entry(1, deal)) + (entry(2, deal) + entry(3, deal))


@helper
def _store_entries(entries: Array, deal: int, situation: int, hand: int, contract: int, naming: bool) -> None:
    start, (first, second, third, fourth) = unsigned(situation * _TABLE_SIZE), _entries(hand, contract, naming)
    entries[deal], entries[RUN + deal] = start + first, start + second
    entries[2 * RUN + deal], entries[3 * RUN + deal] = start + third, start + fourth


@kernel
def value_hands(tables: Array, leanings: Array, calls: Array, hands: Array, naming: bool, values: Array) -> None:
    """Fill `values[call, deal]`. `calls` has each one's situation and contract. There is one leaning, or one a deal."""
    entries = _entry_buffer()
    for call in range(len(calls)):
        situation, contract, own = calls[call, 0], calls[call, 1], values[call]
        for first in range(0, len(hands), RUN):
            some = hands[first : first + RUN]
            for deal in range(len(some)):
                _store_entries(entries, deal, situation, some[deal], contract, naming)
            _look_up(tables, entries, own[first : first + len(some)])
        for deal in range(len(hands)):
            own[deal] += leanings[situation, 0] if leanings.shape[1] == 1 else leanings[situation, deal]


@helper
def value_doubles(tables: Array, in_suit: int, no_trump: int, hands: Array, contracts: Array, values: Array) -> None:
    """Fill `values` for up to `RUN` deals. Each deal's contract decides which of the two situations applies."""
    entries = _entry_buffer()
    for deal in range(len(hands)):
        situation = where(contracts[deal] == NO_TRUMP, no_trump, in_suit)
        _store_entries(entries, deal, situation, hands[deal], signed(contracts[deal]), False)
    _look_up(tables, entries, values[: len(hands)])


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
        entries = _entries(hands[deal], contract, naming)
        unexplained = targets[deal] - (start[entries[0]] + start[entries[1]] + start[entries[2]] + start[entries[3]])
        for entry in entries:
            moments[unknowns[entry]] += weights[deal] * unexplained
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
    """Turn `values[choice, deal]` into chances. `best` is scratch space, a number for each deal."""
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


@helper
def chances_of_double(value: float) -> tuple[float, float]:
    """The chances of doubling and of passing. They are computed as in `soften`, with a double's own softness."""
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
