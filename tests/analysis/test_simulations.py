"""Error rates over seeded simulations."""

import numpy as np
import pytest

from reportgen.results.checks import Stability
from reportgen.results.rows import Outliers
from tests.support import factors, named, noise, results_of, with_gaps


def rate(outcomes):
    return np.mean(list(outcomes))


@pytest.mark.parametrize("share", [0, 0.2])
@pytest.mark.parametrize(("rows", "columns"), [(100, 8), (20, 150)])
def test_noise_keeps_no_component(rows, columns, share):
    tables = (with_gaps(noise(rows, columns, seed), share, seed) for seed in range(40))
    assert rate(results_of(table).retention.kept == 0 for table in tables) >= 0.9


@pytest.mark.parametrize(("rows", "runs"), [(50, 60), (1000, 40), (100_000, 20)])
def test_clean_tables_flag_no_row(rows, runs):
    tables = (factors(rows, seed=seed) for seed in range(runs))
    assert rate(results_of(table)[Outliers].count == 0 for table in tables) >= 0.9


def test_three_like_factors_are_found_as_three():
    for seed in range(10):
        rng = np.random.default_rng(seed)
        table = named(np.repeat(rng.normal(size=(200, 3)), 4, axis=1) + 0.7 * rng.normal(size=(200, 12)))
        assert results_of(table).retention.kept == 3


def test_a_bad_cell_is_the_top_outlier_and_its_first_cause():
    for seed in range(12):
        table = factors(150, seed=seed)
        table.iloc[40, seed % 6] += 8
        scores = results_of(table)[Outliers]
        assert scores.count >= 1
        assert (scores.rows.numbers[0], scores.causes[0][0].variable) == (41, f"v{seed % 6 + 1}")


@pytest.mark.parametrize("rows", [80, 600])
def test_intervals_cover_true_eigenvalues(rows):
    correlation = np.eye(5)
    correlation[:3, :3], correlation[3, 4], correlation[4, 3] = 0.8, 0.5, 0.5
    np.fill_diagonal(correlation, 1)
    truth, covered = np.array([2.6, 1.5]), []
    for seed in range(100):
        table = named(np.random.default_rng(seed).multivariate_normal(np.zeros(5), correlation, rows))
        low, high = results_of(table)[Stability].eigenvalues[:2].T
        covered += list((low <= truth) & (truth <= high))
    assert 0.9 <= rate(covered) <= 0.99
