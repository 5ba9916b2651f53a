"""Test each component given those before it, which a large first component cannot hide.

As in Achim's next eigenvalue sufficiency test, the null for component k + 1 is a model of k factors and each
variable's own noise. As in Dobriban and Owen's deflated parallel analysis, the largest eigenvalue that this null
leaves comes from random matrix theory, so nothing is drawn and the cost does not grow with the rows.
"""

from dataclasses import replace

import numpy as np

from reportgen.arrays import Floats
from reportgen.model.components import SHOWN_COMPONENTS, Components
from reportgen.model.retention.noise import Noise

_TRACY_WIDOM_95 = 0.98
_MOST_FITTED = 80  # variables; among more, principal components are as good as factors
_FITTING_STEPS = 40
_SETTLED = 0.002  # the share by which a step may still move a variable's noise
_LEAST_NOISE = 1e-8


def given_earlier(horn: Noise, pca: Components) -> Noise:
    """Horn's line as far as it is passed, and then each next test up to the first that fails."""
    start, width = horn.above, len(pca.center)
    line = horn.line[:start].tolist()
    for count in range(start, max(start + 1, SHOWN_COMPONENTS)) if start else ():
        # With as many parameters as correlations, the factors would fit anything.
        if count >= min(len(horn.observed), pca.rows - 2, pca.components) or (width - count) ** 2 <= width + count:
            break
        if horn.matrix is not None and width <= _MOST_FITTED:
            rest = _beyond_factors(horn.matrix, count)
        else:
            # Gaps left empty mimic a component, and gaps filled inflate one, so it must pass in both forms.
            lead = min(each[count] / each[count:].sum() for each in (horn.observed, pca.eigenvalues))
            rest = _beyond_components(pca, count, float(horn.observed[count] / lead))
        line.append(min(_largest_by_chance(rest, pca.rows - 1, count), float(horn.line[count])))
        if horn.observed[count] <= line[-1]:
            break
    found = replace(horn, line=np.array(line), close=False, sequential=True)
    return found if found.above > start else replace(found, line=np.array(line or horn.line), close=horn.close)


def _beyond_factors(matrix: Floats, count: int) -> Floats:
    """The later eigenvalues of the best model of `count` factors, by principal axes."""
    size = np.sqrt(np.diag(matrix))
    reduced, own = matrix / np.outer(size, size), np.zeros(len(matrix))
    for _ in range(_FITTING_STEPS):
        values, vectors = np.linalg.eigh(reduced - np.diag(own))
        loadings = vectors[:, -count:] * np.sqrt(np.maximum(values[-count:], 0))
        before, own = own, np.maximum(1 - (loadings**2).sum(axis=1), _LEAST_NOISE)
        if (np.abs(own - before) <= _SETTLED * own).all():
            break
    model = (loadings @ loadings.T + np.diag(own)) * np.outer(size, size)
    return np.asarray(np.linalg.eigvalsh(model)[:-count])


def _beyond_components(pca: Components, count: int, total: float) -> Floats:
    """What the first components leave of each variable's variance, scaled to sum to `total`."""
    own = np.maximum(pca.variances - (pca.loadings[:, :count] ** 2).sum(axis=1), _LEAST_NOISE * pca.variances)
    return np.asarray(own * total / own.sum() * (pca.rows - 1) / (pca.rows - 1 - count))


def _largest_by_chance(variances: Floats, freedom: int, used: int) -> float:
    """The 95th percentile of the largest sample eigenvalue: the Marchenko-Pastur edge, and El Karoui's scale."""
    rows, top = freedom - used, float(variances.max())
    shares, low, high = variances / top, 0.0, 1.0
    for _ in range(20):
        point = (low + high) / 2
        pull = shares * point / (1 - shares * point)
        low, high = (point, high) if pull @ pull < rows else (low, point)
    edge, scale = 1 + pull.sum() / rows, (1 + pull**2 @ pull / rows) ** (1 / 3)
    return float(top / point * (edge + _TRACY_WIDOM_95 * scale * rows ** (-2 / 3)) * rows / freedom)
