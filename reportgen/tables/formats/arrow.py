"""Open Parquet and Feather files, with what pandas declared in them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import ReportgenError
from reportgen.schema import DATE, IDENTIFIER, INDEX, TEXT, Reading
from reportgen.tables.draft import Cells, Draft, Plan, distinct_names
from reportgen.tables.formats.chunk import matrix_of
from reportgen.tables.storage.block import strings_of

BLOCK_CELLS = 500_000
SAMPLE_ROWS = 300
_PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}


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
        return map(_in_plain_types, self._stored(rows))

    def _stored(self, rows: int | None) -> Iterator[pa.RecordBatch]:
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
            raise error if isinstance(error, FileNotFoundError) else damaged(self.format, error) from None

    def read(self, plan: Plan) -> Iterator[Cells]:
        return (_cells(batch, plan) for batch in self.batches())


def _in_plain_types(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Durations as seconds, and periods as the text of their dates."""
    for column, each in enumerate(batch.schema):
        if pa.types.is_duration(each.type):
            counts = batch.column(column).cast(pa.int64()).cast(pa.float64(), safe=False)
            batch = batch.set_column(column, each.name, pc.divide(counts, _PER_SECOND[each.type.unit]))
        elif frequency := _frequency(each):
            import pandas as pd

            stored = getattr(batch.column(column), "storage", batch.column(column)).to_pylist()
            periods = ["" if count is None else str(pd.Period(ordinal=count, freq=frequency)) for count in stored]
            batch = batch.set_column(column, each.name, strings_of(periods))
    return batch


def _frequency(each: pa.Field) -> str | None:
    """That of a column of periods. Arrow knows their type only once pandas has been imported."""
    if (facts := each.metadata or {}).get(b"ARROW:extension:name") == b"pandas.period":
        return str(json.loads(facts[b"ARROW:extension:metadata"])["freq"])
    return getattr(each.type, "freq", None)


def _declared(schema: pa.Schema) -> dict[int, str]:
    facts, places = schema.pandas_metadata or {}, {name: column for column, name in enumerate(schema.names)}
    declared = {column: TEXT for column, kind in enumerate(schema.types) if pa.types.is_dictionary(kind)}
    for each in facts.get("columns", []):
        name = each.get("field_name")
        if name not in places:
            continue
        if str(each.get("numpy_type")).startswith("period"):
            declared[places[name]] = DATE
        elif each.get("pandas_type") == "categorical":
            declared[places[name]] = TEXT
        elif name in facts.get("index_columns", []) and _is_number(schema.field(places[name]).type):
            numbering = each.get("name") is None and len(facts["index_columns"]) == 1
            declared[places[name]] = INDEX if numbering else IDENTIFIER
    return declared


def _parquet(path: Path) -> Any:
    import pyarrow.parquet

    return pyarrow.parquet.ParquetFile(path, buffer_size=1 << 16, pre_buffer=False)


def damaged(format_name: str, error: Exception) -> ReportgenError:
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
        raise damaged(format_name, error) from None
    if not filled:
        raise ReportgenError("It has no rows. Check that it was exported in full.")
    parts = [ArrowPart(path, format_name, index) for index in filled]
    head = next(parts[0].batches(SAMPLE_ROWS))
    types = head.schema.types
    categories = frozenset(column for column, kind in enumerate(types) if pa.types.is_dictionary(kind))
    numbers = frozenset(column for column, kind in enumerate(types) if _is_number(kind))
    orders = {j: _strings(head.column(j).dictionary).to_pylist() for j in categories if types[j].ordered}
    names, renamed = distinct_names(["" if name.startswith("__index_level_") else name for name in head.schema.names])

    def sample(column: int) -> list[str]:
        return [cell or "" for cell in _strings(head.column(column)).to_pylist()]

    return Draft(names, parts, sample, Reading(format_name, renamed=renamed), numbers, _declared(head.schema), orders)
