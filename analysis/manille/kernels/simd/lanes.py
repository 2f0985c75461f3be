"""`Lanes`: four bytes for each of 32 deals, or 64 where the CPU's vectors are that wide, as a numba value.

A set of cards has a byte for each suit. A number or a flag of the whole deal is the same byte four times,
which the compiler sees and works out once. Python's operators work on all bytes at once, and `where` stands
in for `if`. Everything lowers to LLVM's portable vectors, so a CPU without AVX gets the same bytes, more slowly.

In memory the bytes of one suit stand together, as a plane. A word is one deal's four bytes side by side.
"""

import functools
import operator
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from manille.game.cards import SUITS
from manille.kernels.simd.emit import (
    BYTE,
    LONG,
    WORD,
    VectorType,
    address,
    call_llvm,
    cpu_has,
    instruction,
    shuffle,
    splat,
)

LANES = 64 if cpu_has("avx512bw") else 32
PLANES = len(SUITS)
LANES_BYTES = PLANES * LANES
FLAGS = LONG.width

# For annotations. Helpers that use only operators and `where` take plain integers as well.
Lanes: TypeAlias = Any

_PLANE = ir.VectorType(BYTE, LANES)
_WORDS = ir.VectorType(BYTE, LANES_BYTES)
_NOTHING = ir.Constant(_PLANE, None)
_lanes = VectorType("Lanes", ir.ArrayType(_PLANE, PLANES))


def _joined(builder: Any, planes: Iterable[Any]) -> Any:
    lanes = ir.Constant(_lanes.llvm, None)
    for suit, plane in enumerate(planes):
        lanes = builder.insert_value(lanes, plane, suit)
    return lanes


def _planes(context: Any, builder: Any, value: Any, kind: Any) -> list[Any]:
    """A scalar stands for the same byte everywhere, and True for all ones."""
    if kind == _lanes:
        return [builder.extract_value(value, suit) for suit in range(PLANES)]
    is_flag = isinstance(kind, types.Boolean)
    byte = builder.sext(value, BYTE) if is_flag else context.cast(builder, value, kind, types.uint8)
    return [splat(builder, byte, LANES)] * PLANES


def _operands(context: Any, builder: Any, signature: Any, values: Any) -> list[list[Any]]:
    return [_planes(context, builder, *pair) for pair in zip(values, signature.args, strict=True)]


def _bytewise(emit_plane: Callable[..., Any]) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        suits = zip(*_operands(context, builder, signature, values), strict=True)
        return _joined(builder, [emit_plane(builder, *planes) for planes in suits])

    return emit


def _across(emit_pair: Callable[..., Any]) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (planes,) = _operands(context, builder, signature, values)
        return _joined(builder, [functools.reduce(functools.partial(emit_pair, builder), planes)] * PLANES)

    return emit


def _flags(sign: str) -> Callable[..., Any]:
    return lambda builder, left, right=_NOTHING: builder.sext(builder.icmp_unsigned(sign, left, right), _PLANE)


def _whole_comparison(sign: str) -> Callable[..., Any]:
    """As for plain integers, two sets of cards differ if any suit does."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        differences = map(builder.xor, *_operands(context, builder, signature, values))
        return _joined(builder, [_flags(sign)(builder, functools.reduce(builder.or_, differences))] * PLANES)

    return emit


def _named(name: str) -> Callable[..., Any]:
    return lambda builder, *planes: call_llvm(builder, f"llvm.{name}.v{LANES}i8", _PLANE, *planes)


def _define(function: Any, emit: Callable[..., Any]) -> None:
    def typer(left: Any, right: Any) -> Any:
        fits = all(kind == _lanes or isinstance(kind, types.Integer | types.Boolean) for kind in (left, right))
        return _lanes if fits and _lanes in (left, right) else None

    type_callable(function)(lambda context: typer)
    lower_builtin(function, VectorType, VectorType)(emit)
    for scalar in (types.Integer, types.Boolean):
        lower_builtin(function, VectorType, scalar)(emit)
        lower_builtin(function, scalar, VectorType)(emit)


def _define_operators() -> None:
    methods = {"and": "and_", "or": "or_", "xor": "xor", "add": "add", "sub": "sub", "lshift": "shl", "rshift": "lshr"}
    for name, method in methods.items():
        for function in (getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")):
            _define(function, _bytewise(getattr(ir.IRBuilder, method)))
    _define(operator.eq, _whole_comparison("=="))
    _define(operator.ne, _whole_comparison("!="))
    type_callable(operator.invert)(lambda context: lambda lanes: lanes if lanes == _lanes else None)
    lower_builtin(operator.invert, VectorType)(_bytewise(ir.IRBuilder.not_))


_define_operators()


@instruction
def where(typing: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    """`then if condition else otherwise`, lane by lane, or without a branch for plain integers."""
    if _lanes not in (condition, then, otherwise):
        plain = types.int64(types.boolean, types.int64, types.int64)
        return plain, lambda context, builder, signature, values: builder.select(*values)

    def emit(builder: Any, flags: Any, *pair: Any) -> Any:
        return builder.select(builder.icmp_signed("<", flags, _NOTHING), *pair)

    return _lanes(condition, then, otherwise), _bytewise(emit)


@instruction
def byte_counts(typing: Any, lanes: Any) -> Any:
    """The number of bits set in each byte."""
    return _lanes(lanes), _bytewise(_named("ctpop"))


@instruction
def byte_minimum(typing: Any, left: Any, right: Any) -> Any:
    return _lanes(left, right), _bytewise(_named("umin"))


@instruction
def equal_bytes(typing: Any, left: Any, right: Any) -> Any:
    """All ones in each byte that is the same in both."""
    return _lanes(left, right), _bytewise(_flags("=="))


@instruction
def any_suit(typing: Any, lanes: Any) -> Any:
    """A deal's four bytes laid over each other."""
    return _lanes(lanes), _across(ir.IRBuilder.or_)


