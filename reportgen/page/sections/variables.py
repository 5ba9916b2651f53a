"""What does each component mean?"""

import numpy as np

from reportgen.charts.circle import circle
from reportgen.charts.contributions import contributions
from reportgen.charts.loadings import loadings
from reportgen.findings import titles
from reportgen.findings.advice import signed_terms
from reportgen.findings.components import stories
from reportgen.findings.meaning import meanings
from reportgen.findings.naming import shown_names, variable_name
from reportgen.findings.variables import supplementary
from reportgen.model.components import SHOWN_COMPONENTS
from reportgen.page.grid import matrix_grid
from reportgen.page.section import Context, Plot, Section
from reportgen.results import Results, Rotation, Stability, Supplementary
from reportgen.wording import fixed

_MOST_SUPPLEMENTARY = 50
_TABLES = {"loadings": "Loadings", "eigenvectors": "Eigenvectors", "contributions": "Contributions, %", "cos2": "cos²"}
_MOST_TERMS = 14


def view(results: Results) -> Context:
    pca, shown, names, others = results.pca, results.shown, shown_names(results), results[Supplementary]
    head, supplementary, rotated = pca.names(min(pca.components, SHOWN_COMPONENTS)), None, None

    decimals, matrices = {"loadings": 3 if results.options.scale else None, "eigenvectors": 4}, pca.by_variable()
    tables = [
        matrix_grid(name, caption, "Variable", names, head, matrices[name][shown, : len(head)], decimals.get(name, 3))
        for name, caption in _TABLES.items()
    ]
    if listed := others.names[:_MOST_SUPPLEMENTARY]:
        matrix = others.correlations[: len(listed), : len(head)]
        supplementary = matrix_grid("supplementary", "Correlations with the components", "Column", listed, head, matrix)
    if turned := results.get(Rotation):
        matrix = np.vstack(
            [np.column_stack([turned.loadings, turned.communalities])[shown], [*turned.variances, np.nan]]
        )
        turned_head = [*(f"RC{index + 1}" for index in range(len(turned.variances))), "Communality"]
        rotated = matrix_grid("varimax", "Varimax loadings", "Variable", [*names, "Variance"], turned_head, matrix, 3)
    return {
        "meanings": [each.sentence for each in meanings(results)],
        "described": results.solution.described,
        "kept": results.retention.kept,
        "intervals": not results[Stability].withheld,
        "tables": tables,
        "equations": [_equation(results, index) for index in range(len(head))],
        "supplementary": supplementary,
        "rotated": rotated,
    }


def _equation(results: Results, index: int) -> list[str]:
    weights = results.pca.eigenvectors[:, index]
    count = len(weights) if len(weights) <= _MOST_TERMS else 6
    chosen = np.sort(np.argpartition(-np.abs(weights), count - 1)[:count])
    decimals = 3 if np.abs(weights).max() >= 0.1 else 4
    named = ((round(float(weights[j]), decimals), variable_name(results, j)) for j in chosen.tolist())
    terms = signed_terms((weight, fixed(abs(weight), decimals), name) for weight, name in named)
    rest = [f"+ {len(weights) - count:,} smaller terms"] if count < len(weights) else []
    return [f"{results.pca.name(index)} =", *terms, *rest]


_PLOTS = {
    "circle": Plot(circle, titles.circle),
    "loadings": Plot(loadings, titles.loadings),
    "contributions": Plot(contributions, titles.contributions),
}
SECTION = Section("variables", view, _PLOTS, [stories, supplementary])
