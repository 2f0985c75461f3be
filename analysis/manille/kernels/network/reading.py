"""How well the cards played fit a layout: the chance that players like `club`, but less sure, play them."""

import functools
from typing import NamedTuple

import numpy as np

from manille.game.cards import BLANK_RANKS, BLANKS, ONE_SUIT, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, kernel, unsigned
from manille.kernels.network.club import suit_scores, write_features
from manille.kernels.network.features import CHOICES, GROUP_BYTES, byte_at, slots_to_score
from manille.kernels.network.neurons import SCORE_SCALE, score_of
from manille.kernels.network.options import OPTION_OF, OPTIONS, SIGN
from manille.kernels.play.duties import TrickRules
from manille.kernels.play.moves import play_cards
from manille.kernels.play.table import PLAYERS, InitialDeals, put_cards, set_table
from manille.kernels.play.view import view_at
from manille.kernels.simd import lanes
from manille.kernels.simd.bits import count_bits, highest_bit_number, lowest_bit_number
from manille.kernels.simd.emit import stack_array
from manille.kernels.simd.lanes import FLAGS, LANES, LANES_BYTES, byte_counts, equal_bytes, suit_numbers, sum_suits

# A score's lowest bits decide nothing in play either.
_COARSE = 3
# [choices, option]: how many of the cards have that option's score.
_CARDS_WITH = np.array(
    [
        np.bincount(OPTION_OF[choices, [rank for rank in range(SUIT_SIZE) if choices >> rank & 1]], minlength=OPTIONS)
        for choices in range(ONE_SUIT + 1)
    ],
    float,
)
_legal_buffer, _odds_buffer = stack_array(LANES_BYTES + LANES), stack_array(LANES + LANES_BYTES * OPTIONS, float)


class Reading(NamedTuple):
    """The cards played so far and each player's noise: what it takes to weigh a layout by those cards."""

    cards: Array  # [turn]
    seats: Array  # [turn]; or -1, for a card that tells nothing
    odds: Array  # [seat, score]: from `odds_of_scores`
    epsilons: Array  # [seat]: the share of his cards that are any legal card


@functools.lru_cache(maxsize=16)
def odds_of_scores(inverse_temperatures: tuple[float, ...]) -> Array:
    """[seat, score]: the softmax odds of a card to which the network gives that score."""
    return np.exp(np.outer(list(inverse_temperatures), np.arange(-SIGN, SIGN, 1 << _COARSE) / SCORE_SCALE))


@helper
def _add_odds(features: Array, network: Array, odds: Array, totals: Array, of_options: Array) -> None:
    """For one group of lanes, fill in the odds `of_options[slot, option]`, and their `totals[lane]` over all cards."""
    for lane in range(LANES):
        totals[lane] = 0
    for part, slots in enumerate(slots_to_score(features, 0)):
        while slots:
            slot = part * FLAGS + lowest_bit_number(slots)
            slots &= slots - 1
            scores, choices = suit_scores(features, slot, network), unsigned(byte_at(features, slot, CHOICES))
            total = 0.0
            for option in range(OPTIONS):
                own = odds[unsigned(score_of(scores, option) + SIGN >> _COARSE)]
                of_options[unsigned(slot * OPTIONS + option)] = own
                total += own * _CARDS_WITH[choices, option]
            totals[unsigned(slot & LANES - 1)] += total


@helper
def _weigh(
    features: Array, legal: Array, totals: Array, of_options: Array, card: int, epsilon: float, weights: Array
) -> None:
    """Multiply one group's weights by the chance of `card`. `legal` has the legal cards, and then their number."""
    rank = card % SUIT_SIZE
    blanks = BLANKS if rank < BLANK_RANKS else 0
    for lane in range(len(weights)):
        slot, chance = card // SUIT_SIZE * LANES + lane, 0.0
        candidates = byte_at(features, slot, CHOICES)
        # `club` scores only a suit's lowest blank, where a person might play any: they share its chance.
        representatives = candidates & (blanks | 1 << rank) & (2 << rank) - 1
        if representatives:
            scored = highest_bit_number(representatives)
            alike = 1 + count_bits(legal[unsigned(slot)] & ~candidates & blanks & -1 << scored)
            own = of_options[unsigned(slot * OPTIONS + OPTION_OF[unsigned(candidates), unsigned(scored)])]
            # With one choice, the network wasn't asked.
            chance = (own / totals[lane] if totals[lane] else 1.0) / alike
        weights[lane] *= (1 - epsilon) * chance + epsilon / legal[LANES_BYTES + lane]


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
    weights: Array,
) -> None:
    """Multiply each layout's weight by the chance of the cards. One small table serves all, and stays in cache."""
    legal, buffer = _legal_buffer(), _odds_buffer()
    totals, of_options = buffer[:LANES], buffer[LANES:]
    for first in range(0, len(dealt.tie_breaks), len(public) * LANES):
        set_table(dealt, 0, first, hands, public)
        width = min(len(public) * LANES, len(dealt.tie_breaks) - first)
        for turn in range(len(reading.cards)):
            card, seat, own_hands = reading.cards[turn], reading.seats[turn], hands[turn % PLAYERS]
            if seat >= 0:
                write_features(own_hands, public, turn, 0, width, rules, features)
            for column in range(0, width, LANES):
                put_cards(cards, column, equal_bytes(suit_numbers(), card // SUIT_SIZE) & 1 << card % SUIT_SIZE)
                if seat >= 0:
                    allowed = view_at(own_hands, public, turn % PLAYERS, column, rules).legal
                    lanes.store(legal, 0, allowed)
                    lanes.store_number(legal, LANES_BYTES, sum_suits(byte_counts(allowed)))
                    group = features[column // LANES * GROUP_BYTES :]
                    some = weights[first + column : first + column + LANES]
                    _add_odds(group, network, reading.odds[seat], totals, of_options)
                    _weigh(group, legal, totals, of_options, card, reading.epsilons[seat], some)
            play_cards(hands, public, turn, 0, width, cards, rules)
