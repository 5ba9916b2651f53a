"""Every number of a report, as typed parts. Findings, charts and the page read these, and compute none."""

import functools
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from reportgen.results.checks import HOLDS, STEADY, Adequacy, Artefact, Artefacts, Check, Sensitivity, Stability
from reportgen.results.groups import Group, Groups, Levels, Separation
from reportgen.results.migrations import upgraded
from reportgen.results.part import Part, Record
from reportgen.results.rows import DENSITY_REACH, LEADING_ROWS, Density, EveryRow, KeptRows, Outliers, Rows, Steps
from reportgen.results.solution import CONSTANT, CONSTANT_LATER, EMPTY, LOW_VARIANCE, SPARSE, Solution, model_of
from reportgen.results.source import Changes, Source, versions
from reportgen.results.statements import Finding, Statements
from reportgen.results.variables import (
    Correlations,
    Distributions,
    Evidence,
    Histograms,
    PairLines,
    Redundancy,
    Redundant,
    Rotation,
    Suggestion,
    Suggestions,
    Summaries,
    Supplementary,
)

__all__ = [
    "CONSTANT",
    "CONSTANT_LATER",
    "DENSITY_REACH",
    "EMPTY",
    "HOLDS",
    "LEADING_ROWS",
    "LOW_VARIANCE",
    "SPARSE",
    "STEADY",
]
__all__ += ["Adequacy", "Artefact", "Artefacts", "Changes", "Check", "Correlations", "Density", "Distributions"]
__all__ += ["EveryRow", "Evidence", "Finding", "Group", "Groups", "Histograms", "KeptRows", "Levels", "Outliers"]
__all__ += ["PairLines", "Part", "Record", "Redundancy", "Redundant", "Results", "Rotation", "Rows", "Sensitivity"]
__all__ += ["Separation", "Solution", "Source", "Stability", "Statements", "Steps", "Suggestion", "Suggestions"]
__all__ += ["Summaries", "Supplementary", "model_of", "once", "upgraded", "versions"]

P = TypeVar("P", bound=Part)
T = TypeVar("T")


class Results:
    """`results[Stability]` is the part of that type. Those that nearly everything reads have short names too."""

    def __init__(self, parts: Iterable[Part | None], derived: dict[Any, Any] | None = None) -> None:
        self._parts = {type(part): part for part in parts if part is not None}
        self.derived = {} if derived is None else derived
        self.source, self.solution = self[Source], self[Solution]
        self.options, self.schema = self.source.options, self.source.schema
        self.pca, self.retention = self.solution.model.pca, self.solution.retention
        self.variables, self.shown = self.solution.model.recipe.variables, self.solution.shown

    def __getitem__(self, kind: type[P]) -> P:
        return cast(P, self._parts[kind])

    def __contains__(self, kind: type[Part]) -> bool:
        return kind in self._parts

    def get(self, kind: type[P]) -> P | None:
        return cast(P | None, self._parts.get(kind))

    def plus(self, parts: Iterable[Part | None]) -> "Results":
        return Results([*self._parts.values(), *parts], self.derived)

    def without_rows(self) -> "Results":
        """All that --no-rows does."""
        return Results(part.without_rows() for part in self._parts.values())

    def entries(self) -> Record:
        # What does not apply is null.
        record: Record = dict.fromkeys(("rows", "outliers", "rotation"))
        for part in self._parts.values():
            for key, value in part.entries().items():
                record[key] = record[key] | value if record.get(key) else value
        return record


def once(derive: Callable[[Results], T]) -> Callable[[Results], T]:
    """For what several sentences or figures take from the results."""

    @functools.wraps(derive)
    def remembered(results: Results) -> T:
        if derive not in results.derived:
            results.derived[derive] = derive(results)
        return cast(T, results.derived[derive])

    return remembered
