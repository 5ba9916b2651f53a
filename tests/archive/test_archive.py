"""extract, verify, project and --like."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import reportgen
from reportgen.archive.packing import from_page, to_element
from tests.support import IRIS, extract, factors, gene_counts, run, with_gaps


@pytest.fixture(scope="module")
def iris(tmp_path_factory):
    return reportgen.build(IRIS).save(tmp_path_factory.mktemp("iris") / "iris.html")


def test_packing_keeps_every_digit_and_any_key():
    record = {"format": 1, "big": np.random.default_rng(0).normal(size=(900, 3)), "$array": ["</script>"] * 600}
    assert from_page(to_element(record) + "</html>", "") == record | {"big": record["big"].tolist()}


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda page: page[: len(page) // 2], "cut short"),
        (lambda page: page.replace('"rows_used":150', '"rows_used":151'), "checksum"),
        (lambda page: page.replace('{"format":1,', '{"format":2,'), "Upgrade reportgen"),
        (lambda page: "<html></html>", "not a reportgen report"),
    ],
)
def test_a_damaged_or_newer_report_is_a_clear_error(iris, spoil, words):
    Path("bad.html").write_text(spoil(iris.read_text()))
    result = run("extract", "bad.html")
    assert result.exit_code == 1
    assert words in result.stderr


def test_tables_hold_no_live_formula():
    reportgen.build(factors(20, 3).rename(columns={"v1": "=1+1"}).assign(name=[f"@{i}" for i in range(20)])).save(
        "r.html"
    )
    assert run("extract", "r.html", "--tables", "out").exit_code == 0
    assert pd.read_csv("out/loadings.csv")["variable"][0] == "'=1+1"
    scores = pd.read_csv("out/scores.csv")
    assert (scores["label"][0], scores["PC1"].dtype) == ("'@0", float)


def test_verify_passes_on_the_source_and_names_a_changed_cell(iris):
    assert run("verify", iris, IRIS).exit_code == 0
    lines = IRIS.read_text().splitlines()
    lines[40] = "7.7" + lines[40][3:]
    Path("iris.csv").write_text("\n".join(lines))
    result = run("verify", iris, "iris.csv")
    assert result.exit_code == 1
    for words in ("SHA-256", "Values changed in 'sepal_length'", "eigenvalues differ", "row 40"):
        assert words in result.stderr


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"transform": ["v1=boxcox", "v2=log", "v3=yeojohnson"]},
        {"normalise": "total", "top_variance": 4},
        {"scale": False},
    ],
)
@pytest.mark.parametrize("share", [0, 0.1])
def test_project_repeats_the_analysis_with_columns_in_any_order(options, share):
    frame = with_gaps(factors(), share)
    report = reportgen.build(frame, **options)
    projected = reportgen.load(report.save("r.html")).project(frame.iloc[:, ::-1]).set_index("row")
    assert_allclose(projected.loc[report.pca.scores.index].filter(like="PC"), report.pca.scores, atol=1e-9)
    assert list(projected["filled"] > 0) == list(frame[report.pca.loadings.index].isna().any(axis=1))


def test_project_from_the_shell(iris):
    frame = pd.read_csv(IRIS)[:2]
    frame.loc[1, "sepal_width"] = 9
    frame.to_csv("new.csv", index=False)
    assert run("project", iris, "new.csv", "-o", "scores.csv").exit_code == 0
    first, second = csv.DictReader(Path("scores.csv").read_text().splitlines())
    assert list(first) == ["row", "label", "PC1", "PC2", "PC3", "PC4", "t2", "q", "outlier", "filled", "cause"]
    assert (first["outlier"], second["outlier"], second["cause"]) == ("False", "True", "sepal_width")
    frame.drop(columns="petal_width").to_csv("new.csv", index=False)
    assert "'petal_width'" in run("project", iris, "new.csv", "-o", "scores.csv").stderr
    assert len(pd.read_csv("scores.csv")) == 2


def test_like_takes_the_analysis_options_but_no_row_numbers_to_other_data():
    run(IRIS, "--no-scale", "-x", "sepal_width", "--drop-row", "3", "--title", "First", "-o", "first.html")
    shutil.copy(IRIS, "same.csv")
    pd.read_csv(IRIS)[::-1].to_csv("other.csv", index=False)
    run("same.csv", "other.csv", "--like", "first.html", "--components", "2")
    same, other = extract("same.html"), extract("other.html")
    assert same["pca"]["eigenvalues"] == extract("first.html")["pca"]["eigenvalues"]
    assert (same["title"], same["pca"]["kept"], same["pca"]["rows_used"]) == ("same", 2, 149)
    assert (other["options"]["scale"], other["pca"]["rows_used"]) == (False, 150)


def test_a_turned_and_joined_report_verifies_and_projects():
    counts, sheet = gene_counts(600)
    counts.to_csv("counts.csv", index=False)
    sheet.to_csv("sheet.csv", index=False)
    report = reportgen.build("counts.csv", transpose=True, metadata="sheet.csv", normalise="total", transform="*=log1p")
    assert report.verify("counts.csv") == []
    assert_allclose(report.project("counts.csv").filter(like="PC"), report.pca.scores, atol=1e-9)
    assert json.dumps(report.record, allow_nan=False)
