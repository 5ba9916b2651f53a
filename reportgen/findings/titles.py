"""Figure titles that say what each figure shows in this data."""

import numpy as np

from reportgen.analysis.pipeline import Analysis
from reportgen.findings.meaning import meanings
from reportgen.findings.naming import brief, component, row_name, variable_name
from reportgen.findings.summary.components import carrying, standing
from reportgen.findings.summary.rows import best_separations
from reportgen.model.retention.rules import MOST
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
    apart = [(each, at) for each, at in best_separations(analysis) if at < 2 and each is analysis.scores.separations[0]]
    biplot = f"{capitalised(spelled(plane, 'component'))} {carrying(analysis, plane)} of the variance"
    told = meanings(analysis)[0]
    return {
        "biplot": biplot
        + "".join(f", and {component(at)} separates the rows by {brief(each.name)}" for each, at in apart),
        "boxplots": _boxplots(analysis),
        "histograms": _histograms(analysis),
        "heatmap": _heatmap(analysis),
        "pair": _pair(analysis),
        "scree": standing(above),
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


def most_grouped(analysis: Analysis) -> list[int]:
    """The position of the shown variable that differs most by group, if any differs much."""
    groups = [each for each in analysis.scores.group_values if each.count.any()]
    if len(groups) < 2:
        return []
    overall = analysis.prepared.spread[analysis.shown]
    between = sum(each.count * (each.centre - overall.centre) ** 2 for each in groups) / overall.squares
    return [int(np.argmax(between))] if np.max(between) >= 0.05 + 4 * (len(groups) - 1) / analysis.pca.rows else []


def skewed(analysis: Analysis) -> list[int]:
    """The positions of the shown variables that are strongly skewed, the most so first."""
    size = np.abs(analysis.distributions.skewness)
    return [position for position in np.argsort(-size, kind="stable").tolist() if size[position] > 1]


def _shown_name(analysis: Analysis, position: int) -> str:
    return variable_name(analysis, int(analysis.shown[position]))


def _among_shown(analysis: Analysis) -> str:
    return " shown" if len(analysis.shown) < len(analysis.variables) else ""


def _boxplots(analysis: Analysis) -> str:
    if len(analysis.pooling.names) < 2:
        return "The middle half of each variable, and its range"
    name = brief(analysis.data.groupings[0].name)
    if found := most_grouped(analysis):
        return f"{_shown_name(analysis, found[0])} differs most by {name}"
    return f"No variable{_among_shown(analysis)} differs much by {name}"


def _histograms(analysis: Analysis) -> str:
    found = skewed(analysis)
    if not found:
        return f"No variable{_among_shown(analysis)} is strongly skewed"
    names = listed((_shown_name(analysis, position) for position in found), 1)
    return f"{names} {agree(len(found), 'is', 'are')} strongly skewed"


def _pair(analysis: Analysis) -> str:
    first, second = strongest_pair(analysis)
    names = listed(_shown_name(analysis, position) for position in (first, second))
    r = strength(analysis.correlations.pearson[first, second])
    if len(analysis.shown) == 2:
        return f"{names} have r = {r}"
    return f"The closest pair{_among_shown(analysis)} is {names} (r = {r})"


def _heatmap(analysis: Analysis) -> str:
    r = analysis.correlations.pearson[np.triu_indices(len(analysis.shown), 1)]
    if len(r) == 1:
        return f"The two variables have r = {strength(r[0])}"
    strong, shown = int((np.abs(r) >= 0.7).sum()), _among_shown(analysis)
    if not strong:
        return f"No pair{shown} is strongly correlated: the largest |r| is {strength(np.fmax.reduce(np.abs(r)))}"
    return f"{strong:,} of {counted(len(r), 'pair')}{shown} {agree(strong, 'has', 'have')} |r| of 0.7 or more"


def _circle(analysis: Analysis) -> str:
    well = int(((analysis.pca.correlations[:, :2] ** 2).sum(axis=1) >= 0.5).sum())
    width = len(analysis.variables)
    which = ("Both" if width == 2 else f"All {width:,}") if well == width else f"{well:,} of {width:,}"
    plane = listed(map(component, range(min(analysis.pca.rank, 2))))
    how = "fully" if analysis.pca.rank <= 2 else "mostly"
    return f"{which} variables {agree(well, 'is', 'are')} {how} captured by {plane}"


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
