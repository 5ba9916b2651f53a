"""Text files as people really save them."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import reportgen
from reportgen import ReportgenError
from reportgen.results.rows import Rows
from reportgen.tables import limits
from reportgen.tables.formats import delimited
from reportgen.tables.storage import store
from tests.support import factors, record_of, results_of, roles, said

FRAME = (factors(30, 3).round(2) - 9).round(2).set_axis(["länge", "b", "c"], axis=1)
FRAME.insert(0, "name", [f"Ort {chr(0xC4)}{i}" for i in range(30)])
PLAIN = FRAME.to_csv(index=False, lineterminator="\n")
HEAD, BODY = PLAIN.split("\n", 1)
EUROPEAN = PLAIN.replace(",", ";").replace(".", ",")
TOTALS = ",".join(f"{total:.2f}" for total in FRAME.iloc[:, 1:].sum())


def saved(content):
    Path("t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return "t.csv"


def column(cells, header="x", delimiter=",", **options):
    """How these cells are read, beside two plain columns of whole numbers."""
    lines = [f'"{cell}"{delimiter}{i * 7 % 11}{delimiter}{i * i % 13}' for i, cell in enumerate(cells)]
    path = saved("\n".join([delimiter.join([header, "y", "z"]), *lines]))
    return results_of(path, missing="impute", **options)[Rows].read[:, 0]


SAME = {
    "semicolons, Windows-1252": EUROPEAN.encode("cp1252"),
    "semicolons, BOM": EUROPEAN.encode("utf-8-sig"),
    "semicolons, UTF-16": EUROPEAN.encode("utf-16"),
    "tabs": PLAIN.replace(",", "\t"),
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "bars": PLAIN.replace(",", "|"),
    "aligned spaces": PLAIN.replace(",", "     "),
    "spaces and quotes": FRAME.to_csv(index=False, sep=" "),
    "space after commas": FRAME.to_csv(index=False, quoting=1).replace(",", ", "),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "no last line break": PLAIN.rstrip(),
    "gzip": gzip.compress(PLAIN.encode()),
    "titles": "Survey of 2020, all sites\nPrinted 3 May\n\n" + PLAIN,
    "padded titles": "Survey,,,\nYear,2020,,\n,,,\n" + PLAIN,
    "comments": "# made by a, b, c, d\n# 1, 2, 3, 4\n" + PLAIN,
    "Excel's sep line": "sep=;\n" + EUROPEAN,
    "units": f"{HEAD}\n,cm,kg,%\n{BODY}",
    "blank rows": PLAIN.replace("\nOrt Ä5,", "\n\n,,,\n  \nOrt Ä5,") + "\n,,,\n",
    "comment among rows": PLAIN.replace("\nOrt Ä5,", "\n# second batch\nOrt Ä5,"),
    "trailing separator": PLAIN.replace("\n", ",\n"),
    "trailing separator in rows": HEAD + "\n" + BODY.replace("\n", ",\n"),
    "trailing separator in header": f"{HEAD},\n{BODY}",
    "empty first column": "," + PLAIN.rstrip().replace("\n", "\n,"),
    "notes": PLAIN + "\nSource: a survey, 2020\nFigures are provisional\n",
    "totals": f"{PLAIN}Total,{TOTALS}\n",
    "unnamed totals": f"{PLAIN},{TOTALS}\n",
    "header one short": PLAIN.removeprefix("name,"),
    "empty first name": PLAIN.removeprefix("name"),
    "true minus": PLAIN.replace("-", "−"),
}


@pytest.mark.parametrize("name", SAME)
def test_same_as_the_plain_file(name):
    table = reportgen.prepare(saved(SAME[name]))
    assert (list(table.columns), list(table.index)) == (["länge", "b", "c"], list(FRAME["name"]))
    assert_allclose(table, FRAME.iloc[:, 1:], rtol=1e-15)


def test_the_report_says_what_it_skipped():
    ours = record_of(saved(f"Title\n{HEAD}\n,cm,kg,%\n{BODY}Total,{TOTALS}\nSource: us\n"))
    skipped = [(each["kind"], each["line"]) for each in ours["reading"]["skipped"]]
    assert skipped == [("title", 1), ("units", 3), ("totals", 34), ("note", 35)]
    assert "Skipped 1 line of totals" in said(ours)


@pytest.mark.parametrize("first", ["Ort Ä0,1.5,2.5,3.5", "Ort Ä0,,2.5,", "Ort Ä0,oops,1.5,1.5", "Ort Ä0,NA,NA,2"])
def test_no_header_loses_no_row(first):
    assert record_of(saved(first + "\n" + BODY.split("\n", 1)[1]))["source"]["rows"] == 30


@pytest.mark.parametrize("header", ["country,2019,2020,2021", ",900,902,904", ",0,1,2", "name,1990,2005,2010"])
def test_headers_of_numbers(header):
    assert record_of(saved(f"{header}\n{BODY}"))["pca"]["variables"] == header.split(",")[1:]


def test_repeated_and_blank_names_are_told_apart():
    ours = record_of(saved("2020,2021,pH,pH,\n" + factors(20, 5).to_csv(index=False, header=False)))
    assert ours["pca"]["variables"] == ["2020", "2021", "pH", "pH_2", "column_5"]
    assert ours["reading"]["renamed"] == [["pH", "pH_2"], ["", "column_5"]]


def test_overrides():
    path = saved(("junk\n1:2\n" + BODY.replace(",", ":").replace(".", ",")).encode("cp437"))
    options = {"skip_rows": 2, "delimiter": ":", "decimal": ",", "encoding": "cp437", "header": False}
    table = reportgen.prepare(path, names="n,x,y,z", **options)
    assert (list(table.columns), table.index[0]) == (["x", "y", "z"], "Ort Ä0")
    assert_allclose(table, FRAME.iloc[:, 1:])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "2,000", "12"], [1234.5, 2000, 12]),
        (["1.234,5", "2.000", "12"], [1234.5, 2000, 12]),
        (["1 234", "2\u00a0000", "1'200"], [1234, 2000, 1200]),
        (["12%", "5.5 %", "0%"], [12, 5.5, 0]),
        (["$5", "-$2.50", "3 $"], [5, -2.5, 3]),
        (["(3.2)", "−4", "+1e2"], [-3.2, -4, 100]),
    ],
)
def test_spellings(cells, values):
    assert list(column(cells * 2)) == values * 2


def test_an_unsettled_comma_is_an_error_until_a_late_cell_settles_it():
    cells = [f"{1 + i % 9},{100 + i % 800}" for i in range(1000)]
    with pytest.raises(ReportgenError, match=r"(?s)'1,100' in column 'x'.*--decimal"):
        column(cells)
    assert column(cells, decimal=".")[0] == 1100
    assert column([*cells, "2,5"])[0] == 1.1
    assert column([*cells, "1,234,567"])[0] == 1100
    assert column([cell.replace(",", ".") for cell in cells] + ["2,5"], delimiter=";")[0] == 1100


@pytest.mark.parametrize("code", ["NA", "n/a", "?", ".", "..", "-", "#DIV/0!", "inf", " "])
def test_missing_codes(code):
    assert_allclose(column([1.5, code, 2.5, code, 4, code, 1]), [1.5, np.nan, 2.5, np.nan, 4, np.nan, 1])


def test_namibia():
    codes = ["NA", "ZA", "BW", "ZM", "AO"]
    factors(5, 3).assign(code=codes).to_csv("t.csv", index=False)
    assert [row["label"] for row in record_of("t.csv")["rows"]] == codes
    factors(20, 3).assign(country=codes * 4).to_csv("t.csv", index=False)
    assert "NA" in record_of("t.csv")["groups"][0]["levels"]


@pytest.mark.parametrize("code", [-999, -200, 9999])
def test_stand_in_codes(code):
    frame = factors()
    frame.loc[[2, 5], "v1"] = code
    ours = record_of(frame)
    assert ours["columns"][0]["count"] == 118
    assert f"Read {code} as missing in 2 cells of v1".replace("-", "−") in said(ours)
    assert record_of(frame, na="none")["columns"][0]["count"] == 120


def test_a_real_99_stays_unless_named():
    cells = [99, 85, 99, 70, 92, 64, -99, -99, -80]
    assert list(column(cells)) == cells
    assert np.isnan(column(cells, na="99.0")).sum() == 2


def test_censored_and_stray_cells():
    cells = ["<0.5", ">100", "broken", *np.arange(20) + 0.5]
    assert_allclose(column(cells)[:3], [0.25, 100, np.nan])
    assert "“broken” in row 3" in said(record_of("t.csv"))
    assert "2 censored values" in said(record_of("t.csv"))
    assert_allclose(column(cells, censored="limit")[:2], [0.5, 100])
    assert np.isnan(column(cells, censored="missing")[:3]).all()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN.replace("Ort Ä5,", "Ort,Ä5,"), "Line 7 has 5 cells"),
        (PLAIN + "Last,1.5\n", "Line 32 has 2 cells"),
        (PLAIN.replace("Ort Ä5,", '"Ort Ä5,'), "Line 7 opens a quote"),
        ('a,b,c\n1,2,x\n3,5,y\n4,1,z\n2,2,"w\n7,3,v\n', "Line 5 opens a quote"),
        ("", "empty"),
        (b"%PDF-1.7\n\x00\x01", "a PDF"),
        (bytes(range(256)) * 3, "not text|numeric variable|Line"),
        ("a,b\n", "no rows"),
        ("a,b\n1,2\n", "1 row"),
        ("name,x\na,1.5\nb,2\nc,7\n", "only one numeric variable"),
        (PLAIN.replace("Ä5", "x" * 200_000), "longer than the limit"),
    ],
    ids=range(11),
)
def test_errors_name_the_file_and_the_cause(content, message):
    with pytest.raises(ReportgenError, match=f"^t.csv: .*({message})"):
        record_of(saved(content))


def test_too_many_columns(monkeypatch):
    monkeypatch.setattr(limits, "COLUMNS", 3)
    with pytest.raises(ReportgenError, match="4 columns, and the limit is 3"):
        record_of(saved(PLAIN))


@pytest.fixture
def _small_chunks(monkeypatch):
    monkeypatch.setattr(delimited, "CHUNK_BYTES", 20_000)
    monkeypatch.setattr(store, "MEMORY_BYTES", 50_000)


@pytest.mark.usefixtures("_small_chunks")
@pytest.mark.parametrize("count", [1, 3000])
def test_text_late_in_a_column_is_the_same_as_text_early(count):
    frame = factors(8000, 3).astype({"v1": object})
    frame.iloc[-count:, 0] = [f"text {i}" for i in range(count)]
    frame.to_csv("late.csv", index=False)
    frame[::-1].to_csv("early.csv", index=False)
    late, early = record_of("late.csv"), record_of("early.csv")
    assert roles(late) == roles(early)
    assert roles(late)["v1"] == ("active" if count == 1 else "unused")
    assert_allclose(late["pca"]["eigenvalues"], early["pca"]["eigenvalues"])


@pytest.mark.usefixtures("_small_chunks")
def test_chunks_spill_and_cuts_inside_quotes():
    frame = factors(4000, 3).set_index(pd.Index([f"a\nb,\n{i}" for i in range(3999)] + ["é"], name="name"))
    frame.to_csv("t.csv", encoding="cp1252")
    table = reportgen.prepare("t.csv")
    assert list(table.index) == list(frame.index)
    assert (table.to_numpy() == frame.to_numpy()).all()


@pytest.mark.usefixtures("_small_chunks")
def test_a_late_ragged_line_is_named():
    lines = factors(4000, 3).to_csv(index=False).splitlines()
    lines[3500] += ",1"
    with pytest.raises(ReportgenError, match="Line 3,501 has 4 cells"):
        record_of(saved("\n".join(lines)))


def test_quoted_line_breaks_survive_the_parsers_own_blocks(monkeypatch):
    frame = factors(400, 3).assign(name=[f"row\n{number},1,2\n" + "x" * (number % 40) for number in range(400)])
    frame.to_csv("t.csv", index=False)
    for size in (300, 1000, 4096):
        monkeypatch.setattr("reportgen.tables.formats.chunk._CACHED_BYTES", size)
        ours = record_of("t.csv")
        assert [row["label"] for row in ours["rows"]] == list(frame["name"].str.strip())
        assert ours["pca"]["center"] == pytest.approx(list(frame.iloc[:, :3].mean()))
