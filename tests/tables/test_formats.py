"""Every format gives the table that the CSV does."""

import json
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt
from numpy.testing import assert_allclose

import reportgen
from reportgen import ReportgenError
from reportgen.tables import limits
from tests.support import IRIS, extract, record_of, roles, run

FRAME = pd.read_csv(IRIS).set_axis(["sl", "sw", "pl", "pw", "species"], axis=1)


def write_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("data")
    for row, cells in enumerate([FRAME.columns, *FRAME.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path)


def coded(write):
    names = dict(enumerate(FRAME["species"].unique(), 1))
    frame = FRAME.assign(species=FRAME["species"].map({name: code for code, name in names.items()}))
    return lambda path: write(frame, path, variable_value_labels={"species": names})


WRITERS = {
    "t.xlsx": lambda path: FRAME.to_excel(path, index=False, startrow=2, startcol=1),
    "t.ods": lambda path: FRAME.to_excel(path, index=False),
    "t.xls": write_xls,
    "t.parquet": lambda path: FRAME.to_parquet(path, row_group_size=40),
    "t.feather": FRAME.to_feather,
    "t.json": lambda path: FRAME.to_json(path, orient="records", indent=1),
    "columns.json": FRAME.to_json,
    "split.json": lambda path: FRAME.to_json(path, orient="split"),
    "wrapped.json": lambda path: Path(path).write_text(json.dumps({"n": 150, "data": FRAME.to_dict("records")})),
    "t.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "t.dta": coded(pyreadstat.write_dta),
    "t.sav": coded(pyreadstat.write_sav),
    "t.xpt": lambda path: pyreadstat.write_xport(FRAME, path),
}


@pytest.mark.parametrize("path", WRITERS)
def test_format(path):
    WRITERS[path](path)
    ours = record_of(path)
    assert roles(ours) == dict.fromkeys(["sl", "sw", "pl", "pw"], "active") | {"species": "group"}
    assert ours["groups"][0]["levels"] == ["setosa", "versicolor", "virginica"]
    assert ours["pca"]["eigenvalues"][0] == pytest.approx(2.91849782)


@pytest.mark.parametrize("path", ["t.xlsx", "t.parquet", "t.feather", "t.json", "t.sav"])
def test_a_cut_file_is_a_clear_error(path):
    WRITERS[path](path)
    Path(path).write_bytes(Path(path).read_bytes()[:400])
    with pytest.raises(ReportgenError, match=f"^{path}: "):
        record_of(path)


def test_standard_input():
    assert run("-", stdin=IRIS.read_bytes()).exit_code == 0
    assert extract("stdin.html")["pca"]["rows_used"] == 150


def test_the_sheet_with_the_table_is_taken_and_the_others_named():
    with pd.ExcelWriter("t.xlsx") as book:
        pd.DataFrame({"About": ["Collected in", 1935]}).to_excel(book, sheet_name="Read me")
        FRAME.to_excel(book, sheet_name="All", index=False)
        FRAME[:20].to_excel(book, sheet_name="Some", index=False)
    reading = record_of("t.xlsx")["reading"]
    assert (reading["sheet"], reading["other_sheets"]) == ("All", ["Read me", "Some"])
    assert record_of("t.xlsx", sheet="Some")["source"]["rows"] == 20
    with pytest.raises(ReportgenError, match="Did you mean 'Some'"):
        record_of("t.xlsx", sheet="some")


def test_stored_decimals_are_never_thousands():
    frame = pd.DataFrame({"a": [1.234, 2.345, 3.111, 9.001], "b": ["1,5", "2,25", "7,5", "3,5"]})
    frame.to_excel("t.xlsx", index=False)
    assert_allclose(reportgen.prepare("t.xlsx").iloc[0], [1.234, 1.5])


def test_huge_workbooks_are_refused(monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1000000"] = 1, 2
    book.save("far.xlsx")
    with pytest.raises(ReportgenError, match="stray cell"):
        record_of("far.xlsx")
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 1 << 20)
    with zipfile.ZipFile("bomb.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", "0" * (3 << 20))
    with pytest.raises(ReportgenError, match="unpacks to 3 MB"):
        record_of("bomb.xlsx")


def test_parts_combine_by_column_name():
    FRAME[:70].to_csv("a.csv", index=False)
    FRAME[70:].iloc[:, ::-1].to_parquet("b.parquet", index=False)
    assert_allclose(reportgen.prepare(["a.csv", "b.parquet"]), FRAME.iloc[:, :4])
    FRAME.drop(columns="sw").to_csv("c.csv", index=False)
    with pytest.raises(ReportgenError, match=r"c.csv: .*'sw'"):
        record_of(["a.csv", "c.csv"])
