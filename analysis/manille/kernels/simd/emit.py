"""Helpers for writing LLVM instructions that numba has no words for."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils, codegen, config
from numba.extending import intrinsic, models, register_model

from manille.kernels.arrays import CACHE_LINE

BYTE, SHORT, WORD, LONG = (ir.IntType(bits) for bits in (8, 16, 32, 64))


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, llvm: Any) -> None:
        self.llvm = llvm
        super().__init__(name)


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, vector.llvm)


def cpu_has(feature: str) -> bool:
    """Of the CPU that numba compiles for."""
    features = codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
    return f"+{feature}" in features.split(",")


def instruction(definition: Callable[..., Any]) -> Callable[..., Any]:
    """numba's `intrinsic`, with a type."""
    return intrinsic(definition)  # type: ignore[no-any-return]


def call_llvm(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def shuffle(builder: Any, vector: Any, places: list[int], following: Any = None) -> Any:
    mask = ir.Constant(ir.VectorType(WORD, len(places)), places)
    return builder.shuffle_vector(vector, vector if following is None else following, mask)


def splat(builder: Any, value: Any, count: int) -> Any:
    single = builder.insert_element(ir.Constant(ir.VectorType(value.type, 1), None), value, WORD(0))
    return shuffle(builder, single, [0] * count)


def address(context: Any, builder: Any, array_type: Any, array: Any, offset: Any, vector: Any) -> Any:
    """A pointer to the vector that starts `offset` items into a contiguous array."""
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


def stack_array(count: int, dtype: type = np.uint8) -> Callable[[], Any]:
    """An instruction that gives an array on the kernel's stack, starting on a cache line."""
    kind = types.Array(item := from_dtype(np.dtype(dtype)), 1, "C")

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        # numba's own `alloca_once` would fill it with zeros.
        with builder.goto_entry_block():
            data = builder.alloca(ir.ArrayType(context.get_data_type(item), count))
        data.align, buffer, size = CACHE_LINE, context.make_array(kind)(context, builder), item.bitwidth // BYTE.width
        data = builder.bitcast(data, buffer.data.type)
        context.populate_array(
            buffer, data=data, shape=[LONG(count)], strides=[LONG(size)], itemsize=size, meminfo=None
        )
        return buffer._getvalue()

    return instruction(lambda typing: (kind(), emit))
