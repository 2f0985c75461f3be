"""The byte arithmetic of `club`'s network: one hidden layer, and a 16-bit score for each rank of a suit."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from manille.game.cards import SUIT_SIZE
from manille.kernels.compiler import Array
from manille.kernels.emit import BYTE, SHORT, WORD, VectorType, address, call_llvm, instruction, shuffle, splat

# The hidden layer fills one AVX2 register.
NEURONS = 32
# A stored byte of 32 stands for a weight of 1, so a score of 32 × 32 stands for one unit of log-odds.
WEIGHT_SCALE = 32
SCORE_SCALE = WEIGHT_SCALE * WEIGHT_SCALE
HEAD_BYTES = NEURONS * SUIT_SIZE

_QUAD = 4  # neurons in a word, words in half a register, and ranks in half a suit
_BYTES = ir.VectorType(BYTE, NEURONS)
_PAIRS = ir.VectorType(SHORT, NEURONS // 2)
_SCORES = ir.VectorType(SHORT, SUIT_SIZE)
_LOWEST_SCORE = -(1 << 15)
_neurons = VectorType("Neurons", _BYTES)
_scores = VectorType("RankScores", _SCORES)


def pack_heads(heads: Array) -> Array:
    """Lay output weights [page, rank, neuron] out in the order in which `rank_scores` reads them."""
    half, step, word, byte = np.indices((2, _QUAD, NEURONS // _QUAD, _QUAD))
    return heads[:, half * _QUAD + word % _QUAD, (word ^ step) * _QUAD + byte]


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


def _has_avx2(context: Any) -> bool:
    return "+avx2" in context.codegen().magic_tuple()[2].split(",")


def _multiply_pairs(context: Any, builder: Any, active: Any, weights: Any) -> Any:
    """Products of bytes, added in pairs. Active neurons stay under 128, so nothing overflows."""
    if _has_avx2(context):
        return call_llvm(builder, "llvm.x86.avx2.pmadd.ub.sw", _PAIRS, active, weights)
    shorts = ir.VectorType(SHORT, NEURONS)
    products = builder.mul(builder.sext(active, shorts), builder.sext(weights, shorts))
    return builder.add(*(shuffle(builder, products, list(range(first, NEURONS, 2))) for first in (0, 1)))


def _add_pairs(context: Any, builder: Any, low: Any, high: Any) -> Any:
    """Sums of neighbours: in each half of the register, four from `low` and then four from `high`."""
    if _has_avx2(context):
        return call_llvm(builder, "llvm.x86.avx2.phadd.sw", _PAIRS, low, high)
    count = _PAIRS.count
    evens = [source + half + 2 * pair for half in (0, count // 2) for source in (0, count) for pair in range(_QUAD)]
    places = (ir.Constant(ir.VectorType(WORD, count), [even + odd for even in evens]) for odd in (0, 1))
    return _sticky_sum(builder, *(builder.shuffle_vector(low, high, chosen) for chosen in places))


@instruction
def rank_scores(typing: Any, neurons: Any, heads: Any, offset: Any) -> Any:
    """The output layer. Words move within halves of the register, which is cheap; the halves meet last."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        active = call_llvm(builder, f"llvm.smax.v{NEURONS}i8", _BYTES, values[0], ir.Constant(_BYTES, None))
        weights = address(context, builder, heads, values[1], values[2], _BYTES)

        def four_ranks(half: int) -> Any:
            terms = []
            for step in range(_QUAD):
                turned = shuffle(builder, active, [neuron ^ step * _QUAD for neuron in range(NEURONS)])
                block = builder.load(builder.gep(weights, [WORD(half * _QUAD + step)]), align=1)
                terms.append(_multiply_pairs(context, builder, turned, block))
            return _sticky_sum(builder, _sticky_sum(builder, *terms[:2]), _sticky_sum(builder, *terms[2:]))

        halves = _add_pairs(context, builder, four_ranks(0), four_ranks(1))
        low, high = (shuffle(builder, halves, list(range(at, at + SUIT_SIZE))) for at in (0, SUIT_SIZE))
        return _sticky_sum(builder, low, high)

    return _scores(neurons, heads, types.intp), emit


@instruction
def best_key(typing: Any, scores: Any, ranks: Any) -> Any:
    """The best score among a set of ranks, made unsigned, with its rank in place of its three lowest bits."""

    def each_rank(values: Any) -> Any:
        return ir.Constant(_SCORES, list(values))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        zero = ir.Constant(_SCORES, None)
        keys = builder.and_(values[0], each_rank([-SUIT_SIZE] * SUIT_SIZE))
        keys = builder.xor(keys, each_rank(_LOWEST_SCORE + rank for rank in range(SUIT_SIZE)))
        held = builder.and_(splat(builder, values[1], SUIT_SIZE), each_rank(1 << rank for rank in range(SUIT_SIZE)))
        keys = builder.select(builder.icmp_unsigned("==", held, zero), zero, keys)
        return call_llvm(builder, f"llvm.vector.reduce.umax.v{SUIT_SIZE}i16", SHORT, keys)

    return types.uint16(scores, types.uint16), emit


@instruction
def store_scores(typing: Any, array: Any, offset: Any, scores: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], address(context, builder, array, values[0], values[1], _SCORES), align=1)

    return types.void(array, types.intp, scores), emit
