"""The whole column decides, a name alone does not, and only an impossible value is erased."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reportgen
from reportgen import ReportgenError
from tests.support import (
    REFERENCE,
    assert_reads_as,
    factors,
    means,
    needs_reference,
    record_of,
    roles,
    run,
    said,
    saved,
)

PLAIN = factors(60, 4).round(2)


@pytest.mark.parametrize("code", [-7999, -9999, 6999, -32768, 1e30, -4321.5])
def test_a_repeated_impossible_value_is_missing(code):
    ours = record_of(saved(PLAIN.assign(v2=PLAIN["v2"].mask(PLAIN.index < 3, code))))
    assert ours["pca"]["rows_used"] == 57
    assert "as missing in 3 cells of v2" in said(ours)


def test_a_doubtful_code_stays_and_the_advice_works():
    path = saved(PLAIN.assign(price=np.r_[[99.0] * 3, np.random.default_rng(0).uniform(5, 45, 57).round(2)]))
    assert record_of(path)["pca"]["rows_used"] == 60
    assert "add --na 99" in said(record_of(path))
    assert record_of(path, na="99")["pca"]["rows_used"] == 57


@pytest.mark.parametrize(
    "name", ["Mach number", "lipid", "trips per year", "price index", "time", "code length", "mobile"]
)
def test_a_name_alone_drops_no_measurement(name):
    frame = PLAIN.assign(**{name: np.random.default_rng(0).integers(900, 2900, 60)})
    assert_reads_as(record_of(saved(frame)), frame)


@pytest.mark.parametrize(
    "levels", [["INF", "CTRL"], ["+", "-"], ["NA", "EMEA", "APAC"], ["AABB"] * 9 + ["AaBb"] * 9 + ["aabb"]]
)
def test_levels_are_neither_gaps_nor_slips(levels):
    assert set(record_of(saved(PLAIN.assign(g=np.resize(levels, 60))))["groups"][0]["levels"]) == set(levels)


@pytest.mark.parametrize(
    "form",
    ["ann{}@example.org", "10.0.3.{}", "{} Mill Lane", "+44 20 7946 09{:02}", "sk_live_a8F3kQ9zLm2Xw7Bv4Nc6{:02}"],
)
def test_private_text_is_told_by_its_values(form):
    path = saved(PLAIN.assign(who=list(map(form.format, range(60)))))
    assert form.format(17) not in json.dumps(record_of(path))
    assert form.format(17) in json.dumps(record_of(path, label="who"))


def test_a_survey_tools_columns_clocks_and_codes():
    rng = np.random.default_rng(0)
    own = {"StartDate": "2024-01-01", "EndDate": "2024-01-02", "Duration (in seconds)": rng.integers(99, 999, 60)}
    own |= {"Progress": rng.integers(50, 100, 60), "LocationLatitude": rng.normal(50, 3, 60)}
    codes = {"race": rng.integers(1, 5, 60), "marital_status": rng.integers(0, 4, 60), "t": 1.7e9 + np.arange(60) * 2.5}
    assert_reads_as(record_of(saved(PLAIN.assign(**own, **codes))), PLAIN)


def test_each_column_has_its_own_decimal_mark():
    frame = PLAIN.assign(ratio=np.resize([0.91, 1.045, 1.2], 60))
    assert_reads_as(record_of(saved(frame.assign(ratio=[f"{x:.3f}".replace(".", ",") for x in frame["ratio"]]))), frame)


@pytest.mark.parametrize(("encoding", "word"), [("cp1251", "Москва"), ("gbk", "北京市")])
def test_other_encodings_are_asked_for(encoding, word):
    path = saved(PLAIN.assign(place=[f"{word} {i}" for i in range(60)]), encoding=encoding)
    with pytest.raises(ReportgenError, match="--encoding"):
        record_of(path)
    assert record_of(path, encoding=encoding)["rows"][0]["label"] == f"{word} 0"


def test_windows_1252_that_appears_late():
    frame = factors(6000, 4).assign(site=["Bern"] * 5000 + ["Zürich"] * 1000)
    assert record_of(saved(frame, encoding="cp1252"))["groups"][0]["levels"] == ["Bern", "Zürich"]


def test_a_counter_that_starts_again_in_each_part():
    parts = [saved(PLAIN[i : i + 30].assign(reading=np.arange(30) + 1), f"{i}.csv") for i in (0, 30)]
    assert_reads_as(record_of(parts), PLAIN)


def test_odd_cells_in_metadata_and_under_transpose():
    odd = PLAIN.astype(object).rename(index="S{}".format).rename_axis("sample")
    odd.iloc[:4, 0] = ["lost", "<8", -999, -999]
    turned = record_of(saved(odd.T.reset_index()), transpose=True)
    main = saved(odd.iloc[:, 1:].reset_index())
    joined = record_of(main, metadata=saved(odd.iloc[:, :1].reset_index(), "sheet.csv"))
    for words in ("1 cell of text", "1 censored value", "999 as missing in 2 cells"):
        assert words in said(turned)
        assert words in said(joined)


def test_the_advice_of_a_refusal_works():
    path = saved(pd.DataFrame({"id": np.arange(60) * 3, "year": np.arange(60) % 9 + 2000, "v": PLAIN["v1"]}))
    advice = run(path).stderr.split("name them all: ")[1].strip().rstrip(".").split()
    assert run(path, *advice).exit_code == 0


def test_a_code_that_stands_once():
    items = (PLAIN - 7).round().clip(1, 5)
    items.iloc[0, 0] = items.iloc[1, 1] = 99
    assert record_of(saved(items))["pca"]["rows_used"] == 58
    assert record_of(saved(PLAIN.assign(v1=PLAIN["v1"].mask(PLAIN.index == 3, -9999))))["pca"]["rows_used"] == 59


def test_numbers_that_stand_for_a_unit():
    lands = np.arange(60) % 15
    frame = PLAIN.assign(**{"Area": [f"Land {i}" for i in lands], "Area Code (M49)": lands**2 + 4})
    assert_reads_as(record_of(saved(frame)), PLAIN)
    ours = record_of(saved(PLAIN.assign(firm=np.arange(60) // 10 + 101, year=np.arange(60) % 10 + 2001)))
    assert ours["rows"][0]["label"] == "101 2001"


def test_annotations_and_tallies_are_neither_samples_nor_genes():
    genes = (PLAIN.T * 9).round().set_axis([f"S{i}" for i in range(60)], axis=1)
    genes.loc["__no_feature"] = np.arange(60) ** 2
    path = saved(genes.assign(entrez_id=[7, 9012, 433, 12, 0]).reset_index())
    assert_reads_as(record_of(path, transpose=True), (PLAIN * 9).round())
    assert reportgen.build(path, transpose=True).verify(path) == []


def decisions(record):
    schema = record["schema"]
    groupings = [(each["name"], each["levels"], each["slips"]) for each in schema["groupings"]]
    return roles(record), schema["types"], schema["labels"], groupings, record["reading"]["numeric_codes"]


def awkward_columns(rng, rows):
    """Each has its telling cells at one end."""
    late, whole = np.arange(rows) >= rows - rng.integers(2, rows // 8), rng.integers(100, 999, rows)
    return {
        "counter": np.arange(rows),
        "coded": np.where(late, -9999, rng.normal(20, 3, rows).round(1)),
        "thousands": [f"{x * 10:,}.5" if is_late else str(x) for x, is_late in zip(whole, late, strict=True)],
        "strays": np.where(late, "lost", whole.astype(str)),
        "half text": np.where(np.arange(rows) > 0.7 * rows, "see note", whole.astype(str)),
        "units": [f"{x} {'mm' if is_late else 'cm'}" for x, is_late in zip(whole, late, strict=True)],
        "zip": np.where(late, "01234", (whole + 20000).astype(str)),
        "site": np.where(late, "north", rng.choice(["North", "South"], rows)),
        "who": [f"p{i}@example.org" if is_late else f"p{i}" for i, is_late in enumerate(late)],
        "batch": np.sort(rng.integers(1, 4, rows)),
        "stamp": 1_700_000_000 + 60 * np.arange(rows),
        "empty at first": np.where(np.arange(rows) < 0.4 * rows, np.nan, rng.normal(size=rows)),
    }


@settings(max_examples=20, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 10**6), st.sampled_from([40, 900]))
def test_neither_the_order_of_rows_nor_their_parts_change_a_decision(seed, rows):
    rng = np.random.default_rng(seed)
    awkward = {name: cells for name, cells in awkward_columns(rng, rows).items() if rng.random() < 0.6}
    frame, cut = factors(rows, 3, seed=seed).round(2).assign(**awkward), rng.integers(5, rows - 5)
    whole = record_of(saved(frame))
    for other in (saved(frame[::-1], "reversed.csv"), [saved(frame[:cut], "a.csv"), saved(frame[cut:], "b.csv")]):
        theirs = record_of(other)
        assert decisions(theirs) == decisions(whole)
        assert means(theirs) == pytest.approx(means(whole))


@needs_reference
def test_the_shared_cases():
    check = [
        sys.executable,
        REFERENCE.parent / "cases" / "check.py",
        "--command",
        Path(sys.executable).with_name("reportgen"),
    ]
    done = subprocess.run(check, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
