"""Sentences that a statistician would strike out."""

import re

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support import (
    factors,
    gene_counts,
    named,
    needs_reference,
    public,
    record_of,
    roles,
    run,
    said,
    saved,
    with_gaps,
)

PLAIN = factors(120)


def test_few_rows_are_no_proof_of_absence():
    arm = np.array([0, 0, 0, 1, 1, 1, 1])
    shared = 2 * arm + np.array([0.6, -0.6, 0, 0.7, -0.7, 0.5, -0.5])
    frame = named(shared[:, None] + np.random.default_rng(0).normal(0, 0.1, (7, 5))).assign(arm=np.where(arm, "a", "b"))
    assert re.search(
        r"groups of arm account for 7\d% of PC1, but 7 rows are too few to be sure", said(record_of(frame))
    )


def test_a_group_of_one_row_supplies_no_effect():
    frame = factors(40).assign(site=["odd"] + ["a", "b", "c"] * 13)
    frame.iloc[0, :6] += 12
    ours = record_of(frame)
    assert ours["groups"][0]["eta2"][0] > 0.7
    assert "separates the rows" not in said(ours)
    assert record_of(frame, no_rows=True)["groups"][0]["eta2"][0] < 0.2


def test_every_grouping_is_ranked_beyond_chance_and_the_best_colours():
    rng = np.random.default_rng(0)
    shifted = PLAIN["v1"] + rng.normal(0, 1.6, 120) > 10
    others = {f"g{i}": rng.choice(list("abc"), 120) for i in range(14)} | {"lot": [f"L{i % 48}" for i in range(120)]}
    frame = PLAIN.assign(**others, last=np.where(shifted, "x", "y"))
    ours = record_of(frame)
    assert (roles(ours)["last"], roles(ours)["g0"], ours["groups"][0]["column"]) == ("group", "supplementary", "last")
    assert ours["groups"][0]["counts"] == [shifted.sum(), (~shifted).sum()]
    assert "PC1 separates the rows by last" in said(ours)
    assert record_of(frame, group="g3")["groups"][0]["column"] == "g3"
    assert reportgen.build(frame).verify(frame) == []


def test_a_grouping_is_told_with_the_component_that_separates_it_best():
    rng, kind = np.random.default_rng(0), np.arange(200) % 2
    size = rng.normal(size=200) + 0.9 * kind
    values = size[:, None] + np.outer(kind, [0.3, 0.3, -0.3, -0.3, 0]) + rng.normal(0, 0.1, (200, 5))
    ours = record_of(named(values).assign(kind=np.where(kind, "a", "b"), index=np.arange(200) % 50 + 1))
    assert "PC2 separates the rows by kind" in said(ours)
    assert roles(ours)["index"] == "unused"


def assert_typing_errors_do_not_drag(frame, columns):
    for row, name in enumerate(columns):
        typed = frame.copy()
        typed.loc[row, name] *= 10
        worst = next(each for each in record_of(typed)["outliers"] if each["number"] == row + 1)
        assert worst["causes"][0] == name
        assert frame[name].min() <= worst["expected"][0] <= frame[name].max()
        assert abs(worst["expected"][0] - frame.loc[row, name]) < 3 * frame[name].std()


def test_a_typing_error_does_not_drag_its_expected_value():
    assert_typing_errors_do_not_drag(factors(40), PLAIN.columns)


@needs_reference
def test_nor_in_any_event_of_the_decathlon():
    frame = pd.read_csv(public("decathlon.csv"))
    assert_typing_errors_do_not_drag(frame, frame.columns[1:11])


def test_digits_follow_the_spread():
    frame = PLAIN.assign(v1=(120 + 0.02 * (PLAIN["v1"] - 10)).round(3))
    frame.loc[5, "v1"] = 120.6
    assert re.search(r"v1 is 120.6, against an expected 1(19|20)\.\d{2,3}\b", said(record_of(frame)))
    latitude = 51.5 + 0.01 * (PLAIN["v1"] - 10)
    north = 111.19 * latitude - 5726.6 + np.random.default_rng(0).normal(0, 0.005, 120)
    slope, less = re.search(
        r"north ≈ ([\d.]+) × lat − ([\d,.]*\d)", said(record_of(PLAIN.iloc[:, 1:].assign(lat=latitude, north=north)))
    ).groups()
    assert (float(slope) * latitude - float(less.replace(",", "")) - north).abs().max() < 0.05 * north.std()


def test_no_drop_is_advised_for_a_spectrum_or_for_genes():
    walks = np.random.default_rng(0).normal(size=(200, 160)).cumsum(axis=1)[:, 100:]
    assert record_of(pd.DataFrame(walks, columns=[f"{900 + 2 * i} nm" for i in range(60)]))["redundancy"] == []
    assert record_of(gene_counts()[0], transpose=True)["redundancy"] == []


def test_a_drop_never_loses_a_supplementary_signal():
    rng = np.random.default_rng(0)
    fat = rng.normal(size=120)
    frame = PLAIN.assign(twin=PLAIN["v1"] + 0.1 * fat, copy=PLAIN["v2"] + rng.normal(0, 0.1, 120), fat=fat)
    ours = record_of(frame, supplementary="fat")
    assert [each["drop"] for each in ours["redundancy"]] == ["copy"]
    assert re.search(r"fat goes most with PC[78] .*though that holds only.* Keep twin", said(ours))


def test_the_leading_rows_are_those_of_the_whole_table():
    report = reportgen.build(factors(30_000))
    truth = (report.pca.scores.iloc[:, :2] ** 2).sum(axis=1).nlargest(15).index
    table = report.html.partition("rows that contribute most</")[2].partition("</table>")[0]
    assert set(map(int, re.findall(r">row (\d+)<", table))) == set(truth)
    assert "2,000 of 30,000 rows" in run("extract", report.save("r.html"), "--tables", "out").stderr


def test_counts_of_rows_add_up():
    frame = with_gaps(PLAIN, 0.01).assign(site=["a", "b", "c"] * 40)
    assert "Kept the 80 of 120 rows that meet" in said(record_of(frame, where="site!=c", drop_row=1))
    assert f"leave out {frame.isna().any(axis=1).sum()} rows dropped for gaps" in reportgen.build(frame).html


def test_unlike_shares_are_never_nearly_tied():
    table = np.linalg.qr(np.column_stack([np.ones(30), np.random.default_rng(0).normal(size=(30, 10))]))[0][:, 1:]
    frame = named(table[:, [0] * 5 + [1] * 3] + 0.3 * table[:, 2:])
    assert "cannot be told apart in 30 rows" in said(record_of(frame))


def test_the_steps_start_from_the_filled_values():
    frame = with_gaps(PLAIN, 0.1)
    table = reportgen.build(frame).html.partition("First rows, as analysed")[2].partition("</table>")[0]
    shown = list(map(float, re.findall(r'data-value="([^"]+)"', table)))
    assert frame[:5].isna().any(axis=None)
    assert shown == pytest.approx(reportgen.prepare(frame)[:5].to_numpy().ravel(), rel=1e-5)


@pytest.mark.parametrize("change", [lambda line: line + ",", lambda line: line.replace("pipe 3", 'pipe 3"')])
def test_printed_code_does_not_trust_other_readers_with_an_odd_file(change):
    head, *lines = PLAIN.assign(part=[f"pipe {i}" for i in range(120)]).to_csv(index=False).splitlines()
    assert "pd.read_csv" in reportgen.build(saved([head, *lines])).html
    assert "pd.read_csv" not in reportgen.build(saved([head, *map(change, lines)])).html
