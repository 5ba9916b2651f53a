"""The parts that every chart is made of.

Users' text only ever travels as data or as a parameter's value. Field names and expressions are ours.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import altair as alt
import numpy as np

from reportgen.arrays import Floats, nested
from reportgen.charts.theme import CONFIG, INK, MUTED, WIDTH

Records = list[dict[str, Any]]
WEIGHT = "bold ? 'bold' : 'normal'"
ON_PAGE = "datum.page == page"


@dataclass(frozen=True)
class Frame:
    """A figure's outer size, and the margins around its plot."""

    height: int
    width: int = WIDTH
    left: int = 46
    top: int = 12
    right: int = 10
    bottom: int = 42

    @property
    def inner(self) -> tuple[int, int]:
        return self.width - self.left - self.right, self.height - self.top - self.bottom

    @classmethod
    def bare(cls, height: float, width: float = WIDTH) -> "Frame":
        return cls(math.ceil(height), math.ceil(width), 0, 0, 0, 0)


@dataclass(frozen=True)
class Figure:
    """The layers are Altair's. The rest is kept plain, as Altair would copy and check each value many times over."""

    layers: list[alt.Chart]
    params: Records
    frame: Frame
    data: dict[str, Records]
    facts: dict[str, Any]  # for its caption and controls
    opening: dict[str, Records] = field(default_factory=dict)  # smaller data that draws the first view alike

    def _settings(self) -> dict[str, Any]:
        frame = self.frame
        return {
            "params": self.params,
            "width": frame.width,
            "height": frame.height,
            "padding": {"left": frame.left, "top": frame.top, "right": frame.right, "bottom": frame.bottom},
            "autosize": {"type": "none", "contains": "padding"},
            "config": CONFIG,
        }

    def spec(self) -> dict[str, Any]:
        """Without its data. Not being top level keeps the user's own Altair theme out of the layers."""
        layers = [each.to_dict(validate=False, context={"top_level": False}) for each in self.layers]
        return {"$schema": alt.SCHEMA_URL, "layer": layers, **self._settings()}

    def still(self, spec: dict[str, Any]) -> dict[str, Any]:
        """The `spec` with just the data and parameters that a static drawing needs."""
        params = [param | {"value": False} if param["name"] == "tips" else param for param in self.params]
        return spec | {"params": params, "datasets": self.data | self.opening}

    def chart(self) -> alt.LayerChart:
        """The same figure with its data, for users to show and change."""
        settings = self._settings()
        settings["params"] = [alt.VariableParameter(**param) for param in self.params]
        return alt.LayerChart(layer=self.layers, datasets=self.data, **settings)


def expr(expression: str) -> dict[str, str]:
    return {"expr": expression}


def layer(
    data: str,
    mark: Any,
    *,
    where: str | None = None,
    spread: Sequence[str] = (),
    let: Mapping[str, str] | None = None,
    encode: Mapping[str, Any] | None = None,
    **style: Any,
) -> alt.Chart:
    """One mark for each record that passes `where`, after `spread` has unrolled lists and `let` has added fields."""
    # Plain dicts, which Altair takes as they are. It would check each of its own objects against the whole schema.
    steps: list[Any] = [{"filter": where}] if where else []
    steps += [{"flatten": list(spread)}] if spread else []
    steps += [{"calculate": value, "as": name} for name, value in (let or {}).items()]
    if mark == "rule":
        # Vega-Lite draws no rule unless its position is an encoding.
        encode = {channel: {"value": style.pop(channel)} for channel in ("x", "y", "x2", "y2") if channel in style}
    named: Any = {"name": data}
    drawn: Any = {"type": mark, "aria": False} | style
    return alt.Chart(named, alt.FacetedEncoding(**(encode or {})), drawn, transform=steps or alt.Undefined)


