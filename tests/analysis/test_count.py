"""The default count, on tables whose true count is known."""

import numpy as np
import pytest

import reportgen
from reportgen.model.retention.sequential import _largest_by_chance
from tests.support import named, needs_reference, public, record_of, results_of, said, with_gaps

SIZE_AND_SHAPE = np.array([[0.85] * 12, [0.3] * 6 + [-0.3] * 6, ([0.25] * 3 + [-0.25] * 3) * 2])


def loaded(rng, rows, loadings):
    own = rng.normal(size=(rows, loadings.shape[1])) * np.sqrt(1 - (loadings**2).sum(axis=0))
    return named(rng.normal(size=(rows, len(loadings))) @ loadings + own)


def correlated(rng, rows, count, each, r):
    blocks = np.repeat(np.eye(count), each, axis=1) * np.sqrt(1 - r)
    return loaded(rng, rows, 0.7 * np.vstack([np.full(count * each, np.sqrt(r)), blocks]))


def wide(rng, small):
    return loaded(rng, 40, np.vstack([rng.uniform(0.6, 0.9, 1500), rng.choice([-1, 1], (2, 1500)) * small]))


TABLES = {
    "three correlated": (3, lambda rng: correlated(rng, 300, 3, 4, 0.6)),
    "three correlated, with gaps": (3, lambda rng: with_gaps(correlated(rng, 300, 3, 4, 0.6), 0.1)),
    "four correlated": (4, lambda rng: correlated(rng, 500, 4, 5, 0.7)),
    "size and shape": (3, lambda rng: loaded(rng, 300, SIZE_AND_SHAPE)),
    "size and shape, long": (3, lambda rng: loaded(rng, 5000, SIZE_AND_SHAPE)),
    "one uneven": (1, lambda rng: loaded(rng, 2000, np.array([[0.95, 0.9, 0.9, 0.8, 0.5, 0.2]]))),
    "wide": (3, lambda rng: wide(rng, np.array([[0.2], [0.15]]))),
    "wide, one alone": (1, lambda rng: wide(rng, 0)),
}


@pytest.mark.parametrize("name", TABLES)
def test_the_count_is_the_true_one(name):
    count, make = TABLES[name]
    assert sum(results_of(make(np.random.default_rng(seed))).retention.kept == count for seed in range(10)) >= 9


def test_tiny_effects_are_real_but_not_kept():
    rng = np.random.default_rng(0)
    loadings = np.vstack([0.7 * np.repeat(np.eye(5), 6, axis=1), rng.normal(0, 0.05, (15, 30))])
    ours = record_of(loaded(rng, 200_000, loadings))
    assert ours["pca"]["kept"] == 5
    assert "PC6 is above noise too" in said(ours)


@pytest.mark.parametrize(("rows", "variances"), [(200, np.ones(12)), (40, np.linspace(0.1, 1, 300))])
def test_the_line_is_near_a_simulated_percentile(rows, variances):
    draws = np.random.default_rng(0).normal(size=(400, rows, len(variances))) * np.sqrt(variances / rows)
    percentile = np.quantile(np.linalg.norm(draws, 2, axis=(1, 2)) ** 2, 0.95)
    assert 0.99 < _largest_by_chance(variances, rows, 0) / percentile < 1.04


@pytest.mark.parametrize(("rule", "kept"), [("auto", 3), ("parallel", 1)])
def test_the_scree_line_and_the_words_follow_the_rule(rule, kept):
    report = reportgen.build(loaded(np.random.default_rng(0), 300, SIZE_AND_SHAPE), components=rule)
    data = report.charts["scree"].to_dict()["datasets"]
    assert sum(bar["y"] > line["y"] for bar, line in zip(data["bars"], data["noise"], strict=False)) == kept
    assert (
        ("the line allows for" in report.html) == ("Three components stand" in report.findings[0]) == (rule == "auto")
    )


@needs_reference
def test_public_tables():
    assert record_of(public("bfi.csv.gz"), column="[ACENO][1-5]")["pca"]["kept"] in (5, 6)
    assert record_of(public("irates.csv"))["pca"]["kept"] == 3
