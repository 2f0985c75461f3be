"""Compiled kernels on disk. This leans on numba's internals, which is one reason why its version is capped."""

import contextlib
import gc
import itertools
import pickle
from typing import Any

from numba.core import caching, event

from manille.game import cards
from manille.kernels.compiling import COMPILING
from manille.storage.cache import cache_folder, digest_of, sources

# numba notices an edit to a kernel's own file only. Kernels import each other, and the constants of `cards`.
_CONSTANTS = repr({name: value for name, value in vars(cards).items() if name.isupper() and name[0] != "_"})
_DIGEST = digest_of(text.encode() for text in (*sources("kernels"), _CONSTANTS))
_FOLDER = cache_folder("kernels", _DIGEST)
_runs = itertools.count()


def first_compile_ahead() -> bool:
    """True once in a process, if the disk holds no kernel yet."""
    return not next(_runs) and _FOLDER is not None and not any(_FOLDER.glob("*.nbi"))


class _Locator(caching._CacheLocator):  # type: ignore[misc]
    """Goes by the digest alone, where numba's own goes by the path and the date of the source."""

    def __init__(self, function: Any) -> None:
        self._py_file, self._line = function.__code__.co_filename, function.__code__.co_firstlineno

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        return cls(function)

    def get_cache_path(self) -> str:
        return str(_FOLDER)

    def get_source_stamp(self) -> str:
        return _DIGEST

    def get_disambiguator(self) -> str:
        return str(self._line)


class _Storage(caching.CompileResultCacheImpl):  # type: ignore[misc]
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """A damaged file or a full disk costs a compile, and never the answer."""

    _impl_class = _Storage

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            # numba's own first loads all that it would need to compile, which takes a third of a second.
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
        dispatcher._cache = _Cache(dispatcher.py_func)
    return dispatcher


class _CompileListener(event.Listener):  # type: ignore[misc]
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
