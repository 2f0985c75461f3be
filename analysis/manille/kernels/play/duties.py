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
    """The cards that take a trick from `card`, whose whole suit is `suit`. Lanes may have its rank in all suits."""
    return suit & (0 - card - card) | trumps & ~suit


@helper
def _must_take(trick: LaneTrick, rules: TrickRules) -> Lanes:
    """Whether a player must take the trick if he can: with a higher card when following, with a ruff when void."""
    return trick.opponent_holds | rules.beat_partner


@helper
def _under_trumps(trick: LaneTrick, trumps: Lanes) -> Lanes:
    """The trumps that would under-ruff: those too low to take a trick in which another suit was led."""
    return where(trick.led != 0, trumps & ~(trick.beaters | trick.led), 0)


@helper
def legal_cards(hand: Lanes, trick: LaneTrick, trumps: Lanes, rules: TrickRules) -> Lanes:
    cards = or_else(hand & trick.led, hand)
    takers = cards & trick.beaters
    cards = where(_must_take(trick, rules) & (takers != 0), takers, cards)
    if not rules.under_ruff:
        cards = or_else(cards & ~_under_trumps(trick, trumps), cards)
    return cards


@helper
def denied_by_duties(is_void: Lanes, falls_short: Lanes, trick: LaneTrick, rules: TrickRules) -> Lanes:
    """The cards that a player cannot hold, since he didn't follow suit or didn't take the trick."""
    takers = trick.beaters & (falls_short & _must_take(trick, rules))
    # The takers, in the suit led if he followed and in the others if not. A void denies all the suit led.
    return where(trick.led ^ is_void, takers, is_void)


@helper
def denied_by_under_ruff(card: Lanes, trick: LaneTrick, trumps: Lanes) -> Lanes:
    """The cards that a player cannot hold if his `card` is a forbidden under-ruff: all but the other low trumps."""
    under_trumps = _under_trumps(trick, trumps)
    return ~under_trumps & (card & under_trumps != 0)
