"""The redundant variables that must stay, because what little they add predicts a supplementary variable."""

import numpy as np
from scipy.special import fdtrc

from reportgen.analysis.context import Analysis
from reportgen.arrays import Floats, Ints
from reportgen.numerics import Pairs

_LOSS = 0.02  # of R²
_CHANCE = 0.01
_MOST_OUTCOMES = 20
_SPARE_ROWS = 5


def holding_signal(analysis: Analysis, pool: Ints, drops: list[int]) -> dict[int, str]:
    """Each one, with the supplementary variable that needs it. `pool` is the variables that were searched."""
    rows, spared = analysis.fit.rows, dict[int, str]()
    outcomes = analysis.profile.sample.supplementary[rows.used].T[: _MOST_OUTCOMES if drops else 0]
    for name, outcome in zip(analysis.data.supplementary, outcomes, strict=False):
        known = ~np.isnan(outcome)
        freedom, waiting = int(known.sum()) - len(pool) - 1, [drop for drop in drops if drop not in spared]
        if freedom < _SPARE_ROWS or not waiting:
            continue
        matrix = np.nan_to_num(Pairs.of(np.column_stack([rows.filled[known][:, pool], outcome[known]])).correlation)
        places = np.searchsorted(pool, waiting).tolist()
        least, left = (
            _given(matrix, np.arange(len(pool)))[-1, -1],
            _given(matrix, np.setdiff1d(range(len(pool)), places)),
        )
        while places and (loss := left[-1, -1] - least) > _LOSS:
            if fdtrc(len(places), freedom, loss / len(places) / max(least, 1e-12) * freedom) > _CHANCE:
                break
            gains = left[-1, places] ** 2 / np.maximum(np.diag(left)[places], 1e-9)
            best = places.pop(int(gains.argmax()))
            left, spared[int(pool[best])] = _given(left, np.array([best])), name
    return spared


def _given(matrix: Floats, known: Ints) -> Floats:
    """The covariances that are left once these variables are known."""
    inverse = np.linalg.pinv(matrix[np.ix_(known, known)], 1e-10, hermitian=True)
    return np.asarray(matrix - matrix[:, known] @ inverse @ matrix[known])
