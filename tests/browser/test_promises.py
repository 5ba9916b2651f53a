"""The page's promises: it draws anywhere, fits a phone, and keeps users' text as text."""

import http.server
import os
import re
import threading
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest
from playwright.sync_api import expect

import reportgen
from tests.browser.pages import all_live, choose, label_faults, live, points, text_boxes
from tests.support import CARS, PENGUINS, ROOT, factors, needs_reference, public

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
HOSTILE = [
    "</script><script>alert(1)</script>",
    "<!-- {{ x }}",
    'say "hi", it\'s',
    "a.b[0]",
    "C:\\users\\new",
    "two\nlines",
    "image",
    "title",
    "constructor",
    "__proto__",
    "身長と体重 🐧",
    "الطول",
    "long " * 39 + "name",
]


def test_swapping_static_for_live_moves_nothing(visit, penguins):
    still, page = visit(penguins, scripts=False), visit(penguins)
    assert not still.locator("select").first.is_visible()
    for figure in all_live(page):
        static = still.locator(f'[data-chart="{figure.get_attribute("data-chart")}"]')
        expect(static.locator(".plot svg")).to_be_visible()
        sizes = [each.locator(".plot").bounding_box() for each in (static, figure)]
        assert [sizes[0][key] for key in ("width", "height")] == [sizes[1][key] for key in ("width", "height")]
        before, after = sorted(text_boxes(static)), sorted(text_boxes(figure))
        assert [box[0] for box in before] == [box[0] for box in after]
        assert np.allclose([box[1:] for box in before], [box[1:] for box in after], atol=1.5)
        assert static.locator(".plot path, .plot line").count() == figure.locator(".plot path, .plot line").count()


@pytest.mark.parametrize(
    "source",
    [
        CARS,
        *(
            pytest.param(public(name), marks=needs_reference)
            for name in ("decathlon.csv", "usarrests.csv", "owid_country.csv")
        ),
    ],
    ids=lambda path: path.name,
)
def test_labels_do_not_overlap(visit, source):
    page = visit(reportgen.build(source).save("r.html"))
    assert [label_faults(figure) for figure in all_live(page)] == [[]] * 12
    for name in ("biplot", "rows", "circle"):
        for across, up in (("PC2", "PC3"), ("PC4", "PC1")):
            choose(live(page, name), cx=across, cy=up)
            assert len(text_boxes(live(page, name))) > 5
            assert label_faults(live(page, name)) == []


@pytest.mark.parametrize("width", [390, 1280])
def test_hostile_names_stay_text_and_the_layout_holds(visit, width):
    frame = factors(39, len(HOSTILE)).set_axis(HOSTILE, axis=1)
    frame["<b>name"], frame["x" * 200] = [f"{HOSTILE[i % 13]} {i}" for i in range(39)], HOSTILE * 3
    frame["y" * 200] = frame["image"] * 2 + 1
    page = visit(reportgen.build(frame, title=HOSTILE[0], label="<b>name", group="x" * 200).save("r.html"), width)
    assert page.title() == HOSTILE[0]
    assert page.locator('[data-table="summaries"] tbody th').all_text_contents()[:13] == HOSTILE
    figures = all_live(page)
    assert {"a.b[0]", "C:\\users\\new", "constructor", "身長と体重 🐧"} <= {
        box[0] for box in text_boxes(live(page, "heatmap"))
    }
    assert all(figure.locator(".plot path, .plot line").count() > 5 for figure in figures)
    points(live(page, "pair")).first.hover(force=True)
    expect(page.locator("#tooltip")).to_contain_text("(row")
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_small_and_many_groups_are_all_drawn(visit):
    sizes = {"one": 1, "two": 2, "three": 3, "thirty": 30}
    few = factors(36).assign(kind=[name for name, size in sizes.items() for _ in range(size)])
    expect(points(live(visit(reportgen.build(few).save("few.html")), "biplot"))).to_have_count(36)
    many = factors(600).assign(kind=[f"k{i % 300}" for i in range(600)])
    figure = live(visit(reportgen.build(many, group="kind").save("many.html")), "biplot")
    expect(points(figure)).to_have_count(600)
    expect(figure).to_contain_text("291 rarest groups are pooled")


@pytest.mark.parametrize("scripts", [True, False])
def test_a_phone_neither_scrolls_sideways_nor_shrinks_text(visit, scripts):
    page = visit(reportgen.build(CARS).save("r.html"), 390, scripts)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    sizes = (
        "(all) => all.map((text) => parseFloat(text.getAttribute('font-size')) * text.ownerSVGElement.getScreenCTM().a)"
    )
    assert min(page.locator(".plot text").evaluate_all(sizes)) >= 8.9


