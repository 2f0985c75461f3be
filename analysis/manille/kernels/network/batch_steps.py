"""The AVX-512 instructions of `batches`. An offset counts the items of its array."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from manille.game.cards import SUIT_SIZE
from manille.kernels.network.features import SUBNETS_A_PLACE
from manille.kernels.network.neurons import HEAD_ROWS, NEURONS, emit_output_layer
from manille.kernels.network.options import MASKS, OPTIONS, SIGN
from manille.kernels.network.weights import HEADS_AT, SUBNET_BYTES
from manille.kernels.simd import emit
from manille.kernels.simd.emit import BYTE, LONG, SHORT, VectorType, call_llvm, cpu_has, instruction, shuffle

HAS_BATCHES = cpu_has("avx512vbmi2")
REGISTER = 64  # bytes
# A register holds the 16-bit keys of a whole batch of suits, or the neurons of four suits abreast.
BATCH, _ABREAST = REGISTER // 2, REGISTER // NEURONS
# In steps of this many bytes, 16 bits reach every row of a place's subnets.
OFFSET_STEP = 8

_REGISTER, _LONGS, _SHORTS = (ir.VectorType(kind, REGISTER * BYTE.width // kind.width) for kind in (BYTE, LONG, SHORT))
_BATCH_BYTES = ir.VectorType(BYTE, BATCH)
# A place's eight subnets fill two registers with each row of their output weights.
_heads = VectorType("Heads", ir.ArrayType(_LONGS, HEAD_ROWS * SUBNETS_A_PLACE // _ABREAST))
# [option, choices]: the option's rank, or all ones if it has no card.
_RANKS = np.where(MASKS[1, :, :, 0] == 0, -1, ~MASKS[1, :, :, 0].astype(int) % SUIT_SIZE).T


def _mover(name: str) -> Any:
    """The AVX-512 instruction `compress` or `expand`, from one array of bytes to another."""

    @instruction(types.void)
    def move(builder: Any, target: Any, to: Any, source: Any, start: Any, flags: Any) -> None:
        plane = emit.load_vector(builder, source, start, _REGISTER)
        mask = builder.bitcast(flags, ir.VectorType(ir.IntType(1), REGISTER))
        moved = call_llvm(builder, f"llvm.x86.avx512.mask.{name}.v64i8", _REGISTER, plane, _REGISTER(None), mask)
        emit.store_vector(builder, target, to, moved)

    return move


# The flagged bytes of a plane go to the front of the target, or come back from there. Both write a whole register.
compress, expand = _mover("compress"), _mover("expand")


def _widened(builder: Any, packed: Any, offset: Any) -> Any:
    """Load a batch of bytes as 16-bit numbers."""
    return builder.zext(emit.load_vector(builder, packed, offset, _BATCH_BYTES), _SHORTS)


@instruction(types.void)
def find_rows(builder: Any, offsets: Any, to: Any, packed: Any, feature_at: Any, subnets_at: Any) -> None:
    """Fill a batch of 16-bit `offsets` into the network, from the suits' values of one feature and their subnets."""
    rows, subnets = _widened(builder, packed, feature_at), _widened(builder, packed, subnets_at)
    subnets = builder.and_(subnets, _SHORTS(SUBNETS_A_PLACE - 1))
    starts = builder.mul(subnets, _SHORTS(SUBNET_BYTES // OFFSET_STEP))
    rows = builder.mul(rows, _SHORTS(NEURONS // OFFSET_STEP))
    emit.store_vector(builder, offsets, to, builder.add(starts, rows))


@instruction(_heads)
def load_heads(builder: Any, network: Any, first_subnet: Any) -> Any:
    """The output weights of all the subnets of one place."""
    row = ir.VectorType(LONG, NEURONS * BYTE.width // LONG.width)
    starts = (net * SUBNET_BYTES + step * NEURONS for step in range(HEAD_ROWS) for net in range(SUBNETS_A_PLACE))
    rows = [emit.load_vector(builder, network, builder.add(first_subnet, LONG(HEADS_AT + at)), row) for at in starts]
    registers = [emit.end_to_end(builder, rows[first : first + _ABREAST]) for first in range(0, len(rows), _ABREAST)]
    return cgutils.pack_array(builder, registers)


def _places_of_heads(builder: Any, subnets: Any, first: int) -> Any:
    """For the four suits from `first` on, where the two 64-bit halves of a row of their weights lie in the heads."""
    suits = ir.Constant(_SHORTS, [first + item // (BATCH // _ABREAST) for item in range(BATCH)])
    spread = call_llvm(builder, "llvm.x86.avx512.permvar.hi.512", _SHORTS, builder.add(subnets, subnets), suits)
    return builder.or_(builder.bitcast(spread, _LONGS), ir.Constant(_LONGS, [0, 1] * _ABREAST))


def _scores_abreast(builder: Any, neurons: Any, places: Any, heads: Any) -> Any:
    rows = []
    for step in range(HEAD_ROWS):
        low, high = (builder.extract_value(heads, 2 * step + half) for half in (0, 1))
        row = call_llvm(builder, "llvm.x86.avx512.vpermi2var.q.512", _LONGS, low, places, high)
        rows.append(builder.bitcast(row, _REGISTER))
    return emit_output_layer(builder, neurons, rows)


def _looked_up(builder: Any, table: list[int], places: Any) -> Any:
    """`table[place]` for each byte of `places`. The table has 256 bytes."""
    quarters = [ir.Constant(_REGISTER, table[at : at + REGISTER]) for at in range(0, len(table), REGISTER)]
    low, high = (
        call_llvm(builder, "llvm.x86.avx512.vpermi2var.qi.512", _REGISTER, first, places, second)
        for first, second in (quarters[:2], quarters[2:])
    )
    return builder.select(builder.icmp_signed("<", places, _REGISTER(None)), high, low)


def _by_option(builder: Any, abreast: list[Any]) -> list[Any]:
    """Regroup the scores into a register for each option, from registers of four suits in which each stands twice."""
    suits = 2 * _ABREAST
    once = [2 * (suit * OPTIONS + option) for option in range(OPTIONS) for suit in range(suits)]
    pairs = zip(abreast[::2], abreast[1::2], strict=True)
    scores = emit.end_to_end(builder, [shuffle(builder, low, once, high) for low, high in pairs])
    return [
        shuffle(builder, scores, [suit // suits * BATCH + option * suits + suit % suits for suit in range(BATCH)])
        for option in range(OPTIONS)
    ]


def _least_keys(builder: Any, scores: list[Any], choices: Any) -> Any:
    """The sort key of each suit's best option, for a whole batch. They are the same keys as `least_key` gives."""
    least = _SHORTS(-1)
    for score, table in zip(scores, _RANKS.tolist(), strict=True):
        key = builder.and_(builder.xor(score, _SHORTS(SIGN - 1)), _SHORTS(-SUIT_SIZE))
        ranks = builder.sext(shuffle(builder, _looked_up(builder, table, choices), [*range(BATCH)]), _SHORTS)
        least = call_llvm(builder, f"llvm.umin.v{BATCH}i16", _SHORTS, least, builder.or_(key, ranks))
    return least


@instruction(types.void)
def find_keys(builder: Any, packed: Any, rows: Any, hidden: Any, heads: Any) -> None:
    """Run the output layer on a batch, and store each suit's key. `rows` locates its choices, subnets and key bytes."""
    choices_at, subnets_at, high_at, low_at = cgutils.unpack_tuple(builder, rows)
    subnets, abreast = _widened(builder, packed, subnets_at), []
    for first in range(0, BATCH, _ABREAST):
        neurons = emit.load_vector(builder, hidden, LONG(first * NEURONS), _REGISTER)
        abreast.append(_scores_abreast(builder, neurons, _places_of_heads(builder, subnets, first), heads))
    choices = emit.load_vector(builder, packed, choices_at, _REGISTER)
    keys = _least_keys(builder, _by_option(builder, abreast), choices)
    for at, part in ((high_at, builder.lshr(keys, _SHORTS(BYTE.width))), (low_at, keys)):
        emit.store_vector(builder, packed, at, builder.trunc(part, _BATCH_BYTES))
