"""Small operations on plain integers, mostly single instructions."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from manille.kernels.arrays import Array
from manille.kernels.compiler import helper
from manille.kernels.simd.emit import BYTE, LONG, instruction


@instruction(types.int64)
def count_bits(builder: Any, integer: Any) -> Any:
    return builder.ctpop(integer)


@instruction(types.int64)
def lowest_bit_number(builder: Any, integer: Any) -> Any:
    """The position of the lowest bit that is set, or 64 if none is."""
    return builder.cttz(integer, cgutils.false_bit)


@instruction(types.int64)
def highest_bit_number(builder: Any, integer: Any) -> Any:
    """The position of the highest bit that is set. At least one must be."""
    return builder.sub(LONG(LONG.width - 1), builder.ctlz(integer, cgutils.true_bit))


@instruction(lambda left, right: left(left, left))
def smaller(builder: Any, left: Any, right: Any) -> Any:
    """The `min` of two integers. numba compiles the built-in anew for each kind of caller, which slows a first run."""
    return builder.select(builder.icmp_signed("<", right, left), right, left)


@instruction(lambda left, right: left(left, left))
def larger(builder: Any, left: Any, right: Any) -> Any:
    compare = builder.icmp_signed if left.type == LONG else builder.fcmp_ordered
    return builder.select(compare(">", right, left), right, left)


@helper
def all_equal(values: Array) -> bool:
    if len(values) and values[0] != values[-1]:
        return False
    # Without an early exit, so that it vectorises.
    equal = True
    for place in range(len(values)):
        equal &= values[place] == values[0]
    return equal


@instruction(lambda _: types.CPointer(types.uint8)(types.Array(types.uint32, 1, "C", readonly=True)))
def bytes_of(builder: Any, array: Any) -> Any:
    """A bare pointer to the bytes of a contiguous array of 32-bit words. Any other array is refused."""
    return builder.bitcast(array, BYTE.as_pointer())


@instruction(lambda array, offset: types.CPointer(array.dtype)(array, offset))
def onward(builder: Any, array: Any, offset: Any) -> Any:
    """`array[offset:]` as a bare pointer, which LLVM can't take apart again. So it is worked out once for all its uses.

    That also keeps a loop of look-ups off the slower gathers, and costs a call one argument where an array costs seven.
    """
    pointer = builder.gep(array, [offset])
    return builder.asm(ir.FunctionType(pointer.type, [pointer.type]), "", "=r,0", [pointer], side_effect=False)
