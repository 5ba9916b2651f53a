"""What papers ask for: KMO, Bartlett's test, variance inflation, and the varimax rotation."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import chdtrc

from reportgen.analysis.fitting import Fit
from reportgen.arrays import Floats
from reportgen.model.components import oriented
from reportgen.numerics.moments import ratio


@dataclass(frozen=True)
class Adequacy:
    kmo: float
    kmo_by_variable: Floats
    chi_square: float
    freedom: int
    p_value: float
    vif: Floats


def adequacy(fit: Fit, has_filled: bool) -> Adequacy | str:
    """The figures, or why they do not apply."""
    pca = fit.model.pca
    rows, width = pca.rows, len(pca.center)
    if fit.covariance is None or fit.pairs is None or rows <= width:
        return "they need more rows than variables"
    if pca.rank < width:
        return "some variables are exact combinations of others, so the correlation matrix has no inverse"
    size = np.sqrt(np.diag(fit.covariance))
    matrix = fit.covariance / np.outer(size, size)
    if has_filled:
        # Filled cells would flatter all three, so use the pairwise matrix and its typical count.
        matrix, rows = np.nan_to_num(fit.pairs.correlation), int(np.median(fit.pairs.count))
    try:
        root = np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return "with these gaps the pairwise correlations do not form a valid correlation matrix"
    inverse = np.linalg.inv(matrix)
    vif = np.diag(inverse).copy()
    plain = (matrix**2).sum(axis=0) - 1
    partial = (inverse**2 / np.outer(vif, vif)).sum(axis=0) - 1
    chi_square = max(-(rows - 1 - (2 * width + 5) / 6) * 2 * float(np.log(np.diag(root)).sum()), 0)
    freedom = width * (width - 1) // 2
    kmo = float(ratio(plain.sum(), (plain + partial).sum(), 0.5))
    return Adequacy(
        kmo, ratio(plain, plain + partial, 0.5), chi_square, freedom, float(chdtrc(freedom, chi_square)), vif
    )


def varimax(loadings: Floats, names: list[str]) -> Floats:
    """With Kaiser's normalisation, turning each pair of columns to its exact best angle until none moves."""
    length = np.linalg.norm(loadings, axis=1, keepdims=True)
    unit = ratio(loadings, length, 0)
    for _ in range(200):
        largest = 0.0
        for first, second in combinations(range(unit.shape[1]), 2):
            plane = unit[:, first] + 1j * unit[:, second]
            angle = float(np.angle((plane**4).sum() - (plane**2).sum() ** 2 / len(plane))) / 4
            plane *= np.exp(-1j * angle)
            unit[:, first], unit[:, second] = plane.real, plane.imag
            largest = max(largest, abs(angle))
        if largest < 1e-10:
            break
    rotated = unit * length
    return oriented(rotated[:, np.argsort(-(rotated**2).sum(axis=0), kind="stable")], names)
