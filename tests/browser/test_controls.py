"""Drive every control, and check what changes."""

import csv
import io
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import reportgen
from tests.browser.pages import choose, drawing, live, points, text_boxes
from tests.support import CARS, PENGUINS, factors, needs_reference, public

FRAME = pd.read_csv(PENGUINS)


def faded(figure):
    return figure.locator('.plot .mark-symbol path[opacity^="0.0"], .plot .mark-symbol path[opacity^="0.1"]')


def positions(figure):
    places = points(figure).evaluate_all("(all) => all.map((each) => each.getAttribute('transform'))")
    return np.array([re.findall(r"-?[\d.]+", place)[:2] for place in places], float)


@pytest.mark.parametrize("name", ["biplot", "rows"])
def test_maps_draw_the_chosen_scores_in_equal_units(visit, penguins, name):
    figure, scores = live(visit(penguins), name), reportgen.load(penguins).pca.scores
    choose(figure, cx="PC3", cy="PC1")
    expect(figure.locator(".plot")).to_contain_text("PC3 (9.1%)")
    expect(figure.locator("h3")).to_have_text("PC1 against PC3")
    (across, _), (up, _) = (
        np.polyfit(scores[pc], axis, 1) for pc, axis in zip(("PC3", "PC1"), positions(figure).T, strict=True)
    )
    assert across > 0
    assert across == pytest.approx(-up, rel=0.002)
    choose(figure, cx="PC1")
    expect(figure.locator('[data-signal="cy"]')).to_have_value("2")


def test_colour(visit, penguins):
    figure = live(visit(penguins), "biplot")

    def fills():
        return points(figure).evaluate_all("(all) => all.map((each) => each.getAttribute('fill'))")

    assert pd.Series(fills()).value_counts().tolist() == [151, 123, 68]
    choose(figure, colour="body_mass_g")
    expect(figure.locator(".ramp")).to_contain_text("body_mass_g 2,700")
    assert fills()[FRAME["body_mass_g"].dropna().argmax()] == "#062a52"
    by_mass = fills()
    choose(figure, colour="Contribution")
    assert fills() != by_mass


@pytest.mark.parametrize("name", ["biplot", "circle"])
def test_zoom_resets_and_leaves_the_wheel_to_the_page(visit, penguins, name):
    page = visit(penguins)
    figure = live(page, name)

    def ticks():
        choose(figure)
        return sorted(text_boxes(figure, ".role-axis-label"))

    before = ticks()
    figure.get_by_label("Zoom in").click()
    assert ticks() != before
    figure.get_by_label("Zoom out").click()
    assert ticks() == before
    figure.locator(".plot").hover()
    page.keyboard.down("Control")
    page.mouse.wheel(0, -200)
    page.keyboard.up("Control")
    assert ticks() != before
    zoomed = drawing(figure)
    page.keyboard.down("Shift")
    drag(figure, (0.5, 0.5), (0.7, 0.6))
    page.keyboard.up("Shift")
    assert drawing(figure) != zoomed
    figure.get_by_label("Reset zoom").click()
    assert ticks() == before
    figure.locator(".plot").hover()
    top = page.evaluate("scrollY")
    page.mouse.wheel(0, 200)
    page.wait_for_function("(top) => scrollY > top", arg=top)


def drag(figure, start, end):
    box, mouse = figure.locator(".plot").bounding_box(), figure.page.mouse
    mouse.move(box["x"] + start[0] * box["width"], box["y"] + start[1] * box["height"])
    mouse.down()
    mouse.move(box["x"] + end[0] * box["width"], box["y"] + end[1] * box["height"], steps=3)
    mouse.up()


