"""Twelve cases on public data, against values computed in R."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import reportgen
from reportgen.results.rows import Rows
from tests.support import REFERENCE, needs_reference, public, record_of, results_of, roles, said

pytestmark = needs_reference
CASES = json.loads((REFERENCE / "cases.json").read_text()) if REFERENCE.is_dir() else {}


def expected(name):
    return json.loads((REFERENCE / "reference" / f"{name}.json").read_text())


def arguments(name, **more):
    case = CASES[name]
    options = {key: case[key] for key in ("label", "group", "supplementary", "scale")}
    variables, data = expected(name)["variables"], public(case["file"])
    if name == "owid_three":  # R took these out of file order
        data = pd.read_csv(data)[["location", "continent", *variables]]
    return {"data": data, "column": variables, "missing": "drop"} | options | more


def close(actual, wanted, tolerance=1e-8):
    assert_allclose(actual, wanted, rtol=tolerance, atol=1e-10 * np.abs(wanted).max())


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    r, ours = expected(name), record_of(**arguments(name, components=2, rotate="varimax"))
    pca, rows = ours["pca"], ours["rows"][:10]
    assert (pca["variables"], pca["rows_used"]) == (r["variables"], r["n_rows_used"])
    assert_allclose(pca["eigenvalues"], r["eigenvalues"], rtol=1e-8)
    for key in ("center", "scale", "eigenvectors"):
        close(pca[key], r[key])
    assert [row["number"] for row in rows] == r["first_rows"]
    assert [row["label"] for row in rows] == r.get("first_labels", [None] * len(rows))
    for key, theirs in (("scores", "scores"), ("t2", "hotelling_t2"), ("q", "q_residuals")):
        close([row[key] for row in rows], r[theirs])

    rotated, wanted = np.array(ours["rotation"]["loadings"]), np.array(r["varimax_loadings_exact"])
    turn = np.linalg.lstsq(wanted, rotated)[0]
    assert_allclose(turn, turn.round(), atol=1e-7)  # they differ only in order and sign
    assert_allclose(np.abs(turn).sum(axis=0), 1, atol=1e-6)
    for key in {"pearson", "spearman"} & r.keys():
        close(ours["correlation"][key], r[key])
    if "kmo" in r:
        close(ours["diagnostics"]["kmo"], r["kmo"]["overall"])
        close(ours["diagnostics"]["kmo_by_variable"], r["kmo"]["per_variable"])
        close(ours["diagnostics"]["vif"], r["vif"])
        assert ours["diagnostics"]["bartlett"] == pytest.approx(r["bartlett"], rel=1e-7, abs=1e-300)
    if "supplementary" in r:
        close([each["correlations"] for each in ours["supplementary"]], r["supplementary"]["correlations"])
    if "group" in r:
        assert ours["groups"][0]["levels"] == r["group"]["levels"]
        close(ours["groups"][0]["eta2"], r["group"]["eta2"])
        close(ours["groups"][0]["v_test"], r["group"]["v_test"])


@pytest.mark.parametrize("name", CASES)
def test_contributions_and_cos2(name):
    r, results = expected(name), results_of(**arguments(name))
    close(100 * results.pca.contributions, r["variable_contributions"])
    close(results.pca.cos2, r["variable_cos2"])
    page = results[Rows].kept[results[Rows].kept.used]
    close(results.pca.row_cos2(page.scores, page.distance)[:10], r["row_cos2"])
    close(100 * results.pca.row_contributions(page.scores)[:10], r["row_contributions"])


@pytest.mark.parametrize("name", [name for name in CASES if "box_cox_lambda" in expected(name)])
def test_box_cox_powers(name):
    wanted = expected(name)["box_cox_lambda"]
    applied = record_of(**arguments(name, transform=dict.fromkeys(wanted, "boxcox")))["transforms"]["applied"]
    assert {column: each["lambda"] for column, each in applied.items()} == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize("name", [name for name in CASES if "imputed" in expected(name)])
def test_filling_and_pairwise_correlations(name):
    r, ours = expected(name), record_of(**arguments(name, missing="impute", components=2))
    assert (ours["pca"]["rows_used"], ours["pca"]["filled_cells"]) == (r["n_rows_total"], r["imputed"]["n_cells"])
    assert_allclose(ours["pca"]["eigenvalues"], r["imputed"]["eigenvalues"], rtol=1e-5)
    close(ours["correlation"]["pearson"], r["pairwise"]["pearson"])
    assert ours["correlation"]["pairs"] == r["pairwise"]["n"]


def test_countries_by_default():
    ours = record_of(public("owid_country.csv"))
    assert (roles(ours)["location"], roles(ours)["continent"]) == ("label", "group")
    europe = ours["groups"][0]["counts"][ours["groups"][0]["levels"].index("Europe")]
    assert europe > 40
    assert "aged_70_older ≈ 0.68 × aged_65_older − 0.38" in said(ours)
    assert ours["transforms"]["suggested"]["gdp_per_capita"]["kind"] == "log"


def test_where_gives_the_five_countries():
    five = record_of(public("five_countries.csv"))
    where = "location=Brazil,Canada,China,Germany,Nigeria"
    picked = record_of(public("owid_country.csv"), where=where, column=five["pca"]["variables"][::-1])
    assert_allclose(np.sqrt(picked["pca"]["eigenvalues"]), [1.70716366, 0.28734312, 0.05501071], atol=1e-8)
    assert picked["rows"][3]["scores"][0] == pytest.approx(2.1321196)
    assert (picked["pca"]["rules"]["90%"], picked["pca"]["rules"]["floor"]) == (1, 2)


def test_summaries():
    assert record_of(public("iris.data"))["pca"]["eigenvalues"] == record_of(public("iris.csv"))["pca"]["eigenvalues"]
    arrests = said(record_of(public("usarrests.csv")))
    assert "rises with Assault, Rape and Murder" in arrests
    assert "stable though not shown to be above noise, is mostly UrbanPop" in arrests
    decathlon = record_of(public("decathlon.csv"))
    assert decathlon["rows"][0]["label"] == "SEBRLE"
    assert "a close call" in said(decathlon)
    assert "--supplementary Points" in said(decathlon)
    assert len(record_of(public("gasoline.csv"))["outliers"]) <= 2


def test_projecting_the_source_repeats_filled_scores():
    report = reportgen.build(public("owid_country.csv"), transform="auto")
    projected = report.project(pd.read_csv(public("owid_country.csv"))).set_index("label")
    assert_allclose(projected.loc[report.pca.scores.index, report.pca.scores.columns], report.pca.scores, atol=1e-9)
