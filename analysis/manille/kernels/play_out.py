"""Playing deals to their end, with `club`, `novice` or a mixture of the two in each seat."""

from typing import NamedTuple

import numpy as np

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, routine, signed, unsigned
from manille.kernels.network.club import pick_cards, score_candidates
from manille.kernels.network.encoding import write_features
from manille.kernels.network.features import GROUP_BYTES
from manille.kernels.play import table as rows
from manille.kernels.play.claims import claim_tricks
from manille.kernels.play.duties import TrickRules
from manille.kernels.play.moves import play_cards, settle_last_trick
from manille.kernels.play.simple_players import ALL_CLUBS, ALL_NOVICES, choose_novice
from manille.kernels.play.table import (
    DEAL_BITS,
    LAST_TRICK,
    MEMBERS,
    PLAYERS,
    PUBLIC_PLANES,
    TURNS,
    UNPLAYED,
    InitialDeals,
    cards_at,
    line_and_deal,
    member_of,
    read,
    read_outcomes,
    set_table,
)
from manille.kernels.simd.bits import smaller
from manille.kernels.simd.emit import stack_array
from manille.kernels.simd.lanes import LANES, PLANES, lanes_with

# So many columns are played to the end together: enough to reuse a subnet's weights while they are in cache.
RUN = 512
# Before the sixth trick, too few deals can be claimed to pay for looking.
FIRST_CLAIM = 5 * PLAYERS
# A table for one run, which stays in cache.
hands_buffer = stack_array((PLAYERS, RUN // LANES, PLANES, LANES))
public_buffer = stack_array((RUN // LANES, PUBLIC_PLANES, LANES))
cards_buffer, features_buffer = stack_array((RUN // LANES, PLANES, LANES)), stack_array(RUN // LANES * GROUP_BYTES)
_outcomes_buffer, _starts_buffer = stack_array(RUN, np.uint16), stack_array((UNPLAYED + 1) * MEMBERS + 1, np.int64)


class Policy(NamedTuple):
    """How the cards of a play-out are chosen: under which rules, with what skill in each seat, by which networks."""

    rules: TrickRules
    skills: int
    networks: Array  # [ending, member, byte]


@helper
def _repeats_the_lead(own_hands: Array, public: Array, column: int) -> bool:
    """Whether each opening leader of a group has the hand, the auction and the network of the one a group earlier."""
    differences = cards_at(own_hands, column) ^ cards_at(own_hands, column - LANES)
    for row in (rows.TRUMPS, rows.NAMER, rows.ENDING, rows.MEMBER):
        differences |= read(public, row, column) ^ read(public, row, column - LANES)
    return not lanes_with(differences)


@routine
def choose_cards(
    own_hands: Array, public: Array, turn: int, start: int, stop: int, policy: Policy, features: Array, cards: Array
) -> None:
    """Fill `cards` with the policy's card in each column from `start` to `stop`, which is at most one run.

    Unless all are novices or it is the opening lead, `features` is left with the candidate cards of those columns.
    """
    rules, skills, networks = policy
    if skills != ALL_NOVICES:
        # The opening lead is often the same question in every deal, so it is taken a group at a time.
        step = stop - start if turn else LANES
        for first in range(start, stop, step):
            if first == start or not _repeats_the_lead(own_hands, public, first):
                write_features(own_hands, public, turn, first, first + step, rules, features)
                score_candidates(features, public[first // LANES : (first + step) // LANES], networks)
            pick_cards(features, public, first, first + step, cards)
    if skills != ALL_CLUBS:
        choose_novice(own_hands, public, turn, (start, stop), cards, rules, skills)


@helper
def claim_if_late(hands: Array, public: Array, turn: int, start: int, stop: int, policy: Policy) -> None:
    """Before a late trick, end the deals in which one side must take all the rest, so that no network is asked."""
    if policy.skills != ALL_NOVICES and turn >= FIRST_CLAIM and turn % PLAYERS == 0:
        claim_tricks(hands, public, (TURNS - turn) // PLAYERS, start, stop)


@kernel
def play_out(hands: Array, public: Array, first_turn: int, cards: Array, policy: Policy) -> None:
    """Play the table's deals from `first_turn` to their end, in as many columns as the scratch array `cards` has.

    The deals keep only their outcomes: some of their last cards are never laid.
    """
    features = features_buffer()
    for start in range(0, len(cards) * LANES, RUN):
        stop = smaller(start + RUN, len(cards) * LANES)
        for turn in range(first_turn, LAST_TRICK):
            claim_if_late(hands, public, turn, start, stop, policy)
            choose_cards(hands[turn % PLAYERS], public, turn, start, stop, policy, features, cards)
            play_cards(hands, public, turn, start, stop, cards, policy.rules)
        if first_turn <= LAST_TRICK:
            settle_last_trick(hands, public, start, stop, policy.rules)
            continue
        for turn in range(first_turn, TURNS):
            play_cards(hands, public, turn, start, stop, hands[turn % PLAYERS], policy.rules)


@helper
def _network_number(ending: int, tie_breaks: int) -> int:
    return unsigned(signed(ending) * MEMBERS + member_of(tie_breaks))


@routine
def sorted_by_network(dealt: InitialDeals, order: Array) -> int:
    """Fill `order` with the numbers of the play-outs, and return how many they are.

    It is a counting sort, which makes those of one network neighbours.
    """
    starts, tie_breaks = _starts_buffer(), dealt.tie_breaks
    for number in range(len(starts)):
        starts[number] = 0
    for line in range(len(dealt.endings)):
        endings = dealt.endings[line]
        for deal in range(len(tie_breaks)):
            starts[_network_number(endings[deal], tie_breaks[deal]) + unsigned(1)] += 1
    for number in range(1, len(starts)):
        starts[number] += starts[number - 1]
    count = starts[UNPLAYED * MEMBERS]
    for line in range(len(dealt.endings)):
        endings = dealt.endings[line]
        for deal in range(len(tie_breaks)):
            if endings[deal] != UNPLAYED:
                number = _network_number(endings[deal], tie_breaks[deal])
                order[unsigned(starts[number])] = line << DEAL_BITS | deal
                starts[number] += 1
    return count  # type: ignore[no-any-return]


@helper
def put_outcomes(public: Array, most_points: int, play_outs: Array, outcomes: Array) -> None:
    """Write the outcomes of one run of finished `play_outs` into their places in `outcomes[line, deal]`."""
    ends = _outcomes_buffer()
    read_outcomes(public, most_points, ends[: len(play_outs)])
    for column in range(len(play_outs)):
        outcomes[line_and_deal(play_outs[column])] = ends[column]


@kernel
def play_deals(dealt: InitialDeals, policy: Policy, most_points: int, order: Array, outcomes: Array) -> None:
    """Play each deal to its end under each line of contracts, and fill `outcomes[line, deal]`. `order` is scratch."""
    hands, public, cards = hands_buffer(), public_buffer(), cards_buffer()
    count = sorted_by_network(dealt, order)
    for first in range(0, count, RUN):
        some = order[first : smaller(first + RUN, count)]
        set_table(dealt, some, hands, public)
        play_out(hands, public, 0, cards[: -(-len(some) // LANES)], policy)
        put_outcomes(public, most_points, some, outcomes)
