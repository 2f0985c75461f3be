"""The byte arithmetic of `club`'s network: one hidden layer, and a 16-bit score for each of a suit's options."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from manille.kernels.arrays import Array
from manille.kernels.network.options import MASKS, OPTIONS
from manille.kernels.simd import emit
from manille.kernels.simd.emit import BYTE, SHORT, WORD, VectorType, call_llvm, cpu_has, instruction, shuffle

# The hidden layer fills one SSE register. One half of it scores the two high options, and the other the two low.
NEURONS, HALF = 16, 8
# A stored byte of 32 stands for a weight of 1, so a score of 32 × 32 stands for one unit of log-odds.
WEIGHT_SCALE = 32
SCORE_SCALE = WEIGHT_SCALE * WEIGHT_SCALE

HEAD_ROWS = 2
_MOST_REACH = np.iinfo(np.int16).max // np.iinfo(np.int8).max
_QUAD = NEURONS // OPTIONS  # the neurons in a 32-bit word
_BYTES = ir.VectorType(BYTE, NEURONS)
# Each option has a word of the register: two part sums, and in the end its score twice.
_SCORES = ir.VectorType(SHORT, 2 * OPTIONS)
_neurons = VectorType("Neurons", _BYTES)
_scores = VectorType("Scores", _SCORES)


def pack_heads(heads: Array) -> Array:
    """Lay output weights [subnet, option, neuron of its half] out as the two rows that `option_scores` reads."""
    # No training has come near it, but weights that could overflow a score are scaled down.
    reach = np.maximum(heads.clip(0).sum(axis=-1), -heads.clip(max=0).sum(axis=-1))[..., None]
    safe: Array = (heads / np.maximum(reach / _MOST_REACH, 1)).astype(np.int8)
    step, option, byte = np.indices((HEAD_ROWS, OPTIONS, _QUAD))
    return safe[:, option, (option % 2 ^ step) * _QUAD + byte].reshape(len(heads), HEAD_ROWS, NEURONS)


@instruction(_neurons)
def load_neurons(builder: Any, rows: Any, subnet_start: Any, offset: Any) -> Any:
    """Load the row of weights at `subnet_start + offset`. Given apart, a subnet's address is worked out only once."""
    return emit.load_vector(builder, builder.gep(rows, [subnet_start]), offset, _BYTES)


def _saturating_sum(builder: Any, left: Any, right: Any) -> Any:
    return call_llvm(builder, f"llvm.sadd.sat.v{left.type.count}{left.type.element}", left.type, left, right)


add_neurons = instruction(_neurons)(_saturating_sum)


def _multiply_pairs(builder: Any, active: Any, weights: Any) -> Any:
    """Multiply bytes by weights, and add the products in pairs. Neurons stay under 128, so nothing overflows."""
    count = active.type.count
    if cpu_has("ssse3"):
        name = "ssse3.pmadd.ub.sw.128" if count == NEURONS else "avx512.pmaddubs.w.512"
        return call_llvm(builder, f"llvm.x86.{name}", ir.VectorType(SHORT, count // 2), active, weights)
    shorts = ir.VectorType(SHORT, count)
    products = builder.mul(builder.sext(active, shorts), builder.sext(weights, shorts))
    return builder.add(*(shuffle(builder, products, list(range(first, count, 2))) for first in (0, 1)))


def _part_sums(builder: Any, neurons: Any, heads: Sequence[Any]) -> Any:
    """Two halves of each option's score, from the hidden layer after ReLU.

    Each half of the layer is two words of four neurons, and scores two options. Each word is multiplied by one
    option's weights; then the words swap places, and are multiplied by the other's.
    """
    count, terms = neurons.type.count, []
    active = call_llvm(builder, f"llvm.smax.v{count}i8", neurons.type, neurons, ir.Constant(neurons.type, None))
    for step, weights in enumerate(heads):
        turned = shuffle(builder, active, [neuron ^ step * _QUAD for neuron in range(count)])
        terms.append(_multiply_pairs(builder, turned, weights))
    return _saturating_sum(builder, *terms)


def _both_parts(builder: Any, parts: Any) -> Any:
    """Adds each option's two part sums. `pack_heads` sees to it that they can't overflow."""
    return builder.add(parts, shuffle(builder, parts, [part ^ 1 for part in range(parts.type.count)]))


def emit_output_layer(builder: Any, neurons: Any, heads: Sequence[Any]) -> Any:
    """Write the instructions that give the options' scores, each twice, for one suit or for several side by side."""
    return _both_parts(builder, _part_sums(builder, neurons, heads))


@instruction(_scores)
def option_scores(builder: Any, neurons: Any, heads: Any) -> Any:
    """The scores of a suit's four options, from its hidden layer and its subnet's rows of output weights."""
    return emit_output_layer(builder, neurons, cgutils.unpack_tuple(builder, heads))


@instruction(types.int16)
def score_of(builder: Any, scores: Any, option: Any) -> Any:
    return builder.extract_element(scores, builder.add(option, option))


@instruction(types.uint16)
def least_key(builder: Any, neurons: Any, heads: Any, masks: Any, offset: Any) -> Any:
    """The best option's sort key: the least of `(score | first mask) ^ second mask`, unsigned. See `MASKS`."""
    parts = _part_sums(builder, neurons, cgutils.unpack_tuple(builder, heads))
    if cpu_has("sse4.1"):
        # One instruction for two. It gives each score only once, and the masks look no further.
        words = call_llvm(builder, "llvm.x86.sse2.pmadd.wd", ir.VectorType(WORD, OPTIONS), parts, _SCORES(1))
        scores = builder.bitcast(words, _SCORES)
    else:
        scores = _both_parts(builder, parts)
    first, second = (emit.load_vector(builder, masks, offset, _SCORES, at) for at in (0, MASKS.shape[1]))
    keys = builder.xor(builder.or_(scores, first), second)
    if cpu_has("sse4.1"):
        # LLVM doesn't always find this instruction by itself, and then takes six.
        return builder.extract_element(call_llvm(builder, "llvm.x86.sse41.phminposuw", _SCORES, keys), WORD(0))
    return call_llvm(builder, f"llvm.vector.reduce.umin.v{_SCORES.count}i16", SHORT, keys)
