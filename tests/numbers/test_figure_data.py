"""What each figure draws, against an independent computation."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.cbook import boxplot_stats
from numpy.testing import assert_allclose

from tests.numbers.oracle import KEPT, TABLE, VARIABLES, assert_same_intervals, assert_shown

SITES = ["north", "south", "west"]


@pytest.fixture(scope="module")
def data(report):
    return lambda figure, name: pd.DataFrame(report.charts[figure].datasets[name])


def matrix(column):
    return np.array(column.tolist(), float)


def assert_drawn_to_scale(pixels, values):
    """On one rising, linear scale, to a quarter of a pixel."""
    line = np.polyfit(np.ravel(values), np.ravel(pixels), 1)
    assert line[0] > 0
    assert_allclose(np.polyval(line, np.ravel(values)), np.ravel(pixels), atol=0.25)


def panels(data, figure):
    """Each variable's name, with its page and the height of its heading."""
    return data(figure, "notes").query("bold == True")[["text", "page", "y"]].itertuples(index=False)


def scale_of(data, figure, page, top):
    """From pixels to values, as a reader would take it from the ticks under a panel."""
    ticks = data(figure, "notes").query("page == @page and y > @top and align == 'center'")
    ticks = ticks[ticks["y"] == ticks["y"].min()]
    values = [float(text.replace("k", "e3").replace("−", "-")) for text in ticks["text"]]
    return np.poly1d(np.polyfit(ticks["x"], values, 1))


def test_no_figure_goes_unchecked(report):
    assert report.charts.keys() <= {name.removeprefix("test_") for name in globals()}


def test_rows(data, oracle):
    points = data("rows", "scores")
    assert list(points["row"]) == list(oracle.used.index)
    assert list(points["label"]) == list(oracle.used["name"])
    assert [SITES[group] for group in points["g"]] == list(oracle.used["site"])
    assert_allclose(matrix(points["s"]) / oracle.eigenvalues**0.5, oracle.scores / oracle.scores.std(), atol=1e-3)
    assert_allclose(points["d"], oracle.distance, atol=1e-4 * oracle.eigenvalues.sum())


def test_biplot(data, oracle):
    arrows, size = data("biplot", "arrows"), oracle.eigenvalues**0.5
    assert_allclose(matrix(arrows["s"]) / size, oracle.loadings.loc[arrows["tip"]] / size, atol=1e-3)
    for site, ellipse in zip(SITES, data("biplot", "groups").itertuples(), strict=True):
        own = oracle.scores[oracle.used["site"] == site]
        assert_allclose(ellipse.s / size, own.mean() / size, atol=1e-3)
        assert_allclose(ellipse.reach, own.std() * np.sqrt(5.9915), rtol=1e-3)
        assert_allclose(ellipse.r, own.corr(), atol=1e-3)


def test_circle(data, oracle):
    arrows = data("circle", "arrows")
    assert list(arrows["tip"]) == [*VARIABLES, "price"]
    assert_allclose(matrix(arrows["s"]), np.vstack([oracle.correlations, oracle.supplementary]), atol=1e-3)
    assert_allclose(matrix(arrows["w"][:6]), oracle.loadings**2 / oracle.eigenvalues[0], atol=1e-4)


def test_outliers(data, oracle, report):
    points, limits = data("outliers", "scores"), report.record["pca"]["limits"]
    assert_allclose(points["t2"], oracle.t2, atol=1e-3)
    assert_allclose(points["q"], oracle.q, atol=1e-4 * limits["q"])


def test_scree(data, oracle):
    bars = data("scree", "bars")
    assert_allclose(bars["y"], oracle.shares)
    assert list(bars["kept"]) == [True] * KEPT + [False] * 4
    assert_same_intervals(bars[["low", "high"]][:KEPT] * oracle.eigenvalues.sum(), oracle.bootstrap()[0])


def test_cumulative(data, oracle):
    assert_allclose(data("cumulative", "steps")["y"], oracle.shares.cumsum())


def test_heatmap(data, oracle):
    cells = data("heatmap", "cells")
    pearson, spearman = (
        TABLE[VARIABLES].corr(how).to_numpy()[cells["a"], cells["b"]] for how in ("pearson", "spearman")
    )
    assert len(cells) == 15
    assert_allclose(matrix(cells["r"]), np.column_stack([pearson, spearman]), atol=0.005)
    assert_allclose(cells["n"], oracle.pairs.to_numpy()[cells["a"], cells["b"]])


def test_pair(data, oracle):
    np.testing.assert_array_equal(matrix(data("pair", "values")["v"]), TABLE[[*VARIABLES, "price"]])
    fit, twin = data("pair", "fits").iloc[0], VARIABLES.index("twin")
    assert fit["slope"][twin] == pytest.approx(oracle.line.slope, rel=1e-3)
    assert fit["height"][twin] == pytest.approx(oracle.line.intercept + oracle.line.slope * fit["middle"], rel=1e-4)
    assert_allclose(fit["r"][:6], TABLE[VARIABLES].corr()["height"], atol=0.005)


def test_loadings(data, oracle):
    bars = data("loadings", "bars").query("page == 0")
    variables, components = zip(*(tip.partition(":")[0].split("\n") for tip in bars["tip"]), strict=True)
    at = [VARIABLES.index(name) for name in variables], [int(name[2:]) - 1 for name in components]
    values, lengths = oracle.loadings.to_numpy()[at], (bars["x2"] - bars["x"]).to_numpy()
    assert len(bars) == 6 * KEPT
    assert_drawn_to_scale(lengths, values)
    unit, ends = np.polyfit(values, lengths, 1)[0], bars[["low", "high"]].sub(bars["x"], axis=0).to_numpy()
    if oracle.scaled:
        assert_same_intervals(ends / unit, oracle.bootstrap()[1][at])


def test_contributions(data, oracle):
    for page, bars in data("contributions", "bars").groupby("page"):
        wanted = oracle.contributions.iloc[:, page].sort_values(ascending=False)
        texts = data("contributions", "notes").query("page == @page and text.str.fullmatch('[0-9.]+%')")["text"]
        assert list(bars["tip"]) == list(wanted.index)
        assert_drawn_to_scale(bars["end"], wanted)
        assert_shown(texts, wanted)


def test_boxplots(data, oracle):
    names = []
    for name, page, top in panels(data, "boxplots"):
        boxes, value = (
            data("boxplots", "boxes").query("page == @page and y > @top")[:3],
            scale_of(data, "boxplots", page, top),
        )
        theirs = boxplot_stats([oracle.used.loc[oracle.used["site"] == site, name] for site in SITES])
        wanted = pd.DataFrame(theirs)[["whislo", "q1", "med", "q3", "whishi"]]
        assert_allclose(value(matrix(boxes["at"])), wanted, atol=0.3 * value[1])
        names.append(name)
    assert sorted(names) == sorted(VARIABLES)


def test_histograms(data, oracle):
    stacks = data("histograms", "stacks")
    stacks["floor"] = stacks["y2"].map(max)
    for name, page, top in panels(data, "histograms"):
        value = scale_of(data, "histograms", page, top)
        for site, stack in zip(SITES, stacks.query("page == @page and floor > @top")[:3].itertuples(), strict=True):
            cells = oracle.used.loc[oracle.used["site"] == site, name]
            assert sum(stack.n) == len(cells)
            # The rows before a bar are those below its left edge, give or take a rounded pixel.
            for left, before in zip(stack.x[1:], np.cumsum(stack.n), strict=False):
                assert (cells < value(min(left, 398) - 0.3)).sum() <= before <= (cells < value(left + 0.3)).sum()