@instruction
def sum_suits(typing: Any, lanes: Any) -> Any:
    return _lanes(lanes), _across(ir.IRBuilder.add)


@instruction
def greatest(typing: Any, lanes: Any) -> Any:
    return _lanes(lanes), _across(_named("umax"))


@instruction
def suit_numbers(typing: Any) -> Any:
    """0 for spades, up to 3 for clubs."""
    planes = [ir.Constant(_PLANE, [suit] * LANES) for suit in range(PLANES)]
    return _lanes(), lambda context, builder, signature, values: _joined(builder, planes)


@instruction
def filled_byte_flags(typing: Any, lanes: Any) -> Any:
    """A bit for each byte that isn't zero, in the order of memory, as a tuple of integers of `FLAGS` bits."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (planes,) = _operands(context, builder, signature, values)
        if LANES < FLAGS:
            planes = [shuffle(builder, low, [*range(FLAGS)], high) for low, high in (planes[:2], planes[2:])]
        flags = [builder.bitcast(builder.icmp_unsigned("!=", part, part.type(None)), LONG) for part in planes]
        return context.make_tuple(builder, signature.return_type, flags)

    return types.UniTuple(types.int64, LANES_BYTES // FLAGS)(lanes), emit


def _pointers(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    first = address(context, builder, signature.args[0], values[0], values[1], _PLANE)
    return [builder.gep(first, [WORD(suit)]) for suit in range(PLANES)]


def _loader(planes: int) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointers = _pointers(context, builder, signature, values)[:planes]
        return _joined(builder, [builder.load(pointer, align=1) for pointer in pointers] * (PLANES // planes))

    return instruction(lambda typing, array, offset: (_lanes(array, types.intp), emit))


def _storer(planes: int) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointers = _pointers(context, builder, signature, values)[:planes]
        for plane, pointer in zip(_planes(context, builder, values[2], signature.args[2]), pointers, strict=False):
            builder.store(plane, pointer, align=1)

    return instruction(lambda typing, array, offset, lanes: (types.void(array, types.intp, lanes), emit))


# At `offset` items into a contiguous array. A number takes one plane.
load, store = _loader(PLANES), _storer(PLANES)
load_number, store_number = _loader(1), _storer(1)


@instruction
def load_words(typing: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = builder.load(address(context, builder, array, values[0], values[1], _WORDS), align=1)
        return _joined(builder, [shuffle(builder, words, [*range(s, LANES_BYTES, PLANES)]) for s in range(PLANES)])

    return _lanes(array, types.intp), emit


@instruction
def store_words(typing: Any, array: Any, offset: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        planes = _planes(context, builder, values[2], lanes)
        halves = (shuffle(builder, low, [*range(2 * LANES)], high) for low, high in (planes[:2], planes[2:]))
        places = [suit * LANES + lane for lane in range(LANES) for suit in range(PLANES)]
        words = shuffle(builder, next(halves), places, next(halves))
        builder.store(words, address(context, builder, array, values[0], values[1], _WORDS), align=1)

    return types.void(array, types.intp, lanes), emit
