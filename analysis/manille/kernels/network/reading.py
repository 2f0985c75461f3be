"""How well the cards played fit a layout: the chance that each seat plays his, over the kinds of player he may be."""

import functools
from typing import NamedTuple

import numpy as np

from manille.game.cards import BLANK_RANKS, BLANKS, ONE_SUIT, PACK_SIZE, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, unsigned
from manille.kernels.network.club import suit_scores, write_features
from manille.kernels.network.features import CHOICES, GROUP_BYTES, byte_at, slots_to_score
from manille.kernels.network.neurons import SCORE_SCALE, score_of
from manille.kernels.network.options import OPTION_OF, OPTIONS, SIGN
from manille.kernels.play.duties import TrickRules
from manille.kernels.play.moves import play_cards
from manille.kernels.play.simple_players import novice_cards
from manille.kernels.play.table import PLAYERS, InitialDeals, put_cards, set_table
from manille.kernels.play.view import view_at
from manille.kernels.simd import lanes
from manille.kernels.simd.bits import count_bits, highest_bit_number, lowest_bit_number
from manille.kernels.simd.emit import stack_array
from manille.kernels.simd.lanes import (
    FLAGS,
    LANES,
    LANES_BYTES,
    Lanes,
    byte_counts,
    equal_bytes,
    suit_numbers,
    sum_suits,
    where,
)

# A score's lowest bits decide nothing in play either.
COARSE = 3
# [choices, option]: how many of the cards have that option's score.
_CARDS_WITH = np.array(
    [
        np.bincount(OPTION_OF[choices, [rank for rank in range(SUIT_SIZE) if choices >> rank & 1]], minlength=OPTIONS)
        for choices in range(ONE_SUIT + 1)
    ],
    float,
)
# A seat may be of so many kinds of player.
MOST_KINDS = 3
# The columns of `Reading.kinds`. The rest of a kind's cards are a softened `club`'s.
PRIOR, NOVICE_SHARE, RANDOM_SHARE = range(3)
# Of one group of lanes: the legal cards and `novice`'s, each as planes followed by their number.
_NOVICES_AT = LANES_BYTES + LANES
_cards_buffer = stack_array(2 * _NOVICES_AT)
# For each kind: the total odds of each lane, and then the odds of each slot's options.
_ODDS_A_KIND = LANES + LANES_BYTES * OPTIONS
_odds_buffer = stack_array(MOST_KINDS * _ODDS_A_KIND, float)
# Where the three rows of `shares` start.
_AS_CLUB, _AS_NOVICE, _AT_RANDOM, _SHARES = range(0, 4 * LANES, LANES)
_places_buffer, _shares_buffer = stack_array(LANES, np.uint32), stack_array(_SHARES, float)
# By a number of cards: each one's equal share. For no cards it is 0.
_ONE_IN = np.append(0, 1 / np.arange(1, PACK_SIZE))


class Reading(NamedTuple):
    """The cards played so far and the kinds of player that each seat may be: what it takes to weigh a layout."""

    cards: Array  # [turn]
    seats: Array  # [turn]; or -1, for a card that tells nothing
    counts: Array  # [seat]: his number of kinds
    softened: Array  # [seat]: how many of them play any of `club`'s cards. Those come first.
    kinds: Array  # [seat, kind, column]
    odds: Array  # [seat, kind, score]: from `odds_of_scores`


@functools.lru_cache(maxsize=16)
def odds_of_scores(inverse_temperature: float) -> Array:
    """By score: the softmax odds of a card to which the network gives it."""
    return np.exp(inverse_temperature * np.arange(-SIGN, SIGN, 1 << COARSE) / SCORE_SCALE)


@helper
def _add_odds(features: Array, network: Array, odds: Array, kinds: int, found: Array) -> None:
    """For one group of lanes and so many kinds, fill `found` with the odds of each option and their totals."""
    for kind in range(kinds):
        for lane in range(LANES):
            found[unsigned(kind * _ODDS_A_KIND + lane)] = 0
    for part, slots in enumerate(slots_to_score(features, 0)):
        while slots:
            slot = part * FLAGS + lowest_bit_number(slots)
            slots &= slots - 1
            scores, choices = suit_scores(features, slot, network), unsigned(byte_at(features, slot, CHOICES))
            for kind in range(kinds):
                total, at = 0.0, kind * _ODDS_A_KIND
                for option in range(OPTIONS):
                    own = odds[unsigned(kind), unsigned(score_of(scores, option) + SIGN >> COARSE)]
                    found[unsigned(at + LANES + slot * OPTIONS + option)] = own
                    total += own * _CARDS_WITH[choices, option]
                found[unsigned(at + (slot & LANES - 1))] += total


@helper
def _find_card(features: Array, cards: Array, card: int, places: Array, shares: Array) -> None:
    """For each lane: where the odds of `card` stand, the share of them that is its own, and its chance at random.

    `club` scores only a suit's lowest blank, where a person might play any: they share its chance.
    """
    rank = card % SUIT_SIZE
    blanks = BLANKS if rank < BLANK_RANKS else 0
    for lane in range(LANES):
        slot = card // SUIT_SIZE * LANES + lane
        candidates = byte_at(features, slot, CHOICES)
        representatives = candidates & (blanks | 1 << rank) & (2 << rank) - 1
        scored = highest_bit_number(representatives | 1)
        alike = 1 + count_bits(cards[unsigned(slot)] & ~candidates & blanks & -1 << scored)
        places[lane] = LANES + slot * OPTIONS + OPTION_OF[unsigned(candidates), unsigned(scored)]
        shares[_AS_CLUB + lane] = _ONE_IN[unsigned(where(representatives != 0, alike, 0))]
        shares[_AT_RANDOM + lane] = _ONE_IN[cards[LANES_BYTES + lane]]


