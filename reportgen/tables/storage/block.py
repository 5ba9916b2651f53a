"""A run of rows in memory: one matrix for the numbers, and coded text.

Arrow arrays are read through their buffers here, because Arrow's own conversions import pandas,
which would take a fifth of a small report's time.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike, NDArray

from reportgen.arrays import Floats, Ints, Mask


def as_numpy(array: pa.Array, dtype: DTypeLike) -> NDArray[Any]:
    """The values of an Arrow array; those under nulls are arbitrary."""
    if not len(array):
        return np.empty(0, dtype)
    cast = array.cast(pa.from_numpy_dtype(dtype))
    return np.frombuffer(cast.buffers()[1], dtype)[cast.offset : cast.offset + len(cast)]


def as_mask(array: pa.Array) -> Mask:
    return as_numpy(array, np.uint8).astype(bool)


def as_arrow(values: NDArray[Any], valid: Mask | None = None) -> pa.Array:
    nulls = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [nulls, buffer])


def strings_of(texts: Sequence[str]) -> pa.Array:
    encoded = [text.encode(errors="replace") for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)]).astype(np.int32)
    return pa.Array.from_buffers(pa.string(), len(texts), [None, *map(pa.py_buffer, (offsets, b"".join(encoded)))])


def number_text(value: float) -> str:
    return "" if value != value else repr(value).removesuffix(".0")


@dataclass(frozen=True)
class Text:
    """A column of text as positions in its distinct values. A gap is the empty string."""

    codes: NDArray[np.int32]
    levels: pa.Array

    @classmethod
    def of(cls, strings: pa.Array) -> "Text":
        if strings.null_count:
            strings = strings.fill_null("")
        coded = pc.utf8_trim_whitespace(strings).dictionary_encode()
        return cls(as_numpy(coded.indices, np.int32), coded.dictionary)

    def at(self, positions: Ints) -> list[str]:
        return list(self.levels.take(as_arrow(self.codes[positions])).to_pylist())

    def all(self) -> list[str]:
        return self.at(np.arange(len(self.codes)))


@dataclass(frozen=True)
class Block:
    numeric: Ints  # the table's columns that `values` holds, in rising order
    values: Floats
    texts: dict[int, Text]
    numbers: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # source rows, set during a pass

    def __len__(self) -> int:
        return len(self.values)

    def columns(self, wanted: Ints) -> Floats:
        if np.array_equal(wanted, self.numeric):
            return self.values
        return self.values[:, np.searchsorted(self.numeric, wanted)]

    def text(self, column: int) -> Text:
        if column in self.texts:
            return self.texts[column]
        distinct, codes = np.unique(self.columns(np.array([column]))[:, 0], return_inverse=True)
        if (np.abs(distinct) < 2**53).all() and not (distinct % 1).any():
            return Text(codes.astype(np.int32), as_arrow(distinct.astype(np.int64)).cast(pa.string()))
        return Text(codes.astype(np.int32), strings_of([number_text(value) for value in distinct.tolist()]))

    def labels(self, columns: Sequence[int], positions: Ints | None = None) -> list[str]:
        """The names that these columns give the rows together."""
        rows = self if positions is None else self.keep_columns(columns).keep(positions)
        cells = [rows.text(column).all() for column in columns] or [[""] * len(rows)]
        return cells[0] if len(cells) == 1 else [" ".join(filter(None, each)) for each in zip(*cells, strict=True)]

    def keep_columns(self, columns: Sequence[int]) -> "Block":
        numeric = np.array(sorted(set(columns) - self.texts.keys()), np.int64)
        return Block(
            numeric, self.columns(numeric), {j: self.texts[j] for j in columns if j in self.texts}, self.numbers
        )

    def keep(self, rows: Mask | Ints) -> "Block":
        texts = {column: replace(text, codes=text.codes[rows]) for column, text in self.texts.items()}
        return Block(self.numeric, self.values[rows], texts, self.numbers[rows] if len(self.numbers) else self.numbers)


def concatenate(blocks: list[Block]) -> Block:
    if len(blocks) == 1:
        return blocks[0]
    texts = {}
    for column in blocks[0].texts:
        parts = [block.texts[column] for block in blocks]
        levels = Text.of(pa.concat_arrays([part.levels for part in parts]))
        starts = np.cumsum([0, *(len(part.levels) for part in parts)])
        codes = [levels.codes[start + part.codes] for start, part in zip(starts, parts, strict=False)]
        texts[column] = Text(np.concatenate(codes), levels.levels)
    return Block(blocks[0].numeric, np.concatenate([block.values for block in blocks]), texts)
