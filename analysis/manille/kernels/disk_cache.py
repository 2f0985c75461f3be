"""Compiled kernels on disk. This leans on numba's internals, which is one reason why its version is capped."""

import contextlib
import gzip
import itertools
import pickle
import sys
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core import caching, compiler, registry, serialize

from manille.game import cards
from manille.storage.cache import cache_folder, digest_of, sources
from manille.storage.files import replacing

# What numba compiles for: this machine, unless NUMBA_CPU_NAME or NUMBA_CPU_FEATURES says otherwise.
_SYSTEM, _CPU, CPU_FEATURES = registry.cpu_target.target_context.codegen().magic_tuple()
_TARGET = repr((_SYSTEM, _CPU, CPU_FEATURES, numba.__version__, llvmlite.__version__, sys.version))
# numba notices an edit to a kernel's own file only, but kernels also use each other and the constants of `cards`.
_CONSTANTS = repr({name: value for name, value in vars(cards).items() if name.isupper() and name[0] != "_"})
_DIGEST = digest_of(text.encode() for text in (*sources("kernels"), _CONSTANTS))
_FOLDER = cache_folder("kernels", _DIGEST, digest_of([_TARGET.encode()]))
_runs = itertools.count()


def first_compile_ahead() -> bool:
    """Whether the disk holds no kernel yet. Only a process's first call can say yes, so that the user is told once."""
    return not next(_runs) and _FOLDER is not None and not any(_FOLDER.glob("[!.]*.nbc"))


class _KernelCache(caching.NullCache):  # type: ignore[misc]
    """Keeps one kernel between runs, in a file for each signature. If that can't be read, it is compiled again.

    numba's own cache would run damaged machine code, and loads the whole compiler before it reads a file.
    """

    def __init__(self, folder: Path, function: Any) -> None:
        self._folder, self._function = folder, function

    def _path(self, signature: Any) -> Path:
        digest = digest_of(str(part).encode() for part in (self._function.__module__, *signature))
        return self._folder / f"{self._function.__name__}-{digest}.nbc"

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            stored = gzip.decompress(self._path(signature).read_bytes())
            return compiler.CompileResult._rebuild(context, *pickle.loads(stored))
        except Exception:  # a missing or damaged file, in whichever way that shows
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # An address within this process would mean nothing to the next.
        if compiled.library.has_dynamic_globals:
            return
        with contextlib.suppress(OSError), replacing(self._path(signature)) as draft:
            # gzip is here for its checksum alone. Compression would slow every start.
            draft.write_bytes(gzip.compress(serialize.dumps(compiled._reduce()), compresslevel=0))


def with_disk_cache(dispatcher: Any) -> Any:
    """The dispatcher, now keeping what it compiles on disk if there is a writable folder."""
    if _FOLDER is not None:
        dispatcher._cache = _KernelCache(_FOLDER, dispatcher.py_func)
    return dispatcher
