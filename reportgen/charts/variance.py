"""The scree plot and the cumulative variance."""

from typing import Any

from reportgen.charts.kit import Figure, Frame, Records, axes, expr, figure, layer, placed, span
from reportgen.charts.theme import ACCENT, FAINT, INK, MUTED, WARM, round_ticks
from reportgen.model.retention.rules import MOST
from reportgen.results import Results, Stability
from reportgen.wording import number, percent

_FRAME = Frame(290, left=52, top=20)
_BARS = 15
_VISIBLE = 0.03  # of the axis
_ROOTED_TICKS = (0, 0.01, 0.05, 0.1, 0.25, 0.5, 1)


def _components_axis(count: int) -> dict[str, Any]:
    ticks = list(range(1, count + 1)) if count <= 20 else [1, *round_ticks(count / 12, count, 6)]
    return {"values": ticks, "tickCount": len(ticks), "format": "d", "grid": False}


def scree(results: Results) -> Figure:
    pca, retention, stability = results.pca, results.retention, results[Stability]
    count = min(pca.rank, max(_BARS, retention.kept + 2), 60)
    total, noise = float(pca.eigenvalues.sum()), retention.noise
    bars: Records = []
    for index, (value, share) in enumerate(zip(pca.eigenvalues[:count].tolist(), pca.shares.tolist(), strict=False)):
        tip = f"{results.pca.name(index)}: {percent(share, 1)} of the variance\nEigenvalue {number(value)}"
        bars.append({"x": index + 1, "y": share, "kept": index < retention.kept, "tip": tip})
        if not stability.withheld and index < len(stability.eigenvalues):
            bars[-1] |= dict(zip(("low", "high"), (stability.eigenvalues[index] / total).tolist(), strict=True))
    tested = min(count, len(noise.line))
    line = noise.line[:tested] / total
    if results.solution.filled_cells:
        for bar, value in zip(bars, noise.observed.tolist(), strict=False):
            bar["unfilled"] = max(value, 0) / total
    top = 1.06 * max(float(line.max()), *(bar[key] for bar in bars for key in ("y", "high", "unfilled") if key in bar))
    left, right = (f"datum.x {sign} {min(0.36, 0.09 * count)}" for sign in "-+")
    colour = expr(f"datum.kept ? '{ACCENT}' : '{FAINT}'")
    encoding = axes([0.4, count + 0.6], [0, top], _components_axis(count), {"format": "~%"})
    rooted = bool(pca.shares[max(retention.kept, 1) - 1] < _VISIBLE * top)
    if rooted:
        encoding["y"]["scale"]["type"] = "sqrt"
        encoding["y"]["axis"] |= {"values": [share for share in _ROOTED_TICKS if share <= top], "tickCount": 10}
    layers = [
        span("bars", "rect", (left, "datum.y"), (right, "0"), color=colour, tooltip=expr("datum.tip")),
        span("bars", "rule", ("datum.x", "datum.low"), ("datum.x", "datum.high"), where="datum.high", color=INK),
        span("bars", "rule", (left, "datum.unfilled"), (right, "datum.unfilled"), where="datum.unfilled", color=INK),
        layer("noise", "line", encode=encoding, color=WARM, strokeDash=[4, 3], strokeWidth=1.6),
        layer("key", "text", text="- - -  noise line", x=_FRAME.inner[0], y=-6, align="right", color=WARM),
    ]
    points = list(enumerate(line.tolist(), 1)) if tested > 1 else [(0.6, line[0]), (1.4, line[0])]
    data: dict[str, Records] = {"bars": bars, "noise": [{"x": x, "y": float(y)} for x, y in points], "key": [{}]}
    return figure(_FRAME, layers, data, titles=("'Component'", "'Share of variance'"), shown=count, rooted=rooted)


def cumulative(results: Results) -> Figure:
    pca, most = results.pca, results.retention.rules[MOST]
    count = min(pca.rank, max(_BARS, most + most // 5))
    totals = pca.shares.cumsum().tolist()
    steps = [
        {"x": k, "y": totals[k - 1], "tip": f"First {k}: {percent(totals[k - 1], 1)}", "marked": k == most}
        for k in range(1, count + 1)
        if k <= 60 or k == most or k % (count // 60) == 0
    ]
    encoding = axes([0.4, count + 0.6], [0, 1], _components_axis(count), {"format": "~%"})
    step, size = placed("datum.x", "datum.y"), expr(f"datum.marked ? 90 : {30 if count <= 30 else 10}")
    layers = [
        span("target", "rule", ("0.4", "0.9"), (f"{count + 0.6}", "0.9"), color=MUTED, strokeDash=[4, 3]),
        layer("steps", "line", encode=encoding, color=ACCENT, strokeWidth=2),
        layer("steps", "point", filled=True, opacity=1, color=ACCENT, size=size, tooltip=expr("datum.tip"), **step),
        layer(
            "target", "text", text=expr("datum.text"), dy=-10, align="center", fontWeight="bold", color=ACCENT, **step
        ),
    ]
    target = [{"x": most, "y": totals[most - 1], "text": percent(totals[most - 1], 1)}]
    return figure(_FRAME, layers, {"steps": steps, "target": target}, titles=("'Components'", "'Cumulative share'"))
