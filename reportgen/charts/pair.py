"""The pair explorer. Every line and r is fitted beforehand; the chart only looks them up."""

from dataclasses import replace
from typing import Any

import numpy as np

from reportgen.charts.kit import Figure, Frame, axes, expr, figure, layer, rounded, span, written
from reportgen.charts.points import GROUP_COLOUR, dots, places_as_read, row_values, value_records
from reportgen.charts.theme import INK, cut_to_fit, round_ticks, tick_labels
from reportgen.findings.naming import shown_names
from reportgen.model.preprocessing.transforms import Transform
from reportgen.results import Correlations, Distributions, PairLines, Results, Rows
from reportgen.wording import fixed

_FRAME = Frame(380, left=62, top=28, right=14)


def pair(results: Results) -> Figure:
    lines, count = results[PairLines], len(results.shown)
    forms = [_form(results, *form) for form in lines.forms]
    choices = [[variable] for variable in range(count)]
    for position, (variable, _) in enumerate(lines.forms[count:], count):
        choices[variable].append(position)
    low, high = np.array([form["domain"] for form in forms]).T
    middle, extent = (low + high) / 2, high - low
    # A line is stored by its height at the middle of the axis, which a few digits can hold and an intercept's cannot.
    heights = lines.intercept + lines.slope * middle[:, None]
    slopes = rounded(lines.slope, np.abs(np.nan_to_num(lines.slope)), 4)
    correlations = rounded(lines.r, np.where(np.abs(lines.r) < 0.995, 1, 0.1), 2)
    table = zip(correlations, slopes, rounded(heights, extent), middle.tolist(), strict=True)
    fits = [
        {"f": f, "r": r, "slope": slope, "height": height, "middle": at}
        for f, (r, slope, height, at) in enumerate(table)
    ]
    for variable, counts in enumerate(results[Correlations].pairs.tolist()):
        for position in choices[variable]:
            fits[position]["n"] = counts

    first, second = results[Correlations].strongest
    values = row_values(results) | {"vx": first, "vy": second, "kx": 0, "ky": 0, "forms": forms, "choices": choices}
    values["asRead"] = places_as_read(results)
    derived = {
        "fx": "choices[vx][kx < length(choices[vx]) ? kx : 0]",
        "fy": "choices[vy][ky < length(choices[vy]) ? ky : 0]",
    }
    derived |= {"formX": "forms[fx]", "formY": "forms[fy]"}

    def shaped(form: str, value: str) -> str:
        bent = f"(pow({value} / {form}.pivot, {form}.power) - 1) / {form}.power"
        return f"!isValid({form}.power) ? {value} : {form}.power == 0 ? log({value}) : {bent}"

    def axis(form: str) -> dict[str, Any]:
        return {
            "values": expr(f"{form}.ticks"),
            "tickCount": 20,
            "labelExpr": f"{form}.labels[indexof({form}.ticks, datum.value)]",
        }

    def on_line(x: str) -> tuple[str, str]:
        return x, f"datum.height[fy] + datum.slope[fy] * ({x} - datum.middle)"

    equation = (
        "!isValid(datum.r[fy]) ? 'Too few rows for a line' : formY.of + 'y' + formY.end + ' = ' + "
        f"{written('datum.slope[fy]')} + ' ' + formX.of + 'x' + formX.end + "
        f"(datum.intercept < 0 ? ' − ' : ' + ') + {written('abs(datum.intercept)')} + "
        "',  r = ' + format(datum.r[fy], abs(datum.r[fy]) > 0.994 ? '.3f' : '.2f') + "
        "',  n = ' + format(datum.n[vy], ',')"
    )
    tip = " + ', ' + ".join(f"format(datum.v[asRead[{axis}]], ',.15~r')" for axis in ("vx", "vy"))
    present = "isValid(datum.v[vx]) && isValid(datum.v[vy])"
    fields = {"x": shaped("formX", "datum.v[vx]"), "y": shaped("formY", "datum.v[vy]")}
    encoding = axes(expr("formX.domain"), expr("formY.domain"), axis("formX"), axis("formY"))
    start, end, chosen = on_line("formX.domain[0]"), on_line("formX.domain[1]"), "datum.f == fx"
    corner: dict[str, Any] = {"x": _FRAME.inner[0], "y": -12, "align": "right"}
    layers = [
        dots(results, "values", GROUP_COLOUR, tip, "true", where=present, let=fields, encode=encoding),
        span(
            "fits", "rule", start, end, where=f"{chosen} && isValid(datum.r[fy])", color=INK, strokeWidth=1.3, clip=True
        ),
        layer("fits", "text", where=chosen, let={"intercept": on_line("0")[1]}, text=expr(equation), **corner),
    ]
    data = {"values": value_records(results), "fits": fits}
    points = [{"g": row["g"], "v": {first: row["v"][first], second: row["v"][second]}} for row in data["values"]]
    made = figure(_FRAME, layers, data, values, derived, ("formX.title", "formY.title"), x=first, y=second)
    return replace(made, opening={"values": points, "fits": [fits[first]]})


def _form(results: Results, variable: int, transform: Transform | None) -> dict[str, Any]:
    cells, spread = results[Rows].values[:, variable], results[Distributions].spread
    low, high = float(np.fmin.reduce(cells)), float(np.fmax.reduce(cells))
    if not high > low:
        low, high = float(spread.low[variable]), float(spread.high[variable])
    ticks, name = round_ticks(low, high), shown_names(results)[variable]
    described: dict[str, Any]
    if transform is None:
        described = {"title": cut_to_fit(name, 300), "power": None, "of": "", "end": ""}
        ends, places = np.array([low, high]), np.array(ticks)
    else:
        scale = "log scale" if transform.power is None else f"Box-Cox, λ = {fixed(transform.power)}"
        described = {
            "title": f"{cut_to_fit(name, 180)} ({scale})",
            "power": transform.power or 0,
            "pivot": transform.pivot,
        }
        described |= {"of": "ln(" if transform.power is None else "BC(", "end": ")"}
        ends = transform.apply(np.array([low, high]))
        if high > 10 * low:
            even = [transform.invert(each) for each in np.linspace(ends[0], ends[1], 7)[1:-1].tolist()]
            ticks = sorted({float(f"{each:.1g}") for each in even if each > 0})
        places = transform.apply(np.array(ticks))
    margin = 0.05 * float(ends[1] - ends[0])
    domain = [float(ends[0]) - margin, float(ends[1]) + margin]
    return described | {"domain": domain, "ticks": places.tolist(), "labels": tick_labels(ticks)}
