"""Sheets as people lay them out by hand, and what pandas, R and survey tools leave in a file."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from reportgen import ReportgenError
from tests.support import factors, record_of, roles, said

PLAIN = factors(30, 4).round(2)
NAMED = PLAIN.assign(place=[f"Town {number}" for number in range(30)])


def read(frame, **options):
    frame.to_csv("t.csv", index=False)
    return record_of("t.csv", **options)


def read_lines(*lines):
    Path("t.csv").write_text("\n".join(lines), encoding="utf-8")
    return record_of("t.csv")


def assert_as_plain(record, plain=PLAIN):
    assert_allclose(record["pca"]["eigenvalues"], np.linalg.eigvalsh(plain.corr())[::-1])


def summary_row(values, name):
    return values.to_frame().T.assign(place=name)


@pytest.mark.parametrize(("how", "name"), [("sum", "North total"), ("sum", "Subtotal"), ("mean", "Average")])
@pytest.mark.parametrize("order", [1, -1], ids=["below", "above"])
def test_subtotals_are_left_out(how, name, order):
    runs = [slice(start, start + 10) for start in (0, 10, 20)]
    parts = [part for run in runs for part in [NAMED[run], summary_row(PLAIN[run].agg(how).round(2), name)][::order]]
    ours = read(pd.concat(parts))
    assert_as_plain(ours)
    assert "Left out 3 rows that only sum up others" in said(ours)


def test_a_total_on_top_and_statistics_at_the_end_are_left_out():
    assert_as_plain(read(pd.concat([summary_row(PLAIN.sum(), "Utopia"), NAMED])))
    figures = {"Mean": PLAIN.mean(), "SD": PLAIN.std(), "Min": PLAIN.min(), "Max": PLAIN.max(), "N": PLAIN.count()}
    table = pd.concat([NAMED, *(summary_row(values, name) for name, values in figures.items())])
    assert_as_plain(read(table[["place", *PLAIN]]))


@pytest.mark.parametrize(
    "names", [["Poor", "Good", "Average"] * 10, ["Total", *NAMED["place"][1:-2], "Max", "SD"]], ids=["levels", "names"]
)
def test_rows_that_are_only_named_like_totals_stay(names):
    assert_as_plain(read(PLAIN.assign(place=names)[["place", *PLAIN]]))


def test_two_header_rows_make_one_name():
    body = PLAIN.to_csv(index=False, header=False)
    ours = read_lines("Sepal,,Petal,", "length,width,length,width", body)
    assert ours["pca"]["variables"] == ["Sepal length", "Sepal width", "Petal length", "Petal width"]
    assert read_lines("a,a,b,b", "mean,std,mean,std", body)["pca"]["variables"][:2] == ["a mean", "a std"]
    assert read_lines("Made by,Ann,,", "a,a,b,c", "cm,kg,cm,cm", body)["pca"]["variables"] == ["a", "a_2", "b", "c"]


def test_a_second_table_is_refused_in_a_file_too_long_to_search(monkeypatch):
    monkeypatch.setattr("reportgen.tables.formats.delimited._SEARCHED_BYTES", 100)
    with pytest.raises(ReportgenError, match="row 16 looks like the header of a second table"):
        read_lines(PLAIN[:15].to_csv(index=False), PLAIN[15:].add_prefix("other ").to_csv(index=False))


def test_an_index_with_gaps_and_parts_of_dates_are_no_measurements():
    PLAIN.assign(Month=np.arange(30) % 12 + 1, day=np.arange(30) % 7 + 1).sample(25, random_state=0).to_csv("t.csv")
    assert record_of("t.csv")["pca"]["variables"] == list(PLAIN)
    assert roles(read(PLAIN.assign(day=np.arange(30) * 3 % 7 + 1)))["day"] == "active"


def test_a_unit_in_every_cell_is_read_but_doses_stay_groups():
    ours = read(
        PLAIN.assign(v1=PLAIN["v1"].map("{} cm".format), dose=["10 mg", "20 mg"] * 15, age=["<40", ">=40"] * 15)
    )
    assert_as_plain(ours)
    assert (roles(ours)["dose"], roles(ours)["age"]) == ("group", "supplementary")


@pytest.mark.parametrize("cells", [["${}", "¥{}"], ["{} cm", "{} mm"]])
def test_a_column_of_mixed_units_is_set_aside_and_named(cells):
    ours = read(PLAIN.assign(mixed=[cells[number % 2].format(number) for number in range(30)]))
    assert_as_plain(ours)
    assert "mixed units: mixed" in said(ours)


ANSWERS = (factors(200, 4) - 7).round().clip(1, 5).astype(int)


def test_labelled_ends_of_a_scale_are_numbers():
    assert_as_plain(read(ANSWERS.replace({1: "1 - Never", 5: "5 - Always"})), ANSWERS)


@pytest.mark.parametrize("codes", [(98, 99), (-8, -9), (998, 999)])
def test_a_surveys_several_codes_are_missing(codes):
    coded = ANSWERS.copy()
    coded.iloc[:3, 0], coded.iloc[3:6, 0] = codes
    assert_as_plain(read(coded), ANSWERS[6:])


def test_real_values_that_look_like_codes_stay():
    frame = PLAIN.assign(oxygen=[95, 96, 97, 98, 99] * 6, change=[-9, -8, -3, 0, 4, 9] * 5)
    assert_as_plain(read(frame), frame)


def test_one_year_of_a_panel_is_labelled_by_its_country():
    panel = factors(60, 4).assign(
        country=[f"Land {number % 20}" for number in range(60)], year=np.repeat([2020, 2021, 2022], 20)
    )
    ours = read(panel, where="year=2021", drop_row="Land 0")
    assert [row["label"] for row in ours["rows"][:2]] == ["Land 1", "Land 2"]


def test_dates_are_ordered_only_where_their_order_is_plain():
    dated = PLAIN.assign(date=pd.date_range("2024-01-01", periods=30))
    assert read(dated, where="date>=2024-01-21")["pca"]["rows_used"] == 10
    with pytest.raises(ReportgenError, match="Write dates as"):
        read(dated, where="date>=21/1/2024")
