"""Finding the table among titles, markers, other tables, section rows and aggregates."""

import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import reportgen
from reportgen import ReportgenError
from tests.support import (
    assert_reads_as,
    factors,
    record_of,
    run,
    said,
    saved,
)

A, B = (factors(rows, 4, seed=rows).round(2) for rows in (30, 12))


def lines(frame, stem="Town", **how):
    return frame.set_axis([f"{stem} {i}" for i in frame.index]).to_csv(index_label="place", **how).splitlines()


def sheet(rows, change=lambda cells: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save("t.xlsx")
    return "t.xlsx"


@pytest.mark.parametrize("between", [["", "Second"], [",,,,", "Second,,,,"], ["Source: here", "", "", "Second"]])
@pytest.mark.parametrize("other", [B, B.add_prefix("other "), B.iloc[:, :3]], ids=["same", "renamed", "narrower"])
def test_stacked_tables_are_never_merged(between, other):
    path = saved(["First", *lines(other), *between, *lines(A)])
    assert_reads_as(ours := record_of(path), A)
    assert "holds 2 tables, and this is number 2" in said(ours)
    assert_reads_as(record_of(path, table=1), other)
    with pytest.raises(ReportgenError, match="up to 2"):
        record_of(path, table=3)


def test_tables_under_headers_of_years():
    first, second = (each.set_axis([2018, 2019, 2020, 2021], axis=1) for each in (A, B))
    path = saved(["Output", *lines(first), "", "Prices", *lines(second)])
    assert_reads_as(record_of(path), first)
    assert reportgen.build(path, table=2).verify(path) == []


def test_tables_side_by_side():
    left, right = lines(A), lines(B, "Farm")
    path = saved([f"{a},,{b}" for a, b in zip(left, right + [",,,,"] * len(left), strict=False)])
    assert_reads_as(record_of(path), A)
    assert_reads_as(record_of(path, table=2), B)


def test_an_empty_column_alone_parts_nothing():
    assert_reads_as(record_of(saved(A.assign(**{"": np.nan})[["v1", "v2", "", "v3", "v4"]])), A)


@pytest.mark.parametrize("between", [[], [""], ["", "Harvest"]])
def test_a_header_on_each_page(between):
    path = saved(["Harvest", *lines(A[:15]), *between, *lines(A[15:])])
    assert_reads_as(record_of(path), A)
    assert "repeating the header" in run(path).stderr


def test_an_annex():
    top = [["Table 2"], [], [None, None, *A], [None, None, "(t)", "(kg)", "(%)", "(m)"], ["Rank", "Land", *[2022] * 4]]
    rows = [[i + 1, f"Land {i}", *values] for i, values in enumerate(A.to_numpy().tolist())]
    end = [
        [],
        [None, "Regions"],
        [None, "East", 9.5, 9.1, 9.2, 9.9],
        [],
        [None, "World", 9.6, 9.2, 9.3, 9.8],
        [],
        ["Notes"],
    ]
    path = sheet([*top, [None, "VERY HIGH"], *rows[:12], [None, "MEDIUM"], *rows[12:], *end])
    assert_reads_as(ours := record_of(path), A)
    assert ours["schema"]["labels"] == ["Land"]
    assert ours["source"]["rows"] == 30
    assert reportgen.build(path).verify(path) == []


def test_a_look_up_table_above():
    path = saved(["Pick one:,v1,v2,v3,v4", "Town 3,1.5,2.5,3.5,4.5", "", *lines(A)])
    assert_reads_as(record_of(path), A)
    assert reportgen.build(path).verify(path) == []


def test_a_row_without_readings_is_no_heading():
    assert record_of(saved([*lines(A[:15]), "Town X,,,,", *lines(A[15:], header=False)]))["source"]["rows"] == 31


def test_codes_under_the_header_and_a_loggers_first_line():
    dated = A.set_axis(pd.date_range("2020-01-01", periods=30)).to_csv(index_label="date").splitlines()
    assert_reads_as(record_of(saved([dated[0], "Code:,5,1,2,5", *dated[1:]])), A)
    assert_reads_as(record_of(saved(["LOG,Mast,4711,v2.x,Daily", dated[0], "TS,%,mV,m/s,hPa", *dated[1:]])), A)


@pytest.mark.parametrize("line", [",(1),(2),(3),(4)", "Detection limit,0.01,0.05,0.01,0.2"])
def test_numbers_that_describe_the_columns(line):
    head, *rows = lines(A)
    assert_reads_as(record_of(saved([head, line, *rows, "Mean,10,10,10,10", "CV%,14,8,15,9"])), A)


def test_marker_lines_around_a_table():
    table = lines(A, sep="\t")
    path = saved(["!title\tA study", "!kind\ta\tb\tc\td", "!table_begin", *table, "!table_end"])
    assert_reads_as(record_of(path), A)


def test_a_first_row_of_non_detects_is_a_row():
    ours = record_of(saved(["v1,v2,v3,v4", "ND,ND,BDL,ND", A.to_csv(index=False, header=False)]))
    assert (ours["source"]["rows"], ours["reading"]["skipped"]) == (31, [])


@pytest.mark.parametrize("stem", ["#", "#x"])
def test_labels_that_start_with_a_hash(stem):
    assert_reads_as(record_of(saved(lines(A, stem))), A)


def test_merged_and_hidden_cells():
    def change(cells):
        cells.merge_cells("A2:A16")
        cells.merge_cells("A17:A31")
        cells.row_dimensions[5].hidden = cells.column_dimensions["C"].hidden = True

    ours = record_of(sheet([["site", *A], *([["East", "West"][i > 14], *row] for i, row in A.iterrows())], change))
    assert ours["groups"][0]["counts"] == [15, 15]
    assert "hides 1 row and 1 column" in said(ours)


def test_a_stray_cell_far_out():
    with pytest.raises(ReportgenError, match="stray cell"):
        record_of(sheet([list(A), *A.to_numpy().tolist()], lambda cells: cells.cell(99_000, 1000, "x")))


def test_a_zip():
    with zipfile.ZipFile("t.zip", "w") as archive:
        archive.writestr("Metadata_a.csv", "a,b\nx,y")
        archive.writestr("data/a.csv", A.to_csv(index=False))
    assert_reads_as(record_of("t.zip"), A)
    with zipfile.ZipFile("t.zip", "a") as archive:
        archive.writestr("b.csv", B.to_csv(index=False))
    with pytest.raises(ReportgenError, match=r"--table 2 \(b.csv\)"):
        record_of("t.zip")
    assert_reads_as(record_of("t.zip", table=2), B)
