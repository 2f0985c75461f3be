"""Helpers that become machine code only as part of a kernel. Like `disk_cache`, this leans on numba's internals.

Left to itself, numba optimises and assembles every helper, and then again within each function that calls it.
"""

from typing import Any

from numba.core import codegen, compiler, registry, typed_passes
from numba.core.types.misc import unliteral

# LLVM's third level takes longer, and makes these kernels no faster.
_OPTIMISATION = 2


class _StubCodegen:
    def set_env(self, name: str, environment: object) -> None:
        """A helper touches no Python object."""


class _HelperLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    codegen = _StubCodegen()

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


def _callees_first(library: Any, found: dict[Any, None]) -> dict[Any, None]:
    for callee in library._linking_libraries:
        if callee not in found:
            if isinstance(callee, _HelperLibrary):
                _callees_first(callee, found)
            found[callee] = None
    return found


class _KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Links each helper once, and optimises once. numba's earlier passes are for reference counts, and we have none."""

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


class _Compiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        # That pass looks for expressions on whole arrays, which would allocate.
        pipeline.passes = [step for step in pipeline.passes if step[0] is not typed_passes.NopythonRewrites]
        pipeline.finalize()
        return [pipeline]


class HelperCompiler(_Compiler):
    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        super().__init__(typing, target, _HelperLibrary(target.codegen(), "helper"), *others)


class KernelCompiler(_Compiler):
    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        (library := _KernelLibrary(target.codegen(), "kernel")).enable_object_caching()
        super().__init__(typing, target, library, *others)


class HelperDispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        # Else it is compiled anew for each constant that it is given. LLVM folds those anyway.
        return super().get_call_template([unliteral(kind) for kind in arguments], keywords)


class KernelDispatcher(registry.CPUDispatcher):  # type: ignore[misc]
    """Python calls it, while another kernel links its `twin`, and so needn't have it compiled alone first."""

    twin: Any

    @property
    def _numba_type_(self) -> Any:
        return self.twin._numba_type_
