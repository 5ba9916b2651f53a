"""Which variables the page shows."""

import re

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.model.components import Components
from reportgen.numerics import Pairs, spaced

ALL_SHOWN = 70
_SOME_SHOWN = 30
_SPECTRUM_LEAST = 20


def spectral_axis(names: list[str], filled: Floats) -> Floats | None:
    """The numbers in the names, if the variables run along an axis such as wavelength. NaN for any that do not."""
    if len(names) < _SPECTRUM_LEAST:
        return None
    probes = spaced(len(names) - 1, 100)
    rows = filled[spaced(len(filled), 500)]
    neighbours = np.diag(Pairs.of(np.hstack([rows[:, probes], rows[:, probes + 1]])).correlation, len(probes))
    if np.median(np.nan_to_num(neighbours)) < 0.85:
        return None
    found = [re.fullmatch(r"\D*?(\d+(?:\.\d+)?)(?:\D.*)?", name) for name in names]
    axis = np.array([float(match[1]) if match else np.nan for match in found])
    steps = np.diff(axis[~np.isnan(axis)])
    return axis if len(steps) >= 0.9 * len(names) and ((steps > 0).all() or (steps < 0).all()) else None


def by_importance(pca: Components, kept: int) -> Ints:
    """Variables in turn from each leading component, largest share first."""
    size = np.abs(pca.eigenvectors[:, : min(max(kept, 2), 5)])
    turns = np.argsort(-size, axis=0, kind="stable").ravel()
    return np.asarray(turns[np.sort(np.unique(turns, return_index=True)[1])])


def shown_variables(importance: Ints, axis: Floats | None) -> Ints:
    if len(importance) <= ALL_SHOWN:
        return np.arange(len(importance))
    if axis is None:
        return np.sort(importance[:_SOME_SHOWN])
    others, along = np.flatnonzero(np.isnan(axis))[:10], np.flatnonzero(~np.isnan(axis))
    return np.union1d(others, along[spaced(len(along), _SOME_SHOWN - len(others))])
