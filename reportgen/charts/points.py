"""The page's rows as chart data, and how a row is drawn in every chart."""

from typing import Any

import altair as alt
import numpy as np

from reportgen.arrays import nested
from reportgen.charts.kit import WEIGHT, Records, expr, layer, pixels, rounded
from reportgen.charts.label_layout import SLOT_VALUES
from reportgen.charts.theme import ACCENT, COLOURS, FAINT, LABEL_SIZE, SHAPES
from reportgen.findings.naming import cause_text
from reportgen.model.components import mapped
from reportgen.results import Distributions, Groups, Outliers, Results, Rows, once

GROUP_COLOUR = "colours[datum.g + 1]"
ROW_NAME = "(datum.label ? datum.label + ' (row ' + datum.row + ')' : 'Row ' + datum.row) + "
ROW_NAME += "(datum.group ? '\\n' + datum.group : groupNotes[datum.g + 1])"
FADE = "(picked && !picked[datum.i] ? 0.12 : 1)"


@once
def _identities(results: Results) -> Records:
    """A row whose level is not the group that it is drawn in, such as a pooled one, carries that level."""
    page, shown = results[Rows].kept, [*(group.name for group in results[Groups].shown), ""]
    levels = [*(level for grouping in results.schema.groupings[:1] for level in grouping.levels), ""]
    columns = zip(page.numbers.tolist(), page.labels, page.groups.tolist(), page.levels.tolist(), strict=True)
    return [
        {"i": i, "row": number, "label": label, "g": g} | ({} if levels[at] == shown[g] else {"group": levels[at]})
        for i, (number, label, g, at) in enumerate(columns)
    ]


@once
def score_records(results: Results) -> Records:
    page, pca, odd = results[Rows].kept, results.pca, results[Outliers]
    causes = dict(zip(odd.rows.numbers.tolist() if odd.rows else [], odd.causes, strict=True))
    scores = rounded(mapped(page.scores), mapped(pca.deviations), 3)
    t2, q = rounded(page.t2, 1, 3), rounded(page.q, results.solution.model.limits.q or 1)
    distance, gaps, records = rounded(page.distance, float(pca.eigenvalues.sum())), page.gaps.tolist(), []
    for at in np.flatnonzero(page.used).tolist():
        row = _identities(results)[at] | {
            "s": scores[at],
            "t2": t2[at],
            "q": q[at],
            "d": distance[at],
            "gaps": gaps[at],
        }
        records.append(row | {"why": "; ".join(map(cause_text, causes[row["row"]]))} if row["row"] in causes else row)
    return records


def places_as_read(results: Results) -> list[int]:
    """Where each column of the row table stands in a record's `v`, which starts with the analysed values."""
    recipe, count, names = results.solution.model.recipe, len(results.shown), results[Rows].names
    apart = [at for at, name in enumerate(names) if at >= count or recipe.total or name in recipe.applied]
    return [count + apart.index(at) if at in apart else at for at in range(len(names))]


@once
def value_records(results: Results) -> Records:
    """Values as read are exact. Transformed ones are only drawn, so they are rounded, but never to zero."""
    rows, places, count = results[Rows], places_as_read(results), len(results.shown)
    cells, bins = np.empty((len(rows.kept), max(places) + 1)), results[Distributions].histograms
    resolution = np.where(bins.low > 0, np.minimum(bins.low, bins.high - bins.low), bins.high - bins.low)
    cells[:, :count] = np.array(rounded(rows.values, resolution), np.float64) if max(places) >= count else 0
    cells[:, places] = rows.read
    return [row | {"v": v} for row, v in zip(_identities(results), nested(cells), strict=True)]


def group_colours(results: Results) -> list[str]:
    """For each shown group, and last for rows with none. The pooled group is grey."""
    groups = results[Groups].shown
    colours = [COLOURS[-1 if group.pooled else at] for at, group in enumerate(groups)]
    return [*colours, FAINT if groups else ACCENT]


def row_values(results: Results) -> dict[str, Any]:
    """The parameters that `dots` and `labels` read. `picked` is the page's one selection; `tips` can spare tooltips."""
    names, colours = [group.name for group in results[Groups].shown], group_colours(results)
    return SLOT_VALUES | {
        "picked": False,
        "tips": True,
        "colours": [colours[-1], *colours[:-1]],
        "shapes": ["circle", "circle", *SHAPES[1 : len(names)]],
        "groupNotes": ["", *(f"\n{name}" for name in names)],
    }


def dots(results: Results, data: str, colour: str, tip: str, by_group: str, **options: Any) -> alt.Chart:
    """`by_group` is the condition under which shapes tell the groups apart."""
    rows = len(results[Rows].kept)
    size, opacity = (64, 0.9) if rows <= 30 else (34, 0.8) if rows <= 160 else (24, 0.75) if rows <= 600 else (13, 0.6)
    style: dict[str, Any] = {"fill": expr(colour), "strokeWidth": expr("null")}
    if results.solution.filled_cells and data == "scores":
        style = {"fill": expr(f"datum.gaps ? '#fff' : {colour}"), "stroke": expr(colour), "strokeWidth": 0.9}
        tip += " + (datum.gaps ? '\\nFilled cells: ' + datum.gaps : '')"
    style |= {"shape": expr(f"{by_group} ? shapes[datum.g + 1] : 'circle'"), "opacity": expr(f"{opacity} * {FADE}")}
    tooltip = expr(f"tips ? {ROW_NAME} + '\\n' + {tip} : ''")
    return layer(data, "point", filled=True, size=size, tooltip=tooltip, clip=True, **style, **options)


def labels(x: str, y: str, view: str) -> alt.Chart:
    """The data set `labels`, where the layout put them for this view."""
    slot = f"indexof(slotCodes, substring(datum.at, {view}, {view} + 1))"
    style = pixels(text="text", tooltip="tip", color="colour", fontWeight=WEIGHT)
    style.update(x=expr(f"scale('x', {x}) + slotX[datum.slot]"), y=expr(f"scale('y', {y}) + slotY[datum.slot]"))
    style.update(align=expr("slotAlign[datum.slot]"), opacity=expr(f"isValid(datum.i) ? {FADE} : 1"))
    return layer("labels", "text", where=f"{slot} >= 0", let={"slot": slot}, fontSize=LABEL_SIZE, clip=True, **style)
