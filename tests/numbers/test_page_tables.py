"""Every table of the page, against an independent computation."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import linalg

from tests.numbers.oracle import (
    COMPONENTS,
    KEPT,
    ODD_ROW,
    TABLE,
    VARIABLES,
    assert_same_intervals,
    assert_shown,
    number_in,
    tables_of,
)

# For the tables that are all numbers: what they should hold.
NUMBERS = {
    "pearson": lambda o: TABLE[VARIABLES].corr(),
    "spearman": lambda o: TABLE[VARIABLES].corr("spearman"),
    "pairs": lambda o: o.pairs,
    "importance": lambda o: np.array([o.eigenvalues, o.eigenvalues**0.5, 100 * o.shares, 100 * o.shares.cumsum()]).T,
    "loadings": lambda o: o.loadings,
    "eigenvectors": lambda o: o.eigenvectors,
    "contributions": lambda o: o.contributions,
    "cos2": lambda o: o.correlations**2,
    "supplementary": lambda o: o.supplementary,
    "eta2": lambda o: o.eta2[:5],
    "centring": lambda o: o.values.agg(["mean", "std"]).T,
    "first-values": lambda o: o.values[:5],
    "standardised": lambda o: o.standard[:5],
    "covariance": lambda o: o.standard.cov(),
    "correlation": lambda o: o.values.corr(),
    "eigen": lambda o: np.vstack([o.eigenvalues, o.eigenvectors]),
    "projection": lambda o: o.eigenvectors.iloc[:, :KEPT],
    "first-scores": lambda o: o.scores.iloc[:5, :KEPT],
}


@pytest.fixture(scope="module")
def tables(report):
    return tables_of(report.html)


@pytest.mark.parametrize("name", NUMBERS)
def test_matrix(tables, oracle, name):
    assert_shown(tables[name], NUMBERS[name](oracle))


def test_no_table_goes_unchecked(tables):
    own_tests = {name.removeprefix("test_").replace("_", "-") for name in globals()}
    assert tables.keys() - NUMBERS.keys() - own_tests == set()


def test_summaries(tables):
    wanted = TABLE[[*VARIABLES, "price"]].describe().T
    wanted.insert(1, "missing", len(TABLE) - wanted["count"])
    assert list(tables["summaries"].index) == list(wanted.index)
    assert_shown(tables["summaries"], wanted)


def test_columns(tables):
    assert list(tables["columns"]["Role"]) == ["label", "group", *["active"] * 6, "supplementary"]


def test_by_group(tables, oracle):
    for variable, line in tables["by-group"].iterrows():
        cells = oracle.used.loc[oracle.used["site"] == line["site"], variable]
        assert_shown(line.iloc[1:], [len(cells), 0, cells.mean(), cells.std(), *cells.quantile([0.25, 0.5, 0.75])])
    assert len(tables["by-group"]) == 18


def test_rows(tables):
    shown = tables["rows"]
    assert list(shown.index[4:7]) == ["5", "6 (dropped)", "7"]
    pd.testing.assert_frame_equal(shown.iloc[:, :2].set_axis(TABLE.index[:50]), TABLE.iloc[:50, :2], check_dtype=False)
    np.testing.assert_array_equal(shown.iloc[:, 2:].map(number_in), TABLE.iloc[:50, 2:])


def test_redundancy(tables, oracle):
    keep, r2, formula = tables["redundancy"].loc["twin"]
    slope, intercept = re.fullmatch(r"twin ≈ (\S+) × height \+ (\S+)", formula).groups()
    assert keep == "height"
    assert_shown([r2, slope, intercept], [oracle.line.rvalue**2, oracle.line.slope, oracle.line.intercept])


def test_transforms(tables):
    kind, skewness, evidence = tables["transforms"].loc["output"]
    before, after = re.match(r"pulse (\S+) → ([\d.]+)", evidence).groups()
    output, pulse = TABLE["output"], TABLE["pulse"]
    wanted = [(((output - output.mean()) / output.std()) ** 3).mean(), output.corr(pulse), np.log(output).corr(pulse)]
    assert kind == "log"
    assert_shown([skewness, before, after], wanted)


def test_rules(tables, oracle):
    keeps = tables["rules"]["Keeps"].astype(int)
    sticks = np.array([sum(1 / piece for piece in range(first, 7)) / 6 for first in range(1, 7)])
    assert keeps["Kaiser"] == (oracle.shares > 1 / 6).sum()
    assert keeps["2% floor"] == (oracle.shares >= 0.02).sum()
    assert keeps["90% cumulative"] == (oracle.shares.cumsum() < 0.9).sum() + 1
    assert keeps["Broken stick"] == (oracle.shares > sticks).argmin()


def test_varimax(tables, oracle):
    turned = oracle.rotated()
    wanted = np.column_stack([turned, (oracle.correlations.iloc[:, :KEPT] ** 2).sum(axis=1)])
    assert_shown(tables["varimax"], np.vstack([wanted, [*(turned**2).sum(axis=0), np.nan]]))


def test_leading_rows(tables, oracle):
    scores = oracle.scores.iloc[:, :2]
    wanted = pd.concat([scores, 100 * scores**2 / (scores**2).sum(), (scores**2).div(oracle.distance, axis=0)], axis=1)
    rows = sorted((scores**2).sum(axis=1).nlargest(15).index)
    assert list(tables["leading-rows"].index) == list(TABLE["name"][rows])
    assert_shown(tables["leading-rows"], wanted.loc[rows])


def test_v_tests(tables, oracle):
    assert list(tables["v-tests"]["Level"]) == list(oracle.v_tests.index)
    assert_shown(tables["v-tests"]["Rows"], oracle.used["site"].value_counts().sort_index())
    assert_shown(tables["v-tests"].iloc[:, 2:], oracle.v_tests.iloc[:, :5])


def test_outliers(tables, oracle):
    shown = tables["outliers"]
    rows = list(shown.index.astype(int))
    assert list(shown["Label"]) == list(TABLE["name"][rows])
    assert_shown(shown[["T²", "Q"]], np.column_stack([oracle.t2[rows], oracle.q[rows]]))
    for row, why in zip(rows, shown.iloc[:, -1], strict=True):
        variable, value = re.match(r"(\w+) is (\S+),", why).groups()
        assert_shown([value], [TABLE.loc[row, variable]])
    assert (ODD_ROW in rows) == oracle.scaled


def ends_of(cells):
    return [[number_in(end) for end in cell.split(" to ")] for cell in cells]


def test_stability(tables, oracle):
    assert_shown(tables["stability"]["Eigenvalue"], oracle.eigenvalues[:3])
    assert_same_intervals(ends_of(tables["stability"]["95% interval"][:KEPT]), oracle.bootstrap()[0])


def test_loading_intervals(tables, oracle):
    shown = tables["loading-intervals"]
    assert (list(shown.index), list(shown)) == (VARIABLES, COMPONENTS[:KEPT])
    assert_same_intervals([ends_of(line) for line in shown.to_numpy()], oracle.bootstrap()[1])


def test_checks(tables, oracle):
    logged = oracle.values.assign(output=np.log(oracle.values["output"]))
    eigenvalues, vectors = oracle.decomposed(logged.corr() if oracle.scaled else logged.cov())
    angle = linalg.subspace_angles(vectors[:, :KEPT], oracle.eigenvectors.iloc[:, :KEPT]).max()
    wanted = [np.cos(angle), 100 * eigenvalues[:KEPT].sum() / eigenvalues.sum()]
    assert_shown(tables["checks"].loc["With the suggested transforms"].iloc[:2], wanted)


def test_kmo_vif(tables, oracle):
    r = oracle.values.corr().to_numpy()
    inverse = np.linalg.inv(r)
    partial = inverse / np.sqrt(np.outer(np.diag(inverse), np.diag(inverse)))
    plain, partial = ((matrix**2).sum(axis=0) - 1 for matrix in (r, partial))
    assert_shown(tables["kmo-vif"], np.column_stack([plain / (plain + partial), np.diag(inverse)]))


def test_equations(report, oracle):
    first = re.search(r'<p class="equation">(.*?)</p>', report.html)[1]
    weights = [term.replace(" ", "").lstrip("+") for term in re.findall(r"<span>([^<]*?) ×", first)]
    assert_shown(weights, oracle.eigenvectors["PC1"])
