"""The calculation on a few variables and rows, for a reader to follow."""

import numpy as np

from reportgen.analysis.context import Analysis
from reportgen.numerics import Moments
from reportgen.results import Rows, Steps

_ROWS, _VARIABLES = 5, 8


def retrace(analysis: Analysis) -> Steps:
    fit, columns, page = analysis.fit, analysis.results.shown[:_VARIABLES], analysis.results[Rows].kept
    if fit.covariance is None:
        covariance = Moments.of(fit.rows.filled[:, columns]).covariance
    else:
        covariance = fit.covariance[np.ix_(columns, columns)]
    model, deviation, first = fit.model, np.sqrt(np.diag(covariance)), page[np.flatnonzero(page.used)[:_ROWS]]
    correlation, scaled = (covariance / np.outer(size, size) for size in (deviation, model.pca.scale[columns]))
    standard = model.pca.standardise(model.filler.fill(model.recipe.apply(first.read, first.numbers)))
    return Steps(columns, deviation, correlation, scaled, first, standard)
