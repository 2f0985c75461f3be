"""The cells of .xlsx and .ods workbooks.

calamine reads the values. It builds a full grid for a sheet, however few cells are filled, and it knows no merged
cells in .ods. So the XML is skimmed first, for how far each sheet reaches and for what is merged.
"""

import collections
import functools
import io
import re
from collections.abc import Iterator
from string import ascii_uppercase
from typing import Any, NamedTuple
from xml.parsers import expat
from zipfile import ZipFile

from manille.storage.files import MAX_TITLE_ROWS, refuse_if_large, refuse_if_long
from manille.text.errors import ManilleError, NotationError

_MAX_UNPACKED_BYTES = 200_000_000
# The grids may hold so many cells for each one that is filled, and some to spare.
_CELLS_FOR_EACH_FILLED, _SPARE_CELLS = 50, 500_000
_XLSX_RANGE = re.compile("([A-Z]{1,3})([0-9]+)(?::[A-Z]+([0-9]+))?")


class _CellAddress(NamedTuple):
    """A filled cell of a workbook or, with `last_row`, the top left cell of a merged range."""

    sheet: str
    row: int  # from 1, like the column
    column: int
    last_row: int | None = None


def column_letters(column: int) -> str:
    before, last = divmod(column - 1, len(ascii_uppercase))
    return (column_letters(before) if before else "") + ascii_uppercase[last]


@functools.cache
def _column_number(letters: str) -> int:
    return sum(
        (ascii_uppercase.index(letter) + 1) * len(ascii_uppercase) ** n for n, letter in enumerate(letters[::-1])
    )


def _tags(archive: ZipFile, member: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each opening tag of an XML file, without its prefix, and its attributes. No tree is built."""
    parser, found = expat.ParserCreate(), []
    parser.StartElementHandler = lambda tag, attributes: found.append((tag.rpartition(":")[2], attributes))
    with archive.open(member) as file:
        while block := file.read(io.DEFAULT_BUFFER_SIZE):
            parser.Parse(block)
            yield from found
            found.clear()


def _xlsx_addresses(archive: ZipFile) -> Iterator[_CellAddress]:
    members = {link.get("Id"): link.get("Target", "") for _, link in _tags(archive, "xl/_rels/workbook.xml.rels")}
    for kind, sheet in _tags(archive, "xl/workbook.xml"):
        if kind != "sheet" or sheet.get("state", "visible") != "visible":
            continue
        member, row, column = next(members[sheet[key]] for key in sheet if key.endswith(":id")), 0, 0
        for tag, attributes in _tags(archive, "xl/" + member.lstrip("/").removeprefix("xl/")):
            if tag == "row":
                row, column = int(attributes.get("r", row + 1)), 0
            elif tag == "c":
                cell = _XLSX_RANGE.match(attributes.get("r", ""))
                row, column = (int(cell[2]), _column_number(cell[1])) if cell else (row, column + 1)
            elif tag in ("v", "is"):
                yield _CellAddress(sheet["name"], row, column)
            elif tag == "mergeCell" and (cell := _XLSX_RANGE.match(attributes["ref"])) and cell[3]:
                yield _CellAddress(sheet["name"], int(cell[2]), _column_number(cell[1]), int(cell[3]))


def _ods_addresses(archive: ZipFile) -> Iterator[_CellAddress]:
    sheet, row, column = "", 0, 0
    for tag, attributes in _tags(archive, "content.xml"):
        if tag == "table":
            sheet, row = attributes.get("table:name", ""), 0
        elif tag == "table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag in ("table-cell", "covered-table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if any(key.startswith("office:") for key in attributes):
                yield _CellAddress(sheet, row, column)
            if rows := attributes.get("table:number-rows-spanned"):
                yield _CellAddress(sheet, row, column, row + int(rows) - 1)


def _merged_cells(archive: ZipFile) -> list[_CellAddress]:
    """On its way, this refuses a sheet of too many rows, and a cell so far out that the grids would be huge."""
    merged, rows = [], collections.Counter[str]()
    sizes: dict[str, tuple[int, int]] = {}
    room = _SPARE_CELLS
    for cell in (_ods_addresses if "content.xml" in archive.namelist() else _xlsx_addresses)(archive):
        if cell.last_row:
            merged.append(cell)
            continue
        height, width = sizes.get(cell.sheet, (0, 0))
        sizes[cell.sheet] = new_height, new_width = max(height, cell.row), max(width, cell.column)
        rows[cell.sheet] += cell.row > height
        refuse_if_long(rows[cell.sheet] - MAX_TITLE_ROWS)
        if (room := room + _CELLS_FOR_EACH_FILLED - (new_height * new_width - height * width)) < 0:
            raise NotationError(
                "the cell {cell} of the sheet '{name}' lies far from all others. Delete it.",
                cell=f"{column_letters(cell.column)}{cell.row}",
                name=cell.sheet,
            )
    return merged


def _rows(page: Any, merged: list[_CellAddress]) -> list[list[str]]:
    try:
        values = page.to_python(skip_empty_area=False)
    except BaseException as error:
        # A panic in calamine's Rust has no class that could be imported.
        if type(error).__name__ not in ("OverflowError", "PanicException"):
            raise
        raise NotationError(
            "the sheet '{name}' has a cell formatted as a time or a date, whose number is too large for one.",
            name=page.name,
        ) from None
    rows = [list(map(_cell_text, row)) if row.count("") < len(row) else [] for row in values]
    for _, top, column, last_row in (cell for cell in merged if cell.sheet == page.name):
        for row in rows[top:last_row]:
            # A row that has nothing of its own stays empty.
            if column <= min(len(row), len(rows[top - 1])):
                row[column - 1] = rows[top - 1][column - 1]
    return rows


def _cell_text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def workbook_rows(content: bytes) -> dict[str, list[list[str]] | None]:
    """Each sheet's rows by its name, or None for a hidden one. A merged cell's value stands in each of its rows."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    try:
        archive = ZipFile(io.BytesIO(content))
        refuse_if_large(sum(member.file_size for member in archive.infolist()), _MAX_UNPACKED_BYTES)
        merged, book = _merged_cells(archive), CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = {page.name: page.visible == SheetVisibleEnum.Visible for page in book.sheets_metadata}
        sheet = functools.partial(book.get_sheet_by_name, load_merged_cells=False)
        return {name: _rows(sheet(name), merged) if shown[name] else None for name in shown}
    except ManilleError:
        raise
    except Exception:
        # ZIP, zlib, XML and calamine each have errors of their own for a damaged file.
        raise NotationError("it is not a sound .xlsx or .ods file, or it is locked by a password.") from None
