"""Whether SQLite's write-ahead log belongs to the file beside it. SQLite would replay it onto any file of that name.

A change to a file's first page raises a counter in its header. Every commit changes that page, so a log tells which
states of the file it follows. The layouts are those of https://sqlite.org/fileformat.html.
"""

import contextlib
import sqlite3
from pathlib import Path

from manille.storage.files import behind_links

_APPLICATION_ID = int.from_bytes(b"MANI")
_LOG_HEADER_BYTES, _FRAME_HEADER_BYTES = 32, 24
_COUNTER = slice(24, 28)  # in the first page
_PAGE_SIZE, _LOG_SALT = slice(8, 12), slice(16, 24)  # in the log's header
_PAGE_NUMBER, _FRAME_SALT = slice(0, 4), slice(8, 16)  # in a frame's header


def count_commit(connection: sqlite3.Connection) -> None:
    """Makes the transaction under way write the first page, so that its commit raises the header's counter."""
    connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")


def _log_of(path: Path) -> Path:
    # SQLite keeps it beside the file that a link leads to.
    return Path(f"{behind_links(path)}-wal")


def has_changes_in_log(path: Path) -> bool:
    with contextlib.suppress(FileNotFoundError):
        return _log_of(path).stat().st_size > 0
    return False


def _counter_in_file(path: Path) -> int:
    with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
        return int.from_bytes(file.read(_COUNTER.stop)[_COUNTER])
    return 0


def _counters_in_log(log: Path) -> set[int]:
    """The header's counter in each copy of the first page that the log holds."""
    counters = set()
    with log.open("rb") as file:
        header = file.read(_LOG_HEADER_BYTES)
        while frame := file.read(_FRAME_HEADER_BYTES + int.from_bytes(header[_PAGE_SIZE])):
            # A frame with another salt is left over from before a checkpoint.
            if int.from_bytes(frame[_PAGE_NUMBER]) == 1 and frame[_FRAME_SALT] == header[_LOG_SALT]:
                counters.add(int.from_bytes(frame[_FRAME_HEADER_BYTES:][_COUNTER]))
    return counters


def set_foreign_log_aside(path: Path) -> None:
    """Renames a log that was written for another file, such as the damaged one that a backup has replaced."""
    with contextlib.suppress(FileNotFoundError):
        counter, logged = _counter_in_file(path), _counters_in_log(log := _log_of(path))
        # The file is as it was before the log's first commit, or else a checkpoint has copied some of them into it.
        follows_file = not logged or counter + 1 in logged or counter in logged
        # If the file has changed meanwhile, another server is at work on both.
        if not follows_file and _counter_in_file(path) == counter:
            log.replace(f"{log}.old")
