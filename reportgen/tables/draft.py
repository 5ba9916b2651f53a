"""What every reader returns: column names, and parts that can be read apart, here or on a worker."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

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

    def may_skip(self, kind: str) -> bool:
        """With a saved schema, only lines of the kinds that its own file had."""
        return self.saved is None or self.saved.reading.count(kind) > 0

    @property
    def repeats(self) -> Reading | None:
        """How this very file was read before, if it is to be read so again."""
        return self.saved.reading if self.saved and not self.every_row else None

    def overriding(self, **options: Any) -> "Request":
        return replace(self, options=replace(self.options, **options))


@dataclass(frozen=True)
class Plan:
    """Which columns to read as numbers and which as text. Any others are skipped."""

    numeric: Ints
    text: list[int]
    spelling: Spelling
    own: dict[int, Spelling] = field(default_factory=dict)  # of the columns that are spelled otherwise
    careful: bool = False  # look at every cell for evidence of the decimal mark
    seen_missing: frozenset[str] = frozenset()  # marks that the fast parser should expect
    keep_strays: bool = False  # keep all text found among numbers, not just examples
    keep_blank: bool = False  # a line of separators alone is a row


@dataclass(frozen=True)
class Cells:
    """Rows as a reader found them. Planned numbers that it could not parse come as strings."""

    parsed: Ints  # the columns of `values`
    values: Floats
    strings: dict[int, pa.Array]
    skipped_lines: int = 0
    encoding: str | None = None  # if it was not UTF-8
    decimal: str | None = None  # if their file has its own mark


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
    declared: dict[int, str] = field(default_factory=dict)  # types that the file states
    orders: dict[int, list[str]] = field(default_factory=dict)  # of ordered categories
    missing_codes: dict[int, list[float]] = field(default_factory=dict)  # that the file labels as no answer
    # The same rows cut with more care, for when a cut fell inside a quoted cell.
    recut: Callable[[], Sequence[Piece]] | None = None


def distinct_names(raw: Sequence[str]) -> tuple[list[str], list[tuple[str, str]]]:
    """Names that are neither blank nor repeated, and each (old, new) that had to change."""
    limits.check_columns(len(raw))
    given = [name.encode(errors="replace").decode().strip().replace("\r\n", "\n") for name in raw]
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
