"""What an xlsx file's markup tells before its cells are loaded: their extent, and those merged or hidden."""

import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from reportgen.errors import ReportgenError
from reportgen.tables import limits

_HIDDEN = re.compile(rb'<(?:\w+:)?(?:row|col) [^>]*hidden="(?:1|true)"[^>]*>')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)><(?!/)')


def sheet_markup(path: Path, sheet: str) -> tuple[bool, tuple[int, int]]:
    """Whether the sheet may have merged cells, and how many rows and columns it hides. Only xlsx tells the latter."""
    if not zipfile.is_zipfile(path):
        return True, (0, 0)
    with zipfile.ZipFile(path) as archive:
        if (member := _sheet_member(archive, sheet)) is None:
            return "mimetype" not in archive.namelist(), (0, 0)
        merged, rows, columns = False, 0, 0
        with archive.open(member) as xml:
            while piece := xml.read(1 << 22):
                merged |= b"mergeCell " in piece
                for tag in _HIDDEN.findall(piece) if b' hidden="' in piece else []:
                    span = dict(re.findall(rb'(min|max)="(\d+)"', tag))
                    rows, columns = (
                        rows + (not span),
                        columns + (int(span[b"max"]) - int(span[b"min"]) + 1 if span else 0),
                    )
    return merged, (rows, columns)


def _sheet_member(archive: zipfile.ZipFile, sheet: str) -> str | None:
    try:
        book, links = (
            ElementTree.fromstring(archive.read(f"xl/{x}")) for x in ("workbook.xml", "_rels/workbook.xml.rels")
        )
        entry = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet)
        target = next(link.attrib["Target"] for link in links if link.get("Id") in entry.attrib.values())
        return archive.getinfo(target[1:] if target.startswith("/") else f"xl/{target}").filename
    except (KeyError, StopIteration, ElementTree.ParseError):
        return None


def check_size(path: Path) -> None:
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
            # Each filled cell takes some 25 bytes, so a sheet with more cells than bytes is nearly all empty.
            most = min(max(member.file_size, limits.SPARSE_CELLS), limits.WORKBOOK_CELLS)
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename) and _area(archive, member, most) > most:
                raise ReportgenError(
                    f"A sheet spans more than the limit of {most:,} cells. "
                    "Clear any stray cell far from the table, or save it as CSV."
                )


def _area(archive: zipfile.ZipFile, sheet: zipfile.ZipInfo, most: int) -> int:
    def area(references: list[tuple[bytes, bytes]]) -> tuple[int, int]:
        letters = max((column for column, _ in references), key=lambda name: (len(name), name), default=b"")
        columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
        return columns, max((int(row) for _, row in references), default=0)

    with archive.open(sheet) as xml:
        piece = xml.read(1 << 22)
        columns, rows = area(re.findall(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', piece[:4096]))
        if 0 < columns * rows <= most and sheet.file_size > 1 << 18:
            return columns * rows
        # The stated size may be wrong, and counts cells that are only formatted, so look for those with values.
        columns = rows = 0
        while piece:
            width, height = area(_FILLED_CELL.findall(piece))
            columns, rows, piece = max(columns, width), max(rows, height), xml.read(1 << 22)
    return columns * rows
