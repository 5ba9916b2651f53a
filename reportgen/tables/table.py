"""A table that has been read: its columns, the facts about them, and passes over its blocks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from typing import Any, TypeVar

import numpy as np

from reportgen.arrays import Ints, holds
from reportgen.dataset import merge
from reportgen.errors import ReportgenError
from reportgen.schema import Found, Reading
from reportgen.tables import limits
from reportgen.tables.schema.column_stats import ColumnStats, TextFacts
from reportgen.tables.storage.block import Block, concatenate
from reportgen.tables.storage.store import Store

T = TypeVar("T")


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
    types: dict[int, str]  # of the columns that are no measurements; some of them are among `numeric`
    orders: dict[int, list[str]]
    stats: ColumnStats
    reading: Reading
    store: Store
    spellings: dict[str, dict[str, Any]] = field(default_factory=dict)  # of the columns that have their own
    declared: dict[int, str] = field(default_factory=dict)  # the types that the file states for numeric columns
    tools: frozenset[int] = frozenset()  # a survey tool's own columns
    # Numbers that stand for "no value", by column: those that the file states; then with their counts, all that are
    # read as missing, and those that are kept though they look like it.
    stated_codes: dict[int, list[float]] = field(default_factory=dict)
    missing_codes: dict[int, dict[float, int]] = field(default_factory=dict)
    doubted_codes: dict[int, dict[float, int]] = field(default_factory=dict)
    odd_cells: dict[tuple[str, str], Found] = field(default_factory=dict)  # by kind and name, from before a reshaping
    join: Join | None = None

    @property
    def measured(self) -> list[int]:
        return [column for column in self.numeric.tolist() if column not in self.types]

    @property
    def decimal(self) -> str:
        return self.reading.decimal or "."

    def all_odd_cells(self) -> dict[tuple[str, str], Found]:
        found = sorted(self.stats.oddities.found.items())
        return self.odd_cells | {
            (kind, self.names[j]): each for (kind, j), each in found if kind in ("text", "censored")
        }

    def facts_of(self, columns: list[int]) -> dict[int, TextFacts]:
        return reduce(merge, self.each("Reading", partial(text_facts, columns))) if columns else {}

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


def text_facts(columns: list[int], block: Block) -> dict[int, TextFacts]:
    return {column: TextFacts.of(block.text(column)) for column in columns}


def _itself(block: Block) -> Block:
    return block


def _with_gaps(missing_codes: dict[int, dict[float, int]], summarise: Callable[[Block], T], block: Block) -> T:
    if missing_codes:
        values = block.values.copy(order="K")
        for column, codes in missing_codes.items():
            cells = values[:, np.searchsorted(block.numeric, column)]
            cells[holds(cells, codes)] = np.nan
        block = replace(block, values=values)
    return summarise(block)
