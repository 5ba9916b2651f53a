"""Parallel analysis: the eigenvalues that unrelated variables would give in a table like this one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from reportgen.arrays import Floats, Mask
from reportgen.numerics import Pairs, Spread, generator, quantiles, ratio

PERCENTILE = 95
_STANDARD_ERRORS = 2
_PERMUTED_CELLS = 60_000
_DENSE_CELLS = 5000
_MOST_WEIGHTED = 300


@dataclass(frozen=True)
class Noise:
    observed: Floats  # the eigenvalues under test, which never include filled cells
    line: Floats  # what chance exceeds in 5% of tables, for as many as were tested
    close: bool  # a slightly stricter or looser line would change the count
    method: str  # "permutation" or "wishart"
    draws: int
    matrix: Floats | None  # whose eigenvalues are observed, unless the table is wide
    sequential: bool = False  # the line allows for the earlier components

    @property
    def above(self) -> int:
        return leading_run(self.observed[: len(self.line)] > self.line)


def leading_run(passes: Mask) -> int:
    return int(np.append(passes, False).argmin())


def measure_noise(
    eigenvalues: Floats, spread: Spread, rows: int, scaled: bool, values: Floats | None, pairs: Pairs | None, seed: int
) -> Noise:
    """`values` are the unfilled rows if all are at hand; `pairs` cover every variable, unless the table is wide."""
    draws, width = generator(seed, "noise"), len(spread.count)
    gaps = bool((spread.count < rows).any())
    deviation = np.ones(width) if scaled else spread.deviation
    method, observed, matrix = "wishart", eigenvalues, None
    if pairs is not None:
        own = np.sqrt(np.diag(pairs.count))
        overlap, weight = ratio(pairs.count, np.outer(own, own), 0), np.outer(deviation, deviation)
        matrix = np.nan_to_num(pairs.correlation) * overlap * weight
    if values is not None and (gaps or not scaled) and (pairs is None or values.size <= _PERMUTED_CELLS):
        # Unit columns with zeros in the gaps: each pair's product is its correlation, shrunk by its lack of rows.
        unit = np.nan_to_num(values - spread.centre) * (deviation / np.sqrt(spread.squares))
        # Among columns of one size, single precision is plenty for a percentile, and twice as fast.
        precision = np.float32 if scaled and values.size > _PERMUTED_CELLS else np.float64
        method, null = "permutation", _permuted(unit.astype(precision), np.isnan(values), draws)
        observed = _gram_eigenvalues(unit) if gaps else observed
    elif matrix is None or (scaled and not gaps):
        null = _unrelated(rows, width, None, draws)
    else:
        if gaps:
            observed = _eigenvalues(matrix)
            widening = np.sqrt(rows * overlap / np.outer(own, own))
            np.fill_diagonal(widening, 1)
            weight *= widening
        if gaps and scaled and width > _MOST_WEIGHTED:
            # Too large to simulate pair by pair: take a table with as few rows as the noisiest variable has in effect.
            null = _unrelated(max(round(rows / (weight**2).mean(axis=0).max()), 3), width, None, draws)
        else:
            null = _unrelated(rows, width, weight, draws)
    count = min(len(eigenvalues), null.shape[1])
    observed = observed[:count]
    loose, lenient, line, strict = _bounds(null[:, :count], [0.5, 0.85, PERCENTILE / 100, 0.995]) * (1 + 1e-12)
    # Horn's own rule used the middle of the null. Half of all noise passes that, so the first component needs more.
    loose[0] = lenient[0]
    close = leading_run(observed > loose) != leading_run(observed > strict)
    return Noise(observed, line, close, method, len(null), matrix)


def _bounds(null: Floats, levels: list[float]) -> Floats:
    """One seed's draws serve every table of a shape, so bad luck in them never averages out. Err on the safe side."""
    shares, count = np.array(levels), len(null)
    safe = np.minimum(shares + _STANDARD_ERRORS * np.sqrt(shares * (1 - shares) / count) * (shares > 0.9), 1)
    # With few draws, a normal prediction bound reaches where no percentile can.
    reach = stdtrit(count - 1, shares) * np.sqrt(1 + 1 / count)
    predicted = null.mean(axis=0) + np.outer(reach, null.std(axis=0, ddof=1))
    return np.asarray(np.maximum(quantiles(null, safe.tolist()), predicted))


def _draws(cost: float) -> int:
    """Many where they are cheap. Large tables need few, as their null eigenvalues barely vary."""
    return next((count for count in (1000, 500, 200, 100, 50, 20) if count * cost <= 1), 10 if cost < 3 else 5)


def _gram_eigenvalues(unit: Floats) -> Floats:
    rows, width = unit.shape[-2:]
    return _eigenvalues(unit.mT @ unit if width <= rows else unit @ unit.mT)


def _eigenvalues(matrices: Floats) -> Floats:
    return np.asarray(np.linalg.eigvalsh(matrices)[..., ::-1], np.float64)


def _permuted(unit: NDArray[Any], gaps: Mask, draws: np.random.Generator) -> Floats:
    """Shuffle each column among its own filled cells, so that the pattern of gaps stays."""
    columns, present = np.ascontiguousarray(np.where(gaps, np.nan, unit).T), ~gaps.T
    complete, spectra = bool(present.all()), []
    for _ in range(_draws((unit.size + 2000) / 4e6)):
        shuffled = mixed = draws.permuted(columns, axis=1)
        if not complete:
            shuffled = np.zeros_like(columns)
            shuffled[present] = mixed[~np.isnan(mixed)]
        spectra.append(_gram_eigenvalues(shuffled.T))
    return np.array(spectra)


def _unrelated(rows: int, width: int, weight: Floats | None, draws: np.random.Generator) -> Floats:
    """Eigenvalues of Wishart correlation matrices, at a cost that does not grow with the rows."""
    side = min(rows - 1, width)
    if weight is None and side * width > _DENSE_CELLS:
        return _tridiagonal(rows - 1, width, draws)
    count = _draws(side * width * (1 + side / 300) / 5e5)
    spectra = []
    for batch in np.array_split(range(count), min(count, 1 + count * side * width // 500_000)):
        # Bartlett's triangular factor has the cross-products of a full table of normal values.
        factor = np.triu(draws.standard_normal((len(batch), side, width)), 1)
        factor[:, range(side), range(side)] = np.sqrt(draws.chisquare(rows - 1 - np.arange(side), (len(batch), side)))
        factor /= np.linalg.norm(factor, axis=1, keepdims=True)
        spectra.append(_gram_eigenvalues(factor) if weight is None else _eigenvalues(factor.mT @ factor * weight))
    return np.concatenate(spectra)


def _tridiagonal(freedom: int, width: int, draws: np.random.Generator) -> Floats:
    """Dumitriu and Edelman's model. At this size, fixing the trace does all that standardising would."""
    from scipy.linalg import eigvalsh_tridiagonal

    side, longer = sorted((freedom, width))
    spectra = []
    for _ in range(_draws((side**2 + 500) / 1e6)):
        main, below = draws.chisquare(longer - np.arange(side)), draws.chisquare(side - np.arange(1, side))
        values = eigvalsh_tridiagonal(main + np.append(0, below), np.sqrt(main[:-1] * below), lapack_driver="sterf")
        spectra.append(values[::-1] * width / values.sum())
    return np.array(spectra)
