"""Quartiles, whiskers and histograms of the shown variables, overall and by group."""

from dataclasses import dataclass

import numpy as np

from reportgen.analysis.rows.groups import FEWEST_SHOWN
from reportgen.arrays import Floats, Ints
from reportgen.numerics.moments import Spread, quantiles, skewness

QUARTILES = [0.25, 0.5, 0.75]
_FAR = 3.0  # a tail is cut off once it is this many times as long as the bulk


@dataclass(frozen=True)
class Distributions:
    low: Floats  # with `high`, the range that is binned; by variable
    high: Floats
    counts: Ints  # groups x variables x bins; the first and last bin hold what is out of range
    boxes: Floats  # groups x (whisker, three quartiles, whisker) x variables
    skewness: Floats


def describe(values: Floats, groups: Ints, group_count: int, spread: Spread, private: bool) -> Distributions:
    """`values` may be a sample of the rows that `spread` covers. Rows with no group come last, if any do."""
    low, high = _private_range(spread) if private else _bulk_range(values, spread)
    bins = int(np.clip(np.sqrt(len(values)) * (0.7 if private else 1.3), 4, 30))
    place = np.floor((values - low) / (high - low) * bins).clip(-1, bins)
    place = np.where(values == high, bins - 1, place) + 1
    members = [groups == group for group in [*range(group_count), -1]]
    counts, boxes = [], []
    for rows in members if members[-1].any() else members[:-1]:
        cells = (place[rows] + np.arange(values.shape[1]) * (bins + 2)).ravel()
        counts.append(np.bincount(cells[~np.isnan(cells)].astype(np.int64), minlength=values.shape[1] * (bins + 2)))
        boxes.append(_box(values[rows]))
    stacked, skew = np.array(counts).reshape(len(counts), -1, bins + 2), skewness(values)
    if private:
        stacked = stacked.sum(axis=0, keepdims=True)
        return Distributions(low, high, stacked * (stacked >= FEWEST_SHOWN), np.empty((0, 5, len(low))), skew)
    # An extreme that the sample missed still shows.
    for end, beyond in ((0, spread.low < low), (-1, spread.high > high)):
        stacked[0, beyond & ~stacked[:, :, end].any(axis=0), end] = 1
    return Distributions(low, high, stacked, np.array(boxes), skew)


def _bulk_range(values: Floats, spread: Spread) -> tuple[Floats, Floats]:
    """The full range, unless a stray value would squeeze all the others into one bin."""
    trim = max(0.02, 1.0001 / max(len(values) - 1, 4))
    first, last = quantiles(values, [trim, 1 - trim])
    reach = np.where(last > first, _FAR * (last - first), np.inf)
    near = Spread.of(np.where((values < first - reach) | (values > last + reach), np.nan, values))
    low = np.where(spread.low < first - reach, near.low, spread.low)
    high = np.where(spread.high > last + reach, near.high, spread.high)
    return np.where(high > low, low, spread.low), np.where(high > low, high, spread.high)


def _private_range(spread: Spread) -> tuple[Floats, Floats]:
    """Round ends that owe nothing to any one row."""
    step = 10 ** np.floor(np.log10(spread.deviation))
    reach = 2.5 * spread.deviation
    low, high = np.floor((spread.mean - reach) / step) * step, np.ceil((spread.mean + reach) / step) * step
    return np.where(spread.low >= 0, np.maximum(low, 0), low), high


def _box(values: Floats) -> Floats:
    first, median, third = quantiles(values, QUARTILES)
    reach = 1.5 * (third - first)
    inside = np.where((values < first - reach) | (values > third + reach), np.nan, values)
    ends = np.fmin.reduce(inside, initial=np.nan), np.fmax.reduce(inside, initial=np.nan)
    return np.array([ends[0], first, median, third, ends[1]])
