"""Which variables move together?"""

from dataclasses import dataclass

import numpy as np

from reportgen.analysis.pipeline import Analysis
from reportgen.analysis.variables.redundancy import Redundant
from reportgen.findings.advice import formula, option, suggested_options
from reportgen.findings.meaning import band
from reportgen.findings.naming import brief, full_name, shaped, transform_name, variable_name
from reportgen.findings.summary.variables import MANY_REDUNDANT
from reportgen.page.grid import Grid, matrix_grid
from reportgen.study import Study
from reportgen.wording import fixed, listed, strength

_MOST_BANDS = 8
_MOST_IN_A_TABLE = 40


@dataclass(frozen=True)
class View:
    matrices: list[Grid]
    redundant: Grid | None
    unlisted_bands: int
    drop_options: str
    constant: list[str]
    transforms: Grid | None
    transform_options: str


def view(study: Study) -> View:
    analysis, found = study.analysis, study.review.redundancy.found
    names = [full_name(analysis, variable) for variable in analysis.shown.tolist()]
    correlations = analysis.correlations
    matrices = [
        ("pearson", "Pearson's r", correlations.pearson, 2),
        ("spearman", "Spearman's ρ", correlations.spearman, 2),
    ]
    if np.ptp(correlations.pairs.count):
        matrices.append(("pairs", "Rows behind each correlation", correlations.pairs.count, 0))
    redundant, unlisted = _bands(analysis, found) if len(found) > MANY_REDUNDANT else (_formulas(analysis, found), 0)
    return View(
        matrices=[
            matrix_grid(name, caption, "Variable", names, names, matrix, decimals)
            for name, caption, matrix, decimals in matrices[: None if len(names) <= _MOST_IN_A_TABLE else 1]
        ],
        redundant=redundant if found else None,
        unlisted_bands=unlisted,
        drop_options=option("-x", (analysis.variables[drop] for drop in sorted(each.drop for each in found))),
        constant=[brief(name) for name, why in analysis.prepared.set_aside.items() if why.startswith("constant")],
        transforms=_transforms(study),
        transform_options=suggested_options(study) if study.review.suggestions else "",
    )


def _formulas(analysis: Analysis, found: list[Redundant]) -> Grid:
    lines = [
        [
            full_name(analysis, each.drop),
            listed((variable_name(analysis, source) for source in each.sources), 3),
            fixed(each.r2, 4 if each.r2 > 0.999 else 3),
            formula(analysis, each),
        ]
        for each in found
    ]
    return Grid("redundancy", "What could go", ["Drop", "Keep", "R²", "Recover it as"], lines, words=2, prose=True)


def _bands(analysis: Analysis, found: list[Redundant]) -> tuple[Grid, int]:
    """The variables that each kept one stands in for, largest sets first."""
    sets: dict[tuple[int, ...], list[Redundant]] = {}
    for each in found:
        sets.setdefault(tuple(each.sources), []).append(each)
    lines = []
    for keep, members in sorted(sorted(sets.items(), key=lambda pair: -len(pair[1]))[:_MOST_BANDS]):
        drops = sorted(each.drop for each in members)
        covered = listed((variable_name(analysis, drop) for drop in drops[:4]), 3, len(drops))
        if analysis.axis is not None:
            covered = band(analysis, min(*keep, *drops), max(*keep, *drops))
        kept = listed((variable_name(analysis, source) for source in keep), 3)
        lines.append([kept, covered, f"{len(drops):,}", fixed(min(each.r2 for each in members), 3)])
    head = ["Keep", "It stands in for", "Could go", "Lowest R²"]
    return Grid("redundancy", "The largest bands of redundant variables", head, lines, words=2), len(sets) - len(lines)


def _transforms(study: Study) -> Grid | None:
    lines = [
        [
            name,
            transform_name(each.transform),
            fixed(each.skew, 1),
            "; ".join(
                f"{shaped(brief(one.partner), one.partner_transform)} {strength(one.before)} → {strength(one.after)}"
                for one in each.evidence
            ),
        ]
        for name, each in study.review.suggestions.items()
        if each.evidence
    ]
    head = ["Variable", "Try", "Skewness", "Its r with others, before → after"]
    return Grid("transforms", "Suggested transforms", head, lines, words=2, prose=True) if lines else None
