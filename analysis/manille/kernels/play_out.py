"""Playing deals to their end, with `club`, `novice` or a mixture of the two in each seat."""

from manille.kernels.arrays import Array
from manille.kernels.compiler import kernel, signed
from manille.kernels.network.club import pick_cards, score_candidates, write_features
from manille.kernels.network.features import GROUP_BYTES
from manille.kernels.play.duties import TrickRules
from manille.kernels.play.moves import play_cards, play_in_all
from manille.kernels.play.simple_players import ALL_CLUBS, ALL_NOVICES, choose_novice
from manille.kernels.play.table import (
    GONE,
    LAST_TRICK,
    PLAYERS,
    PUBLIC_PLANES,
    TURNS,
    InitialDeals,
    copy_planes,
    read,
    read_outcomes,
    set_table,
)
from manille.kernels.simd.bits import all_equal
from manille.kernels.simd.emit import stack_array
from manille.kernels.simd.lanes import LANES, PLANES, store_words

# So many columns are played to the end together: enough to reuse a subnet's weights while they are in cache.
RUN = 256
# After the features of a run's columns come those of one group, for a view that all columns share.
_SHARED_AT = RUN // LANES * GROUP_BYTES
# What the first player to move sees: different things, the same in every column, or also the same as in the last call.
VARIED, ALIKE, AS_BEFORE = range(3)
# A table for one run, which stays in cache.
_hands_buffer = stack_array((PLAYERS, RUN // LANES, PLANES, LANES))
_public_buffer = stack_array((RUN // LANES, PUBLIC_PLANES, LANES))
_cards_buffer, _features_buffer = stack_array((RUN // LANES, PLANES, LANES)), stack_array(_SHARED_AT + GROUP_BYTES)


@kernel
def play_out(
    hands: Array,
    public: Array,
    first_turn: int,
    stop_turn: int,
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
        for turn in range(first_turn, stop_turn):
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
    dealt: InitialDeals, rules: TrickRules, skills: int, network: Array, most_points: int, outcomes: Array
) -> None:
    """Fill `outcomes[line, deal]`, playing a run of deals at a time."""
    hands, public, cards, features = _hands_buffer(), _public_buffer(), _cards_buffer(), _features_buffer()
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
            play_out(
                hands, public, signed(0), signed(TURNS), first_view, cards[:groups], rules, skills, network, features
            )
            read_outcomes(public, most_points, outcomes[line, first : first + RUN])


@kernel
def play_on(
    dealt: InitialDeals,
    played: Array,
    choices: Array,
    rules: TrickRules,
    skills: int,
    network: Array,
    most_points: int,
    outcomes: Array,
    gone: Array,
) -> None:
    """Fill `outcomes[choice, deal]` for each of the cards `choices`, after those already `played`.

    Unless it is empty, `gone[choice, turn, deal]` gets the cards played before each turn after the choice.
    """
    hands, public, cards, features = _hands_buffer(), _public_buffer(), _cards_buffer(), _features_buffer()
    hands_before, public_before, now = _hands_buffer(), _public_buffer(), len(played)
    for first in range(0, len(dealt.tie_breaks), RUN):
        some = cards[: min(RUN, len(dealt.tie_breaks) - first) // LANES]
        set_table(dealt, 0, first, hands_before, public_before)
        for turn in range(now):
            play_in_all(hands_before, public_before, turn, played[turn], some, rules)
        for choice in range(len(choices)):
            copy_planes(hands_before, hands)
            copy_planes(public_before, public)
            play_in_all(hands, public, now, choices[choice], some, rules)
            turn = now + 1
            while turn < TURNS:
                for column in range(0, len(some) * LANES if len(gone) else 0, LANES):
                    store_words(gone[choice, turn], first + column, read(public, GONE, column))
                stop = turn + 1 if len(gone) else TURNS
                play_out(hands, public, turn, stop, signed(VARIED), some, rules, skills, network, features)
                turn = stop
            read_outcomes(public, most_points, outcomes[choice, first : first + RUN])
