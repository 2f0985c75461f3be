"""Playing deals to their end, with `club`, `novice` or a mixture of the two in each seat."""

from typing import NamedTuple

import numpy as np

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, unsigned
from manille.kernels.network.club import pick_cards, score_candidates
from manille.kernels.network.encoding import write_features
from manille.kernels.network.features import GROUP_BYTES
from manille.kernels.play.claims import claim_tricks
from manille.kernels.play.duties import TrickRules
from manille.kernels.play.moves import play_cards, play_in_all, settle_last_trick
from manille.kernels.play.simple_players import ALL_CLUBS, ALL_NOVICES, choose_novice
from manille.kernels.play.table import (
    DEAL_BITS,
    ENDINGS,
    GONE,
    LAST_TRICK,
    MEMBERS,
    PLAYERS,
    PUBLIC_PLANES,
    TURNS,
    InitialDeals,
    copy_planes,
    line_and_deal,
    member_of,
    read,
    read_outcomes,
    set_table,
)
from manille.kernels.simd.bits import smaller
from manille.kernels.simd.emit import stack_array
from manille.kernels.simd.lanes import LANES, PLANES, store_words

# So many columns are played to the end together: enough to reuse a subnet's weights while they are in cache.
RUN = max(256, 8 * LANES)
# Before the sixth trick, too few deals can be claimed to pay for looking.
FIRST_CLAIM = 5 * PLAYERS
# In place of a card whose row of results is left for the caller to fill.
SKIPPED = -1
# A table for one run, which stays in cache.
_hands_buffer = stack_array((PLAYERS, RUN // LANES, PLANES, LANES))
_public_buffer = stack_array((RUN // LANES, PUBLIC_PLANES, LANES))
_cards_buffer, _features_buffer = stack_array((RUN // LANES, PLANES, LANES)), stack_array(RUN // LANES * GROUP_BYTES)
_outcomes_buffer, _words_buffer = stack_array(RUN, np.uint16), stack_array(RUN, np.uint32)
_starts_buffer = stack_array(ENDINGS * MEMBERS + 1, np.int64)


class Policy(NamedTuple):
    """How the cards of a play-out are chosen: under which rules, with what skill in each seat, by which networks."""

    rules: TrickRules
    skills: int
    networks: Array  # [ending, member, byte]


@kernel
def play_out(
    hands: Array, public: Array, first_turn: int, stop_turn: int, starts_alike: bool, cards: Array, policy: Policy
) -> None:
    """Play the table's deals from `first_turn` up to `stop_turn`. `cards` is scratch space.

    If it `starts_alike`, the first player sees the same in every column, and one group of features serves them all.
    Played right to the end, the deals keep only their outcomes: some of their last cards are never laid.
    """
    (rules, skills, networks), features = policy, _features_buffer()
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
                all_alike = starts_alike and turn == first_turn
                end = start + LANES if all_alike else stop
                write_features(own_hands, public, turn, start, end, rules, features)
                score_candidates(features, public[start // LANES : end // LANES], networks)
                pick_cards(features, public, start, stop, all_alike, cards)
            if skills != ALL_CLUBS:
                choose_novice(own_hands, public, turn, (start, stop), cards, rules, skills)
            play_cards(hands, public, turn, start, stop, cards, rules)


@helper
def _network_number(dealt: InitialDeals, line: int, deal: int) -> int:
    return dealt.endings[line, deal] * MEMBERS + member_of(dealt.tie_breaks[deal])  # type: ignore[no-any-return]


@helper
def _sort_by_network(dealt: InitialDeals, order: Array) -> None:
    """Fill `order` with the numbers of all play-outs, so that those of one network are neighbours (a counting sort)."""
    starts, (lines, deals) = _starts_buffer(), dealt.endings.shape
    for number in range(len(starts)):
        starts[number] = 0
    for line in range(lines):
        for deal in range(deals):
            starts[unsigned(_network_number(dealt, line, deal) + 1)] += 1
    for number in range(1, len(starts)):
        starts[number] += starts[number - 1]
    for line in range(lines):
        for deal in range(deals):
            number = unsigned(_network_number(dealt, line, deal))
            order[unsigned(starts[number])] = line << DEAL_BITS | deal
            starts[number] += 1


@helper
def _have_one_lead(dealt: InitialDeals, play_outs: Array) -> bool:
    """Whether the leader sees the same in all these play-outs, which are sorted, and asks the same network."""
    (line, first), (last_line, last) = line_and_deal(play_outs[0]), line_and_deal(play_outs[-1])
    if line != last_line or _network_number(dealt, line, first) != _network_number(dealt, line, last):
        return False
    hands, contracts, namers = dealt.hands[dealt.leader], dealt.contracts[line], dealt.namers[line]
    for number in play_outs:
        _, deal = line_and_deal(number)
        if hands[deal] != hands[first] or contracts[deal] != contracts[first] or namers[deal] != namers[first]:
            return False
    return True


@helper
def _scatter(values: Array, deals: Array, by_deal: Array) -> None:
    for column in range(len(deals)):
        by_deal[unsigned(deals[column])] = values[column]


@kernel
def play_deals(dealt: InitialDeals, policy: Policy, most_points: int, order: Array, outcomes: Array) -> None:
    """Play each deal to its end under each line of contracts, and fill `outcomes[line, deal]`. `order` is scratch."""
    hands, public, cards, ends = _hands_buffer(), _public_buffer(), _cards_buffer(), _outcomes_buffer()
    _sort_by_network(dealt, order)
    for first in range(0, len(order), RUN):
        some = order[first : first + RUN]
        set_table(dealt, some, hands, public)
        play_out(hands, public, 0, TURNS, _have_one_lead(dealt, some), cards[: -(-len(some) // LANES)], policy)
        read_outcomes(public, most_points, ends[: len(some)])
        for column in range(len(some)):
            outcomes[line_and_deal(some[column])] = ends[column]


@kernel
def play_on(
    dealt: InitialDeals,
    moves: tuple[Array, Array],
    policy: Policy,
    most_points: int,
    order: Array,
    found: tuple[Array, Array],
) -> None:
    """Play each deal to its end after the cards played and each of the choices, which are the two `moves`.

    What is `found` are `outcomes[choice, deal]` and, unless that array is empty, `gone[choice, turn, deal]`: the cards
    played before each turn after the choice. `order` is scratch space.
    """
    (played, choices), (outcomes, gone) = moves, found
    hands, public, cards, ends = _hands_buffer(), _public_buffer(), _cards_buffer(), _outcomes_buffer()
    hands_before, public_before, words, now = _hands_buffer(), _public_buffer(), _words_buffer(), len(played)
    _sort_by_network(dealt, order)
    for first in range(0, len(order), RUN):
        deals = order[first : first + RUN]
        some = cards[: -(-len(deals) // LANES)]
        set_table(dealt, deals, hands_before, public_before)
        for turn in range(now):
            play_in_all(hands_before, public_before, turn, played[turn], some, policy.rules)
        for choice in range(len(choices)):
            if choices[choice] == SKIPPED:
                continue
            copy_planes(hands_before, hands)
            copy_planes(public_before, public)
            play_in_all(hands, public, now, choices[choice], some, policy.rules)
            turn = now + 1
            while turn < TURNS:
                if len(gone):
                    for column in range(0, len(deals), LANES):
                        store_words(words, column, read(public, GONE, column))
                    _scatter(words, deals, gone[choice, turn])
                stop = turn + 1 if len(gone) else TURNS
                play_out(hands, public, turn, stop, False, some, policy)
                turn = stop
            read_outcomes(public, most_points, ends[: len(deals)])
            _scatter(ends, deals, outcomes[choice])
