"""Which files may be written over: only those in which the user can have no work of his own."""

import contextlib
import contextvars
import json
import os
from collections.abc import Callable
from pathlib import Path

from manille.storage.cache import cache_folder, digest_of
from manille.storage.files import behind_links
from manille.storage.players_file import holds_players
from manille.text.errors import SettingError

# Whether --force was given.
FORCED = contextvars.ContextVar("forced", default=False)


def _receipt(table: Path) -> Path | None:
    """The path of the cache's mark that `manille deal` wrote this table. Any change to the table gives another path."""
    folder, status = cache_folder("tables", "written"), table.stat()
    return folder and folder / digest_of([os.fsencode(f"{behind_links(table)} {status.st_size} {status.st_mtime_ns}")])


def note_as_simulated(table: Path) -> None:
    """Marks a table as simulated, so that a later run may replace it as long as nobody has changed it."""
    with contextlib.suppress(OSError):
        if receipt := _receipt(table):
            receipt.touch()


def _is_simulated(table: Path) -> bool:
    return bool((receipt := _receipt(table)) and receipt.exists())


def _is_saved_analysis(path: Path) -> bool:
    try:
        return {"format", "release", "options"}.issubset(json.loads(path.read_bytes()).keys())
    except (OSError, ValueError, AttributeError, RecursionError):
        return False


# By the ending of what is to be written: whether the old file may make way. A file of players is only added to.
_MAY_GO: dict[str, Callable[[Path], bool]] = {
    ".csv": _is_simulated,
    ".parquet": _is_simulated,
    ".json": _is_saved_analysis,
    ".toml": holds_players,
}


def _is_no_data(path: Path) -> bool:
    """Whether a chart or a page may replace this file: it may, unless that is a link to a table or other data."""
    return behind_links(path).suffix.lower() not in (*_MAY_GO, ".xlsx", ".ods")


def check_replaceable(path: Path, ending: str) -> None:
    """Refuses to let a file of the kind `ending` replace one that may hold the user's own work, unless forced."""
    with contextlib.suppress(OSError):
        if not FORCED.get() and path.is_file() and path.stat().st_size and not _MAY_GO.get(ending, _is_no_data)(path):
            raise SettingError(
                "{path} may hold work of your own. Choose another name, delete the file, or give the command --force.",
                path=path,
            )
