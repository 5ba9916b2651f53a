"""Which columns and rows are analysed."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import reportgen
from reportgen import ReportgenError
from tests.support import IRIS, PENGUINS, factors, gene_counts, record_of, roles, said


def as_file(frame):
    frame.to_csv("t.csv", index=False)
    return "t.csv"


def test_penguins():
    found = roles(record_of(PENGUINS))
    assert list(found.values()) == ["group", "supplementary", *["active"] * 4, "supplementary", "unused"]


@pytest.mark.parametrize("save", [as_file, lambda frame: frame])
def test_bookkeeping_does_not_shape_the_components(save):
    rng = np.random.default_rng(0)
    frame = factors(40, 3).assign(
        n=range(1, 41),
        patient_id=rng.permutation(40) * 37 + 1000,
        Year=rng.integers(2015, 2021, 40),
        visit=pd.date_range("2020-01-01", periods=40),
        batch=np.tile([1, 2], 20),
        years_employed=rng.integers(0, 30, 40),
    )
    assert record_of(save(frame))["pca"]["variables"] == ["v1", "v2", "v3", "years_employed"]
    assert record_of(save(frame), column=["v1", "Year", "patient_id"])["pca"]["variables"] == [
        "v1",
        "patient_id",
        "Year",
    ]


def test_measurements_are_active_however_few_their_rows():
    frame = pd.DataFrame({"dose": [1, 2, 3, 4], "height": [170, 180, 165, 172], "NO": [31, 12, 45, 20]})
    assert set(roles(record_of(as_file(frame))).values()) == {"active"}


def test_labels_keep_their_spelling():
    labels = ["001", "01", "1e3", "1", "1000"]
    for name in ("id", "tube"):
        assert [row["label"] for row in record_of(as_file(factors(5, 3).assign(**{name: labels})))["rows"]] == labels


def test_names_beat_codes_as_the_label():
    frame = factors(4, 3).assign(iso=["DEU", "FRA", "ITA", "ESP"], place=["Germany", "France", "Italy", "Spain"])
    assert roles(record_of(frame))["place"] == "label"


def test_options_override_roles():
    frame = factors(60).assign(dose=np.tile([1, 2, 10], 20))
    found = record_of(as_file(frame), categorical="dose", exclude="v[12]", supplementary="v3")
    assert list(roles(found).values()) == ["unused", "unused", "supplementary", "active", "active", "active", "group"]
    assert found["groups"][0]["levels"] == ["1", "2", "10"]


def test_an_exact_name_wins_over_a_glob():
    frame = factors(columns=4).set_axis(["a*", "ab", "ac", "d"], axis=1)
    assert record_of(frame, exclude="a*")["pca"]["variables"] == ["ab", "ac", "d"]


def test_slips_of_spelling_are_one_level_but_genotypes_are_not():
    frame = factors(30).assign(
        site=["North"] * 13 + ["north", "North."] + ["South"] * 15, gene=["AA"] * 24 + ["Aa", "aa"] * 3
    )
    ours = record_of(frame)
    assert [each["counts"] for each in ours["groups"]] == [[15, 15], [24, 3, 3]]
    assert "read “North.” as “North” and “north” as “North”" in said(ours)


def test_ordered_categories_keep_their_order():
    order = ["seed", "sprout", "bloom"]
    frame = factors().assign(stage=pd.Categorical(order * 40, order, ordered=True), dose=["high", "low"] * 60)
    frame.to_parquet("t.parquet")
    for data in (frame, "t.parquet"):
        assert [each["levels"] for each in record_of(data)["groups"]] == [order, ["low", "high"]]


@pytest.mark.parametrize(
    ("where", "query"),
    [
        ("species=setosa,virginica", "species != 'versicolor'"),
        ("species != setosa", "species != 'setosa'"),
        ("sepal_length>=6", "sepal_length >= 6"),
        (["sepal_width<3", "petal_length > 2"], "sepal_width < 3 and petal_length > 2"),
    ],
)
def test_where(where, query):
    assert [row["number"] - 1 for row in record_of(IRIS, where=where)["rows"]] == list(
        pd.read_csv(IRIS).query(query).index
    )


@pytest.mark.parametrize("where", ["__import__('os')=1", "sepal_length>big", "species=none such", "species"])
def test_a_wrong_where_is_an_error(where):
    with pytest.raises(ReportgenError, match="--where"):
        record_of(IRIS, where=where)


def test_drop_row_by_number_or_label():
    ours = record_of(factors(6, 3).assign(name=list("abcdef")), drop_row=[2, "e"])
    assert [row["label"] for row in ours["rows"]] == list("acdf")
    assert "b (row 2) and e (row 5)" in said(ours)


def test_rows_keep_their_own_facts_past_a_dropped_one():
    frame = factors(30, 3).assign(name=[f"r{i + 1}" for i in range(30)], kind=["x", "y"] * 15)
    frame.loc[1, "v1"] = np.nan
    assert [(row["number"], row["label"]) for row in record_of(frame)["rows"][:2]] == [(1, "r1"), (3, "r3")]


def test_transpose_with_a_row_of_text():
    pd.read_csv(IRIS).rename(index="s{}".format).T.to_csv("t.csv")
    ours = record_of("t.csv", transpose=True)
    assert ours["pca"]["eigenvalues"][0] == pytest.approx(2.91849782)
    assert (roles(ours)["species"], ours["rows"][0]["label"]) == ("group", "s0")


def test_counts_are_normalised_then_transformed_then_trimmed():
    counts, _ = gene_counts(300)
    table = reportgen.prepare(as_file(counts), transpose=True, normalise="total", transform="*=log1p", top_variance=50)
    samples = counts.set_index("gene").T
    logs = np.log1p(samples.div(samples.sum(axis=1), axis=0) * samples.sum(axis=1).median())
    assert_allclose(table, logs[sorted(logs.var().nlargest(50).index)])


def test_metadata_names_what_it_does_not_match():
    counts, sheet = gene_counts(300)
    sheet.replace("S03", "S99")[::-1].to_csv("sheet.csv", index=False)
    ours = record_of(as_file(counts), transpose=True, metadata="sheet.csv")
    assert [each["column"] for each in ours["groups"]] == ["batch", "treatment"]
    assert "no match in sheet.csv: S03" in said(ours)
    assert "only in sheet.csv: S99" in said(ours)
    assert "just tracks the row totals" in said(ours)
