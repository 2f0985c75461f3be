"""One deal with all four hands open, and what can be told of it without searching."""

from typing import NamedTuple

import numpy as np

from manille.game.cards import BLANK_RANKS, BLANKS, HOLDING_POINTS, ONE_SUIT, PACK_SIZE, SUIT_SIZE
from manille.kernels.compiler import helper
from manille.kernels.play.duties import LaneTrick, TrickRules, beaters_of, legal_cards
from manille.kernels.play.table import PLAYERS
from manille.kernels.simd.bits import count_bits, highest_bit_number

LAST_PLACE = PLAYERS - 1
OURS, UNSURE, THEIRS = 1, 0, -1
EACH_SUIT = 0x01010101

_HOLDING_POINTS = np.array(HOLDING_POINTS, np.uint8)


class Position(NamedTuple):
    """A node of the double-dummy search: all four hands and the trick in progress, relative to the player on turn."""

    hand: int
    left: int
    partner: int
    right: int
    seat: int
    place: int
    led: int
    beaters: int
    holder: int  # a place in the trick
    pot: int
    stake: int  # all points still to be won, this trick's included


@helper
def suit_around(card: int) -> int:
    return ONE_SUIT << (card & -SUIT_SIZE)


@helper
def above(card: int) -> int:
    """The cards of the same suit that outrank this one."""
    return suit_around(card) & -2 << card


@helper
def worth(card: int) -> int:
    return max(card % SUIT_SIZE - (BLANK_RANKS - 1), 0)


@helper
def points_in(cards: int) -> int:
    points = 0
    for shift in range(0, PACK_SIZE, SUIT_SIZE):
        points += _HOLDING_POINTS[cards >> shift & ONE_SUIT]
    return points


@helper
def _beaters(card: int, trumps: int) -> int:
    return beaters_of(1 << card, suit_around(card), trumps)  # type: ignore[no-any-return]


@helper
def opponent_holds(position: Position) -> bool:
    return (position.holder ^ position.place) & 1 != 0


@helper
def takes(position: Position, card: int) -> bool:
    return position.place == 0 or position.beaters >> card & 1 != 0


@helper
def playable(position: Position, trumps: int, rules: TrickRules) -> int:
    trick = LaneTrick(position.led, position.beaters, opponent_holds(position))
    return legal_cards(position.hand, trick, trumps, rules)  # type: ignore[no-any-return]


@helper
def after(position: Position, card: int, trumps: int, rules: TrickRules) -> Position:
    """The position after the player on turn plays this card."""
    hand, left, partner, right, seat, place, led, beaters, holder, pot, stake = position
    hand ^= 1 << card
    pot += worth(card)
    if takes(position, card):
        beaters, holder = _beaters(card, trumps), place
    if place < LAST_PLACE:
        led = led or suit_around(card)
        return Position(left, partner, right, hand, (seat + 1) % PLAYERS, place + 1, led, beaters, holder, pot, stake)
    steps = (holder + 1) % PLAYERS
    if steps & 1:
        hand, left, partner, right = left, partner, right, hand
    if steps & 2:
        hand, left, partner, right = partner, right, hand, left
    leader = (seat + steps) % PLAYERS
    return Position(hand, left, partner, right, leader, 0, 0, 0, 0, 0, stake - pot - rules.trick_points)


@helper
def _takers(hand: int, led: int, beaters: int) -> int:
    return (hand & led or hand) & beaters


@helper
def fate(position: Position, card: int, trumps: int) -> int:
    """Whose trick this will be after `card`, however the others play: `OURS`, `THEIRS` or `UNSURE`."""
    place, ours = position.place, takes(position, card) or not opponent_holds(position)
    led = position.led or suit_around(card)
    beaters = _beaters(card, trumps) if takes(position, card) else position.beaters
    left = _takers(position.left, led, beaters) if place < LAST_PLACE else 0
    partner = _takers(position.partner, led, beaters) if place < LAST_PLACE - 1 else 0
    right = _takers(position.right, led, beaters) if place == 0 else 0
    if not partner:
        return OURS if ours and not left | right else THEIRS
    over_partner = _beaters(highest_bit_number(partner), trumps)
    if right:
        return THEIRS if right & over_partner else UNSURE
    return UNSURE if left & over_partner else OURS


@helper
def _cheapest_points(hand: int, count: int) -> int:
    count -= count_bits(hand & BLANKS * EACH_SUIT)
    points, rank = 0, BLANK_RANKS
    while count > 0:
        of_rank = min(count, count_bits(hand & EACH_SUIT << rank))
        points += of_rank * worth(rank)
        count -= of_rank
        rank += 1
    return points


@helper
def sure_points(one: int, partner: int, opponent: int, other_opponent: int, trumps: int, rules: TrickRules) -> int:
    """A lower bound on a side's points: its master trumps all win, and the other hands add their cheapest cards."""
    top = trumps & -1 << highest_bit_number(((opponent | other_opponent) & trumps) << 1 | 1)
    if count_bits(one & top) < count_bits(partner & top):
        one, partner = partner, one
    tricks = count_bits(one & top)
    return (  # type: ignore[no-any-return]
        points_in((one | partner) & top)
        + tricks * rules.trick_points
        + _cheapest_points(opponent, tricks)
        + _cheapest_points(other_opponent, tricks)
        + _cheapest_points(partner & ~top, tricks - count_bits(partner & top))
    )
