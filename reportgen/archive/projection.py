"""Score new rows with a saved report's model."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from reportgen import files
from reportgen.arrays import Ints, Mask
from reportgen.dataset import Progress
from reportgen.errors import OptionError, ReportgenError
from reportgen.model.model import Model
from reportgen.options import READING, Options, in_scope
from reportgen.results import Record, model_of, upgraded
from reportgen.schema import Schema
from reportgen.tables.loading import LARGEST
from reportgen.tables.names import Names
from reportgen.tables.reader import Data, read_table
from reportgen.tables.storage.block import Block, as_arrow, strings_of
from reportgen.wording import agree, listed, suggestion


@dataclass(frozen=True)
class Projected:
    columns: dict[str, Any]  # arrays of numbers, and lists of text
    scored: Mask
    gaps: Ints  # cells, by variable

    def csv(self, with_header: bool) -> bytes:
        """By Arrow's writer, which is several times as fast as Python's over a million rows."""
        verdicts = np.where(self.scored, np.where(self.columns["outlier"], "True", "False"), "").tolist()
        arrays = [
            strings_of(list(map(files.inert, cells))) if isinstance(cells, list) else as_arrow(cells, cells == cells)
            for cells in (self.columns | {"outlier": verdicts}).values()
        ]
        text, names = io.BytesIO(), list(self.columns)
        if with_header:
            text.write(f"{','.join(names)}\n".encode())
        pyarrow.csv.write_csv(pa.Table.from_arrays(arrays, names), text, pyarrow.csv.WriteOptions(include_header=False))
        return text.getvalue()


def project(record: Record, data: Data, reading: Mapping[str, Any], progress: Progress) -> Iterator[Projected]:
    """Block by block. The report's schema is applied, so a row's result does not depend on the rows around it."""
    known = in_scope(READING)
    for name in reading.keys() - known:
        raise OptionError(f"{name!r} is not a reading option. {suggestion(name, known)}")
    model, schema = model_of(record), Schema.of_record(upgraded(record))
    inherited = {name: value for name, value in record["options"].items() if name in known}
    if hasattr(data, "iloc"):
        inherited |= {"names": None}
    with read_table(data, Options.of(inherited | dict(reading)), progress, schema, every_row=True) as (table, _):
        numeric = {table.names[column] for column in table.numeric.tolist()}
        if absent := [name for name in model.recipe.inputs if name not in numeric]:
            raise ReportgenError(
                f"The report's model needs {agree(len(absent), 'column', 'columns')} {listed(map(repr, absent))}, "
                f"which this table lacks. Add or rename {agree(len(absent), 'it', 'them')}."
            )
        columns = Names(table.names).places(model.recipe.inputs)
        label = [table.names.index(name) for name in schema.labels if name in table.names]
        yield from table.each("Scoring", partial(_project, model, columns, label))


def _project(model: Model, columns: Ints, label: list[int], block: Block) -> Projected:
    read = block.columns(columns).clip(-LARGEST, LARGEST)
    values, refused = model.recipe.attempt(read)
    scored, missing = model.score(values), np.isnan(values)
    # A row that is mostly filled would look ordinary, whatever happened to it.
    enough = 2 * missing.sum(axis=1) <= values.shape[1]
    for measure in (scored.scores, scored.t2, scored.q):
        measure[~enough] = np.nan
    beyond = model.limits.excess(scored.t2, scored.q) > 1
    causes = [""] * len(block)
    for row, found in zip(np.flatnonzero(beyond).tolist(), model.causes(read[beyond]), strict=True):
        causes[row] = found[0].variable if found else ""
    for row in np.flatnonzero(refused >= 0).tolist():
        causes[row] = model.recipe.inputs[refused[row]]
    lines = {"row": block.numbers, "label": block.labels(label)}
    lines |= dict(zip(model.pca.names(model.pca.components), scored.scores.T, strict=True))
    lines |= {"t2": scored.t2, "q": scored.q, "outlier": beyond | (refused >= 0), "filled": missing.sum(axis=1)}
    return Projected(lines | {"cause": causes}, enough | (refused >= 0), missing.sum(axis=0))
