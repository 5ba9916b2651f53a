"""Quantities along a spectrum, as lines in stacked panels. Bars would lose the order of the wavelengths."""

from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np

from reportgen.arrays import Floats
from reportgen.charts.kit import ON_PAGE, Figure, Frame, figure, layer, note, notes, pixels
from reportgen.charts.theme import ACCENT, FAINT, INK, MUTED, WIDTH, round_ticks, tick_labels
from reportgen.numerics import spaced

_MOST_POINTS = 800
_LEFT, _RIGHT, _HEAD = 48, WIDTH - 16, 24


@dataclass(frozen=True)
class Panel:
    heading: str
    values: Floats  # of every variable
    ticks: dict[float, str]  # the lowest and highest are the panel's edges
    dashed: float | None = None


def along_spectrum(axis: Floats, pages: list[list[Panel]], height: int, /, **facts: Any) -> Figure:
    """`height` is that of one panel."""
    along = np.flatnonzero(~np.isnan(axis))
    along = along[spaced(len(along), _MOST_POINTS)]
    ends, bottom = (float(axis[along].min()), float(axis[along].max())), height * len(pages[0])
    xs, ticks = np.interp(axis[along], ends, (_LEFT, _RIGHT)).round(1).tolist(), round_ticks(*ends)
    texts = [
        note(x, bottom + 14, text, "center", MUTED)
        for x, text in zip(np.interp(ticks, ends, (_LEFT, _RIGHT)).tolist(), tick_labels(ticks), strict=True)
    ]
    lines, rules = [], []
    for page, panels in enumerate(pages):
        for place, panel in enumerate(panels):
            scale = (min(panel.ticks), max(panel.ticks)), (height * (place + 1) - 6, height * place + _HEAD)
            ys = np.interp(panel.values[along], *scale).round(1).tolist()
            lines.append({"page": page, "k": place, "x": xs, "y": ys})
            texts.append(note(_LEFT, height * place + 14, panel.heading, page=page, bold=True))
            texts += [
                note(_LEFT - 6, float(np.interp(tick, *scale)) + 4, text, "right", MUTED, page=page)
                for tick, text in panel.ticks.items()
            ]
            rules.append({"page": page, "y": np.interp(0, *scale), "ink": FAINT, "dash": [1, 0]})
            if panel.dashed is not None:
                rules.append({"page": page, "y": np.interp(panel.dashed, *scale), "ink": INK, "dash": [4, 3]})
    encode = {"detail": alt.Detail(field="k", type="nominal"), "order": alt.Order(field="x", type="quantitative")}
    stroke: dict[str, Any] = pixels(x="x", y="y") | {"color": ACCENT, "strokeWidth": 1.5}
    layers = [
        layer("rules", "rule", where=ON_PAGE, x=_LEFT, x2=_RIGHT, **pixels(y="y", color="ink", strokeDash="dash")),
        layer("lines", "line", where=ON_PAGE, spread=["x", "y"], encode=encode, **stroke),
        notes(),
    ]
    data = {"lines": lines, "rules": rules, "notes": texts}
    return figure(Frame.bare(bottom + 20), layers, data, {"page": 0}, shown=len(axis), **facts)
