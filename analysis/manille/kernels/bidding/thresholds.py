"""One pass over many played deals at one score: what each yes-or-no call would gain, by the hand's value.

A leaning is what the score adds to a hand's value for a call. Both are in whole steps here, and a player says yes
when their sum is above zero. Each deal has four lines: South's suit, South's no-trump, North's suit and his no-trump.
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
    """Deals played out beforehand under each likely contract, so that any bidding can be scored without more play."""

    values: Array  # [deal, situation]; a naming's value is counted from the namer's best suit
    results: Array  # [deal, line, doublings]
    attentive: Array  # [deal, situation]: 1 if the player has the score in mind, else 0


class CallGains(NamedTuple):
    """Histograms, by hand value, of the chance of the manche that each call gains over not making it."""

    sums: Array  # [situation, step of value, (gain, its square)]
    counts: Array  # [result]: how many deals ended so under the present bidding


@helper
def _add(gains: CallGains, situation: int, value: int, gain: float) -> None:
    step = unsigned(min(max(value + STEPS // 2, 0), STEPS - 1))
    gains.sums[situation, step, 0] += gain
    gains.sums[situation, step, 1] += gain * gain


@helper
def _shifted_value(pool: PlayedDeals, deal: int, leanings: Array, situation: int) -> int:
    return pool.values[deal, situation] + leanings[situation] * pool.attentive[deal, situation]  # type: ignore[no-any-return]


@helper
def _says_yes(pool: PlayedDeals, deal: int, leanings: Array, situation: int) -> bool:
    return _shifted_value(pool, deal, leanings, situation) > 0


@helper
def _coinched(pool: PlayedDeals, deal: int, leanings: Array, namer: int) -> int:
    """The doublings once a defender has coinched, where `namer` is the situation of the first reply."""
    return 1 + (_says_yes(pool, deal, leanings, namer) | _says_yes(pool, deal, leanings, namer + 1))


@helper
def _result(pool: PlayedDeals, deal: int, leanings: Array, line: int) -> int:
    first, doublings = line * A_LINE, 0
    if _says_yes(pool, deal, leanings, first + WEST_COINCHES):
        doublings = _coinched(pool, deal, leanings, first + NAMER_ON_WEST)
    elif _says_yes(pool, deal, leanings, first + EAST_COINCHES):
        doublings = _coinched(pool, deal, leanings, first + NAMER_ON_EAST)
    return pool.results[deal, line, doublings]  # type: ignore[no-any-return]


@helper
def _weigh_surcoinches(
    pool: PlayedDeals, deal: int, leanings: Array, namer: int, gain: float, gains: CallGains
) -> None:
    if not _says_yes(pool, deal, leanings, namer + 1):
        _add(gains, namer, pool.values[deal, namer], gain)
    if not _says_yes(pool, deal, leanings, namer):
        _add(gains, namer + 1, pool.values[deal, namer + 1], gain)


@helper
def _weigh_doubles(
    pool: PlayedDeals,
    deal: int,
    leanings: Array,
    line: int,
    worth: Array,
    weight: float,
    stray: float,
    gains: CallGains,
) -> None:
    first, results = line * A_LINE, pool.results[deal, line]
    west, east = first + WEST_COINCHES, first + EAST_COINCHES
    on_west, on_east = first + NAMER_ON_WEST, first + NAMER_ON_EAST
    west_does, east_does = _says_yes(pool, deal, leanings, west), _says_yes(pool, deal, leanings, east)
    by_west = worth[results[_coinched(pool, deal, leanings, on_west)]]
    by_east = worth[results[_coinched(pool, deal, leanings, on_east)]]
    quiet, redoubling = worth[results[0]], worth[results[2]] - worth[results[1]]
    _add(gains, west, pool.values[deal, west], weight * ((by_east if east_does else quiet) - by_west))
    _add(gains, east, pool.values[deal, east], weight * (stray if west_does else 1) * (quiet - by_east))
    if west_does or stray:
        _weigh_surcoinches(pool, deal, leanings, on_west, weight * (1 if west_does else stray) * redoubling, gains)
    if (east_does and not west_does) or stray:
        reach = 1 if east_does and not west_does else stray
        _weigh_surcoinches(pool, deal, leanings, on_east, weight * reach * redoubling, gains)


@kernel
def weigh_calls(pool: PlayedDeals, leanings: Array, worth: Array, gains: CallGains) -> None:
    """Add every deal to the `gains`. `worth[result]` is the declarers' chance of the manche."""
    for deal in range(len(pool.values)):
        stray = _STRAY_WEIGHT * (deal % _STRAY_EVERY == 0)
        south = SOUTH_SUIT + _says_yes(pool, deal, leanings, SOUTH_NO_TRUMP * A_LINE)
        north = NORTH_SUIT + _says_yes(pool, deal, leanings, NORTH_NO_TRUMP * A_LINE)
        passing = pool.values[deal, PASSING] - _shifted_value(pool, deal, leanings, south * A_LINE)
        passes = passing + leanings[PASSING] * pool.attentive[deal, PASSING] > 0
        by_south, by_north = _result(pool, deal, leanings, south), _result(pool, deal, leanings, north)
        _add(gains, PASSING, passing, worth[by_north] - worth[by_south])
        gains.counts[by_north if passes else by_south] += 1

        named, suit = (north, NORTH_SUIT) if passes else (south, SOUTH_SUIT)
        gain = worth[_result(pool, deal, leanings, suit + 1)] - worth[_result(pool, deal, leanings, suit)]
        _add(gains, (suit + 1) * A_LINE, pool.values[deal, (suit + 1) * A_LINE], gain)
        for line in range(LINES):
            if line == named or stray:
                _weigh_doubles(pool, deal, leanings, line, worth, 1.0 if line == named else stray, stray, gains)
