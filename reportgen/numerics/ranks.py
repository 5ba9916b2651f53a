"""Ranks, with ties sharing their mean, and Spearman's correlation."""

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.numerics.moments import Pairs, ratio
from reportgen.numerics.sampling import spaced

# With gaps every pair is ranked anew, which costs rows x columns².
_PAIRWISE_CELLS = 10_000_000


def _ties(values: Floats) -> tuple[Ints, Ints, Ints]:
    """For each row of `values`: its sorting order, and where each sorted value's run of ties starts and stops."""
    order = np.argsort(values, axis=1)
    ordered = np.take_along_axis(values, order, 1)
    place = np.arange(values.shape[1])
    changes = np.ones((len(values), len(place) + 1), bool)
    changes[:, 1:-1] = ordered[:, 1:] != ordered[:, :-1]
    start = np.maximum.accumulate(np.where(changes[:, :-1], place, 0), axis=1)
    stop = np.minimum.accumulate(np.where(changes[:, 1:], place + 1, len(place))[:, ::-1], axis=1)[:, ::-1]
    return order, start, stop


def ranked(values: Floats) -> Floats:
    order, start, stop = _ties(np.ascontiguousarray(values.T))
    ranks = np.empty(order.shape)
    np.put_along_axis(ranks, order, (start + stop + 1) / 2, 1)
    return np.where(np.isnan(values), np.nan, ranks.T)


def spearman(values: Floats) -> tuple[Floats, int]:
    """The matrix, each pair ranked within the rows that have both, and how many rows were used."""
    if not np.isnan(values).any():
        return Pairs.of(ranked(values)).correlation, len(values)
    width = values.shape[1]
    values = values[spaced(len(values), _PAIRWISE_CELLS // width**2)]
    present = ~np.isnan(values)
    counts = present.T.astype(np.float64) @ present
    # ranks[i, :, j] holds column i's centred ranks among the rows that also have column j.
    ranks = np.zeros((width, len(values), width), np.float32)
    for column, (order, start, stop) in enumerate(zip(*_ties(np.ascontiguousarray(values.T)), strict=True)):
        both = present[order] & present[order, column, None]
        before = np.vstack([np.zeros(width), both.cumsum(axis=0)])
        ranks[column, order] = both * (before[start] + before[stop] - counts[column]) / 2
    size = np.sqrt(np.einsum("inj,inj->ij", ranks, ranks, dtype=np.float64))
    result = ratio(np.einsum("inj,jni->ij", ranks, ranks, dtype=np.float64), size * size.T * (counts > 2))
    np.fill_diagonal(result, 1)
    return result, len(values)
