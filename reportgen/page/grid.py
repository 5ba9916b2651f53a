"""A table of text, ready to show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats
from reportgen.wording import aligned, fixed


@dataclass(frozen=True)
class Grid:
    name: str  # of its CSV file
    caption: str
    head: list[str]
    rows: Sequence[Sequence[str]]
    words: int = 1  # how many of the first columns are text; the others are numbers
    prose: bool = False  # the last column is text as well

    def kinds(self) -> list[str]:
        last = len(self.head) - 1
        return ["text" if column < self.words or (self.prose and column == last) else "" for column in range(last + 1)]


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
    if decimals is None:
        columns = [aligned(column.tolist(), float(np.fmax.reduce(np.abs(column))) / 10) for column in matrix.T]
        cells = list(map(list, zip(*columns, strict=True)))
    else:
        cells = [[fixed(value, decimals) for value in row] for row in matrix.tolist()]
    return Grid(name, caption, [corner, *head], [[label, *row] for label, row in zip(rows, cells, strict=True)])
