"""Open the sheet of an xlsx, xls or ods workbook that holds the table."""

import csv
import datetime
import re
import zipfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from reportgen.errors import ReportgenError
from reportgen.tables import limits
from reportgen.tables.draft import Draft, Request
from reportgen.tables.formats.delimited import open_delimited
from reportgen.tables.schema.cells import Spelling, kind_of
from reportgen.tables.storage.block import number_text
from reportgen.wording import suggestion

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)><(?!/)')


def open_workbook(path: Path, request: Request) -> Draft:
    try:
        if zipfile.is_zipfile(path):
            _check_size(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        before = request.saved.reading.sheet if request.saved else None
        sheet = _choose_sheet(book, request.options.sheet or (before if before in book.sheet_names else None))
        # With its empty margins, so that line numbers in messages are the sheet's row numbers.
        rows = book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ReportgenError(
            f"It is not a workbook that can be read ({error}). Save it again as xlsx or CSV, without a password."
        ) from None
    if not rows:
        raise ReportgenError(f"Sheet {sheet!r} is empty. Choose another with --sheet.")
    draft = open_grid(rows, request)
    others = [name for name in book.sheet_names if name != sheet]
    return replace(draft, reading=replace(draft.reading, format="workbook", sheet=sheet, other_sheets=others))


def open_grid(rows: Iterable[Iterable[object]], request: Request) -> Draft:
    """Rows of Python values, read as text so that every layout and spelling rule applies to them too."""
    path = request.scratch.new_path()
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        csv.writer(file).writerows(map(_cell_text, row) for row in rows)
    draft = open_delimited(path, request.overriding(delimiter=",", encoding=None))
    return replace(draft, reading=replace(draft.reading, delimiter=None, encoding=None))


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        text = number_text(value)
        # A stored 1.234 is no thousand, whatever the text cells' decimal mark.
        return text + "0" if _LIKE_THOUSANDS.fullmatch(text) else text
    if isinstance(value, datetime.datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value).replace("\0", "")


def _choose_sheet(book: CalamineWorkbook, wanted: str | None) -> str:
    names = book.sheet_names
    if wanted in names:
        return str(wanted)
    if wanted is not None:
        if wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            return names[int(wanted) - 1]
        raise ReportgenError(f"It has no sheet {wanted!r}. {suggestion(wanted, names)}")
    visible = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ] or names
    if len(visible) == 1:
        return visible[0]

    def numbers_in(name: str) -> float:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        top = sheet.to_python(nrows=100)
        count = sum(kind_of(_cell_text(cell), Spelling()) == "number" for row in top for cell in row[:100])
        return count * sheet.height / max(len(top), 1) * max(sheet.width / 100, 1)

    return max(visible, key=numbers_in)


def _check_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        size = sum(member.file_size for member in members)
        if size > limits.WORKBOOK_BYTES:
            raise ReportgenError(
                f"It unpacks to {size >> 20:,} MB, past the limit of {limits.WORKBOOK_BYTES >> 20:,} MB. "
                "Save it as CSV."
            )
        # A sheet is loaded as a full grid, so one far-off cell could take all the memory there is.
        for member in members:
            if (
                re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename)
                and _area(archive, member) > limits.WORKBOOK_CELLS
            ):
                raise ReportgenError(
                    f"A sheet spans more than the limit of {limits.WORKBOOK_CELLS:,} cells. "
                    "Clear any stray cell far from the table, or save it as CSV."
                )


def _area(archive: zipfile.ZipFile, sheet: zipfile.ZipInfo) -> int:
    def area(references: list[tuple[bytes, bytes]]) -> tuple[int, int]:
        letters = max((column for column, _ in references), key=lambda name: (len(name), name), default=b"")
        columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
        return columns, max((int(row) for _, row in references), default=0)

    with archive.open(sheet) as xml:
        piece = xml.read(1 << 22)
        columns, rows = area(re.findall(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', piece[:4096]))
        if 0 < columns * rows <= limits.WORKBOOK_CELLS:
            return columns * rows
        # The stated size counts cells that are only formatted, so look for those with values.
        columns = rows = 0
        while piece:
            width, height = area(_FILLED_CELL.findall(piece))
            columns, rows, piece = max(columns, width), max(rows, height), xml.read(1 << 22)
    return columns * rows
