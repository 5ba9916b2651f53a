"""Open delimited text: learn its layout from both ends, and cut the rest into chunks."""

import codecs
import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import BinaryIO

from reportgen.errors import ReportgenError
from reportgen.schema import Reading, Skipped
from reportgen.tables import limits
from reportgen.tables.draft import Draft, Request, distinct_names
from reportgen.tables.formats.chunk import LINE_END, Chunk
from reportgen.tables.formats.dialect import (
    encoding_of,
    find_delimiter,
    looks_utf16,
    sample_rows,
    separator,
    split_rows,
)
from reportgen.tables.formats.footer import find_footer
from reportgen.tables.formats.layout import Layout, Row, find_layout
from reportgen.tables.formats.sections import Section, choose_section, inner_lines, may_have_sections, table_number
from reportgen.tables.formats.source import Scratch
from reportgen.tables.schema.cells import Spelling

CHUNK_BYTES = 8 << 20
_SAMPLE_BYTES = 128 << 10
_SAMPLE_ROWS = 300
_SEARCHED_BYTES = 8 << 20  # for several tables; larger files come from programs, which write one


def open_delimited(path: Path, request: Request) -> Draft:
    options = request.options
    with path.open("rb") as file:
        start = file.read(_SAMPLE_BYTES)
    encoding = options.encoding or encoding_of(start if looks_utf16(start) else _whole_lines(start))
    recoded = bool(options.encoding) or encoding.startswith("utf_16")
    if recoded:
        path = _as_utf8(path, encoding, request.scratch)
    with path.open("rb") as file:
        draft = _open(file, path, request)
    return replace(draft, reading=replace(draft.reading, encoding=codecs.lookup(encoding).name))


def _open(file: BinaryIO, path: Path, request: Request) -> Draft:
    size, options = path.stat().st_size, request.options
    spelling = Spelling(missing=frozenset(options.na))
    origin = len(codecs.BOM_UTF8) if file.read(3) == codecs.BOM_UTF8 else 0
    for _ in range(min(options.skip_rows or 0, size)):
        origin = _next_line(file, origin, size)
    head, text, delimiter, rows = _first_rows(file, origin, size, request, spelling)
    layout = find_layout(rows, request, spelling)
    section, number, tables = None, 1, int(not request.repeats or request.repeats.tables > 0)
    if tables and size <= _SEARCHED_BYTES:
        head = _read(file, origin, size)
        below = head[_line_offset(head, layout.start) :].rstrip()
        if len(layout.skipped) > 2 or may_have_sections(below, rows, separator(delimiter), spelling):
            rows = sample_rows(head.decode(encoding_of(head)), delimiter, None)
            section, number, tables = choose_section(rows, request, spelling)
    table_number(options.table or 1, max(tables, 1))
    inner: dict[int, str] = {}
    if section:
        own = list(map(section.own, section.rows))
        layout = find_layout(own[:_SAMPLE_ROWS], request, spelling)
        own = [row for row in own if row.line >= layout.start]
        size = size if section.rows[-1] is rows[-1] else origin + _line_offset(head, section.rows[-1].end)
    start = origin + _line_offset(head, layout.start)
    stop, footer = _without_footer(file, start, size, delimiter, layout, request, section)
    if section:
        own = own[: next((at for at, row in enumerate(own) if footer and row.line + 1 == footer[0].line), None)]
        inner = inner_lines(own, layout.numeric, request, spelling)
        inner |= {row.line: section.inner[row.line] for row in own if row.line in section.inner}

    lines_skipped = options.skip_rows or 0
    above = [row for row in rows if tables == 1 and section and row.line < section.rows[0].line and row.filled]
    found = [*(Skipped("title", row.line + 1) for row in above), *layout.skipped]
    found += [*(Skipped(kind, line + 1) for line, kind in sorted(inner.items())), *footer]
    skipped = [Skipped("title", line + 1) for line in range(min(lines_skipped, 1000))]
    skipped += [Skipped(each.kind, each.line and each.line + lines_skipped) for each in found]
    cut = {each.line for each in found}
    body = [row.cells + [""] * (layout.fields - len(row.cells)) for row in layout.body if row.line + 1 not in cut]
    by_field = list(zip(*body, strict=False)) or [()] * layout.fields
    names, renamed = _names(layout)
    padded = bool(re.search(f'{re.escape(delimiter)} +"', text)) and bool(delimiter.strip(" "))
    spaced = bool(re.search(f" {re.escape(delimiter)}|{re.escape(delimiter)} |^ | \r?$", text, re.MULTILINE))
    spaced |= layout.fields != len(names) or layout.ragged_header
    skip, alone = frozenset(line - layout.start for line in inner), not (section and section.columns)
    chunk = partial(Chunk, path, delimiter, layout.fields, layout.columns, padded, skip=skip, alone=alone)
    # Each chunk has a cost for every column, so a wide table gets larger ones.
    step = size if skip else CHUNK_BYTES * (2 if len(names) > 500 else 1)
    reading = Reading("text", delimiter=delimiter, header=bool(layout.header), padded=spaced, renamed=renamed)
    return Draft(
        names=names,
        parts=[chunk(*span) for span in pairwise(_cuts(file, start, stop, step))],
        sample=lambda column: list(map(str.strip, by_field[column + layout.columns.start])),
        reading=replace(reading, skipped=skipped, units=layout.units, table=number, tables=tables),
        recut=lambda: [chunk(*span) for span in pairwise(_cuts_outside_quotes(path, start, stop, step))],
    )


