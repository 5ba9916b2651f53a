"""How far the components would move in another sample of rows."""

import numpy as np

from reportgen.analysis.context import Analysis
from reportgen.analysis.fitting import Fit
from reportgen.arrays import Floats, Ints
from reportgen.model.components import SHOWN_COMPONENTS, Components
from reportgen.numerics import generator, quantiles, ratio
from reportgen.results import STEADY, Stability

ROWS_PER_VARIABLE = 10
MOST_RESAMPLED = 400  # variables
_EXACT_VARIABLES = 30
_MOST_LEFT_OUT = 200
_TIE = 5.99  # the 95th percentile of chi-square with two degrees of freedom
_CLOSE = 1.25  # the ratio of two eigenvalues


def assess(analysis: Analysis) -> Stability:
    fit, pca, shown, options = analysis.fit, analysis.results.pca, analysis.results.shown, analysis.results.options
    count, width = min(pca.components, SHOWN_COMPONENTS), len(pca.center)
    reasons = {
        "filled": analysis.prepared.filled_cells > 0,
        "few rows": pca.rows < ROWS_PER_VARIABLE * width,
        "many variables": width > MOST_RESAMPLED,
    }
    withheld = next((reason for reason, applies in reasons.items() if applies), None)
    if withheld:
        values, cosines = _leave_one_out(fit, count)
        ends, spans, steadiness = np.array([values.min(axis=0), values.max(axis=0)]).T, None, cosines.min(axis=0)
    else:
        values, loadings, cosines = _bootstrap(fit, count, shown, options.scale, options.seed)
        # Percentiles of a variance run a little narrow in small samples; this is Hesterberg's widening, to first order.
        tail = 0.025 * (1 - min(8 / pca.rows, 0.5))
        ends, steadiness = quantiles(values, [tail, 1 - tail]).T, quantiles(cosines, [0.05])[0]
        spans = quantiles(loadings.reshape(len(values), -1), [tail, 1 - tail]).T.reshape(len(shown), count, 2)
    ties = _ties(pca, fit.retention.noise.above, steadiness)
    return Stability(analysis.shown_names, withheld, len(values), steadiness, ends, spans, ties)


def _ties(pca: Components, above_noise: int, steadiness: Floats) -> list[list[int]]:
    """Anderson's test of equal eigenvalues, for neighbours on the same side of the noise line."""
    count = len(steadiness)
    values = pca.eigenvalues[: count + 1]
    evidence = (pca.rows - 1) * np.log((values[:-1] + values[1:]) ** 2 / (4 * values[:-1] * values[1:]))
    tied = evidence < _TIE
    if len(pca.center) > pca.rows:
        # Among 24 samples the test would tie eigenvalues that differ nearly threefold, so ask for more.
        shaky = np.append(steadiness, 1)[: len(values)] < STEADY
        tied &= (values[:-1] < _CLOSE * values[1:]) | (shaky[:-1] & shaky[1:])
    runs = [[0]]
    for component, is_tied in enumerate(tied.tolist(), 1):
        if is_tied and component != above_noise:
            runs[-1].append(component)
        elif component < count:
            runs.append([component])
    return runs


