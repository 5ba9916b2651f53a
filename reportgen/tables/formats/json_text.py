"""Open JSON records and JSON Lines."""

import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from reportgen.errors import ReportgenError
from reportgen.options import Options
from reportgen.tables import limits
from reportgen.tables.draft import Draft, Request
from reportgen.tables.formats.dialect import encoding_of
from reportgen.tables.formats.workbook import open_grid

_MOST_EMPTY = 20  # cells of the table for each that the records fill
_SHAPE = 'Write a list of records, as in [{"a": 1, "b": 2}, ...], or one record on each line.'


def open_json(path: Path, request: Request) -> Draft:
    options = request.options
    if path.stat().st_size > limits.JSON_BYTES:
        raise ReportgenError(f"JSON is limited to {limits.JSON_BYTES >> 20:,} MB. Save it as Parquet or CSV.")
    raw = path.read_bytes()
    try:
        documents = list(_documents(raw.decode(options.encoding or encoding_of(raw)).lstrip("\ufeff")))
        items = _items(documents[0], options) if len(documents) == 1 else documents
        if len(documents) == 1 and (grid := _split_shape(documents[0])):
            draft = open_grid(grid, request.overriding(header=True, skip_rows=0))
        elif items and all(isinstance(item, list) for item in items):
            draft = open_grid(items, request)
        elif items and all(isinstance(item, dict) for item in items):
            records = [dict(_flattened(item, "")) for item in items]
            names = list(dict.fromkeys(chain.from_iterable(records)))
            limits.check_columns(len(names))
            if _too_sparse(records, len(names)):
                raise ReportgenError(
                    f"Its {len(records):,} records have {len(names):,} different keys, so the table would be nearly "
                    "empty. Give every record the same keys."
                )
            rows: list[list[Any]] = [names, *([record.get(name) for name in names] for record in records)]
            draft = open_grid(rows, request.overriding(header=True, skip_rows=0))
        else:
            raise ReportgenError(f"The JSON holds no table. {_SHAPE}")
    except json.JSONDecodeError as error:
        raise ReportgenError(f"Line {error.lineno}, column {error.colno} is not valid JSON: {error.msg}.") from None
    except UnicodeError:
        raise ReportgenError(f"It is not text in {options.encoding}. Name the right one with --encoding.") from None
    except RecursionError:
        raise ReportgenError(f"The JSON is nested too deeply. {_SHAPE}") from None
    return replace(draft, reading=replace(draft.reading, format="JSON", header=None))


def _too_sparse(records: Collection[dict[str, Any]], keys: int) -> bool:
    return len(records) * keys > max(limits.SPARSE_CELLS, _MOST_EMPTY * sum(map(len, records)))


def _documents(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(), 0
    while True:
        while position < len(text) and text[position].isspace():
            position += 1
        if position == len(text):
            return
        document, position = decoder.raw_decode(text, position)
        yield document


def _split_shape(document: Any) -> list[list[Any]] | None:
    """The header and the rows of pandas' `split` shape."""
    if not isinstance(document, dict) or not all(isinstance(document.get(key), list) for key in ("columns", "data")):
        return None
    rows, index = [document["columns"], *document["data"]], document.get("index")
    if not all(isinstance(row, list) for row in rows):
        return None
    if isinstance(index, list) and len(index) == len(rows) - 1 and index != list(range(len(index))):
        return [[name, *row] for name, row in zip(["", *index], rows, strict=True)]
    return rows


def _keyed(document: dict[str, dict[str, Any]], options: Options) -> list[dict[str, Any]]:
    """The records of an object of objects, whose outer keys are the columns or the rows."""
    outer, inner = list(document), list(dict.fromkeys(chain.from_iterable(document.values())))
    if _too_sparse(document.values(), len(inner)):
        raise ReportgenError(f"The JSON holds no table. {_SHAPE}")
    counted_outer, counted_inner = (all(key.isdecimal() for key in keys) for keys in (outer, inner))
    # A record mixes text with numbers, where a column does not.
    mixed = all(len({isinstance(x, str) for x in each.values() if x is not None}) > 1 for each in document.values())
    if mixed or (counted_outer and len(outer) > len(inner) and not options.header):
        return [{"": key} | record for key, record in document.items()]
    typed = len({isinstance(next(iter(each.values()), None), str) for each in document.values()}) > 1
    if len(outer) > len(inner) and not (counted_inner or typed or options.header or options.transpose):
        raise ReportgenError(
            f"Its outer keys, such as {outer[0]!r}, could be rows or columns. "
            "Add --transpose if they are rows, or --header if they are columns."
        )
    labelled = options.transpose or not counted_inner
    return [({"": key} if labelled else {}) | {name: each.get(key) for name, each in document.items()} for key in inner]


def _items(document: Any, options: Options) -> list[Any]:
    """The rows of a document, in any of the shapes that pandas, R and web services write."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else []
    values = list(document.values())
    tables = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
    if tables:
        return max(tables, key=len)
    if values and all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(isinstance(value, dict) for value in values):
        return _keyed(document, options)
    return [document]


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
