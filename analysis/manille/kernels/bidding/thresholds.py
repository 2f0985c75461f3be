"""One pass over many played deals at one score: what each yes-or-no call would gain, by the hand's value.

A leaning is what the score adds to a hand's value for a call. Both are in whole steps here, and a player says yes
when their sum is above zero. Each deal has four lines: South's suit, South's no-trump, North's suit and his no-trump.
"""

from typing import NamedTuple

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, unsigned

SOUTH_SUIT, SOUTH_NO_TRUMP, NORTH_SUIT, NORTH_NO_TRUMP, LINES = range(5)
# A line's situations: naming it, then the doubles. South's pass follows all the lines.
# An auction's ending has the number of its last double, or 0.
NAMING, WEST_COINCHES, EAST_COINCHES, NAMER_ON_WEST, PARTNER_ON_WEST, NAMER_ON_EAST, PARTNER_ON_EAST, A_LINE = range(8)
PASSING = LINES * A_LINE
STEPS = 1024
# Calls that nobody reaches still need an answer, so every so many deals weigh in on them, lightly.
_STRAY_EVERY, _STRAY_WEIGHT = 8, 1e-4


class PlayedDeals(NamedTuple):
    """Deals played out beforehand under each likely contract, so that any bidding can be scored without more play."""

    values: Array  # [deal, situation]; a naming's value is counted from the namer's best suit
    results: Array  # [deal, line, ending of the auction]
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
def _coinched(deal: _Deal, line: int, coinche: int, by_namer: int) -> int:
    """The deal's result under one line's contract, once a defender has made this `coinche`."""
    ending, first = coinche, line * A_LINE
    if _says_yes(deal, first + by_namer):
        ending = by_namer
    elif _says_yes(deal, first + by_namer + 1):
        ending = by_namer + 1
    return deal.pool.results[deal.number, line, ending]  # type: ignore[no-any-return]


@helper
def _result(deal: _Deal, line: int) -> int:
    """The deal's result under one line's contract, with the doubles that the players would make."""
    if _says_yes(deal, line * A_LINE + WEST_COINCHES):
        return _coinched(deal, line, WEST_COINCHES, NAMER_ON_WEST)
    if _says_yes(deal, line * A_LINE + EAST_COINCHES):
        return _coinched(deal, line, EAST_COINCHES, NAMER_ON_EAST)
    return deal.pool.results[deal.number, line, 0]  # type: ignore[no-any-return]


@helper
def _weigh_surcoinches(
    deal: _Deal, line: int, coinche: int, by_namer: int, worth: Array, weight: float, gains: CallGains
) -> None:
    """Add what a surcoinche of this `coinche` gains for the namer and, if he would pass, for his partner."""
    results, namer = deal.pool.results[deal.number, line], line * A_LINE + by_namer
    if_namer, if_partner, if_neither = worth[results[by_namer]], worth[results[by_namer + 1]], worth[results[coinche]]
    if_he_passes = if_partner if _says_yes(deal, namer + 1) else if_neither
    _add_gain(gains, namer, _value(deal, namer), weight * (if_namer - if_he_passes))
    if not _says_yes(deal, namer):
        _add_gain(gains, namer + 1, _value(deal, namer + 1), weight * (if_partner - if_neither))


@helper
def _weigh_doubles(deal: _Deal, line: int, worth: Array, weight: float, stray: float, gains: CallGains) -> None:
    """Add what each coinche and surcoinche of one line gains. One that is not reached counts `stray` times as much."""
    west, east = line * A_LINE + WEST_COINCHES, line * A_LINE + EAST_COINCHES
    west_does, east_does = _says_yes(deal, west), _says_yes(deal, east)
    quiet = worth[deal.pool.results[deal.number, line, 0]]
    by_west = worth[_coinched(deal, line, WEST_COINCHES, NAMER_ON_WEST)]
    by_east = worth[_coinched(deal, line, EAST_COINCHES, NAMER_ON_EAST)]
    _add_gain(gains, west, _value(deal, west), weight * ((by_east if east_does else quiet) - by_west))
    _add_gain(gains, east, _value(deal, east), weight * (stray if west_does else 1) * (quiet - by_east))
    if reach := 1 if west_does else stray:
        _weigh_surcoinches(deal, line, WEST_COINCHES, NAMER_ON_WEST, worth, weight * reach, gains)
    if reach := 1 if east_does and not west_does else stray:
        _weigh_surcoinches(deal, line, EAST_COINCHES, NAMER_ON_EAST, worth, weight * reach, gains)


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