def test_a_report_without_rows_goes_live(visit):
    page = visit(reportgen.build(PENGUINS, no_rows=True).save("r.html"))
    assert len(all_live(page)) == 9
    choose(live(page, "rows"), cy="PC3")
    assert live(page, "rows").locator(".mark-rect path").count() > 5


@pytest.mark.parametrize(
    "sabotage",
    [
        "Object.defineProperty(window, 'vegaEmbed', { set() {}, get: () => () => Promise.reject(new Error('no')) })",
        "window.IntersectionObserver = undefined",
    ],
)
def test_scripts_that_fail_leave_the_static_figures(visit, penguins, sabotage):
    page = visit(penguins, strict=False, before=sabotage)
    expect(page.locator('[data-chart="biplot"] .controls')).to_be_hidden()
    expect(page.locator('[data-state="static"] .plot > svg')).to_have_count(12)
    expect(page.locator(".plot > svg").first).to_be_visible()


def test_a_server_that_forbids_everything_still_shows_it_all(visit, penguins):
    class Jenkins(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Security-Policy", "sandbox; default-src 'none'")
            self.end_headers()
            self.wfile.write(penguins.read_bytes())

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Jenkins) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = visit(f"http://127.0.0.1:{server.server_port}/", strict=False)
        server.shutdown()
    for summary in page.locator("details:not([open]) > summary").element_handles():
        summary.click()
    assert [each.bounding_box()["width"] >= 420 for each in page.locator(".plot svg").all()] == [True] * 12
    assert all(table.is_visible() for table in page.locator("table").all())
    assert not page.locator("select").first.is_visible()


@pytest.mark.parametrize("width", [673, 695], ids=["A4", "Letter"])
def test_nothing_is_wider_than_paper(visit, width):
    page = visit(reportgen.build(CARS).save("r.html"), width)
    page.emulate_media(media="print")
    edges = page.locator(".plot svg, table").evaluate_all(
        "(all) => all.map((each) => each.getBoundingClientRect().right)"
    )
    assert max(edges) <= width
    assert all(figure.is_visible() for figure in page.locator(".plot > svg, [data-state=live] .live svg").all())
    assert page.locator("select:visible, .save:visible").count() == 0


@pytest.mark.parametrize("width", [390, 1280])
def test_axe_finds_nothing_serious(visit, penguins, width):
    if not AXE.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("axe-core is missing; run `npm install`.")
    page = visit(penguins, width, before=AXE.read_text())
    all_live(page)
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    found = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")] == []


def test_the_apis_example_runs_in_a_notebook_and_two_reports_draw(visit):
    Path("examples").symlink_to(ROOT / "examples")
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text(), re.DOTALL)[1]
    cells = [nbformat.v4.new_code_cell(code) for code in (example, "report", "reportgen.build('examples/iris.csv')")]
    notebook = nbformat.v4.new_notebook(cells=cells)
    # In a thread, as Playwright already runs an event loop in this one.
    runner = threading.Thread(target=nbclient.NotebookClient(notebook, timeout=120).execute)
    runner.start()
    runner.join()
    Path("notebook.html").write_text("".join(cell.outputs[0].data["text/html"] for cell in notebook.cells[1:]))
    page = visit(Path("notebook.html"))
    for frame, count in zip(page.locator("iframe").all(), (342, 150), strict=True):
        frame.scroll_into_view_if_needed()
        expect(points(live(frame.content_frame, "biplot"))).to_have_count(count)
    frame.content_frame.get_by_role("link", name="Methods").click()
    expect(frame.content_frame.locator("#methods h2")).to_be_in_viewport()


def test_the_summary_reads_as_the_record_does(visit, penguins):
    shown = visit(penguins, scripts=False).locator(".findings li").all_inner_texts()
    assert [text.rpartition(" ")[0] for text in shown] == reportgen.load(penguins).findings


def test_close_arrows_do_not_swap_their_names(visit, penguins):
    tops = {box[0]: box[2] for box in text_boxes(live(visit(penguins), "biplot"))}
    loadings = reportgen.load(penguins).pca.loadings["PC2"]
    assert loadings["body_mass_g"] > loadings["flipper_length_mm"]
    assert tops["body_mass_g"] < tops["flipper_length_mm"]


def test_a_figure_opens_on_the_variable_that_its_title_names(visit):
    figure = visit(reportgen.build(CARS).save("cars.html"), scripts=False).locator('[data-chart="histograms"]')
    expect(figure.locator("h3")).to_have_text("Carburettors is strongly skewed")
    expect(figure.locator(".plot")).to_contain_text("Carburettors")
