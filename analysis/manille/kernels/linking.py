"""Helpers that become machine code only as part of a kernel. Like `disk_cache`, this leans on numba's internals.

Left to itself, numba optimises and assembles every helper, and then again within each function that calls it.
Taken out in turn, each override here made a first run about a tenth longer, and keeping helpers as IR saves a third.
"""

import functools
from typing import Any

from numba.core import codegen, compiler, registry, types
from numba.core.types.misc import unliteral
from numba.extending import typeof_impl

from manille.kernels.arrays import CACHE_LINE

# LLVM's third level takes longer, and makes these kernels no faster.
_OPTIMISATION = 2


class _StubCodegen:
    """Stands in for numba's execution engine, which a helper never needs: it touches no Python object."""

    def set_env(self, name: str, environment: object) -> None:
        pass


class _HelperLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A numba code library that keeps a helper as unoptimised LLVM IR, for kernels to link in."""

    codegen = _StubCodegen()

    def add_ir_module(self, module: Any) -> None:
        # Left to itself, LLVM spills vectors to a stack on which they straddle cache lines.
        for function in module.functions:
            if function.blocks and "alwaysinline" not in function.attributes:
                function.attributes.alignstack = CACHE_LINE
                # llvmlite writes the alignment out only beside another attribute.
                function.attributes.add("nounwind")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


def _callees_first(library: Any, found: dict[Any, None]) -> dict[Any, None]:
    """Add to `found` the libraries of all that this one calls, directly or through helpers, each after its callees."""
    for callee in library._linking_libraries:
        if callee not in found:
            if isinstance(callee, _HelperLibrary):
                _callees_first(callee, found)
            found[callee] = None
    return found


class _KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A numba code library for one kernel, which links each helper in once and then optimises the whole once.

    It skips numba's earlier passes: those are for reference counts, and kernels have none.
    """

    _optimize_functions = _HelperLibrary._optimize_functions

    def finalize(self) -> None:
        # A function that nothing calls yet would be dropped.
        self._linking_libraries = list(reversed(_callees_first(self, {})))
        super().finalize()

    def _optimize_final_module(self) -> None:
        manager = self._codegen._module_pass_manager(opt=_OPTIMISATION)
        # Later versions of numba give the passes' builder too.
        passes, *builder = manager if isinstance(manager, tuple) else [manager]
        passes.run(self._final_module, *builder)


@functools.cache
def _signature(context: Any, function: Any, arguments: tuple[Any, ...]) -> Any:
    return context.resolve_function_type(function, arguments, {})


class _CachedTyping:
    """numba's typing context, but it works out each kind of call once."""

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        # Typing a call also picks its code, and for floats that depends on the caller's `fastmath`.
        if keywords or any(isinstance(kind, types.Float) for kind in arguments):
            return self._context.resolve_function_type(function, arguments, keywords)
        return _signature(self._context, function, tuple(arguments))


class _Compiler(compiler.Compiler):  # type: ignore[misc]
    """numba's compiler, with `_CachedTyping`."""

    def define_pipelines(self) -> Any:
        self.state.typingctx = _CachedTyping(self.state.typingctx)
        return super().define_pipelines()


class HelperCompiler(_Compiler):
    """Compiles a helper, a function that only kernels call, as far as LLVM IR."""

    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        super().__init__(typing, target, _HelperLibrary(target.codegen(), "helper"), *others)


class KernelCompiler(_Compiler):
    """Compiles a kernel, with all the helpers that it calls, to machine code that can be cached."""

    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        (library := _KernelLibrary(target.codegen(), "kernel")).enable_object_caching()
        super().__init__(typing, target, library, *others)


class _HelperDispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    """numba's wrapper of a helper. It compiles once for each set of types, and not anew for each constant argument."""

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        return super().get_call_template([unliteral(kind) for kind in arguments], keywords)


class Linked:
    """A function that only kernels call. numba wraps it once one of them is compiled, which most runs never do."""

    def __init__(self, function: Any, **options: Any) -> None:
        self._function, self._options = function, options

    @functools.cached_property
    def dispatcher(self) -> _HelperDispatcher:
        return _HelperDispatcher(self._function, **self._options)


class KernelDispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    """numba's wrapper of a kernel that Python calls. Other kernels link it `as_helper`, which saves a compile."""

    as_helper: Any


typeof_impl.register(Linked, lambda linked, context: types.Dispatcher(linked.dispatcher))
typeof_impl.register(KernelDispatcher, lambda kernel, context: typeof_impl(kernel.as_helper, context))
