"""Reports that a release saved. Never regenerate one: every later release must open it."""

import gzip
import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import reportgen
from reportgen import options
from tests.support import IRIS, PENGUINS, extract, run

HERE = Path(__file__).parent
FIRST = HERE / "release-1.0"
SAVED = {
    HERE / "format-1.html.gz": PENGUINS,
    FIRST / "plain.html.gz": IRIS,
    FIRST / "transforms.html.gz": FIRST / "skewed.csv",
    FIRST / "gaps.html.gz": FIRST / "gaps.csv",
    FIRST / "no-rows.html.gz": PENGUINS,
    FIRST / "wide.html.gz": FIRST / "counts.csv",
    FIRST / "handmade.html.gz": FIRST / "handmade.csv",
}


@pytest.fixture(params=SAVED, ids=lambda path: path.name)
def source(request):
    Path("old.html").write_bytes(gzip.decompress(request.param.read_bytes()))
    return SAVED[request.param]


def test_every_command_takes_it(source):
    commands = [("extract", "--tables", "tables"), ("verify", source), ("email",), ("project", source)]
    assert [run(name, "old.html", *rest).exit_code for name, *rest in commands] == [0, 0, 0, 0]
    assert run("index", ".").exit_code == 0
    assert run(source, "--like", "old.html", "-o", "new.html").exit_code == 0
    old, new = extract("old.html")["pca"], extract("new.html")["pca"]
    assert (new["kept"], new["rows_used"], new["variables"]) == (old["kept"], old["rows_used"], old["variables"])
    assert_allclose(new["eigenvalues"], old["eigenvalues"], rtol=1e-6)


def test_its_model_gives_its_own_scores(source):
    report = reportgen.load("old.html")
    projected = report.project(source).set_index("row").dropna(subset="outlier").filter(like="PC")
    saved = {row["number"]: row["scores"] for row in report.record["rows"] or []}
    rows = [number for number in saved if number in projected.index]
    assert len(rows) >= len(saved) - 2
    assert_allclose(projected.loc[rows], np.reshape([saved[row] for row in rows], (-1, projected.shape[1])), atol=1e-8)
    assert_allclose(projected.loc[rows or slice(None)].var(), report.pca.eigenvalues[:10], rtol=0.02)


def refuse(*arguments, **keywords):
    raise AssertionError("A decision was made again.")


@pytest.mark.parametrize("fresh", [False, True], ids=["saved", "rebuilt"])
def test_verify_decides_nothing_again(source, fresh, monkeypatch):
    if fresh:
        run(source, "--like", "old.html", "-o", "old.html")
        monkeypatch.setattr("reportgen.tables.handover.subtotal_rows", refuse)
    for decision in (
        "tables.handover.infer_schema",
        "tables.handover.choose_labels",
        "tables.schema.missing_codes._guess",
        "analysis.pipeline.prepare",
        "analysis.pipeline.suggest",
        "analysis.pipeline.shown_variables",
        "analysis.fitting.fit_filler",
    ):
        monkeypatch.setattr(f"reportgen.{decision}", refuse)
    monkeypatch.setattr("reportgen.analysis.preparation.CHEAP_LOSS", 0.9)
    monkeypatch.setattr("reportgen.model.retention.noise.PERCENTILE", 1)
    assert reportgen.load("old.html").verify(source) == []


def test_verify_still_sees_a_changed_value(source):
    shutil.copy(FIRST / "sheet.csv", ".")
    head, _, rest = source.read_text().rpartition("3")
    Path("changed.csv").write_text(f"{head}4{rest}".replace("5", "6", 3))
    assert any("Values changed" in line for line in reportgen.load("old.html").verify("changed.csv"))


@pytest.mark.parametrize("name", options.DECLARED)
def test_an_option_that_a_record_lacks_breaks_nothing(name):
    Path("old.html").write_bytes(gzip.decompress((FIRST / "plain.html.gz").read_bytes()))
    report = reportgen.load("old.html")
    report.record["options"].pop(name, None)
    assert report.verify(IRIS) == []
    assert len(report.project(IRIS)) == 150
