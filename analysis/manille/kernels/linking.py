"""Helpers that become machine code only as part of a kernel. Like `disk_cache`, this leans on numba's internals.

Left to itself, numba optimises and assembles every helper, and then again within each function that calls it.
"""

from typing import Any

from numba.core import codegen, compiler, registry
from numba.core.types.misc import unliteral


class _NoEngine:
    def set_env(self, name: str, environment: object) -> None:
        """A helper touches no Python object."""


class _LinkOnly(codegen.JITCodeLibrary):  # type: ignore[misc]
    codegen = _NoEngine()

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class HelperCompiler(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        super().__init__(typing, target, _LinkOnly(target.codegen(), "helper"), *others)


class Helper(registry.CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        # Else it is compiled anew for each constant that it is given. LLVM folds those anyway.
        return super().get_call_template([unliteral(kind) for kind in arguments], keywords)


class Kernel(registry.CPUDispatcher):  # type: ignore[misc]
    """Python calls it, while another kernel links its `twin`, and so needn't have it compiled alone first."""

    twin: Any

    @property
    def _numba_type_(self) -> Any:
        return self.twin._numba_type_
