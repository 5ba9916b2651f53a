"""The numbers against scikit-learn, SciPy, statsmodels and pandas."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.decomposition import PCA
from statsmodels.multivariate.factor_rotation import rotate_factors
from statsmodels.stats.outliers_influence import variance_inflation_factor

from reportgen.model.limits import _residual_quantile
from reportgen.model.preprocessing.transforms import fit_transform, rounded_box_cox
from reportgen.results.variables import PairLines, Rotation
from reportgen.tables.formats import arrow
from tests.support import CARS, IRIS, factors, record_of, results_of, with_gaps

TABLES = {
    "iris": lambda: pd.read_csv(IRIS).iloc[:, :4],
    "cars": lambda: pd.read_excel(CARS, engine="openpyxl").iloc[:, 1:],
    "tall": lambda: factors(400, 15, 3) * np.geomspace(0.1, 100, 15),
    "wide": lambda: factors(12, 90, 3),
}


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("name", TABLES)
def test_pca(name, scale):
    frame = TABLES[name]()
    ours = record_of(frame, scale=scale, components=2)
    standard = ((frame - frame.mean()) / (frame.std() if scale else 1)).to_numpy()
    theirs = PCA(svd_solver="full").fit(standard)
    pca, count = ours["pca"], len(ours["pca"]["eigenvectors"][0])
    assert_allclose(pca["center"], frame.mean(), rtol=1e-12)
    assert_allclose(pca["scale"], frame.std() if scale else 1, rtol=1e-12)
    assert_allclose(pca["eigenvalues"], theirs.explained_variance_[: min(len(frame) - 1, frame.shape[1])], rtol=1e-8)
    # scikit-learn also makes each eigenvector's largest element positive.
    assert_allclose(pca["eigenvectors"], theirs.components_[:count].T, rtol=1e-8, atol=1e-10)
    scores = theirs.transform(standard)
    assert_allclose([row["scores"] for row in ours["rows"]], scores[:, :count], rtol=1e-8, atol=1e-9)
    t2 = (scores[:, :2] ** 2 / theirs.explained_variance_[:2]).sum(axis=1)
    assert_allclose([row["t2"] for row in ours["rows"]], t2, rtol=1e-8)
    assert_allclose([row["q"] for row in ours["rows"]], (scores[:, 2:] ** 2).sum(axis=1), rtol=1e-7)


@pytest.mark.parametrize("share", [0, 0.2])
def test_correlations_are_pairwise(share):
    frame = with_gaps(factors().round(1), share)
    ours = record_of(frame)["correlation"]
    assert_allclose(ours["pearson"], frame.corr(), atol=1e-12)
    assert_allclose(ours["spearman"], frame.corr("spearman"), atol=1e-12)
    assert ours["pairs"] == (frame.notna().T.astype(int) @ frame.notna()).to_numpy().tolist()


def test_dropping_uses_complete_rows_for_correlations_too():
    frame = with_gaps(factors(), 0.1)
    assert_allclose(record_of(frame, missing="drop")["correlation"]["pearson"], frame.dropna().corr(), atol=1e-12)


def test_pair_lines():
    frame = np.exp(with_gaps(factors(columns=3), 0.1) - 10)
    forms, both = results_of(frame)[PairLines], frame[["v1", "v2"]].dropna()
    log_x = next(at for at, (variable, transform) in enumerate(forms.forms) if variable == 0 and transform)
    for x, cells in ((0, both["v1"]), (log_x, np.log(both["v1"]))):
        line = stats.linregress(cells, both["v2"])
        assert_allclose([forms.slope[x, 1], forms.intercept[x, 1], forms.r[x, 1]], line[:3], rtol=1e-9)


def test_powers():
    values = np.random.default_rng(0).gamma(2, size=300)
    assert fit_transform("boxcox", values).power == pytest.approx(stats.boxcox(values)[1], abs=1e-5)
    assert rounded_box_cox(values).power == round(stats.boxcox(values)[1], 2)
    for sample in (values, values - 1.5):
        theirs, power = stats.yeojohnson(sample)
        transform = fit_transform("yeojohnson", sample)
        assert transform.power == pytest.approx(power, abs=1e-5)
        assert_allclose(transform.apply(sample), theirs, atol=1e-4)
        assert [transform.invert(each) for each in transform.apply(sample[:20])] == pytest.approx(sample[:20])


def test_vif_groups_and_supplementary():
    frame = pd.read_csv(IRIS)
    ours = record_of(frame, supplementary="petal_width")
    design = sm.add_constant(frame.iloc[:, :3]).to_numpy()
    assert_allclose(ours["diagnostics"]["vif"], [variance_inflation_factor(design, j) for j in (1, 2, 3)])
    first = pd.Series([row["scores"][0] for row in ours["rows"]])
    dummies = pd.get_dummies(frame["species"], dtype=float)
    assert ours["groups"][0]["eta2"][0] == pytest.approx(sm.OLS(first, dummies).fit().rsquared)
    assert ours["supplementary"][0]["correlations"][0] == pytest.approx(first.corr(frame["petal_width"]))


def test_varimax():
    results = results_of(factors(columns=9, count=3), components=3, rotate="varimax")
    loadings = results.pca.loadings[:, :3]
    length = np.linalg.norm(loadings, axis=1, keepdims=True)
    theirs = rotate_factors(loadings / length, "varimax")[0] * length
    turn = np.linalg.lstsq(theirs, results[Rotation].loadings)[0]
    assert_allclose(turn, turn.round(), atol=1e-4)
    assert_allclose(np.abs(turn).sum(axis=0), 1, atol=1e-3)


@pytest.mark.parametrize(("count", "dimensions", "chance"), [(1, 50, 1e-3), (5, 100, 1e-6), (20, 10**6, 1e-9)])
def test_q_limit_matches_the_beta_law_of_equal_eigenvalues(count, dimensions, chance):
    exact = stats.beta.isf(chance, count / 2, (dimensions - count) / 2)
    assert _residual_quantile(np.ones(count), dimensions, chance) == pytest.approx(exact, rel=0.02)


@pytest.mark.parametrize("share", [0, 0.1])
def test_block_size_changes_nothing(share, monkeypatch):
    frame = with_gaps(factors(2600, 5), share).assign(site=lambda table: np.where(table.index % 7, "a", "b"))
    whole = record_of(frame)
    monkeypatch.setattr(arrow, "BLOCK_CELLS", 1000)
    cut = record_of(frame)
    assert_allclose(cut["pca"]["eigenvectors"], whole["pca"]["eigenvectors"], atol=1e-9)
    assert_allclose(cut["correlation"]["pearson"], whole["correlation"]["pearson"], atol=1e-12)
    assert [row["number"] for row in cut["rows"]] == [row["number"] for row in whole["rows"]]
    assert cut["findings"] == whole["findings"]
