"""A table that has been read: its columns, the facts about them, and passes over its blocks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

import numpy as np

from reportgen.arrays import Ints
from reportgen.errors import ReportgenError
from reportgen.schema import Reading
from reportgen.tables import limits
from reportgen.tables.draft import Draft, Request
from reportgen.tables.formats.chunk import BadQuoteError
from reportgen.tables.schema.cells import Spelling, read_cell
from reportgen.tables.schema.column_stats import ColumnStats
from reportgen.tables.schema.column_types import first_guess, revised
from reportgen.tables.storage.block import Block, concatenate
from reportgen.tables.storage.store import Store
from reportgen.wording import listed

T = TypeVar("T")
LARGEST = 1e100  # squares of larger values could overflow when summed


@dataclass(frozen=True)
class Join:
    """How the rows of --metadata met the table's."""

    key: str
    columns: range
    without_facts: list[str]
    without_rows: list[str]


@dataclass(frozen=True)
class Table:
    names: list[str]
    numeric: Ints
    why_text: dict[int, str]
    orders: dict[int, list[str]]
    stats: ColumnStats
    reading: Reading
    store: Store
    spelling: Spelling
    # Numbers that stand for "no value", with their counts, by column.
    missing_codes: dict[int, dict[float, int]] = field(default_factory=dict)
    join: Join | None = None

    def each(self, stage: str, summarise: Callable[[Block], T]) -> Iterator[T]:
        return self.store.each(stage, partial(_with_gaps, self.missing_codes, summarise))

    def gathered(self, option: str) -> Block:
        cells = self.stats.rows * len(self.names)
        if cells > limits.CELLS_IN_MEMORY:
            raise ReportgenError(
                f"{option} works on up to {limits.CELLS_IN_MEMORY:,} cells, and this table has {cells:,}. "
                "Reshape or join it beforehand."
            )
        return concatenate(list(self.each("Gathering", _itself)))


def _itself(block: Block) -> Block:
    return block


def _with_gaps(missing_codes: dict[int, dict[float, int]], summarise: Callable[[Block], T], block: Block) -> T:
    if missing_codes:
        values = block.values.copy(order="K")
        for column, codes in missing_codes.items():
            cells = values[:, np.searchsorted(block.numeric, column)]
            cells[np.isin(cells, list(codes))] = np.nan
        block = replace(block, values=values)
    return summarise(block)


def load(draft: Draft, request: Request, store: Store, numbers: set[int], texts: set[int]) -> Table:
    kinds = first_guess(draft, request, numbers, texts)
    parts, recut = draft.parts, draft.recut
    while True:
        try:
            stats = store.load(parts, kinds.plan)
        except BadQuoteError:
            if recut is None or len(parts) == 1:
                raise
            parts, recut = recut(), None
            continue
        better = revised(kinds, stats, draft)
        if better is None:
            break
        kinds = better
    if stats.rows == 0:
        raise ReportgenError("It has no rows of data. If its only line is data, use --no-header.")
    plan = kinds.plan
    if not request.options.transpose and not request.saved:
        _check_one_table(stats, draft.names, len(plan.numeric))
    for position in np.flatnonzero((np.fmax(-stats.low, stats.high) > LARGEST) & (not request.every_row)):
        name = draft.names[plan.numeric[position]]
        raise ReportgenError(f"Column {name!r} has values beyond {LARGEST:g}. Rescale them, or name them with --na.")
    for column, facts in stats.texts.items():
        if facts.longest > limits.CELL_CHARACTERS:
            raise limits.long_cell(f"Column {draft.names[column]!r}")
    reading = replace(
        draft.reading,
        decimal=plan.spelling.decimal if draft.reading.format == "text" else None,
        blank_lines=stats.oddities.skipped_lines,
        missing_codes=sorted(plan.spelling.seen_missing | stats.oddities.missing_marks),
    )
    return Table(draft.names, plan.numeric, kinds.why_text, draft.orders, stats, reading, store, plan.spelling)


def _check_one_table(stats: ColumnStats, names: list[str], numeric: int) -> None:
    """Refuse a second table below the first: a row of other names over the numbers."""
    by_row: dict[int, set[str]] = {}
    for column, found in stats.oddities.of_kind("text").items():
        for row, text in found.examples:
            by_row.setdefault(row, set()).update({text} - {names[column]})
    for row, texts in sorted(by_row.items()):
        if len(texts) > max(1 if stats.oddities.skipped_lines else 2, numeric / 2) and 0 < row < stats.rows - 2:
            raise ReportgenError(
                f"Data row {row + 1:,} looks like the header of a second table: {listed(map(repr, sorted(texts)), 3)}. "
                "Put each table in its own file or sheet. If those cells only mean missing, name them with --na."
            )


def with_missing_codes(table: Table, request: Request) -> Table:
    """The saved or else the guessed codes, and the numbers given with --na, however they are spelled in the file."""
    counts = {} if request.options.na or request.saved else table.stats.missing_codes()
    for text in request.options.na:
        code = read_cell(text, Spelling(table.spelling.decimal)).value
        if code == code:
            totals = sum(table.each("Reading", partial(_count_equal, code)), np.zeros(len(table.numeric), np.int64))
            counts |= {(int(position), code): int(totals[position]) for position in np.flatnonzero(totals)}
    saved = request.saved.missing_codes if request.saved else {}
    by_column = {j: dict.fromkeys(saved[table.names[j]], 0) for j in table.numeric.tolist() if table.names[j] in saved}
    for (position, code), count in sorted(counts.items()):
        by_column.setdefault(int(table.numeric[position]), {})[code] = count
    return replace(table, missing_codes=by_column)


def _count_equal(code: float, block: Block) -> Ints:
    return np.asarray(np.count_nonzero(block.values == code, axis=0))
