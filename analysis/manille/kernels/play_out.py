"""Playing deals to their end, with `club`, `novice` or a mixture of the two in each seat."""

from typing import NamedTuple

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel
from manille.kernels.network.club import pick_cards, score_candidates
from manille.kernels.network.encoding import write_features
from manille.kernels.network.features import GROUP_BYTES
from manille.kernels.play.claims import claim_tricks
from manille.kernels.play.duties import TrickRules
from manille.kernels.play.moves import play_cards, play_in_all, settle_last_trick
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
    set_contract,
    set_table,
)
from manille.kernels.simd.bits import all_equal, smaller
from manille.kernels.simd.emit import stack_array
from manille.kernels.simd.lanes import LANES, PLANES, store_words

# So many columns are played to the end together: enough to reuse a subnet's weights while they are in cache.
RUN = max(256, 8 * LANES)
# For so many lines of deals, the network's answer to an opening lead that all deals share is kept.
_LINES_KEPT = 10
# Before the sixth trick, too few deals can be claimed to pay for looking.
FIRST_CLAIM = 5 * PLAYERS
# What the first player to move sees: different things, the same in every column, or also the same as in the last call.
VARIED, ALIKE, AS_BEFORE = range(3)
# A table for one run, which stays in cache.
_hands_buffer = stack_array((PLAYERS, RUN // LANES, PLANES, LANES))
_public_buffer = stack_array((RUN // LANES, PUBLIC_PLANES, LANES))
_cards_buffer, _features_buffer = stack_array((RUN // LANES, PLANES, LANES)), stack_array(RUN // LANES * GROUP_BYTES)
_leads_buffer, _no_features = stack_array((_LINES_KEPT, GROUP_BYTES)), stack_array(0)


class Policy(NamedTuple):
    """How the cards of a play-out are chosen: under which rules, with what skill in each seat, and by which network."""

    rules: TrickRules
    skills: int
    network: Array


class FirstView(NamedTuple):
    """Whether the first player to move sees the same in every column, so that one group of features serves them all."""

    kind: int  # `VARIED`, `ALIKE` or `AS_BEFORE`
    features: Array  # where that group is kept; not touched if the view is varied


@kernel
def play_out(
    hands: Array, public: Array, first_turn: int, stop_turn: int, first_view: FirstView, cards: Array, policy: Policy
) -> None:
    """Play the table's deals from `first_turn` up to `stop_turn`. `cards` is scratch space.

    Played right to the end, the deals keep only their outcomes: some of their last cards are never laid.
    """
    (rules, skills, network), features = policy, _features_buffer()
    for start in range(0, len(cards) * LANES, RUN):
        stop = smaller(start + RUN, len(cards) * LANES)
        for turn in range(first_turn, stop_turn):
            own_hands = hands[turn % PLAYERS]
            if turn == LAST_TRICK and stop_turn == TURNS:
                settle_last_trick(hands, public, start, stop, rules)
                break
            if turn >= LAST_TRICK:
                play_cards(hands, public, turn, start, stop, own_hands, rules)
                continue
            if skills != ALL_NOVICES:
                if turn >= FIRST_CLAIM and turn % PLAYERS == 0 and stop_turn == TURNS:
                    claim_tricks(hands, public, (TURNS - turn) // PLAYERS, start, stop)
                all_alike = first_view.kind != VARIED and turn == first_turn
                columns, used = (LANES, first_view.features) if all_alike else (stop - start, features)
                if not (all_alike and first_view.kind == AS_BEFORE):
                    write_features(own_hands, public, turn, start, start + columns, rules, used)
                    score_candidates(used, columns, network)
                pick_cards(used, public, start, stop, all_alike, cards)
            if skills != ALL_CLUBS:
                choose_novice(own_hands, public, turn, (start, stop), cards, rules, skills)
            play_cards(hands, public, turn, start, stop, cards, rules)


@helper
def _lines_with_one_lead(dealt: InitialDeals, count: int) -> int:
    """A bit for each line of contracts in which the leader sees the same in all deals, and so scores his lead once."""
    lines, same_hand = 0, all_equal(dealt.hands[dealt.leader, :count])
    for line in range(smaller(len(dealt.contracts), _LINES_KEPT) if same_hand else 0):
        lines |= (all_equal(dealt.contracts[line, :count]) and all_equal(dealt.namers[line, :count])) << line
    return lines


@kernel
def play_deals(
    dealt: InitialDeals, rules: TrickRules, skills: int, network: Array, most_points: int, outcomes: Array
) -> None:
    """Play each deal to its end under each line of contracts, and fill `outcomes[line, deal]`."""
    hands, public, cards, leads = _hands_buffer(), _public_buffer(), _cards_buffer(), _leads_buffer()
    hands_before, public_before = _hands_buffer(), _public_buffer()
    alike, policy = _lines_with_one_lead(dealt, outcomes.shape[1]), Policy(rules, skills, network)
    for first in range(0, len(dealt.tie_breaks), RUN):
        some = cards[: smaller(RUN, len(dealt.tie_breaks) - first) // LANES]
        set_table(dealt, first, hands_before, public_before)
        for line in range(len(outcomes)):
            copy_planes(hands_before, hands)
            copy_planes(public_before, public)
            for column in range(0, len(some) * LANES, LANES):
                set_contract(dealt, line, first + column, public, column)
            kind = (AS_BEFORE if first else ALIKE) if line < _LINES_KEPT and alike >> line & 1 else VARIED
            play_out(hands, public, 0, TURNS, FirstView(kind, leads[line % _LINES_KEPT]), some, policy)
            read_outcomes(public, most_points, outcomes[line, first : first + RUN])


@kernel
def play_on(
    dealt: InitialDeals, played: Array, choices: Array, policy: Policy, most_points: int, outcomes: Array, gone: Array
) -> None:
    """Play each deal to its end after the cards `played` and each of the `choices`, and fill `outcomes[choice, deal]`.

    Unless it is empty, `gone[choice, turn, deal]` gets the cards played before each turn after the choice.
    """
    hands, public, cards, varied = _hands_buffer(), _public_buffer(), _cards_buffer(), FirstView(VARIED, _no_features())
    hands_before, public_before, now = _hands_buffer(), _public_buffer(), len(played)
    for first in range(0, len(dealt.tie_breaks), RUN):
        some = cards[: smaller(RUN, len(dealt.tie_breaks) - first) // LANES]
        set_table(dealt, first, hands_before, public_before)
        for turn in range(now):
            play_in_all(hands_before, public_before, turn, played[turn], some, policy.rules)
        for choice in range(len(choices)):
            copy_planes(hands_before, hands)
            copy_planes(public_before, public)
            play_in_all(hands, public, now, choices[choice], some, policy.rules)
            turn = now + 1
            while turn < TURNS:
                for column in range(0, len(some) * LANES if len(gone) else 0, LANES):
                    store_words(gone[choice, turn], first + column, read(public, GONE, column))
                stop = turn + 1 if len(gone) else TURNS
                play_out(hands, public, turn, stop, varied, some, policy)
                turn = stop
            read_outcomes(public, most_points, outcomes[choice, first : first + RUN])
