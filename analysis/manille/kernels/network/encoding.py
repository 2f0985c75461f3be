"""Writing the features of many deals, in passes that each fit the sixteen registers of AVX2.

A pass takes a fresh view of a group whenever it has stored something, since LLVM loads only what is then used.
"""

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel
from manille.kernels.network import candidates
from manille.kernels.network import features as rows
from manille.kernels.network.features import CHOICES, GROUP_BYTES, ROW_BYTES, load_feature, store_feature
from manille.kernels.play.duties import TrickRules
from manille.kernels.play.table import LAST_TRICK, PLAYERS
from manille.kernels.play.view import suits_of_trick, view_at, view_of_suit
from manille.kernels.simd.lanes import LANES, PLANES, load_number, store_number


@helper
def _narrow_choices(
    own_hands: Array, public: Array, place: int, column: int, rules: TrickRules, features: Array, at: int
) -> None:
    """Store a first set of candidates for a player who isn't on lead: the legal cards worth following with."""
    store_feature(features, at, CHOICES, view_at(own_hands, public, place, column, rules).legal)
    legal, view = load_feature(features, at, CHOICES), view_at(own_hands, public, place, column, rules)
    is_lost, can_throw = candidates.falls_short(legal, view), candidates.has_a_blank(legal, view)
    if place == 1:
        is_lost &= ~candidates.partner_may_win(view)
    for suit in range(PLANES):
        slot, seen = at + CHOICES * ROW_BYTES + suit * LANES, view_of_suit(own_hands, public, column, suit)
        kept = candidates.worth_following_with(load_number(features, slot), seen, is_lost, can_throw)
        store_number(features, slot, kept)


@kernel
def write_features(
    own_hands: Array, public: Array, turn: int, start: int, stop: int, rules: TrickRules, features: Array
) -> None:
    """Fill `features` with the network's inputs and the candidate cards, for the columns from `start` to `stop`."""
    groups, place = (stop - start) // LANES, turn % PLAYERS
    for group in range(groups):
        column, at = start + group * LANES, group * GROUP_BYTES
        for suit in range(PLANES):
            rows.encode_suit(view_of_suit(own_hands, public, column, suit), features, at + suit * LANES)
    for group in range(groups):
        column, at = start + group * LANES, group * GROUP_BYTES
        rows.encode_context(view_at(own_hands, public, place, column, rules), turn, features, at)
    if place == 0:
        for group in range(groups):
            column, at = start + group * LANES, group * GROUP_BYTES
            rows.encode_lead(view_at(own_hands, public, 0, column, rules), features, at)
            rows.encode_side_suits(view_at(own_hands, public, 0, column, rules), features, at)
        return
    for group in range(groups):
        column, at = start + group * LANES, group * GROUP_BYTES
        led, trumps = suits_of_trick(own_hands, public, place, column)
        rows.encode_trick(view_at(own_hands, public, place, column, rules), led, trumps, features, at)
    for group in range(groups):
        column, at = start + group * LANES, group * GROUP_BYTES
        _narrow_choices(own_hands, public, place, column, rules, features, at)
    for group in range(groups if place > 1 else 0):
        column, at = start + group * LANES, group * GROUP_BYTES
        choices, view = load_feature(features, at, CHOICES), view_at(own_hands, public, place, column, rules)
        store_feature(features, at, CHOICES, candidates.if_the_trick_is_won(choices, view, place))
    for group in range(groups if turn == LAST_TRICK - 1 else 0):
        column, at = start + group * LANES, group * GROUP_BYTES
        choices, view = load_feature(features, at, CHOICES), view_at(own_hands, public, place, column, rules)
        store_feature(features, at, CHOICES, candidates.before_partners_last_lead(choices, view))
