"""Where the table is among a file's lines: its header, and the titles and units beside that."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from reportgen.arrays import Floats, Mask
from reportgen.schema import Reading, Skipped
from reportgen.tables.draft import Request
from reportgen.tables.schema.cells import NO_READING, UNIT, Spelling, kind_of, read_cell

_EVIDENCE_COLUMNS = 200
_MOST_SUBHEADERS = 2
_LIMIT_NAME = re.compile(r"(?i).*\b(?:limits?|l?lo[dq]|mdl|guideline|threshold)\b.*")
_YEARS_APART = 40  # the columns of one table are seldom further
_LABEL_NAME = re.compile(r"id|name|label|country|region|state|city|sample|gene|species|class|group|date", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    cells: list[str]
    line: int  # lines before it
    end: int  # lines up to its end

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


@dataclass(frozen=True)
class Layout:
    header: list[str] | None
    start: int  # lines before the data
    fields: int  # in a data row, counting those that a trailing separator makes
    columns: range  # the fields that belong to the table
    numeric: list[int]  # some of the fields that hold numbers
    body: list[Row]
    skipped: list[Skipped]
    units: list[str]
    ragged_header: bool  # it has not one cell for each field


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def find_layout(all_rows: list[Row], request: Request, spelling: Spelling) -> Layout:
    options, saved = request.options, request.saved
    rows = [row for row in all_rows if any(map(str.strip, row.cells))]
    probed = range(min(usual_width(rows), _EVIDENCE_COLUMNS))
    kinds = [[kind_of(row.cell(column), spelling) for column in probed] for row in rows]
    counts = [row.count("number") for row in kinds]
    typical = median([count for count in counts if count] or [math.inf])
    full = [i for i, count in enumerate(counts) if count > typical / 2]
    dense = [i for i in full if not _is_comment(rows[i])]
    if 2 * len(dense) < len(full) and not (dense and dense[0] > full[-len(dense) - 1]):
        dense = full  # the labels start with #
    # The first such row may be a header of years, so it does not vote.
    voters = [[kinds[i][column] for i in dense[1:] or dense] for column in probed]
    numeric = [column for column in probed if voters[column].count("number") > voters[column].count("text")]

    header_wanted = saved.reading.header if saved and options.header is None else options.header
    saved_names = saved.types.keys() if saved and options.header is not False else {}.keys()
    known = (i for i, row in enumerate(rows) if saved_names and 2 * len(saved_names & row.filled) > len(saved_names))
    at = 0 if options.header and options.skip_rows is not None else next(known, None)
    if at is None and header_wanted is not False:
        at = _find_header(rows, kinds, dense, numeric, spelling)
        if at is None and header_wanted:
            at = dense[0]
    first = at + 1 if at is not None else _first_data_row(rows, counts, dense)
    skipped = [Skipped("title", row.line + 1) for row in rows[: first if at is None else at]]
    units: list[str] = []
    subheaders = []
    before = saved.reading if saved and (request.every_row or saved.reading.units is not None) else None
    while at is not None and first < len(rows) - 1 and not options.transpose:
        row, below = rows[first], [rows[i] for i in dense if i > first]
        if _is_comment(row) and first not in full:
            skipped.append(Skipped("note", row.line + 1))
        elif _holds_units(row, kinds[first], numeric, below, before):
            skipped.append(Skipped("units", row.line + 1))
            units += map(row.cell, numeric)
        elif request.may_skip("subheader") and _describes_columns(row, below, numeric, spelling):
            skipped.append(Skipped("subheader", row.line + 1))
            subheaders.append(row)
        else:
            break
        first += 1
    body = rows[first:]
    fields = usual_width([rows[i] for i in dense if i >= first] or body or rows)
    header = None
    if at is not None:
        names = rows[at].cells
        if second := _second_header(rows, at, first):
            other, names = second
            skipped = [each for each in skipped if each.line != other.line + 1]
        for row in subheaders:
            names = [name if name.strip() else row.cell(column) for column, name in enumerate(names)]
        header = _aligned_header(names, body, fields)
        fields = len(header)
    start = rows[first - 1].end if request.every_row and first else body[0].line if body else rows[-1].end
    # With no names to go by, a dead first sensor must not shift the others.
    columns = range(fields) if saved and fields == len(saved.types) else _used_columns(header, body, fields)
    ragged = at is not None and len(rows[at].cells) != fields
    return Layout(header, start, fields, columns, numeric, body, skipped, sorted(set(units)), ragged)


def _is_comment(row: Row) -> bool:
    return bool(re.match(r"#(?:\s|#|$)|//", row.cell(0))) and (len(row.cell(0)) > 1 or len(row.filled) == 1)


def _find_header(
    rows: list[Row], kinds: list[list[str]], dense: list[int], numeric: list[int], spelling: Spelling
) -> int | None:
    if not numeric:
        width = usual_width(rows)
        return next((i for i, row in enumerate(rows) if 2 * len(row.filled) > width), 0)
    width = usual_width([rows[i] for i in dense])

    def merit(i: int) -> tuple[float, ...]:
        names = [name for column in numeric if (name := rows[i].cell(column))]
        units = sum(bool(UNIT.fullmatch(name)) for name in names) > len(names) / 2 and i != candidates[0]
        fits = abs(len(rows[i].cells) - width) <= 1
        # A blank or lone line parts a preamble from the table; within the table's own rows, names come first.
        gaps = sum(rows[j].line > rows[j - 1].end or len(rows[j - 1].filled) == 1 for j in range(1, i + 1))
        worded = "number" not in (kinds[i][column] for column in numeric)
        return fits, not units, not rows[i].cell(0).startswith(("# ", "!")), len(set(names)), gaps, worded, -i

    def named(i: int) -> float:
        return sum(bool(rows[i].cell(column)) for column in numeric) / len(numeric)

    def short_by_one(i: int) -> bool:
        return len(rows[i].filled) == len(rows[i].cells) == width - 1 > 1

    def could_be_header(i: int) -> bool:
        if short_by_one(i):
            return "text" in kinds[i]
        return named(i) > 0.5 and any(kinds[i][column] == "text" for column in numeric)

    candidates = list(filter(could_be_header, range(dense[0])))
    best = max(candidates, key=merit, default=None)
    if best is not None and (named(best) > 0.7 or short_by_one(best)) and merit(best)[0]:
        return best
    if reads_as_names(rows[dense[0]], [rows[i] for i in dense[1:]], numeric, spelling):
        return dense[0]
    return best


def reads_as_names(row: Row, below: list[Row], numeric: list[int], spelling: Spelling) -> bool:
    """Whether a first row that holds numbers is a header all the same: years, wavelengths, or some of each."""
    if not below:
        return False
    top, rest = _values([row], numeric, spelling)[0], _values(below, numeric, spelling)
    words = np.array([kind_of(row.cell(column), spelling) == "text" for column in numeric])
    whole_above_decimals, years, outside = _contrasts(top, rest)
    steps = np.diff(top[~np.isnan(top)])
    in_order = len(steps) > 0 and bool((steps > 0).all() or (steps < 0).all())
    if (words | years | (outside & (whole_above_decimals | in_order))).mean() > 0.5:
        return True
    if in_order and len(steps) >= 3 and whole_above_decimals.all():
        return True
    even = len(steps) >= 2 and in_order and np.allclose(steps, steps[0])
    if even and (len(steps) >= 4 or top[0] == 0 or whole_above_decimals.all()) and not _has_even_steps(rest):
        return True
    labels = [column for column in range(min(len(row.cells), 5)) if column not in numeric]
    if any(_LABEL_NAME.fullmatch(row.cell(column)) for column in labels):
        return all(other.cell(column) != row.cell(column) for other in below for column in labels if row.cell(column))
    blank_corner = 0 in labels and not row.cell(0) and all(other.cell(0) for other in below)
    return (blank_corner or len(row.cells) == len(below[0].cells) - 1) and (in_order or bool(words.any()))


def _values(rows: list[Row], numeric: list[int], spelling: Spelling) -> Floats:
    return np.array([[read_cell(row.cell(column), spelling).value for column in numeric] for row in rows[:50]])


def _contrasts(top: Floats, rest: Floats) -> tuple[Mask, Mask, Mask]:
    """Where the top cell is whole above decimals, a year above other numbers, and far from them."""
    low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
    whole, reach = top % 1 == 0, (high - low) * (1 + 10 / len(rest))
    years = whole & (top >= 1800) & (top <= 2100) & ~((low >= 1800) & (high <= 2100))
    return (
        whole & ((rest % 1 > 0).mean(axis=0) > 0.7),
        years,
        (top < low - reach) | (top > high + reach) | (np.abs(top) < low / 10),
    )


def _describes_columns(row: Row, below: list[Row], numeric: list[int], spelling: Spelling) -> bool:
    """Whether a row of numbers under the header holds each column's number, year, limit or code."""
    if len(below) < 3 or len(numeric) < 2:
        return False
    below = below[min(len(below) - 3, _MOST_SUBHEADERS) :]  # the next ones may be such rows too
    top, rest = _values([row], numeric, spelling)[0], _values(below, numeric, spelling)
    whole_above_decimals, years, outside = _contrasts(top, rest)
    unlike, label, others = whole_above_decimals | outside, row.cell(0), [other.cell(0) for other in below]
    if (years & unlike).mean() > 0.5 and np.ptp(top[years]) <= _YEARS_APART:
        return True
    numbered = len(top) > 2 and (np.diff(np.abs(top)) == 1).all() and abs(top[0]) <= numeric[0] + 1
    numbered = numbered and (0 in numeric or not any(map(str.isalpha, label)))
    among_dates = label[:1].isalpha() and all(other[:1].isdecimal() for other in others)
    is_caption = label.endswith(":") and not any(other.endswith(":") for other in others)
    return bool((numbered or among_dates or is_caption or _LIMIT_NAME.fullmatch(label)) and unlike.mean() > 0.5)


