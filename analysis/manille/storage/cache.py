"""Where compiled kernels and fitted models are kept between runs."""

import hashlib
import os
import tempfile
from pathlib import Path

import platformdirs


def cache_folder(name: str) -> Path | None:
    """A writable folder under the user's cache, or None where there can't be one."""
    try:
        folder = Path(os.environ.get("MANILLE_CACHE") or platformdirs.user_cache_dir("manille")) / name
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def package_digest(*folders: str) -> str:
    """A short name for the present contents of some of this package's folders."""
    package = Path(__file__).parents[1]
    files = sorted(
        path for folder in folders for path in (package / folder).rglob("*.*") if path.suffix in (".py", ".npz")
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16]
