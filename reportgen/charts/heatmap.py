"""The correlation heatmap: a lower triangle, with each name at the corner of its row and its column."""

from typing import Any

import altair as alt
import numpy as np

from reportgen.charts.kit import Figure, Frame, Records, expr, figure, layer, pixels, rounded
from reportgen.charts.theme import DIVERGING, INK, WIDTH, name_labels, text_width
from reportgen.findings.naming import shown_names
from reportgen.results import Correlations, Results

_PRINTED_UP_TO = 20  # variables whose values are written in the cells


def heatmap(results: Results) -> Figure:
    found, count = results[Correlations], len(results.shown)
    full_names = shown_names(results)
    names: Records = [name | {"i": i} for i, name in enumerate(name_labels(full_names, 170))]
    room = max(text_width(name["text"]) for name in names) + 8
    printed = count <= _PRINTED_UP_TO
    cell = int(np.clip((WIDTH - room) / (count - 1), 31 if printed else 14, 64))
    first, second = np.triu_indices(count, 1)
    # Rounded once, to the digits that are printed, so that cells agree with the tables.
    columns = (rounded(matrix[first, second], 1, 2) for matrix in (found.pearson, found.spearman))
    cells = [
        {"a": a, "b": b, "r": [pearson, spearman], "n": int(found.pairs[a, b])}
        for a, b, pearson, spearman in zip(first.tolist(), second.tolist(), *columns, strict=True)
    ]
    places = [np.argsort(found.order).tolist(), list(range(count))]
    values = {"method": 0, "inFileOrder": int(results.solution.axis is not None), "places": places, "names": full_names}
    top = 20 - cell
    fields = {
        "left": f"min(place[datum.a], place[datum.b]) * {cell}",
        "top": f"max(place[datum.a], place[datum.b]) * {cell} + {top}",
        "value": "datum.r[method]",
    }
    text = "(isValid(datum.value) ? format(datum.value, '.2f') : '–')"
    tip = expr(
        f"names[datum.a] + '\\n' + names[datum.b] + '\\n' + (method ? 'ρ = ' : 'r = ') + {text} + "
        " ', n = ' + format(datum.n, ',')"
    )
    scale: Any = {"domain": [-1, -0.5, 0, 0.5, 1], "range": DIVERGING, "interpolate": "rgb"}
    colour = {"color": alt.Color(field="shade", type="quantitative", legend=None, scale=scale)}
    in_cell: dict[str, Any] = {"let": fields | {"shade": "datum.value || 0"}, "tooltip": tip, "cursor": "pointer"}
    square = pixels(x="left", x2=f"left + {cell - 1}", y="top", y2=f"top + {cell - 1}")
    x, y = (expr(f"place[datum.i] * {cell} + {offset}") for offset in (3, top + cell - min(cell // 2 - 4, 7)))
    layers = [layer("cells", "rect", encode=colour, **square, **in_cell)]
    layers.append(layer("names", "text", x=x, y=y, **pixels(text="text", tooltip="tip")))
    if printed:
        middle = pixels(x=f"left + {cell / 2 - 0.5}", y=f"top + {cell / 2 + 3}")
        ink, size = expr(f"abs(datum.value) > 0.75 ? '#fff' : '{INK}'"), 11 if cell < 40 else 12
        layers.append(
            layer("cells", "text", text=expr(text), color=ink, fontSize=size, align="center", **middle, **in_cell)
        )
    frame = Frame.bare((count - 1) * cell + 22, max((count - 1) * cell + room, WIDTH))
    data = {"cells": cells, "names": names}
    return figure(frame, layers, data, values, {"place": "places[inFileOrder]"}, in_file_order=values["inFileOrder"])
