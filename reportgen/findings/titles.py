"""Figure titles that say what each figure shows in this data."""

import numpy as np

from reportgen.analysis.moments import skewness
from reportgen.analysis.pipeline import Analysis
from reportgen.analysis.retention import MOST
from reportgen.findings.meaning import meanings
from reportgen.findings.naming import brief, component, row_name, variable_name
from reportgen.findings.summary import best_separations, carrying
from reportgen.wording import agree, capitalised, counted, listed, percent, spelled, strength


def strongest_pair(analysis: Analysis) -> tuple[int, int]:
    """Positions among the shown variables."""
    size = np.triu(np.nan_to_num(np.abs(analysis.correlations.pearson)) + 1, 1)
    first, second = divmod(int(size.argmax()), len(size))
    return first, second


def figure_titles(analysis: Analysis) -> dict[str, str]:
    pca, retention = analysis.pca, analysis.retention
    above, most, count = retention.noise.above, retention.rules[MOST], analysis.scores.outlier_count
    plane = min(pca.rank, 2)
    first, second = strongest_pair(analysis)
    pair = listed(variable_name(analysis, int(analysis.shown[each])) for each in (first, second))
    r = strength(analysis.correlations.pearson[first, second])
    apart = [(each, at) for each, at in best_separations(analysis) if at < 2 and each is analysis.scores.separations[0]]
    biplot = f"{capitalised(spelled(plane, 'component'))} {carrying(analysis, plane)} of the variance"
    told = meanings(analysis)[0]
    return {
        "biplot": biplot
        + "".join(f", and {component(at)} separates the rows by {brief(each.name)}" for each, at in apart),
        "boxplots": _boxplots(analysis),
        "histograms": _histograms(analysis),
        "heatmap": _heatmap(analysis),
        "pair": f"{pair} have r = {r}" if len(analysis.shown) == 2 else f"The closest pair is {pair} (r = {r})",
        "scree": f"{capitalised(spelled(above, 'component'))} {'stand' if above > 1 else 'stands'} above noise",
        "cumulative": f"{capitalised(spelled(most, 'component'))} {carrying(analysis, most)} of the variance",
        "circle": _circle(analysis),
        "loadings": told.headline if told.kind != "unsupported" else "These loadings could be chance",
        "contributions": _contributions(analysis),
        "rows": _rows(analysis),
        "outliers": (
            f"{capitalised(spelled(count, 'row'))} {agree(count, 'lies', 'lie')} beyond the limits"
            if count
            else "Every row lies within the limits"
        ),
    }


def _boxplots(analysis: Analysis) -> str:
    groups = [each for each in analysis.scores.group_values if each.count.any()]
    if len(groups) < 2:
        return "The middle half of each variable, and its range"
    overall = analysis.prepared.spread[analysis.shown]
    between = sum(each.count * (each.centre - overall.centre) ** 2 for each in groups) / overall.squares
    name = brief(analysis.data.groupings[0].name)
    if np.max(between) < 0.05 + 4 * (len(groups) - 1) / analysis.pca.rows:
        return f"No variable differs much by {name}"
    return f"{variable_name(analysis, int(analysis.shown[np.argmax(between)]))} differs most by {name}"


def _histograms(analysis: Analysis) -> str:
    skewed = analysis.shown[np.abs(skewness(analysis.fit.rows.values[:, analysis.shown][analysis.fit.rows.used])) > 1]
    if not len(skewed):
        return "No variable shown is strongly skewed"
    names = listed((variable_name(analysis, variable) for variable in skewed.tolist()), 1)
    return f"{names} {agree(len(skewed), 'is', 'are')} strongly skewed"


def _heatmap(analysis: Analysis) -> str:
    r = analysis.correlations.pearson[np.triu_indices(len(analysis.shown), 1)]
    if len(r) == 1:
        return f"The two variables have r = {strength(r[0])}"
    strong = int((np.abs(r) >= 0.7).sum())
    if not strong:
        return f"No pair is strongly correlated: the largest |r| is {strength(np.fmax.reduce(np.abs(r)))}"
    return f"{strong:,} of {counted(len(r), 'pair')} {agree(strong, 'has', 'have')} |r| of 0.7 or more"


def _circle(analysis: Analysis) -> str:
    well = int(((analysis.pca.correlations[:, :2] ** 2).sum(axis=1) >= 0.5).sum())
    width = len(analysis.variables)
    which = ("Both" if width == 2 else f"All {width:,}") if well == width else f"{well:,} of {width:,}"
    plane = listed(map(component, range(min(analysis.pca.rank, 2))))
    return f"{which} variables {agree(well, 'is', 'are')} mostly captured by {plane}"


def _contributions(analysis: Analysis) -> str:
    shares = analysis.pca.eigenvectors[:, 0] ** 2
    above = shares > (1 + 1e-9) / len(shares)
    if not above.any():
        return "The variables contribute equally to PC1"
    count = int(above.sum())
    subject = capitalised(spelled(count, "variable"))
    return f"{subject} {agree(count, 'supplies', 'supply')} {percent(shares[above].sum())} of PC1"


def _rows(analysis: Analysis) -> str:
    page = analysis.scores.page
    if analysis.options.no_rows:
        return f"Where the {analysis.pca.rows:,} rows gather"
    farthest = np.argsort(-np.nan_to_num((page.scores[:, :2] ** 2).sum(axis=1)))[:2]
    names = listed(row_name(page.labels[row], int(page.numbers[row])) for row in farthest.tolist())
    drawn = " of the rows drawn" if len(page) < analysis.data.rows else ""
    return f"Farthest from the centre{drawn} are {names}"
