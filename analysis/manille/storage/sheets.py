"""Tables as people type them and spreadsheets save them: CSV, .xlsx and .ods; and Parquet."""

import csv
import io
import itertools
import operator
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from manille.storage.files import cause_of, decoded, read_at_most
from manille.text.errors import ManilleError, NotationError
from manille.text.language import say
from manille.text.notices import notify

MAX_SHEET_BYTES = 10_000_000
MAX_ROWS = 100_000
# A workbook is a ZIP archive.
_WORKBOOKS, _MAX_UNPACKED_BYTES = (".xlsx", ".xlsm", ".ods"), 20 * MAX_SHEET_BYTES
# The semicolon comes first: in a file of one column, it leaves a hand written with commas whole.
_SEPARATORS = ";,\t|"

# Whether a row is the headings. Rows above them are titles.
IsHeader = Callable[[Sequence[str]], bool]


def _refuse_if_long(rows: int) -> None:
    if rows > MAX_ROWS:
        raise NotationError("The table has {rows:,} rows; the limit is {limit:,}.", rows=rows, limit=MAX_ROWS)


@dataclass(frozen=True)
class Sheet:
    headings: list[object]
    # By the number that a spreadsheet shows. A row is as long as the headings or, by mistake, longer.
    rows: dict[int, list[object]]

    def __post_init__(self) -> None:
        _refuse_if_long(len(self.rows))

    @classmethod
    def of_frame(cls, frame: Any) -> "Sheet":
        table = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
        return cls(list(frame.columns), dict(enumerate(table, 1)))


def _trimmed(cells: list[str]) -> list[str]:
    """Spreadsheets pad rows, some to 16,384 cells."""
    cells = list(itertools.dropwhile(operator.not_, reversed(cells)))
    return list(itertools.dropwhile(lambda cell: not cell.strip(), cells))[::-1]


def _sheet(rows: Iterable[list[str]], is_header: IsHeader) -> Sheet | None:
    numbered = ((number, cells) for number, cells in enumerate(map(_trimmed, rows), 1) if cells)
    if not (headings := next((cells for _, cells in numbered if is_header(cells)), None)):
        return None
    return Sheet([*headings], {number: [*cells, *[""] * (len(headings) - len(cells))] for number, cells in numbered})


def _csv_rows(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    # Typed by hand, a cell such as `"Bof" dit-il` starts with a quote that is part of its text.
    plain = f'[^"{separator}\n]'
    text = re.sub(f'(?<![^{separator}\n])"{plain}+"{plain}+(?![^{separator}\n])', _quoted, text)
    number = 1
    try:
        for cells in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict):
            yield cells
            number += 1
    except csv.Error:
        if strict:
            raise NotationError("it is not sound CSV: look for a stray quote in row {number}.", number=number) from None


def _quoted(cell: re.Match[str]) -> str:
    words = cell[0].rstrip()
    return words if words.endswith('"') else '"' + words.replace('"', '""') + '"'


def _read_csv(content: bytes, is_header: IsHeader) -> Sheet | None:
    text = re.sub("\r\n?", "\n", decoded(content))

    def headings(separator: str) -> int:
        return len(next(filter(is_header, map(_trimmed, _csv_rows(text, separator, strict=False))), []))

    return _sheet(_csv_rows(text, max(_SEPARATORS, key=headings), strict=True), is_header)


def _cell_text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _read_workbook(content: bytes, is_header: IsHeader) -> Sheet | None:
    import python_calamine as calamine

    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist()) > _MAX_UNPACKED_BYTES:
            raise NotationError("it is over the limit of {limit:,} bytes.", limit=_MAX_UNPACKED_BYTES)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        pages = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names}
    except (zipfile.BadZipFile, calamine.CalamineError):
        raise NotationError("it is not a sound .xlsx or .ods file, or it is locked by a password.") from None
    for name, rows in pages.items():
        if sheet := _sheet((list(map(_cell_text, row)) for row in rows), is_header):
            if others := [other for other in pages if other != name and pages[other]]:
                notify(say("Only the sheet '{name}' is read, not {others}.", name=name, others=", ".join(others)))
            return sheet
    return None


def _read_parquet(content: bytes, is_header: IsHeader) -> Sheet | None:
    import pyarrow as pa
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pa.BufferReader(content))
        _refuse_if_long(file.metadata.num_rows)
        return Sheet.of_frame(file.read().to_pandas()) if is_header(file.schema_arrow.names) else None
    except pa.ArrowException:
        raise NotationError("it is not a sound Parquet file.") from None


_READERS = dict.fromkeys(_WORKBOOKS, _read_workbook) | {".parquet": _read_parquet}


def read_sheet(path: Path, is_header: IsHeader, if_none: ManilleError, content: bytes | None = None) -> Sheet:
    """`if_none` is the cause to give if no row is the headings. An upload brings its own `content`."""
    try:
        content = read_at_most(path, MAX_SHEET_BYTES) if content is None else content
        sheet = _READERS.get(path.suffix.lower(), _read_csv)(content, is_header)
        if sheet is None:
            raise if_none
        if not sheet.rows:
            raise NotationError("There are no rows under the headings.")
    except (OSError, NotationError) as error:
        raise NotationError("Cannot read {path}: {cause}", path=path, cause=cause_of(error)) from None
    return sheet
