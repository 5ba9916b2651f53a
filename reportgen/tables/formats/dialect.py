"""Bytes of delimited text -> rows of cells: the encoding, the delimiter and the quoting."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from reportgen.errors import ReportgenError
from reportgen.tables.formats.layout import Row, usual_width
from reportgen.tables.schema.cells import Spelling, kind_of

SPACES = " "
# Columns set apart by two or more spaces, so that cells may hold single ones.
WIDE_SPACES = "  "
_CANDIDATES = (",", "\t", ";", "|", WIDE_SPACES, SPACES)
_ENCODINGS = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252")
_GAPS = {SPACES: r"[ \t]+", WIDE_SPACES: r"[ \t]{2,}|\t"}


def looks_utf16(raw: bytes) -> bool:
    """Any even number of bytes is valid UTF-16, but in a real table every digit brings a zero byte."""
    return raw.count(b"\0", 0, 1 << 16) > min(len(raw), 1 << 16) / 20


def encoding_of(raw: bytes) -> str:
    wide = looks_utf16(raw)
    if raw.isascii() and not wide:
        return "utf_8"
    from charset_normalizer import from_bytes

    allowed = [name for name in _ENCODINGS if name.startswith("utf_16") == wide]
    matches = from_bytes(raw, cp_isolation=allowed, threshold=100, preemptive_behaviour=False)
    names = {name for match in matches for name in match.could_be_from_charset}
    if not names:
        raise ReportgenError("It is not text in UTF-8, UTF-16 or Windows-1252. If it is text, name its --encoding.")
    # Any bytes are valid Windows-1252, but its languages have their accents among plain letters, not in runs.
    if "utf_8" not in names and not wide and _in_runs(raw):
        raise ReportgenError(
            "Its text is not in UTF-8 or Windows-1252. Name its encoding, as in --encoding cp1251 for Cyrillic, "
            "gbk for Chinese or shift_jis for Japanese."
        )
    return "utf_8" if "utf_8" in names else matches[0].encoding


def _in_runs(raw: bytes) -> bool:
    lengths = list(map(len, re.findall(rb"[\x80-\xff]+", raw)))
    return 2 * sum(length for length in lengths if length >= 4) > sum(lengths)


def separator(delimiter: str) -> str:
    """The character between cells once `plain_delimiters` has run."""
    return "\t" if delimiter in _GAPS else delimiter


def plain_delimiters(text: str, delimiter: str) -> str:
    """Text in which runs of spaces between columns have become tabs."""
    if delimiter not in _GAPS:
        return text
    lines = re.split(r"(\r\n|\r|\n)", text)
    text = "".join(line.strip(" \t") for line in lines)
    return re.sub(rf'("[^"]*")|{_GAPS[delimiter]}', lambda match: match[1] or "\t", text)


def split_rows(text: str, delimiter: str, strict: bool = False) -> Iterator[Row]:
    lines = io.StringIO(plain_delimiters(text, delimiter), newline="")
    reader = csv.reader(lines, delimiter=separator(delimiter), skipinitialspace=True, strict=strict)
    line = 0
    for cells in reader:
        yield Row(cells, line, reader.line_num)
        line = reader.line_num


def sample_rows(text: str, delimiter: str, most: int | None) -> list[Row]:
    """The first rows, up to any that cannot be read. The full parse reports that one."""
    rows: list[Row] = []
    try:
        rows.extend(islice(split_rows(text, delimiter), most))
    except csv.Error:
        return rows
    return rows


def find_delimiter(text: str, spelling: Spelling, before: str | None) -> str:
    """The delimiter that gives rows of one width, and the most cells that make sense."""

    def merit(delimiter: str) -> float:
        rows = [row for row in sample_rows(text, delimiter, 150) if row.filled]
        plain = [row for row in rows if not row.cell(0).startswith(("#", "!"))]
        rows = plain if len(plain) > 1 else rows
        width = usual_width(rows)
        fitting = [row for row in rows if len(row.cells) == width]
        if width == 1:
            return 0
        cells = [cell for row in fitting[-20:] for cell in row.cells[:30]]
        kinds = [kind_of(cell, spelling) for cell in cells]
        # Text that holds a delimiter, or several numbers, is likely a row that was not split.
        unsplit = sum(
            kind == "text" and bool(re.search(r"[;\t|]|\d,[-\d]|,$|\d\s+-?\d", cell))
            for cell, kind in zip(cells, kinds, strict=True)
        )
        has_numbers = "number" in kinds
        return len(fitting) / len(rows) * (1 - unsplit / len(cells)) ** 2 * (1 if has_numbers else 0.3)

    present = [delimiter for delimiter in _CANDIDATES if delimiter in text]
    if len(present) <= 1:
        return present[0] if present else ","
    merits = {delimiter: merit(delimiter) for delimiter in present}
    # Spaces are in most text, and commas in many numbers, so the rarer marks win a near tie, and an earlier
    # file's wins over all.
    favour = {"\t": 1.3, ";": 1.3, "|": 1.3, ",": 1.0, WIDE_SPACES: 0.8, SPACES: 0.8, before: 1.5}
    return max(present, key=lambda delimiter: merits[delimiter] * favour[delimiter])
