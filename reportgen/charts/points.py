"""The page's rows as chart data, and how a row is drawn in every chart."""

from typing import Any

import altair as alt
import numpy as np

from reportgen.analysis.pipeline import Analysis
from reportgen.arrays import Floats
from reportgen.charts.kit import Records, expr, layer, rounded
from reportgen.charts.label_layout import SLOT_VALUES
from reportgen.charts.theme import ACCENT, COLOURS, FAINT, LABEL_SIZE, SHAPES
from reportgen.model.components import SHOWN_COMPONENTS

GROUP_COLOUR = "colours[datum.g + 1]"
ROW_NAME = "(datum.label ? datum.label + ' (row ' + datum.row + ')' : 'Row ' + datum.row) + groupNotes[datum.g + 1]"
FADE = "(picked && !picked[datum.i] ? 0.12 : 1)"


def mapped(matrix: Floats) -> Floats:
    """The components that maps offer. A table of rank one gets a second, empty one."""
    shown = matrix[..., :SHOWN_COMPONENTS]
    return shown if shown.shape[-1] > 1 else np.concatenate([shown, 0 * shown], axis=-1)


def row_records(analysis: Analysis) -> dict[str, Records]:
    """Two data sets over the same rows, so that a static chart is sent only the one that it draws."""
    if analysis.options.no_rows:
        return {}
    page, limits = analysis.scores.page, analysis.fit.model.limits
    identities = [
        {"i": i, "row": number, "label": label, "g": group}
        for i, (number, label, group) in enumerate(
            zip(page.numbers.tolist(), page.labels, page.groups.tolist(), strict=True)
        )
    ]
    deviation = mapped(np.sqrt(analysis.pca.eigenvalues))
    measures = zip(
        rounded(mapped(page.scores), deviation[: analysis.pca.components + 1], 3),
        rounded(page.t2, 1, 3),
        rounded(page.q, limits.q or 1),
        rounded(page.distance, float(analysis.pca.eigenvalues.sum())),
        page.gaps.tolist(),
        strict=True,
    )
    scores = [
        identity | {"s": s, "t2": t2, "q": q, "d": distance, "gaps": gaps}
        for identity, (s, t2, q, distance, gaps) in zip(identities, measures, strict=True)
        if t2 is not None
    ]
    spans = analysis.distributions.high - analysis.distributions.low
    values = rounded(analysis.page_values, spans)
    return {"scores": scores, "values": [identity | {"v": v} for identity, v in zip(identities, values, strict=True)]}


def group_colours(analysis: Analysis) -> list[str]:
    """For each shown group, and last for rows with none. The pooled group is grey."""
    pooling = analysis.pooling
    colours = COLOURS[: len(pooling.names)]
    if pooling.pooled:
        colours[-1] = COLOURS[-1]
    return [*colours, FAINT if pooling.names else ACCENT]


def row_values(analysis: Analysis) -> dict[str, Any]:
    """The parameters that `dots` and `labels` read. `picked` is the page's one selection; `tips` can spare tooltips."""
    names, colours = analysis.pooling.names, group_colours(analysis)
    return SLOT_VALUES | {
        "picked": False,
        "tips": True,
        "colours": [colours[-1], *colours[:-1]],
        "shapes": ["circle", "circle", *SHAPES[1 : len(names)]],
        "groupNotes": ["", *(f"\n{name}" for name in names)],
    }


def dots(analysis: Analysis, data: str, colour: str, tip: str, by_group: str, **options: Any) -> alt.Chart:
    """`by_group` is the condition under which shapes tell the groups apart."""
    rows = len(analysis.scores.page)
    size, opacity = (64, 0.9) if rows <= 30 else (34, 0.8) if rows <= 160 else (24, 0.75) if rows <= 600 else (13, 0.6)
    style: dict[str, Any] = {"fill": expr(colour), "strokeWidth": expr("null")}
    if analysis.prepared.filled_cells and data == "scores":
        style = {"fill": expr(f"datum.gaps ? '#fff' : {colour}"), "stroke": expr(colour), "strokeWidth": 0.9}
        tip += " + (datum.gaps ? '\\nFilled cells: ' + datum.gaps : '')"
    return layer(
        data,
        "point",
        filled=True,
        size=size,
        shape=expr(f"{by_group} ? shapes[datum.g + 1] : 'circle'"),
        opacity=expr(f"{opacity} * {FADE}"),
        tooltip=expr(f"tips ? {ROW_NAME} + '\\n' + {tip} : ''"),
        clip=True,
        **style,
        **options,
    )


def labels(x: str, y: str, view: str) -> alt.Chart:
    """The data set `labels`, where the layout put them for this view."""
    slot = f"indexof(slotCodes, substring(datum.at, {view}, {view} + 1))"
    return layer(
        "labels",
        "text",
        where=f"{slot} >= 0",
        let={"slot": slot},
        x=expr(f"scale('x', {x}) + slotX[datum.slot]"),
        y=expr(f"scale('y', {y}) + slotY[datum.slot]"),
        align=expr("slotAlign[datum.slot]"),
        text=expr("datum.text"),
        tooltip=expr("datum.tip"),
        color=expr("datum.colour"),
        fontWeight=expr("datum.bold ? 'bold' : 'normal'"),
        opacity=expr(f"isValid(datum.i) ? {FADE} : 1"),
        fontSize=LABEL_SIZE,
        clip=True,
    )
