"""One pass over a bank of deals at one score: what each yes-or-no call would gain, by the hand's value.

Values and leanings are in whole steps here, and a player says yes when their sum is above zero. Each deal
has four lines: South's suit, South's no-trump, North's suit and North's no-trump.
"""

from typing import NamedTuple

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, unsigned

SOUTH_SUIT, SOUTH_NO_TRUMP, NORTH_SUIT, NORTH_NO_TRUMP, LINES = range(5)
# A line's situations: naming it, then the doubles. South's pass follows all the lines.
NAMING, WEST_COINCHES, EAST_COINCHES, NAMER_ON_WEST, PARTNER_ON_WEST, NAMER_ON_EAST, PARTNER_ON_EAST, A_LINE = range(8)
PASSING = LINES * A_LINE
STEPS = 1024
# Calls that nobody reaches still need an answer, so every so many deals weigh in on them, lightly.
_STRAY_EVERY, _STRAY_WEIGHT = 8, 1e-4


class PlayedDeals(NamedTuple):
    values: Array  # [deal, situation]; a naming's value is counted from the namer's best suit
    results: Array  # [deal, line, doublings]
    attentive: Array  # [deal, situation]: 1 if the player has the score in mind, else 0


class CallGains(NamedTuple):
    sums: Array  # [situation, step of value, (gain, its square)]
    counts: Array  # [result]


@helper
def _add(gains: CallGains, situation: int, value: int, gain: float) -> None:
    step = unsigned(min(max(value + STEPS // 2, 0), STEPS - 1))
    gains.sums[situation, step, 0] += gain
    gains.sums[situation, step, 1] += gain * gain


@helper
def _shifted_value(deals: PlayedDeals, deal: int, leanings: Array, situation: int) -> int:
    return deals.values[deal, situation] + leanings[situation] * deals.attentive[deal, situation]  # type: ignore[no-any-return]


@helper
def _says_yes(deals: PlayedDeals, deal: int, leanings: Array, situation: int) -> bool:
    return _shifted_value(deals, deal, leanings, situation) > 0


@helper
def _coinched(deals: PlayedDeals, deal: int, leanings: Array, namer: int) -> int:
    """The doublings once a defender has coinched, where `namer` is the situation of the first reply."""
    return 1 + (_says_yes(deals, deal, leanings, namer) | _says_yes(deals, deal, leanings, namer + 1))


@helper
def _result(deals: PlayedDeals, deal: int, leanings: Array, line: int) -> int:
    first, doublings = line * A_LINE, 0
    if _says_yes(deals, deal, leanings, first + WEST_COINCHES):
        doublings = _coinched(deals, deal, leanings, first + NAMER_ON_WEST)
    elif _says_yes(deals, deal, leanings, first + EAST_COINCHES):
        doublings = _coinched(deals, deal, leanings, first + NAMER_ON_EAST)
    return deals.results[deal, line, doublings]  # type: ignore[no-any-return]


@helper
def _weigh_surcoinches(
    deals: PlayedDeals, deal: int, leanings: Array, namer: int, gain: float, gains: CallGains
) -> None:
    if not _says_yes(deals, deal, leanings, namer + 1):
        _add(gains, namer, deals.values[deal, namer], gain)
    if not _says_yes(deals, deal, leanings, namer):
        _add(gains, namer + 1, deals.values[deal, namer + 1], gain)


@helper
def _weigh_doubles(
    deals: PlayedDeals,
    deal: int,
    leanings: Array,
    line: int,
    worth: Array,
    weight: float,
    stray: float,
    gains: CallGains,
) -> None:
    first, results = line * A_LINE, deals.results[deal, line]
    west, east = (
        _says_yes(deals, deal, leanings, first + WEST_COINCHES),
        _says_yes(deals, deal, leanings, first + EAST_COINCHES),
    )
    by_west = worth[results[_coinched(deals, deal, leanings, first + NAMER_ON_WEST)]]
    by_east = worth[results[_coinched(deals, deal, leanings, first + NAMER_ON_EAST)]]
    quiet, redoubling = worth[results[0]], worth[results[2]] - worth[results[1]]
    _add(
        gains,
        first + WEST_COINCHES,
        deals.values[deal, first + WEST_COINCHES],
        weight * ((by_east if east else quiet) - by_west),
    )
    _add(
        gains,
        first + EAST_COINCHES,
        deals.values[deal, first + EAST_COINCHES],
        weight * (stray if west else 1) * (quiet - by_east),
    )
    if west or stray:
        _weigh_surcoinches(
            deals, deal, leanings, first + NAMER_ON_WEST, weight * (1 if west else stray) * redoubling, gains
        )
    if (east and not west) or stray:
        reach = 1 if east and not west else stray
        _weigh_surcoinches(deals, deal, leanings, first + NAMER_ON_EAST, weight * reach * redoubling, gains)


@kernel
def weigh_calls(deals: PlayedDeals, leanings: Array, worth: Array, gains: CallGains) -> None:
    """`worth[result]` is the declarers' chance of the manche."""
    for deal in range(len(deals.values)):
        stray = _STRAY_WEIGHT * (deal % _STRAY_EVERY == 0)
        south = SOUTH_SUIT + _says_yes(deals, deal, leanings, SOUTH_NO_TRUMP * A_LINE)
        north = NORTH_SUIT + _says_yes(deals, deal, leanings, NORTH_NO_TRUMP * A_LINE)
        passing = deals.values[deal, PASSING] - _shifted_value(deals, deal, leanings, south * A_LINE)
        passes = passing + leanings[PASSING] * deals.attentive[deal, PASSING] > 0
        by_south, by_north = _result(deals, deal, leanings, south), _result(deals, deal, leanings, north)
        _add(gains, PASSING, passing, worth[by_north] - worth[by_south])
        gains.counts[by_north if passes else by_south] += 1

        named, suit = (north, NORTH_SUIT) if passes else (south, SOUTH_SUIT)
        gain = worth[_result(deals, deal, leanings, suit + 1)] - worth[_result(deals, deal, leanings, suit)]
        _add(gains, (suit + 1) * A_LINE, deals.values[deal, (suit + 1) * A_LINE], gain)
        for line in range(LINES):
            if line == named or stray:
                _weigh_doubles(deals, deal, leanings, line, worth, 1.0 if line == named else stray, stray, gains)