def _has_even_steps(rows: Floats) -> bool:
    return bool((np.abs(np.diff(rows, n=2, axis=1)) < 1e-9).all(axis=1).mean() > 0.1)


def _first_data_row(rows: list[Row], counts: list[int], dense: list[int]) -> int:
    """With no header, only lines that could not be rows of the table are titles."""
    width = usual_width(rows)
    for i, row in enumerate(rows[: dense[0] if dense else 0]):
        if not _is_comment(row) and len(row.cells) == width and (counts[i] or len(row.filled) > 1):
            return i
    return dense[0] if dense else 0


def _holds_units(row: Row, kinds: list[str], numeric: list[int], below: list[Row], before: Reading | None) -> bool:
    among = [kinds[column] for column in numeric]
    if "number" in among or "text" not in among:
        return False
    words = [row.cell(column) for column in numeric if kinds[column] == "text"]
    if all(UNIT.fullmatch(word) for word in words):
        return True
    if before and (before.units is not None or not before.count("units")):
        return set(words) <= set(before.units or ())
    recurring = {other.cell(column) for other in below for column in numeric}
    if all(word in recurring or NO_READING.fullmatch(word) for word in words):
        return False
    # "failed, failed, failed" beside a label is a row with no readings.
    labelled = any(kind == "text" for column, kind in enumerate(kinds) if column not in numeric)
    return 2 * len(words) >= len(numeric) and not (labelled and len(set(words)) == 1)


