"""A table, ready to show."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats
from reportgen.wording import aligned, fixed


class Number(NamedTuple):
    text: str
    value: float | None = None  # in full, for the table's CSV


Entry = str | Number


@dataclass(frozen=True)
class Grid:
    name: str  # of its CSV file
    caption: str
    head: list[str]
    rows: Sequence[Sequence[Entry]]


def numbers(values: Iterable[float], write: Callable[[float], str] = fixed) -> list[Number]:
    return [Number(write(value), value if value == value else None) for value in map(float, values)]


def counts(*values: float) -> list[Number]:
    return numbers(values, partial(fixed, decimals=0))


def matrix_grid(
    name: str,
    caption: str,
    corner: str,
    rows: Iterable[str],
    head: Iterable[str],
    matrix: Floats,
    decimals: int | None = 2,
) -> Grid:
    """With `decimals` None, each column gets as many as its largest value calls for."""
    write = None if decimals is None else partial(fixed, decimals=decimals)
    columns = [numbers(column, write or aligned(np.fmax.reduce(np.abs(column)) / 10)) for column in matrix.T]
    return Grid(name, caption, [corner, *head], list(zip(rows, *columns, strict=True)))
