"""What does each component mean?"""

from dataclasses import dataclass

import numpy as np

from reportgen.analysis.pipeline import Analysis
from reportgen.arrays import Floats
from reportgen.findings.advice import signed_terms
from reportgen.findings.meaning import meanings
from reportgen.findings.naming import component, full_name, variable_name
from reportgen.model.components import SHOWN_COMPONENTS
from reportgen.page.grid import Grid, matrix_grid
from reportgen.study import Study
from reportgen.wording import fixed

_MOST_TERMS = 14


@dataclass(frozen=True)
class View:
    meanings: list[str]
    loadings: Grid
    others: list[Grid]
    equations: list[list[str]]  # in pieces that should each stay on one line
    supplementary: Grid | None
    rotated: Grid | None


def view(study: Study) -> View:
    analysis = study.analysis
    pca, shown = analysis.pca, analysis.shown
    head = [component(index) for index in range(min(pca.components, SHOWN_COMPONENTS))]
    names = [full_name(analysis, variable) for variable in shown.tolist()]

    def grid(name: str, caption: str, matrix: Floats, decimals: int | None = 3) -> Grid:
        return matrix_grid(name, caption, "Variable", names, head, matrix[shown, : len(head)], decimals)

    supplementary = rotated = None
    if extras := analysis.data.supplementary[:50]:
        matrix = analysis.scores.supplementary_correlations[: len(extras), : len(head)]
        supplementary = matrix_grid("supplementary", "Correlations with the components", "Column", extras, head, matrix)
    if (turned := study.review.rotated) is not None:
        communality = (turned**2).sum(axis=1) / pca.variances
        matrix = np.vstack([np.column_stack([turned, communality])[shown], [*(turned**2).sum(axis=0), np.nan]])
        turned_head = [*(f"RC{index + 1}" for index in range(turned.shape[1])), "Communality"]
        rotated = matrix_grid("varimax", "Varimax loadings", "Variable", [*names, "Variance"], turned_head, matrix, 3)
    return View(
        meanings=[each.sentence for each in meanings(analysis)],
        loadings=grid("loadings", "Loadings", pca.loadings, 3 if study.options.scale else None),
        others=[
            grid("eigenvectors", "Eigenvectors", pca.eigenvectors, 4),
            grid("contributions", "Contributions in %", 100 * pca.eigenvectors**2),
            grid("cos2", "cos²", pca.correlations**2),
        ],
        equations=[_equation(analysis, index) for index in range(len(head))],
        supplementary=supplementary,
        rotated=rotated,
    )


def _equation(analysis: Analysis, index: int) -> list[str]:
    weights = analysis.pca.eigenvectors[:, index]
    count = len(weights) if len(weights) <= _MOST_TERMS else 6
    chosen = np.sort(np.argpartition(-np.abs(weights), count - 1)[:count])
    decimals = 3 if np.abs(weights).max() >= 0.1 else 4
    named = ((round(float(weights[j]), decimals), variable_name(analysis, j)) for j in chosen.tolist())
    terms = signed_terms(named, lambda size: fixed(size, decimals))
    rest = [f"+ {len(weights) - count:,} smaller terms"] if count < len(weights) else []
    return [f"{component(index)} =", *terms, *rest]
