"""What every reader returns: column names, and parts that can be read apart, here or on a worker."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np
import pyarrow as pa

from reportgen.arrays import Floats, Ints
from reportgen.options import Options
from reportgen.schema import Reading, Schema
from reportgen.tables import limits
from reportgen.tables.formats.source import Scratch
from reportgen.tables.schema.cells import Spelling


@dataclass(frozen=True)
class Request:
    """What every reader is given."""

    options: Options
    scratch: Scratch
    saved: Schema | None = None  # to be applied, in place of guessing
    every_row: bool = False  # these are new rows, and one with no readings is news too

    def overriding(self, **options: Any) -> "Request":
        return replace(self, options=replace(self.options, **options))


@dataclass(frozen=True)
class Plan:
    """Which columns to read as numbers and which as text. Any others are skipped."""

    numeric: Ints
    text: list[int]
    spelling: Spelling
    keep_strays: bool = False  # keep all text found among numbers, not just examples
    keep_blank: bool = False  # a line of separators alone is a row


@dataclass(frozen=True)
class Cells:
    """Rows as a reader found them. Planned numbers that it could not parse come as strings."""

    parsed: Ints  # the columns of `values`
    values: Floats
    strings: dict[int, pa.Array]
    skipped_lines: int = 0


class Piece(Protocol):
    def read(self, plan: Plan) -> Iterator[Cells]: ...


@dataclass(frozen=True)
class Draft:
    """An opened table, before its rows are read."""

    names: list[str]
    parts: Sequence[Piece]
    sample: Callable[[int], Sequence[str]]  # a column's first cells, as text
    reading: Reading
    typed_numbers: frozenset[int] = frozenset()  # columns that the format itself calls numbers
    typed_categories: frozenset[int] = frozenset()
    orders: dict[int, list[str]] = field(default_factory=dict)  # of ordered categories
    # The same rows cut with more care, for when a cut fell inside a quoted cell.
    recut: Callable[[], Sequence[Piece]] | None = None


@dataclass(frozen=True)
class Reordered:
    """A part of a file that has the table's columns in another order."""

    part: Piece
    place: Ints  # the file's column for each of the table's

    def read(self, plan: Plan) -> Iterator[Cells]:
        back = np.argsort(self.place)
        own = replace(plan, numeric=np.sort(self.place[plan.numeric]), text=self.place[plan.text].tolist())
        for cells in self.part.read(own):
            strings = {int(back[column]): array for column, array in cells.strings.items()}
            yield replace(cells, parsed=back[cells.parsed], strings=strings)


def distinct_names(raw: Sequence[str]) -> tuple[list[str], list[tuple[str, str]]]:
    """Names that are neither blank nor repeated, and each (old, new) that had to change."""
    limits.check_columns(len(raw))
    given = [name.strip().replace("\r\n", "\n") for name in raw]
    taken = set(given)
    if len(taken) == len(given) and "" not in taken:
        return given, []
    names, renamed = [], []
    copies: dict[str, int] = {}
    for position, old in enumerate(given, 1):
        name = old
        if not old or old in copies:
            stem = old or f"column_{position}"
            name = stem
            while name in taken:
                copies[stem] = copies.get(stem, 1) + 1
                name = f"{stem}_{copies[stem]}"
            taken.add(name)
            renamed.append((old, name))
        copies.setdefault(name, 1)
        names.append(name)
    return names, renamed
