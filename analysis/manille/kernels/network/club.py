"""`club`: a small network scores the cards of each suit that he could play, and he plays the best.

Features are encoded for all lanes at once. Most suits hold no candidate card and many turns leave no choice, so
the network is evaluated only for the suits that remain. Which network that is depends on the deal: on the member of
the ensemble who plays it, and on how its auction ended.
"""

from typing import Any

import numpy as np

from manille.game.cards import ONE_SUIT, SUIT_SIZE
from manille.kernels.arrays import Array, aligned_empty
from manille.kernels.compiler import helper, kernel, signed, unsigned
from manille.kernels.network.batch_steps import HAS_BATCHES
from manille.kernels.network.batches import evaluate_in_batches
from manille.kernels.network.features import (
    CHOICES,
    FEATURES,
    GROUP_BYTES,
    KEY_HIGH,
    KEY_LOW,
    ROW_BYTES,
    SUBNET,
    SUBNETS_A_PLACE,
    byte_at,
    load_feature,
    slots_to_score,
)
from manille.kernels.network.neurons import NEURONS, add_neurons, least_key, load_neurons, option_scores, score_of
from manille.kernels.network.options import MASK_ITEMS, MASKS, OPTION_OF
from manille.kernels.network.weights import HEADS_AT, SUBNET_BYTES, TABLE_BYTES
from manille.kernels.play.suits import or_else, top_suits, whole_suits
from manille.kernels.play.table import ENDING, MEMBER, SUIT_ORDER, put_cards, read
from manille.kernels.simd.bits import larger, lowest_bit_number, onward, smaller
from manille.kernels.simd.emit import stack_array
from manille.kernels.simd.lanes import FLAGS, LANES, Lanes, any_suit, equal_byte_flags, greatest, lanes_with, single_bit

# The slots to score are found for so many groups at a time. A group's flags fill so many integers.
_GROUPS, _PARTS = 8, ROW_BYTES // FLAGS
_flags_buffer = stack_array(_GROUPS * _PARTS, np.int64)