def _bootstrap(fit: Fit, count: int, shown: Ints, scaled: bool, seed: int) -> tuple[Floats, Floats, Floats]:
    """Resample the sums of up to 200 random bundles of rows, so that a draw costs the same for any number of rows."""
    pca, draws = fit.model.pca, generator(seed, "bootstrap")
    standard = pca.standardise(fit.rows.filled)
    rows, width = standard.shape
    bundles = np.array_split(draws.permutation(rows), min(rows, 200 if width <= 150 else 80))
    total = 1000 if width <= 12 else 400 if width <= _EXACT_VARIABLES else 200
    padded = np.column_stack([standard, np.ones(rows)])
    sums = np.array([(part := padded[bundle]).T @ part for bundle in bundles]).reshape(len(bundles), -1)
    own = _covariances(sums.sum(axis=0, keepdims=True), width)
    # When the rows are a sample, shrink its swings to the whole table's size and lay them on the table's matrix.
    full = own[0] if fit.covariance is None else fit.covariance / np.outer(pca.scale, pca.scale)
    results = []
    for batch in np.array_split(range(total), 1 + total * width**2 // 2_000_000):
        weights = draws.multinomial(len(bundles), np.full(len(bundles), 1 / len(bundles)), len(batch))
        matrices = full + (_covariances(weights @ sums, width) - own) * np.sqrt(rows / pca.rows)
        if scaled:
            size = ratio(1, np.sqrt(np.maximum(np.diagonal(matrices, axis1=1, axis2=2), 0)), 0)
            matrices *= size[:, :, None] * size[:, None, :]
        values, vectors, cosines = _aligned(*_eigen(matrices, pca.eigenvectors), pca.eigenvectors[:, :count])
        results.append((values, vectors[:, shown] * np.sqrt(values)[:, None, :], cosines))
    values, loadings, cosines = (np.concatenate(part) for part in zip(*results, strict=True))
    return values, loadings, cosines


def _covariances(sums: Floats, width: int) -> Floats:
    square = sums.reshape(-1, width + 1, width + 1)
    rows, totals = square[:, -1:, -1:], square[:, :-1, -1:]
    return np.asarray((square[:, :-1, :-1] - totals * totals.mT / rows) / (rows - 1))


def _eigen(matrices: Floats, near: Floats) -> tuple[Floats, Floats]:
    """Largest first. Large matrices are solved within the span of the known vectors and their images."""
    if len(near) <= _EXACT_VARIABLES:
        values, vectors = np.linalg.eigh(matrices)
    else:
        known = np.broadcast_to(near, (len(matrices), *near.shape))
        basis = np.linalg.qr(np.concatenate([known, matrices @ near], axis=2))[0]
        values, within = np.linalg.eigh(basis.mT @ matrices @ basis)
        vectors = basis @ within
    return np.maximum(values[:, ::-1], 0), vectors[:, :, ::-1]


def _aligned(values: Floats, vectors: Floats, reference: Floats) -> tuple[Floats, Floats, Floats]:
    """Give each reference component, in turn, the closest refitted one that is still free, turned to agree."""
    cosines = reference.T @ vectors
    size, draw = np.abs(cosines), np.arange(len(values))
    picks = np.empty((len(values), reference.shape[1]), np.int64)
    for component in range(reference.shape[1]):
        picks[:, component] = size[:, component].argmax(axis=1)
        size[draw, :, picks[:, component]] = -1
    matched = np.take_along_axis(cosines, picks[:, :, None], 2)[:, :, 0]
    turned = np.take_along_axis(vectors, picks[:, None, :], 2) * np.where(matched < 0, -1, 1)[:, None, :]
    return np.take_along_axis(values, picks, 1), turned, np.abs(matched)


def _leave_one_out(fit: Fit, count: int) -> tuple[Floats, Floats]:
    """Take each row's own product out of the covariance of the scores, with the scaling held fixed."""
    pca, rows = fit.deep, fit.deep.rows
    scores = fit.scores
    rest = np.sqrt(np.maximum(fit.distance - (scores**2).sum(axis=1), 0))
    eigenvalues = pca.eigenvalues[: pca.components]
    # Only rows far out can move a component, so a long table leaves out just those.
    farthest = np.argsort(-pca.t2(scores[:, :count]))[:_MOST_LEFT_OUT]
    # One more axis stands for whatever of the row lies beyond the components at hand.
    beyond = pca.eigenvalues[pca.components :]
    diagonal = np.append(eigenvalues, beyond.mean() if len(beyond) else 0)
    own = np.column_stack([scores, rest])[farthest]
    matrices = (np.diag(diagonal) * (rows - 1) - own[:, :, None] * own[:, None, :] * rows / (rows - 1)) / (rows - 2)
    values, vectors = np.linalg.eigh(matrices)
    axes = np.eye(len(diagonal))[:, :count]
    values, _, cosines = _aligned(np.maximum(values[:, ::-1], 0), vectors[:, :, ::-1], axes)
    return values, cosines
