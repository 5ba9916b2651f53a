"""Open JSON records and JSON Lines."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from reportgen.errors import ReportgenError
from reportgen.tables import limits
from reportgen.tables.draft import Draft, Request
from reportgen.tables.formats.dialect import encoding_of
from reportgen.tables.formats.workbook import open_grid

_SHAPE = 'Write a list of records, as in [{"a": 1, "b": 2}, ...], or one record on each line.'


def open_json(path: Path, request: Request) -> Draft:
    options = request.options
    if path.stat().st_size > limits.JSON_BYTES:
        raise ReportgenError(f"JSON is limited to {limits.JSON_BYTES >> 20:,} MB. Save it as Parquet or CSV.")
    raw = path.read_bytes()
    try:
        documents = list(_documents(raw.decode(options.encoding or encoding_of(raw)).lstrip("\ufeff")))
        items = _items(documents[0]) if len(documents) == 1 else documents
        if items and all(isinstance(item, list) for item in items):
            draft = open_grid(items, request)
        elif items and all(isinstance(item, dict) for item in items):
            records = [dict(_flattened(item, "")) for item in items]
            names = list(dict.fromkeys(chain.from_iterable(records)))
            limits.check_columns(len(names))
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


def _documents(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(), 0
    while True:
        while position < len(text) and text[position].isspace():
            position += 1
        if position == len(text):
            return
        document, position = decoder.raw_decode(text, position)
        yield document


def _items(document: Any) -> list[Any]:
    """The rows of a document, in any of the shapes that pandas, R and web services write."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else []
    values = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [document["columns"], *document["data"]]
    tables = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
    if tables:
        return max(tables, key=len)
    if values and all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(isinstance(value, dict) for value in values):
        inner = list(dict.fromkeys(chain.from_iterable(values)))
        if all(key.isdecimal() for key in inner):
            return [{name: column.get(key) for name, column in document.items()} for key in inner]
        raise ReportgenError(f"The JSON is an object of objects, whose keys could be rows or columns. {_SHAPE}")
    return [document]


def _flattened(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
