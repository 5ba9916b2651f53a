"""Components that owe more to the table's make-up than to what it measures."""

import numpy as np

from reportgen.analysis.context import Analysis
from reportgen.arrays import Floats
from reportgen.numerics import Pairs, spaced
from reportgen.results import Artefact, Artefacts, Redundancy, Rows


def find_artefacts(analysis: Analysis) -> Artefacts:
    fit, results, sample, found = analysis.fit, analysis.results, analysis.profile.sample, []
    pca, page, count, scaled = results.pca, results[Rows].kept, results.solution.described, results.options.scale
    shares = pca.contributions[:, 0]
    largest = int(shares.argmax())
    if (
        not scaled
        and shares[largest] > 0.9
        and pca.variances[largest] > 10 * np.median(np.delete(pca.variances, largest))
    ):
        found.append(Artefact("unit", 0, float(shares[largest]), largest))
    for component in np.flatnonzero(pca.owed_to_one_row(page.scores[:, :count])).tolist():
        owed = np.nan_to_num(pca.row_contributions(page.scores)[:, component])
        row = int(page.numbers[owed.argmax()]), page.labels[owed.argmax()]
        found.append(Artefact("row", component, float(owed.max()), row=row))
    for each in results[Redundancy].found:
        component = int(np.abs(pca.correlations[each.drop, :count]).argmax())
        correlation = float(pca.correlations[each.drop, component])
        # A share that is 100% less the others is a remainder, not a total.
        is_total = len(each.sources) > 1 and max(each.slopes) > 0
        # Where all the variables are nearly one, there is nothing to tilt.
        if is_total and abs(correlation) > 0.7 and pca.shares[component] < 0.95:
            found.append(Artefact("total", component, correlation, each.drop))
    if _are_counts(sample.values):
        totals = np.nansum(sample.values[fit.rows.used], axis=1)
        both = Pairs.of(np.column_stack([totals, np.log1p(totals), fit.scores[:, :count]])).correlation
        tracking = np.abs(np.nan_to_num(both[:2, 2:])).max(axis=0)
        # Normalising takes away size itself, but not the extra zeros and noise of shallow rows.
        least = 0.9 if fit.model.recipe.total is None else 0.75
        if tracking.max() > least and totals.std() > 0.1 * totals.mean():
            found.append(Artefact("depth", int(tracking.argmax()), float(tracking.max())))
    return Artefacts(found)


def _are_counts(values: Floats) -> bool:
    """Many like columns of whole numbers: not ratings on a short scale, nor a weight in grams beside some flags."""
    probes = np.nan_to_num(values[np.ix_(spaced(len(values), 500), spaced(values.shape[1], 500))])
    if values.shape[1] < 10 or (probes % 1 > 0).any() or (values < 0).any():
        return False
    return bool((probes.max(axis=0) > 12).mean() > 0.1 and probes.sum(axis=0).max() < 0.6 * probes.sum())
