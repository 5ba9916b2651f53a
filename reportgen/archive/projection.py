"""Score new rows with a saved report's model."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from reportgen import files
from reportgen.archive.model import model_of
from reportgen.archive.packing import Record
from reportgen.arrays import Floats, Ints, Mask
from reportgen.dataset import Progress
from reportgen.errors import OptionError, ReportgenError
from reportgen.findings.naming import component
from reportgen.model.model import Model
from reportgen.options import READING, Options
from reportgen.tables.reader import Data, read_table
from reportgen.tables.storage.block import Block, as_arrow, strings_of
from reportgen.tables.table import Table
from reportgen.wording import agree, listed, suggestion


@dataclass(frozen=True)
class Projected:
    numbers: Ints
    labels: list[str]
    scores: Floats
    t2: Floats
    q: Floats
    outlier: Mask
    filled: Ints  # cells, by row
    gaps: Ints  # cells, by variable
    causes: list[str]  # the first cause of each outlier

    def columns(self) -> dict[str, Any]:
        scores = {component(index): column for index, column in enumerate(self.scores.T)}
        rest = {"t2": self.t2, "q": self.q, "outlier": self.outlier, "filled": self.filled, "cause": self.causes}
        return {"row": self.numbers, "label": self.labels, **scores, **rest}

    def csv(self, with_header: bool) -> bytes:
        """By Arrow's writer, which is several times as fast as Python's over a million rows."""
        columns = self.columns() | {"outlier": list(map(str, self.outlier.tolist()))}
        arrays = [
            strings_of(list(map(files.inert, cells))) if isinstance(cells, list) else as_arrow(cells)
            for cells in columns.values()
        ]
        text = io.BytesIO()
        if with_header:
            text.write(f"{','.join(columns)}\n".encode())
        pyarrow.csv.write_csv(
            pa.Table.from_arrays(arrays, list(columns)), text, pyarrow.csv.WriteOptions(include_header=False)
        )
        return text.getvalue()


def project(record: Record, data: Data, reading: Mapping[str, Any], progress: Progress) -> Iterator[Projected]:
    """Block by block. The data is read as the report's was, except where `reading` says otherwise."""
    for name in reading.keys() - set(READING):
        raise OptionError(f"{name!r} is not a reading option. {suggestion(name, READING)}")
    model = model_of(record)
    label = next((column["name"] for column in record["columns"] if column["role"] == "label"), None)
    inherited = {name: record["options"][name] for name in READING}
    if hasattr(data, "iloc"):
        inherited |= {"names": None}
    options = replace(Options.of(inherited | dict(reading)), column=tuple(model.recipe.inputs), label=label)
    with read_table(data, options, progress) as (table, _):
        place = {name: column for column, name in enumerate(table.names)}
        _check_columns(table, model.recipe.inputs, place)
        # A code that meant "no value" in the report still does, even if it occurs only once here.
        codes = {
            place[name]: dict.fromkeys(each, 0)
            for name, each in record["reading"]["numeric_codes"].items()
            if name in model.recipe.inputs
        }
        merged = {
            column: codes.get(column, {}) | table.missing_codes.get(column, {})
            for column in codes | table.missing_codes
        }
        table = replace(table, missing_codes=merged)
        columns = np.array([place[name] for name in model.recipe.inputs])
        yield from table.each("Scoring", partial(_project, model, columns, place.get(label or "")))


def _check_columns(table: Table, wanted: list[str], place: dict[str, int]) -> None:
    if absent := [name for name in wanted if name not in place]:
        raise ReportgenError(
            f"The report's model needs {agree(len(absent), 'column', 'columns')} {listed(map(repr, absent))}, which "
            f"this table lacks. Add or rename {agree(len(absent), 'it', 'them')}."
        )
    strays = table.stats.oddities.of_kind("text")
    for name in wanted:
        found = strays.get(place[name])
        if place[name] in table.why_text or (found and found.count > max(2, table.stats.rows / 2)):
            raise ReportgenError(f"Column {name!r} holds text, and the report's model needs numbers. Check --decimal.")


def _project(model: Model, columns: Ints, label: int | None, block: Block) -> Projected:
    read = block.columns(columns)
    values = model.recipe.apply(read, block.numbers)
    scored, missing = model.score(values), np.isnan(values)
    filled, gaps = missing.sum(axis=1), missing.sum(axis=0)
    outlier = model.limits.excess(scored.t2, scored.q) > 1
    causes = [""] * len(block)
    flagged = np.flatnonzero(outlier)
    for row, found in zip(flagged.tolist(), model.causes(read[flagged], block.numbers[flagged]), strict=True):
        causes[row] = found[0].variable if found else ""
    labels = [""] * len(block) if label is None else block.text(label).all()
    return Projected(block.numbers, labels, scored.scores, scored.t2, scored.q, outlier, filled, gaps, causes)
