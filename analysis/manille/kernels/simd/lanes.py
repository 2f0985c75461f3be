"""`Lanes`: four bytes for each of 16, 32 or 64 deals, as wide as the CPU's vectors are, as a numba value.

A set of cards has a byte for each suit. A number or a flag of the whole deal is the same byte four times,
which the compiler sees and works out once. Python's operators work on all bytes at once, and `where` stands
in for `if`. It all lowers to LLVM's portable vectors, or can, so any CPU gets the same bytes.

In memory the bytes of one suit stand together, as a plane. A word is one deal's four bytes side by side.
"""

import functools
import operator
from collections.abc import Iterable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from manille.game.cards import SUITS
from manille.kernels.simd import emit
from manille.kernels.simd.emit import BYTE, LONG, SHORT, Emitter, VectorType, cpu_has, instruction, lowering, shuffle

# A plane fills one register.
LANES = 64 if cpu_has("avx512bw") else 32 if cpu_has("avx2") else 16
PLANES = len(SUITS)
LANES_BYTES = PLANES * LANES
FLAGS = LONG.width  # in each integer of `filled_byte_flags`

# For annotations. Helpers that use only operators and `where` take plain integers as well.
Lanes: TypeAlias = Any

_PLANE = ir.VectorType(BYTE, LANES)
_WORDS = ir.VectorType(BYTE, LANES_BYTES)
_NOTHING = ir.Constant(_PLANE, None)
_lanes = VectorType("Lanes", ir.ArrayType(_PLANE, PLANES))


def _joined(builder: Any, planes: Iterable[Any]) -> Any:
    """The `Lanes` that is made of four planes."""
    lanes = ir.Constant(_lanes.llvm, None)
    for suit, plane in enumerate(planes):
        lanes = builder.insert_value(lanes, plane, suit)
    return lanes


def _planes(builder: Any, value: Any) -> list[Any]:
    """The four planes of a `Lanes`. A scalar stands for the same byte everywhere, and True for all ones."""
    if value.type == _lanes.llvm:
        return [builder.extract_value(value, suit) for suit in range(PLANES)]
    byte = builder.sext(value, BYTE) if value.type == cgutils.bool_t else builder.trunc(value, BYTE)
    return [emit.splat(builder, byte, LANES)] * PLANES


def _bytewise(operation: Emitter, builder: Any, *operands: Any) -> Any:
    """Applies the operation to each suit's plane of the operands."""
    suits = zip(*(_planes(builder, operand) for operand in operands), strict=True)
    return _joined(builder, [operation(builder, *planes) for planes in suits])


def _across(operation: Emitter, builder: Any, lanes: Any) -> Any:
    """Reduces each deal's four bytes to one by the operation, and gives the result to all four suits."""
    return _joined(builder, [functools.reduce(functools.partial(operation, builder), _planes(builder, lanes))] * PLANES)


def _comparison(sign: str) -> Emitter:
    return lambda builder, left, right=_NOTHING: builder.sext(builder.icmp_unsigned(sign, left, right), _PLANE)


def _compare_deals(sign: str, builder: Any, left: Any, right: Any) -> Any:
    """Compare each deal's four bytes as a whole: as for plain integers, two sets of cards differ if any suit does."""
    differences = map(builder.xor, _planes(builder, left), _planes(builder, right))
    return _joined(builder, [_comparison(sign)(builder, functools.reduce(builder.or_, differences))] * PLANES)


def _select(builder: Any, flags: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.icmp_signed("<", flags, _NOTHING), then, otherwise)


def _intrinsic(name: str) -> Emitter:
    return lambda builder, *planes: emit.call_llvm(builder, f"llvm.{name}.v{LANES}i8", _PLANE, *planes)


def _define(function: Any, operation: Emitter) -> None:
    """Makes a binary operator work on two `Lanes`, or on one and a scalar."""

    def typer(left: Any, right: Any) -> Any:
        fits = all(kind == _lanes or isinstance(kind, types.Integer | types.Boolean) for kind in (left, right))
        return _lanes if fits and _lanes in (left, right) else None

    type_callable(function)(lambda context: typer)
    lower_builtin(function, VectorType, VectorType)(lower := lowering(operation))
    for scalar in (types.Integer, types.Boolean):
        lower_builtin(function, VectorType, scalar)(lower)
        lower_builtin(function, scalar, VectorType)(lower)


