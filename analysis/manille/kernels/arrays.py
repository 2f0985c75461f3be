"""The arrays that kernels work on. Importing this doesn't load numba."""

import ctypes
import math
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]
CACHE_LINE = 64


def aligned_empty(shape: int | tuple[int, ...], dtype: npt.DTypeLike) -> Array:
    """An uninitialised array that starts on a cache line, so that no vector straddles two."""
    size = (math.prod(shape) if isinstance(shape, tuple) else shape) * np.dtype(dtype).itemsize
    buffer = np.empty(size + CACHE_LINE, np.uint8)
    # numpy's own ways to an array's address take several times as long.
    return np.ndarray(shape, dtype, buffer, -ctypes.addressof(ctypes.c_char.from_buffer(buffer.data)) % CACHE_LINE)
