"""The two maps of the rows: the biplot, which adds the variables as arrows, and the rows map."""

from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.charts import plane
from reportgen.charts.kit import Figure, Frame, Records, expr, figure, layer, rounded, written
from reportgen.charts.label_layout import ALL_SLOTS, NEAR_SLOTS, LabelLayout
from reportgen.charts.plane import Plane, in_views, ramp
from reportgen.charts.points import GROUP_COLOUR, dots, group_colours, labels, row_values, score_records
from reportgen.charts.theme import COLOURS, INK, MUTED, RAMP, TEXT_COLOURS
from reportgen.findings.naming import shown_names
from reportgen.model.components import mapped
from reportgen.numerics import spaced
from reportgen.results import DENSITY_REACH, Density, Distributions, Groups, Results, Rows

BY_GROUP, BY_CONTRIBUTION = -2, -1  # values of the parameter `colour`; from 0 up it is a variable
_MOST_ARROWS = 12
_FEWEST_FOR_ELLIPSE = 4
_ELLIPSE = float(np.sqrt(-2 * np.log(0.05)))  # deviations that hold 95% of a bivariate normal


def biplot(results: Results) -> Figure:
    return _map(results, with_arrows=True)


def rows_map(results: Results) -> Figure:
    return _map(results, with_arrows=False)


def _map(results: Results, with_arrows: bool) -> Figure:
    rows, deviation = results.get(Rows), mapped(results.pca.deviations)
    scores = mapped(rows.kept.scores[rows.kept.used]) if rows else np.empty((0, len(deviation)))
    groups, group_centres, group_reach = _groups(results)
    extent = scores if rows else np.array([-deviation, deviation]) * DENSITY_REACH
    surface = _surface(np.vstack([extent, group_centres - group_reach, group_centres + group_reach]), with_arrows)

    points = in_views(scores)
    obstacles = points[:, spaced(len(scores), 150)]
    values = surface.values(results) | row_values(results) | {"isolated": -1}
    data: dict[str, Records] = {"groups": groups} if groups else {}
    names: Records = []
    if with_arrows:
        loadings = mapped(results.pca.loadings[results.shown])
        drawn = _arrows_to_draw(results, in_views(loadings))
        stretch = _stretch(surface, np.take_along_axis(in_views(loadings), drawn[:, :, None], 1))
        tips = in_views(loadings) * stretch[:, None, None]
        obstacles = np.concatenate(
            [obstacles, plane.along_shafts(np.take_along_axis(tips, drawn[:, :, None], 1))], axis=1
        )
        values["stretches"] = stretch.tolist()
    layout = LabelLayout(surface.frame.inner, surface.pixels(obstacles))
    if with_arrows:
        found = plane.label_items(
            layout, surface.pixels(tips), shown_names(results), drawn, ALL_SLOTS, outward=plane.directions(tips)
        )
        coordinates = rounded(loadings, deviation)
        data["arrows"] = [each | {"s": coordinates[item], "colour": INK, "arrow": True} for item, each in found.items()]
        names += data["arrows"]
    if groups:
        names += _group_labels(groups, layout, surface)
    layers, opening = [_ellipses()] if groups else [], {}
    if rows:
        data["scores"] = score_records(results)
        opening["scores"] = [{"s": each["s"][:2], "g": each["g"], "gaps": each["gaps"]} for each in data["scores"]]
        names += _row_labels(results, data["scores"], layout, surface, points, with_arrows)
        layers.append(_dots(results, values, points, with_arrows))
    else:
        data["bins"], cells = _density(results[Density], values)
        layers.insert(0, cells)
    if with_arrows:
        tip = f"datum.tip + '\\nLoadings ' + {written('datum.s[cx]')} + ', ' + {written('datum.s[cy]')}"
        note = expr(f"'Arrows: loadings × ' + {written('stretches[view]')}")
        data["note"] = [{}]
        layers += plane.arrows("stretches[view]", f"'{INK}'", tip)
        layers.append(
            layer("note", "text", text=note, x=surface.frame.inner[0], y=-5, align="right", color=MUTED, fontSize=11)
        )
    scale = " * (datum.arrow ? stretches[view] : 1)" if with_arrows else ""
    x, y = (f"datum.rim ? datum.rim[view][{at}] : datum.s[{axis}]{scale}" for at, axis in enumerate(("cx", "cy")))
    layers.append(labels(x, y, "view"))
    facts = {"components": len(deviation), "colour": values.get("colour"), "ellipses": bool(groups)}
    facts["arrows"] = drawn.shape[1] if with_arrows else 0
    made = figure(surface.frame, layers, data | {"labels": names}, values, surface.derived(), plane.TITLES, **facts)
    return replace(made, opening=opening)


