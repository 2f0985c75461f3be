"""The inputs of `club`'s network. Each suit that he could play from is described by eight bytes.

A byte packs a few small numbers, so that it can index a table of the network. A feature of the whole
deal is repeated in all four suits. Changing anything here outdates the trained networks.

A slot is one suit of one deal, and is named by the offset of its first feature in the array of features.
"""

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, signed, unsigned
from manille.kernels.network.candidates import worth_leading
from manille.kernels.play.suits import card_count, masters, several
from manille.kernels.play.table import PLAYERS
from manille.kernels.play.view import LaneView, SuitOfTrick, SuitView
from manille.kernels.simd.lanes import (
    LANES,
    LANES_BYTES,
    Lanes,
    any_suit,
    byte_counts,
    byte_minimum,
    equal_bytes,
    filled_byte_flags,
    load,
    of_suit,
    store,
    store_number,
    sum_suits,
    where,
)

CHOICES, _HONOURS, _SHAPE, _TRUMP_SHAPE, _PROGRESS, _HISTORY, _DANGER, _OUTLOOK, FEATURES = range(9)
FEATURE_VALUES = 256
# After the features come the subnet to use, and two bytes for the network's answer.
SUBNET, KEY_HIGH, KEY_LOW, FEATURE_ROWS = range(FEATURES, FEATURES + 4)
# The features of a group of lanes stand together: a row for each kind of byte, and a plane for each suit in each row.
ROW_BYTES = LANES_BYTES
GROUP_BYTES = FEATURE_ROWS * ROW_BYTES

# Each place in the trick has its own small network, a subnet, for each kind of suit.
IS_TRUMP, IS_LED, IN_NO_TRUMP = 1, 2, 4
SUBNETS_A_PLACE = 8
SUBNETS = PLAYERS * SUBNETS_A_PLACE

_HIGH_FOUR = 0xF0
# Two of the fields of `_shape`.
_LENGTH, _UNSEEN_LENGTH = 0b111, 0b111000


@helper
def _count_up_to(cards: Lanes, most: int) -> Lanes:
    return byte_minimum(byte_counts(cards), most)


@helper
def _one_if_any(cards: Lanes) -> Lanes:
    return byte_minimum(cards, 1)


@helper
def _progress(view: LaneView, tricks_done: int) -> Lanes:
    """The feature that says who I am, how far the deal is, and whether a side can still take every trick.

    Bits 0-1: my places after the namer; 2: North named; 3, 4: the declarers, the defenders have every trick;
    5-7: the tricks played.
    """
    role = (view.seat - view.namer) & (PLAYERS - 1)
    all_tricks = where(view.tricks == tricks_done, 1, 0) | where(view.tricks == 0, 1, 0) << 1
    return role | view.namer << 1 | all_tricks << 3 | tricks_done << 5


@helper
def _race(view: LaneView) -> Lanes:
    """The feature for the declarers' points and tricks at no-trump, where a slam makes the score non-linear.

    Bits 0-3: a quarter of their points; 4-6: their tricks; 7: I defend.
    """
    return byte_minimum(view.points >> 2, 9) | view.tricks << 4 | view.seat << 7


@helper
def _shape(suit: SuitView) -> Lanes:
    """The feature for a suit's shape. Bits 0-2: my length; 3-5: the unseen cards' length; 6-7: my masters."""
    top = masters(suit.hand, suit.unseen)
    return _count_up_to(suit.hand, 7) | _count_up_to(suit.unseen, 7) << 3 | _count_up_to(top, 3) << 6


@helper
def _ruffs(view: LaneView, shape: Lanes) -> Lanes:
    """The feature for ruffs. Bits 0-2: left, partner, right may hold a trump; 3-5: may follow; 6-7: cards out."""
    left, partner, right = view.may_hold
    may_follow = _one_if_any(left) | _one_if_any(partner) << 1 | _one_if_any(right) << 2
    out = byte_minimum(shape & _UNSEEN_LENGTH, 3 << 3)
    return any_suit(may_follow & view.trumps) | (may_follow | out) << 3


@helper
def _side_suits(shape: Lanes, top: Lanes, trumps: Lanes) -> Lanes:
    """The feature for the hand's side suits. Bits 0-2: their masters; 3-4: their voids; 5-7: their singletons."""
    voids = equal_bytes(shape & _LENGTH, 0) & _one_if_any(shape)
    singletons = equal_bytes(shape & _LENGTH, 1) & 1 << 2
    return byte_minimum(card_count(top & ~trumps), 7) | sum_suits((voids | singletons) & ~trumps) << 3


