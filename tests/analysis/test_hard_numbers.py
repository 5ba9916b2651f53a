"""Numbers that break other tools."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import reportgen
from reportgen import ReportgenError
from reportgen.results.rows import Outliers
from reportgen.results.variables import Distributions
from tests.support import factors, noise, record_of, results_of, roles, said, with_gaps


def vectors(data, **options):
    pca = record_of(data, **options)["pca"]
    return pd.DataFrame(pca["eigenvectors"], index=pca["variables"]).sort_index()


@pytest.mark.parametrize("columns", [2, 6])
def test_order_of_rows_and_columns_never_flips_an_axis(columns):
    frame = factors(columns=columns, count=1) * np.resize([1, -1], columns)
    assert_allclose(vectors(frame.sample(frac=1, random_state=1)), vectors(frame), atol=1e-9)
    assert_allclose(vectors(frame.iloc[:, ::-1]), vectors(frame), atol=1e-9)


def test_offsets_precision_and_tiny_units():
    frame = factors()
    frame.astype("float32").to_parquet("single.parquet")
    for same in (frame + 1e9, "single.parquet", frame.assign(v2=frame["v2"] * 1e-12)):
        assert_allclose(vectors(same), vectors(frame), atol=1e-4)


def test_covariance_pca_keeps_variables_of_very_different_size():
    frame = factors(columns=3) * [1e9, 1, 1e-2]
    roots = np.linalg.svd(frame - frame.mean(), compute_uv=False)
    assert_allclose(record_of(frame, scale=False)["pca"]["eigenvalues"], roots**2 / (len(frame) - 1), rtol=1e-6)


@pytest.mark.parametrize("order", [["a", "b", "c"], ["c", "a", "b"]])
@pytest.mark.parametrize("weight", [1, 10])
def test_a_total_is_named(order, weight):
    frame = noise(60, 2).set_axis(["a", "b"], axis=1) * [weight, 1]
    ours = record_of(frame.assign(c=frame["a"] + frame["b"])[order])
    assert len(ours["pca"]["eigenvalues"]) == 2
    assert [(each["drop"], each["from"]) for each in ours["redundancy"]] == [("c", ["a", "b"])]
    assert "c = a + b" in said(ours)
    assert ours["diagnostics"]["kmo"] is None
    assert "exact combinations" in ours["diagnostics"]["reason"]


def test_wide_tables_have_as_many_components_as_their_rank():
    ours = record_of(noise(8, 30))
    assert len(ours["pca"]["eigenvalues"]) == 7
    assert "more rows than variables" in ours["diagnostics"]["reason"]
    assert ours["stability"]["eigenvalues"] is None


def test_constant_and_empty_columns_are_set_aside():
    frame = factors().assign(tenth=0.1, nothing=np.nan, late=0.0)
    frame.loc[0, ["v1", "late"]] = np.nan, 5
    ours = record_of(frame)
    assert [roles(ours)[name] for name in ("tenth", "nothing", "late")] == ["unused"] * 3
    assert all(name in said(ours) for name in ("tenth", "nothing", "late"))


def test_a_complement_is_redundant_with_its_sign():
    frame = factors()
    ours = record_of(frame.assign(rest=100 - frame["v1"]))
    assert ours["redundancy"][0]["slopes"] == pytest.approx([-1])
    assert "(r = −1.00): rest = −v1 + 100" in said(ours)


def test_no_formula_uses_a_dropped_variable():
    frame = factors(columns=12, count=2, fuzz=0.15)
    found = record_of(frame.assign(total=frame["v1"] + frame["v2"]))["redundancy"]
    assert len(found) > 5
    assert {each["drop"] for each in found}.isdisjoint(name for each in found for name in each["from"])


def test_one_wild_row_makes_nothing_redundant():
    frame = noise(80, 4)
    frame.iloc[0] = 500
    ours = record_of(frame)
    assert ours["redundancy"] == []
    assert "A single row, row 1, supplies" in said(ours)


def test_contributions_of_five_rows_sum_to_100():
    pca = reportgen.build(factors(5, 3)).pca
    assert_allclose(pca.contributions.sum(), 100)
    assert_allclose((100 * pca.scores**2 / 4 / pca.eigenvalues).sum(), 100)


@pytest.mark.parametrize("frame", [noise(200, 8), with_gaps(noise(200, 8), 0.2), noise(5, 20)])
def test_noise_gets_no_story(frame):
    ours = record_of(frame)
    assert ours["pca"]["kept"] == 0
    assert "No component stands above noise" in said(ours)
    assert "PC1" not in said(ours)
    assert ours["redundancy"] == []


def test_box_cox_of_large_close_values_stays_finite():
    frame = factors(columns=3).assign(made=1950 + 60 * np.random.default_rng(0).beta(1, 6, 120))
    ours = record_of(frame, transform="made=boxcox")
    assert abs(ours["transforms"]["applied"]["made"]["lambda"]) <= 10
    assert "made" in ours["pca"]["variables"]
    assert np.isfinite(ours["pca"]["eigenvectors"]).all()


def test_log_of_zero_names_the_rows():
    frame = factors()
    frame.loc[[3, 8], "v1"] = 0, -1
    with pytest.raises(ReportgenError, match=r"(?s)'v1' rows 4 and 9 .*yeojohnson"):
        record_of(frame, transform="v1=log")


def test_a_shifted_middle_site_is_found_under_any_names():
    site = np.tile([0, 1, 2], 40)
    frame = noise(120, 4).add(3.0 * (site == 1), axis=0)
    first, second = (record_of(frame.assign(site=np.array(names)[site])) for names in (list("abc"), list("zab")))
    assert first["groups"][0]["eta2"] == pytest.approx(second["groups"][0]["eta2"])
    assert "to b at the high" in said(first)


def test_a_swamping_column_is_called_out():
    frame = noise(100, 5) * [1, 1, 10_000, 1, 1]
    assert "The first component is just v3" in said(record_of(frame, scale=False))


def test_a_stray_value_leaves_the_bins_bounded():
    frame = pd.DataFrame(np.random.default_rng(0).random((200, 3)), columns=list("abc"))
    frame.loc[7, "a"] = 1e15
    results = results_of(frame)
    assert results[Distributions].histograms.high[0] <= 1
    assert results[Distributions].histograms.counts[0, 0, -1] == 1
    assert results[Outliers].rows.numbers[0] == 8


def test_missing_rule_drops_when_cheap_and_else_fills_within_range():
    assert record_of(with_gaps(factors(400), 0.01))["pca"]["filled_cells"] == 0
    frame = with_gaps(factors(), 0.15).assign(sparse=lambda table: table["v1"].where(table.index < 30) ** 2)
    frame.iloc[0, :5] = np.nan
    filled = reportgen.prepare(frame)
    assert "sparse" not in filled
    assert 1 not in filled.index
    assert ((filled >= frame.min()[filled.columns]) & (filled <= frame.max()[filled.columns])).all(axis=None)
    assert reportgen.prepare(frame, missing="impute").shape == frame.shape
    assert "sparse" in reportgen.prepare(frame, column=["v1", "v2", "sparse"])


def test_filling_recovers_hidden_cells():
    frame = factors(300, 8, fuzz=0.2)
    holed = with_gaps(frame, 0.15)
    errors = (reportgen.prepare(holed, missing="impute").to_numpy() - frame)[holed.isna()]
    assert np.nanstd(errors) < 0.35


def test_a_filled_cell_is_never_a_cause():
    frame = with_gaps(factors(200, fuzz=0.2), 0.1)
    frame.iloc[4] = [25, 10, np.nan, 10, 10, np.nan]
    worst = record_of(frame)["outliers"][0]
    assert worst["number"] == 5
    assert {"v3", "v6"}.isdisjoint(worst["causes"])


def test_skew_is_met_with_a_log():
    frame = np.exp(1.5 * (factors(300, count=1) - 10))
    ours = record_of(frame)
    assert {each["kind"] for each in ours["transforms"]["suggested"].values()} == {"log"}
    assert "Skew explains" in said(ours)
    assert record_of(frame, transform="auto")["outliers"] == []


@pytest.mark.parametrize(("rule", "kept"), [("kaiser", 2), ("elbow", 2), ("broken-stick", 2), ("99%", 6), (3, 3)])
def test_rules(rule, kept):
    assert record_of(factors(), components=rule)["pca"]["kept"] == kept


def test_too_large_a_table_is_refused(monkeypatch):
    monkeypatch.setattr("reportgen.analysis.pipeline.LONGEST_SHORT_SIDE", 20)
    with pytest.raises(ReportgenError, match="--top-variance"):
        record_of(noise(30, 40))
    assert len(record_of(noise(30, 40), top_variance=10)["pca"]["variables"]) == 10
