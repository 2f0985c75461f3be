"""The legal cards that a sensible player would consider. Ruling the others out was measured to cost nothing."""

from manille.game.cards import BLANKS, MANILLE
from manille.kernels.compiler import helper
from manille.kernels.play.suits import dearest, masters, or_else, whole_suits
from manille.kernels.play.table import LAST_TRICK, PLAYERS
from manille.kernels.play.view import LaneView
from manille.kernels.simd.lanes import Lanes, where

_EIGHTS_AND_NINES = BLANKS - 1
_MANILLES = 1 << MANILLE


@helper
def _for_a_lost_trick(cards: Lanes, trumps: Lanes) -> Lanes:
    """The lowest of a suit; and with a blank to throw, neither a manille nor a trump."""
    cards &= 0 - cards
    return where(cards & BLANKS & ~trumps != 0, cards & ~(trumps | _MANILLES), cards)


@helper
def _run_below(cards: Lanes, passable: Lanes) -> Lanes:
    """The ranks under each of the `cards`, down to the first that is not `passable`."""
    run = cards >> 1 & passable
    run |= run >> 1 & passable
    passable &= passable >> 1
    run |= run >> 2 & passable
    passable &= passable >> 2
    return run | run >> 4 & passable


@helper
def _for_a_won_trick(cards: Lanes, view: LaneView) -> Lanes:
    """Of cards that no rival separates, the highest, which banks most; and no blank trump wasted on partner's trick."""
    beaters, trumps = view.trick.beaters, view.trumps
    holder = beaters >> 1 & ~beaters
    cards &= ~_run_below(cards & ~BLANKS, ~(view.unseen | holder))
    return where(cards & ~trumps != 0, cards & ~(trumps & BLANKS), cards)


@helper
def _before_partners_last_lead(cards: Lanes, view: LaneView) -> Lanes:
    """The dearer of my two cards goes to his trick, unless it could take the last one."""
    may_win = view.trumps | masters(view.hand, view.unseen) & whole_suits(view.may_hold.partner)
    return or_else(dearest(cards) & ~(BLANKS | may_win), cards)


@helper
def candidate_cards(view: LaneView, turn: int) -> Lanes:
    place = turn % PLAYERS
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
    won = _for_a_won_trick(cards, view)
    if turn == LAST_TRICK - 1:
        won = where(~opponent_holds & (won & beaters == 0), _before_partners_last_lead(won, view), won)
    if place == 2:
        won = where(~opponent_holds & (view.may_hold.left & beaters == 0), won, cards)
    return where(falls_short, _for_a_lost_trick(cards, view.trumps), won)