def test_a_brush_selects_the_same_rows_everywhere(visit, penguins):
    page = visit(penguins)
    figure = live(page, "biplot")
    box = figure.locator(".plot").bounding_box()
    centres = points(figure).evaluate_all("(all) => all.map((each) => each.getScreenCTM().e)")
    count = sum(x > box["x"] + 0.6 * box["width"] for x in centres)
    drag(figure, (0.6, 0.01), (0.999, 0.95))
    expect(page.locator("#selection")).to_contain_text(f"{count} rows selected")
    for name in ("biplot", "rows", "pair", "outliers"):
        expect(faded(live(page, name))).to_have_count(342 - count)
    expect(page.locator("#rows-table [role=status]")).to_contain_text(f"of {count} selected")
    page.get_by_role("button", name="Clear").click()
    expect(faded(live(page, "rows"))).to_have_count(0)


def test_the_legend_isolates_a_group_by_keyboard(visit, penguins):
    page = visit(penguins)
    figure = live(page, "biplot")
    figure.get_by_role("button", name="Gentoo").press("Enter")
    expect(faded(figure)).to_have_count(342 - 123)
    expect(live(page, "boxplots").locator('line[opacity="0.15"]')).to_have_count(2 * 4 * 3)
    page.keyboard.press("Escape")
    expect(faded(live(page, "biplot"))).to_have_count(0)


def test_the_table_searches_sorts_and_pages(visit, penguins):
    page = visit(penguins)
    table = page.locator("#rows-table")
    opening = table.locator("tbody tr").all_text_contents()
    table.get_by_role("button", name="Next").click()
    expect(table.locator("tbody th").first).to_have_text("51")
    table.get_by_role("button", name="Previous").click()
    assert table.locator("tbody tr").all_text_contents() == opening
    table.get_by_role("button", name="body_mass_g").dblclick()
    expect(table.locator("tbody tr").first).to_contain_text("6,300")
    table.get_by_label("Find a row").fill("chinstrap")
    expect(table.locator("[role=status]")).to_contain_text("of 68 selected")
    expect(faded(live(page, "rows"))).to_have_count(342 - 68)


def test_the_heatmap_and_the_pair_explorer(visit, penguins):
    page = visit(penguins)
    heatmap, pair = live(page, "heatmap"), live(page, "pair")
    choose(heatmap, method="Spearman")
    numbers = FRAME.iloc[:, 2:6]
    expect(heatmap.locator(".plot")).to_contain_text(f"{numbers.corr('spearman').iloc[2, 3]:.2f}")
    clustered = drawing(heatmap)
    choose(heatmap, inFileOrder="As in the file")
    assert drawing(heatmap) != clustered
    heatmap.locator(".mark-rect path").first.click(position={"x": 3, "y": 3})
    expect(pair.locator(".plot")).to_contain_text(re.compile(r"r = −0\.24,\s+n = 342"))
    choose(pair, vx="body_mass_g", kx="Log")
    expect(pair.locator(".plot")).to_contain_text(
        f"r = −{-np.log(numbers['body_mass_g']).corr(numbers['bill_depth_mm']):.2f}"
    )
    choose(pair, ky="Box-Cox")
    expect(pair.locator(".plot")).to_contain_text("λ = 1.47")


@needs_reference
def test_a_log_straightens_income(visit):
    pair = live(visit(reportgen.build(public("owid_country.csv")).save("r.html")), "pair")
    choose(pair, vx="gdp_per_capita", vy="life_expectancy")
    expect(pair.locator(".plot")).to_contain_text("r = 0.68")
    choose(pair, kx="Log")
    expect(pair.locator(".plot")).to_contain_text("r = 0.82")


def test_pages_of_variables_and_components(visit):
    report = reportgen.build(CARS, components=2)
    page = visit(report.save("r.html"))
    live(page, "boxplots").locator("select").select_option(index=1)
    for name in ("boxplots", "histograms"):
        expect(live(page, name).locator(".plot")).to_contain_text("Gears")
    choose(live(page, "loadings"), page="PC3 and PC4")
    expect(page.locator('[data-chart="loadings"] .plot')).to_contain_text("PC4 (")
    choose(live(page, "contributions"), page="PC2")
    expect(page.locator('[data-chart="contributions"] .plot')).to_contain_text(
        f"{report.pca.contributions['PC2'].max():.1f}%"
    )
    choose(live(page, "circle"), cy="PC5")
    expect(page.locator('[data-chart="circle"] .plot')).to_contain_text("PC5 (")
    expect(live(page, "pair").locator('[data-signal="kx"] option').nth(1)).to_be_enabled()
    choose(live(page, "pair"), vx="Manual gearbox")
    expect(page.locator('[data-signal="kx"] option').nth(1)).to_have_js_property("disabled", True)


