"""Limits for T² and Q that a whole table of clean, normal rows passes 95 times in 100."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainccinv, ndtri

from reportgen.arrays import Floats
from reportgen.model.components import Components
from reportgen.numerics import Spread

FALSE_ALARMS = 0.05
# With thousands of variables a row 5% noisier than the rest is significant, but of no interest.
_LEAST_Q = 2.0


@dataclass(frozen=True)
class Limits:
    components: int
    t2: float
    q: float | None  # None when the components leave nothing over

    def excess(self, t2: Floats, q: Floats) -> Floats:
        """How many times its limit the worse of the two is."""
        return t2 / self.t2 if self.q is None else np.maximum(t2 / self.t2, q / self.q)


def set_limits(pca: Components, kept: int, observed: Spread) -> Limits:
    rows, components = pca.rows, max(kept, 1)
    chance = FALSE_ALARMS / 2 / rows
    # Filled cells add no residual and little spread, so complete rows would look too far out beside them.
    weights = 1 - (pca.eigenvectors[:, :components] ** 2).sum(axis=1)
    seen = observed.count / rows
    ceiling = (rows - 1) ** 2 / rows
    freedom = rows - components - 1
    t2 = ceiling * (float(betainccinv(components / 2, freedom / 2, chance)) if freedom else 1 + 1e-6)
    rest = pca.eigenvalues[components:]
    if not len(rest):
        return Limits(components, t2 / float(seen.mean()), None)
    q = max(ceiling * _residual_quantile(rest, rows - 1, chance), _LEAST_Q * float(rest.sum()))
    return Limits(components, t2 / float(seen.mean()), q / float(np.average(seen, weights=weights + 1e-9)) ** 2)


def _residual_quantile(eigenvalues: Floats, dimensions: int, chance: float) -> float:
    """The upper quantile of sum(eigenvalue * u²) for u uniform on a sphere, which is a fitted row's Q but for a factor.

    A saddlepoint approximation holds far into the tail for any eigenvalues. Each tilt gives one quantile and its
    normal deviate in closed form, so the wanted one is read off that curve.
    """
    weights = np.append(eigenvalues / eigenvalues[0], 0)
    copies = np.append(np.ones(len(eigenvalues)), dimensions - len(eigenvalues))
    tilt = 1 - np.geomspace(0.98, 1e-12, 400)[:, None]
    stretch = 1 / (1 - tilt * weights)
    quantile = ((stretch * weights) @ copies / (stretch @ copies))[:, None]
    stretch *= 1 - tilt * quantile
    root = np.sqrt(np.maximum(-np.log(stretch) @ copies, 1e-12))
    slope = (tilt / (1 - tilt * quantile))[:, 0] * np.sqrt(((weights - quantile) * stretch) ** 2 @ copies / 2)
    deviate = np.maximum.accumulate(root + np.log(slope / root) / root)
    return float(eigenvalues[0] * np.interp(-ndtri(chance), deviate, quantile[:, 0]))
