"""Helpers for writing LLVM instructions that numba has no words for."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from manille.kernels.arrays import CACHE_LINE, Array
from manille.kernels.disk_cache import CPU_FEATURES

BYTE, SHORT, WORD, LONG = (ir.IntType(bits) for bits in (8, 16, 32, 64))

# Takes LLVM's builder and some LLVM values, writes instructions, and returns the value that they give.
Emitter = Callable[..., Any]


class VectorType(types.Type):  # type: ignore[misc]
    """The numba type of a value that lives in SIMD registers."""

    def __init__(self, name: str, llvm: Any) -> None:
        self.llvm = llvm
        super().__init__(name)


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    """Tells numba which LLVM type represents a `VectorType`."""

    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, vector.llvm)


def cpu_has(feature: str) -> bool:
    """Whether the CPU that numba compiles for has this instruction set."""
    return f"+{feature}" in CPU_FEATURES.split(",")


def lowering(emit: Emitter) -> Callable[..., Any]:
    """Wrap an emitter in the form that numba calls. It gets each array as a pointer to the first item."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def bare(kind: Any, value: Any) -> Any:
            return context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value

        return emit(builder, *map(bare, signature.args, values))

    return lower


def instruction(result: Any) -> Callable[[Emitter], Callable[..., Any]]:
    """Makes an emitter a function that kernels call, without the builder. It gets every integer in 64 bits.

    `result` is the numba type that it returns, or a function from the arguments' types to a signature.
    """

    def decorate(emit: Emitter) -> Any:
        @functools.wraps(emit)
        def typed(typing: Any, *kinds: Any) -> Any:
            return result(*(types.int64 if isinstance(kind, types.Integer) else kind for kind in kinds)), lowering(emit)

        return intrinsic(typed)

    return decorate


def call_llvm(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def shuffle(builder: Any, vector: Any, places: list[int], following: Any = None) -> Any:
    """A vector of the items at these `places` of `vector`, or of `vector` and `following` end to end."""
    mask = ir.Constant(ir.VectorType(WORD, len(places)), places)
    return builder.shuffle_vector(vector, vector if following is None else following, mask)


def end_to_end(builder: Any, vectors: list[Any]) -> Any:
    while len(vectors) > 1:
        both = [*range(2 * vectors[0].type.count)]
        vectors = [shuffle(builder, low, both, high) for low, high in zip(vectors[::2], vectors[1::2], strict=True)]
    return vectors[0]


def splat(builder: Any, value: Any, count: int) -> Any:
    """A vector of `count` copies of a value."""
    single = builder.insert_element(ir.Constant(ir.VectorType(value.type, 1), None), value, WORD(0))
    # A mask of zeros has a short spelling, and a kernel has hundreds of these to write out and parse.
    return builder.shuffle_vector(single, single, ir.Constant(ir.VectorType(WORD, count), None))


def load_vector(builder: Any, array: Any, offset: Any, vector: Any, following: int = 0) -> Any:
    """The vector that starts `offset` items into a contiguous array, or one of those that follow it."""
    first = builder.bitcast(builder.gep(array, [offset]), vector.as_pointer())
    return builder.load(builder.gep(first, [WORD(following)]), align=1)


def store_vector(builder: Any, array: Any, offset: Any, *values: Any) -> None:
    """Store a vector at `offset` items into a contiguous array, or several one after another."""
    first = builder.bitcast(builder.gep(array, [offset]), values[0].type.as_pointer())
    pointers = [builder.gep(first, [WORD(number)]) for number in range(len(values))]
    for value, pointer in zip(values, pointers, strict=True):
        builder.store(value, pointer, align=1)


@instruction(types.void)
def put_vector(builder: Any, array: Any, offset: Any, vector: Any) -> None:
    store_vector(builder, array, offset, vector)


def stack_array(shape: int | tuple[int, ...], dtype: type = np.uint8) -> Callable[[], Any]:
    """Make an instruction that gives an uninitialised array on the kernel's stack, starting on a cache line."""
    like: Array = np.empty(shape, dtype)
    kind = types.Array(item := from_dtype(like.dtype), like.ndim, "C")
    sizes = {"shape": [*map(LONG, like.shape)], "strides": [*map(LONG, like.strides)], "itemsize": like.itemsize}

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        # numba's own `alloca_once` would fill it with zeros.
        with builder.goto_entry_block():
            data = builder.alloca(ir.ArrayType(context.get_data_type(item), like.size))
        data.align, array = CACHE_LINE, context.make_array(kind)(context, builder)
        context.populate_array(array, data=builder.bitcast(data, array.data.type), meminfo=None, **sizes)
        return array._getvalue()

    return intrinsic(lambda typing: (kind(), emit))  # type: ignore[no-any-return]
