"""Where the table came from, and what reading it changed."""

import functools
import platform
from dataclasses import dataclass, replace
from importlib.metadata import version

from reportgen.options import Options
from reportgen.results.part import Part, Record
from reportgen.schema import Found, Schema


@dataclass(frozen=True)
class Source(Part):
    files: list[str]
    size: int | None
    sha256: str
    rows: int
    options: Options
    schema: Schema

    @property
    def name(self) -> str:
        return self.files[0] + (f" and {len(self.files) - 1} more" if len(self.files) > 1 else "")

    def entries(self) -> Record:
        source = {"name": self.name, "bytes": self.size, "sha256": self.sha256, "rows": self.rows}
        return {"options": self.options.for_record(), "versions": versions(), "source": source} | self.schema.entries()

    def without_rows(self) -> "Source":
        return replace(self, options=self.options.without_rows(), schema=self.schema.without_rows())


@dataclass(frozen=True)
class Changes(Part):
    """Rows count from 1."""

    conditions: list[str]
    meeting: int  # the rows that meet them
    unmatched: list[str]  # values of --where that no row has
    rows: dict[str, Found]  # those that are "totals", "kept", "dropped", "without facts" or "only in the facts"
    cells: dict[str, dict[str, Found]]  # those that are "text" or "censored", by column
    codes: dict[str, dict[float, int]]  # how often each missing code stands in each column
    doubted: dict[str, dict[float, int]]  # likewise, the values that were kept though they look like codes
    partly_text: list[str]  # the columns that were set aside for that
    joined_on: str | None
    genes_in_rows: bool
    plain: bool  # any reader of CSV would get the same table

    def without_rows(self) -> "Changes":
        def counts(found: dict[str, Found]) -> dict[str, Found]:
            return {key: Found(each.count, []) for key, each in found.items()}

        cells = {kind: counts(found) for kind, found in self.cells.items()}
        # Such a value may be real, and then it is an extreme.
        doubted = {name: dict[float, int]() for name in self.doubted}
        return replace(self, conditions=[], unmatched=[], doubted=doubted, rows=counts(self.rows), cells=cells)


@functools.cache
def versions() -> dict[str, str]:
    packages = ("reportgen", "numpy", "scipy", "pyarrow", "altair", "vl-convert-python")
    return {name: version(name) for name in packages} | {"python": platform.python_version()}
