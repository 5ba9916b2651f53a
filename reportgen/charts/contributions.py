"""The variables that contribute most to a component, against an even share."""

import numpy as np

from reportgen.arrays import Floats
from reportgen.charts.kit import ON_PAGE, Figure, Frame, Records, figure, layer, note, notes, pixels
from reportgen.charts.spectrum import Panel, along_spectrum
from reportgen.charts.theme import ACCENT, FAINT, INK, MUTED, WIDTH, name_labels, text_width
from reportgen.findings.naming import full_name
from reportgen.model.components import SHOWN_COMPONENTS
from reportgen.results import Results
from reportgen.wording import aligned, number

_MOST_BARS = 15


def contributions(results: Results) -> Figure:
    """Each component is a page."""
    shares = 100 * results.pca.contributions[:, :SHOWN_COMPONENTS]
    even = 100 / len(shares)
    legend = f"even share, {number(even, 2)}%"
    if results.solution.axis is None:
        return _bars(results, shares, even, legend)
    tops = [float(f"{1.06 * top:.2g}") for top in shares.max(axis=0).tolist()]
    pages = [
        [Panel(f"- - -  {legend}", column, {0: "0", top: f"{number(top, 2)}%"}, dashed=even)]
        for column, top in zip(shares.T, tops, strict=True)
    ]
    return along_spectrum(results.solution.axis, pages, 200, components=len(pages))


def _bars(results: Results, shares: Floats, even: float, legend: str) -> Figure:
    count = min(len(shares), _MOST_BARS)
    leaders = np.argsort(-shares, axis=0, kind="stable")[:count].T.tolist()
    involved = sorted({variable for each in leaders for variable in each})
    names = dict(zip(involved, name_labels([full_name(results, variable) for variable in involved], 170), strict=True))
    room, step = max(text_width(name["text"]) for name in names.values()) + 10, 26 if count <= 8 else 19
    bars, evens, texts = [], [], []
    for page, variables in enumerate(leaders):
        own = shares[variables, page].tolist()
        unit = (WIDTH - room - 60) / own[0]
        evens.append({"page": page, "x": room + even * unit})
        texts.append(note(max(room + even * unit, 60), 13, legend, "center", MUTED, page=page))
        for row, (variable, share, text) in enumerate(
            zip(variables, own, map(aligned(min(own[0], 99)), own), strict=True)
        ):
            y, name = 24 + step * (row + 0.5), names[variable]
            colour = ACCENT if share > even * (1 - 1e-9) else FAINT
            bars.append({"page": page, "y": y, "end": round(room + share * unit, 1), "colour": colour} | name)
            texts.append(note(room - 10, y + 4, align="right", page=page, **name))
            texts.append(note(WIDTH - 2, y + 4, f"{text}%", "right", MUTED, page=page))
    bottom, body = 24 + step * count, pixels(x2="end", y="y", color="colour", tooltip="tip")
    layers = [
        layer("bars", "rule", where=ON_PAGE, x=room, strokeWidth=step * 0.58, **body),
        layer("evens", "rule", where=ON_PAGE, y=19, y2=bottom + 2, color=INK, strokeDash=[4, 3], **pixels(x="x")),
        notes(),
    ]
    data: dict[str, Records] = {"bars": bars, "evens": evens, "notes": texts}
    return figure(Frame.bare(bottom + 6), layers, data, {"page": 0}, components=len(leaders), shown=count)
