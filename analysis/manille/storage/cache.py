"""Where compiled kernels and fitted models are kept between runs, each under a digest of what they depend on."""

import ast
import contextlib
import functools
import hashlib
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from manille.storage.files import try_a_file_in
from manille.storage.folders import cache_root

_PACKAGE = Path(__file__).parents[1]
_DIGITS = 16
# Several installed versions may share one cache, so the folders that were used last are all kept.
_FOLDERS_KEPT = 4


def cache_folder(kind: str, digest: str, variant: str = "") -> Path | None:
    """Make and return a writable folder under the user's cache, or None where there can't be one.

    The folders of older digests are removed. Variants lie within their digest's, so that none pushes another out.
    """
    try:
        folder = cache_root() / kind / digest
        (folder / variant).mkdir(parents=True, exist_ok=True)
        try_a_file_in(folder / variant)
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(folder)
        latest_first = sorted(folder.parent.glob("[0-9a-f]" * _DIGITS), key=lambda path: -path.stat().st_mtime)
        for old in latest_first[_FOLDERS_KEPT:]:
            shutil.rmtree(old)
    return folder / variant


def digest_of(parts: Iterable[bytes]) -> str:
    """A hash of the parts, short enough to name a file."""
    return hashlib.sha256(b"".join(parts)).hexdigest()[:_DIGITS]


def _files(folders: Iterable[str], pattern: str) -> list[Path]:
    return sorted((path for folder in folders for path in (_PACKAGE / folder).rglob(pattern)), key=Path.as_posix)


def sources(*folders: str) -> list[str]:
    """The text of each Python file in these folders of the package, with the same line ends on every system."""
    return [path.read_text("utf-8") for path in _files(folders, "[!.]*.py")]


def _without_prose(part: object) -> str:
    """Spell out a syntax tree without any string that holds a space.

    `ast.unparse` and `ast.dump` write differently from one Python to the next. So do empty fields, which are left out.
    """
    if isinstance(part, list):
        return ",".join(filter(None, map(_without_prose, part)))
    if isinstance(part, ast.Constant):
        is_prose = isinstance(part.value, str) and (" " in part.value or not part.value)
        return "" if is_prose else repr(part.value)
    if isinstance(part, ast.AST):
        fields = ((name, _without_prose(value)) for name, value in ast.iter_fields(part))
        return f"{type(part).__name__}({' '.join(f'{name}={text}' for name, text in fields if text)})"
    return "" if part is None else str(part)


@functools.cache
def code_digest(*folders: str) -> str:
    """A digest of the folders' code and fitted models. Comments and messages change no figure, and are left out."""
    code = [_without_prose(ast.parse(source)).encode() for source in sources(*folders)]
    return digest_of([*code, *(path.read_bytes() for path in _files(folders, "[!.]*.npz"))])
