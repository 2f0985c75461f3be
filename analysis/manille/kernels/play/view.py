"""What a simulated player is shown: his own row of the table's `hands`, and what is `public`."""

from typing import NamedTuple

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel
from manille.kernels.play import table as rows
from manille.kernels.play.duties import LaneTrick, TrickRules, legal_cards
from manille.kernels.play.table import PLAYERS, cards_at, denied_row, read
from manille.kernels.simd.lanes import LANES, Lanes, store_words


class OtherHands(NamedTuple):
    """The cards that each of the other three players may still hold, as far as the player on turn can tell."""

    left: Lanes
    partner: Lanes
    right: Lanes


class LaneView(NamedTuple):
    """All that the player on turn knows, in many deals at once: one in each SIMD lane."""

    hand: Lanes
    legal: Lanes
    unseen: Lanes
    may_hold: OtherHands
    history: Lanes  # who has led or discarded each suit: two bits a player, the leader's first
    trumps: Lanes
    seat: Lanes
    namer: Lanes
    trick: LaneTrick
    holder: Lanes
    pot: Lanes
    points: Lanes
    tricks: Lanes
    suit_order: Lanes


@helper
def trick_at(public: Array, place: int, column: int) -> LaneTrick:
    opponent_holds = (read(public, rows.HOLDER, column) ^ place) & 1 != 0
    return LaneTrick(read(public, rows.LED, column), read(public, rows.BEATERS, column), opponent_holds)


@helper
def _may_hold(public: Array, unseen: Lanes, place: int, column: int) -> Lanes:
    return unseen & ~read(public, denied_row(place), column)


@helper
def view_at(own_hands: Array, public: Array, place: int, column: int, rules: TrickRules) -> LaneView:
    hand = cards_at(own_hands, column)
    unseen = ~(hand | read(public, rows.GONE, column))
    trumps = read(public, rows.TRUMPS, column)
    trick = trick_at(public, place, column)
    return LaneView(
        hand,
        hand if place == 0 else legal_cards(hand, trick, trumps, rules),
        unseen,
        OtherHands(
            _may_hold(public, unseen, place + 1, column),
            _may_hold(public, unseen, place + 2, column),
            _may_hold(public, unseen, place + 3, column),
        ),
        read(public, rows.SUIT_HISTORY, column),
        trumps,
        (read(public, rows.LEADER, column) + place) & (PLAYERS - 1),
        read(public, rows.NAMER, column),
        trick,
        read(public, rows.HOLDER, column),
        read(public, rows.POT, column),
        read(public, rows.POINTS, column),
        read(public, rows.TRICKS, column),
        read(public, rows.SUIT_ORDER, column),
    )


@kernel
def list_legal(own_hands: Array, public: Array, turn: int, rules: TrickRules, legal: Array) -> None:
    for column in range(0, len(legal), LANES):
        store_words(legal, column, view_at(own_hands, public, turn % PLAYERS, column, rules).legal)
