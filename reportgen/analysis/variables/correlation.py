"""The correlations of the shown variables, and the order that puts related ones together."""

import numpy as np

from reportgen.analysis.context import Analysis
from reportgen.arrays import Floats
from reportgen.numerics import spearman
from reportgen.results import Correlations


def correlate(analysis: Analysis) -> Correlations:
    fit, shown = analysis.fit, analysis.results.shown
    pairs, (ranks, ranked_rows) = fit.pairs_of(shown), spearman(fit.rows.correlated[:, shown])
    order, counts = _clustered(pairs.correlation), pairs.count.astype(np.int64)
    return Correlations(analysis.shown_names, pairs.correlation, ranks, counts, ranked_rows, order, *pairs.lines)


def _clustered(correlation: Floats) -> list[int]:
    """Average linkage on |r|, turning each two clusters so that their closest ends meet."""
    signed = np.nan_to_num(correlation)
    likeness = np.abs(signed).round(9)
    np.fill_diagonal(likeness, -np.inf)
    clusters = {variable: [variable] for variable in range(len(signed))}
    while len(clusters) > 1:
        first, second = sorted(divmod(int(likeness.argmax()), len(signed)))
        left, right = clusters[first], clusters.pop(second)
        turns = [(a, b) for a in (left, left[::-1]) for b in (right, right[::-1])]
        left, right = max(turns, key=lambda turn: round(signed[turn[0][-1], turn[1][0]], 9))
        clusters[first] = left + right
        merged = (len(left) * likeness[first] + len(right) * likeness[second]) / len(clusters[first])
        likeness[first], likeness[:, first] = merged, merged
        likeness[second], likeness[:, second] = -np.inf, -np.inf
    return clusters[0]
