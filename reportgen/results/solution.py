"""The model and what it was fitted to, with its way to and from the record."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.errors import ReportgenError
from reportgen.model.components import Components
from reportgen.model.limits import Limits
from reportgen.model.model import Model
from reportgen.model.preprocessing.filling import Filler
from reportgen.model.preprocessing.recipe import Recipe, RowTotal
from reportgen.model.preprocessing.transforms import Transform
from reportgen.model.retention.rules import Retention
from reportgen.results.part import Part, Record

FEWEST_PRIVATE_ROWS = 20
EMPTY, CONSTANT, SPARSE = "empty", "constant", "more than half empty"
CONSTANT_LATER, LOW_VARIANCE = "constant once incomplete rows are dropped", "not among the --top-variance columns"
_COMPONENTS = ("center", "scale", "eigenvalues", "eigenvectors")
_FILLER = ("center", "scale", "vectors", "shrinkage")


@dataclass(frozen=True)
class Solution(Part):
    model: Model
    retention: Retention
    set_aside: dict[str, str]  # variable -> one of the reasons above
    rows: int  # before any was dropped for its gaps
    rows_complete: int
    gaps_allowed: int
    filled_cells: int
    sampled: int | None  # the rows behind quartiles and refits, if they are not all
    deviation: Floats  # of each variable, before filling
    axis: Floats | None  # the wavelengths, if the variables are a spectrum
    importance: Ints  # all variables, those that matter most first
    shown: Ints  # the variables that figures and tables show, in file order

    @property
    def described(self) -> int:
        return self.model.pca.described(self.retention.kept)

    def without_rows(self) -> "Solution":
        rows, width = self.model.pca.rows, len(self.deviation)
        if rows < FEWEST_PRIVATE_ROWS or width >= rows:
            raise ReportgenError(
                f"--no-rows needs at least {FEWEST_PRIVATE_ROWS} rows, and more rows than variables, or the model "
                f"itself gives rows away. This table has {rows:,} rows and {width:,} variables."
            )
        # The bounds are each variable's extremes, which are single rows' values.
        return replace(self, model=replace(self.model, filler=replace(self.model.filler, bounds=None)))

    def entries(self) -> Record:
        pca, recipe, filler = self.model.pca, self.model.recipe, self.model.filler
        normalise = None
        if recipe.total is not None:
            others = np.setdiff1d(np.arange(len(recipe.inputs)), recipe.keep)
            normalise = {
                "total": recipe.total.target,
                "also_summed": [recipe.inputs[column] for column in others.tolist()],
                "shares": recipe.total.shares[np.append(recipe.keep, others)],
            }
        low, high = filler.bounds or (None, None)
        imputation = {key: getattr(filler, key) for key in _FILLER} | {"low": low, "high": high}
        saved = {"variables": recipe.variables, "rows_used": pca.rows} | {key: getattr(pca, key) for key in _COMPONENTS}
        saved["variances"] = None if np.allclose(pca.variances, 1, rtol=1e-12, atol=0) else pca.variances
        saved |= {"kept": self.retention.kept, "rules": self.retention.rules, "limits": asdict(self.model.limits)}
        saved |= {"normalise": normalise, "imputation": imputation if self.filled_cells else None}
        saved |= {"filled_cells": self.filled_cells, "gaps_allowed": self.gaps_allowed}
        return {"pca": saved, "transforms": {"applied": {name: each.entry() for name, each in recipe.applied.items()}}}


def _floats(values: Any) -> Floats:
    return np.array(values, np.float64)


def model_of(record: Record) -> Model:
    saved, applied = record["pca"], record["transforms"]["applied"]
    variables, normalise, filling = saved["variables"], saved["normalise"], saved["imputation"]
    arrays = {key: _floats(saved[key]) for key in _COMPONENTS}
    pca = Components(rows=saved["rows_used"], variances=_floats(saved["variances"] or [1] * len(variables)), **arrays)
    transforms = {name: Transform(each["kind"], each["lambda"], each.get("pivot", 1)) for name, each in applied.items()}
    total = normalise and RowTotal(normalise["total"], _floats(normalise["shares"]))
    inputs = variables + (normalise["also_summed"] if normalise else [])
    recipe, limits = Recipe(inputs, np.arange(len(variables)), total, transforms), Limits(**saved["limits"])
    if not filling:
        return Model(recipe, Filler.from_pca(pca, limits.components), pca, limits)
    bounds = filling["low"] and (_floats(filling["low"]), _floats(filling["high"]))
    return Model(recipe, Filler(bounds=bounds, **{key: _floats(filling[key]) for key in _FILLER}), pca, limits)
