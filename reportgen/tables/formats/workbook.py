"""Open the sheet of an xlsx, xls or ods workbook that holds the table."""

import csv
import datetime
import re
import zipfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from reportgen.errors import ReportgenError
from reportgen.tables.draft import Draft, Request
from reportgen.tables.formats.delimited import open_delimited
from reportgen.tables.formats.xlsx import check_size, sheet_markup
from reportgen.tables.schema.cells import Spelling, kind_of
from reportgen.tables.storage.block import number_text
from reportgen.wording import suggestion

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def open_workbook(path: Path, request: Request) -> Draft:
    try:
        if zipfile.is_zipfile(path):
            check_size(path)
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        before = request.saved.reading.sheet if request.saved else None
        sheet = _choose_sheet(book, request.options.sheet or (before if before in book.sheet_names else None))
        merged, hidden = sheet_markup(path, sheet)
        fills = merged and (not request.repeats or request.repeats.filled_down > 0)
        cells = book.get_sheet_by_name(sheet, load_merged_cells=fills)
        # With its empty margins, so that line numbers in messages are the sheet's row numbers.
        rows = cells.to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ReportgenError(
            f"It is not a workbook that can be read ({error}). Save it again as xlsx or CSV, without a password."
        ) from None
    if not rows:
        raise ReportgenError(f"Sheet {sheet!r} is empty. Choose another with --sheet.")
    filled = _fill_down(rows, cells.merged_cell_ranges or []) if fills else 0
    draft = open_grid(rows, request)
    others = [name for name in book.sheet_names if name != sheet]
    reading = replace(draft.reading, format="workbook", sheet=sheet, other_sheets=others)
    return replace(draft, reading=replace(reading, filled_down=filled, hidden=hidden))


def _fill_down(rows: list[list[Any]], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> int:
    """A cell that is merged over rows of numbers holds for each of them. Returns how many that filled."""
    filled = 0
    for (top, column), (bottom, _) in ranges:
        spanned = [row for row in rows[top : bottom + 1] if any(isinstance(cell, int | float) for cell in row)]
        for row in spanned[1:] if column < len(rows[0]) else []:
            row[column], filled = rows[top][column], filled + 1
    return filled


def open_grid(rows: Iterable[Iterable[object]], request: Request) -> Draft:
    """Rows of Python values, read as text so that every layout and spelling rule applies to them too."""
    path = request.scratch.new_path()
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        csv.writer(file).writerows(map(_cell_text, row) for row in rows)
    draft = open_delimited(path, request.overriding(delimiter=",", encoding=None))
    return replace(draft, reading=replace(draft.reading, delimiter=None, encoding=None))


def _cell_text(value: object) -> str:
    if isinstance(value, datetime.timedelta):
        value = value.total_seconds()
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
