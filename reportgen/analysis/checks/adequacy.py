"""What papers ask for: KMO, Bartlett's test and variance inflation."""

import numpy as np
from scipy.special import chdtrc

from reportgen.analysis.context import Analysis
from reportgen.numerics import ratio
from reportgen.results import Adequacy


def adequacy(analysis: Analysis) -> Adequacy:
    fit, pca = analysis.fit, analysis.results.pca
    rows, width = pca.rows, len(pca.center)
    if fit.covariance is None or fit.pairs is None or rows <= width:
        return Adequacy("they need more rows than variables")
    if pca.rank < width:
        return Adequacy("some variables are exact combinations of others, so the correlation matrix has no inverse")
    size = np.sqrt(np.diag(fit.covariance))
    matrix = fit.covariance / np.outer(size, size)
    if analysis.prepared.filled_cells:
        # Filled cells would flatter all three, so use the pairwise matrix and its typical count.
        matrix, rows = np.nan_to_num(fit.pairs.correlation), int(np.median(fit.pairs.count))
    try:
        root = np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return Adequacy("with these gaps the pairwise correlations do not form a valid correlation matrix")
    inverse = np.linalg.inv(matrix)
    vif = np.diag(inverse).copy()
    plain = (matrix**2).sum(axis=0) - 1
    partial = (inverse**2 / np.outer(vif, vif)).sum(axis=0) - 1
    chi_square = max(-(rows - 1 - (2 * width + 5) / 6) * 2 * float(np.log(np.diag(root)).sum()), 0)
    freedom = width * (width - 1) // 2
    kmo = float(ratio(plain.sum(), (plain + partial).sum(), 0.5))
    bartlett = {"chi_square": chi_square, "df": freedom, "p_value": float(chdtrc(freedom, chi_square))}
    return Adequacy(None, kmo, ratio(plain, plain + partial, 0.5), bartlett, vif)
