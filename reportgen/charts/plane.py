"""What the biplot, the rows map and the circle share: equal units, on any two of the first ten components."""

from dataclasses import dataclass
from typing import Any

import altair as alt
import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.charts.kit import Frame, Records, axes, expr, layer, placed, rounded, span
from reportgen.charts.label_layout import HIDDEN, LabelLayout, encoded
from reportgen.charts.theme import FAINT, FONT_SIZE, GRID, LABEL_SIZE, RAMP, cut_to_fit, text_width
from reportgen.model.components import mapped
from reportgen.results import Results
from reportgen.wording import percent

TITLES = ("axisTitles[cx]", "axisTitles[cy]")
LABEL_ROOM = 150


def views_of(count: int) -> Ints:
    """Every ordered pair of different components, the opening one first."""
    return np.array([(x, y) for x in range(count) for y in range(count) if x != y])


def in_views(coordinates: Floats) -> Floats:
    """Items x components -> views x items x 2."""
    return np.asarray(coordinates[:, views_of(coordinates.shape[1])].transpose(1, 0, 2))


def ramp(share: str) -> str:
    return f"ramp[clamp(floor({len(RAMP)} * ({share})), 0, {len(RAMP) - 1})]"


@dataclass(frozen=True)
class Plane:
    frame: Frame
    centre: Floats  # views x 2
    unit: Floats  # of the data, per pixel; by view

    @classmethod
    def around(cls, frame: Frame, low: Floats, high: Floats) -> "Plane":
        """`low` and `high` run over the components."""
        views = views_of(len(low))
        unit = ((high - low)[views] / frame.inner).max(axis=1)
        return cls(frame, ((low + high) / 2)[views], np.where(unit > 0, unit, 1))

    @property
    def reach(self) -> Floats:
        """From the centre to the edges: views x 2."""
        return np.asarray(self.unit[:, None] * self.frame.inner / 2)

    def pixels(self, points: Floats) -> Floats:
        """Views x items x 2, from the data's units."""
        offset = (points - self.centre[:, None]) / self.unit[:, None, None] * (1, -1)
        return np.asarray(offset + np.array(self.frame.inner) / 2)

    def values(self, results: Results) -> dict[str, Any]:
        shares = mapped(results.pca.shares[: results.pca.components])
        return {
            "cx": 0,
            "cy": 1,
            "zoom": [1, 0, 0],  # the factor, and the shift in half-frames
            "frames": rounded(np.hstack([self.centre, self.reach]), self.unit[:, None], 2),
            "axisTitles": [
                f"{results.pca.name(index)} ({percent(share, 1)})" for index, share in enumerate(shares.tolist())
            ],
            "ramp": RAMP,
        }

    @staticmethod
    def derived() -> dict[str, str]:
        def domain(axis: int) -> str:
            ends = (
                f"frames[view][{axis}] + frames[view][{axis + 2}] * (zoom[{axis + 1}] {sign} 1 / zoom[0])"
                for sign in "-+"
            )
            return f"[{', '.join(ends)}]"

        return {
            "view": "cx * (length(axisTitles) - 1) + cy - (cy > cx ? 1 : 0)",
            "xDomain": domain(0),
            "yDomain": domain(1),
        }

    @staticmethod
    def axes() -> dict[str, Any]:
        grid = {"gridColor": expr(f"datum.value == 0 ? '{FAINT}' : '{GRID}'")}
        return axes(expr("xDomain"), expr("yDomain"), grid | {"tickCount": 6}, grid)


def label_items(
    layout: LabelLayout,
    anchors: Floats,
    names: list[str],
    order: Ints,
    slots: int,
    bold: bool = False,
    outward: Floats | None = None,
) -> dict[int, dict[str, Any]]:
    """Label records by item. `order` lists, for each view, the items to try; `anchors` covers all items."""
    texts = {
        item: cut_to_fit(names[item], LABEL_ROOM * FONT_SIZE / LABEL_SIZE, bold) for item in np.unique(order).tolist()
    }
    widths = np.zeros(len(names))
    widths[list(texts)] = [text_width(text, bold) * LABEL_SIZE / FONT_SIZE for text in texts.values()]
    views = np.arange(len(order))[:, None]
    chosen = layout.place(
        anchors[views, order], widths[order], slots, None if outward is None else outward[views, order]
    )
    return {
        item: {"text": texts[item], "tip": names[item], "at": at, "bold": bold}
        for item, at in encoded(order, chosen).items()
    }


def farthest(points: Floats, most: int) -> Ints:
    """For each view, the items farthest from the origin."""
    return np.argsort(-(points**2).sum(axis=2), axis=1, kind="stable")[:, :most]


def leading_arrows(tips: Floats, most: int) -> Ints:
    """For each view, the arrows that reach farthest to each side, as a contrast has two; then the longest."""
    priority = (tips**2).sum(axis=2)
    longest, views = priority.max(axis=1), np.arange(len(tips))
    for reach in (tips[..., 0], -tips[..., 0], tips[..., 1], -tips[..., 1]):
        priority[views, reach.argmax(axis=1)] += longest * (reach.max(axis=1) > 0.35 * np.sqrt(longest))
    return np.argsort(-priority, axis=1, kind="stable")[:, :most]


def directions(points: Floats) -> Floats:
    """Unit vectors away from the origin, as the screen sees them."""
    return np.asarray(points * (1, -1) / np.maximum(np.linalg.norm(points, axis=2, keepdims=True), 1e-300))


def along_shafts(tips: Floats) -> Floats:
    """Points along each arrow, for labels to keep off."""
    return np.concatenate([tips * share for share in (0.45, 0.6, 0.72, 0.82, 0.9, 0.97)], axis=1)


def arrows(stretch: str, colour: str, tip: str) -> list[alt.Chart]:
    """The data set `arrows`: coordinates `s`, and in `at` the views that draw each."""
    x, y = f"datum.s[cx] * {stretch}", f"datum.s[cy] * {stretch}"
    drawn = f"substring(datum.at, view, view + 1) != '{HIDDEN}'"
    shared: dict[str, Any] = {"where": drawn, "color": expr(colour), "tooltip": expr(tip), "clip": True}
    dash = expr("datum.extra ? [4, 3] : [1, 0]")
    angle = expr("90 - atan2(datum.s[cy], datum.s[cx]) * 180 / PI")
    head: dict[str, Any] = {"shape": "M0,-0.3L1,2.2H-1Z", "size": 34, "filled": True, "opacity": 1, "angle": angle}
    shaft = span("arrows", "rule", ("0", "0"), (x, y), strokeWidth=1, strokeDash=dash, **shared)
    return [shaft, layer("arrows", "point", **head, **placed(x, y), **shared)]


def ring(steps: int = 48) -> Records:
    """The unit circle, as one record of lists."""
    turn = np.linspace(0, 2 * np.pi, steps + 1)
    return [{"step": list(range(steps + 1)), "cos": rounded(np.cos(turn)), "sin": rounded(np.sin(turn))}]


def curve(data: str, x: str, y: str, **style: Any) -> alt.Chart:
    """A closed line through each record's `ring`, at positions in the data's units."""
    encode = {
        "order": alt.Order(field="step", type="quantitative"),
        "detail": alt.Detail(field="g", type="nominal"),
    }
    return layer(data, "line", spread=["step", "cos", "sin"], encode=encode, clip=True, **placed(x, y), **style)
