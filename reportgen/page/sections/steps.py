"""How was it computed?"""

from dataclasses import dataclass

import numpy as np

from reportgen.findings.naming import component, full_name
from reportgen.numerics.moments import Moments
from reportgen.page.grid import Grid, matrix_grid
from reportgen.study import Study
from reportgen.wording import aligned, number

_ROWS, _VARIABLES = 5, 8


@dataclass(frozen=True)
class View:
    centring: Grid
    standardised: Grid | None
    covariance: Grid
    correlation: Grid
    eigen: Grid
    projection: Grid
    scores: Grid | None
    worked: str
    shown: int


def view(study: Study) -> View:
    analysis = study.analysis
    pca, fit, columns = analysis.pca, analysis.fit, analysis.shown[:_VARIABLES]
    names = [full_name(analysis, variable) for variable in columns.tolist()]
    head, decimals = list(map(component, range(min(pca.components, _VARIABLES)))), 3 if study.options.scale else None
    kept = min(analysis.described, len(head))
    raw = (
        Moments.of(fit.rows.filled[:, columns]).covariance
        if fit.covariance is None
        else fit.covariance[np.ix_(columns, columns)]
    )
    deviation, scale = np.sqrt(np.diag(raw)), pca.scale[columns]
    centring = [
        [name, *aligned([mean, size], size / 10)]
        for name, mean, size in zip(names, pca.center[columns].tolist(), deviation.tolist(), strict=True)
    ]
    eigen = np.vstack([pca.eigenvalues[: len(head)], pca.eigenvectors[columns, : len(head)]])
    standardised = scores = None
    worked = ""
    if not study.options.no_rows:
        page, model = analysis.scores.page, fit.model
        first = page[np.flatnonzero(page.used)[:_ROWS]]
        labels = [label or f"row {at}" for label, at in zip(first.labels, first.numbers, strict=True)]
        standard = pca.standardise(model.filler.fill(model.recipe.apply(first.read, first.numbers)))
        standardised = matrix_grid(
            "standardised", "Z, first rows", "Row", labels, names, standard[:, columns], decimals
        )
        scores = matrix_grid(
            "first-scores", "Scores, first rows", "Row", labels, head[:kept], first.scores[:, :kept], decimals
        )
        products = [
            f"({number(z)} × {number(w)})" for z, w in zip(standard[0, :4], pca.eigenvectors[:, 0], strict=False)
        ]
        terms = " + ".join(products + ["…"] * (len(pca.center) > 4))
        worked = f"PC1 of {labels[0]} = {terms} = {number(first.scores[0, 0], 4)}"
    return View(
        centring=Grid("centring", "Centre and scale", ["Variable", "Mean", "SD"], centring),
        standardised=standardised,
        covariance=matrix_grid(
            "covariance", "Covariance matrix of Z", "Variable", names, names, raw / np.outer(scale, scale), decimals
        ),
        correlation=matrix_grid(
            "correlation",
            "Correlation matrix of the data",
            "Variable",
            names,
            names,
            raw / np.outer(deviation, deviation),
            3,
        ),
        eigen=Grid(
            "eigen",
            "Eigenvalues and eigenvectors",
            ["", *head],
            [
                ["Eigenvalue", *(number(value, 4) for value in eigen[0])],
                *matrix_grid("", "", "", names, head, eigen[1:], 4).rows,
            ],
        ),
        projection=matrix_grid(
            "projection", "Projection matrix W", "Variable", names, head[:kept], eigen[1:, :kept], 4
        ),
        scores=scores,
        worked=worked,
        shown=len(names),
    )
