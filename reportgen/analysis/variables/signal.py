"""The redundant variables that must stay, as the little that they add carries a component or an outcome."""

import numpy as np
from scipy.special import fdtrc

from reportgen.analysis.context import Analysis
from reportgen.arrays import Floats, Ints
from reportgen.model.components import SHOWN_COMPONENTS
from reportgen.numerics import Pairs

_LOSS, _COMPONENT_LOSS = 0.02, 0.2  # of R²
_MOST_VARIABLES = 500
_CHANCE = 0.01
_MOST_OUTCOMES = 20
_SPARE_ROWS = 5


def holding_signal(analysis: Analysis, pool: Ints, drops: list[int]) -> dict[int, str]:
    """Each one, with what needs it. `pool` is the variables that were searched."""
    rows, spared = analysis.fit.rows, dict[int, str]()
    supplementary = analysis.profile.sample.supplementary[rows.used].T[:_MOST_OUTCOMES]
    outcomes = [(name, each, _LOSS) for name, each in zip(analysis.data.supplementary, supplementary, strict=False)]
    for index in range(1, min(analysis.results.retention.kept, SHOWN_COMPONENTS)):
        outcomes.append((analysis.results.pca.name(index), analysis.fit.scores[:, index], _COMPONENT_LOSS))
    for name, outcome, allowed in outcomes if drops and len(pool) <= _MOST_VARIABLES else []:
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
        while places and (loss := left[-1, -1] - least) > allowed:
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