def _define_operators() -> None:
    methods = {"and": "and_", "or": "or_", "xor": "xor", "lshift": "shl", "rshift": "lshr"}
    methods |= {name: name for name in ("add", "sub", "mul")}
    for name, method in methods.items():
        for function in (getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")):
            _define(function, functools.partial(_bytewise, getattr(ir.IRBuilder, method)))
    _define(operator.eq, functools.partial(_compare_deals, "=="))
    _define(operator.ne, functools.partial(_compare_deals, "!="))
    type_callable(operator.invert)(lambda context: lambda lanes: lanes if lanes == _lanes else None)
    lower_builtin(operator.invert, VectorType)(lowering(functools.partial(_bytewise, ir.IRBuilder.not_)))


_define_operators()


@instruction(lambda *kinds: _lanes(*kinds) if _lanes in kinds else types.int64(types.boolean, types.int64, types.int64))
def where(builder: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    """`then if condition else otherwise`, lane by lane, or without a branch for plain integers."""
    if _lanes.llvm in (condition.type, then.type, otherwise.type):
        return _bytewise(_select, builder, condition, then, otherwise)
    return builder.select(condition, then, otherwise)


@instruction(_lanes)
def byte_counts(builder: Any, lanes: Any) -> Any:
    """The number of bits set in each byte. For a set of cards, that is each suit's length."""
    return _bytewise(_intrinsic("ctpop"), builder, lanes)


@instruction(_lanes)
def byte_minimum(builder: Any, left: Any, right: Any) -> Any:
    return _bytewise(_intrinsic("umin"), builder, left, right)


@instruction(_lanes)
def shifted_down(builder: Any, lanes: Any, places: Any) -> Any:
    """Shift each byte right, letting any bits come in at its top. On x86 that is an instruction less than `>>`."""
    pairs = ir.VectorType(SHORT, LANES // 2)
    amounts = emit.splat(builder, builder.trunc(places, SHORT), pairs.count)
    shifted = (builder.lshr(builder.bitcast(plane, pairs), amounts) for plane in _planes(builder, lanes))
    return _joined(builder, [builder.bitcast(plane, _PLANE) for plane in shifted])


@instruction(_lanes)
def equal_bytes(builder: Any, left: Any, right: Any) -> Any:
    """Compare two values byte by byte: all ones in each byte that is the same in both, and zero in the others."""
    return _bytewise(_comparison("=="), builder, left, right)


@instruction(_lanes)
def any_suit(builder: Any, lanes: Any) -> Any:
    """The bitwise OR of a deal's four bytes."""
    return _across(ir.IRBuilder.or_, builder, lanes)


@instruction(_lanes)
def sum_suits(builder: Any, lanes: Any) -> Any:
    return _across(ir.IRBuilder.add, builder, lanes)


@instruction(_lanes)
def capped_sum(builder: Any, lanes: Any) -> Any:
    """The sum of a deal's four bytes, or 255 if that is less."""
    return _across(_intrinsic("uadd.sat"), builder, lanes)


@instruction(_lanes)
def greatest(builder: Any, lanes: Any) -> Any:
    """The greatest of a deal's four bytes."""
    return _across(_intrinsic("umax"), builder, lanes)


@instruction(_lanes)
def of_suit(builder: Any, lanes: Any, suit: Any) -> Any:
    """Each deal's byte of one whole `suit`, copied to all four suits. Where there is no suit, spades stand in."""
    (_, second, third, fourth), planes = _planes(builder, suit), _planes(builder, lanes)
    pairs = (_select(builder, builder.or_(second, fourth), odd, even) for even, odd in (planes[:2], planes[2:]))
    return _joined(builder, [_select(builder, builder.or_(third, fourth), *reversed(list(pairs)))] * PLANES)


@instruction(_lanes)
def suit_numbers(builder: Any) -> Any:
    """Lanes in which each byte is the number of its suit: 0 for spades, up to 3 for clubs."""
    return _joined(builder, [_PLANE(suit) for suit in range(PLANES)])


# x86 has no shifts of single bytes. It does have a look-up in a table of 16, which these use instead.
_LOOK_UP = {16: "ssse3.pshuf.b.128", 32: "avx2.pshuf.b", 64: "avx512.pshuf.b.512"}[LANES] if cpu_has("ssse3") else None
_NIBBLE_BITS, _NIBBLES = 4, range(16)


def _looked_up(builder: Any, table: list[int], nibbles: Any) -> Any:
    return emit.call_llvm(builder, f"llvm.x86.{_LOOK_UP}", _PLANE, _PLANE(table * (LANES // len(table))), nibbles)


def _filled_down(builder: Any, plane: Any) -> Any:
    if not _LOOK_UP:
        for places in (1, 2, 4):
            plane = builder.or_(plane, builder.lshr(plane, _PLANE(places)))
        return plane
    low, high = builder.and_(plane, _PLANE(_NIBBLES[-1])), builder.lshr(plane, _PLANE(_NIBBLE_BITS))
    fills = ([(1 << (nibble << shift).bit_length()) - 1 for nibble in _NIBBLES] for shift in (0, _NIBBLE_BITS))
    return builder.or_(*map(functools.partial(_looked_up, builder), fills, (low, high)))


@instruction(_lanes)
def filled_down(builder: Any, lanes: Any) -> Any:
    """In each byte, the highest bit that is set and every bit below it."""
    return _bytewise(_filled_down, builder, lanes)


def _single_bit(builder: Any, plane: Any) -> Any:
    number = builder.and_(plane, _PLANE(BYTE.width - 1))
    bits = [1 << nibble % BYTE.width for nibble in _NIBBLES]
    return _looked_up(builder, bits, number) if _LOOK_UP else builder.shl(_PLANE(1), number)


@instruction(_lanes)
def single_bit(builder: Any, lanes: Any) -> Any:
    """In each byte, the one bit whose position is given by that byte's lowest three bits."""
    return _bytewise(_single_bit, builder, lanes)


@instruction(types.UniTuple(types.int64, LANES_BYTES // FLAGS))
def filled_byte_flags(builder: Any, lanes: Any) -> Any:
    """A bit for each byte that isn't zero, in the order of memory, as a tuple of integers."""
    planes, count = _planes(builder, lanes), FLAGS // LANES
    parts = (emit.end_to_end(builder, planes[first : first + count]) for first in range(0, PLANES, count))
    flags = [builder.bitcast(builder.icmp_unsigned("!=", part, part.type(None)), LONG) for part in parts]
    return cgutils.pack_array(builder, flags)


@instruction(types.int64)
def lanes_with(builder: Any, lanes: Any) -> Any:
    """A bit for each deal of which any byte isn't zero."""
    flags = builder.icmp_unsigned("!=", functools.reduce(builder.or_, _planes(builder, lanes)), _NOTHING)
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), LONG)


# These work at `offset` items into a contiguous array. A set of cards takes four planes, and a number one.


@instruction(_lanes)
def load(builder: Any, array: Any, offset: Any) -> Any:
    return _joined(builder, [emit.load_vector(builder, array, offset, _PLANE, suit) for suit in range(PLANES)])


@instruction(types.void)
def store(builder: Any, array: Any, offset: Any, lanes: Any) -> None:
    emit.store_vector(builder, array, offset, *_planes(builder, lanes))


@instruction(_lanes)
def load_number(builder: Any, array: Any, offset: Any) -> Any:
    return _joined(builder, [emit.load_vector(builder, array, offset, _PLANE)] * PLANES)


@instruction(types.void)
def store_number(builder: Any, array: Any, offset: Any, lanes: Any) -> None:
    emit.store_vector(builder, array, offset, _planes(builder, lanes)[0])


@instruction(types.int64)
def equal_byte_flags(builder: Any, array: Any, offset: Any, value: Any) -> Any:
    """A bit for each of the next `FLAGS` bytes that has this value."""
    found = emit.load_vector(builder, array, offset, ir.VectorType(BYTE, FLAGS))
    wanted = emit.splat(builder, builder.trunc(value, BYTE), FLAGS)
    return builder.bitcast(builder.icmp_unsigned("==", found, wanted), LONG)


@instruction(_lanes)
def load_words(builder: Any, array: Any, offset: Any) -> Any:
    """Load a group's sets of cards from an array with a 32-bit word for each deal."""
    words = emit.load_vector(builder, array, offset, _WORDS)
    return _joined(builder, [shuffle(builder, words, [*range(suit, LANES_BYTES, PLANES)]) for suit in range(PLANES)])


@instruction(types.void)
def store_words(builder: Any, array: Any, offset: Any, lanes: Any) -> None:
    """Store a group's sets of cards in an array with a 32-bit word for each deal."""
    planes = _planes(builder, lanes)
    halves = (shuffle(builder, low, [*range(2 * LANES)], high) for low, high in (planes[:2], planes[2:]))
    places = [suit * LANES + lane for lane in range(LANES) for suit in range(PLANES)]
    emit.store_vector(builder, array, offset, shuffle(builder, next(halves), places, next(halves)))
