"""What a simulated player is shown: his own row of the table's `hands`, and what is `public`."""

from typing import NamedTuple

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel
from manille.kernels.play import table as rows
from manille.kernels.play.duties import LaneTrick, TrickRules, legal_cards
from manille.kernels.play.table import PLAYERS, cards_at, denied_row, read, read_suit, suit_at
from manille.kernels.simd.lanes import LANES, Lanes, of_suit, store_words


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
    trumps: Lanes
    seat: Lanes
    namer: Lanes
    trick: LaneTrick
    holder: Lanes
    pot: Lanes
    trumped: Lanes
    points: Lanes
    tricks: Lanes
    suit_order: Lanes


class SuitView(NamedTuple):
    """What the player on turn knows of one suit. Each value has that suit's plane in place of all four."""

    hand: Lanes
    unseen: Lanes
    history: Lanes  # who has led or discarded it: two bits a player, the leader's first
    trumps: Lanes
    led: Lanes
    beaters: Lanes


class SuitOfTrick(NamedTuple):
    """The ranks that matter to the trick in the suit led, or in trumps: another suit from one deal to the next."""

    unseen: Lanes
    beaters: Lanes
    left_may_hold: Lanes
    partner_may_hold: Lanes


@helper
def trick_at(public: Array, place: int, column: int) -> LaneTrick:
    opponent_holds = (read(public, rows.HOLDER, column) ^ place) & 1 != 0
    return LaneTrick(read(public, rows.LED, column), read(public, rows.BEATERS, column), opponent_holds)


@helper
def _may_hold(public: Array, unseen: Lanes, place: int, column: int) -> Lanes:
    return unseen & ~read(public, denied_row(place), column)


@helper
def view_at(own_hands: Array, public: Array, place: int, column: int, rules: TrickRules) -> LaneView:
    """All that the player on turn knows, in the group of columns that starts at `column`."""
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
        trumps,
        (read(public, rows.LEADER, column) + place) & (PLAYERS - 1),
        read(public, rows.NAMER, column),
        trick,
        read(public, rows.HOLDER, column),
        read(public, rows.POT, column),
        read(public, rows.TRUMPED, column),
        read(public, rows.POINTS, column),
        read(public, rows.TRICKS, column),
        read(public, rows.SUIT_ORDER, column),
    )


@helper
def view_of_suit(own_hands: Array, public: Array, column: int, suit: int) -> SuitView:
    def row(number: int) -> Lanes:
        return read_suit(public, number, column, suit)

    hand = suit_at(own_hands, column, suit)
    unseen = ~(hand | row(rows.GONE))
    return SuitView(hand, unseen, row(rows.SUIT_HISTORY), row(rows.TRUMPS), row(rows.LED), row(rows.BEATERS))


@helper
def suits_of_trick(own_hands: Array, public: Array, place: int, column: int) -> tuple[SuitOfTrick, SuitOfTrick]:
    """What the player on turn knows of the suit led and of the trumps. Without trumps, spades stand in."""
    led, trumps = read(public, rows.LED, column), read(public, rows.TRUMPS, column)

    def in_both(cards: Lanes) -> tuple[Lanes, Lanes]:
        return of_suit(cards, led), of_suit(cards, trumps)

    seen = in_both(cards_at(own_hands, column) | read(public, rows.GONE, column))
    beaters, left = in_both(read(public, rows.BEATERS, column)), in_both(read(public, denied_row(place + 1), column))
    partner = in_both(read(public, denied_row(place + 2), column))
    return (
        SuitOfTrick(~seen[0], beaters[0], ~(seen[0] | left[0]), ~(seen[0] | partner[0])),
        SuitOfTrick(~seen[1], beaters[1], ~(seen[1] | left[1]), ~(seen[1] | partner[1])),
    )


@kernel
def list_legal(own_hands: Array, public: Array, turn: int, rules: TrickRules, legal: Array) -> None:
    for column in range(0, len(legal), LANES):
        store_words(legal, column, view_at(own_hands, public, turn % PLAYERS, column, rules).legal)
