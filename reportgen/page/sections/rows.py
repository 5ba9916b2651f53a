"""Where does each row fall?"""

from functools import partial

import numpy as np

from reportgen.charts.maps import rows_map
from reportgen.findings import rows, titles
from reportgen.model.components import SHOWN_COMPONENTS
from reportgen.page.grid import Entry, Grid, counts, matrix_grid, numbers
from reportgen.page.section import Context, Plot, Section
from reportgen.results import Groups, Results, Rows
from reportgen.results.rows import LEADING_ROWS
from reportgen.wording import aligned, fixed

_MOST_LEVELS = 20
_MOST_GROUPINGS = 15
_one_decimal = partial(fixed, decimals=1)


def view(results: Results) -> Context:
    separations = [each for each in results[Groups].separations if each.level_count > 1]
    count = min(results.pca.components, max(results.solution.described, 5), SHOWN_COMPONENTS)
    separations.sort(key=lambda each: -each.effect[:count] @ results.pca.shares[:count])
    unlisted, separations = len(separations[_MOST_GROUPINGS:]), separations[:_MOST_GROUPINGS]
    head, eta2 = results.pca.names(count), np.array([each.eta2[:count] for each in separations])
    lines: list[list[Entry]] = [
        [each.name, levels.names[at], *counts(levels.sizes[at]), *numbers(levels.v_tests[at, :count], _one_decimal)]
        for each in separations
        if (levels := each.levels)
        for at in np.sort(np.argsort(-levels.sizes, kind="stable")[:_MOST_LEVELS]).tolist()
    ]
    return {
        "leading": _leading(results) if Rows in results else None,
        "unlisted": unlisted,
        "eta2": separations
        and matrix_grid("eta2", "Eta-squared", "Grouping", (x.name for x in separations), head, eta2),
        "v_tests": lines and Grid("v-tests", "v-tests", ["Grouping", "Level", "Rows", *head], lines),
    }


def _leading(results: Results) -> Grid:
    pca, page, count = results.pca, results[Rows].kept, min(results.pca.rank, 2)
    weight = (page.scores[:, :count] ** 2).sum(axis=1)
    chosen = page[np.sort(np.argsort(-weight)[: min(LEADING_ROWS, int(page.used.sum()))])]
    scores = chosen.scores[:, :count]
    columns = [numbers(each, aligned(size)) for each, size in zip(scores.T, pca.deviations, strict=False)]
    columns += [numbers(each, _one_decimal) for each in 100 * pca.row_contributions(scores).T]
    columns += [numbers(each) for each in pca.row_cos2(scores, chosen.distance).T]
    head = [f"{name} {what}" for what in ("score", "contribution, %", "cos²") for name in pca.names(count)]
    caption = "Scores and contributions" if len(chosen) == pca.rows else f"The {len(chosen)} rows that contribute most"
    return Grid("leading-rows", caption, ["Row", *head], list(zip(chosen.names, *columns, strict=True)))


SECTION = Section("rows", view, {"rows": Plot(rows_map, titles.rows, early=True)}, [rows.groups])
