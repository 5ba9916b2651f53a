"""The HTML, without a browser."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support import IRIS, factors, noise, with_gaps

SECTIONS = "summary data correlations components variables rows outliers stability steps methods"
AWKWARD = {
    "two columns": factors(40, 2, 1),
    "three rows": factors(3, 4),
    "rank one": noise(30, 1).assign(rest=lambda table: 100 - table["v1"]),
    "noise with gaps": with_gaps(noise(60, 5), 0.2),
    "wide with gaps": with_gaps(factors(12, 150), 0.1),
    "binary": (factors() > 10).astype(int),
    "huge and tiny": factors(50, 3) * [1e11, 1e-12, 1] + [0, 0, 1e9],
    "no overlap": factors(60, 4).mask(
        pd.DataFrame({"v1": np.arange(60) < 30, "v2": np.arange(60) >= 30, "v3": False, "v4": False})
    ),
    "stray value": factors(50, 3).mask(np.eye(50, 3, dtype=bool) & [True, False, False], 1e15),
    "300 groups": factors(900).assign(site=[f"s{i % 300}" for i in range(900)]),
}


def visible_text(page):
    return re.sub(r"<(script|style|pre)\b.*?</\1>|<!--.*?-->|<dl>.*?</dl>|<[^>]*>", " ", page, flags=re.DOTALL)


def test_iris_has_every_section_and_is_small():
    page = reportgen.build(IRIS).html
    assert re.findall(r'<section id="(\w+)"', page) == SECTIONS.split()
    assert len(re.findall(r'data-state="static"', page)) == 12
    assert len(page.encode()) < 1_500_000
    assert "unsafe-eval" not in page[:1000]
    assert "University of Washington" in page


@pytest.mark.parametrize(
    "options", [{}, {"scale": False, "components": 1, "rotate": "varimax"}], ids=["plain", "unscaled"]
)
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_tables_show_no_raw_number(name, options):
    frame = AWKWARD[name]
    page = reportgen.build(frame, **options, **({"group": "site"} if "site" in frame else {})).html
    assert re.findall(r"\b(?:nan|NaN|None|inf|undefined|null)\b|[−-]0\.0+(?!\d)|\de[-+]\d", visible_text(page)) == []
    assert "NaN" not in "".join(re.findall(r"<svg.*?</svg>", page, re.DOTALL))


def test_static_has_no_executable_script_and_keeps_its_record():
    report = reportgen.build(IRIS, static=True)
    assert re.findall(r"<script[^>]*?type=\"([^\"]*)", report.html) == ["application/json"]
    assert report.html.count("<script") == 1
    assert "<select" not in report.html
    assert reportgen.load(report.save("r.html")).record["pca"]["rows_used"] == 150


def test_notes_are_markdown_without_html_or_requests():
    Path("notes.md").write_text("Some *weight*. <script>x</script> ![a](https://example.org/a.png) [b](javascript:x)")
    notes = reportgen.build(IRIS, notes="notes.md").html.split('class="author-notes">')[1].split("</div>")[0]
    assert "<em>weight</em>" in notes
    assert not re.search(r'<script|<img|href="javascript', notes)


@pytest.mark.parametrize("options", [{}, {"transform": "*=log", "supplementary": "v8?"}])
def test_values_with_all_their_digits_keep_to_the_size(options):
    frame = factors(2500, 90).drop(columns=[f"v{i}" for i in range(70, 80)]).iloc[:, : 80 if options else 70]
    assert len(reportgen.build(frame.assign(kind=["a", "b"] * 1250), **options).html.encode()) < 7e6
