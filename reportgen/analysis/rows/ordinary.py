"""A model of the ordinary rows, so that a typing error does not drag its own expected value."""

from dataclasses import replace

import numpy as np

from reportgen.analysis.context import Analysis
from reportgen.arrays import Ints
from reportgen.model.components import NULL, leading_axes
from reportgen.model.model import Model
from reportgen.numerics import Spread, spaced

_MOST_ROWS = 5000


def ordinary_model(analysis: Analysis, numbers: Ints) -> tuple[Model, Spread]:
    """The model refitted without these rows, and the spread of the other rows as read."""
    model, rows, sample = analysis.fit.model, analysis.fit.rows, analysis.profile.sample
    others, count = ~np.isin(sample.numbers, numbers), model.limits.components
    chosen = np.flatnonzero(others[rows.used])
    if others.all() or len(chosen) <= count + 1:
        return model, analysis.profile.spread
    values, pca = rows.filled[chosen[spaced(len(chosen), _MOST_ROWS)]], model.pca
    center, deviation = values.mean(axis=0), values.std(axis=0, ddof=1)
    varies = np.ptp(values, axis=0) > 0
    scale = np.where(varies, deviation, pca.scale) if analysis.results.options.scale else pca.scale
    eigenvalues, vectors = leading_axes((values - center) / scale, count, pca.eigenvectors)
    if eigenvalues[-1] <= NULL * eigenvalues[0]:
        return model, analysis.profile.spread
    # The limit for Q keeps its proportion to what the components leave over.
    left = max(float(((deviation / scale) ** 2).sum() - eigenvalues.sum()), NULL * eigenvalues[0])
    limits = replace(model.limits, q=model.limits.q and model.limits.q * left / pca.eigenvalues[count:].sum())
    refit = replace(pca, center=center, scale=scale, eigenvalues=eigenvalues, eigenvectors=vectors)
    return replace(model, pca=refit, limits=limits), Spread.of(sample.values[others])
