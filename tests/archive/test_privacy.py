"""What must not be in a report."""

import getpass
import json
import re
import socket
from pathlib import Path

import numpy as np
import pytest

import reportgen
from reportgen import ReportgenError
from reportgen.results.part import Part
from tests.support import factors, results_of, with_gaps


def everything(report):
    """The page without the Vega runtime, and its decoded record."""
    return re.sub(r"<script>.*?</script>", "", report.html, flags=re.DOTALL) + json.dumps(report.record)


@pytest.fixture
def planted():
    frame = with_gaps(factors(200), 0.05).assign(
        name=[f"Zebra{i}" for i in range(200)],
        team=["Loner"] + ["Duo"] * 2 + ["Red", "Blue", "Green"] * 65 + ["Red"] * 2,
        city=["Atlantis", "Utopia"] * 100,
        remark=[f"Secret{i % 150}" for i in range(200)],
        salary=np.random.default_rng(0).normal(size=200) + 86421357,
    )
    frame.loc[0, "v1"], frame.loc[1, "v2"] = 47.31579, -13.57913
    frame = frame.astype({"v3": object})
    frame.loc[5, "v3"] = "Whisper"
    frame.to_csv("people.csv", index=False)
    return Path("people.csv").absolute()


def test_no_rows_holds_nothing_of_any_row(planted):
    options = {"exclude": ["salary", "city"], "where": "city!=Nowhere", "drop_row": "Zebra9"}
    report = reportgen.build(planted, no_rows=True, **options)
    text = everything(report)
    for secret in ("Zebra", "Loner", "Duo", "Whisper", "Nowhere", "47.315", "13.579", "47.32<", "13.58<"):
        assert secret not in text
    assert (report.record["rows"], report.record["outliers"]) == (None, None)
    assert set(report.charts) == {"biplot", "rows", "heatmap", "histograms", "scree", "cumulative", "circle"} | {
        "loadings",
        "contributions",
    }
    counts = [count for cell in report.charts["rows"].datasets["bins"] for count in cell["n"] if count]
    assert min(counts) >= 5
    with pytest.raises(ReportgenError, match="withholds"):
        report.verify(planted)
    assert report.verify(planted, where=options["where"], drop_row="Zebra9") == []


def test_unused_columns_and_this_machine_appear_in_no_report(planted):
    text = everything(reportgen.build(planted, exclude=["salary", "city"]))
    assert "Zebra" in text
    for secret in ("Secret", "Atlantis", "8642135", "86,421", str(planted.parent), f"/{getpass.getuser()}/"):
        assert secret not in text
    assert not re.search(rf"\b{re.escape(socket.gethostname())}\b", text)


@pytest.mark.parametrize("frame", [factors(19, 3), factors(25, 40)])
def test_no_rows_is_refused_where_the_model_gives_rows_away(frame):
    with pytest.raises(ReportgenError, match="gives rows away"):
        reportgen.build(frame, no_rows=True)


@pytest.fixture
def payroll():
    people = np.repeat(np.arange(30), 12)
    salary = (41_017 + 1_303 * people + 7 * people**2).astype(float)
    frame = factors(360, 3).assign(salary=salary, bonus=salary / 7 + np.random.default_rng(0).normal(0, 90, 360))
    return frame.assign(who=[f"Zebra {person}" for person in people], floor=np.where(people % 2, "Attic", "Cellar"))


@pytest.mark.parametrize("options", [{}, {"exclude": "floor"}, {"group": "floor"}], ids=str)
def test_levels_show_only_for_a_column_that_the_user_named(payroll, options):
    report = reportgen.build(payroll, no_rows=True, **options)
    text = everything(report)
    assert "Zebra" not in text
    assert not any(f"{salary:,.0f}" in text for salary in payroll["salary"])
    assert ("Attic" in text) == ("group" in options)
    assert report.verify(payroll) == []


def test_a_turned_table_keeps_its_labels_back():
    table = factors(30, 4).rename(index="Zebra{}".format).T.astype(object)
    table["Zebra3"] = "absent"
    Path("t.csv").write_text(table.to_csv().replace("Zebra5", "Zebra4"))
    assert "Zebra" not in everything(reportgen.build("t.csv", transpose=True, no_rows=True))
    names = ["variable", *table.columns]
    assert "Zebra" not in everything(reportgen.build("t.csv", transpose=True, no_rows=True, names=names))


def test_no_rows_total_is_any_one_rows():
    frame = factors(41)
    pca = reportgen.build(frame, normalise="total", no_rows=True).record["pca"]
    for total in (pca["normalise"]["total"], sum(pca["center"])):
        assert np.abs(frame.sum(axis=1) - total).min() > 1e-3


def test_a_part_that_does_not_say_how_it_is_made_safe_is_withheld():
    class Novelty(Part):
        pass

    results = results_of(factors()).plus([Novelty()])
    assert Novelty in results
    assert Novelty not in results.without_rows()
