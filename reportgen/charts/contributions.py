"""The variables that contribute most to a component, against an even share."""

import numpy as np

from reportgen.analysis.pca import SHOWN_COMPONENTS
from reportgen.analysis.pipeline import Analysis
from reportgen.charts.kit import Figure, Frame, Records, expr, figure, layer, name_labels, pixels
from reportgen.charts.theme import ACCENT, FAINT, INK, MUTED, WIDTH, text_width
from reportgen.findings.naming import full_name
from reportgen.wording import number

_MOST_BARS = 15


def contributions(analysis: Analysis, rows: dict[str, Records]) -> Figure:
    shares = 100 * analysis.pca.eigenvectors[:, :SHOWN_COMPONENTS] ** 2
    even, count = 100 / len(shares), min(len(shares), _MOST_BARS)
    leaders = np.argsort(-shares, axis=0, kind="stable")[:count].T.tolist()
    involved = sorted({variable for each in leaders for variable in each})
    names = dict(zip(involved, name_labels([full_name(analysis, variable) for variable in involved], 170), strict=True))
    room, step = max(text_width(name["text"]) for name in names.values()) + 10, 26 if count <= 8 else 19
    bars, evens = [], []
    for index, variables in enumerate(leaders):
        unit = (WIDTH - room - 60) / float(shares[variables[0], index])
        evens.append({"k": index, "x": room + even * unit})
        for row, variable in enumerate(variables):
            share = float(shares[variable, index])
            bar = {
                "k": index,
                "y": 24 + step * (row + 0.5),
                "end": round(room + share * unit, 1),
                "above": share > even,
            }
            bars.append(
                names[variable]
                | bar
                | {"share": f"{number(share) if share > 0.1 * even else '0'}%" if even < 1 else f"{share:.1f}%"}
            )
    bottom, chosen = 24 + step * count, "datum.k == component"
    colour = expr(f"datum.above ? '{ACCENT}' : '{FAINT}'")
    note = f"even share, {number(even, 2)}%"
    layers = [
        layer(
            "bars",
            "rule",
            where=chosen,
            x=room,
            strokeWidth=step * 0.58,
            color=colour,
            **pixels(x2="end", y="y", tooltip="tip"),
        ),
        layer(
            "bars", "text", where=chosen, x=room - 10, dy=4, align="right", **pixels(y="y", text="text", tooltip="tip")
        ),
        layer(
            "bars", "text", where=chosen, x=WIDTH - 2, dy=4, align="right", color=MUTED, **pixels(y="y", text="share")
        ),
        layer("evens", "rule", where=chosen, y=19, y2=bottom + 2, color=INK, strokeDash=[4, 3], **pixels(x="x")),
        layer("evens", "text", where=chosen, y=13, text=note, align="center", color=MUTED, x=expr("max(datum.x, 60)")),
    ]
    data: dict[str, Records] = {"bars": bars, "evens": evens}
    return figure(Frame.bare(bottom + 6), layers, data, {"component": 0}, components=len(leaders), shown=count)
