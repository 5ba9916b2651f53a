"""What went in?"""

from collections import Counter
from functools import partial

import numpy as np

from reportgen.arrays import Floats
from reportgen.charts.distributions import boxplots, histograms
from reportgen.charts.points import places_as_read
from reportgen.findings import titles
from reportgen.findings.naming import shown_names
from reportgen.findings.reading import reading
from reportgen.page.grid import Entry, Grid, Number, counts, numbers
from reportgen.page.section import Context, Plot, Section
from reportgen.results import Correlations, Distributions, Groups, Results, Rows, Summaries
from reportgen.schema import ACTIVE
from reportgen.wording import aligned, as_read, exact

ROWS_AT_A_TIME = 50
_MOST_LISTED = 150
_MOST_PADDING = 6  # decimals; a column with more was computed, and its values do not line up


def view(results: Results) -> Context:
    schema, shown = results.schema, set(results[Correlations].variables)
    # Of thousands of columns, list the telling ones: those shown, and a few for each other reason.
    seen, columns = Counter[str](), []
    for name, role in schema.roles.items():
        seen[reason := schema.reasons[name]] += 1
        if len(schema.roles) <= _MOST_LISTED or name in shown or (role != ACTIVE and seen[reason] <= 10):
            columns.append([name, role, reason])
    return {
        "reshaped": "pivoted" if schema.reading.pivot else "turned" if schema.reading.transposed else None,
        "rows_read": results.source.rows,
        "columns_read": len(schema.roles),
        "reading": reading(results),
        "columns": Grid("columns", "Each column's role", ["Column", "Role", "Why"], columns),
        "summaries": _summaries(results),
        "rows_ungrouped": results.pca.rows - sum(group.scores.count for group in results[Groups].shown),
        "by_group": _by_group(results) if len(results[Groups].shown) > 1 else None,
    } | (_rows(results) if Rows in results else {})


def _summaries(results: Results) -> Grid:
    found, lines = results[Summaries], list[list[Entry]]()
    for position, column in enumerate(found.listed.tolist()):
        count, moments = found.count[column], found.moments[column]
        if found.order is None:
            cells = numbers(moments, aligned(moments[1]))
        else:
            low, *quartiles, high = found.order[position]
            # A stray value inflates the deviation, and would otherwise round the quartiles away.
            resolution = min(moments[1], 10 * (quartiles[2] - quartiles[0]) or moments[1])
            least, most = numbers([low, high], partial(as_read, spread=resolution))
            cells = [*numbers(moments, aligned(resolution)), least, *numbers(quartiles, aligned(resolution)), most]
        lines.append([found.names[column], *counts(count, results.solution.rows - count), *cells])
    head = ["Variable", "Count", "Missing", "Mean", "SD", "Min", "Q1", "Median", "Q3", "Max"]
    return Grid("summaries", "The variables as read", head[: len(lines[0])], lines)


def _by_group(results: Results) -> Grid:
    distributions, lines = results.get(Distributions), list[list[Entry]]()
    for variable, name in enumerate(shown_names(results)):
        write = aligned(results.solution.deviation[results.shown[variable]])
        for at, group in enumerate(results[Groups].shown):
            count, *moments = group.figures[variable]
            cells = numbers([*moments, *(distributions.boxes[at, 1:4, variable] if distributions else [])], write)
            lines.append([name, group.name, *counts(count, group.scores.count - count), *cells])
    head = ["Variable", results.schema.groupings[0].name, "Count", "Missing", "Mean", "SD", "Q1", "Median", "Q3"]
    return Grid("by-group", "The rows analysed, by group", head[: len(lines[0])], lines)


def _decimals(column: Floats) -> int:
    cells = column[~np.isnan(column)]
    return next((count for count in range(_MOST_PADDING + 1) if (np.round(cells, count) == cells).all()), 0)


def _rows(results: Results) -> Context:
    """The first of them, and what the page's script needs to sort, search and page them all."""
    rows, schema = results[Rows], results.schema
    page, decimals, grouping = rows.kept, list(map(_decimals, rows.read.T)), schema.groupings[:1]
    lines: list[list[Entry]] = []
    for row, used in enumerate(page.used[:ROWS_AT_A_TIME]):
        words = [page.labels[row]] * bool(schema.labels) + [[*each.levels, ""][page.levels[row]] for each in grouping]
        values = map(Number, map(exact, rows.read[row].tolist(), decimals))
        lines.append([f"{page.numbers[row]}{'' if used else ' (dropped)'}", *words, *values])
    head = ["Row", *filter(None, [" and ".join(schema.labels)]), *(each.name for each in grouping), *rows.names]
    groups = [group.name for group in results[Groups].shown] if grouping else None
    cells = {"decimals": decimals, "places": places_as_read(results), "labelled": bool(schema.labels), "groups": groups}
    return {"rows": Grid("rows", "The rows", head, lines), "cells": cells | {"atATime": ROWS_AT_A_TIME}}


_PLOTS = {"boxplots": Plot(boxplots, titles.boxplots, Distributions), "histograms": Plot(histograms, titles.histograms)}
SECTION = Section("data", view, _PLOTS)
