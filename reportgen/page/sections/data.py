"""What went in?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.analysis.pipeline import Analysis
from reportgen.analysis.rows.groups import FEWEST_SHOWN
from reportgen.analysis.variables.distributions import QUARTILES
from reportgen.arrays import Floats, Ints
from reportgen.charts.kit import rounded
from reportgen.findings.handling import reading
from reportgen.findings.naming import full_name
from reportgen.numerics.moments import Spread, quantiles
from reportgen.page.grid import Grid
from reportgen.study import Study
from reportgen.tables.schema.roles import ACTIVE
from reportgen.wording import ABSENT, aligned, fixed

ROWS_AT_A_TIME = 50
_MOST_LISTED = 150
_MOST_SUPPLEMENTARY = 20


@dataclass(frozen=True)
class View:
    reading: list[str]
    columns: Grid
    unlisted: int
    summaries: Grid
    by_group: Grid | None
    rows: Grid | None
    row_count: int
    cells: dict[str, Any] | None  # what the page's script needs to sort, search and page the rows


def view(study: Study) -> View:
    analysis, columns = study.analysis, study.columns
    shown = {analysis.variables[variable] for variable in analysis.shown.tolist()}
    # Of thousands of columns, list the telling ones: those shown, and a few for each other reason.
    seen: dict[str, int] = {}
    listed = []
    for name, role, reason in columns:
        seen[reason] = seen.get(reason, 0) + 1
        if len(columns) <= _MOST_LISTED or name in shown or (role != ACTIVE and seen[reason] <= 10):
            listed.append([name, role, reason])
    rows, cells = (None, None) if study.options.no_rows else _rows(study)
    return View(
        reading=reading(study),
        columns=Grid("columns", "Each column's role", ["Column", "Role", "Why"], listed, words=2, prose=True),
        unlisted=len(columns) - len(listed),
        summaries=_summaries(analysis),
        by_group=_by_group(analysis),
        rows=rows,
        row_count=len(analysis.scores.page),
        cells=cells,
    )


def _as_read(analysis: Analysis) -> tuple[Ints, list[str]]:
    """The shown variables' places among the inputs; and their names, then the supplementary ones'."""
    names = [analysis.variables[variable] for variable in analysis.shown.tolist()]
    return analysis.prepared.recipe.keep[analysis.shown], names + analysis.data.supplementary[:_MOST_SUPPLEMENTARY]


def _summaries(analysis: Analysis) -> Grid:
    (inputs, names), profile = _as_read(analysis), analysis.profile
    supplementary = np.arange(len(names) - len(inputs))
    private, lines = analysis.options.no_rows, []
    for spread, sample in (
        (profile.spread[inputs], profile.sample.values[:, inputs]),
        (profile.supplementary[supplementary], profile.sample.supplementary[:, supplementary]),
    ):
        order = [] if private else [spread.low, *quantiles(sample, QUARTILES), spread.high]
        for count, figures in zip(
            spread.count.tolist(), np.array([spread.mean, spread.deviation, *order]).T.tolist(), strict=True
        ):
            hidden = private and count < FEWEST_SHOWN
            # A stray value inflates the deviation, and would otherwise round the quartiles away.
            resolution = min(figures[1], 10 * (figures[5] - figures[3]) or figures[1]) if order else figures[1]
            cells = [ABSENT] * len(figures) if hidden else aligned(figures, resolution)
            lines.append([f"{count:,}", f"{analysis.data.rows - count:,}", *cells])
    head = ["Variable", "Count", "Missing", "Mean", "SD", *([] if private else ["Min", "Q1", "Median", "Q3", "Max"])]
    return Grid(
        "summaries", "The variables as read", head, [[name, *line] for name, line in zip(names, lines, strict=True)]
    )


def _by_group(analysis: Analysis) -> Grid | None:
    if len(analysis.pooling.names) < 2:
        return None
    private, scores, lines = analysis.options.no_rows, analysis.scores, []
    overall: Spread = analysis.prepared.spread[analysis.shown]
    figures = [(each.count, each.mean, each.deviation) for each in scores.group_values]
    for variable, column in enumerate(analysis.shown.tolist()):
        # One hidden group could be worked out from the total and the others.
        if private and any(0 < count[variable] < FEWEST_SHOWN for count, _, _ in figures):
            continue
        for group, (count, mean, deviation) in enumerate(figures):
            middle = [] if private else analysis.distributions.boxes[group, 1:4, variable].tolist()
            cells = aligned([mean[variable], deviation[variable], *middle], float(overall.deviation[variable]))
            counts = [f"{count[variable]:,}", f"{scores.group_scores[group].count - count[variable]:,}"]
            lines.append([full_name(analysis, column), analysis.pooling.names[group], *counts, *cells])
    head = ["Variable", analysis.data.groupings[0].name, "Count", "Missing", "Mean", "SD"]
    return Grid(
        "by-group", "The rows analysed, by group", head + ([] if private else ["Q1", "Median", "Q3"]), lines, words=2
    )


def _decimals(column: Floats, deviation: float) -> int:
    """As many as the values were written with, up to about four digits of their spread."""
    most = int(np.clip(3 - np.floor(np.log10(deviation)), 0, 17)) if deviation > 0 else 2
    cells = column[:200][~np.isnan(column[:200])]
    return next((count for count in range(most + 3) if (np.round(cells, count) == cells).all()), most)


def _rows(study: Study) -> tuple[Grid, dict[str, Any]]:
    analysis = study.analysis
    page, (inputs, names) = analysis.scores.page, _as_read(analysis)
    read = np.hstack([page.read[:, inputs], page.supplementary[:, :_MOST_SUPPLEMENTARY]])
    quartiles = quantiles(read, QUARTILES)
    spans = np.where(quartiles[2] > quartiles[0], quartiles[2] - quartiles[0], Spread.of(read).deviation)
    decimals = [_decimals(column, span) for column, span in zip(read.T, spans.tolist(), strict=True)]
    label = [] if study.roles.label is None else [study.table.names[study.roles.label]]
    groups = [*analysis.pooling.names, ""]
    head = ["Row", *label, *(grouping.name for grouping in analysis.data.groupings[:1])]
    lines = [
        [
            str(page.numbers[row]) + ("" if page.used[row] else " (dropped)"),
            *([page.labels[row]] if label else []),
            *([groups[page.groups[row]]] if analysis.data.groupings else []),
            *map(fixed, read[row].tolist(), decimals),
        ]
        for row in range(min(len(page), ROWS_AT_A_TIME))
    ]
    # The charts' data already holds these values, unless they were transformed.
    first = 0 if analysis.prepared.recipe.changes_values else len(inputs)
    cells = {
        "decimals": decimals,
        "labelled": bool(label),
        "groups": groups[:-1] if analysis.data.groupings else None,
        "shared": first,
        "own": rounded(read[:, first:], 10.0 ** -np.array(decimals[first:]), 0) if first < len(names) else None,
        "atATime": ROWS_AT_A_TIME,
    }
    return Grid("rows", "The rows", head + names, lines, words=len(head)), cells
