"""Playing deals to their end, with `club`, `novice` or a mixture of the two in each seat."""

from manille.kernels.arrays import Array
from manille.kernels.compiler import kernel, signed
from manille.kernels.network.club import pick_cards, score_candidates, write_features
from manille.kernels.network.features import GROUP_BYTES
from manille.kernels.play.duties import TrickRules
from manille.kernels.play.moves import play_cards
from manille.kernels.play.simple_players import ALL_CLUBS, ALL_NOVICES, choose_novice
from manille.kernels.play.table import LAST_TRICK, PLAYERS, TURNS, InitialDeals, read_outcomes, set_table
from manille.kernels.simd.bits import all_equal
from manille.kernels.simd.lanes import LANES

# So many columns are played to the end together: enough to reuse a subnet's weights while they are in cache.
RUN = 256
# After the features of a run's columns come those of one group, for a view that all columns share.
_SHARED_AT = RUN // LANES * GROUP_BYTES
# What the first player to move sees: different things, the same in every column, or also the same as in the last call.
VARIED, ALIKE, AS_BEFORE = range(3)


@kernel
def play_out(
    hands: Array,
    public: Array,
    first_turn: int,
    first_view: int,
    cards: Array,
    rules: TrickRules,
    skills: int,
    network: Array,
    features: Array,
) -> None:
    """If the first player to move sees the same in every column, the network evaluates that view only once."""
    for start in range(0, len(cards) * LANES, RUN):
        stop = min(start + RUN, len(cards) * LANES)
        for turn in range(first_turn, TURNS):
            own_hands = hands[turn % PLAYERS]
            if turn >= LAST_TRICK:
                play_cards(hands, public, turn, start, stop, own_hands, rules)
                continue
            if skills != ALL_NOVICES:
                all_alike = first_view != VARIED and turn == first_turn
                columns, used = (LANES, features[_SHARED_AT:]) if all_alike else (stop - start, features[:_SHARED_AT])
                if not (all_alike and first_view == AS_BEFORE):
                    write_features(own_hands, public, turn, start, start + columns, rules, used)
                    score_candidates(used, columns, network)
                pick_cards(used, public, start, stop, all_alike, cards)
            if skills != ALL_CLUBS:
                choose_novice(own_hands, public, turn, start, stop, cards, rules, skills)
            play_cards(hands, public, turn, start, stop, cards, rules)


@kernel
def play_deals(
    dealt: InitialDeals,
    hands: Array,
    public: Array,
    cards: Array,
    features: Array,
    rules: TrickRules,
    skills: int,
    network: Array,
    most_points: int,
    outcomes: Array,
) -> None:
    """Fill `outcomes[line, deal]`, playing a run of deals at a time on one small table that stays in cache."""
    count = outcomes.shape[1]
    for line in range(len(outcomes)):
        same_view = (
            all_equal(dealt.hands[dealt.leader, :count])
            and all_equal(dealt.contracts[line, :count])
            and all_equal(dealt.namers[line, :count])
        )
        for first in range(0, len(dealt.tie_breaks), RUN):
            set_table(dealt, line, first, hands, public)
            groups = min(RUN, len(dealt.tie_breaks) - first) // LANES
            first_view = (AS_BEFORE if first else ALIKE) if same_view else VARIED
            play_out(hands, public, signed(0), first_view, cards[:groups], rules, skills, network, features)
            read_outcomes(public, most_points, outcomes[line, first : first + RUN])
