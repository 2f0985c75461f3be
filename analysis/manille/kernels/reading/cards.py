"""How well a hand fits the cards that its seat has played, for each kind of player that he may be.

A player's choice depends on his own hand and the public record alone, so no other hand is needed.
"""

from typing import NamedTuple

import numpy as np

from manille.game.cards import BLANK_RANKS, BLANKS, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, routine, signed, unsigned
from manille.kernels.network.club import suit_scores
from manille.kernels.network.encoding import write_features
from manille.kernels.network.features import CHOICES, GROUP_BYTES, ROW_BYTES, byte_at, slots_to_score
from manille.kernels.network.options import OPTION_OF
from manille.kernels.play.duties import TrickRules
from manille.kernels.play.moves import play_in_all
from manille.kernels.play.simple_players import novice_cards
from manille.kernels.play.suits import card_count, dearest, one_card, whole_suits
from manille.kernels.play.table import GONE, PLAYERS, InitialDeals, copy_planes, read, set_table
from manille.kernels.play.view import LaneView, view_at
from manille.kernels.reading.odds import CARDS_WITH, ODDS_A_SUIT, TEMPERATURES, add_to_totals, option_odds
from manille.kernels.simd.bits import highest_bit_number, lowest_bit_number
from manille.kernels.simd.emit import put_vector, stack_array
from manille.kernels.simd.lanes import (
    FLAGS,
    LANES,
    LANES_BYTES,
    PLANES,
    any_suit,
    load,
    load_words,
    store,
    store_number,
    where,
)

# A seat may be of so many kinds of player. The last plays none of `club`'s cards, and needs no temperature.
MOST_KINDS = TEMPERATURES + 1
# The rows of `CardReading.kinds`.
PRIOR, SHARPNESS, CLUB_SHARE, NOVICE_SHARE, RANDOM_SHARE, KIND_ROWS = range(6)
# The rows of one group's `facts` about a card. The first is the rank, as a bit, whose score stands for it. The
# others count the cards that share a chance with it equally, and are 0 where that way of playing never picks it.
_SCORED, _AS_CLUB, _AS_NOVICE, _AT_RANDOM, _FACTS = range(0, 5 * LANES, LANES)
_NONE, _ONE = np.float32(0), np.float32(1)

_facts_buffer, _features_buffer = stack_array(_FACTS), stack_array(GROUP_BYTES)
_words_buffer, _hand_buffer = stack_array(LANES, np.uint32), stack_array(LANES_BYTES)
_table_buffer, _cards_buffer = stack_array((PLAYERS, 1, PLANES, LANES)), stack_array((1, PLANES, LANES))
_slots_buffer, _scores_buffer = stack_array(LANES_BYTES, np.int64), stack_array(LANES_BYTES * ODDS_A_SUIT, np.int16)
_odds_buffer = stack_array(LANES_BYTES * ODDS_A_SUIT, np.float32)
_totals_buffer = stack_array(LANES * TEMPERATURES, np.float32)
_softmax_buffer = stack_array((MOST_KINDS, LANES), np.float32)


class CardReading(NamedTuple):
    """The cards played so far and the kinds of player that each seat may be: what it takes to weigh a hand by them."""

    cards: Array  # [turn]
    seats: Array  # [turn]
    positions: Array  # [turn]: the `public` of one group of lanes, before that card
    kinds: Array  # [seat, row, kind]
    networks: Array  # [member, byte]: `club`'s, for the ending of this auction
    rules: TrickRules


@kernel
def record_positions(start: InitialDeals, lanes: Array, reading: CardReading) -> None:
    """Fill the reading's `positions` with what was public before each card. `start` has a deal for all `lanes`."""
    hands, cards, positions = _table_buffer(), _cards_buffer(), reading.positions
    set_table(start, lanes, hands, positions[0])
    for turn in range(len(reading.cards)):
        copy_planes(positions[turn], positions[turn + 1])
        play_in_all(hands, positions[turn + 1], turn, reading.cards[turn], cards, reading.rules)


@helper
def _find_facts(view: LaneView, place: int, card: int, features: Array, facts: Array) -> None:
    """Fill `facts` with whether `club`, `novice` and `random` could play the card, and how many share its chance."""
    # The simulated players pick a suit's lowest blank, where a person might play any of them.
    rank, own = card % SUIT_SIZE, one_card(card)
    alike = whole_suits(own) & BLANKS if rank < BLANK_RANKS else own
    candidates = load(features, CHOICES * ROW_BYTES)
    scored = dearest(candidates & alike & (2 << rank) - 1)
    unscored = view.legal & ~candidates & alike & 0 - scored
    store_number(facts, _SCORED, any_suit(scored))
    store_number(facts, _AS_CLUB, where(scored != 0, card_count(unscored) + 1, 0))
    # The network isn't asked about a hand with which `club` would never think of the card.
    store(features, CHOICES * ROW_BYTES, where(scored != 0, candidates, 0))
    liked, alike = novice_cards(view, place), view.legal & alike
    store_number(facts, _AS_NOVICE, where(liked & alike != 0, card_count(alike) * card_count(liked), 0))
    store_number(facts, _AT_RANDOM, card_count(view.legal))


