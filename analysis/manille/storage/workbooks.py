"""The cells of .xlsx and .ods workbooks.

calamine reads the values. It builds a full grid for a sheet, however few cells are filled, and it knows no merged
cells in .ods, nor any cell's format. So the XML is skimmed first, for how far each sheet reaches, for what is merged
and for how dates are shown.
"""

import collections
import datetime
import functools
import io
import posixpath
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
# The formats that Excel gives to a typed 10-12 and 12-98. A file names them only by their numbers.
_BUILT_IN_FORMATS = {"16": "d-mmm", "17": "mmm-yy"}


class _CellAddress(NamedTuple):
    """A filled cell of a workbook or, with `last_row`, the top left cell of a merged range."""

    sheet: str
    row: int  # from 1, like the column
    column: int
    last_row: int | None = None
    date_fields: tuple[str, ...] = ()  # those that its format shows, in order, such as ("mmm", "yy")


def column_letters(column: int) -> str:
    """A spreadsheet's name for a column, which is counted from 1."""
    before, last = divmod(column - 1, len(ascii_uppercase))
    return (column_letters(before) if before else "") + ascii_uppercase[last]


@functools.cache
def _column_number(letters: str) -> int:
    return sum(
        (ascii_uppercase.index(letter) + 1) * len(ascii_uppercase) ** n for n, letter in enumerate(letters[::-1])
    )


def _part_name(written: str) -> str:
    """The name of a workbook's part in one spelling: case doesn't count, and some programs write backslashes."""
    return written.replace("\\", "/").lower()


