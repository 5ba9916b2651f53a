"""The correlation circle."""

import numpy as np

from reportgen.charts import plane
from reportgen.charts.kit import Figure, Frame, figure, layer, rounded
from reportgen.charts.label_layout import ALL_SLOTS, UNLABELLED, LabelLayout
from reportgen.charts.plane import Plane, in_views, ramp
from reportgen.charts.points import labels, row_values
from reportgen.charts.theme import FAINT, INK, WARM
from reportgen.findings.naming import shown_names
from reportgen.model.components import mapped
from reportgen.numerics import spaced
from reportgen.results import Results, Supplementary

_MOST_LABELS = 20
_MOST_SUPPLEMENTARY = 10


def circle(results: Results) -> Figure:
    pca, shown = results.pca, results.shown
    supplementary = np.nan_to_num(results[Supplementary].correlations[:_MOST_SUPPLEMENTARY])
    correlations = mapped(np.vstack([pca.correlations[shown], supplementary]))
    names = shown_names(results) + results[Supplementary].names[:_MOST_SUPPLEMENTARY]
    edge = np.full(correlations.shape[1], 1.22)
    surface, tips = Plane.around(Frame(418), -edge, edge), in_views(correlations)

    order = plane.leading_arrows(tips[:, : len(shown)], _MOST_LABELS if len(shown) <= _MOST_LABELS else 8)
    if results.solution.axis is not None:
        order = np.tile(spaced(len(shown), 10), (len(tips), 1))
    order = np.hstack([np.tile(np.arange(len(shown), len(names)), (len(tips), 1)), order])
    layout = LabelLayout(surface.frame.inner, surface.pixels(plane.along_shafts(tips[:, spaced(len(names), 30)])))
    found = plane.label_items(layout, surface.pixels(tips), names, order, ALL_SLOTS, outward=plane.directions(tips))

    squares = mapped(pca.loadings[shown] ** 2)
    eigenvalues = mapped(pca.eigenvalues[: pca.components])
    weights = rounded(squares / eigenvalues[0], squares.max(axis=0) / eigenvalues[0])
    records = [
        {"s": s, "tip": names[item], "at": UNLABELLED * len(tips), "extra": item >= len(shown)}
        | {"w": weights[item] if item < len(shown) else None}
        for item, s in enumerate(rounded(correlations, 1, 3))
    ]
    named = [
        each | {"s": records[item]["s"], "colour": WARM if item >= len(shown) else INK} for item, each in found.items()
    ]
    values = surface.values(results) | row_values(results)
    values["sums"] = (eigenvalues / eigenvalues[0]).tolist()
    values["largest"] = [
        float(f"{each:.4g}") or 1 for each in (in_views(squares).sum(axis=2).max(axis=1) / eigenvalues[0]).tolist()
    ]
    weight = "(datum.w[cx] + datum.w[cy])"
    tip = (
        "datum.tip + '\\nr = ' + format(datum.s[cx], '.2f') + ', ' + format(datum.s[cy], '.2f') + '\\ncos² ' + "
        "format(pow(datum.s[cx], 2) + pow(datum.s[cy], 2), '.2f') + "
        f"(datum.extra ? ', supplementary' : ', contribution ' + format({weight} / (sums[cx] + sums[cy]), '.2~p'))"
    )
    layers = [
        layer("origin", "point", encode=Plane.axes(), size=4, color=INK, filled=True),
        plane.curve("ring", "datum.cos", "datum.sin", color=FAINT, strokeWidth=1),
        *plane.arrows("1", f"datum.extra ? '{WARM}' : {ramp(f'0.15 + 0.85 * {weight} / largest[view]')}", tip),
        labels("datum.s[cx]", "datum.s[cy]", "view"),
    ]
    data = {"origin": [{"x": 0, "y": 0}], "ring": plane.ring(96), "arrows": records, "labels": named}
    return figure(surface.frame, layers, data, values, surface.derived(), plane.TITLES, components=len(edge))
