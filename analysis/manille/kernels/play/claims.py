"""Sparing a play-out its last choices where one side takes all the other tricks, whatever anybody plays.

This looks at all four hands, but for no player: the result is the very one that playing on would give.
"""

from manille.game.cards import PACK_POINTS
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel
from manille.kernels.play import table as rows
from manille.kernels.play.table import PLAYERS, cards_at, put_cards, read, write
from manille.kernels.simd.lanes import LANES, Lanes, byte_counts, filled_down, of_suit, where


@helper
def _trumps_of(own_hands: Array, trumps: Lanes, column: int) -> Lanes:
    return of_suit(cards_at(own_hands, column), trumps) & (trumps != 0)


@helper
def _wins_by_trumps(one: Lanes, partner: Lanes, theirs: Lanes, cards_left: int) -> Lanes:
    """Whether either of two partners holds only trumps that the opponents cannot beat. All three sets are trumps."""
    above = ~filled_down(theirs)
    return (byte_counts(one & above) == cards_left) | (byte_counts(partner & above) == cards_left)


@helper
def _keeps_the_lead(hands: Array, trumps: Lanes, column: int) -> Lanes:
    """Whether the opponents can neither beat nor ruff any card of the leader's, nor of a partner who may overtake."""
    theirs = cards_at(hands[1], column) | cards_at(hands[3], column)
    own, partners, beatable = cards_at(hands[0], column), cards_at(hands[2], column), filled_down(theirs)
    never_overtakes = partners & trumps | own & filled_down(partners) == 0
    return (own & beatable | theirs & trumps == 0) & (never_overtakes | (partners & beatable == 0))


@kernel
def claim_tricks(hands: Array, public: Array, cards_left: int, start: int, stop: int) -> None:
    """Between two tricks, give a side that must take all the rest the lead and the points of all cards still held.

    The hands are emptied, and each trick without cards then goes to its leader.
    """
    for column in range(start, stop, LANES):
        trumps = read(public, rows.TRUMPS, column)
        first, second = _trumps_of(hands[0], trumps, column), _trumps_of(hands[1], trumps, column)
        third, fourth = _trumps_of(hands[2], trumps, column), _trumps_of(hands[3], trumps, column)
        by_leaders = _wins_by_trumps(first, third, second | fourth, cards_left)
        by_others = _wins_by_trumps(second, fourth, first | third, cards_left)
        is_claimed = by_leaders | by_others | _keeps_the_lead(hands, trumps, column)
        leader = (read(public, rows.LEADER, column) + (by_others & 1)) & (PLAYERS - 1)
        gathered = read(public, rows.GATHERED, column)
        gained = (PACK_POINTS - gathered) & is_claimed & (leader & 1 == 0)
        write(public, rows.LEADER, column, leader)
        write(public, rows.POINTS, column, read(public, rows.POINTS, column) + gained)
        write(public, rows.GATHERED, column, where(is_claimed, PACK_POINTS, gathered))
        for place in range(PLAYERS):
            put_cards(hands[place], column, cards_at(hands[place], column) & ~is_claimed)
