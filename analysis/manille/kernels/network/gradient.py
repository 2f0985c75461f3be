"""One pass of policy-gradient steps on `club`'s network, in floating point."""

from typing import NamedTuple

import numpy as np

from manille.game.cards import PACK_SIZE, SUIT_SIZE
from manille.kernels.arrays import Array
from manille.kernels.compiler import float_kernel, helper
from manille.kernels.network.features import CHOICES, FEATURES, PAGE, first_job, note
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


class Learner(NamedTuple):
    """The weights, and for each row of them the summed squares of its gradients (Adagrad)."""

    rows: Array  # [page, feature, value, neuron]
    heads: Array  # [page, option, neuron of its half]
    row_squares: Array
    head_squares: Array


class Buffers(NamedTuple):
    """Room for one decision."""

    neurons: Array  # [suit, neuron]
    neuron_gradients: Array  # [neuron]
    scores: Array  # [card]
    score_gradients: Array  # [card]


def new_buffers() -> Buffers:
    return Buffers(*(np.zeros(shape, np.float32) for shape in ((PLANES, NEURONS), NEURONS, PACK_SIZE, PACK_SIZE)))


@helper
def _half_for(option: int) -> int:
    """The first of the neurons that score an option."""
    return HALF * (option >= LOWEST)


@helper
def _forward(learner: Learner, notes: Array, job: int, buffers: Buffers) -> None:
    page, suit = note(notes, job, PAGE), job // LANES % PLANES
    neurons = buffers.neurons[suit]
    for neuron in range(NEURONS):
        neurons[neuron] = 0
    for feature in range(FEATURES):
        row = learner.rows[page, feature, note(notes, job, feature)]
        for neuron in range(NEURONS):
            neurons[neuron] += row[neuron]
    for neuron in range(NEURONS):
        neurons[neuron] = min(max(neurons[neuron], _ZERO), CEILING)
    ranks = note(notes, job, CHOICES)
    while ranks:
        rank = lowest_bit_number(ranks)
        ranks &= ranks - 1
        option = OPTION_OF[note(notes, job, CHOICES), rank]
        score = _ZERO
        for neuron in range(HALF):
            score += neurons[_half_for(option) + neuron] * learner.heads[page, option, neuron]
        buffers.scores[suit * SUIT_SIZE + rank] = score


@helper
def _score_gradients(cards: Array, worth: Array, softness: float, buffers: Buffers) -> None:
    """The gradient, on each card's score, of the expected worth plus `softness` × the entropy."""
    top = buffers.scores[cards[0]]
    for card in cards:
        top = max(top, buffers.scores[card])
    total = mean = 0.0
    for number, card in enumerate(cards):
        buffers.score_gradients[card] = np.exp(buffers.scores[card] - top)
        total += buffers.score_gradients[card]
        mean += buffers.score_gradients[card] * (worth[number] - softness * buffers.scores[card])
    for number, card in enumerate(cards):
        buffers.score_gradients[card] *= (worth[number] - softness * buffers.scores[card] - mean / total) / total


@helper
def _backward(learner: Learner, notes: Array, job: int, learning_rate: float, buffers: Buffers) -> None:
    page, suit = note(notes, job, PAGE), job // LANES % PLANES
    neurons, neuron_gradients = buffers.neurons[suit], buffers.neuron_gradients
    activity = _ZERO
    for neuron in range(NEURONS):
        neuron_gradients[neuron] = 0
        activity += neurons[neuron] * neurons[neuron]
    ranks = note(notes, job, CHOICES)
    while ranks:
        rank = lowest_bit_number(ranks)
        ranks &= ranks - 1
        option = OPTION_OF[note(notes, job, CHOICES), rank]
        gradient, head = buffers.score_gradients[suit * SUIT_SIZE + rank], learner.heads[page, option]
        learner.head_squares[page, option] += gradient * gradient * activity / NEURONS
        step = np.float32(
            _HEAD_RATE * learning_rate * gradient / np.sqrt(learner.head_squares[page, option] + _INITIAL_SQUARES)
        )
        for neuron in range(HALF):
            neuron_gradients[_half_for(option) + neuron] += gradient * head[neuron]
            head[neuron] += step * neurons[_half_for(option) + neuron]
    square = _ZERO
    for neuron in range(NEURONS):
        neuron_gradients[neuron] *= (neurons[neuron] > _ZERO) & (neurons[neuron] < CEILING)
        square += neuron_gradients[neuron] * neuron_gradients[neuron]
    for feature in range(FEATURES):
        value = note(notes, job, feature)
        learner.row_squares[page, feature, value] += square / np.float32(NEURONS)
        step = np.float32(learning_rate) / np.sqrt(learner.row_squares[page, feature, value] + _INITIAL_SQUARES)
        row = learner.rows[page, feature, value]
        for neuron in range(NEURONS):
            row[neuron] += step * neuron_gradients[neuron]


@float_kernel
def learn(
    learner: Learner,
    notes: Array,
    columns: Array,
    cards: Array,
    worth: Array,
    learning_rate: float,
    softness: float,
    buffers: Buffers,
) -> None:
    """Step towards the better cards. `cards[i]`, played in `columns[i]`, was worth `worth[i]` to its player.

    A column's cards stand together.
    """
    first = 0
    while first < len(columns):
        jobs = first_job(columns[first])
        end = first
        for job in range(jobs, jobs + PLANES * LANES, LANES):
            if note(notes, job, CHOICES):
                _forward(learner, notes, job, buffers)
                end += count_bits(note(notes, job, CHOICES))
        _score_gradients(cards[first:end], worth[first:end], softness, buffers)
        for job in range(jobs, jobs + PLANES * LANES, LANES):
            if note(notes, job, CHOICES):
                _backward(learner, notes, job, learning_rate, buffers)
        first = end
