"""Writing the features of many deals, in passes that each fit the sixteen registers of AVX2.

A pass takes a fresh view of a group whenever it has stored something, since LLVM loads only what is then used.
"""

from manille.kernels.arrays import Array
from manille.kernels.compiler import kernel
from manille.kernels.network import candidates
from manille.kernels.network import features as rows
from manille.kernels.network.features import CHOICES, GROUP_BYTES, ROW_BYTES, choices_at, store_choices
from manille.kernels.play.duties import TrickRules
from manille.kernels.play.table import LAST_TRICK, PLAYERS
from manille.kernels.play.view import LaneView, SuitView, suits_of_trick, view_at, view_of_suit
from manille.kernels.simd.lanes import LANES, PLANES, load_number, store_number


@kernel
def write_features(
    own_hands: Array, public: Array, turn: int, start: int, stop: int, rules: TrickRules, features: Array
) -> None:
    """Fill `features` for the columns from `start` to `stop`."""
    groups, place = range((stop - start) // LANES), turn % PLAYERS

    def view(group: int) -> LaneView:
        return view_at(own_hands, public, place, start + group * LANES, rules)

    def one_suit(group: int, suit: int) -> SuitView:
        return view_of_suit(own_hands, public, start + group * LANES, suit)

    for group in groups:
        for suit in range(PLANES):
            rows.encode_suit(one_suit(group, suit), features, group * GROUP_BYTES + suit * LANES)
    for group in groups:
        rows.encode_context(view(group), turn, features, group * GROUP_BYTES)
    if place == 0:
        for group in groups:
            rows.encode_lead(view(group), features, group * GROUP_BYTES)
        for group in groups:
            rows.encode_side_suits(view(group), features, group * GROUP_BYTES)
        return
    for group in groups:
        led, trumps = suits_of_trick(own_hands, public, place, start + group * LANES)
        rows.encode_trick(view(group), led, trumps, features, group * GROUP_BYTES)
    for group in groups:
        store_choices(features, group * GROUP_BYTES, view(group).legal)
        legal, seen = choices_at(features, group * GROUP_BYTES), view(group)
        is_lost, has_a_blank = candidates.falls_short(legal, seen), candidates.has_a_blank(legal, seen)
        if place == 1:
            is_lost &= ~candidates.partner_may_win(view(group))
        for suit in range(PLANES):
            at = group * GROUP_BYTES + CHOICES * ROW_BYTES + suit * LANES
            cards, of_suit = load_number(features, at), one_suit(group, suit)
            store_number(features, at, candidates.worth_following_with(cards, of_suit, is_lost, has_a_blank))
    if place > 1:
        for group in groups:
            kept = candidates.if_the_trick_is_won(choices_at(features, group * GROUP_BYTES), view(group), place)
            store_choices(features, group * GROUP_BYTES, kept)
    if turn == LAST_TRICK - 1:
        for group in groups:
            kept = candidates.before_partners_last_lead(choices_at(features, group * GROUP_BYTES), view(group))
            store_choices(features, group * GROUP_BYTES, kept)