def note(x: float, y: float, text: str, align: str = "left", ink: str = INK, **more: Any) -> dict[str, Any]:
    """A record for `notes`. It may also have a `page` to be on, a `tip`, and `bold`."""
    return {"x": x, "y": y, "text": text, "align": align, "ink": ink, **more}


def notes() -> alt.Chart:
    """The data set `notes`: the headings, names and ticks of a figure that is laid out in pixels."""
    style = pixels(x="x", y="y", text="text", align="align", color="ink", tooltip="tip", fontWeight=WEIGHT)
    return layer("notes", "text", where=f"!isValid(datum.page) || {ON_PAGE}", **style)


def written(value: str) -> str:
    """An expression for a number as text, where the page must write one that only it can know."""
    plain = f"format({value}, abs({value}) < 1000 ? '.3~r' : ',.0f')"
    powered = f"replace(replace(format({value}, '.2~e'), 'e+', '×10^'), 'e-', '×10^−')"
    return f"(!{value} || (abs({value}) > 1e-5 && abs({value}) < 1e12) ? {plain} : {powered})"


def pixels(**fields: str) -> dict[str, Any]:
    """Mark properties that are read straight from a record's fields."""
    return {channel: expr(f"datum.{name}") for channel, name in fields.items()}


def placed(x: str, y: str, suffix: str = "") -> dict[str, Any]:
    """Mark properties for a position in the data's own units."""
    return {f"x{suffix}": expr(f"scale('x', {x})"), f"y{suffix}": expr(f"scale('y', {y})")}


def span(data: str, mark: str, start: tuple[str, str], end: tuple[str, str], **style: Any) -> alt.Chart:
    """A rule or a rectangle between two positions in the data's own units."""
    return layer(data, mark, **placed(*start), **placed(*end, "2"), **style)


def axes(
    x_domain: Any, y_domain: Any, x_axis: Mapping[str, Any], y_axis: Mapping[str, Any], kind: Any = "linear"
) -> dict[str, Any]:
    """The encoding of the fields `x` and `y`. One layer has it, and the others use `placed`."""

    def channel(domain: Any, axis: Mapping[str, Any]) -> dict[str, Any]:
        scale = {"type": kind, "domain": domain, "nice": False, "zero": False}
        return {"type": "quantitative", "scale": scale, "axis": axis}

    return {"x": alt.X(field="x", **channel(x_domain, x_axis)), "y": alt.Y(field="y", **channel(y_domain, y_axis))}


def figure(
    frame: Frame,
    layers: list[alt.Chart],
    data: dict[str, Records],
    values: Mapping[str, Any] | None = None,
    derived: Mapping[str, str] | None = None,
    titles: tuple[str, str] | None = None,
    **facts: Any,
) -> Figure:
    """`values` are parameters that the page may set, and `derived` follow from them. `titles` are expressions."""
    params = [{"name": name, "value": value} for name, value in (values or {}).items()]
    params += [{"name": name, "expr": value} for name, value in (derived or {}).items()]
    width, height = frame.inner
    if titles:
        # As marks, because an axis's own title can neither change with a parameter nor stay put without a font.
        places = [(width / 2, height + frame.bottom - 6, 0), (12 - frame.left, height / 2, 270)]
        data = data | {"titles": [{"x": x, "y": y, "angle": angle} for x, y, angle in places]}
        text = expr(f"datum.angle ? {titles[1]} : {titles[0]}")
        layers = [
            *layers,
            layer("titles", "text", text=text, align="center", color=MUTED, **pixels(x="x", y="y", angle="angle")),
        ]
    return Figure(layers, params, frame, data, facts)


def rounded(values: Floats, resolution: Floats | float = 1.0, digits: int = 4) -> Any:
    """Short JSON numbers, good to `digits` digits of `resolution`, with null for gaps."""
    power = digits - np.floor(np.log10(np.where(np.greater(resolution, 0), resolution, 1)))
    up, down = 10 ** np.maximum(power, 0), 10 ** np.maximum(-power, 0)
    return nested(np.round(values * up / down) / up * down + 0.0)
