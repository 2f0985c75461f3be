"""Where compiled kernels and fitted models are kept between runs, each under a digest of what they depend on."""

import ast
import contextlib
import functools
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parents[1]
_DIGITS = 16
# Several installed versions may share one cache, so the folders that were used last are all kept.
_FOLDERS_KEPT = 4


def cache_folder(kind: str, digest: str, variant: str = "") -> Path | None:
    """Make and return a writable folder under the user's cache, or None where there can't be one.

    The folders of older digests are removed. Variants lie within their digest's, so that none pushes another out.
    """
    try:
        folder = Path(os.environ.get("MANILLE_CACHE") or platformdirs.user_cache_dir("manille"), kind, digest)
        (folder / variant).mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder / variant).close()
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


def _without_prose(source: str) -> str:
    """The code without its comments, and without any string that holds a space."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and " " in node.value:
            node.value = ""
    return ast.unparse(tree)


@functools.cache
def code_digest(*folders: str) -> str:
    """A digest of the folders' code and fitted models. Comments and messages change no figure, and are left out."""
    code = [_without_prose(source).encode() for source in sources(*folders)]
    return digest_of([*code, *(path.read_bytes() for path in _files(folders, "[!.]*.npz"))])
