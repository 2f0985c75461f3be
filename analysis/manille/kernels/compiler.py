"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba.core import event

from manille.kernels.compiling import COMPILING
from manille.kernels.disk_cache import with_disk_cache
from manille.kernels.linking import HelperCompiler, KernelCompiler, KernelDispatcher, Linked

Function = TypeVar("Function", bound=Callable[..., Any])


# Casts inside kernels. numba mixes signed and unsigned 64-bit integers into floats, so kernels compute with
# `signed` ones. An `unsigned` index spares the test for a negative one.
signed = cast(Callable[[Any], int], np.int64)
unsigned = cast(Callable[[Any], int], np.uint64)


_OPTIONS = {
    "nopython": True,
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    # Kernels allocate nothing, so they can do without reference counts, which cost dearly in inner loops.
    "_nrt": False,
    # They have no expressions on whole arrays, and looking for some slows a compile.
    "no_rewrites": True,
}


def _linked(function: Function, compiler: type, **options: object) -> Function:
    """Wrap a function so that kernels can call it, and Python cannot."""
    options |= {"no_cpython_wrapper": True, **_OPTIONS}
    return cast(Function, Linked(function, targetoptions=options, pipeline_class=compiler))


def _cached(function: Function, **options: object) -> Function:
    """Wrap a function so that both Python and kernels can call it, and its machine code is kept on disk."""
    compiled = KernelDispatcher(function, targetoptions=_OPTIONS | options, pipeline_class=KernelCompiler)
    compiled.as_helper = _linked(function, HelperCompiler, **options)
    return cast(Function, with_disk_cache(compiled))


def kernel(function: Function) -> Function:
    """Make a function a kernel, which Python calls: compiled on first use, cached on disk, and run without the GIL."""
    return _cached(function)


def float_kernel(function: Function) -> Function:
    """Make a function a kernel whose floating-point sums may be reordered, so that they vectorise.

    A helper inherits that setting from whichever kernel compiles it first, so share none that computes with
    floats with a plain kernel.
    """
    return _cached(function, fastmath={"reassoc", "contract", "nsz"})


def helper(function: Function) -> Function:
    """Make a function a helper: only kernels call it, and it is inlined into them."""
    return _linked(function, HelperCompiler, forceinline=True)


def routine(function: Function) -> Function:
    """Make a function one that only kernels call, but that is too large or recursive to be inlined."""
    return _linked(function, KernelCompiler)


class _CompileListener(event.Listener):  # type: ignore[misc]
    """Sets `COMPILING` while numba compiles. One compile may start others."""

    depth = 0

    def on_start(self, started: Any) -> None:
        self.depth += 1
        COMPILING.set()

    def on_end(self, ended: Any) -> None:
        self.depth -= 1
        if not self.depth:
            COMPILING.clear()


event.register("numba:compile", _CompileListener())
