"""The legal cards that a sensible player would consider. Ruling the others out was measured to cost nothing."""

from manille.game.cards import BLANKS, MANILLE
from manille.kernels.compiler import helper
from manille.kernels.play.suits import dearest, masters, or_else, whole_suits
from manille.kernels.play.table import PLAYERS
from manille.kernels.play.view import LaneView, SuitView
from manille.kernels.simd.lanes import Lanes, any_suit, shifted_down, where

_EIGHTS_AND_NINES = BLANKS - 1
_MANILLES = 1 << MANILLE


@helper
def worth_leading(hand: Lanes) -> Lanes:
    """The cards of a hand that are candidates for a lead: all, but of blanks that touch only the lowest."""
    return hand & ~(hand << 1 & _EIGHTS_AND_NINES)


@helper
def falls_short(cards: Lanes, view: LaneView) -> Lanes:
    """Whether an opponent holds the trick, and none of the `cards` can take it."""
    return view.trick.opponent_holds & (cards & view.trick.beaters == 0)


@helper
def partner_may_win(view: LaneView) -> Lanes:
    return view.may_hold.partner & view.trick.beaters != 0


@helper
def has_a_blank(cards: Lanes, view: LaneView) -> Lanes:
    """Whether the `cards` include a blank other than a trump."""
    return any_suit(cards & ~view.trumps) & BLANKS != 0


@helper
def worth_following_with(legal: Lanes, suit: SuitView, is_lost: Lanes, can_throw_a_blank: Lanes) -> Lanes:
    """The legal cards of one suit that are candidates for a player who isn't on lead.

    A blank above the lowest of its suit must take the trick, and not touch a lower one. To a lost trick goes the lowest
    of a suit; and with a blank to throw, neither a manille nor a trump.
    """
    only_if_lowest = (legal << 1 | ~suit.beaters) & _EIGHTS_AND_NINES | is_lost
    return legal & ~(only_if_lowest & legal - 1 | (suit.trumps | _MANILLES) & (is_lost & can_throw_a_blank))


@helper
def _run_below(cards: Lanes, passable: Lanes) -> Lanes:
    """The ranks under each of the `cards`, down to the first that is not `passable`."""
    # No run has the manille, so whatever a shift brings in at the top is cleared with it.
    passable &= ~_MANILLES
    run = shifted_down(cards, 1) & passable
    run |= shifted_down(run, 1) & passable
    passable &= shifted_down(passable, 1)
    run |= shifted_down(run, 2) & passable
    passable &= shifted_down(passable, 2)
    return run | shifted_down(run, 4) & passable


@helper
def if_the_trick_is_won(cards: Lanes, view: LaneView, place: int) -> Lanes:
    """The candidates that remain where the trick is surely ours, which only the last two players can know.

    Of cards that no rival separates only the highest stays, which banks most; and no blank trump is wasted.
    """
    (_, beaters, opponent_holds), trumps = view.trick, view.trumps
    if place == PLAYERS - 1:
        is_won = ~falls_short(cards, view)
    else:
        is_won = ~opponent_holds & (view.may_hold.left & beaters == 0)
    holder, wasted = shifted_down(beaters, 1) & ~beaters, trumps & (BLANKS & (cards & ~trumps != 0))
    return cards & ~((_run_below(cards & ~BLANKS, ~(view.unseen | holder)) | wasted) & is_won)


@helper
def before_partners_last_lead(cards: Lanes, view: LaneView) -> Lanes:
    """The candidates for partner's seventh trick: only the dearer of two cards, unless it could take the last one."""
    may_win = view.trumps | masters(view.hand, view.unseen) & whole_suits(view.may_hold.partner)
    is_his = ~view.trick.opponent_holds & (cards & view.trick.beaters == 0)
    return where(is_his, or_else(dearest(cards) & ~(BLANKS | may_win), cards), cards)
