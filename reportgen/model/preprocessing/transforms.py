"""Transforms of one variable, and the search for their powers."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from reportgen.arrays import Floats, Mask
from reportgen.numerics import spaced

POWER_LIMIT = 10.0
_GRID_ROWS = 2000


@dataclass(frozen=True)
class Transform:
    kind: str
    power: float | None = None
    # Values are divided by this first. It is 1 unless the power would round them all to one number.
    pivot: float = 1.0

    def entry(self) -> dict[str, Any]:
        """As the record has it."""
        return {"kind": self.kind, "lambda": self.power} | ({} if self.pivot == 1 else {"pivot": self.pivot})

    def outside(self, values: Floats) -> Mask:
        if self.kind == "yeojohnson":
            return np.zeros(values.shape, bool)
        return values < 0 if self.kind == "sqrt" else values <= (-1 if self.kind == "log1p" else 0)

    def apply(self, values: Floats) -> Floats:
        if self.power is None:
            return np.asarray({"log": np.log, "log1p": np.log1p, "sqrt": np.sqrt}[self.kind](values))
        if self.kind == "boxcox":
            return _bend(np.log(values / self.pivot), self.power)
        size = np.log1p(np.abs(values))
        above = _bend(np.where(values >= 0, size - np.log(self.pivot), 0), self.power)
        return np.where(values >= 0, above, -_bend(np.where(values >= 0, 0, size), 2 - self.power))

    def invert(self, value: float) -> float:
        """The value in its own units, or NaN if the transform gives no such value."""
        with np.errstate(all="ignore"):
            if self.power is None:
                return float({"log": np.exp(value), "log1p": np.expm1(value), "sqrt": max(value, 0) ** 2}[self.kind])
            if self.kind == "boxcox":
                return float(self.pivot * np.exp(_unbend(value, self.power)))
            if value >= 0 or self.pivot != 1:
                return float(np.expm1(_unbend(value, self.power) + np.log(self.pivot)))
            return float(-np.expm1(_unbend(-value, 2 - self.power)))


def _bend(logs: Floats, power: float) -> Floats:
    return logs if power == 0 else np.expm1(power * logs) / power


def _unbend(value: float, power: float) -> float:
    return value if power == 0 else float(np.log1p(power * value) / power)


def _power_limit(logs: Floats) -> float:
    # Past this a power's square would overflow.
    return min(POWER_LIMIT, 100 / float(np.ptp(logs) + 1e-9))


def _box_cox_misfit(centred_logs: Floats, powers: Floats) -> Floats:
    """Minus the profile log-likelihood, but for constants. Centred logs make the Jacobian vanish."""
    powers = np.where(np.abs(powers) < 1e-12, 1e-12, powers)[:, None]
    return np.asarray(np.log((np.expm1(powers * centred_logs) / powers).var(axis=1) + 1e-300))


def _with_pivot(kind: str, power: float, logs: Floats) -> Transform:
    centre = float(logs.mean())
    return Transform(kind, power, float(np.exp(centre)) if not -8 < power * centre < 60 else 1.0)


def rounded_box_cox(values: Floats) -> Transform:
    """The best power to two decimals, for display. A table of likelihoods spares loading an optimiser."""
    logs = np.log(values[~np.isnan(values)])
    centred = logs[spaced(len(logs), _GRID_ROWS)]
    centred = centred - centred.mean()
    power, limit = 0.0, _power_limit(logs)
    for step in (1, 0.1, 0.01):
        powers = np.clip(power + step * np.arange(-10, 11), -limit, limit)
        power = round(float(powers[_box_cox_misfit(centred, powers).argmin()]), 2)
    return _with_pivot("boxcox", power + 0.0, logs)


def fit_transform(kind: str, values: Floats) -> Transform:
    """The transform of this kind, with its maximum-likelihood power if it has one."""
    values = values[~np.isnan(values)]
    if kind not in ("boxcox", "yeojohnson"):
        return Transform(kind)
    if len(values) < 2 or np.ptp(values) == 0:
        return Transform(kind, 1.0)
    from scipy.optimize import minimize_scalar

    one_sided = kind == "boxcox" or values.min() >= 0
    logs = np.log(values) if kind == "boxcox" else np.sign(values) * np.log1p(np.abs(values))

    def misfit(power: float) -> float:
        if one_sided:
            return float(_box_cox_misfit(logs - logs.mean(), np.array([power]))[0])
        return float(np.log(Transform(kind, power).apply(values).var() + 1e-300) - 2 * power * logs.mean())

    limit = _power_limit(logs if one_sided else np.append(logs, 0))
    power = float(minimize_scalar(misfit, bounds=(-limit, limit), method="bounded", options={"xatol": 1e-8}).x)
    return _with_pivot(kind, power, logs) if one_sided else Transform(kind, power)