@helper
def _trick_state(view: LaneView) -> Lanes:
    """The feature for the trick so far. Bits 0-3: its points; 4-5: who holds it; 6: by a ruff; 7: trumps were led."""
    return byte_minimum(view.pot, 15) | (view.holder | view.trumped << 2) << 4


@helper
def _trick_threats(view: LaneView, led: SuitOfTrick, trumps: SuitOfTrick) -> Lanes:
    """The feature for what the next two players could do to this trick, and how many cards of the suit are out.

    Bits 0-1, 2-3: the higher cards that left, partner may hold (3 if he may ruff); 4-6: the cards out in the suit
    led; 7: left may hold a trump.
    """

    def threat(follows: Lanes, ruffs: Lanes) -> Lanes:
        return _count_up_to(follows & led.beaters, 2) | (follows == 0) & (ruffs & trumps.beaters != 0) & 0b11

    left = threat(led.left_may_hold, trumps.left_may_hold)
    partner = threat(led.partner_may_hold, trumps.partner_may_hold)
    has_trump = where((view.trumps != 0) & (trumps.left_may_hold != 0), 1, 0)
    return left | partner << 2 | _count_up_to(led.unseen, 7) << 4 | has_trump << 7


@helper
def first_slot(column: int) -> int:
    """The slot of a column's spades. Each other suit's is a plane further."""
    return column // LANES * GROUP_BYTES + column % LANES


@helper
def byte_at(features: Array, slot: int, row: int) -> int:
    """One feature of one suit of one deal, as a plain integer."""
    return signed(features[unsigned(slot + row * ROW_BYTES)])


@helper
def load_feature(features: Array, at: int, row: int) -> Lanes:
    return load(features, at + row * ROW_BYTES)


@helper
def store_feature(features: Array, at: int, row: int, feature: Lanes) -> None:
    store(features, at + row * ROW_BYTES, feature)


@helper
def slots_to_score(features: Array, at: int) -> tuple[int, ...]:
    """A bit for each slot of a group that has a candidate card, in a deal where there is more than one."""
    choices = load_feature(features, at, CHOICES)
    return filled_byte_flags(choices & several(choices))  # type: ignore[no-any-return]


# Each of these writes some features of one group, from `features[at]` on. `encode_suit` must come first.


@helper
def encode_suit(suit: SuitView, features: Array, at: int) -> None:
    """Write the features that depend on one suit alone. `at` is the slot of the group's first column in that suit."""
    # Bits 0-3: the unseen queen, king, ace and 10; 4-7: mine.
    store_number(features, at + _HONOURS * ROW_BYTES, suit.hand & _HIGH_FOUR | suit.unseen >> 4)
    store_number(features, at + _SHAPE * ROW_BYTES, _shape(suit))
    store_number(features, at + _HISTORY * ROW_BYTES, where(suit.led, suit.unseen & suit.beaters, suit.history))


@helper
def encode_context(view: LaneView, turn: int, features: Array, at: int) -> None:
    """Write the features for the trumps and the progress of the deal, and which subnet scores each suit."""
    of_trumps = of_suit(load_feature(features, at, _SHAPE), view.trumps)
    store_feature(features, at, _TRUMP_SHAPE, where(view.trumps == 0, _race(view), of_trumps))
    store_feature(features, at, _PROGRESS, _progress(view, turn // PLAYERS))
    # Bits 0-2: the kind of suit; 3-4: my place in the trick.
    kinds = view.trumps & IS_TRUMP | view.trick.led & IS_LED
    of_deal = where(view.trumps == 0, IN_NO_TRUMP, 0) | turn % PLAYERS * SUBNETS_A_PLACE
    store_feature(features, at, SUBNET, kinds | of_deal)


@helper
def encode_lead(view: LaneView, features: Array, at: int) -> None:
    store_feature(features, at, CHOICES, worth_leading(view.hand))
    store_feature(features, at, _DANGER, _ruffs(view, load_feature(features, at, _SHAPE)))


@helper
def encode_side_suits(view: LaneView, features: Array, at: int) -> None:
    shape, top = load_feature(features, at, _SHAPE), masters(view.hand, view.unseen)
    store_feature(features, at, _OUTLOOK, _side_suits(shape, top, view.trumps))


@helper
def encode_trick(view: LaneView, led: SuitOfTrick, trumps: SuitOfTrick, features: Array, at: int) -> None:
    store_feature(features, at, _DANGER, _trick_threats(view, led, trumps))
    store_feature(features, at, _OUTLOOK, _trick_state(view))