@helper
def _find_novices_chance(cards: Array, card: int, shares: Array) -> None:
    """The cards that he likes share the chance equally, and a blank shares its part with the suit's others."""
    rank = card % SUIT_SIZE
    ranks = BLANKS if rank < BLANK_RANKS else 1 << rank
    for lane in range(LANES):
        slot = card // SUIT_SIZE * LANES + lane
        alike = cards[unsigned(slot)] & ranks
        sharing = count_bits(alike) * cards[_NOVICES_AT + LANES_BYTES + lane]
        shares[_AS_NOVICE + lane] = _ONE_IN[
            unsigned(where(cards[unsigned(_NOVICES_AT + slot)] & alike != 0, sharing, 0))
        ]


@helper
def _weigh(places: Array, shares: Array, odds: Array, kind: Array, is_softened: bool, chances: Array) -> None:
    """Multiply one group's `chances` by the chance that a player of this kind plays the card."""
    as_novice, at_random = kind[NOVICE_SHARE], kind[RANDOM_SHARE]
    for lane in range(len(chances)):
        chance = at_random * shares[_AT_RANDOM + lane]
        if is_softened:
            share, own, total = shares[_AS_CLUB + lane], odds[places[lane]], odds[lane]
            # With one choice the network wasn't asked, and nor was it about a suit without a candidate.
            chance += (1 - as_novice - at_random) * share * (own / total if share * total > 0 else 1.0)
        if as_novice:
            chance += as_novice * shares[_AS_NOVICE + lane]
        chances[lane] *= chance


@helper
def _store_with_number(cards: Array, at: int, some: Lanes) -> None:
    lanes.store(cards, at, some)
    lanes.store_number(cards, at + LANES_BYTES, sum_suits(byte_counts(some)))


@helper
def _sum_over_kinds(counts: Array, chances: Array, weights: Array, posterior: Array) -> None:
    """Multiply each weight by every seat's chance over all his kinds, and share the new weight out among those."""
    totals = chances[:, MOST_KINDS]
    for seat in range(PLAYERS):
        for deal in range(len(weights)):
            totals[seat, deal] = chances[seat, 0, deal]
        for kind in range(1, counts[seat]):
            for deal in range(len(weights)):
                totals[seat, deal] += chances[seat, kind, deal]
        for deal in range(len(weights)):
            weights[deal] *= totals[seat, deal]
    for seat in range(PLAYERS):
        for kind in range(counts[seat] if counts[seat] > 1 else 0):
            for deal in range(len(weights)):
                posterior[seat, kind] += weights[deal] * chances[seat, kind, deal] / totals[seat, deal]


@kernel
def weigh_cards(
    dealt: InitialDeals,
    reading: Reading,
    hands: Array,
    public: Array,
    cards: Array,
    features: Array,
    rules: TrickRules,
    network: Array,
    chances: Array,
    weights: Array,
    posterior: Array,
) -> None:
    """Multiply each layout's weight by the chance of the cards. One small table serves all, and stays in cache.

    `posterior[seat, kind]` gains the weight of each kind of a seat that has several. `chances[seat, kind, column]`
    is scratch space, with one kind to spare.
    """
    own_cards, odds, places, shares = _cards_buffer(), _odds_buffer(), _places_buffer(), _shares_buffer()
    for first in range(0, len(dealt.tie_breaks), len(public) * LANES):
        set_table(dealt, 0, first, hands, public)
        width = min(len(public) * LANES, len(dealt.tie_breaks) - first)
        for seat in range(PLAYERS):
            for kind in range(reading.counts[seat]):
                for column in range(width):
                    chances[seat, kind, column] = reading.kinds[seat, kind, PRIOR]
        for turn in range(len(reading.cards)):
            card, seat, own_hands = reading.cards[turn], reading.seats[turn], hands[turn % PLAYERS]
            if seat >= 0:
                write_features(own_hands, public, turn, 0, width, rules, features)
            for column in range(0, width, LANES):
                put_cards(cards, column, equal_bytes(suit_numbers(), card // SUIT_SIZE) & 1 << card % SUIT_SIZE)
                if seat < 0:
                    continue
                view, group = view_at(own_hands, public, turn % PLAYERS, column, rules), column // LANES * GROUP_BYTES
                _store_with_number(own_cards, 0, view.legal)
                if reading.counts[seat] > 1 or reading.kinds[seat, 0, NOVICE_SHARE]:
                    _store_with_number(own_cards, _NOVICES_AT, novice_cards(view, turn % PLAYERS))
                    _find_novices_chance(own_cards, card, shares)
                _find_card(features[group:], own_cards, card, places, shares)
                _add_odds(features[group:], network, reading.odds[seat], reading.softened[seat], odds)
                deals = min(LANES, len(weights) - first - column)
                for kind in range(reading.counts[seat]):
                    so_far, of_kind = chances[seat, kind, column : column + deals], odds[kind * _ODDS_A_KIND :]
                    _weigh(places, shares, of_kind, reading.kinds[seat, kind], kind < reading.softened[seat], so_far)
            play_cards(hands, public, turn, 0, width, cards, rules)
        _sum_over_kinds(reading.counts, chances, weights[first : first + width], posterior)
