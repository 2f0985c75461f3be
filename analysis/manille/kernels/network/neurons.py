"""The byte arithmetic of `club`'s network: one hidden layer, and a 16-bit score for each of a suit's options."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from manille.kernels.arrays import Array
from manille.kernels.network.options import MASKS, OPTIONS
from manille.kernels.simd.emit import BYTE, SHORT, WORD, VectorType, address, call_llvm, cpu_has, instruction, shuffle

# The hidden layer fills one SSE register. One half of it scores the two high options, and the other the two low.
NEURONS, HALF = 16, 8
# A stored byte of 32 stands for a weight of 1, so a score of 32 × 32 stands for one unit of log-odds.
WEIGHT_SCALE = 32
SCORE_SCALE = WEIGHT_SCALE * WEIGHT_SCALE

HEAD_ROWS = 2
_QUAD = NEURONS // OPTIONS  # the neurons in a 32-bit word
_BYTES = ir.VectorType(BYTE, NEURONS)
# Each option has a word of the register: two part sums, and in the end its score twice.
_SCORES = ir.VectorType(SHORT, 2 * OPTIONS)
_neurons = VectorType("Neurons", _BYTES)
_scores = VectorType("Scores", _SCORES)


def pack_heads(heads: Array) -> Array:
    """Lay output weights [page, option, neuron of its half] out as the two rows a page that `option_scores` reads."""
    step, option, byte = np.indices((HEAD_ROWS, OPTIONS, _QUAD))
    return heads[:, option, (option % 2 ^ step) * _QUAD + byte].reshape(len(heads), HEAD_ROWS, NEURONS)


@instruction
def load_neurons(typing: Any, rows: Any, subnet_start: Any, offset: Any) -> Any:
    """The row at `subnet_start + offset`. Given apart, a page's address is worked out once for all its rows."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        subnet = address(context, builder, rows, values[0], values[1], BYTE)
        return builder.load(builder.bitcast(builder.gep(subnet, [values[2]]), _BYTES.as_pointer()), align=1)

    return _neurons(rows, types.intp, types.intp), emit


@instruction
def store_neurons(typing: Any, rows: Any, offset: Any, neurons: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], address(context, builder, rows, values[0], values[1], _BYTES), align=1)

    return types.void(rows, types.intp, neurons), emit


def _saturating_sum(builder: Any, left: Any, right: Any) -> Any:
    """A sum that sticks at the ends of its range."""
    return call_llvm(builder, f"llvm.sadd.sat.v{left.type.count}{left.type.element}", left.type, left, right)


@instruction
def add_neurons(typing: Any, left: Any, right: Any) -> Any:
    return _neurons(left, right), lambda context, builder, signature, values: _saturating_sum(builder, *values)


def _multiply_pairs(builder: Any, active: Any, weights: Any) -> Any:
    """Products of bytes, added in pairs. Active neurons stay under 128, so nothing overflows."""
    count = active.type.count
    if cpu_has("ssse3"):
        name = "ssse3.pmadd.ub.sw.128" if count == NEURONS else "avx512.pmaddubs.w.512"
        return call_llvm(builder, f"llvm.x86.{name}", ir.VectorType(SHORT, count // 2), active, weights)
    shorts = ir.VectorType(SHORT, count)
    products = builder.mul(builder.sext(active, shorts), builder.sext(weights, shorts))
    return builder.add(*(shuffle(builder, products, list(range(first, count, 2))) for first in (0, 1)))


def emit_output_layer(builder: Any, neurons: Any, heads: Sequence[Any]) -> Any:
    """For one suit, or several side by side.

    The two words of each half meet its two options, then change places and meet them again.
    """
    count, terms = neurons.type.count, []
    active = call_llvm(builder, f"llvm.smax.v{count}i8", neurons.type, neurons, ir.Constant(neurons.type, None))
    for step, weights in enumerate(heads):
        turned = shuffle(builder, active, [neuron ^ step * _QUAD for neuron in range(count)])
        terms.append(_multiply_pairs(builder, turned, weights))
    parts = _saturating_sum(builder, *terms)
    return _saturating_sum(builder, parts, shuffle(builder, parts, [part ^ 1 for part in range(parts.type.count)]))


@instruction
def option_scores(typing: Any, neurons: Any, heads: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        weights = address(context, builder, heads, values[1], values[2], _BYTES)
        rows = [builder.load(builder.gep(weights, [WORD(step)]), align=1) for step in range(HEAD_ROWS)]
        return emit_output_layer(builder, values[0], rows)

    return _scores(neurons, heads, types.intp), emit


@instruction
def score_of(typing: Any, scores: Any, option: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.extract_element(values[0], builder.add(values[1], values[1]))

    return types.int16(scores, types.intp), emit


@instruction
def least_key(typing: Any, scores: Any, masks: Any, offset: Any) -> Any:
    """The least of `(score | first mask) ^ second mask`, unsigned."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pair = address(context, builder, masks, values[1], values[2], _SCORES)
        first, second = (builder.load(builder.gep(pair, [WORD(at)]), align=1) for at in (0, MASKS.shape[1]))
        keys = builder.xor(builder.or_(values[0], first), second)
        if cpu_has("sse4.1"):
            # LLVM doesn't always find this instruction by itself, and then takes six.
            return builder.extract_element(call_llvm(builder, "llvm.x86.sse41.phminposuw", _SCORES, keys), WORD(0))
        return call_llvm(builder, f"llvm.vector.reduce.umin.v{_SCORES.count}i16", SHORT, keys)

    return types.uint16(scores, masks, types.intp), emit
