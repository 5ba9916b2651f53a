"""Loadings, a few components side by side: bars for variables, and lines for a spectrum."""

import numpy as np

from reportgen.arrays import Floats
from reportgen.charts import theme
from reportgen.charts.kit import ON_PAGE, Figure, Frame, figure, layer, note, notes, pixels
from reportgen.charts.spectrum import Panel, along_spectrum
from reportgen.charts.theme import ACCENT, FAINT, INK, MUTED, WARM, WIDTH, name_labels, text_width
from reportgen.findings.naming import full_name
from reportgen.model.components import SHOWN_COMPONENTS
from reportgen.results import Results, Stability
from reportgen.wording import listed, number, percent

_MOST_BARS = 24


def loadings(results: Results) -> Figure:
    count = min(results.pca.components, SHOWN_COMPONENTS)
    panels = min(results.solution.described, 3)
    pages = [list(range(count))[start : start + panels] for start in range(0, count, panels)]
    names = [listed(map(results.pca.name, indices)) for indices in pages]
    if results.solution.axis is None:
        return _bars(results, pages, names)
    return along_spectrum(
        results.solution.axis, [[_line(results, k) for k in each] for each in pages], 112, pages=names
    )


def _heading(results: Results, index: int) -> str:
    return f"{results.pca.name(index)} ({percent(results.pca.shares[index])})"


def _reach(results: Results, values: Floats) -> float:
    return 1.0 if results.options.scale else float(f"{1.06 * np.abs(values).max():.2g}")


def _line(results: Results, index: int) -> Panel:
    values = results.pca.loadings[:, index]
    reach = _reach(results, values)
    return Panel(_heading(results, index), values, {tick: number(tick, 2) for tick in (-reach, 0, reach)})


def _bars(results: Results, pages: list[list[int]], page_names: list[str]) -> Figure:
    pca, spans = results.pca, results[Stability].loadings
    chosen = results.solution.importance[:_MOST_BARS]
    chosen = chosen[np.argsort(-pca.loadings[chosen, 0], kind="stable")]
    values = pca.loadings[chosen]
    names = name_labels([full_name(results, each) for each in chosen.tolist()], 170 if len(pages[0]) < 3 else 146)
    room = max(text_width(name["text"]) for name in names) + 10
    panel, step = (WIDTH - room) / len(pages[0]), 26 if len(chosen) <= 8 else 19
    bottom = 24 + step * len(chosen)
    texts = [note(room - 10, 28 + step * (row + 0.5), align="right", **name) for row, name in enumerate(names)]
    bars, zeros = [], []
    for page, indices in enumerate(pages):
        reach = _reach(results, values[:, indices])
        ticks = [-reach, 0, reach] if reach == 1 else theme.round_ticks(-0.75 * reach, 0.75 * reach, 3)
        for place, index in enumerate(indices):
            middle, unit = room + panel * (place + 0.5), (panel / 2 - 11) / reach
            zeros.append({"page": page, "x": middle, "y": 22, "y2": bottom + 2})
            texts.append(note(middle, 14, _heading(results, index), "center", page=page, bold=True))
            texts += [
                note(middle + tick * unit, bottom + 16, text, "center", MUTED, page=page)
                for tick, text in zip(ticks, theme.tick_labels(ticks), strict=True)
            ]
            for row, (variable, value) in enumerate(zip(chosen.tolist(), values[:, index].tolist(), strict=True)):
                bar = {"page": page, "x": middle, "x2": round(middle + value * unit, 1), "y": 24 + step * (row + 0.5)}
                bar["colour"] = ACCENT if value > 0 else WARM
                bar["tip"] = f"{names[row]['tip']}\n{results.pca.name(index)}: {number(value)}"
                if spans is not None:
                    ends = spans[np.searchsorted(results.shown, variable), index]
                    bar["low"], bar["high"] = (middle + ends.clip(-1.1 * reach, 1.1 * reach) * unit).round(1).tolist()
                    bar["colour"] = bar["colour"] if ends.prod() > 0 else FAINT
                bars.append(bar)
    body = pixels(x="x", x2="x2", y="y", color="colour", tooltip="tip")
    layers = [
        layer("bars", "rule", where=ON_PAGE, strokeWidth=step * 0.58, opacity=0.85, **body),
        layer("bars", "rule", where=f"{ON_PAGE} && isValid(datum.low)", color=INK, **pixels(x="low", x2="high", y="y")),
        layer("zeros", "rule", where=ON_PAGE, color=MUTED, **pixels(x="x", y="y", y2="y2")),
        notes(),
    ]
    data = {"bars": bars, "zeros": zeros, "notes": texts}
    return figure(Frame.bare(bottom + 22), layers, data, {"page": 0}, pages=page_names, shown=len(chosen))
