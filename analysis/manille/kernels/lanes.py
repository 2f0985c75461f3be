"""`Lanes`: sixteen unsigned 32-bit words, one for each of sixteen deals, as a numba value.

Python's integer operators work on all lanes at once, and `where` stands in for `if`. Everything lowers to
LLVM's portable vector instructions, so a CPU without AVX computes the same words, more slowly.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from manille.kernels.emit import BYTE, LONG, WORD, VectorType, address, call_llvm, instruction, shuffle, splat

LANES = 16
WORD_BYTES = 4

# For annotations. Helpers that use only operators and `where` take plain integers as well.
Lanes: TypeAlias = Any

_WORDS = ir.VectorType(WORD, LANES)
_BYTES = ir.VectorType(BYTE, LANES * WORD_BYTES)


_lanes = VectorType("Lanes", _WORDS)
_flags = VectorType("LaneFlags", ir.VectorType(ir.IntType(1), LANES))


def _widened(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    """A scalar operand stands for the same value in every lane."""
    if isinstance(kind, VectorType):
        return value
    scalar = types.boolean if isinstance(kind, types.Boolean) else types.uint32
    return splat(builder, context.cast(builder, value, kind, scalar), LANES)


def _operands(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    return [_widened(context, builder, *pair) for pair in zip(values, signature.args, strict=True)]


def _define(function: Any, emit: Callable[..., Any], operand: Any, result: Any) -> None:
    scalar = types.Integer if operand is _lanes else types.Boolean

    def typer(left: Any, right: Any) -> Any:
        fits = all(kind == operand or isinstance(kind, scalar) for kind in (left, right))
        return result if fits and operand in (left, right) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *_operands(context, builder, signature, values))

    type_callable(function)(lambda context: typer)
    for pair in ((VectorType, VectorType), (VectorType, scalar), (scalar, VectorType)):
        lower_builtin(function, *pair)(lower)


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.icmp_unsigned(sign, left, right)


def _define_operators() -> None:
    bitwise = {"and": "and_", "or": "or_", "xor": "xor"}
    arithmetic = {"add": "add", "sub": "sub", "mul": "mul", "lshift": "shl", "rshift": "lshr"}
    for name, method in (bitwise | arithmetic).items():
        for function in (getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")):
            _define(function, getattr(ir.IRBuilder, method), _lanes, _lanes)
            if name in bitwise:
                _define(function, getattr(ir.IRBuilder, method), _flags, _flags)
    for name, sign in {"eq": "==", "ne": "!=", "lt": "<", "gt": ">"}.items():
        _define(getattr(operator, name), _comparison(sign), _lanes, _flags)
    type_callable(operator.invert)(lambda context: lambda vector: vector if vector in (_lanes, _flags) else None)
    lower_builtin(operator.invert, VectorType)(lambda context, builder, _, values: builder.not_(values[0]))


_define_operators()


@instruction
def where(typing: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    """`then if condition else otherwise`, lane by lane, or without a branch for plain integers."""
    if not any(isinstance(kind, VectorType) for kind in (condition, then, otherwise)):
        plain = types.int64(types.boolean, types.int64, types.int64)
        return plain, lambda context, builder, signature, values: builder.select(*values)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(*_operands(context, builder, signature, values))

    return _lanes(condition, then, otherwise), emit


@instruction
def load(typing: Any, array: Any, offset: Any) -> Any:
    """The lanes that start `offset` items into a contiguous array."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(address(context, builder, array, values[0], values[1], _WORDS), align=1)

    return _lanes(array, types.intp), emit


@instruction
def store(typing: Any, array: Any, offset: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        words = _widened(context, builder, values[2], lanes)
        builder.store(words, address(context, builder, array, values[0], values[1], _WORDS), align=1)

    return types.void(array, types.intp, lanes), emit


def _bytewise(emit_bytes: Callable[..., Any]) -> Callable[..., Any]:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = [builder.bitcast(words, _BYTES) for words in _operands(context, builder, signature, values)]
        return builder.bitcast(emit_bytes(builder, *operands), _WORDS)

    return emit


@instruction
def byte_counts(typing: Any, lanes: Any) -> Any:
    """The number of bits set in each byte."""
    name = f"llvm.ctpop.v{_BYTES.count}i8"
    return _lanes(lanes), _bytewise(lambda builder, bytes_: call_llvm(builder, name, _BYTES, bytes_))


@instruction
def byte_minimum(typing: Any, left: Any, right: Any) -> Any:
    name = f"llvm.umin.v{_BYTES.count}i8"
    return _lanes(left, right), _bytewise(lambda builder, *pair: call_llvm(builder, name, _BYTES, *pair))


@instruction
def byte_maximum(typing: Any, left: Any, right: Any) -> Any:
    name = f"llvm.umax.v{_BYTES.count}i8"
    return _lanes(left, right), _bytewise(lambda builder, *pair: call_llvm(builder, name, _BYTES, *pair))


@instruction
def filled_bytes(typing: Any, lanes: Any) -> Any:
    """All ones in each byte that isn't zero."""

    def emit(builder: Any, bytes_: Any) -> Any:
        return builder.sext(builder.icmp_unsigned("!=", bytes_, ir.Constant(_BYTES, None)), _BYTES)

    return _lanes(lanes), _bytewise(emit)


@instruction
def repeat_byte(typing: Any, lanes: Any) -> Any:
    """Each word's lowest byte, in all four of its bytes."""
    places = [place - place % WORD_BYTES for place in range(_BYTES.count)]
    return _lanes(lanes), _bytewise(lambda builder, bytes_: shuffle(builder, bytes_, places))


@instruction
def filled_byte_flags(typing: Any, lanes: Any) -> Any:
    """One integer for all lanes, with a bit for each byte that isn't zero."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bytes_ = builder.bitcast(values[0], _BYTES)
        flags = builder.icmp_unsigned("!=", bytes_, ir.Constant(_BYTES, None))
        return builder.zext(builder.bitcast(flags, ir.IntType(_BYTES.count)), LONG)

    return types.int64(lanes), emit
