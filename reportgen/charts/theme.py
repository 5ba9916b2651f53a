"""Colours, type, sizes and ticks. Figures are laid out at phone width, and scale up."""

import math
import unicodedata
from collections.abc import Sequence
from typing import Any

from reportgen.wording import number, shortened

WIDTH = 420
FONT_SIZE, LABEL_SIZE = 12, 11
INK, MUTED, FAINT, GRID = "#1d252c", "#56616b", "#b4bdc5", "#e9edf0"
ACCENT, WARM = "#0b6a9c", "#c0500c"
# Okabe and Ito's colours, then three of Paul Tol's; each with a darker shade for text, and a shape of its own.
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#882255", "#999933", "#332288", "#8b949c"]
TEXT_COLOURS = ["#005b8f", "#8f6100", "#007152", "#a04678", "#1c72a3", "#aa4a00", "#882255", "#66661f", "#332288"]
SHAPES = [
    "M1,0A1,1 0 1 1 -1,0A1,1 0 1 1 1,0",
    "M0,-1.2L1.2,0.9H-1.2Z",
    "M-0.9,-0.9H0.9V0.9H-0.9Z",
    "M0,-1.25L1.25,0L0,1.25L-1.25,0Z",
    "M0,1.2L1.2,-0.9H-1.2Z",
    "M-1.2,-0.4H-0.4V-1.2H0.4V-0.4H1.2V0.4H0.4V1.2H-0.4V0.4H-1.2Z",
    "M1.2,0L-0.9,1.2V-1.2Z",
    "M-1.2,0L0.9,1.2V-1.2Z",
    "M-0.5,-1.3H0.5V1.3H-0.5Z",
    "M-1.3,-0.5H1.3V0.5H-1.3Z",
]
RAMP = ["#a9cfe0", "#86b9d3", "#63a2c6", "#438ab6", "#2871a3", "#15588b", "#0b4070", "#062a52"]
DIVERGING = ["#a8400a", "#eba97c", "#f6f6f4", "#86b9d3", "#0b5687"]

# Text sits on its alphabetic baseline and nothing is fitted to its size, so the layout never depends on a font.
CONFIG = {
    "aria": False,
    "font": "Arial, Helvetica, sans-serif",
    "background": "#fff",
    "view": {"stroke": None},
    "text": {"fontSize": FONT_SIZE, "baseline": "alphabetic", "align": "left", "color": INK},
    "axis": {
        "title": None,
        "domain": False,
        "ticks": False,
        "gridColor": GRID,
        "labelColor": MUTED,
        "labelFontSize": LABEL_SIZE,
        "labelBaseline": "alphabetic",
        "labelFlush": False,
        "labelOverlap": False,
        "labelLimit": 0,
        "tickCount": 5,
        # From ten thousand up, and a ten-thousandth down, digits would not fit the margin.
        "labelExpr": "datum.value && abs(log(abs(datum.value))) > 9.2 ? format(datum.value, '~s') : datum.label",
    },
    "axisX": {"labelPadding": 16},
    "axisY": {"labelPadding": 6, "labelOffset": 4},
}
# Arial's widths in ems, rounded up within each class.
_WIDTHS = {
    letter: width
    for letters, width in (
        ("ijl|'", 0.23),
        (" ftI.,:;!/\\[]", 0.28),
        ('r()-{}"`*', 0.39),
        ("cksvxyzJ", 0.5),
        ("abdeghnopqu0123456789_L?#$", 0.56),
        ("ABEFKPSTVXYZ&+<=>~^−×", 0.67),
        ("CDGHNOQRUw", 0.78),
        ("mM%", 0.89),
    )
    for letter in letters
}


def text_width(text: str, bold: bool = False) -> float:
    def em(letter: str) -> float:
        if unicodedata.category(letter) == "So":
            return 1.4
        return 1.02 if letter in "W@…" or unicodedata.east_asian_width(letter) in "WF" else 0.8

    return FONT_SIZE * (1.12 if bold else 1.02) * sum(_WIDTHS.get(letter) or em(letter) for letter in text)


def cut_to_fit(text: str, room: float, bold: bool = False) -> str:
    """The text on one line, cut in the middle to fit. Control characters would make the SVG invalid."""
    text = "".join(letter if unicodedata.category(letter) not in ("Cc", "Cs", "Cn") else " " for letter in text[:400])
    line = shortened(text, int(room / 3))
    while len(line) > 3 and text_width(line, bold) > room:
        line = shortened(text, min(len(line) - 1, int(len(line) * room / text_width(line, bold)) + 1))
    return line


def name_labels(names: Sequence[str], room: float) -> list[dict[str, Any]]:
    """Names cut to fit, each with its full text for a tooltip."""
    return [{"text": cut_to_fit(name, room), "tip": name} for name in names]


def round_ticks(low: float, high: float, most: int = 6) -> list[float]:
    rough = (high - low) / most
    unit = 10.0 ** math.floor(math.log10(rough))
    step = unit * next(multiple for multiple in (1, 2, 5, 10) if multiple * unit >= rough)
    return [step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def tick_labels(ticks: Sequence[float]) -> list[str]:
    """With as few digits as tell them apart, and k, M or B for large ones."""

    def label(value: float, digits: int) -> str:
        for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
            if size <= abs(value) < 1e12 and max(map(abs, ticks)) >= 1e4:
                return number(value / size, digits) + suffix
        return number(value, digits).replace(",", "")

    attempts = ([label(tick, digits) for tick in ticks] for digits in range(4, 17))
    return next((labels for labels in attempts if len(set(labels)) == len(labels)), [""] * len(ticks))
