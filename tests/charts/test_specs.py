"""Every spec is valid Vega-Lite, as no run checks that."""

import json
import re

import numpy as np
import pytest
import vl_convert

import reportgen
from reportgen.charts.label_layout import _SLOTS, ALL_SLOTS, LabelLayout
from reportgen.renderer import draw_unmeasured
from tests.support import PENGUINS, factors, named


def spectrum():
    rng, axis = np.random.default_rng(0), np.linspace(0, 1, 120)
    peaks = np.exp(-(((axis - np.array([[0.2], [0.5], [0.8]])) / 0.15) ** 2))
    return named(rng.normal(size=(40, 3)) @ peaks + 0.01 * rng.normal(size=(40, 120)))


@pytest.mark.parametrize(
    ("data", "options"),
    [(PENGUINS, {"missing": "impute"}), (factors(300), {"no_rows": True}), (spectrum(), {})],
    ids=["gaps", "no rows", "spectrum"],
)
def test_specs_are_valid(data, options):
    for chart in reportgen.build(data, **options).charts.values():
        assert chart.to_dict(validate=True)["datasets"]


def test_a_chart_from_the_api_draws_by_itself():
    svg = vl_convert.vegalite_to_svg(reportgen.build(PENGUINS).charts["biplot"].to_dict())
    assert svg.count("<path") > 342
    assert ">Gentoo<" in svg


def test_placed_labels_neither_overlap_nor_leave_the_frame():
    rng = np.random.default_rng(0)
    anchors, widths = rng.uniform(0, 200, (5, 40, 2)), rng.uniform(10, 90, (5, 40))
    slots = LabelLayout((200, 200), anchors).place(anchors, widths, ALL_SLOTS)
    for view in range(5):
        placed = slots[view] >= 0
        (dx, dy, share), width = _SLOTS[slots[view, placed]].T, widths[view, placed]
        left, base = anchors[view, placed, 0] + dx - share * width, anchors[view, placed, 1] + dy
        apart = (left[:, None] >= left + width) | (base[:, None] - 13 >= base)
        assert 5 < placed.sum() < 40
        assert (apart | apart.T | np.eye(len(left), dtype=bool)).all()
        assert left.min() >= 0
        assert (left + width).max() <= 200


def test_drawing_unmeasured_gives_the_plain_svg():
    frame = factors().rename(columns={"v1": '"fontSize": 3 font-size="-'})
    for name, chart in reportgen.build(frame).charts.items():
        spec = json.dumps(chart.to_dict())
        ours, plain = (re.sub(r"clip\d+", "", draw(spec)) for draw in (draw_unmeasured, vl_convert.vegalite_to_svg))
        assert ours == plain, name


def test_vl_convert_still_skips_measuring_text_of_negative_size():
    """If this fails, `draw_unmeasured` saves no time, and should go."""

    def width(draw, text):
        spec = {"data": {"values": [{}]}, "mark": {"type": "text", "text": text, "fontSize": 12}}
        return re.search(r'width="(\d+)"', draw(json.dumps(spec)))[1]

    assert width(draw_unmeasured, "a") == width(draw_unmeasured, "a" * 50)
    assert width(vl_convert.vegalite_to_svg, "a") != width(vl_convert.vegalite_to_svg, "a" * 50)
