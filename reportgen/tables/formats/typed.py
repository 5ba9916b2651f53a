"""Open the formats whose columns have types: Parquet, Feather, DataFrames, Stata, SPSS and SAS."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import ReportgenError
from reportgen.schema import Reading
from reportgen.tables.draft import Cells, Draft, Plan, distinct_names
from reportgen.tables.formats.chunk import matrix_of
from reportgen.tables.schema.cells import Spelling
from reportgen.tables.storage.block import number_text, strings_of

if TYPE_CHECKING:
    import pandas as pd

BLOCK_CELLS = 500_000
_STATISTICAL = {"Stata": "dta", "SPSS": "sav", "SAS": "sas7bdat", "SAS transport": "xport"}
_SAMPLE_ROWS = 300


def block_rows(columns: int) -> int:
    return max(BLOCK_CELLS // max(columns, 1), 1 if columns < 250 else 200)


def _is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind))


def _strings(array: pa.Array) -> pa.Array:
    try:
        text = array.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return strings_of(["" if cell is None else str(cell) for cell in array.to_pylist()])
    return pc.replace_substring_regex(text, r"( 00:00:00)?(\.0+)?$", "") if pa.types.is_timestamp(array.type) else text


def _cells(batch: pa.RecordBatch, plan: Plan) -> Cells:
    types = batch.schema.types
    parsed = [column for column in plan.numeric.tolist() if _is_number(types[column])]
    numbers = batch.select(parsed)
    if any(types[column] != pa.float64() for column in parsed):
        numbers = numbers.cast(pa.schema([(name, pa.float64()) for name in numbers.schema.names]), safe=False)
    values = matrix_of(pa.Table.from_batches([numbers])).reshape(batch.num_rows, len(parsed))
    spelled = [*set(plan.numeric.tolist()).difference(parsed), *plan.text]
    return Cells(np.array(parsed, np.int64), values, {column: _strings(batch.column(column)) for column in spelled})


@dataclass(frozen=True)
class ArrowPart:
    """One row group of a Parquet file, or one record batch of a Feather file."""

    path: Path
    format: str
    index: int

    def batches(self, rows: int | None = None) -> Iterator[pa.RecordBatch]:
        try:
            if self.format == "Parquet":
                # Small buffered reads, because one row group may hold a million rows.
                with _parquet(self.path) as file:
                    size = rows or block_rows(file.metadata.num_columns)
                    yield from file.iter_batches(size, row_groups=[self.index], use_threads=False)
            else:
                with pa.OSFile(str(self.path)) as stream:
                    batch = pa.ipc.open_file(stream).get_batch(self.index)
                size = rows or block_rows(batch.num_columns)
                yield from (batch.slice(start, size) for start in range(0, batch.num_rows, size))
        except (pa.ArrowException, OSError) as error:
            raise error if isinstance(error, FileNotFoundError) else _damaged(self.format, error) from None

    def read(self, plan: Plan) -> Iterator[Cells]:
        return (_cells(batch, plan) for batch in self.batches())


def _parquet(path: Path) -> Any:
    import pyarrow.parquet

    return pyarrow.parquet.ParquetFile(path, buffer_size=1 << 16, pre_buffer=False)


def _damaged(format_name: str, error: Exception) -> ReportgenError:
    return ReportgenError(f"It cannot be read as {format_name} ({str(error).strip()}). Export it again.")


def open_arrow(path: Path, format_name: str) -> Draft:
    try:
        if format_name == "Parquet":
            with _parquet(path) as file:
                groups = range(file.num_row_groups)
                filled = [index for index in groups if file.metadata.row_group(index).num_rows]
        else:
            with pa.memory_map(str(path)) as stream:
                reader = pa.ipc.open_file(stream)
                filled = [index for index in range(reader.num_record_batches) if reader.get_batch(index).num_rows]
    except (pa.ArrowException, OSError) as error:
        raise _damaged(format_name, error) from None
    if not filled:
        raise ReportgenError("It has no rows. Check that it was exported in full.")
    parts = [ArrowPart(path, format_name, index) for index in filled]
    head = next(parts[0].batches(_SAMPLE_ROWS))
    types = head.schema.types
    categories = frozenset(column for column, kind in enumerate(types) if pa.types.is_dictionary(kind))
    numbers = frozenset(column for column, kind in enumerate(types) if _is_number(kind))
    orders = {j: _strings(head.column(j).dictionary).to_pylist() for j in categories if types[j].ordered}
    names, renamed = distinct_names(["" if name.startswith("__index_level_") else name for name in head.schema.names])

    def sample(column: int) -> list[str]:
        return [cell or "" for cell in _strings(head.column(column)).to_pylist()]

    return Draft(names, parts, sample, Reading(format_name, renamed=renamed), numbers, categories, orders)


@dataclass(frozen=True)
class FramePart:
    frame: "pd.DataFrame"
    numbers: frozenset[int]

    def read(self, plan: Plan) -> Iterator[Cells]:
        parsed = [column for column in plan.numeric.tolist() if column in self.numbers]
        # One call for all the numbers: a call for each column is what makes wide frames slow.
        values = self.frame.iloc[:, parsed].to_numpy(np.float64, na_value=np.nan)
        spelled = [*set(plan.numeric.tolist()).difference(parsed), *plan.text]
        strings = {column: strings_of(_series_text(self.frame.iloc[:, column])) for column in spelled}
        yield Cells(np.array(parsed, np.int64), values, strings)


def _series_text(series: "pd.Series[Any]") -> list[str]:
    cells = (series.astype(str) if series.dtype.kind == "M" else series).tolist()
    return [
        "" if gap else number_text(cell) if isinstance(cell, float) else str(cell)
        for cell, gap in zip(cells, series.isna().tolist(), strict=True)
    ]


def open_frame(frame: "pd.DataFrame") -> Draft:
    import pandas as pd

    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    # An index of plain integers is only pandas' own numbering, perhaps filtered.
    if frame.index.name is not None or frame.index.dtype.kind not in "iu":
        names = ["" if name is None else str(name) for name in frame.index.names] + names
        levels = frame.index.set_names([None] * frame.index.nlevels).to_frame(index=False)
        frame = pd.concat([levels, frame.reset_index(drop=True)], axis=1)
    types = frame.dtypes.tolist()
    numbers = frozenset(column for column, kind in enumerate(types) if kind.kind in "iuf")
    categories = frozenset(column for column, kind in enumerate(types) if isinstance(kind, pd.CategoricalDtype))
    step = block_rows(len(names))
    parts = [FramePart(frame.iloc[start : start + step], numbers) for start in range(0, max(len(frame), 1), step)]
    orders = {j: _series_text(types[j].categories.to_series()) for j in categories if types[j].ordered}
    (names, renamed), head = distinct_names(names), frame.iloc[:_SAMPLE_ROWS]
    reading = Reading("DataFrame", renamed=renamed)
    return Draft(names, parts, lambda column: _series_text(head.iloc[:, column]), reading, numbers, categories, orders)


def frame_hash(draft: Draft) -> str:
    """A hash of an opened DataFrame's names and values, as it has no bytes of its own."""
    text = [column for column in range(len(draft.names)) if column not in draft.typed_numbers]
    plan = Plan(np.array(sorted(draft.typed_numbers), np.int64), text, Spelling())
    digest = hashlib.sha256(repr(draft.names).encode())
    for part in draft.parts:
        for cells in part.read(plan):
            digest.update(cells.values.tobytes("F"))
            digest.update(repr([cells.strings[column].to_pylist() for column in text]).encode())
    return digest.hexdigest()


def open_statistical(path: Path, format_name: str, encoding: str | None) -> Draft:
    import pandas as pd
    import pyreadstat

    read = getattr(pyreadstat, f"read_{_STATISTICAL[format_name]}")
    try:
        frame, facts = read(str(path), encoding=encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise _damaged(format_name, error) from None
    for name, labels in facts.variable_value_labels.items():
        codes = sorted(frame[name].dropna().unique().tolist())
        unlabelled = [code for code in codes if code not in labels]
        if len(unlabelled) <= len(codes) / 2:
            words = {code: str(labels.get(code, code)) for code in codes}
            frame[name] = pd.Categorical(frame[name].map(words), list(dict.fromkeys(words.values())), ordered=True)
    draft = open_frame(frame)
    return replace(draft, reading=replace(draft.reading, format=format_name))
