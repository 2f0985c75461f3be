"""Small operations on plain integers, mostly single instructions."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper
from manille.kernels.simd.emit import LONG, instruction


@instruction(types.int64)
def count_bits(builder: Any, integer: Any) -> Any:
    return builder.ctpop(integer)


@instruction(types.int64)
def lowest_bit_number(builder: Any, integer: Any) -> Any:
    """64 for zero."""
    return builder.cttz(integer, cgutils.false_bit)


@instruction(types.int64)
def highest_bit_number(builder: Any, integer: Any) -> Any:
    """Undefined for zero."""
    return builder.sub(LONG(LONG.width - 1), builder.ctlz(integer, cgutils.true_bit))


@instruction(types.int64)
def unvectorised(builder: Any, integer: Any) -> Any:
    """The same integer, hidden from LLVM's optimiser. That keeps a loop of look-ups off the slower gathers."""
    return builder.asm(ir.FunctionType(LONG, [LONG]), "", "=r,0", [integer], side_effect=False)


@helper
def all_equal(values: Array) -> bool:
    # Without an early exit, so that it vectorises.
    equal = True
    for place in range(len(values)):
        equal &= values[place] == values[0]
    return equal


@instruction(types.CPointer(types.int64))
def pointer_to(builder: Any, array: Any) -> Any:
    """A bare pointer to 64-bit integers, which costs a recursive call one argument where an array costs seven."""
    return array
