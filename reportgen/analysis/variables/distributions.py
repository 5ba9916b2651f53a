"""Each column as read, and the quartiles, whiskers and histograms of the shown variables by group."""

import numpy as np

from reportgen.analysis.context import Analysis
from reportgen.analysis.rows.scoring import MOST_SUPPLEMENTARY
from reportgen.arrays import Floats
from reportgen.numerics import Spread, histogram, quantiles, skewness
from reportgen.results import Distributions, Histograms, Rows, Summaries

QUARTILES = [0.25, 0.5, 0.75]
_FAR = 3.0  # a tail is cut off once it is this many times as long as the bulk


def summarise_columns(analysis: Analysis) -> Summaries:
    data, profile, results = analysis.data, analysis.profile, analysis.results
    inputs, others = (
        analysis.prepared.recipe.keep[results.shown],
        np.arange(len(data.supplementary))[:MOST_SUPPLEMENTARY],
    )
    count, mean, deviation, low, high = (
        np.append(getattr(profile.spread, figure), getattr(profile.supplementary, figure))
        for figure in ("count", "mean", "deviation", "low", "high")
    )
    listed = np.append(inputs, others + len(data.variables))
    sample = np.hstack([profile.sample.values[:, inputs], profile.sample.supplementary[:, others]])
    order = np.column_stack([low[listed], *quantiles(sample, QUARTILES), high[listed]])
    names = data.variables + data.supplementary
    return Summaries(results.schema, names, count, np.column_stack([mean, deviation]), listed, order)


def describe(analysis: Analysis) -> Distributions:
    rows, results, pooling = analysis.fit.rows, analysis.results, analysis.pooling
    values, spread = rows.values[:, results.shown][rows.used], analysis.prepared.spread[results.shown]
    groups = pooling.of(analysis.profile.sample.groups[rows.used])
    if not analysis.profile.whole:
        # The page's rows hold the small groups that the sample may have missed.
        page = results[Rows]
        missed = page.kept.used & ~np.isin(page.kept.groups, groups)
        values, groups = np.vstack([values, page.values[missed]]), np.append(groups, page.kept.groups[missed])
    low, high = _bulk_range(values, spread)
    bins = int(np.clip(1.3 * np.sqrt(len(values)), 4, 30))
    members = [values[groups == group] for group in [*range(len(pooling.names)), -1] if group >= 0 or group in groups]
    counts = np.array([histogram(each, low, high, bins) for each in members])
    # An extreme that the sample missed still shows.
    for end, beyond in ((0, spread.low < low), (-1, spread.high > high)):
        counts[0, beyond & ~counts[:, :, end].any(axis=0), end] = 1
    return Distributions(
        Histograms(low, high, counts, skewness(values)), np.array(list(map(_box, members))), values, spread
    )


def _bulk_range(values: Floats, spread: Spread) -> tuple[Floats, Floats]:
    """The full range, unless a stray value would squeeze all the others into one bin."""
    trim = max(0.02, 1.0001 / max(len(values) - 1, 4))
    first, last = quantiles(values, [trim, 1 - trim])
    reach = np.where(last > first, _FAR * (last - first), np.inf)
    near = Spread.of(np.where((values < first - reach) | (values > last + reach), np.nan, values))
    low = np.where(spread.low < first - reach, near.low, spread.low)
    high = np.where(spread.high > last + reach, near.high, spread.high)
    return np.where(high > low, low, spread.low), np.where(high > low, high, spread.high)


def _box(values: Floats) -> Floats:
    first, median, third = quantiles(values, QUARTILES)
    reach = 1.5 * (third - first)
    inside = np.where((values < first - reach) | (values > third + reach), np.nan, values)
    ends = np.fmin.reduce(inside, initial=np.nan), np.fmax.reduce(inside, initial=np.nan)
    return np.array([ends[0], first, median, third, ends[1]])
