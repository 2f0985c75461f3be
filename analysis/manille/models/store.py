"""Fitted models on disk: those shipped for the presets, and those cached for other rules."""

import contextlib
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from manille.game.rules import Rules
from manille.kernels.arrays import Array
from manille.storage.cache import cache_folder, code_digest, digest_of
from manille.storage.files import replacing

Arrays = Mapping[str, Array]

FORMAT = 1
SHIPPED = Path(__file__).parent / "data"


def save(path: Path, arrays: Arrays) -> None:
    with replacing(path) as draft:
        # Git and wheels compress it anyway, and inflating `club` would slow every command down.
        np.savez(draft, format=FORMAT, **arrays)  # type: ignore[arg-type]


def _load(path: Path) -> Arrays:
    with path.open("rb") as file, np.load(file) as archive:
        if archive["format"] != FORMAT:
            raise ValueError(f"{path} is from another release")
        return {name: archive[name] for name in archive if name != "format"}


def shipped_path(part: str, preset: str) -> Path:
    return SHIPPED / f"{preset}-{part}.npz"


def shipped(part: str, preset: str) -> Arrays:
    """The arrays of one of a preset's models, as they come with the package."""
    return _load(shipped_path(part, preset))


def cached(part: str, rules: Rules, fit: Callable[[], Arrays]) -> Arrays:
    """The cached fit for these rules. One that is missing or damaged is fitted again."""
    # The path depends on all that a fit starts from, so a stale fit is never even opened.
    if (folder := cache_folder("models", code_digest("game", "kernels", "engine", "models"))) is None:
        return fit()
    path = folder / f"{digest_of([repr(rules).encode()])}-{part}.npz"
    with contextlib.suppress(OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile):
        return _load(path)
    arrays = fit()
    # A full disk costs the next run some time, but needn't cost this one its answer.
    with contextlib.suppress(OSError):
        save(path, arrays)
    return arrays
