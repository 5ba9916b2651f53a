"""Parsed blocks, kept so that text is parsed once however many passes follow."""

import os
import pickle
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial, reduce
from typing import IO, Protocol, TypeVar

import numpy as np
import pyarrow as pa

from reportgen.dataset import Progress
from reportgen.errors import ReportgenError
from reportgen.tables.draft import Piece, Plan
from reportgen.tables.schema.column_stats import ColumnStats
from reportgen.tables.storage.block import Block
from reportgen.tables.storage.convert import to_block

S = TypeVar("S")
T = TypeVar("T")
MEMORY_BYTES = 300 << 20
_THREADS = min(4, os.cpu_count() or 1)


class Store(Protocol):
    def load(self, parts: Sequence[Piece], plan: Plan) -> ColumnStats:
        """Read the parts, in place of any read before."""

    def each(self, stage: str, summarise: Callable[[Block], T]) -> Iterator[T]:
        """A summary of every block, in file order."""


def parse(part: Piece, plan: Plan) -> Iterator[tuple[Block, ColumnStats]]:
    for cells in part.read(plan):
        block, oddities = to_block(cells, plan)
        yield block, ColumnStats.of(block, oddities)


def numbered(block: Block, rows_before: int) -> Block:
    return replace(block, numbers=np.arange(rows_before + 1, rows_before + len(block) + 1))


def reported(results: Iterable[T], total: int, stage: str, progress: Progress) -> Iterator[T]:
    progress(stage, 0)
    for done, result in enumerate(results, 1):
        progress(stage, done / total)
        yield result


class LocalStore:
    """Blocks in memory up to a budget, and past it in a private file that has no name to leave behind."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._lock = threading.Lock()
        self._spill: IO[bytes] | None = None
        self._held = 0
        self._stopping = False
        self._blocks: list[tuple[Callable[[], Block], int]] = []

    def close(self) -> None:
        if self._spill:
            self._spill.close()
        self._spill, self._held, self._blocks = None, 0, []

    def hold(self, block: Block) -> None:
        self._blocks = [(lambda: block, 0)]

    def load(self, parts: Sequence[Piece], plan: Plan) -> ColumnStats:
        self.close()

        def each_stats() -> Iterator[ColumnStats]:
            rows = 0
            for kept in self._in_order("Reading", partial(self._keep_part, plan=plan), parts):
                for fetch, stats in kept:
                    if stats.rows:
                        self._blocks.append((fetch, rows))
                    rows += stats.rows
                    yield stats

        stats = reduce(ColumnStats.merge, each_stats())
        # The parser's buffers for a wide table are many times the table's size.
        pa.default_memory_pool().release_unused()
        return stats

    def each(self, stage: str, summarise: Callable[[Block], T]) -> Iterator[T]:
        return self._in_order(stage, lambda kept: summarise(numbered(kept[0](), kept[1])), self._blocks)

    def _in_order(self, stage: str, work: Callable[[S], T], items: Sequence[S]) -> Iterator[T]:
        results = map(work, items) if len(items) == 1 else self._threaded(work, items)
        return reported(results, len(items), stage, self._progress)

    def _threaded(self, work: Callable[[S], T], items: Sequence[S]) -> Iterator[T]:
        # Only a few items run ahead, so that waiting results take little memory.
        pending: deque[Future[T]] = deque()
        pool = ThreadPoolExecutor(_THREADS)
        self._stopping = False
        try:
            for item in items:
                pending.append(pool.submit(work, item))
                if len(pending) > _THREADS + 1:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            self._stopping = True
            pool.shutdown(cancel_futures=True)
            self._stopping = False

    def _keep_part(self, part: Piece, plan: Plan) -> list[tuple[Callable[[], Block], ColumnStats]]:
        kept = []
        for block, stats in parse(part, plan):
            if self._stopping:
                break
            kept.append((self._keep(block), stats))
        return kept

    def _keep(self, block: Block) -> Callable[[], Block]:
        size = block.values.nbytes + sum(text.codes.nbytes + text.levels.nbytes for text in block.texts.values())
        with self._lock:
            if self._held + size <= MEMORY_BYTES:
                self._held += size
                return lambda: block
            buffers: list[pickle.PickleBuffer] = []
            skeleton = pickle.dumps(block, protocol=5, buffer_callback=buffers.append)
            try:
                spill = self._spill = self._spill or tempfile.TemporaryFile()  # noqa: SIM115 (closed by `close`)
                start = spill.seek(0, os.SEEK_END)
                sizes = [spill.write(buffer.raw()) for buffer in buffers]
                spill.flush()
            except OSError as error:
                raise ReportgenError(
                    f"Cannot write a temporary file: {error.strerror}. Point TMPDIR at a disk with more room."
                ) from None
        return partial(self._fetch, spill, skeleton, start, sizes)

    def _fetch(self, spill: IO[bytes], skeleton: bytes, start: int, sizes: list[int]) -> Block:
        buffers = [np.empty(size, np.uint8) for size in sizes]
        with self._lock:
            spill.seek(start)
            for buffer in buffers:
                spill.readinto(buffer)  # type: ignore[attr-defined]
        block: Block = pickle.loads(skeleton, buffers=buffers)
        return block
