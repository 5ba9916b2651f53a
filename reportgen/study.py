"""Read a table and analyse it. This is where `tables` and `analysis` meet."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext

from threadpoolctl import threadpool_limits

from reportgen.analysis.context import Analysis
from reportgen.analysis.pipeline import analyse
from reportgen.analysis.preparation import Decisions
from reportgen.analysis.rows.scoring import Keep
from reportgen.dataset import Dataset, Progress
from reportgen.options import Options
from reportgen.results import Source
from reportgen.schema import Schema
from reportgen.tables.handover import hand_over
from reportgen.tables.names import Names
from reportgen.tables.reader import Data, combined_hash, read_table

# Below this many rows or variables, more BLAS threads only take the cores from the parser and the renderer.
_THREADED_SIDE = 500


class _OneThread:
    """The limit holds for the whole process, so the first build to begin sets it and the last to end lifts it."""

    def __init__(self) -> None:
        self._lock, self._builds, self._limit = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            self._builds += 1
            if self._builds == 1:
                self._limit.enter_context(threadpool_limits(1, "blas"))

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._builds -= 1
            if not self._builds:
                self._limit.close()


_ONE_THREAD = _OneThread()


@contextmanager
def analysed(
    data: Data, options: Options, progress: Progress, keep: Keep, earlier: tuple[Schema, Decisions] | None = None
) -> Iterator[Analysis]:
    """With `earlier`, nothing is guessed. Further steps belong inside the block, which sets their threads."""
    schema, decisions = earlier or (None, None)
    with read_table(data, options, progress, schema) as (table, files):
        if schema and schema.types.keys() - table.names:
            schema = decisions = None  # it is another table
        dataset, schema, changes = hand_over(
            table, options, schema, decisions.model.recipe.inputs if decisions else None
        )
        size = None if files[0].bytes is None else sum(file.bytes or 0 for file in files)
        source = Source([file.name for file in files], size, combined_hash(files), table.stats.rows, options, schema)
        with nullcontext() if min(dataset.rows, len(dataset.variables)) > _THREADED_SIDE else _ONE_THREAD:
            yield analyse(dataset, source, _transform_kinds(dataset, options), keep, decisions).plus([changes])


def _transform_kinds(dataset: Dataset, options: Options) -> dict[str, str]:
    requests = [request.rpartition("=") for request in options.transform if request != "auto"]
    names = Names(dataset.variables)
    return {
        dataset.variables[variable]: kind
        for pattern, _, kind in requests
        for variable in names.required("--transform", [pattern])
    }
