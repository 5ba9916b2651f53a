"""`project` applies the report's schema: every row gets a line, and no row's result depends on its batch."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support import factors, gene_counts, run


def readings(rows, seed, timed=True):
    frame = (factors(rows, 4, seed=seed) + 190).round(3).astype(object)
    return frame.set_axis(pd.date_range("2025-01-01 00:30", periods=rows, freq="h", name="time")) if timed else frame


def saved(frame, name="new.csv", **how):
    frame.to_csv(name, index=frame.index.name is not None, **how)
    return name


def subject(report):
    assert run("project", report.save("r.html"), "new.csv", "-o", "scores.csv").exit_code == 0
    return report.email(scores="scores.csv")["Subject"]


@pytest.fixture(scope="module", params=[True, False], ids=["timed", "bare"])
def timed(request):
    return request.param


@pytest.fixture(scope="module")
def baseline(timed, tmp_path_factory):
    path = saved(readings(300, 0, timed), tmp_path_factory.mktemp("plant") / "good.csv")
    return reportgen.build(path, transform="v4=log")


@pytest.mark.parametrize("stuck", [9999, -999, 99, 1e200])
def test_a_stuck_sensor_is_flagged_and_not_taken_for_a_code(baseline, timed, stuck):
    month = readings(100, 1, timed)
    month.iloc[20:61, 1] = stuck
    scores = baseline.project(saved(month))
    assert list(scores.index[scores["outlier"]]) == list(range(20, 61))
    assert set(scores["cause"][20:61]) == {"v2"}
    assert "41 of 100 new rows are outside" in subject(baseline)


@pytest.mark.parametrize("cells", [[None] * 4, ["ERR", "ERR", "FAIL", "ERR"], ["***"] * 4, [200, "off", None, "NA"]])
@pytest.mark.parametrize("rows", [[0], [0, 1, 2], list(range(30, 90)), [97, 98, 99], list(range(100))], ids=len)
def test_a_row_without_readings_gets_a_line_and_no_score(baseline, timed, cells, rows):
    month = readings(100, 1, timed)
    month.iloc[rows] = cells
    scores = baseline.project(saved(month))
    assert list(scores["row"]) == list(range(1, 101))
    assert list(scores.index[scores["outlier"].isna()]) == list(scores.index[scores["PC1"].isna()]) == rows
    assert f"{len(rows)} of 100 new rows could not be scored" in subject(baseline)
    line = pd.read_csv("scores.csv", dtype=str, keep_default_na=False).iloc[rows[0]]
    assert list(line[["PC1", "t2", "q", "outlier"]]) == [""] * 4


def test_one_filled_cell_is_no_all_clear(baseline, timed):
    month = readings(100, 1, timed)
    saved(month)
    assert "All 100 new rows are within the limits" in subject(baseline)
    month.iloc[5, 0] = None
    saved(month)
    assert "but 1 had missing values" in subject(baseline)


def test_a_value_that_a_transform_cannot_take_flags_its_row(baseline, timed):
    month = readings(10, 1, timed)
    month.iloc[[2, 7], 3] = 0, -4
    scores = baseline.project(saved(month))
    assert scores.loc[scores["outlier"], "cause"].to_dict() == {2: "v4", 7: "v4"}
    assert "2 of 10 new rows are outside" in subject(baseline)


def test_a_negative_count_flags_its_row():
    report, batch = reportgen.build(factors(), normalise="total"), factors(3, seed=1)
    batch.iloc[1, 2] = -1
    assert list(report.project(batch)["cause"]) == ["", "v3", ""]


@pytest.mark.parametrize("how", [{}, {"sep": ";", "decimal": ","}, {"header": False}], ids=str)
def test_a_row_scores_alike_alone_and_in_any_batch(how):
    good = readings(300, 0).astype(float).round(2).assign(v3=lambda table: table["v3"].map("{:.1f} cm".format))
    good.iloc[[3, 9], 0] = -999
    report = reportgen.build(saved(good, "good.csv", **how))
    rng, month = np.random.default_rng(0), good[:40].astype(object)
    for odd in (-999, 9999, 9999, "ERR", None, "<100", 1234, "Total") * 4:
        month.iloc[rng.integers(40), rng.integers(4)] = odd
    whole = report.project(saved(month, **how)).drop(columns="row")
    assert len(whole) == 40
    for rows in [*([row] for row in range(40)), *(rng.permutation(40)[:size] for size in (2, 3, 5, 9, 20))]:
        part = report.project(saved(month.iloc[rows], **how)).drop(columns="row")
        pd.testing.assert_frame_equal(part, whole.iloc[rows].reset_index(drop=True))


def test_how_a_new_file_is_saved_is_still_detected(baseline, timed):
    month = readings(30, 1, timed).astype(float)
    plain = baseline.project(saved(month))
    head, body = Path(saved(month, sep=";", decimal=",")).read_text().split("\n", 1)
    units, padding = ";" * timed + "°C;bar;%;kg", ";;;;\n" * timed
    Path("new.csv").write_text(f"Plant 2\n\n{head}\n{units}\n{body}{padding}\nSource: the logger\n", encoding="utf-16")
    pd.testing.assert_frame_equal(baseline.project("new.csv"), plain)


def test_an_unreadable_sample_in_columns_gets_a_line():
    counts, _ = gene_counts(50)
    report = reportgen.build(counts, transpose=True)
    scores = report.project(counts.assign(S02="failed"))
    assert scores["outlier"].isna().tolist() == [False, True] + [False] * 22
