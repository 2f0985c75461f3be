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


class _Deal(NamedTuple):
    """One of the `PlayedDeals`, and the leanings by which it is bid."""

    pool: PlayedDeals
    number: int
    leanings: Array  # [situation]


@helper
def _add_gain(gains: CallGains, situation: int, value: int, gain: float) -> None:
    step = unsigned(min(max(value + STEPS // 2, 0), STEPS - 1))
    gains.sums[situation, step, 0] += gain
    gains.sums[situation, step, 1] += gain * gain


@helper
def _value(deal: _Deal, situation: int) -> int:
    return deal.pool.values[deal.number, situation]  # type: ignore[no-any-return]


@helper
def _leaning(deal: _Deal, situation: int) -> int:
    """What the score adds to a value: nothing, unless the player has the score in mind."""
    return deal.leanings[situation] * deal.pool.attentive[deal.number, situation]  # type: ignore[no-any-return]


@helper
def _says_yes(deal: _Deal, situation: int) -> bool:
    return _value(deal, situation) + _leaning(deal, situation) > 0


@helper
def _coinched(deal: _Deal, namer: int) -> int:
    """The doublings once a defender has coinched, where `namer` is the situation of the first reply."""
    return 1 + (_says_yes(deal, namer) | _says_yes(deal, namer + 1))


@helper
def _result(deal: _Deal, line: int) -> int:
    """The deal's result under one line's contract, with the doubles that the players would make."""
    first, doublings = line * A_LINE, 0
    if _says_yes(deal, first + WEST_COINCHES):
        doublings = _coinched(deal, first + NAMER_ON_WEST)
    elif _says_yes(deal, first + EAST_COINCHES):
        doublings = _coinched(deal, first + NAMER_ON_EAST)
    return deal.pool.results[deal.number, line, doublings]  # type: ignore[no-any-return]


@helper
def _weigh_surcoinches(deal: _Deal, namer: int, gain: float, gains: CallGains) -> None:
    """Credit a surcoinche's gain to the namer and to his partner, each if the other would not make it."""
    if not _says_yes(deal, namer + 1):
        _add_gain(gains, namer, _value(deal, namer), gain)
    if not _says_yes(deal, namer):
        _add_gain(gains, namer + 1, _value(deal, namer + 1), gain)


@helper
def _weigh_doubles(deal: _Deal, line: int, worth: Array, weight: float, stray: float, gains: CallGains) -> None:
    """Add what each coinche and surcoinche of one line gains. One that is not reached counts `stray` times as much."""
    first, results = line * A_LINE, deal.pool.results[deal.number, line]
    west, east = first + WEST_COINCHES, first + EAST_COINCHES
    on_west, on_east = first + NAMER_ON_WEST, first + NAMER_ON_EAST
    west_does, east_does = _says_yes(deal, west), _says_yes(deal, east)
    by_west, by_east = worth[results[_coinched(deal, on_west)]], worth[results[_coinched(deal, on_east)]]
    quiet, redoubling = worth[results[0]], worth[results[2]] - worth[results[1]]
    _add_gain(gains, west, _value(deal, west), weight * ((by_east if east_does else quiet) - by_west))
    _add_gain(gains, east, _value(deal, east), weight * (stray if west_does else 1) * (quiet - by_east))
    if west_does or stray:
        _weigh_surcoinches(deal, on_west, weight * (1 if west_does else stray) * redoubling, gains)
    if (east_does and not west_does) or stray:
        _weigh_surcoinches(deal, on_east, weight * (1 if east_does and not west_does else stray) * redoubling, gains)


@kernel
def weigh_calls(pool: PlayedDeals, leanings: Array, worth: Array, gains: CallGains) -> None:
    """Add what each call gains in each deal to the `gains`. `worth[result]` is the declarers' chance of the manche."""
    for number in range(len(pool.values)):
        deal, stray = _Deal(pool, number, leanings), _STRAY_WEIGHT * (number % _STRAY_EVERY == 0)
        south = SOUTH_SUIT + _says_yes(deal, SOUTH_NO_TRUMP * A_LINE)
        north = NORTH_SUIT + _says_yes(deal, NORTH_NO_TRUMP * A_LINE)
        passing = _value(deal, PASSING) - _value(deal, south * A_LINE) - _leaning(deal, south * A_LINE)
        passes = passing + _leaning(deal, PASSING) > 0
        by_south, by_north = _result(deal, south), _result(deal, north)
        _add_gain(gains, PASSING, passing, worth[by_north] - worth[by_south])
        gains.counts[by_north if passes else by_south] += 1

        named, suit = (north, NORTH_SUIT) if passes else (south, SOUTH_SUIT)
        gain = worth[_result(deal, suit + 1)] - worth[_result(deal, suit)]
        _add_gain(gains, (suit + 1) * A_LINE, _value(deal, (suit + 1) * A_LINE), gain)
        for line in range(LINES):
            if line == named or stray:
                _weigh_doubles(deal, line, worth, 1.0 if line == named else stray, stray, gains)