def _surface(extent: Floats, with_arrows: bool) -> Plane:
    low, high = extent.min(axis=0), extent.max(axis=0)
    if with_arrows:
        # Arrows start at the origin and need room on every side of it.
        low, high = np.minimum(low, -0.45 * high), np.maximum(high, -0.45 * low)
    margin = 0.07 * (high - low)
    shape = float(np.clip((high - low)[1] / (high - low)[0], 0.8, 1))
    return Plane.around(Frame(round(364 * shape) + 60, top=18), low - margin, high + margin)


def _groups(results: Results) -> tuple[Records, Floats, Floats]:
    """The groups that get an ellipse, with their centres and how far the ellipses reach along each component."""
    shown, colours = results[Groups].shown, group_colours(results)
    count = mapped(results.pca.eigenvectors[:1]).shape[1]
    records, centres, reaches = [], [], []
    for group, each in enumerate(shown):
        if (moments := each.scores).count >= _FEWEST_FOR_ELLIPSE and len(shown) > 1 and not each.pooled:
            covariance = np.pad(moments.covariance, (0, count - len(moments.mean)))
            size = np.sqrt(np.diag(covariance))
            centres.append(mapped(moments.mean))
            reaches.append(_ELLIPSE * size)
            records.append(
                plane.ring()[0]
                | {"g": group, "name": each.name, "ink": TEXT_COLOURS[COLOURS.index(colours[group])]}
                | {"s": rounded(centres[-1], size), "reach": rounded(reaches[-1], size)}
                | {"r": rounded(covariance / np.maximum(np.outer(size, size), 1e-300), 1, 3)}
            )
    # A small group's ellipse may be huge, and is cut off rather than allowed to squash the points.
    most = 3 * mapped(results.pca.deviations)
    return records, np.array(centres).reshape(-1, count), np.minimum(np.array(reaches).reshape(-1, count), most)


def _group_labels(groups: Records, layout: LabelLayout, surface: Plane) -> Records:
    """On each ellipse's rim, on the side that faces away from the origin, where the points are fewest."""
    centres, reaches = (in_views(np.array([group[field] for group in groups])) for field in ("s", "reach"))
    views = plane.views_of(len(groups[0]["s"]))
    r = np.array([group["r"] for group in groups])[:, views[:, 0], views[:, 1]].T[:, :, None]
    away = plane.directions(centres + 1e-9 * reaches)
    pull = away * (1, -1) * reaches
    bent = pull + r * pull[..., ::-1]
    rims = centres + reaches * bent / np.sqrt(np.maximum((pull * bent).sum(axis=2, keepdims=True), 1e-300))
    inside = 0.96 * surface.reach[:, None]
    rims = rims.clip(surface.centre[:, None] - inside, surface.centre[:, None] + inside)
    order, names = np.tile(np.arange(len(groups)), (len(views), 1)), [group["name"] for group in groups]
    found = plane.label_items(layout, surface.pixels(rims), names, order, ALL_SLOTS, bold=True, outward=away)
    places = rounded(rims.transpose(1, 0, 2), surface.unit[:, None], 1)
    return [each | {"rim": places[item], "colour": groups[item]["ink"]} for item, each in found.items()]


def _ellipses() -> alt.Chart:
    r = "datum.r[cx][cy]"
    x = "datum.s[cx] + datum.reach[cx] * datum.cos"
    y = f"datum.s[cy] + datum.reach[cy] * ({r} * datum.cos + sqrt(max(0, 1 - {r} * {r})) * datum.sin)"
    fade = expr("isolated < 0 || isolated == datum.g ? 0.55 : 0.08")
    return plane.curve("groups", x, y, color=expr(GROUP_COLOUR), strokeWidth=1, opacity=fade)


def _arrows_to_draw(results: Results, tips: Floats) -> Ints:
    if results.solution.axis is not None:
        # Neighbouring wavelengths point the same way, so the longest would all be one arrow.
        return np.tile(spaced(tips.shape[1], 8), (len(tips), 1))
    if len(results.shown) < len(results.variables):
        # A handful out of thousands can only hint at the directions, and the rows matter more.
        return plane.leading_arrows(tips, 4)
    # Names are what crowds a biplot, so long ones mean fewer arrows.
    letters = sum(len(results.variables[variable]) for variable in results.shown[: _MOST_ARROWS + 1].tolist())
    return plane.leading_arrows(tips, _MOST_ARROWS if tips.shape[1] <= _MOST_ARROWS and letters <= 130 else 7)


