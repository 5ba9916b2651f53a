"""Loadings, a few components side by side: bars for variables, and lines for a spectrum."""

import altair as alt
import numpy as np

from reportgen.analysis.pca import SHOWN_COMPONENTS
from reportgen.analysis.pipeline import Analysis
from reportgen.analysis.sampling import spaced
from reportgen.arrays import Floats
from reportgen.charts.kit import (
    Figure,
    Frame,
    Records,
    expr,
    figure,
    layer,
    name_labels,
    pixels,
    round_ticks,
    tick_labels,
)
from reportgen.charts.theme import ACCENT, FAINT, INK, MUTED, WARM, WIDTH, text_width
from reportgen.findings.naming import component, full_name
from reportgen.wording import listed, number, percent

_MOST_BARS = 24
_ON_PAGE = "datum.page == page"


def loadings(analysis: Analysis, rows: dict[str, Records]) -> Figure:
    count = min(analysis.pca.components, SHOWN_COMPONENTS)
    panels = min(analysis.described, 3)
    pages = [list(range(count))[start : start + panels] for start in range(0, count, panels)]
    return _bars(analysis, pages) if analysis.axis is None else _lines(analysis, analysis.axis, pages)


def _page_names(pages: list[list[int]]) -> list[str]:
    return [listed(map(component, indices)) for indices in pages]


def _heading(analysis: Analysis, index: int) -> str:
    return f"{component(index)} ({percent(analysis.pca.shares[index])})"


def _texts() -> alt.Chart:
    weight = expr("datum.bold ? 'bold' : 'normal'")
    where = f"!isValid(datum.page) || {_ON_PAGE}"
    ink = expr(f"datum.tick ? '{MUTED}' : '{INK}'")
    return layer(
        "texts",
        "text",
        where=where,
        fontWeight=weight,
        color=ink,
        **pixels(x="x", y="y", text="text", align="align", tooltip="tip"),
    )


def _bars(analysis: Analysis, pages: list[list[int]]) -> Figure:
    pca, spans = analysis.pca, analysis.stability.loadings
    chosen = analysis.importance[:_MOST_BARS]
    chosen = chosen[np.argsort(-pca.loadings[chosen, 0], kind="stable")]
    values = pca.loadings[chosen]
    names = name_labels(
        [full_name(analysis, variable) for variable in chosen.tolist()], 170 if len(pages[0]) < 3 else 120
    )
    room = max(text_width(name["text"]) for name in names) + 10
    panel, step = (WIDTH - room) / len(pages[0]), 26 if len(chosen) <= 8 else 19
    bottom = 24 + step * len(chosen)
    texts = [name | {"x": room - 10, "y": 28 + step * (row + 0.5), "align": "right"} for row, name in enumerate(names)]
    bars, zeros = [], []
    for page, indices in enumerate(pages):
        reach = 1.0 if analysis.options.scale else float(f"{1.06 * np.abs(values[:, indices]).max():.2g}")
        for place, index in enumerate(indices):
            middle, unit = room + panel * (place + 0.5), (panel / 2 - 11) / reach
            zeros.append({"page": page, "x": middle, "y": 22, "y2": bottom + 2})
            centred = {"page": page, "align": "center"}
            texts.append(centred | {"x": middle, "y": 14, "text": _heading(analysis, index), "bold": True})
            ticks = [-reach, 0, reach] if reach == 1 else round_ticks(-0.75 * reach, 0.75 * reach, 3)
            texts += [
                centred | {"x": middle + tick * unit, "y": bottom + 16, "text": text, "tick": True}
                for tick, text in zip(ticks, tick_labels(ticks), strict=True)
            ]
            for row, (variable, value) in enumerate(zip(chosen.tolist(), values[:, index].tolist(), strict=True)):
                bar = {"page": page, "x": middle, "x2": round(middle + value * unit, 1), "y": 24 + step * (row + 0.5)}
                bar |= {
                    "colour": ACCENT if value > 0 else WARM,
                    "tip": f"{names[row]['tip']}\n{component(index)}: {number(value)}",
                }
                if spans is not None:
                    ends = spans[np.searchsorted(analysis.shown, variable), index]
                    bar["low"], bar["high"] = (middle + ends.clip(-1.1 * reach, 1.1 * reach) * unit).round(1).tolist()
                    bar["colour"] = bar["colour"] if ends.prod() > 0 else FAINT
                bars.append(bar)
    layers = [
        layer(
            "bars",
            "rule",
            where=_ON_PAGE,
            strokeWidth=step * 0.58,
            opacity=0.85,
            **pixels(x="x", x2="x2", y="y", color="colour", tooltip="tip"),
        ),
        layer(
            "bars", "rule", where=f"{_ON_PAGE} && isValid(datum.low)", color=INK, **pixels(x="low", x2="high", y="y")
        ),
        layer("zeros", "rule", where=_ON_PAGE, color=MUTED, **pixels(x="x", y="y", y2="y2")),
        _texts(),
    ]
    data = {"bars": bars, "zeros": zeros, "texts": texts}
    return figure(Frame.bare(bottom + 22), layers, data, {"page": 0}, pages=_page_names(pages), shown=len(chosen))


def _lines(analysis: Analysis, axis: Floats, pages: list[list[int]]) -> Figure:
    along = np.flatnonzero(~np.isnan(axis))
    along = along[spaced(len(along), 800)]
    low, high, left, panel = float(axis[along].min()), float(axis[along].max()), 48, 112
    unit, bottom = (WIDTH - left - 16) / (high - low), panel * len(pages[0])
    ticks = round_ticks(low, high)
    texts: Records = [
        {"x": left + (tick - low) * unit, "y": bottom + 14, "text": text, "align": "center", "tick": True}
        for tick, text in zip(ticks, tick_labels(ticks), strict=True)
    ]
    xs, lines, zeros = (left + (axis[along] - low) * unit).round(1).tolist(), [], []
    for page, indices in enumerate(pages):
        for place, index in enumerate(indices):
            values = analysis.pca.loadings[along, index]
            reach = 1.0 if analysis.options.scale else float(f"{1.06 * np.abs(values).max():.2g}")
            middle, half = panel * place + 64, 42
            lines.append({"page": page, "k": index, "x": xs, "y": (middle - values / reach * half).round(1).tolist()})
            zeros.append({"page": page, "y": middle})
            texts.append(
                {
                    "page": page,
                    "x": left,
                    "y": panel * place + 14,
                    "text": _heading(analysis, index),
                    "align": "left",
                    "bold": True,
                }
            )
            texts += [
                {
                    "page": page,
                    "x": left - 6,
                    "y": middle - sign * half + 4,
                    "text": number(sign * reach, 2),
                    "align": "right",
                    "tick": True,
                }
                for sign in (-1, 0, 1)
            ]
    encode = {"detail": alt.Detail(field="k", type="nominal"), "order": alt.Order(field="x", type="quantitative")}
    layers = [
        layer("zeros", "rule", where=_ON_PAGE, color=FAINT, x=left, x2=WIDTH - 16, **pixels(y="y")),
        layer(
            "lines",
            "line",
            where=_ON_PAGE,
            spread=["x", "y"],
            encode=encode,
            color=ACCENT,
            strokeWidth=1.5,
            **pixels(x="x", y="y"),
        ),
        _texts(),
    ]
    data = {"lines": lines, "zeros": zeros, "texts": texts}
    return figure(
        Frame.bare(bottom + 20), layers, data, {"page": 0}, pages=_page_names(pages), shown=len(analysis.variables)
    )