def _second_header(rows: list[Row], at: int, first: int) -> tuple[Row, list[str]] | None:
    """A row beside the header that tells its blank or repeated names apart, and the names that the two make."""
    header = rows[at]
    columns = range(len(header.cells))
    if at == 0 and first == 1:
        return None
    own = Counter(map(header.cell, columns))
    unclear = [j for j in columns if not header.cell(j) or own[header.cell(j)] > 1]
    for other in (rows[i] for i in (at - 1, at + 1) if unclear and 0 <= i < first):
        upper, lower = sorted((header, other), key=lambda row: row.line)
        # A title stays to the left, where a header's row reaches across.
        spans = len(other.filled) > 1 and any(map(other.cell, columns[len(columns) // 2 :]))
        units = 2 * sum(bool(UNIT.fullmatch(cell.strip())) for cell in other.filled) >= len(other.filled)
        if upper.end != lower.line or len(other.cells) != len(columns) or not spans or units:
            continue
        names, spanning = list(header.cells), ""
        for j in columns:
            # A merged cell has its text in its first column only.
            spanning = upper.cell(j) or spanning
            if j in unclear or other is lower:
                names[j] = f"{spanning} {lower.cell(j)}".strip() if lower.cell(j) else upper.cell(j)
        if len(set(names) - {""}) > len(own.keys() - {""}):
            return other, names
    return None


def _aligned_header(cells: list[str], body: list[Row], fields: int) -> list[str]:
    """One name for each field of a data row."""
    names = list(cells)
    if names[0].strip() == "#" and len(names) == fields + 1:
        del names[0]
    names[0] = re.sub(r"^# (?=\S+$)", "", names[0])
    while len(names) > fields and not names[-1].strip():
        names.pop()
    if len(names) < fields and not any(row.cell(column) for row in body for column in range(len(names), fields)):
        return names + [""] * (fields - len(names))
    if len(names) == fields - 1 and len({row.cell(0) for row in body}) == len(body):
        return ["", *names]  # R writes no name above its row names, which are distinct
    return names


def _used_columns(header: list[str] | None, body: list[Row], fields: int) -> range:
    def used(column: int) -> bool:
        return bool(header and header[column].strip()) or any(row.cell(column) for row in body)

    first = next(filter(used, range(fields)), 0)
    return range(first, next(filter(used, reversed(range(fields))), fields - 1) + 1)
