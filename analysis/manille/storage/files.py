"""Reading files within a limit, and writing them so that nothing is lost."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

from manille.text.errors import ManilleError, NotationError, SettingError
from manille.text.language import marked

MAX_ROWS, MAX_TITLE_ROWS = 100_000, 1_000
# With Mac Roman on this list, some small Windows-1252 files would be taken for it.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_IN_USE_AND_KEPT = marked("Cannot replace {path}, which may be open in another program. The result is in {kept}.")


def as_path(path: object) -> Path:
    """The path that a user gave, with `~` for his home folder as in a shell."""
    if not isinstance(path, str | os.PathLike):
        raise SettingError("Expected the name of a file or a folder, not {path!r}.", path=path)
    # `Path.expanduser` would raise on a name such as `~notes`, which is no user's.
    return Path(os.path.expanduser(path))  # noqa: PTH111


def refuse_if_large(size: int, limit: int) -> None:
    if size > limit:
        raise NotationError("it is over the limit of {limit:,} bytes.", limit=limit)


def refuse_if_long(rows: int) -> None:
    if rows > MAX_ROWS:
        raise NotationError("The table is over the limit of {limit:,} rows.", limit=MAX_ROWS)


def read_at_most(path: Path, limit: int) -> bytes:
    """A file's bytes. One that has more than `limit` is refused, without being read whole."""
    with path.open("rb") as file:
        content = file.read(limit + 1)
    refuse_if_large(len(content), limit)
    return content


def decoded(content: bytes) -> str:
    """The text in a file's bytes, in whichever of the usual encodings it was saved."""
    import chardet

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1, no_match_encoding=None)
    if not found["encoding"] or "\0" in (text := content.decode(found["encoding"], "replace")):
        raise NotationError(
            "it is not text in UTF-8, UTF-16 or Windows-1252. If it is Mac Roman or DOS text, save it as UTF-8."
        )
    return text


def cause_of(error: Exception) -> object:
    """What to tell a user of an error, in his language if it is a common one."""
    common: dict[type, ManilleError] = {
        FileNotFoundError: ManilleError("there is no such file or folder."),
        PermissionError: ManilleError("permission is denied."),
        NotADirectoryError: ManilleError("a file stands where its folder should be."),
        IsADirectoryError: ManilleError("it is a folder."),
    }
    return common.get(type(error)) or (f"{error.strerror}." if isinstance(error, OSError) and error.strerror else error)


def cannot_write(path: object, error: OSError) -> SettingError:
    return SettingError("Cannot write {path}: {cause}", path=path, cause=cause_of(error))


@contextlib.contextmanager
def _draft(folder: Path, name: str) -> Iterator[Path]:
    """A name for a temporary file in `folder`. Whatever still has that name after the block is deleted."""
    # Hidden, so that one left by a crash is not read as Parquet.
    draft = folder / f".{secrets.token_hex(4)}-{name}"
    try:
        yield draft
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary file that takes the place of `path` once it is whole. A reader finds the old file or the new one."""
    with _draft(path.parent, path.name) as draft:
        yield draft
        draft.replace(path)


def behind_links(path: Path) -> Path:
    """The path with every symbolic link followed. Unlike `Path.resolve`, it raises nothing on a loop."""
    return Path(os.path.realpath(path))


def _put_in_place(draft: Path, target: Path) -> None:
    """Gives `target` the draft's content: by renaming, unless that would part it from its owner or its other names."""
    if not target.exists():
        draft.replace(target)
    elif target.is_file() and _links_and_owner(target) == _links_and_owner(draft):
        shutil.copymode(target, draft)
        draft.replace(target)
    else:
        shutil.copyfile(draft, target)


def _links_and_owner(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_nlink, status.st_uid, status.st_gid


@contextlib.contextmanager
def writing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A temporary file that becomes the user's file once it is whole. An old file keeps its mode, owner and links."""
    target = behind_links(given := as_path(path))
    try:
        with _draft(target.parent, given.name) as draft:
            # The old file may be private.
            draft.touch(0o600 if target.exists() else 0o666)
            yield draft
            try:
                _put_in_place(draft, target)
            except PermissionError:
                # On Windows a spreadsheet may have opened it since. The underscore keeps Parquet readers off.
                kept = draft.replace(draft.with_name(f"_unsaved{draft.name.replace('.', '-', 1)}"))
                raise SettingError(_IN_USE_AND_KEPT, path=path, kept=kept) from None
    except OSError as error:
        raise cannot_write(path, error) from None


def try_a_file_in(folder: Path) -> None:
    """Raises `OSError` unless a byte can be written to a new file in the folder, so also if the disk is full.

    `tempfile` can't serve for this: on Windows it would try for ever.
    """
    with _draft(folder, "probe") as probe:
        probe.write_bytes(b"\0")


def check_writable(path: Path) -> None:
    """Refuses a path whose folder takes no new file, or whose file another program keeps for itself."""
    target = behind_links(path)
    try:
        try_a_file_in(target.parent)
    except OSError as error:
        raise cannot_write(path, error) from None
    try:
        if target.is_file():
            target.open("r+b").close()
    except OSError:
        raise SettingError(
            "Cannot write {path}. If it is open in another program, close it there.", path=path
        ) from None
