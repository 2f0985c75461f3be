"""The legal cards that a sensible player would consider. Ruling the others out was measured to cost nothing."""

from manille.game.cards import BLANK_RANKS, BLANKS, MANILLE, ONE_SUIT
from manille.kernels.compiler import helper
from manille.kernels.play.view import LaneView
from manille.kernels.simd.lanes import Lanes, where

_EIGHTS_AND_NINES = BLANKS - 1
_MANILLES = 1 << MANILLE
# The ranks whose next rank up is worth more points.
_NINES_AND_UP = ONE_SUIT & -1 << BLANK_RANKS - 1


@helper
def _for_a_lost_trick(cards: Lanes, trumps: Lanes) -> Lanes:
    """The lowest of a suit; and with a blank to throw, neither a manille nor a trump."""
    cards &= 0 - cards
    return where(cards & BLANKS & ~trumps != 0, cards & ~(trumps | _MANILLES), cards)


@helper
def _for_a_won_trick(cards: Lanes, trumps: Lanes) -> Lanes:
    """Of cards that touch, the highest, which banks most; and no blank trump wasted on partner's trick."""
    cards &= ~(cards >> 1 & _NINES_AND_UP)
    return where(cards & ~trumps != 0, cards & ~(trumps & BLANKS), cards)


@helper
def candidate_cards(view: LaneView, place: int) -> Lanes:
    # Of blanks that touch, only the lowest.
    cards = view.legal & ~(view.legal << 1 & _EIGHTS_AND_NINES)
    if place == 0:
        return cards
    _, beaters, opponent_holds = view.trick
    # Likewise of blanks that don't take the trick.
    idle = cards & BLANKS & ~beaters
    cards &= ~(idle & idle - 1)
    falls_short = opponent_holds & (cards & beaters == 0)
    if place == 1:
        lost = falls_short & (view.may_hold.partner & beaters == 0)
        return where(lost, _for_a_lost_trick(cards, view.trumps), cards)
    won = _for_a_won_trick(cards, view.trumps)
    if place == 2:
        won = where(~opponent_holds & (view.may_hold.left & beaters == 0), won, cards)
    return where(falls_short, _for_a_lost_trick(cards, view.trumps), won)
