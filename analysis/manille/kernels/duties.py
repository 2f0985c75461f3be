"""The rules of a trick, for lanes and for plain integers alike."""

from typing import NamedTuple

from manille.kernels.compiler import helper
from manille.kernels.lanes import Lanes, where
from manille.kernels.suits import or_else


class Laws(NamedTuple):
    """The switches that bear on card play."""

    trick_points: int
    beat_partner: bool
    under_ruff: bool


class Trick(NamedTuple):
    """The trick on the table, as the player on turn meets it. Before the lead, both sets are empty."""

    led: Lanes  # the eight cards of the suit led
    beaters: Lanes  # every card that would take it
    opponent_holds: Lanes


@helper
def beaters_of(card: Lanes, suit: Lanes, trumps: Lanes) -> Lanes:
    """The cards that take a trick from `card`, whose whole suit is `suit`."""
    return suit & (0 - card - card) | trumps & ~suit


@helper
def _duties(trick: Trick, trumps: Lanes, laws: Laws) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Four sets of cards. A player must play from the first that he holds any of."""
    takers = where(trick.opponent_holds | laws.beat_partner, trick.beaters, 0)
    under_trumps = where(trick.led != 0, trumps & ~trick.beaters, 0)
    return takers & trick.led, trick.led, takers, where(laws.under_ruff, 0, ~under_trumps)


@helper
def legal_cards(hand: Lanes, trick: Trick, trumps: Lanes, laws: Laws) -> Lanes:
    go_over, follow, ruff, discard = _duties(trick, trumps, laws)
    return or_else(hand & go_over, or_else(hand & follow, or_else(hand & ruff, or_else(hand & discard, hand))))


@helper
def denied_by(card: Lanes, trick: Trick, trumps: Lanes, laws: Laws) -> Lanes:
    """The cards that a player cannot hold, or he would not have been allowed to play `card`."""
    go_over, follow, ruff, discard = _duties(trick, trumps, laws)
    when_void = where(card & ruff != 0, 0, ruff | where(card & discard != 0, 0, discard))
    return where(card & go_over != 0, 0, go_over | where(card & follow != 0, 0, follow | when_void))
