"""Compiled kernels on disk. This leans on numba's internals, which is one reason why its version is capped."""

import contextlib
import gc
import gzip
import itertools
import pickle
from typing import Any

import llvmlite.binding as llvm
from numba.core import caching, event, serialize

from manille.game import cards
from manille.kernels.compiling import COMPILING
from manille.storage.cache import cache_folder, digest_of, sources

# numba notices an edit to a kernel's own file only, but kernels also use each other and the constants of `cards`.
_CONSTANTS = repr({name: value for name, value in vars(cards).items() if name.isupper() and name[0] != "_"})
_DIGEST = digest_of(text.encode() for text in (*sources("kernels"), _CONSTANTS))
_FOLDER = cache_folder("kernels", _DIGEST)
_runs = itertools.count()


def first_compile_ahead() -> bool:
    """Whether the disk holds no kernel yet. Only a process's first call can say yes, so that the user is told once."""
    return not next(_runs) and _FOLDER is not None and not any(_FOLDER.glob("*.nbi"))


class _DigestLocator(caching._CacheLocator):  # type: ignore[misc]
    """Tells numba where a kernel is cached, and that it is fresh as long as the digest of all kernels is the same."""

    def __init__(self, function: Any) -> None:
        self._py_file, self._line = function.__code__.co_filename, function.__code__.co_firstlineno

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_DigestLocator":
        return cls(function)

    def get_cache_path(self) -> str:
        return str(_FOLDER)

    def get_source_stamp(self) -> str:
        return _DIGEST

    def get_disambiguator(self) -> str:
        return str(self._line)


def _names_alone(function: Any) -> bytes:
    """Bitcode in which a kernel's entry points are empty. numba looks up no name that the bitcode lacks."""
    names = function.llvm_func_name, function.llvm_cpython_wrapper_name
    module = llvm.parse_assembly("\n".join(f'define void @"{name}"() {{ ret void }}' for name in names))
    return module.as_bitcode()  # type: ignore[no-any-return]


class _ChecksummedFormat(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Turns a compiled kernel into bytes and back. A checksum keeps damaged machine code from being run."""

    _locator_classes = (_DigestLocator,)

    def reduce(self, compiled: Any) -> bytes:
        # numba adds LLVM's bitcode, for other kernels to link. They never link this copy, and it is slow to load.
        (name, kind, (machine_code, _)), *rest = super().reduce(compiled)
        library = name, kind, (machine_code, _names_alone(compiled.fndesc))
        # gzip is here for its checksum alone. Compression would slow every start.
        return gzip.compress(serialize.dumps((library, *rest)), compresslevel=0)

    def rebuild(self, context: Any, stored: bytes) -> Any:
        return super().rebuild(context, pickle.loads(gzip.decompress(stored)))


class _KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """The files that keep one kernel between runs. If they can't be read or written, it is compiled again."""

    _impl_class = _ChecksummedFormat

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # numba's public method first loads all that it would need to compile, which takes a third of a second.
            return self._load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError, EOFError, pickle.UnpicklingError):
            super().save_overload(signature, compiled)


def with_disk_cache(dispatcher: Any) -> Any:
    if _FOLDER is not None:
        dispatcher._cache = _KernelCache(dispatcher.py_func)
    return dispatcher


class _CompileListener(event.Listener):  # type: ignore[misc]
    """Sets `COMPILING` and pauses the garbage collector while numba compiles. One compile may start others."""

    depth, collecting = 0, True

    def on_start(self, started: Any) -> None:
        if not self.depth:
            # Compiling makes millions of objects, and collecting them as it goes would take a fifth of its time.
            self.collecting = gc.isenabled()
            gc.disable()
        self.depth += 1
        COMPILING.set()

    def on_end(self, ended: Any) -> None:
        self.depth -= 1
        if not self.depth:
            COMPILING.clear()
            if self.collecting:
                gc.enable()


event.register("numba:compile", _CompileListener())
