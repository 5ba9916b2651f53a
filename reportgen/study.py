"""Read a table and analyse it. This is where `tables` and `analysis` meet."""

import functools
import platform
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version

from threadpoolctl import threadpool_limits

from reportgen.analysis.pipeline import Analysis, Review, analyse, review
from reportgen.analysis.rows.scoring import Keep
from reportgen.dataset import Dataset, Progress, no_progress
from reportgen.options import Options
from reportgen.tables.handover import hand_over
from reportgen.tables.names import Names
from reportgen.tables.reader import Data, combined_hash, read_table
from reportgen.tables.reshape.select import Selection
from reportgen.tables.schema.roles import UNUSED, Roles
from reportgen.tables.table import Table

# Below this many rows or variables, more BLAS threads only take the cores from the parser and the renderer.
_THREADED_SIDE = 500


@dataclass(frozen=True)
class Study:
    files: list[str]
    size: int | None
    sha256: str
    table: Table  # its facts; its rows are gone
    roles: Roles
    selection: Selection
    analysis: Analysis
    review: Review

    @property
    def options(self) -> Options:
        return self.analysis.options

    @property
    def name(self) -> str:
        return self.files[0] + (f" and {len(self.files) - 1} more" if len(self.files) > 1 else "")

    @functools.cached_property
    def columns(self) -> list[tuple[str, str, str]]:
        """Each column's name, final role and reason."""
        aside = self.analysis.prepared.set_aside
        given = zip(self.table.names, self.roles.roles, self.roles.reasons, strict=True)
        return [(name, UNUSED, aside[name]) if name in aside else (name, role, why) for name, role, why in given]


@functools.cache
def versions() -> dict[str, str]:
    packages = ("reportgen", "numpy", "scipy", "pyarrow", "altair", "vl-convert-python")
    return {name: version(name) for name in packages} | {"python": platform.python_version()}


def conduct(
    data: Data,
    options: Options,
    progress: Progress = no_progress,
    keep: Keep = "summaries",
    on_analysed: Callable[[Analysis], object] = lambda analysis: None,
) -> Study:
    """`on_analysed` lets the caller start drawing while the review goes on."""
    with read_table(data, options, progress) as (table, sources):
        dataset, roles, selection = hand_over(table, options)
        threads = None if min(dataset.rows, len(dataset.variables)) > _THREADED_SIDE else 1
        with threadpool_limits(threads, "blas"):
            analysis = analyse(dataset, options, _transform_kinds(dataset, options), keep)
            on_analysed(analysis)
            progress("Checking", 1)
            reviewed = review(analysis)
        size = None if sources[0].bytes is None else sum(source.bytes or 0 for source in sources)
        files = [source.name for source in sources]
        return Study(files, size, combined_hash(sources), table, roles, selection, analysis, reviewed)


def _transform_kinds(dataset: Dataset, options: Options) -> dict[str, str]:
    requests = [request.rpartition("=") for request in options.transform if request != "auto"]
    names = Names(dataset.variables)
    return {
        dataset.variables[variable]: kind
        for pattern, _, kind in requests
        for variable in names.required("--transform", [pattern])
    }