def _stretch(surface: Plane, tips: Floats) -> Floats:
    """For each view, the factor that takes the arrows most of the way to the frame, to two digits."""
    room = surface.reach[:, None] + np.sign(tips) * surface.centre[:, None]
    factor = 0.8 / np.maximum((np.abs(tips) / room).max(axis=(1, 2)), 1e-9)
    return np.array([float(f"{each:.2g}") for each in factor.tolist()])


def _row_labels(
    results: Results, records: Records, layout: LabelLayout, surface: Plane, points: Floats, with_arrows: bool
) -> Records:
    most = _most_row_labels(results, len(records), any(record["label"] for record in records), with_arrows)
    if not most:
        return []
    names = [record["label"] or f"row {record['row']}" for record in records]
    found = plane.label_items(layout, surface.pixels(points), names, plane.farthest(points, most), NEAR_SLOTS)
    return [each | {"s": records[item]["s"], "i": records[item]["i"], "colour": MUTED} for item, each in found.items()]


def _most_row_labels(results: Results, rows: int, named: bool, with_arrows: bool) -> int:
    """The biplot leaves most of its room to the names of variables and groups."""
    if not named:
        return 0 if with_arrows else 4
    if not with_arrows:
        return 50 if rows <= 60 else 22
    if rows <= 12:
        return rows
    if results[Groups].shown:
        return 4 if rows <= 60 else 0
    return 8


def _dots(results: Results, values: dict[str, Any], points: Floats, with_arrows: bool) -> alt.Chart:
    spans = results[Distributions].histograms
    values |= {
        "colour": BY_GROUP if with_arrows else BY_CONTRIBUTION,
        "lows": spans.low.tolist(),
        "spans": (spans.high - spans.low).tolist(),
        "farthest": [float(f"{each:.4g}") or 1 for each in (points**2).sum(axis=2).max(axis=1).tolist()],
        "sums": mapped(results.pca.eigenvalues[: results.pca.components] * (results.pca.rows - 1)).tolist(),
    }
    by_variable = f"isValid(datum.v[colour]) ? {ramp('(datum.v[colour] - lows[colour]) / spans[colour]')} : '#d5d9dd'"
    by_contribution = ramp("sqrt(datum.far / farthest[view])")
    colour = (
        f"(colour == {BY_GROUP} ? {GROUP_COLOUR} : colour == {BY_CONTRIBUTION} ? {by_contribution} : {by_variable})"
    )
    tip = (
        f"'Scores ' + {written('datum.x')} + ', ' + {written('datum.y')} + "
        "'\\nContribution ' + format(datum.far / (sums[cx] + sums[cy]), '.2~p') + "
        "', cos² ' + format(datum.d ? min(datum.far / datum.d, 1) : 0, '.2f')"
    )
    fields = {"x": "datum.s[cx]", "y": "datum.s[cy]", "far": "datum.x * datum.x + datum.y * datum.y"}
    return dots(results, "scores", colour, tip, f"colour == {BY_GROUP}", let=fields, encode=Plane.axes())


def _density(density: Density, values: dict[str, Any]) -> tuple[Records, alt.Chart]:
    views, side = plane.views_of(len(density.steps)), density.counts.shape[-1]
    counts = density.counts[views[:, 0], views[:, 1]].reshape(len(views), -1)
    values |= {
        "steps": density.steps.tolist(),
        "fullest": np.maximum(counts.max(axis=1), 1).tolist(),
        "ramp": ["#e3eef4", *RAMP[:4]],
    }
    records = [
        {"a": at // side - side / 2, "b": at % side - side / 2, "n": n}
        for at, n in enumerate(counts.T.tolist())
        if any(n)
    ]
    corner = {"x": "datum.a * steps[cx]", "y": "datum.b * steps[cy]"}
    opposite = {"x2": "datum.x + steps[cx]", "y2": "datum.y + steps[cy]"}
    encode = Plane.axes() | {"x2": alt.X2(field="x2"), "y2": alt.Y2(field="y2")}
    colour, tip = expr("ramp[floor(4.99 * datum.n[view] / fullest[view])]"), expr("datum.n[view] + ' rows'")
    style: dict[str, Any] = {"color": colour, "stroke": "#fff", "tooltip": tip, "clip": True}
    return records, layer("bins", "rect", where="datum.n[view] > 0", let=corner | opposite, encode=encode, **style)
