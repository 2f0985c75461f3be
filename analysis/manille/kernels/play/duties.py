"""The rules of a trick, for lanes and for plain integers alike."""

from typing import NamedTuple

from manille.kernels.compiler import helper
from manille.kernels.play.suits import or_else
from manille.kernels.simd.lanes import Lanes, where


class TrickRules(NamedTuple):
    """The house rules that bear on card play, as plain values that a kernel can take."""

    trick_points: int
    beat_partner: bool
    under_ruff: bool


class LaneTrick(NamedTuple):
    """The trick in progress as the player on turn finds it, in many deals at once: one in each SIMD lane."""

    led: Lanes  # the eight cards of the suit led; before the lead, this set and the next are empty
    beaters: Lanes  # every card that would take it
    opponent_holds: Lanes


@helper
def beaters_of(card: Lanes, suit: Lanes, trumps: Lanes) -> Lanes:
    """The cards that take a trick from `card`, whose whole suit is `suit`."""
    return suit & (0 - card - card) | trumps & ~suit


@helper
def _takers(trick: LaneTrick, rules: TrickRules) -> Lanes:
    """The cards that must be played before any others of their kind: higher ones when following, ruffs when void."""
    return where(trick.opponent_holds | rules.beat_partner, trick.beaters, 0)


@helper
def _under_trumps(trick: LaneTrick, trumps: Lanes) -> Lanes:
    return where(trick.led != 0, trumps & ~(trick.beaters | trick.led), 0)


@helper
def legal_cards(hand: Lanes, trick: LaneTrick, trumps: Lanes, rules: TrickRules) -> Lanes:
    cards = or_else(hand & trick.led, hand)
    cards = or_else(cards & _takers(trick, rules), cards)
    if not rules.under_ruff:
        cards = or_else(cards & ~_under_trumps(trick, trumps), cards)
    return cards


@helper
def denied_by(card: Lanes, trick: LaneTrick, trumps: Lanes, rules: TrickRules) -> Lanes:
    """The cards that a player cannot hold, or he would not have been allowed to play `card`."""
    is_void, falls_short = card & trick.led == 0, card & trick.beaters == 0
    denied = trick.led & is_void | _takers(trick, rules) & falls_short & (trick.led | is_void)
    if not rules.under_ruff:
        under_trumps = _under_trumps(trick, trumps)
        denied |= ~under_trumps & (card & under_trumps != 0)
    return denied