def test_a_tooltip_and_a_click_explain_an_outlier(visit):
    frame = factors(60).assign(name=[f"unit {i}" for i in range(60)], kind=["a", "b"] * 30)
    frame.loc[1, "v2"], frame.loc[8, "v3"] = np.nan, 19
    page = visit(reportgen.build(frame).save("r.html"))
    point = points(live(page, "outliers")).nth(7)
    point.hover()
    expect(page.locator("#tooltip")).to_contain_text("unit 8 (row 9)\na")
    point.click()
    expect(page.locator("#why")).to_contain_text("unit 8: v3 is 19, against an expected")


def download(page, button):
    with page.expect_download() as waiting:
        button.click()
    return Path(waiting.value.path()).read_bytes()


def test_downloads(visit):
    frame = (
        factors(30, 3).rename(columns={"v1": "=cmd"}).assign(name=[f"+{i}x" for i in range(30)], kind=["a", "b"] * 15)
    )
    report = reportgen.build(frame)
    page = visit(report.save("r.html"))
    figure = live(page, "biplot")
    svg = ElementTree.fromstring(download(page, figure.get_by_label("Save figure as SVG")))
    assert "=cmd" in "".join(svg.itertext())
    png = download(page, figure.get_by_label("Save figure as PNG"))
    assert (png[:4], int.from_bytes(png[16:20])) == (b"\x89PNG", 1680)

    def table(name):
        content = download(page, page.locator(f'[data-table="{name}"] .save'))
        return list(csv.reader(content.decode("utf-8-sig").splitlines()))

    rows = table("rows")
    assert (len(rows), rows[0][3], rows[1][1]) == (31, "'=cmd", "'+0x")
    assert float(table("importance")[1][1]) == pytest.approx(report.pca.eigenvalues.iloc[0], rel=1e-10)


@pytest.mark.parametrize("options", [{}, {"transform": "v2=log"}, {"normalise": "total"}], ids=str)
def test_the_table_tooltips_and_download_hold_the_values_as_read(visit, options):
    rng = np.random.default_rng(0)
    frame = factors(120, 2).assign(
        people=np.append(808, np.exp(rng.uniform(8, 21, 119)).round()),
        trace=np.append(2.5e-9, rng.random(119).round(5)),
        price=rng.uniform(0, 900, 120).round(2),
        name=[f"Land {number}" for number in range(120)],
        zone=[f"Zone {number % 14}" for number in range(120)],
    )
    page = visit(reportgen.build(frame, supplementary="price", **options).save("r.html"))
    table = page.locator("#rows-table")
    saved = pd.read_csv(io.BytesIO(download(page, table.locator(".save"))), float_precision="round_trip")
    pd.testing.assert_frame_equal(saved[frame.columns], frame, check_exact=True, check_dtype=False)
    opening = table.locator("tbody tr").all_text_contents()
    for turn in ("Next", "Previous"):
        table.get_by_role("button", name=turn).click()
    assert table.locator("tbody tr").all_text_contents() == opening
    assert table.locator("tbody tr").first.locator("td").all_text_contents()[4:6] == ["808", "2.5×10⁻⁹"]
    pair = live(page, "pair")
    choose(pair, vx="people", vy="trace", kx="Log")
    assert ((positions(pair) >= 0) & (positions(pair) <= 344)).all()
    points(pair).first.hover(force=True)
    expect(page.locator("#tooltip")).to_contain_text("Zone 0\n808, 0.0000000025")
    table.get_by_label("Find a row").fill("Zone 13")
    expect(table.locator("[role=status]")).to_contain_text("of 8 selected")
