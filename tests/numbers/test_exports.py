"""The API's frames and the files of `extract --tables`, against an independent computation."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import reportgen
from tests.numbers.oracle import TABLE, VARIABLES, assert_same_intervals

FRAMES = {
    "center": lambda o: o.center,
    "scale": lambda o: o.scale,
    "eigenvalues": lambda o: o.eigenvalues,
    "eigenvectors": lambda o: o.eigenvectors,
    "loadings": lambda o: o.loadings,
    "contributions": lambda o: o.contributions,
    "cos2": lambda o: o.correlations**2,
    "scores": lambda o: o.scores,
}
FILES = {name: FRAMES[name] for name in ("eigenvectors", "loadings", "contributions", "cos2")} | {
    "columns": lambda o: TABLE.select_dtypes("number").agg(["count", "mean"]).T.reindex(TABLE.columns),
    "eigenvalues": lambda o: np.array([o.eigenvalues, o.eigenvalues**0.5, o.shares, o.shares.cumsum()]).T,
    "scaling": lambda o: np.column_stack([o.center, o.scale]),
    "pearson": lambda o: TABLE[VARIABLES].corr(),
    "spearman": lambda o: TABLE[VARIABLES].corr("spearman"),
    "pairs": lambda o: o.pairs,
    "redundancy": lambda o: [[o.line.slope, o.line.intercept, o.line.rvalue**2]],
    "scores": lambda o: np.column_stack([o.scores.index, o.scores, o.t2, o.q]),
    "eta2": lambda o: [o.eta2],
    "supplementary": lambda o: [o.supplementary],
    "rotation": lambda o: o.rotated(),
}


@pytest.mark.parametrize("saved", [False, True], ids=["built", "loaded"])
def test_frames(report, oracle, saved):
    report = reportgen.load(report.save("r.html")) if saved else report
    for name, wanted in FRAMES.items():
        assert_allclose(getattr(report.pca, name), wanted(oracle), rtol=1e-6, atol=1e-7, err_msg=name)
    assert list(report.pca.scores.index) == list(oracle.used["name"])
    assert_allclose(report.correlation, TABLE[VARIABLES].corr())


def test_files(report, oracle):
    files = {path.stem: pd.read_csv(path).select_dtypes("number") for path in report.save_tables("out")}
    if "outliers" in files:
        rows = files["outliers"]["number"]
        assert_allclose(files.pop("outliers"), np.column_stack([rows, oracle.t2[rows], oracle.q[rows]]), rtol=1e-6)
    assert files.keys() == FILES.keys()
    for name, wanted in FILES.items():
        assert_allclose(files[name], wanted(oracle), rtol=1e-5, atol=1e-6, err_msg=name)


def test_the_records_intervals(report, oracle):
    eigenvalues, loadings = oracle.bootstrap()
    assert_same_intervals(report.record["stability"]["eigenvalues"][:2], eigenvalues)
    assert_same_intervals(np.array(report.record["stability"]["loadings"])[:, :2], loadings)