@helper
def _list_slots(features: Array, room: Array) -> int:
    """List a group's slots to score at the start of the `room`, and return how many they are."""
    count = 0
    for part, flags in enumerate(slots_to_score(features, 0)):
        while flags:
            room[unsigned(count)] = part * FLAGS + lowest_bit_number(flags)
            flags, count = flags & flags - 1, count + 1
    return count


@helper
def _find_odds(features: Array, slots: Array, network: Array, sharpness: Array, odds: Array, totals: Array) -> None:
    """Fill in the `odds` of the options in each of the `slots`, and each lane's `totals` over all its candidates."""
    scores = _scores_buffer()
    for at in range(len(totals)):
        totals[at] = 0
    # In one loop each step would wait for the last. In three, the processor works on many slots at once.
    for slot in slots:
        put_vector(scores, slot * ODDS_A_SUIT, suit_scores(features, slot, network))
    for slot in slots:
        put_vector(odds, slot * ODDS_A_SUIT, option_odds(scores, slot * ODDS_A_SUIT, sharpness))
    for slot in slots:
        counts_at = byte_at(features, slot, CHOICES) * ODDS_A_SUIT
        add_to_totals(totals, (slot & LANES - 1) * TEMPERATURES, odds, slot * ODDS_A_SUIT, CARDS_WITH, counts_at)


@helper
def _find_softmax(features: Array, odds: Array, totals: Array, card: int, facts: Array, softmax: Array) -> None:
    """Fill `softmax[temperature, lane]` with the card's share of the odds of all candidates."""
    for lane in range(LANES):
        slot, rank = card // SUIT_SIZE * LANES + lane, highest_bit_number(signed(facts[_SCORED + lane]) | 1)
        option = signed(OPTION_OF[unsigned(byte_at(features, slot, CHOICES)), unsigned(rank)])
        for each in range(TEMPERATURES):
            softmax[each, lane] = odds[unsigned(slot * ODDS_A_SUIT + option * TEMPERATURES + each)]
    for each in range(TEMPERATURES):
        for lane in range(LANES):
            # With one candidate the network wasn't asked.
            total = totals[lane * TEMPERATURES + each]
            softmax[each, lane] = softmax[each, lane] / total if total > 0 else _ONE


@helper
def _one_in(count: int) -> np.float32:
    return _ONE / np.float32(count) if count else _NONE


@helper
def _multiply_chances(kinds: Array, facts: Array, softmax: Array, chances: Array, first: int, count: int) -> None:
    """Multiply one group's chances by the chance that a player of each kind plays the card."""
    for kind in range(MOST_KINDS):
        as_club, as_novice, at_random = kinds[CLUB_SHARE, kind], kinds[NOVICE_SHARE, kind], kinds[RANDOM_SHARE, kind]
        own = softmax[kind]
        for lane in range(LANES):
            chance = as_novice * _one_in(facts[_AS_NOVICE + lane]) + at_random * _one_in(facts[_AT_RANDOM + lane])
            own[lane] = chance + (
                as_club * own[lane] * _one_in(facts[_AS_CLUB + lane]) if kind < TEMPERATURES else _NONE
            )
        so_far = chances[kind, first : first + count]
        for lane in range(len(so_far)):
            so_far[lane] *= own[lane]


@routine
def weigh_cards(
    reading: CardReading,
    networks: Array,
    seat: int,
    first_turn: int,
    hands: Array,
    chances: Array,
    some: tuple[int, int],
) -> None:
    """Multiply `chances[network, kind, hand]` by the chance of a seat's cards from `first_turn` on.

    That is done for `some` of the `hands` as dealt, from a start up to a stop, as each of the `networks` reads them.
    """
    words, hand, features, facts = _words_buffer(), _hand_buffer(), _features_buffer(), _facts_buffer()
    room, odds, totals = _slots_buffer(), _odds_buffer(), _totals_buffer()
    softmax, kinds, (start, stop) = _softmax_buffer(), reading.kinds[seat], some
    for first in range(start, stop, LANES):
        group = hands[first : min(first + LANES, stop)]
        for lane in range(LANES):
            words[lane] = group[lane] if lane < len(group) else 0
        dealt = load_words(words, 0)
        for turn in range(first_turn, len(reading.cards)):
            if reading.seats[turn] != seat:
                continue
            public, card, place = reading.positions[turn], reading.cards[turn], turn % PLAYERS
            store(hand, 0, dealt & ~read(public, GONE, 0))
            write_features(hand, public, turn, 0, LANES, reading.rules, features)
            _find_facts(view_at(hand, public, place, 0, reading.rules), place, card, features, facts)
            slots = room[: _list_slots(features, room)]
            for number in range(len(networks)):
                _find_odds(features, slots, networks[number], kinds[SHARPNESS], odds, totals)
                _find_softmax(features, odds, totals, card, facts, softmax)
                _multiply_chances(kinds, facts, softmax, chances[number], first, len(group))
