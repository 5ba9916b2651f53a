"""Box plots and histograms: one panel a variable, a few panels at a time, lined up across the two figures."""

from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np

from reportgen.analysis.pipeline import Analysis
from reportgen.arrays import Floats
from reportgen.charts.kit import Figure, Frame, Records, expr, figure, layer, pixels, round_ticks, tick_labels
from reportgen.charts.points import group_colours
from reportgen.charts.theme import ACCENT, GRID, INK, MUTED, WARM, WIDTH, fitted, text_width
from reportgen.findings.naming import full_name
from reportgen.wording import number

_ON_PAGE = "datum.page == page"
_FADE = "isolated < 0 || isolated == datum.g ? 1 : 0.15"
_HEAD, _FOOT, _ROW = 22, 28, 15


@dataclass(frozen=True)
class _Panels:
    analysis: Analysis
    left: float

    @property
    def body(self) -> int:
        return max(_ROW * len(self.analysis.distributions.counts), 40)

    @property
    def per_page(self) -> int:
        return min(len(self.analysis.shown), int(np.clip(600 // (_HEAD + self.body + _FOOT), 2, 6)))

    def top(self, variable: int) -> int:
        return variable % self.per_page * (_HEAD + self.body + _FOOT) + _HEAD

    def x(self, variable: int, values: Floats) -> list[float]:
        low, high = self.analysis.distributions.low[variable], self.analysis.distributions.high[variable]
        share = np.clip((values - low) / (high - low), -0.02, 1.02)
        return list((self.left + share * (WIDTH - 22 - self.left)).round(1).tolist())

    def figure(self, layers: list[alt.Chart], data: dict[str, Records], more_texts: Records) -> Figure:
        analysis, texts, grid = self.analysis, list(more_texts), []
        spans, spread = analysis.distributions, analysis.prepared.spread[analysis.shown]
        for variable, column in enumerate(analysis.shown.tolist()):
            page, top, name = variable // self.per_page, self.top(variable), full_name(analysis, column)
            ends = [(spread.low[variable], spans.low[variable], -1), (spread.high[variable], spans.high[variable], 1)]
            strays = [
                number(end) for end, edge, side in ends if (end - edge) * side > 0 and not analysis.options.no_rows
            ]
            note = f"reaches {' and '.join(strays)}" if strays else ""
            title = fitted(name, WIDTH - 10 - text_width(note), bold=True)
            texts.append(
                {
                    "page": page,
                    "x": 0,
                    "y": top - 8,
                    "text": title,
                    "tip": name,
                    "align": "left",
                    "ink": INK,
                    "bold": True,
                }
            )
            texts += [{"page": page, "x": WIDTH, "y": top - 8, "text": note, "align": "right", "ink": WARM}] * bool(
                note
            )
            ticks = round_ticks(float(spans.low[variable]), float(spans.high[variable]))
            for x, text in zip(self.x(variable, np.array(ticks)), tick_labels(ticks), strict=True):
                texts.append(
                    {"page": page, "x": x, "y": top + self.body + 14, "text": text, "align": "center", "ink": MUTED}
                )
                grid.append({"page": page, "x": x, "y": top, "y2": top + self.body + 2})
        weight = expr("datum.bold ? 'bold' : 'normal'")
        layers = [
            layer("grid", "rule", where=_ON_PAGE, color=GRID, **pixels(x="x", y="y", y2="y2")),
            *layers,
            layer(
                "texts",
                "text",
                where=_ON_PAGE,
                fontWeight=weight,
                **pixels(x="x", y="y", text="text", align="align", color="ink", tooltip="tip"),
            ),
        ]
        frame = Frame.bare(self.per_page * (_HEAD + self.body + _FOOT) - 8)
        return figure(
            frame, layers, data | {"grid": grid, "texts": texts}, {"page": 0, "isolated": -1}, per_page=self.per_page
        )


def boxplots(analysis: Analysis, rows: dict[str, Records]) -> Figure | None:
    if analysis.options.no_rows:
        return None
    figures, colours = analysis.distributions.boxes, group_colours(analysis)
    names = [*analysis.pooling.names, "(no group)" if analysis.pooling.names else ""][: len(figures)]
    short = [fitted(name, 96) for name in names]
    panels = _Panels(analysis, max(map(text_width, short)) + 16)
    boxes, texts, step = [], [], panels.body / len(figures)
    for variable in range(len(analysis.shown)):
        for group, name in enumerate(names):
            five = figures[group, :, variable]
            place = {"page": variable // panels.per_page, "y": panels.top(variable) + step * (group + 0.5)}
            texts += [
                place | {"y": place["y"] + 4, "x": 0, "text": short[group], "tip": name, "align": "left", "ink": MUTED}
            ] * bool(name)
            if not np.isnan(five).any():
                tip = f"{name}\nMedian {number(five[2])}\nQuartiles {number(five[1])} and {number(five[3])}".strip()
                boxes.append(place | {"g": group, "colour": colours[group], "at": panels.x(variable, five), "tip": tip})
    style: dict[str, Any] = {"where": _ON_PAGE, "opacity": expr(_FADE), "tooltip": expr("datum.tip")}
    half = min(step * 0.36, 8)
    layers = [
        layer("boxes", "rule", **pixels(x="at[0]", x2="at[4]", y="y", color="colour"), **style),
        layer("boxes", "rule", strokeWidth=2 * half, **pixels(x="at[1]", x2="at[3]", y="y", color="colour"), **style),
        layer(
            "boxes",
            "rule",
            strokeWidth=2,
            color=INK,
            y=expr(f"datum.y - {half + 1}"),
            y2=expr(f"datum.y + {half + 1}"),
            **pixels(x="at[2]"),
            **style,
        ),
    ]
    return panels.figure(layers, {"boxes": boxes}, texts)


def histograms(analysis: Analysis, rows: dict[str, Records]) -> Figure:
    counts, panels = analysis.distributions.counts, _Panels(analysis, 22)
    colours = [ACCENT] if analysis.options.no_rows else group_colours(analysis)
    width = (WIDTH - 44) / (counts.shape[2] - 2)
    lefts = np.concatenate([[8], 22 + width * np.arange(counts.shape[2] - 2), [WIDTH - 16]]).round(1)
    tops = counts.cumsum(axis=0)
    stacks = []
    for variable in range(len(analysis.shown)):
        floor, unit = panels.top(variable) + panels.body, panels.body / max(int(tops[-1, variable].max()), 1)
        for group, own in enumerate(counts[:, variable]):
            bins = np.flatnonzero(own)
            bottom = floor - (tops[group, variable, bins] - own[bins]) * unit
            # Even one row in a tail must show.
            top = np.minimum(floor - tops[group, variable, bins] * unit, floor - 1.5)
            stack = {
                "x": lefts[bins].tolist(),
                "y": top.round(1).tolist(),
                "y2": bottom.round(1).tolist(),
                "n": own[bins].tolist(),
            }
            stacks.append(stack | {"page": variable // panels.per_page, "g": group, "colour": colours[group]})
    bars = layer(
        "stacks",
        "rect",
        where=_ON_PAGE,
        spread=["x", "y", "y2", "n"],
        x2=expr(f"datum.x + (datum.x < 20 || datum.x > {WIDTH - 20} ? 8 : {width - 1:.1f})"),
        opacity=expr(_FADE),
        tooltip=expr("'Rows: ' + format(datum.n, ',')"),
        **pixels(x="x", y="y", y2="y2", color="colour"),
    )
    return panels.figure([bars], {"stacks": stacks}, [])