def _first_rows(
    file: BinaryIO, origin: int, size: int, request: Request, spelling: Spelling
) -> tuple[bytes, str, str, list[Row]]:
    """The start of the file as bytes and as text, its delimiter, and its whole rows."""
    options = request.options
    # A few more lines after the first bytes, so that even a very wide table shows some rows.
    end = min(origin + _SAMPLE_BYTES, size)
    for _ in range(4):
        end = _next_line(file, end, size)
    head = _read(file, origin, end)
    text = head.decode(encoding_of(head))
    if not text.strip():
        after = f" after the {options.skip_rows} lines that --skip-rows skips" if options.skip_rows else ""
        raise ReportgenError(f"The file is empty{after}. Check that it was saved or exported in full.")
    before = request.saved.reading.delimiter if request.saved else None
    delimiter = options.delimiter or find_delimiter(text, spelling, before)
    rows = sample_rows(text, delimiter, _SAMPLE_ROWS)
    if not any(row.filled for row in rows):
        raise limits.long_cell("The first line") if not rows else ReportgenError("It has separators but no values.")
    limits.check_columns(max(len(row.cells) for row in rows))
    return head, text, delimiter, rows[:-1] if end < size and len(rows) > 4 else rows


def _names(layout: Layout) -> tuple[list[str], list[tuple[str, str]]]:
    if not layout.header:
        return distinct_names([f"V{number}" for number in range(1, len(layout.columns) + 1)])
    given = layout.header[layout.columns.start : layout.columns.stop]
    if max(map(len, given)) > limits.CELL_CHARACTERS:
        raise limits.long_cell("The header")
    return distinct_names(given)


def _without_footer(
    file: BinaryIO, start: int, size: int, delimiter: str, layout: Layout, request: Request, section: Section | None
) -> tuple[int, list[Skipped]]:
    whole = size - start <= _SAMPLE_BYTES
    begin = start if whole else _next_line(file, size - _SAMPLE_BYTES, size)
    if begin >= size > start:
        begin = _previous_line(file, start, size)
    tail = _read(file, begin, size)
    try:
        rows: list[Row] = list(split_rows(tail.decode(encoding_of(tail)).rstrip("\x1a"), delimiter, strict=True))
    except csv.Error:
        return size, []  # the full parse says what is wrong, with its line
    footer = find_footer(list(map(section.own, rows)) if section else rows, layout, request, whole)
    if not footer:
        return size - tail.endswith(b"\x1a"), []
    skipped = [Skipped(kind, layout.start + row.line + 1 if whole else None) for kind, row in footer]
    return begin + _line_offset(tail, footer[0][1].line), skipped


def _read(file: BinaryIO, start: int, stop: int) -> bytes:
    file.seek(start)
    return file.read(stop - start)


def _whole_lines(raw: bytes) -> bytes:
    """Without a last character that the end of the sample may have cut in two."""
    return raw if len(raw) < _SAMPLE_BYTES else raw.rstrip(bytes(range(128, 256)))


def _line_offset(raw: bytes, lines: int) -> int:
    ends = [match.end() for match in islice(LINE_END.finditer(raw), lines)]
    return len(raw) if len(ends) < lines else ends[-1] if ends else 0


def _next_line(file: BinaryIO, position: int, size: int) -> int:
    reach = 1 << 12
    while position < size:
        piece = _read(file, position, position + reach + 1)
        if (match := LINE_END.search(piece)) and match.start() < reach:
            return min(position + match.end(), size)
        if reach > limits.LINE_BYTES:
            raise ReportgenError(f"It has a line longer than the limit of {limits.LINE_BYTES >> 20} MB. Is it a table?")
        position, reach = position + reach, reach * 2
    return size


def _previous_line(file: BinaryIO, start: int, size: int) -> int:
    """Where the last line starts. It is known to be long."""
    reach = 4 * _SAMPLE_BYTES
    while (at := _read(file, max(start, size - reach), size).rstrip().rfind(b"\n")) < 0 and size - reach > start:
        reach *= 4
    return max(start, size - reach) + at + 1


def _cuts(file: BinaryIO, start: int, stop: int, step: int) -> Iterator[int]:
    yield start
    while (start := _next_line(file, start + step, stop)) < stop:
        yield start
    yield stop


def _cuts_outside_quotes(path: Path, start: int, stop: int, step: int) -> Iterator[int]:
    with path.open("rb") as file:
        yield start
        while start < stop:
            cut = _next_line(file, start + step, stop)
            quotes = _read(file, start, cut).count(b'"')
            give_up = min(stop, cut + 4 * limits.CELL_CHARACTERS)
            while quotes % 2 and cut < give_up:
                line = _read(file, cut, _next_line(file, cut, stop))
                quotes, cut = quotes + line.count(b'"'), cut + len(line)
            yield (start := cut)


def _as_utf8(path: Path, encoding: str, scratch: Scratch) -> Path:
    copy = scratch.new_path()
    try:
        with path.open(encoding=encoding, newline="") as old, copy.open("w", encoding="utf-8", newline="") as new:
            while piece := old.read(CHUNK_BYTES):
                new.write(piece)
    except UnicodeError:
        raise ReportgenError(f"It is not text in {encoding}. Name the right one with --encoding.") from None
    return copy
