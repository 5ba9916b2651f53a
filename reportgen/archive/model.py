"""A model as entries of the record, and back."""

from typing import Any

import numpy as np

from reportgen.archive.packing import Record
from reportgen.arrays import Floats
from reportgen.model.components import Components
from reportgen.model.limits import Limits
from reportgen.model.model import Model
from reportgen.model.preprocessing.filling import Filler
from reportgen.model.preprocessing.recipe import Recipe, RowTotal
from reportgen.model.preprocessing.transforms import Transform


def model_entries(model: Model, has_filled: bool, private: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    """The record's `pca`, and its `transforms.applied`."""
    pca, recipe, filler, limits = model.pca, model.recipe, model.filler, model.limits
    kept = set(recipe.variables)
    normalise = None
    if recipe.total is not None:
        others = np.setdiff1d(np.arange(len(recipe.inputs)), recipe.keep)
        normalise = {
            "total": recipe.total.target,
            "also_summed": [recipe.inputs[column] for column in others.tolist()],
            "shares": recipe.total.shares[np.append(recipe.keep, others)],
        }
    imputation: dict[str, Any] | None = None
    if has_filled:
        # The bounds are each variable's extremes, which are single rows' values.
        low, high = (None, None) if private or not filler.bounds else filler.bounds
        imputation = {"center": filler.center, "scale": filler.scale, "vectors": filler.vectors}
        imputation |= {"shrinkage": filler.shrinkage, "low": low, "high": high}
    entries = {
        "variables": recipe.variables,
        "rows_used": pca.rows,
        "center": pca.center,
        "scale": pca.scale,
        "eigenvalues": pca.eigenvalues,
        "eigenvectors": pca.eigenvectors,
        "variances": None if np.allclose(pca.variances, 1, rtol=1e-12, atol=0) else pca.variances,
        "limits": {"t2": limits.t2, "q": limits.q, "components": limits.components},
        "normalise": normalise,
        "imputation": imputation,
    }
    applied = {
        name: {"kind": each.kind, "lambda": each.power} | ({} if each.pivot == 1 else {"pivot": each.pivot})
        for name, each in recipe.transforms.items()
        if name in kept
    }
    return entries, applied


def _floats(values: Any) -> Floats:
    return np.array(values, np.float64)


def pca_of(record: Record) -> Components:
    saved = record["pca"]
    arrays = {key: _floats(saved[key]) for key in ("center", "scale", "eigenvalues", "eigenvectors")}
    return Components(
        rows=saved["rows_used"], variances=_floats(saved["variances"] or [1] * len(saved["center"])), **arrays
    )


def model_of(record: Record) -> Model:
    saved, pca = record["pca"], pca_of(record)
    normalise, filling = saved["normalise"], saved["imputation"]
    transforms = {
        name: Transform(each["kind"], each["lambda"], each.get("pivot", 1.0))
        for name, each in record["transforms"]["applied"].items()
    }
    variables = saved["variables"]
    total = normalise and RowTotal(normalise["total"], _floats(normalise["shares"]))
    inputs = variables + (normalise["also_summed"] if normalise else [])
    recipe = Recipe(inputs, np.arange(len(variables)), total, transforms)
    limits = Limits(**saved["limits"])
    if not filling:
        return Model(recipe, Filler.from_pca(pca, limits.components), pca, limits)
    center, scale, vectors, shrinkage = (_floats(filling[key]) for key in ("center", "scale", "vectors", "shrinkage"))
    bounds = filling["low"] and (_floats(filling["low"]), _floats(filling["high"]))
    return Model(recipe, Filler(center, scale, vectors, shrinkage, bounds), pca, limits)
