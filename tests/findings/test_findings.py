"""What the report says, and what it will not."""

import html
import re
import shlex
import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose

import reportgen
from reportgen import wording
from tests.support import CARS, IRIS, PENGUINS, extract, factors, gene_counts, named, noise, record_of, run, said


def test_iris():
    text = said(record_of(IRIS))
    assert "One component stands above noise and carries 73%" in text
    assert "from setosa at the low end to virginica at the high" in text
    assert "sepal_width runs against all the other variables" in text


def test_tied_components_are_a_plane():
    rng = np.random.default_rng(1)
    text = said(record_of(named(np.repeat(rng.normal(size=(300, 2)), 4, axis=1) + 0.5 * rng.normal(size=(300, 8)))))
    assert re.search(r"PC1 and PC2 .* one plane", text)
    assert "PC1 (" not in text


def test_an_unrelated_variable_is_called_so_and_named_in_no_component():
    findings = record_of(factors(200, count=1).assign(stranger=noise(200, 1, 5)))["findings"]
    assert "stranger" not in next(each["text"] for each in findings if each["kind"] == "component")
    assert "stranger" in next(each["text"] for each in findings if each["kind"] == "unrelated")


def test_few_rows_only_describe_themselves():
    assert "only describes these 6 rows" in said(record_of(factors(6, 3, 1, fuzz=0.1)))


def test_a_result_that_hangs_on_a_choice_says_so():
    frame = factors(60, 6, 1, fuzz=2.2)
    frame.iloc[:2] = 10 + np.outer([1, 1.1], [30, -30, 30, -30, 30, -30])
    ours = record_of(frame)
    assert {each["kind"]: each["verdict"] for each in ours["stability"]["checks"]}["outliers"] == "changes"
    assert "depends on a choice" in said(ours)


def test_batch_treatment_and_a_bad_sample():
    counts, sheet = gene_counts(spoiled=6)
    sheet.to_csv("sheet.csv", index=False)
    options = {"transpose": True, "metadata": "sheet.csv", "normalise": "total", "transform": "*=log1p"}
    ours = record_of(counts, top_variance=500, **options)
    assert re.search(r"batch accounts for \d+% and treatment for \d+%. PC1 separates the rows by batch", said(ours))
    assert "on PC2 by treatment" in said(ours)
    assert [each["label"] for each in ours["outliers"]] == ["S07"]
    assert "S07, which differs in many variables at once" in said(ours)


def test_a_shallow_sample_is_called_so():
    counts, _ = gene_counts()
    counts["S05"] = np.random.default_rng(0).binomial(counts["S05"], 0.02)
    ours = record_of(counts, transpose=True, normalise="total", transform="*=log1p")
    assert re.search(r"row total is far below the median in S05 \(\d%\)", said(ours))


def test_counts_with_samples_in_columns_are_told_to_turn():
    assert "add --transpose" in said(record_of(gene_counts()[0]))


def test_sparse_columns_that_agree_by_chance_are_not_redundant():
    rng = np.random.default_rng(0)
    frame = named(np.hstack([rng.normal(size=(24, 100)), rng.random((24, 400)) < 0.05]))
    assert record_of(frame)["redundancy"] == []
    flags = noise(100, 3).assign(yes=np.arange(100) % 3 == 0).astype(float)
    assert [each["drop"] for each in record_of(flags.assign(copy=flags["yes"]))["redundancy"]] == ["copy"]


def test_two_columns_get_their_line():
    frame = factors(80, 2, 1, fuzz=1)
    slope = np.polyfit(frame["v1"], frame["v2"], 1)[0]
    assert f"r = {frame['v1'].corr(frame['v2']):.2f}. Their least-squares line is v2 ≈ {slope:.3g} × v1" in said(
        record_of(frame)
    )


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (IRIS, {}),
        (PENGUINS, {"scale": False, "transform": "body_mass_g=log"}),
        (PENGUINS, {"missing": "impute", "where": "species!=Gentoo"}),
        (CARS, {"exclude": "Gears"}),
    ],
)
def test_the_printed_code_and_command_give_the_reports_numbers(source, options):
    shutil.copy(source, ".")
    report, names = reportgen.build(source, **options), {}
    exec(html.unescape(re.search(r'"language-python">(.*?)</code>', report.html, re.DOTALL)[1]), names)
    assert_allclose(names["eigenvalues"], report.pca.eigenvalues[:10], rtol=1e-8)
    assert_allclose(names["scores"], report.pca.scores, atol=1e-8)
    command = html.unescape(re.search(r"Command</dt><dd><code>(.*?)</code>", report.html)[1])
    run(*shlex.split(command)[1:], "-o", "again.html")
    assert extract("again.html")["pca"] == report.record["pca"]


def test_numbers_are_written_for_people():
    assert [wording.fixed(value) for value in (-0.001, -1234.5, np.nan)] == ["0.00", "−1,234.50", "–"]
    assert [wording.number(value) for value in (0.012345, 1234567.8, -2e-12)] == ["0.0123", "1,234,568", "−2×10⁻¹²"]
    assert [wording.percent(share) for share in (0.958, 0.9971, 0.99999, 1)] == ["96%", "99.7%", ">99.9%", "100%"]


def test_noise_has_a_grammatical_title():
    assert record_of(noise(100, 5))["figures"]["scree"] == "No component stands above noise"


def test_an_expected_value_is_one_that_could_occur():
    frame = np.exp(factors(200, 4, 1) - 10)
    frame.iloc[0] = [0.01, 0.01, 0.01, 60]
    for row in record_of(frame)["outliers"]:
        assert (np.array(row["expected"]) >= frame[row["causes"]].min()).all()


def test_whole_numbers_of_unlike_things_are_not_counts():
    frame = (factors(100, 10, 1) > 10).astype(int).assign(grams=lambda flags: 900 * flags.sum(axis=1) + np.arange(100))
    assert "row totals" not in said(record_of(frame))


def test_shares_of_a_whole_are_redundant_but_no_total():
    parts = factors(100, 4, 1)
    ours = record_of(parts.assign(rest=100 - parts.sum(axis=1), other=noise(100, 1, 5)))
    assert len(ours["redundancy"]) == 1
    assert "total" not in said(ours)
