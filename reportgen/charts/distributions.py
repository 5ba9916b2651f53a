"""Box plots and histograms: one panel a variable, a few panels at a time, lined up across the two figures."""

from collections.abc import Iterator
from typing import Any

import altair as alt
import numpy as np

from reportgen.arrays import Floats
from reportgen.charts import theme
from reportgen.charts.kit import ON_PAGE, Figure, Frame, Records, expr, figure, layer, note, notes, pixels
from reportgen.charts.points import group_colours
from reportgen.charts.theme import ACCENT, GRID, INK, MUTED, WARM, WIDTH, cut_to_fit, text_width
from reportgen.findings.naming import shown_names
from reportgen.findings.titles import binned, skewed
from reportgen.results import Distributions, Groups, Results
from reportgen.wording import listed, number

_FADE = "isolated < 0 || isolated == datum.g ? 1 : 0.15"
_HEAD, _FOOT, _ROW = 22, 28, 15


class _Panels:
    def __init__(self, results: Results, left: float) -> None:
        self.results, self.left, self.bins = results, left, binned(results)
        self.body = max(_ROW * len(self.bins.counts), 40)
        self._height, count = _HEAD + self.body + _FOOT, len(results.shown)
        size = int(np.clip(600 // self._height, 2, 6))
        # The variables that the two titles name must be on the opening page.
        order = list(dict.fromkeys([*results[Groups].most_different, *skewed(results)[:2], *range(count)]))
        self._pages = [sorted(order[start : start + size]) for start in range(0, count, size)]

    def __iter__(self) -> Iterator[tuple[int, int, int]]:
        """Each variable's position among those shown, its page, and the top of its panel."""
        for page, variables in enumerate(self._pages):
            yield from ((variable, page, at * self._height + _HEAD) for at, variable in enumerate(variables))

    def _name(self, variable: int) -> str:
        return shown_names(self.results)[variable]

    def x(self, variable: int, values: Floats) -> list[float]:
        low, high = self.bins.low[variable], self.bins.high[variable]
        share = np.clip((values - low) / (high - low), -0.02, 1.02)
        return list((self.left + share * (WIDTH - 22 - self.left)).round(1).tolist())

    def figure(self, layers: list[alt.Chart], data: dict[str, Records], more_notes: Records) -> Figure:
        texts, grid, spans = list(more_notes), [], self.bins
        for variable, page, top in self:
            name, strays = self._name(variable), self._strays(variable)
            title = cut_to_fit(name, WIDTH - 10 - text_width(strays), bold=True)
            texts.append(note(0, top - 8, title, page=page, tip=name, bold=True))
            if strays:
                texts.append(note(WIDTH, top - 8, strays, "right", WARM, page=page))
            ticks = theme.round_ticks(float(spans.low[variable]), float(spans.high[variable]))
            for x, text in zip(self.x(variable, np.array(ticks)), theme.tick_labels(ticks), strict=True):
                texts.append(note(x, top + self.body + 14, text, "center", MUTED, page=page))
                grid.append({"page": page, "x": x, "y": top, "y2": top + self.body + 2})
        size, pages = len(self._pages[0]), [listed(map(self._name, variables), 1) for variables in self._pages]
        layers = [layer("grid", "rule", where=ON_PAGE, color=GRID, **pixels(x="x", y="y", y2="y2")), *layers, notes()]
        frame, data = Frame.bare(size * self._height - 8), data | {"grid": grid, "notes": texts}
        return figure(frame, layers, data, {"page": 0, "isolated": -1}, per_page=size, pages=pages)

    def _strays(self, variable: int) -> str:
        """Names the extremes that lie outside the binned range."""
        if Distributions not in self.results:
            return ""
        spread = self.results[Distributions].spread
        ends = float(spread.low[variable]), float(spread.high[variable])
        beyond = [number(end) for end in ends if not self.bins.low[variable] <= end <= self.bins.high[variable]]
        return f"reaches {listed(beyond)}" if beyond else ""


def boxplots(results: Results) -> Figure:
    figures, colours, groups = results[Distributions].boxes, group_colours(results), results[Groups].shown
    names = [*(group.name for group in groups), "(no group)" if groups else ""][: len(figures)]
    short = [cut_to_fit(name, 96) for name in names]
    panels = _Panels(results, max(map(text_width, short)) + 16)
    boxes, texts, step = [], [], panels.body / len(figures)
    for variable, page, top in panels:
        for group, name in enumerate(names):
            five, y = figures[group, :, variable], top + step * (group + 0.5)
            if name:
                texts.append(note(0, y + 4, short[group], ink=MUTED, page=page, tip=name))
            if not np.isnan(five).any():
                tip = f"{name}\nMedian {number(five[2])}\nQuartiles {number(five[1])} and {number(five[3])}".strip()
                at = panels.x(variable, five)
                boxes.append({"page": page, "y": y, "g": group, "colour": colours[group], "at": at, "tip": tip})
    style: dict[str, Any] = {"where": ON_PAGE, "opacity": expr(_FADE), "tooltip": expr("datum.tip")}
    half = min(step * 0.36, 8)
    median: dict[str, Any] = {"y": expr(f"datum.y - {half + 1}"), "y2": expr(f"datum.y + {half + 1}")}
    layers = [
        layer("boxes", "rule", **pixels(x="at[0]", x2="at[4]", y="y", color="colour"), **style),
        layer("boxes", "rule", strokeWidth=2 * half, **pixels(x="at[1]", x2="at[3]", y="y", color="colour"), **style),
        layer("boxes", "rule", strokeWidth=2, color=INK, **pixels(x="at[2]"), **median, **style),
    ]
    return panels.figure(layers, {"boxes": boxes}, texts)


def histograms(results: Results) -> Figure:
    counts, panels = binned(results).counts, _Panels(results, 22)
    colours = group_colours(results) if Distributions in results else [ACCENT]
    width = (WIDTH - 44) / (counts.shape[2] - 2)
    lefts = np.concatenate([[8], 22 + width * np.arange(counts.shape[2] - 2), [WIDTH - 16]]).round(1)
    tops = counts.cumsum(axis=0)
    stacks = []
    for variable, page, ceiling in panels:
        floor, unit = ceiling + panels.body, panels.body / max(int(tops[-1, variable].max()), 1)
        for group, own in enumerate(counts[:, variable]):
            bins = np.flatnonzero(own)
            bottom = floor - (tops[group, variable, bins] - own[bins]) * unit
            # Even one row in a tail must show.
            top = np.minimum(floor - tops[group, variable, bins] * unit, floor - 1.5)
            lists = {"x": lefts[bins], "y": top.round(1), "y2": bottom.round(1), "n": own[bins]}
            stack = {field: values.tolist() for field, values in lists.items()}
            stacks.append(stack | {"page": page, "g": group, "colour": colours[group]})
    right = expr(f"datum.x + (datum.x < 20 || datum.x > {WIDTH - 20} ? 8 : {width - 1:.1f})")
    style = pixels(x="x", y="y", y2="y2", color="colour")
    style.update(x2=right, opacity=expr(_FADE), tooltip=expr("'Rows: ' + format(datum.n, ',')"))
    bars = layer("stacks", "rect", where=ON_PAGE, spread=["x", "y", "y2", "n"], **style)
    return panels.figure([bars], {"stacks": stacks}, [])
