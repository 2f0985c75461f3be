"""The byte arithmetic of `club`'s network: one hidden layer, and a 16-bit score for each of a suit's options."""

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

_QUAD = NEURONS // OPTIONS  # the neurons in a 32-bit word
_BYTES = ir.VectorType(BYTE, NEURONS)
# Each option has a word of the register: two part sums, and in the end its score twice.
_SCORES = ir.VectorType(SHORT, 2 * OPTIONS)
_neurons = VectorType("Neurons", _BYTES)
_scores = VectorType("Scores", _SCORES)


def pack_heads(heads: Array) -> Array:
    """Lay output weights [page, option, neuron of its half] out as the two rows a page that `option_scores` reads."""
    step, option, byte = np.indices((2, OPTIONS, _QUAD))
    return heads[:, option, (option % 2 ^ step) * _QUAD + byte].reshape(len(heads), 2, NEURONS)


@instruction
def load_neurons(typing: Any, rows: Any, page_start: Any, offset: Any) -> Any:
    """The row at `page_start + offset`. Given apart, a page's address is worked out once for all its rows."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        page = address(context, builder, rows, values[0], values[1], BYTE)
        return builder.load(builder.bitcast(builder.gep(page, [values[2]]), _BYTES.as_pointer()), align=1)

    return _neurons(rows, types.intp, types.intp), emit


def _sticky_sum(builder: Any, left: Any, right: Any) -> Any:
    """A sum that sticks at the ends of its range."""
    return call_llvm(builder, f"llvm.sadd.sat.v{left.type.count}{left.type.element}", left.type, left, right)


@instruction
def add_neurons(typing: Any, left: Any, right: Any) -> Any:
    return _neurons(left, right), lambda context, builder, signature, values: _sticky_sum(builder, *values)


def _multiply_pairs(builder: Any, active: Any, weights: Any) -> Any:
    """Products of bytes, added in pairs. Active neurons stay under 128, so nothing overflows."""
    if cpu_has("ssse3"):
        return call_llvm(builder, "llvm.x86.ssse3.pmadd.ub.sw.128", _SCORES, active, weights)
    shorts = ir.VectorType(SHORT, NEURONS)
    products = builder.mul(builder.sext(active, shorts), builder.sext(weights, shorts))
    return builder.add(*(shuffle(builder, products, list(range(first, NEURONS, 2))) for first in (0, 1)))


@instruction
def option_scores(typing: Any, neurons: Any, heads: Any, offset: Any) -> Any:
    """The output layer. The two words of each half meet its two options, then change places and meet them again."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        active = call_llvm(builder, f"llvm.smax.v{NEURONS}i8", _BYTES, values[0], ir.Constant(_BYTES, None))
        weights, terms = address(context, builder, heads, values[1], values[2], _BYTES), []
        for step in range(2):
            turned = shuffle(builder, active, [neuron ^ step * _QUAD for neuron in range(NEURONS)])
            block = builder.load(builder.gep(weights, [WORD(step)]), align=1)
            terms.append(_multiply_pairs(builder, turned, block))
        parts = _sticky_sum(builder, *terms)
        return _sticky_sum(builder, parts, shuffle(builder, parts, [part ^ 1 for part in range(_SCORES.count)]))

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
