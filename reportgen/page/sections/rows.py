"""Where does each row fall?"""

from dataclasses import dataclass

import numpy as np

from reportgen.analysis.pipeline import Analysis
from reportgen.analysis.rows.groups import FEWEST_SHOWN
from reportgen.findings.naming import component
from reportgen.page.grid import Grid, matrix_grid
from reportgen.study import Study
from reportgen.wording import aligned, fixed

_MOST_LEVELS = 20
_LEADING_ROWS = 15


@dataclass(frozen=True)
class View:
    leading: Grid | None
    eta2: Grid | None
    v_tests: Grid | None


def view(study: Study) -> View:
    analysis = study.analysis
    separations = [each for each in analysis.scores.separations if len(each.levels) > 1]
    count = min(analysis.pca.components, max(analysis.described, 5), 10)
    head = list(map(component, range(count)))
    leading = None if study.options.no_rows else _leading(analysis)
    if not separations:
        return View(leading, None, None)
    lines = []
    for each in separations:
        # The v-tests of all the other levels would give a tiny one's scores away.
        left_over = analysis.pca.rows - each.sizes.sum()
        if study.options.no_rows and (each.sizes.min() < FEWEST_SHOWN or 0 < left_over < FEWEST_SHOWN):
            continue
        for level in np.sort(np.argsort(-each.sizes, kind="stable")[:_MOST_LEVELS]).tolist():
            tests = (fixed(value, 1) for value in each.v_tests[level, :count])
            lines.append([each.name, each.levels[level], f"{each.sizes[level]:,}", *tests])
    eta2 = np.array([each.eta2[:count] for each in separations])
    return View(
        leading,
        matrix_grid("eta2", "Eta-squared", "Grouping", (each.name for each in separations), head, eta2),
        Grid("v-tests", "v-tests", ["Grouping", "Level", "Rows", *head], lines, words=2) if lines else None,
    )


def _leading(analysis: Analysis) -> Grid:
    pca, page = analysis.pca, analysis.scores.page
    count = min(pca.rank, 2)
    weight = (page.scores[:, :count] ** 2).sum(axis=1)
    chosen = page[np.sort(np.argsort(-weight)[: min(_LEADING_ROWS, int(page.used.sum()))])]
    scores = chosen.scores[:, :count]
    columns = [
        aligned(each.tolist(), float(np.sqrt(value))) for each, value in zip(scores.T, pca.eigenvalues, strict=False)
    ]
    columns += [
        [fixed(value, 1) for value in each] for each in (100 * scores**2 / (pca.rows - 1) / pca.eigenvalues[:count]).T
    ]
    columns += [
        [fixed(value) for value in each] for each in (scores**2 / np.maximum(chosen.distance, 1e-300)[:, None]).T
    ]
    names = [label or f"row {number}" for label, number in zip(chosen.labels, chosen.numbers, strict=True)]
    head = [f"{component(index)} {what}" for what in ("score", "contribution, %", "cos²") for index in range(count)]
    caption = "Scores and contributions" if len(names) == pca.rows else f"The {len(names)} rows that contribute most"
    return Grid("leading-rows", caption, ["Row", *head], list(zip(names, *columns, strict=True)))
