"""Figure titles that say what each figure shows in this data."""

import numpy as np

from reportgen.findings.components import carrying, verdict
from reportgen.findings.meaning import meanings
from reportgen.findings.naming import brief, row_name, variable_name
from reportgen.findings.rows import best_separations
from reportgen.model.retention.rules import MOST
from reportgen.results import Correlations, Distributions, Groups, Histograms, Outliers, Results, Rows
from reportgen.wording import agree, capitalised, counted, listed, percent, spelled, strength


def biplot(results: Results) -> str:
    plane, coloured = min(results.pca.rank, 2), [each.name for each in results.schema.groupings[:1]]
    return f"{capitalised(spelled(plane, 'component'))} {carrying(results, plane)} of the variance" + "".join(
        f", and {results.pca.name(at)} separates the rows by {brief(each.name)}"
        for each, at in best_separations(results)
        if at < 2 and each.name in coloured
    )


def scree(results: Results) -> str:
    return verdict(results)


def cumulative(results: Results) -> str:
    most = results.retention.rules[MOST]
    return f"{capitalised(spelled(most, 'component'))} {carrying(results, most)} of the variance"


def loadings(results: Results) -> str:
    told = meanings(results)[0]
    return told.headline if told.kind != "unsupported" else "These loadings could be chance"


def outliers(results: Results) -> str:
    if count := results[Outliers].count:
        return f"{capitalised(spelled(count, 'row'))} {agree(count, 'lies', 'lie')} beyond the limits"
    return "Every row lies within the limits"


def binned(results: Results) -> Histograms:
    return results.get(Histograms) or results[Distributions].histograms


def skewed(results: Results) -> list[int]:
    """The positions of the shown variables that are strongly skewed, the most so first."""
    size = np.abs(binned(results).skewness)
    return [position for position in np.argsort(-size, kind="stable").tolist() if size[position] > 1]


def _shown_name(results: Results, position: int) -> str:
    return variable_name(results, int(results.shown[position]))


def _among_shown(results: Results) -> str:
    return " shown" if len(results.shown) < len(results.variables) else ""


def boxplots(results: Results) -> str:
    if len(results[Groups].shown) < 2:
        return "The middle half of each variable, and its range"
    name = brief(results.schema.groupings[0].name)
    if found := results[Groups].most_different:
        return f"{_shown_name(results, found[0])} differs most by {name}"
    return f"No variable{_among_shown(results)} clearly differs by {name}"


def histograms(results: Results) -> str:
    found = skewed(results)
    if not found:
        return f"No variable{_among_shown(results)} is strongly skewed"
    names = listed((_shown_name(results, position) for position in found), 1)
    return f"{names} {agree(len(found), 'is', 'are')} strongly skewed"


def pair(results: Results) -> str:
    first, second = results[Correlations].strongest
    names = listed(_shown_name(results, position) for position in (first, second))
    r = strength(results[Correlations].pearson[first, second])
    if len(results.shown) == 2:
        return f"{names} have r = {r}"
    return f"The closest pair{_among_shown(results)} is {names} (r = {r})"


def heatmap(results: Results) -> str:
    r = results[Correlations].pearson[np.triu_indices(len(results.shown), 1)]
    if len(r) == 1:
        return f"The two variables have r = {strength(r[0])}"
    strong, shown = int((np.abs(r) >= 0.7).sum()), _among_shown(results)
    if not strong:
        return f"No pair{shown} is strongly correlated: the largest |r| is {strength(np.fmax.reduce(np.abs(r)))}"
    return f"{strong:,} of {counted(len(r), 'pair')}{shown} {agree(strong, 'has', 'have')} |r| of 0.7 or more"


def circle(results: Results) -> str:
    well = int((results.pca.cos2[:, :2].sum(axis=1) >= 0.5).sum())
    width = len(results.variables)
    which = ("Both" if width == 2 else f"All {width:,}") if well == width else f"{well:,} of {width:,}"
    plane = listed(map(results.pca.name, range(min(results.pca.rank, 2))))
    how = "fully" if results.pca.rank <= 2 else "mostly"
    return f"{which} variables {agree(well, 'is', 'are')} {how} captured by {plane}"


def contributions(results: Results) -> str:
    shares = results.pca.contributions[:, 0]
    above = shares > (1 + 1e-9) / len(shares)
    if not above.any():
        return "The variables contribute equally to PC1"
    count = int(above.sum())
    subject = capitalised(spelled(count, "variable"))
    return f"{subject} {agree(count, 'supplies', 'supply')} {percent(shares[above].sum())} of PC1"


def rows(results: Results) -> str:
    if Rows not in results:
        return f"Where the {results.pca.rows:,} rows gather"
    page = results[Rows].kept
    farthest = np.argsort(-np.nan_to_num((page.scores[:, :2] ** 2).sum(axis=1)))[:2]
    names = listed(row_name(page.labels[row], int(page.numbers[row])) for row in farthest.tolist())
    return f"Farthest from the centre are {names}"
