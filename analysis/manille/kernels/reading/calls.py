"""How well a hand fits the calls that its seat has made."""

from typing import NamedTuple

import numpy as np

from manille.game.cards import CONTRACTS
from manille.kernels.arrays import Array
from manille.kernels.bidding.hand_values import chances_of_double, soften, value_hands
from manille.kernels.bidding.naive import NAMING, fancied_calls
from manille.kernels.compiler import helper, routine
from manille.kernels.simd.emit import stack_array

# The columns of `CallReading.calls`: who called, which choice he made, how many of the choices have a table of
# values, and the last two arguments of `fancied_calls`.
SEAT, MADE, VALUED, TRUMPS, ENOUGH = range(5)
MOST_CHOICES = len(CONTRACTS) + 1
_RUN = 256
_values_buffer, _fancied_buffer = stack_array((MOST_CHOICES, _RUN), np.float32), stack_array(_RUN)
_best_buffer, _mixed_buffer = stack_array(_RUN, np.float32), stack_array(_RUN, np.float32)


class CallReading(NamedTuple):
    """The calls of a finished auction, each made by a mixture of fitted bidders, a naive one and pure chance."""

    calls: Array  # [call, column]
    tables: Array  # the fitted bidders', flat
    situations: Array  # [call, choice, (situation, contract)]
    shares: Array  # [call, fitted bidder]
    leanings: Array  # [call, fitted bidder, situation, 1]
    otherwise: Array  # [call, fancied]: the chance that it was made naively or at random


@helper
def _add_fitted(reading: CallReading, number: int, bidder: int, hands: Array, values: Array, mixed: Array) -> None:
    """Add one fitted bidder's share of the chance of a call. `values` is scratch space."""
    call, share = reading.calls[number], reading.shares[number, bidder]
    naming, situations = call[ENOUGH] == NAMING, reading.situations[number][: call[VALUED]]
    value_hands(reading.tables, reading.leanings[number, bidder], situations, hands, naming, values)
    if naming:
        soften(values[: call[VALUED]], _best_buffer())
        chances = values[call[MADE]]
        for deal in range(len(hands)):
            mixed[deal] += share * chances[deal]
    else:
        has_passed = call[MADE] != 0
        for deal in range(len(hands)):
            doubles, passes = chances_of_double(values[0, deal])
            mixed[deal] += share * (passes if has_passed else doubles)


@routine
def weigh_calls(reading: CallReading, seat: int, hands: Array, chances: Array) -> None:
    """Fill `chances` with the chance that a seat makes the calls that he made, with each of the `hands` as dealt."""
    values, fancied, mixed = _values_buffer(), _fancied_buffer(), _mixed_buffer()
    # `soften` goes through whole rows, and leftovers on the stack could slow it down.
    for choice in range(MOST_CHOICES):
        for deal in range(_RUN):
            values[choice, deal] = 0
    for first in range(0, len(hands), _RUN):
        some, so_far = hands[first : first + _RUN], chances[first : first + _RUN]
        for deal in range(len(some)):
            so_far[deal] = 1
        for number in range(len(reading.calls)):
            if reading.calls[number, SEAT] != seat:
                continue
            fancied_calls(some, reading.calls[number, TRUMPS], reading.calls[number, ENOUGH], fancied)
            for deal in range(len(some)):
                mixed[deal] = reading.otherwise[number, fancied[deal]]
            for bidder in range(reading.shares.shape[1]):
                if reading.shares[number, bidder]:
                    _add_fitted(reading, number, bidder, some, values, mixed)
            for deal in range(len(some)):
                so_far[deal] *= mixed[deal]
