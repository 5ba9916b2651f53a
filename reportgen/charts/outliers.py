"""T² against Q, with their limits."""

from dataclasses import replace

import numpy as np

from reportgen.charts.kit import Figure, Frame, axes, figure, layer, pixels, written
from reportgen.charts.label_layout import NEAR_SLOTS, LabelLayout
from reportgen.charts.plane import label_items
from reportgen.charts.points import dots, labels, row_values, score_records
from reportgen.charts.theme import ACCENT, INK, MUTED, WARM
from reportgen.numerics import spaced
from reportgen.results import Results, Rows

_FRAME = Frame(350, left=58, top=20, right=14)


def outliers(results: Results) -> Figure:
    limits, records, page = results.solution.model.limits, score_records(results), results[Rows].kept
    # With nothing left over for Q, the row number spreads the points out instead.
    up = "q" if limits.q else "row"
    points = np.array([(record["t2"], record[up]) for record in records], float)
    top = 1.18 * np.maximum(points.max(axis=0), (limits.t2, limits.q or 0))
    width, height = _FRAME.inner
    anchors = (np.sqrt(points / top) * (width, -height) + (0, height))[None]
    excess = page.excess[page.used]
    worst = np.argsort(-excess, kind="stable")[: int(np.clip((excess > 1).sum(), 3, 12))]
    names = [record["label"] or f"row {record['row']}" for record in records]
    x, y = np.sqrt((limits.t2, limits.q or 0) / top) * (width, -height) + (0, height)
    lines = [{"x": x, "x2": x, "y": 0, "y2": height, "text": "T² limit", "tx": x, "ty": -6, "align": "center"}]
    layout = LabelLayout(_FRAME.inner, anchors[:, spaced(len(points), 300)])
    if limits.q:
        lines.append({"x": 0, "x2": width, "y": y, "y2": y, "text": "Q limit", "tx": 3, "ty": y - 5, "align": "left"})
        layout.reserve(0, y - 18, 44, y)
    found = label_items(layout, anchors, names, worst[None], NEAR_SLOTS)
    for item, label in found.items():
        label |= {"x": points[item, 0], "y": points[item, 1], "i": records[item]["i"]}
        label["colour"] = INK if excess[item] > 1 else MUTED
    named = list(found.values())
    beyond = f"datum.t2 > {limits.t2}" + (f" || datum.q > {limits.q}" if limits.q else "")
    encoding = axes([0, top[0]], [0, top[1]], {}, {}, "sqrt")
    tip = f"'T² ' + {written('datum.t2')} + ', Q ' + {written('datum.q')}"
    colour = f"({beyond} ? '{WARM}' : '{ACCENT}')"
    layers = [
        layer("limits", "rule", color=WARM, strokeDash=[4, 3], **pixels(x="x", x2="x2", y="y", y2="y2")),
        dots(results, "scores", colour, tip, "false", let={"x": "datum.t2", "y": f"datum.{up}"}, encode=encoding),
        layer("limits", "text", color=WARM, **pixels(x="tx", y="ty", text="text", align="align")),
        labels("datum.x", "datum.y", "0"),
    ]
    titles = ("'T²: how far along the pattern'", "'Q: how far off the pattern'" if limits.q else "'Row'")
    data = {"scores": records, "limits": lines, "labels": named}
    opening = [{key: record[key] for key in ("t2", "q", "row", "gaps")} for record in records]
    return replace(figure(_FRAME, layers, data, row_values(results), titles=titles), opening={"scores": opening})