def blank_features(columns: int) -> Array:
    return aligned_empty(columns // LANES * GROUP_BYTES, np.uint8)


@helper
def _hidden_layer(features: Array, slot: int, network: Array, subnet: int) -> Any:
    # Two running sums halve the wait from one addition to the next.
    even = load_neurons(network, subnet, byte_at(features, slot, 0) * NEURONS)
    odd = load_neurons(network, subnet, TABLE_BYTES + byte_at(features, slot, 1) * NEURONS)
    for feature in range(2, FEATURES):
        row = load_neurons(network, subnet, feature * TABLE_BYTES + byte_at(features, slot, feature) * NEURONS)
        even, odd = odd, add_neurons(even, row)
    return add_neurons(even, odd)


@helper
def _output_weights(network: Array, subnet: int) -> tuple[Any, Any]:
    return load_neurons(network, subnet, HEADS_AT), load_neurons(network, subnet, HEADS_AT + NEURONS)


@helper
def suit_scores(features: Array, slot: int, network: Array) -> Any:
    """The network's scores for the four options of one suit of one deal."""
    subnet = byte_at(features, slot, SUBNET) * SUBNET_BYTES
    return option_scores(_hidden_layer(features, slot, network, subnet), _output_weights(network, subnet))


@helper
def _write_key(features: Array, slot: int, network: Array, subnet: int, heads: tuple[Any, Any]) -> None:
    """Score one suit of one deal, and store the sort key of its best card with its features."""
    masks_at = byte_at(features, slot, CHOICES) * MASK_ITEMS
    key = least_key(_hidden_layer(features, slot, network, subnet), heads, MASKS, masks_at)
    features[unsigned(slot + KEY_HIGH * ROW_BYTES)] = key >> SUIT_SIZE
    features[unsigned(slot + KEY_LOW * ROW_BYTES)] = key & ONE_SUIT


@helper
def _score_slots(features: Array, slots: int, network: Array) -> None:
    while slots:
        slot = lowest_bit_number(slots)
        slots &= slots - 1
        subnet = byte_at(features, slot, SUBNET) * SUBNET_BYTES
        _write_key(features, slot, network, subnet, _output_weights(network, subnet))


@helper
def _score_by_subnet(features: Array, slots: int, network: Array) -> None:
    """Write a key for each of the `slots`, a subnet at a time. That pays for leads: many slots, and few subnets."""
    while slots:
        number = byte_at(features, lowest_bit_number(slots), SUBNET)
        some = slots & equal_byte_flags(features, SUBNET * ROW_BYTES, number)
        slots ^= some
        own, heads = onward(network, number * SUBNET_BYTES), _output_weights(network, number * SUBNET_BYTES)
        while some:
            slot = lowest_bit_number(some)
            some &= some - 1
            _write_key(features, slot, own, 0, heads)


def _evaluate_suit_by_suit(features: Array, columns: int, network: Array) -> None:
    flags, end = _flags_buffer(), columns // LANES * GROUP_BYTES
    is_lead = columns > 0 and byte_at(features, 0, SUBNET) < SUBNETS_A_PLACE
    for start in range(0, end, _GROUPS * GROUP_BYTES):
        groups = smaller(end - start, _GROUPS * GROUP_BYTES) // GROUP_BYTES
        for group in range(groups):
            for part, slots in enumerate(slots_to_score(features, start + group * GROUP_BYTES)):
                flags[unsigned(group * _PARTS + part)] = slots
        for part in range(groups * _PARTS):
            some = onward(features, start + part // _PARTS * GROUP_BYTES + part % _PARTS * FLAGS)
            if is_lead:
                _score_by_subnet(some, flags[unsigned(part)], network)
            else:
                _score_slots(some, flags[unsigned(part)], network)


# Writes a key for the best card of each slot to score: its score and its rank. Both ways give the same bytes.
_evaluate = helper(evaluate_in_batches if HAS_BATCHES else _evaluate_suit_by_suit)


@helper
def _which_network(rows: Array, lane: int, networks: Array) -> tuple[int, int]:
    """The ending and member whose network plays a lane of a group's `public`. In training, one stands for all."""
    return smaller(signed(rows[ENDING, lane]), len(networks) - 1), smaller(
        signed(rows[MEMBER, lane]), networks.shape[1] - 1
    )


@helper
def _share_a_network(rows: Array, first: Array) -> bool:
    """Whether all lanes of a group's `public` are played by the network of the first lane of the group `first`."""
    return not lanes_with(read(rows, ENDING, 0) ^ first[ENDING, 0] | read(rows, MEMBER, 0) ^ first[MEMBER, 0])


@helper
def _evaluate_mixed_group(features: Array, rows: Array, networks: Array) -> None:
    for part, slots in enumerate(slots_to_score(features, 0)):
        while slots:
            slot = part * FLAGS + lowest_bit_number(slots)
            slots &= slots - 1
            network = networks[_which_network(rows, slot % LANES, networks)]
            subnet = byte_at(features, slot, SUBNET) * SUBNET_BYTES
            _write_key(features, slot, network, subnet, _output_weights(network, subnet))


@kernel
def score_candidates(features: Array, public: Array, networks: Array) -> None:
    """Write the keys into the features of each group of `public`. Neighbours that share a network are quickest."""
    first = 0
    while first < len(public):
        stop = first
        while stop < len(public) and _share_a_network(public[stop], public[first]):
            stop += 1
        if stop == first:
            _evaluate_mixed_group(features[first * GROUP_BYTES :], public[first], networks)
        else:
            network = networks[_which_network(public[first], 0, networks)]
            _evaluate(features[first * GROUP_BYTES :], (stop - first) * LANES, network)
        first = larger(stop, first + 1)


@helper
def _best_card(features: Array, at: int, suit_order: Lanes) -> Lanes:
    """The candidate card with the best key in each deal of a group. Ties go by `suit_order`."""
    choices = load_feature(features, at, CHOICES)
    suits = top_suits(~load_feature(features, at, KEY_HIGH), whole_suits(choices))
    low = ~load_feature(features, at, KEY_LOW)
    choices &= top_suits(suit_order, top_suits(low, suits))
    # An only candidate has no key, and may not be of the rank that was read.
    ranks = any_suit(choices)
    return choices & or_else(ranks & single_bit(~greatest(low & suits)), ranks)


@kernel
def pick_cards(features: Array, public: Array, start: int, stop: int, cards: Array) -> None:
    """Fill `cards` with the card that scores best in each column from `start` to `stop`."""
    at = 0
    for column in range(start, stop, LANES):
        put_cards(cards, column, _best_card(features, at, read(public, SUIT_ORDER, column)))
        at += GROUP_BYTES


@kernel
def score_cards(features: Array, public: Array, networks: Array, scores: Array) -> None:
    """Fill `scores[member, column, card]` for the suits that hold a candidate card, if the player has a choice."""
    for group in range(len(public)):
        at = group * GROUP_BYTES
        for part, slots in enumerate(slots_to_score(features, at)):
            while slots:
                place = part * FLAGS + lowest_bit_number(slots)
                slots &= slots - 1
                lane, choices = place % LANES, byte_at(features, at + place, CHOICES)
                for member in range(len(scores)):
                    network = networks[public[group, ENDING, lane] % len(networks), member]
                    of_options = suit_scores(features, at + place, network)
                    of_cards = scores[member, group * LANES + lane, place // LANES * SUIT_SIZE :]
                    for rank in range(SUIT_SIZE):
                        of_cards[rank] = score_of(of_options, OPTION_OF[choices, rank])
