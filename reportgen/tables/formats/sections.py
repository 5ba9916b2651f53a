"""The tables in one file or sheet, above or beside each other, and the lines within them that are no rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from reportgen.errors import ReportgenError
from reportgen.tables.draft import Request
from reportgen.tables.formats.layout import Row, reads_as_names
from reportgen.tables.schema.cells import NO_READING, Spelling, kind_of
from reportgen.tables.schema.totals import WORLD
from reportgen.wording import counted

_FEWEST_ROWS = 3  # fewer, above a table, belong to its title
_PROBED = 50  # rows and cells
_AGGREGATES = re.compile(
    r"(?i)(?:.* )?(?:regions|groups|groupings|aggregates?|averages?|totals?)(?: \(.*\))?:?|memo\w*(?: items?)?:?"
)


@dataclass(frozen=True)
class Section:
    rows: list[Row]  # from its title to its notes
    size: int  # the numbers that it holds, roughly
    columns: range | None = None  # if another stands beside it
    inner: dict[int, str] = field(default_factory=dict)  # by line, the kind of each that is no row

    def own(self, row: Row) -> Row:
        if self.columns is None:
            return row
        return Row([cell if at in self.columns else "" for at, cell in enumerate(row.cells)], row.line, row.end)


def may_have_sections(body: bytes, sample: list[Row], separator: str, spelling: Spelling) -> bool:
    """A quick look for a line without a number or a column without a cell, which most tables lack."""
    mark = re.escape(separator)
    words = rf'(?:[ "]*[^\d\n{mark} "+.-][^\n{mark}]*|[ "]*)'
    wordy = re.search(rf"\n(?:{words}{mark})*{words}\n".encode(), b"\n" + body)
    return bool(wordy) or len(_beside(sample, spelling)) > 1


def choose_section(rows: list[Row], request: Request, spelling: Spelling) -> tuple[Section, int, int]:
    """The table that was asked for, or else the largest; its number, and how many there are."""
    sections = list(_sections(rows, spelling))
    wanted = request.options.table or (request.repeats and request.repeats.table)
    at = table_number(wanted, len(sections)) if wanted else max(range(len(sections)), key=lambda i: sections[i].size)
    return sections[at], at + 1, len(sections)


def table_number(wanted: int, count: int) -> int:
    if wanted > count:
        raise ReportgenError(f"It holds {counted(count, 'table')}, so --table takes a number up to {count}.")
    return wanted - 1


def _numbers(row: Row, spelling: Spelling) -> list[int]:
    return [at for at, cell in enumerate(row.cells[:_PROBED]) if kind_of(cell, spelling) == "number"]


def _sections(rows: list[Row], spelling: Spelling) -> Iterator[Section]:
    is_data = [any(kind_of(cell, spelling) == "number" for cell in row.cells) for row in rows]
    runs = [[at for at, _ in run] for data, run in groupby(enumerate(is_data), key=lambda pair: pair[1]) if not data]
    starts, repeated = [0], dict[int, str]()
    for run in (run for run in runs if run[0] and run[-1] + 1 < len(rows)):
        between, below = [rows[at] for at in run], rows[run[-1] + 1 : run[-1] + _PROBED]
        parted = any(len(row.filled) <= 1 for row in between)
        header = _header_of(between, below, parted, spelling)
        if header is None or (not parted and sum(is_data[starts[-1] : run[0]]) < _FEWEST_ROWS):
            continue
        lines = [row for row in [*between, header] if row.filled]
        top = [row.filled for row in rows[starts[-1] : min(starts[-1] + _PROBED, run[0])]]
        if all(row.filled in top for row in lines):
            repeated |= {row.line: "header" for row in lines}  # as on each page of a printout
        else:
            starts.append(next((at for at in run if not rows[at].filled), run[0]))
    spans = list(pairwise([*starts, len(rows)]))
    while len(spans) > 1 and sum(is_data[slice(*spans[0])]) < _FEWEST_ROWS:
        del spans[0]
    for start, stop in spans:
        own, data = rows[start:stop], [at for at in range(start, stop) if is_data[at]]
        if len(ranges := _beside(own, spelling)) > 1:
            for columns in ranges:
                size = sum(bool(row.cell(column)) for row in own for column in columns)
                yield Section(own, size, columns, repeated)
        else:
            size = len(data) * max((len(_numbers(rows[at], spelling)) for at in data[-_PROBED:]), default=0)
            yield Section(own, size, None, repeated)


def _header_of(between: list[Row], below: list[Row], parted: bool, spelling: Spelling) -> Row | None:
    """The row that names the columns of the numbers below, if one does."""
    numeric = _numbers(below[0], spelling)
    for row in between:
        names = {row.cell(at) for at in numeric if kind_of(row.cell(at), spelling) == "text"}
        names = {name for name in names if not NO_READING.fullmatch(name)}
        if len(names) >= max(2 if parted else _FEWEST_ROWS, len(numeric) / 2 if parted else len(numeric) - 1):
            return row
    rest = [row for row in below[1:] if len(_numbers(row, spelling)) >= len(numeric)]
    by_numbers = parted and len(numeric) > 1 and len(rest) >= _FEWEST_ROWS
    return below[0] if by_numbers and reads_as_names(below[0], rest, numeric, spelling) else None


def _beside(rows: list[Row], spelling: Spelling) -> list[range]:
    """An empty column parts two tables if each has its own labels or length. Otherwise it is only a margin."""
    body = [row for row in rows[: 6 * _PROBED] if len(row.filled) > 2]
    width = max((len(row.cells) for row in body), default=0)
    used = (any(row.cell(column) for row in body) for column in range(min(width, 4 * _PROBED)))
    blocks = [[at for at, _ in run] for filled, run in groupby(enumerate(used), key=lambda pair: pair[1]) if filled]
    if len(blocks) < 2 or width > 4 * _PROBED:
        return []
    labels = []
    for block in blocks:
        data = [row for row in body if sum(kind_of(row.cell(column), spelling) == "number" for column in block) > 1]
        names = [row.cell(block[0]) for row in data]
        if len(names) < _FEWEST_ROWS or not all(names):
            return []
        named = len(set(names)) == len(names) and kind_of(names[-1], spelling) == "text"
        labels.append((len(names), tuple(names) if named else None))
    differ = len({size for size, _ in labels}) > 1 or len({names for _, names in labels if names}) > 1
    return [range(block[0], block[-1] + 1) for block in blocks] if differ else []


def inner_lines(body: list[Row], numeric: list[int], request: Request, spelling: Spelling) -> dict[int, str]:
    """By line, the headings among the rows and the blocks of aggregates below them."""
    lone = [at for at, row in enumerate(body) if len(row.filled) == 1 and kind_of(row.filled[0], spelling) == "text"]
    full = [row for row in body[: 6 * _PROBED] if len(row.filled) > 1]
    if len(numeric) < 2 or not full:
        return {}

    def stands_out(at: int) -> bool:
        # Without such a sign, it is a row with no readings.
        text, column = body[at].filled[0].strip(), body[at].cells.index(body[at].filled[0])
        capitals = text.isupper() and len(text) > 4 and not any(row.cell(column).isupper() for row in full)
        parted = at > 0 and not body[at - 1].filled and all(row.filled for row in body[at + 1 : at + 3])
        return not text.startswith("#") and (capitals or text.endswith(":") or parted or (at == 0 and len(lone) > 1))

    styled = 2 * sum(map(stands_out, lone)) >= len(lone) or (lone[0] == 0 and stands_out(0))
    headings = lone if styled and 3 * len(lone) <= len(body) and request.may_skip("heading") else []
    found = {body[at].line: "heading" for at in headings}
    for at in range(len(body) // 2, len(body) if request.may_skip("totals") else 0):
        row = body[at]
        ends_the_table = row.line in found and bool(_AGGREGATES.fullmatch(row.filled[0].strip()))
        if row.filled and not body[at - 1].filled and WORLD.fullmatch(row.filled[0].strip()):
            ends_the_table = sum(len(each.filled) > 1 for each in body[at:]) == 1
        if ends_the_table:
            return {each.line: "totals" for each in body[at:] if each.filled} | found
    return found
