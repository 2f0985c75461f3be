"""Tables as people type them and spreadsheets save them: CSV, .xlsx and .ods; and Parquet."""

import csv
import io
import itertools
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from manille.storage.files import MAX_ROWS, MAX_TITLE_ROWS, decoded, refuse_if_long
from manille.storage.workbooks import workbook_rows
from manille.text.errors import NotationError

# How each kind of file starts. An old .xls and a locked .xlsx start alike.
_ZIP, _PARQUET, _XLS = b"PK\3\4", b"PAR1", b"\xd0\xcf\x11\xe0"
# The semicolon comes first: in a file of one column, it leaves a hand written with commas whole.
_SEPARATORS = ";,\t|"

# Whether a row is the headings. Rows above them are titles.
IsHeader = Callable[[Sequence[str]], bool]
# The number that a spreadsheet shows beside a row; as `3 (Monday)` where several sheets are read together.
RowLabel = int | str


@dataclass(frozen=True)
class Sheet:
    """A user's table, from a file or a DataFrame: its headings and its rows of cells, not yet interpreted."""

    headings: list[str]
    rows: dict[RowLabel, list[object]]  # each as long as the headings, or longer if it has cells beyond them
    names: tuple[str, ...] = ()  # of the workbook's sheets that it comes from

    def __post_init__(self) -> None:
        refuse_if_long(len(self.rows))

    @classmethod
    def of_frame(cls, frame: Any) -> "Sheet":
        refuse_if_long(len(frame))
        table = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
        return cls(list(map(str, frame.columns)), dict(enumerate(table, 1)))


def _filled_rows(rows: Iterable[list[str]]) -> Iterator[tuple[int, list[str]]]:
    """Each row that isn't blank, with its number. Its blank end is cut off: some are padded to 16,384 cells."""
    for number, cells in enumerate(rows, 1):
        if "".join(cells).strip():
            backwards = itertools.dropwhile(operator.not_, reversed(cells))
            yield number, list(itertools.dropwhile(lambda cell: not cell.strip(), backwards))[::-1]


def _headings(rows: Iterator[tuple[int, list[str]]], is_header: IsHeader) -> list[str]:
    """Skip the titles, and return the headings; or nothing, if they don't come in time."""
    return next((cells for _, cells in itertools.islice(rows, MAX_TITLE_ROWS + 1) if is_header(cells)), [])


def _sheet(rows: Iterable[list[str]], is_header: IsHeader, *names: str) -> Sheet:
    """The table in these rows, from its headings on.

    If none are found, it has no headings, and one row if the search for them stopped before the end.
    """
    width = len(headings := _headings(filled := _filled_rows(rows), is_header))
    within_limit = itertools.islice(filled, MAX_ROWS + 1 if headings else 1)
    return Sheet(headings, {number: [*row, *[""] * (width - len(row))] for number, row in within_limit}, names)


def _csv_rows(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    """Each row's cells. Faulty CSV is refused if `strict`, and else only ends the rows."""
    # Typed by hand, a cell such as `"Bof" dit-il` starts with a quote that is part of its text.
    plain = f'[^"{separator}\n]'
    opens_with_quote = re.compile(f'(?<![^{separator}\n])"{plain}+"{plain}+(?![^{separator}\n])')
    typed = io.StringIO(text, newline=None)
    lines = (opens_with_quote.sub(_quoted_whole, line) if '"' in line else line for line in typed)
    number = 1
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
            yield cells
            number += 1
    except csv.Error:
        if strict:
            raise NotationError("it is not sound CSV: look for a stray quote in row {number}.", number=number) from None


def _quoted_whole(cell: re.Match[str]) -> str:
    words = cell[0].rstrip()
    return words if words.endswith('"') else '"' + words.replace('"', '""') + '"'


def _read_csv(content: bytes, is_header: IsHeader) -> Sheet:
    """Read CSV by the separator that gives the most headings."""
    text = decoded(content)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))

    def width(separator: str) -> int:
        return len(_headings(_filled_rows(_csv_rows(text, separator, strict=False)), is_header))

    return _sheet(_csv_rows(text, max(_SEPARATORS, key=width), strict=True), is_header)


def _read_parquet(content: bytes, is_header: IsHeader) -> Sheet:
    import pyarrow as pa
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pa.BufferReader(content))
        refuse_if_long(file.metadata.num_rows)
        return Sheet.of_frame(file.read().to_pandas()) if is_header(file.schema_arrow.names) else Sheet([], {})
    except pa.ArrowException:
        raise NotationError("it is not a sound Parquet file.") from None


def sheets_in(content: bytes, is_header: IsHeader) -> dict[str, Sheet]:
    """Read a file's sheets, by name. Only a workbook's have names, and a hidden one comes out empty."""
    if content.startswith(_XLS):
        raise NotationError("it is an old .xls workbook, or is locked by a password. Save it as .xlsx, without one.")
    if content.startswith(_ZIP):
        pages = workbook_rows(content).items()
        return {name: _sheet(rows or [], is_header, name) for name, rows in pages if rows is None or any(rows)}
    return {"": (_read_parquet if content.startswith(_PARQUET) else _read_csv)(content, is_header)}
