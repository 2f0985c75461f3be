"""How the auction ends in each deal, drawn by the bidders' chances of each coinche and surcoinche."""

from typing import NamedTuple

import numpy as np

from manille.game.cards import NO_TRUMP
from manille.kernels.arrays import Array
from manille.kernels.bidding.hand_values import chances_of_double, value_call, value_doubles
from manille.kernels.compiler import helper, kernel, signed, unsigned
from manille.kernels.hashing import random_fraction
from manille.kernels.simd.bits import all_equal, larger, smaller
from manille.kernels.simd.emit import stack_array

# West's, East's, and the namer's and his partner's after each of those.
DOUBLES = 6
# In place of a situation, for a double that is no longer to be decided.
NOT_MADE, MADE = -1, -2
_NEVER, _SURE = np.float32(0), np.float32(1)
# Sets the random number for the doubles apart from those that a deal's tie-breaks give at each turn of play.
_FOR_DOUBLES = 32
# So many deals are taken together.
_RUN = 512
_chance_buffer = stack_array(DOUBLES * _RUN, np.float32)


class DoubleDecisions(NamedTuple):
    """For several auctions that have a contract: who decides each possible coinche or surcoinche, by which table."""

    seats: Array  # [auction, double]
    situations: Array  # [auction, double, whether at no-trump]: a table of hand values, `MADE` or `NOT_MADE`


@helper
def _draw_endings(chances: Array, stride: int, tie_breaks: Array, endings: Array) -> None:
    """Draw each deal's ending by one random number, so that every choice of a question meets the same luck."""

    def chance(double: int, deal: int) -> np.float32:
        return chances[unsigned(double * stride + deal)]  # type: ignore[no-any-return]

    for deal in range(len(endings)):
        luck, west = random_fraction(tie_breaks[deal], _FOR_DOUBLES), chance(0, deal)
        by_west = luck < west
        # Each coinche has a stretch of the numbers from 0 to 1, and its surcoinches have the start of that stretch.
        start, length = (_NEVER, west) if by_west else (west, (_SURE - west) * chance(1, deal))
        namer, partner = (chance(2, deal), chance(3, deal)) if by_west else (chance(4, deal), chance(5, deal))
        ending = (1 if by_west else 2) if luck < start + length else 0
        if luck < start + length * (namer + (_SURE - namer) * partner):
            ending = 2 * ending + (1 if luck < start + length * namer else 2)
        endings[deal] = ending


@kernel
def end_doubles(chances: Array, tie_breaks: Array, endings: Array) -> None:
    """Draw each deal's ending from the chance of each double: a flat row of deals for each."""
    _draw_endings(chances, len(endings), tie_breaks, endings)


@helper
def _decide(tables: Array, leanings: Array, situation: int, contract: int, hands: Array, chances: Array) -> None:
    """Fill `chances` with one seat's chance of making one double, in deals that all have the same contract."""
    if situation < 0:
        shared = _SURE if situation == MADE else _NEVER
    else:
        # The seat that asks for advice holds the same hand in every deal, so one look-up serves.
        some, leaning = hands[:1] if all_equal(hands) else hands, leanings[situation]
        value_call(tables, situation, contract, False, some, chances)
        for deal in range(len(some)):
            chances[deal] = chances_of_double(chances[deal] + leaning)[0]
        if len(some) == len(hands):
            return
        shared = chances[0]
    for deal in range(len(hands)):
        chances[deal] = shared


@helper
def _decide_mixed(
    tables: Array, leanings: Array, situations: Array, contracts: Array, hands: Array, chances: Array
) -> None:
    """Fill `chances` with one seat's chance of making one double, in deals whose contracts differ."""
    in_suit, no_trump = situations[0], situations[1]
    if larger(in_suit, no_trump) >= 0:
        value_doubles(tables, larger(in_suit, 0), larger(no_trump, 0), hands, contracts, chances)
        for_suit, for_no_trump = leanings[larger(in_suit, 0)], leanings[larger(no_trump, 0)]
        for deal in range(len(hands)):
            leaning = for_no_trump if contracts[deal] == NO_TRUMP else for_suit
            chances[deal] = chances_of_double(chances[deal] + leaning)[0]
    if smaller(in_suit, no_trump) < 0:
        for deal in range(len(hands)):
            situation = no_trump if contracts[deal] == NO_TRUMP else in_suit
            chances[deal] = chances[deal] if situation >= 0 else _SURE if situation == MADE else _NEVER


@kernel
def end_fitted_doubles(
    tables: Array,
    leanings: Array,
    doubles: DoubleDecisions,
    hands: Array,
    contracts: Array,
    tie_breaks: Array,
    endings: Array,
) -> None:
    """Draw the `endings[auction, deal]`, where all bid by the same tables.

    `tables` is flat, `leanings` [seat, situation] and `contracts` [auction, deal].
    """
    chances = _chance_buffer()
    for auction in range(len(contracts)):
        for first in range(0, hands.shape[1], _RUN):
            some = contracts[auction, first : first + _RUN]
            is_one_contract = all_equal(some)
            for double in range(DOUBLES):
                seat, situations = doubles.seats[auction, double], doubles.situations[auction, double]
                held, row = hands[seat, first : first + _RUN], chances[double * _RUN : (double + 1) * _RUN]
                if is_one_contract:
                    _decide(tables, leanings[seat], situations[signed(some[0] == NO_TRUMP)], signed(some[0]), held, row)
                else:
                    _decide_mixed(tables, leanings[seat], situations, some, held, row)
            _draw_endings(chances, _RUN, tie_breaks[first : first + _RUN], endings[auction, first : first + _RUN])
