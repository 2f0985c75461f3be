"""One pass of policy-gradient steps on `club`'s network, in floating point."""

from typing import NamedTuple

import numpy as np

from manille.game.cards import PACK_SIZE, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import float_kernel, helper
from manille.kernels.network.features import CHOICES, FEATURES, SUBNET, byte_at, first_slot
from manille.kernels.network.neurons import HALF, NEURONS, WEIGHT_SCALE
from manille.kernels.network.options import LOWEST, OPTION_OF
from manille.kernels.simd.bits import count_bits, lowest_bit_number
from manille.kernels.simd.lanes import LANES, PLANES

# What a byte can hold.
CEILING = np.float32(127 / WEIGHT_SCALE)
_ZERO = np.float32(0)
# Added to the summed squares of gradients, so that a row's first steps are not huge.
_INITIAL_SQUARES = np.float32(4)
# The output weights see every decision, and learn more slowly.
_HEAD_RATE = 0.3


class TrainingState(NamedTuple):
    """The card-play network's weights during training, with Adagrad's summed squares of each row's gradients."""

    rows: Array  # the embeddings, [subnet, feature, value, neuron]
    heads: Array  # the output weights, [subnet, option, neuron of its half]
    row_squares: Array
    head_squares: Array


class Examples(NamedTuple):
    """Training data from one turn of many deals: the network's inputs, and what each candidate card was worth."""

    features: Array
    columns: Array  # for each card, its deal's column; a column's cards stand together
    cards: Array
    worth: Array  # to the side that played it, in a play-out


class Activations(NamedTuple):
    """Scratch arrays for the network's forward and backward pass on one decision."""

    neurons: Array  # [suit, neuron]
    neuron_gradients: Array  # [neuron]
    scores: Array  # [card]
    score_gradients: Array  # [card]


def new_activations() -> Activations:
    return Activations(*(np.zeros(shape, np.float32) for shape in ((PLANES, NEURONS), NEURONS, PACK_SIZE, PACK_SIZE)))


@helper
def _half_for(option: int) -> int:
    """The first of the neurons that score an option."""
    return HALF * (option >= LOWEST)


@helper
def _forward(state: TrainingState, features: Array, slot: int, scratch: Activations) -> None:
    """Fill `scratch` with one suit's hidden layer and the scores of its candidate cards."""
    subnet, suit = byte_at(features, slot, SUBNET), slot // LANES % PLANES
    neurons = scratch.neurons[suit]
    for neuron in range(NEURONS):
        neurons[neuron] = 0
    for feature in range(FEATURES):
        row = state.rows[subnet, feature, byte_at(features, slot, feature)]
        for neuron in range(NEURONS):
            neurons[neuron] += row[neuron]
    for neuron in range(NEURONS):
        neurons[neuron] = min(max(neurons[neuron], _ZERO), CEILING)
    ranks = byte_at(features, slot, CHOICES)
    while ranks:
        rank = lowest_bit_number(ranks)
        ranks &= ranks - 1
        option = OPTION_OF[byte_at(features, slot, CHOICES), rank]
        score = _ZERO
        for neuron in range(HALF):
            score += neurons[_half_for(option) + neuron] * state.heads[subnet, option, neuron]
        scratch.scores[suit * SUIT_SIZE + rank] = score


@helper
def _score_gradients(cards: Array, worth: Array, softness: float, scratch: Activations) -> None:
    """Fill `scratch` with the gradient, on each card's score, of the expected worth plus `softness` × the entropy."""
    top = scratch.scores[cards[0]]
    for card in cards:
        top = max(top, scratch.scores[card])
    total = mean = 0.0
    for number, card in enumerate(cards):
        scratch.score_gradients[card] = np.exp(scratch.scores[card] - top)
        total += scratch.score_gradients[card]
        mean += scratch.score_gradients[card] * (worth[number] - softness * scratch.scores[card])
    for number, card in enumerate(cards):
        scratch.score_gradients[card] *= (worth[number] - softness * scratch.scores[card] - mean / total) / total


@helper
def _backward(state: TrainingState, features: Array, slot: int, learning_rate: float, scratch: Activations) -> None:
    """Take an Adagrad step on the weights that scored one suit, by the gradients in `scratch`."""
    subnet, suit = byte_at(features, slot, SUBNET), slot // LANES % PLANES
    neurons, neuron_gradients = scratch.neurons[suit], scratch.neuron_gradients
    activity = _ZERO
    for neuron in range(NEURONS):
        neuron_gradients[neuron] = 0
        activity += neurons[neuron] * neurons[neuron]
    ranks = byte_at(features, slot, CHOICES)
    while ranks:
        rank = lowest_bit_number(ranks)
        ranks &= ranks - 1
        option = OPTION_OF[byte_at(features, slot, CHOICES), rank]
        gradient, head = scratch.score_gradients[suit * SUIT_SIZE + rank], state.heads[subnet, option]
        state.head_squares[subnet, option] += gradient * gradient * activity / NEURONS
        step = np.float32(
            _HEAD_RATE * learning_rate * gradient / np.sqrt(state.head_squares[subnet, option] + _INITIAL_SQUARES)
        )
        for neuron in range(HALF):
            neuron_gradients[_half_for(option) + neuron] += gradient * head[neuron]
            head[neuron] += step * neurons[_half_for(option) + neuron]
    square = _ZERO
    for neuron in range(NEURONS):
        neuron_gradients[neuron] *= (neurons[neuron] > _ZERO) & (neurons[neuron] < CEILING)
        square += neuron_gradients[neuron] * neuron_gradients[neuron]
    for feature in range(FEATURES):
        value = byte_at(features, slot, feature)
        state.row_squares[subnet, feature, value] += square / np.float32(NEURONS)
        step = np.float32(learning_rate) / np.sqrt(state.row_squares[subnet, feature, value] + _INITIAL_SQUARES)
        row = state.rows[subnet, feature, value]
        for neuron in range(NEURONS):
            row[neuron] += step * neuron_gradients[neuron]


@float_kernel
def learn(state: TrainingState, examples: Examples, rate: float, softness: float, scratch: Activations) -> None:
    """Take one step towards the better cards for each decision in the examples."""
    features, columns, cards, worth = examples
    first = 0
    while first < len(columns):
        slots = first_slot(columns[first])
        end = first
        for slot in range(slots, slots + PLANES * LANES, LANES):
            if byte_at(features, slot, CHOICES):
                _forward(state, features, slot, scratch)
                end += count_bits(byte_at(features, slot, CHOICES))
        _score_gradients(cards[first:end], worth[first:end], softness, scratch)
        for slot in range(slots, slots + PLANES * LANES, LANES):
            if byte_at(features, slot, CHOICES):
                _backward(state, features, slot, rate, scratch)
        first = end
