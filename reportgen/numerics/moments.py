"""Sums that can be taken block by block and merged."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.arrays import Floats, Ints, Mask


def ratio(top: Floats | Ints | float, bottom: Floats | Ints | float, otherwise: float = np.nan) -> Floats:
    """`top / bottom`, and `otherwise` where the bottom is not positive."""
    result = np.full(np.broadcast_shapes(np.shape(top), np.shape(bottom)), otherwise, np.float64)
    np.divide(top, bottom, out=result, where=np.greater(bottom, 0))
    return result


@dataclass(frozen=True)
class Spread:
    """Each column on its own, over the cells that it has."""

    count: Ints
    centre: Floats  # the mean, or 0 with no cells
    squares: Floats  # about the mean
    low: Floats
    high: Floats

    @classmethod
    def of(cls, values: Floats) -> "Spread":
        count = np.full(values.shape[1], len(values))
        sums = values.sum(axis=0)
        gaps = np.isnan(values) if np.isnan(sums).any() else None
        if gaps is not None:
            count, sums = count - np.count_nonzero(gaps, axis=0), np.where(gaps, 0, values).sum(axis=0)
        centre = ratio(sums, count, 0)
        offsets = values - centre if gaps is None else np.where(gaps, 0, values - centre)
        low, high = np.fmin.reduce(values, initial=np.nan), np.fmax.reduce(values, initial=np.nan)
        return cls(count, centre, np.einsum("ij,ij->j", offsets, offsets), low, high)

    def __add__(self, other: "Spread") -> "Spread":
        count, step = self.count + other.count, other.centre - self.centre
        weight = ratio(other.count, count, 0)
        squares = self.squares + other.squares + step**2 * self.count * weight
        low, high = np.fmin(self.low, other.low), np.fmax(self.high, other.high)
        return Spread(count, self.centre + step * weight, squares, low, high)

    def __getitem__(self, columns: Ints) -> "Spread":
        return Spread(
            self.count[columns], *(part[columns] for part in (self.centre, self.squares, self.low, self.high))
        )

    @property
    def mean(self) -> Floats:
        return np.where(self.count > 0, self.centre, np.nan)

    @property
    def ends(self) -> tuple[Floats, Floats]:
        return np.nan_to_num(self.low), np.nan_to_num(self.high)

    @cached_property
    def deviation(self) -> Floats:
        return np.sqrt(ratio(self.squares, self.count - 1))

    @property
    def varies(self) -> Mask:
        # Relative, so that a real variable of size 1e-12 stays while 0.1 + 0.2 equals 0.3.
        return (self.high - self.low > 1e-14 * np.fmax(-self.low, self.high)) & (self.squares > 1e-280)


@dataclass(frozen=True)
class Moments:
    """Means and centred cross-products of complete rows, merged by Chan's update."""

    count: int
    mean: Floats
    cross: Floats

    @classmethod
    def of(cls, values: Floats) -> "Moments":
        mean = values.sum(axis=0) / max(len(values), 1)
        centred = values - mean
        return cls(len(values), mean, centred.T @ centred)

    def __add__(self, other: "Moments") -> "Moments":
        count, step = self.count + other.count, other.mean - self.mean
        weight = other.count / max(count, 1)
        cross = self.cross + other.cross + np.outer(step, step * (self.count * weight))
        return Moments(count, self.mean + step * weight, cross)

    @property
    def covariance(self) -> Floats:
        return self.cross / max(self.count - 1, 1)


@dataclass(frozen=True)
class Pairs:
    """Sums for each pair of columns over the rows that have both. At [i, j], `sums` and `squares` are of column i."""

    origin: Floats  # near each column's centre, so that the sums do not cancel
    count: Floats
    sums: Floats
    squares: Floats
    cross: Floats

    @classmethod
    def of(cls, values: Floats, origin: Floats | None = None) -> "Pairs":
        present = ~np.isnan(values)
        if origin is None and present.all():
            return cls.complete(Moments.of(values))
        origin = middle(values) if origin is None else origin
        offsets, weights = np.where(present, values - origin, 0), present.astype(np.float64)
        return cls(origin, weights.T @ weights, offsets.T @ weights, (offsets**2).T @ weights, offsets.T @ offsets)

    @classmethod
    def complete(cls, moments: Moments) -> "Pairs":
        count, sums, squares = (
            np.broadcast_to(part, moments.cross.shape)
            for part in (float(moments.count), 0.0, np.diag(moments.cross)[:, None])
        )
        return cls(moments.mean, count, sums, squares, moments.cross)

    def __add__(self, other: "Pairs") -> "Pairs":
        sums, squares = self.sums + other.sums, self.squares + other.squares
        return Pairs(self.origin, self.count + other.count, sums, squares, self.cross + other.cross)

    def __getitem__(self, columns: Ints) -> "Pairs":
        if np.array_equal(columns, np.arange(len(self.origin))):
            return self
        cells = np.ix_(columns, columns)
        return Pairs(self.origin[columns], self.count[cells], self.sums[cells], self.squares[cells], self.cross[cells])

    def _centred(self) -> tuple[Floats, Floats]:
        """Cross-products and squares about each pair's own means."""
        if not self.sums.any():
            return self.cross, self.squares
        mean = ratio(self.sums, self.count, 0)
        squares = self.squares - mean * self.sums
        return self.cross - mean * self.sums.T, np.where(squares > 1e-13 * self.squares, squares, 0)

    @cached_property
    def correlation(self) -> Floats:
        """NaN for a pair with fewer than three rows, or with no spread in them."""
        cross, squares = self._centred()
        size = np.sqrt(squares)
        result: Floats = np.clip(ratio(cross, size * size.T * (self.count > 2)), -1, 1)
        np.fill_diagonal(result, 1)
        return result

    @property
    def lines(self) -> tuple[Floats, Floats]:
        """Slopes and intercepts: at [x, y], those of the least-squares line of y on x."""
        slope = ratio(*self._centred())
        mean = self.origin[:, None] + ratio(self.sums, self.count)
        return slope, mean.T - slope * mean


def quantiles(values: Floats, shares: list[float]) -> Floats:
    """Shares x columns, by linear interpolation (R's type 7), skipping gaps."""
    if not len(values):
        return np.full((len(shares), values.shape[1]), np.nan)
    ordered = np.sort(values, axis=0)
    place = np.outer(shares, np.maximum(np.count_nonzero(~np.isnan(values), axis=0) - 1, 0))
    below, above = (np.take_along_axis(ordered, end(place).astype(np.int64), 0) for end in (np.floor, np.ceil))
    return np.asarray(below + (above - below) * (place % 1))


def middle(values: Floats) -> Floats:
    return np.asarray(np.nan_to_num(quantiles(values[:: max(1, len(values) // 500)], [0.5])[0]))


def skewness(values: Floats) -> Floats:
    spread = Spread.of(values)
    standard = np.nan_to_num(ratio(values - spread.centre, spread.deviation, 0))
    return ratio((standard * standard * standard).sum(axis=0), spread.count, 0)


def histogram(values: Floats, low: Floats, high: Floats, bins: int) -> Ints:
    """Columns x bins, with one more bin at each end for what is out of range."""
    place = np.where(values == high, bins - 1, np.floor((values - low) / (high - low) * bins).clip(-1, bins)) + 1
    cells = (place + np.arange(len(low)) * (bins + 2)).ravel()
    return np.bincount(cells[~np.isnan(cells)].astype(np.int64), minlength=len(low) * (bins + 2)).reshape(len(low), -1)
