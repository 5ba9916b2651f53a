"""The Python API."""

import altair as alt
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import reportgen
from tests.support import CARS, IRIS, PENGUINS, factors


def test_results_are_labelled_frames():
    frame = pd.read_excel(CARS, index_col="Model", engine="openpyxl")
    report = reportgen.build(frame, components=3)
    assert list(report.pca.scores.index) == list(frame.index)
    assert list(report.pca.loadings.index) == list(frame.columns)
    assert_allclose(report.correlation, frame.corr())
    assert_allclose(report.pca.loadings["PC2"], frame.corrwith(report.pca.scores["PC2"]))
    assert_allclose(reportgen.load(report.save("r.html")).pca.scores, report.pca.scores, atol=1e-8)


def test_scores_cover_every_row_though_the_page_holds_a_sample():
    report = reportgen.build(factors(5000).assign(kind=["rare"] * 3 + ["usual"] * 4997))
    assert (len(report.pca.scores), len(report.record["rows"])) == (5000, 2000)
    assert [row["number"] for row in report.record["rows"][:3]] == [1, 2, 3]


def test_nothing_of_the_callers_changes():
    frame = pd.read_csv(PENGUINS)
    before = frame.copy(deep=True)
    with alt.theme.enable("dark"):
        settings = alt.theme.active, alt.data_transformers.active, alt.renderers.active, alt.utils.schemapi.DEBUG_MODE
        report = reportgen.build(frame, transform={"body_mass_g": "log"}, missing="impute")
        assert settings == (alt.theme.active, alt.data_transformers.active, alt.renderers.active, True)
    pd.testing.assert_frame_equal(frame, before)
    assert '"theme"' not in report.html.split('id="reportgen-charts"')[1].split("</script>")[0]


def test_wrong_calls():
    with pytest.raises(reportgen.OptionError, match="Did you mean 'column'"):
        reportgen.build(IRIS, columns=["a"])
    with pytest.raises(reportgen.OptionError, match="DataFrame"):
        reportgen.build([[1, 2], [3, 4]])
