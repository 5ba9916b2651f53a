"""The same passes on a Dask cluster. Workers read and keep their own parts, and return only summaries."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import accumulate
from typing import Any, TypeVar

from reportgen.dataset import Progress
from reportgen.errors import ReportgenError
from reportgen.tables.draft import Piece, Plan
from reportgen.tables.schema.column_stats import ColumnStats
from reportgen.tables.storage.block import Block
from reportgen.tables.storage.store import numbered, parse, reported

T = TypeVar("T")
Parsed = list[tuple[Block, ColumnStats]]
_WAIT_SECONDS = 15


class ClusterStore:
    def __init__(self, address: str, progress: Progress) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise ReportgenError("--cluster needs Dask. Install reportgen with its extra `cluster`.") from None
        try:
            self._client = Client(address, timeout=_WAIT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise ReportgenError(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from None
        try:
            self._client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except TimeoutError:
            self.close()
            raise ReportgenError(f"The scheduler has no workers. Start some with `dask worker {address}`.") from None
        self._progress = progress
        self._parsed: list[Any] = []
        self._rows_before: list[int] = []

    def close(self) -> None:
        self._client.close()

    def load(self, parts: Sequence[Piece], plan: Plan) -> ColumnStats:
        # Plain tasks, not scattered data, so that Dask can redo whatever a lost worker held.
        self._parsed = [self._client.submit(_parse, part, plan, pure=False) for part in parts]
        each_stats: list[ColumnStats] = list(
            self._gather("Reading", self._client.map(_stats, self._parsed, pure=False))
        )
        self._rows_before = [0, *accumulate(stats.rows for stats in each_stats[:-1])]
        return reduce(ColumnStats.merge, each_stats)

    def each(self, stage: str, summarise: Callable[[Block], T]) -> Iterator[T]:
        futures = self._client.map(_summaries, self._parsed, self._rows_before, summarise=summarise, pure=False)
        for summaries in self._gather(stage, futures):
            yield from summaries

    def _gather(self, stage: str, futures: list[Any]) -> Iterator[Any]:
        return reported((future.result() for future in futures), len(futures), stage, self._progress)


def _parse(part: Piece, plan: Plan) -> Parsed:
    try:
        return list(parse(part, plan))
    except FileNotFoundError:
        raise ReportgenError("A worker cannot find the file. Every worker must see it at the same path.") from None


def _stats(parsed: Parsed) -> ColumnStats:
    return reduce(ColumnStats.merge, (stats for _, stats in parsed))


def _summaries(parsed: Parsed, rows_before: int, summarise: Callable[[Block], T]) -> list[T]:
    starts = accumulate((len(block) for block, _ in parsed), initial=rows_before)
    return [summarise(numbered(block, start)) for (block, _), start in zip(parsed, starts, strict=False) if len(block)]
