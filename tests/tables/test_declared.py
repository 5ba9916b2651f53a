"""What a file declares about its columns comes before what their values or names suggest."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import reportgen
from reportgen import ReportgenError
from tests.support import (
    assert_reads_as,
    factors,
    record_of,
    run_process,
    said,
    saved,
)

PLAIN = factors(40, 4).round(2)
ITEMS = (factors(60, 4) - 7).round().clip(1, 5)
AGREEMENT = dict(enumerate(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"], 1))


def through(kind, frame):
    if kind == "frame":
        return frame
    frame.to_parquet("t.parquet")
    return "t.parquet"


@pytest.mark.parametrize("kind", ["frame", "parquet"])
def test_indexes_periods_and_categories_of_numbers(kind):
    kept = PLAIN.sample(30, random_state=1)
    assert_reads_as(record_of(through(kind, kept)), kept)
    years, doses = pd.period_range("1500", periods=30, freq="Y"), pd.Categorical([5, 10, 20] * 10)
    levels = pd.MultiIndex.from_arrays([np.arange(30) ** 2 % 7, kept.index])
    ours = record_of(through(kind, kept.assign(when=years, dose=doses).set_axis(levels)))
    assert_reads_as(ours, kept)
    assert "dose" in [each["column"] for each in ours["groups"]]


@pytest.mark.parametrize("kind", ["frame", "parquet"])
@pytest.mark.parametrize("unit", ["s", "ms", "ns"])
def test_a_duration_is_in_seconds(kind, unit):
    seconds = (PLAIN["v1"] * 100).round()
    frame = PLAIN.assign(wait=pd.to_timedelta(seconds, unit="s").dt.as_unit(unit))
    assert_reads_as(record_of(through(kind, frame)), PLAIN.assign(wait=seconds))


def test_a_period_in_a_process_without_pandas():
    PLAIN.assign(when=pd.period_range("2020-01", periods=40, freq="M")).to_parquet("t.parquet")
    assert "Label: when" in run_process("t.parquet").stderr


def test_dates_that_are_stored_as_counts():
    pyreadstat.write_dta(PLAIN.assign(m=np.arange(40.0) * 2 + 600), "t.dta", variable_format={"m": "%tm"})
    pyreadstat.write_sav(PLAIN.assign(m=13.5e9 + np.arange(40) ** 1.1 * 3e6), "t.sav", variable_format={"m": "MOYR8"})
    assert_reads_as(record_of("t.sav"), PLAIN)
    assert_reads_as(ours := record_of("t.dta"), PLAIN)
    assert ours["rows"][1]["label"] == "2010-03"


@pytest.mark.parametrize(
    "labels",
    [
        AGREEMENT | {9: "Refused"},
        dict(zip([1, 2, 3, 4, 5, 9], ["nie", "selten", "manchmal", "oft", "immer", "k.A."], strict=True)),
    ],
)
@pytest.mark.parametrize(("write", "path"), [(pyreadstat.write_sav, "t.sav"), (pyreadstat.write_dta, "t.dta")])
def test_a_labelled_questionnaire(labels, write, path):
    frame = ITEMS.assign(q9=[1.0, 2.0, 3.0] * 20)
    frame.loc[0, "v1"] = 9
    write(frame, path, variable_value_labels=dict.fromkeys(ITEMS, labels) | {"q9": {1: "Oak", 2: "Elm", 3: "Ash"}})
    ours = record_of(path)
    assert (ours["pca"]["variables"], ours["pca"]["rows_used"]) == (list(ITEMS), 59)
    assert ours["groups"][0]["levels"] == ["Oak", "Elm", "Ash"]
    assert reportgen.build(path).verify(path) == []


def test_a_labelled_top_code_is_an_answer():
    frame = PLAIN.assign(kids=[0.0, 1, 2, 3, 4, 2, 1, 8] * 5)
    pyreadstat.write_sav(frame, "t.sav", variable_value_labels={"kids": {8: "Eight or more"}})
    assert_reads_as(record_of("t.sav"), frame)


@pytest.mark.parametrize("categorical", [False, True])
def test_answers_in_words(categorical):
    words = ITEMS.map(AGREEMENT.get)
    ours = record_of(words.astype("category") if categorical else saved(words))
    assert_reads_as(ours, ITEMS)
    assert "from 1 (“strongly disagree”) to 5 (“strongly agree”)" in said(ours)


@pytest.mark.parametrize("encoding", ["latin-1", "utf_8"])
def test_pythons_names_of_encodings(encoding):
    pyreadstat.write_sav(PLAIN, "t.sav")
    assert_reads_as(record_of("t.sav", encoding=encoding), PLAIN)


def test_conditions_keep_their_boundary():
    hours = pd.date_range("2024-01-01", periods=40, freq="6h")
    frame = PLAIN.assign(z=np.float32([0.1, 0.2, 0.3, 0.4] * 10), when=hours, zoned=hours.tz_localize("Asia/Tokyo"))
    for data in (frame, through("parquet", frame)):
        for condition in ("z<=0.2", "when<=2024-01-05", "zoned<=2024-01-05"):
            assert record_of(data, where=condition)["pca"]["rows_used"] == 20


@pytest.mark.parametrize("orient", ["split", "columns", "table"])
def test_pandas_json_keeps_its_names(orient):
    frame = PLAIN.set_axis(["400", "410", "425", "500"], axis=1).rename(index="lot {}".format).rename_axis("lot")
    frame.to_json("t.json", orient=orient)
    assert_reads_as(ours := record_of("t.json"), frame)
    assert ours["rows"][0]["label"] == "lot 0"


def test_json_whose_keys_could_be_rows():
    PLAIN.rename(index="lot {}".format).to_json("t.json", orient="index")
    with pytest.raises(ReportgenError, match="--transpose if they are rows"):
        record_of("t.json")
    assert_reads_as(record_of("t.json", transpose=True), PLAIN)


def test_json_lines_with_ever_new_keys():
    Path("t.jsonl").write_text("\n".join(json.dumps({"a": i, f"k{i}": 1}) for i in range(25_000)))
    with pytest.raises(ReportgenError, match="different keys"):
        record_of("t.jsonl")
