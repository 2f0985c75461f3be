"""Small operations on plain integers, mostly single instructions."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper
from manille.kernels.simd.emit import LONG, instruction


@instruction
def count_bits(typing: Any, integer: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, values: builder.ctpop(values[0])


@instruction
def lowest_bit_number(typing: Any, integer: Any) -> Any:
    """64 for zero."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.false_bit)

    return types.int64(types.int64), emit


@instruction
def highest_bit_number(typing: Any, integer: Any) -> Any:
    """Not for zero."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.sub(LONG(LONG.width - 1), builder.ctlz(values[0], cgutils.true_bit))

    return types.int64(types.int64), emit


@instruction
def unvectorised(typing: Any, integer: Any) -> Any:
    """The same integer, out of LLVM's sight. That keeps a loop of look-ups off the slower gather instructions."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.asm(ir.FunctionType(LONG, [LONG]), "", "=r,0", values, side_effect=False)

    return types.int64(types.int64), emit


@helper
def all_equal(values: Array) -> bool:
    # Without an early exit, so that it vectorises.
    equal = True
    for place in range(len(values)):
        equal &= values[place] == values[0]
    return equal


@instruction
def pointer_to(typing: Any, array: Any) -> Any:
    """A bare pointer, which costs a recursive call one argument where an array costs seven."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return context.make_array(array)(context, builder, values[0]).data

    return types.CPointer(array.dtype)(array), emit
