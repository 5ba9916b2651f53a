"""What the analysis is given: batches of numbers, with no trace of the file that they came from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from reportgen.arrays import Floats, Ints
from reportgen.schema import Grouping

T = TypeVar("T")
# Told the name of a stage and the share of it that is done.
Progress = Callable[[str, float], None]


def no_progress(stage: str, share: float) -> None:
    pass


@dataclass(frozen=True)
class Batch:
    numbers: Ints  # source row numbers, from 1
    values: Floats  # rows x variables, NaN in gaps
    supplementary: Floats  # rows x supplementary variables
    groups: Ints  # rows x groupings: the position of the level, or -1
    labels: Callable[[Ints], list[str]]  # by position in the batch; few are ever needed


def merge(first: Any, later: Any) -> Any:
    """Two blocks' summaries as one. Dicts and tuples go item by item, None stays, and all else is added."""
    if isinstance(first, dict):
        return {key: merge(each, later[key]) for key, each in first.items()}
    if isinstance(first, tuple):
        return getattr(first, "_make", tuple)(map(merge, first, later))
    return first if first is None else first + later


class Fold(Protocol):
    def __call__(self, stage: str, summarise: Callable[[Batch], T]) -> T:
        """One pass: summarise every batch, here or on a cluster, and `merge` the results in file order."""


@dataclass(frozen=True)
class Dataset:
    variables: list[str]
    named: frozenset[str]  # the variables that the user asked for by name
    supplementary: list[str]
    groupings: list[Grouping]  # the first one colours the charts
    rows: int
    fold: Fold
