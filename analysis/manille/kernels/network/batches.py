"""`club`'s network for a CPU that can compress bytes: the suits to be scored are packed side by side.

Only adding up a suit's eight rows is then left to do one suit at a time. Finding the rows, the output layer and
picking the best option take a batch of suits at once.
"""

from typing import Any

import numpy as np

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper, signed, unsigned
from manille.kernels.network import batch_steps as steps
from manille.kernels.network.batch_steps import BATCH, OFFSET_STEP, REGISTER
from manille.kernels.network.features import (
    CHOICES,
    FEATURE_ROWS,
    FEATURES,
    GROUP_BYTES,
    KEY_HIGH,
    KEY_LOW,
    ROW_BYTES,
    SUBNET,
    SUBNETS_A_PLACE,
    byte_at,
    slots_to_score,
)
from manille.kernels.network.neurons import NEURONS, add_neurons, load_neurons
from manille.kernels.network.weights import SUBNET_BYTES, TABLE_BYTES
from manille.kernels.simd.bits import count_bits, smaller
from manille.kernels.simd.emit import put_vector, stack_array
from manille.kernels.simd.lanes import LANES

_GROUPS = 4
_MOST_SLOTS = _GROUPS * ROW_BYTES
# The packed features keep their rows. Each has room for a whole register after its last slot.
_ROW = _MOST_SLOTS + REGISTER
_packed_buffer, _neuron_buffer = stack_array(FEATURE_ROWS * _ROW), stack_array(BATCH * NEURONS)
_PAIRS, _OFFSET_BITS = BATCH // 2, 16
_AN_OFFSET = (1 << _OFFSET_BITS) - 1
_offset_buffer = stack_array(FEATURES * _PAIRS, np.uint32)


@helper
def _pack(features: Array, start: int, stop: int, packed: Array) -> int:
    """Copy the features of the suits to be scored side by side into `packed`, and return how many there are."""
    count = 0
    for at in range(start, stop, GROUP_BYTES):
        for suit, flags in enumerate(slots_to_score(features, at)):
            for row in range(SUBNET + 1):
                steps.compress(packed, row * _ROW + count, features, at + row * ROW_BYTES + suit * LANES, flags)
            count += count_bits(flags)
    return count


@helper
def _unpack_keys(packed: Array, features: Array, start: int, stop: int) -> None:
    count = 0
    for at in range(start, stop, GROUP_BYTES):
        for suit, flags in enumerate(slots_to_score(features, at)):
            steps.expand(features, at + KEY_HIGH * ROW_BYTES + suit * LANES, packed, KEY_HIGH * _ROW + count, flags)
            steps.expand(features, at + KEY_LOW * ROW_BYTES + suit * LANES, packed, KEY_LOW * _ROW + count, flags)
            count += count_bits(flags)


@helper
def _two_rows(offsets: Array, feature: int, pair: int, network: Array, base: int) -> tuple[Any, Any]:
    """Load two suits' embeddings of one feature. Loads are the bottleneck, so their offsets come in one word."""
    word, table = signed(offsets[unsigned(feature * _PAIRS + pair)]), feature * TABLE_BYTES
    return (
        load_neurons(network, base, table + (word & _AN_OFFSET) * OFFSET_STEP),
        load_neurons(network, base, table + (word >> _OFFSET_BITS) * OFFSET_STEP),
    )


@helper
def _add_two(sums: tuple[Any, Any], rows: tuple[Any, Any]) -> tuple[Any, Any]:
    return add_neurons(sums[0], rows[0]), add_neurons(sums[1], rows[1])


@helper
def _add_rows(offsets: Array, count: int, network: Array, base: int, hidden: Array) -> None:
    """Fill a batch's `hidden` layer. Saturating sums depend on their order, so that is the one of `suit_scores`."""
    for pair in range((count + 1) >> 1):
        even, odd = _two_rows(offsets, 0, pair, network, base), _two_rows(offsets, 1, pair, network, base)
        for feature in range(2, FEATURES):
            even, odd = odd, _add_two(even, _two_rows(offsets, feature, pair, network, base))
        first, second = _add_two(even, odd)
        put_vector(hidden, 2 * pair * NEURONS, first)
        put_vector(hidden, (2 * pair + 1) * NEURONS, second)


def evaluate_in_batches(features: Array, columns: int, network: Array) -> None:
    if not columns:
        return
    packed, offsets, hidden = _packed_buffer(), _offset_buffer(), _neuron_buffer()
    # All columns are at the same place in the trick, whose subnets start at `base`.
    base, end = (byte_at(features, 0, SUBNET) & -SUBNETS_A_PLACE) * SUBNET_BYTES, columns // LANES * GROUP_BYTES
    heads = steps.load_heads(network, base)
    for start in range(0, end, _GROUPS * GROUP_BYTES):
        stop = smaller(start + _GROUPS * GROUP_BYTES, end)
        count = _pack(features, start, stop, packed)
        for first in range(0, count, BATCH):
            for feature in range(FEATURES):
                steps.find_rows(offsets, feature * _PAIRS, packed, feature * _ROW + first, SUBNET * _ROW + first)
            _add_rows(offsets, smaller(count - first, BATCH), network, base, hidden)
            rows = CHOICES * _ROW + first, SUBNET * _ROW + first, KEY_HIGH * _ROW + first, KEY_LOW * _ROW + first
            steps.find_keys(packed, rows, hidden, heads)
        _unpack_keys(packed, features, start, stop)