def _tags(archive: ZipFile, member: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each opening tag of an XML file, without its prefix, and its attributes. No tree is built."""
    members = {_part_name(name): name for name in archive.namelist()}
    parser, found = expat.ParserCreate(), []
    parser.StartElementHandler = lambda tag, attributes: found.append((tag.rpartition(":")[2], attributes))
    with archive.open(members[_part_name(member)]) as file:
        while block := file.read(io.DEFAULT_BUFFER_SIZE):
            parser.Parse(block)
            yield from found
            found.clear()


def _links(archive: ZipFile, part: str) -> dict[str, str]:
    """The parts that a part of an .xlsx file links to, by the link's id and by its kind, such as `styles`."""
    folder, name = posixpath.split(part)
    return {
        key: posixpath.normpath(posixpath.join(folder, link["Target"].removeprefix(f"{folder}/"))).lstrip("/")
        for tag, link in _tags(archive, posixpath.join(folder, "_rels", f"{name}.rels"))
        if tag == "Relationship"
        for key in (link["Id"], posixpath.basename(link["Type"]))
    }


def _xlsx_date_fields(archive: ZipFile, styles: str) -> dict[str, tuple[str, ...]]:
    """The fields of a date that each style of cell shows, by the style's number."""
    codes, formats = dict(_BUILT_IN_FORMATS), list[str]()
    for tag, attributes in _tags(archive, styles):
        if tag == "numFmt":
            codes[attributes["numFmtId"]] = re.sub(r'\[.*?\]|".*?"', "", attributes["formatCode"].lower())
        elif tag == "cellXfs":
            formats.clear()
        elif tag == "xf":
            formats.append(codes.get(attributes.get("numFmtId", ""), ""))
    return {str(number): tuple(re.findall("d+|m+|y+", code)) for number, code in enumerate(formats)}


def _xlsx_addresses(archive: ZipFile) -> Iterator[_CellAddress]:
    parts = _links(archive, book := _links(archive, "")["officeDocument"])
    date_fields = _xlsx_date_fields(archive, parts["styles"]) if "styles" in parts else {}
    for kind, sheet in _tags(archive, book):
        if kind != "sheet" or sheet.get("state", "visible") != "visible":
            continue
        row, column, style = 0, 0, ""
        for tag, attributes in _tags(archive, next(parts[sheet[key]] for key in sheet if key.endswith(":id"))):
            if tag == "row":
                row, column = int(attributes.get("r", row + 1)), 0
            elif tag == "c":
                cell, style = _XLSX_RANGE.match(attributes.get("r", "")), attributes.get("s", "")
                row, column = (int(cell[2]), _column_number(cell[1])) if cell else (row, column + 1)
            elif tag in ("v", "is"):
                yield _CellAddress(sheet["name"], row, column, None, date_fields.get(style, ()))
            elif tag == "mergeCell" and (cell := _XLSX_RANGE.match(attributes["ref"])) and cell[3]:
                yield _CellAddress(sheet["name"], int(cell[2]), _column_number(cell[1]), int(cell[3]))


def _ods_addresses(archive: ZipFile) -> Iterator[_CellAddress]:
    sheet, row, column, style = "", 0, 0, ""
    date_fields: dict[str | None, tuple[str, ...]] = collections.defaultdict(tuple)
    for tag, attributes in _tags(archive, "content.xml"):
        if tag in ("style", "date-style"):
            style = attributes["style:name"]
            date_fields[style] = date_fields[attributes.get("style:data-style-name")]
        elif tag in ("day", "month", "year"):
            date_fields[style] += ("mmm" if attributes.get("number:textual") == "true" else tag[0],)
        elif tag == "table":
            sheet, row = attributes.get("table:name", ""), 0
        elif tag == "table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag in ("table-cell", "covered-table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if any(key.startswith("office:") for key in attributes):
                yield _CellAddress(sheet, row, column, None, date_fields[attributes.get("table:style-name")])
            if rows := attributes.get("table:number-rows-spanned"):
                yield _CellAddress(sheet, row, column, row + int(rows) - 1)


def _special_cells(archive: ZipFile) -> list[_CellAddress]:
    """Find the cells that are merged, or that show two fields of a date.

    On its way, this refuses a sheet of too many rows, and a cell so far out that the grids would be huge.
    """
    special, rows = [], collections.Counter[str]()
    sizes: dict[str, tuple[int, int]] = {}
    room = _SPARE_CELLS
    for cell in (_ods_addresses if "content.xml" in archive.namelist() else _xlsx_addresses)(archive):
        if cell.last_row or len(cell.date_fields) == 2:
            special.append(cell)
        if cell.last_row:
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
    return special


def _as_typed(date: datetime.date, fields: tuple[str, ...]) -> object:
    """The two numbers that a spreadsheet took for this date, such as `12-98`; or the date, if they cannot be told."""
    numbers = {"d": date.day, "m": date.month, "y": date.year % 100}
    if any(field[0] == "y" for field in fields):
        is_told = date.day == 1
    else:
        # Excel shows a typed 10-12 as 10-Dec in Europe and as 12-Oct in America, and the file doesn't say where.
        is_told = date.day == date.month or all(len(field) <= 2 for field in fields)
    return "-".join(str(numbers[field[0]]) for field in fields) if is_told else date


def _rows(page: Any, special: list[_CellAddress]) -> list[list[str]]:
    """A sheet's cells as text, given its cells that are merged or may be short dates."""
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
    for _, top, column, _, fields in special:
        for row in values[top - 1 : top]:
            if fields and column <= len(row) and isinstance(date := row[column - 1], datetime.date):
                row[column - 1] = _as_typed(date, fields)
    rows = [list(map(_cell_text, row)) if row.count("") < len(row) else [] for row in values]
    for _, top, column, last_row, _ in special:
        for row in rows[top : last_row or top]:
            # A row that has nothing of its own stays empty.
            if column <= min(len(row), len(rows[top - 1])):
                row[column - 1] = rows[top - 1][column - 1]
    return rows


def _cell_text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def workbook_rows(content: bytes) -> dict[str, list[list[str]] | None]:
    """Read each sheet's rows, by its name; a hidden one has None. A merged cell's value stands in each of its rows."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    try:
        archive = ZipFile(io.BytesIO(content))
        refuse_if_large(sum(member.file_size for member in archive.infolist()), _MAX_UNPACKED_BYTES)
        special, book = _special_cells(archive), CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = {page.name: page.visible == SheetVisibleEnum.Visible for page in book.sheets_metadata}
        sheet = functools.partial(book.get_sheet_by_name, load_merged_cells=False)
        return {
            name: _rows(sheet(name), [cell for cell in special if cell.sheet == name]) if shown[name] else None
            for name in shown
        }
    except ManilleError:
        raise
    except Exception:
        # ZIP, zlib, XML and calamine each have errors of their own for a damaged file.
        raise NotationError("it is not a sound .xlsx or .ods file, or it is locked by a password.") from None
