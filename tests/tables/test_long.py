"""Long tables, panels, and samples in columns."""

import shlex

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen import ReportgenError
from tests.support import (
    assert_reads_as,
    factors,
    gene_counts,
    record_of,
    run,
    said,
    saved,
)

WIDE = factors(24, 4).round(2)
KEYS = {"land": np.repeat(["Chad", "Peru", "Fiji"], 8), "year": np.tile(np.arange(2001, 2009), 3)}
PANEL = WIDE.assign(**KEYS)
LONG = PANEL.melt(list(KEYS)).sample(frac=1, random_state=0)


def test_a_panels_rows_have_both_names():
    assert record_of(saved(PANEL))["rows"][9]["label"] == "Peru 2002"
    assert record_of(saved(PANEL), drop_row="Peru 2002")["pca"]["rows_used"] == 23
    assert_reads_as(record_of(saved(PANEL), keep_row="Peru *"), WIDE[8:16])


def test_a_long_table_is_pivoted():
    path = saved(LONG.assign(unit=LONG["variable"].map({"v1": "t", "v2": "t", "v3": "kg", "v4": "%"})))
    report = reportgen.build(path)
    assert_reads_as(report.record, WIDE)
    assert "Pivoted 96 lines" in said(report.record)
    assert "Once pivoted, t.csv has 24 rows" in report.html
    assert report.verify(path) == []
    assert np.allclose(report.project(path)["PC1"], report.pca.scores["PC1"])
    assert_reads_as(record_of(path, where="variable!=v4"), WIDE.iloc[:, :3])
    assert_reads_as(record_of(path, where="v1>10"), WIDE[WIDE["v1"] > 10])


def test_a_repeated_key_is_shown():
    with pytest.raises(ReportgenError, match=r"2 lines have .*'Chad'.*'2001'.*'v1'"):
        record_of(saved(pd.concat([LONG, LONG.loc[[0]]])))


def test_two_columns_that_could_name_the_variables():
    path = saved(LONG.rename(columns={"variable": "crop"}))
    with pytest.raises(ReportgenError, match="--pivot land or --pivot crop"):
        record_of(path)
    assert_reads_as(record_of(path, pivot="crop"), WIDE)


def test_stacked_indicators_are_never_pooled():
    stacked = LONG.pivot(index=["land", "variable"], columns="year", values="value").reset_index()
    path = saved(stacked.rename(columns={"variable": "Indicator Name"}))
    ways = [line.partition(", add ")[2].rstrip(".") for line in run(path).stderr.splitlines()[1:]]
    assert [run(path, *shlex.split(way)).exit_code for way in ways] == [0, 0]


def test_gene_counts_get_a_hint():
    path = saved(gene_counts()[0])
    assert "add --transpose" in said(record_of(path))
    assert "--transpose" not in said(record_of(path, transpose=True))


def test_a_sheet_is_joined_on_the_column_that_is_named_like_the_label():
    ids = np.random.default_rng(0).permutation(24) + 1
    data = saved(WIDE.assign(sample_id=ids, v1=WIDE["v1"] + 9 * (ids % 2), v2=WIDE["v2"] + 9 * (ids % 2)))
    order = np.random.default_rng(1).permutation(24) + 1
    sheet = pd.DataFrame({"well": np.arange(24) + 1, "sample_id": order, "arm": np.where(order % 2, "a", "b")})
    assert record_of(data, metadata=saved(sheet, "sheet.csv"))["groups"][0]["eta2"][0] > 0.5


def test_a_sheet_that_lost_its_leading_zeros_still_joins():
    data = saved(WIDE.assign(id=[f"{i:03}" for i in range(24)]))
    sheet = saved(pd.DataFrame({"id": range(24), "arm": ["a", "b"] * 12}), "sheet.csv")
    assert record_of(data, metadata=sheet)["groups"][0]["counts"] == [12, 12]
