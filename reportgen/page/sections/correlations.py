"""Which variables move together?"""

import numpy as np

from reportgen.charts.heatmap import heatmap
from reportgen.charts.pair import pair
from reportgen.charts.theme import DIVERGING
from reportgen.findings import titles, variables
from reportgen.findings.advice import formula, option, suggested_options
from reportgen.findings.naming import brief, full_name, shaped, shown_names, transform_name, variable_name
from reportgen.findings.variables import MANY_REDUNDANT, spared_text
from reportgen.page.grid import Entry, Grid, Number, counts, matrix_grid
from reportgen.page.section import Context, Plot, Section
from reportgen.results import (
    CONSTANT,
    CONSTANT_LATER,
    Correlations,
    PairLines,
    Redundancy,
    Redundant,
    Results,
    Suggestions,
)
from reportgen.wording import fixed, listed, strength

_MOST_BANDS = 8
_MOST_IN_A_TABLE = 40


def view(results: Results) -> Context:
    solution, names = results.solution, shown_names(results)
    correlations, found = results[Correlations], results[Redundancy].found
    matrices = [
        ("pearson", "Pearson's r", correlations.pearson, 2),
        ("spearman", "Spearman's ρ", correlations.spearman, 2),
    ]
    if np.ptp(correlations.pairs):
        matrices.append(("pairs", "Rows behind each correlation", correlations.pairs.astype(float), 0))
    redundant, unlisted = _bands(results, found) if len(found) > MANY_REDUNDANT else (_formulas(results, found), 0)
    return {
        "gaps": solution.rows_complete < solution.rows and results.options.missing,
        "ranked_rows": correlations.ranked_rows,
        "diverging": DIVERGING,
        "matrices": [
            matrix_grid(name, caption, "Variable", names, names, matrix, decimals)
            for name, caption, matrix, decimals in matrices[: None if len(names) <= _MOST_IN_A_TABLE else 1]
        ],
        "redundancy": results[Redundancy],
        "redundant": redundant if found else None,
        "unlisted_bands": unlisted,
        "spared": spared_text(results),
        "drop_options": option("-x", (results.variables[drop] for drop in sorted(each.drop for each in found))),
        "constant": [brief(name) for name, why in solution.set_aside.items() if why in (CONSTANT, CONSTANT_LATER)],
        "transforms": _transforms(results),
        "transform_options": suggested_options(results),
    }


def _formulas(results: Results, found: list[Redundant]) -> Grid:
    lines: list[list[Entry]] = []
    for each in found:
        keep = listed((variable_name(results, source) for source in each.sources), 3)
        r2 = Number(strength(each.r2) if each.r2 > 0.999 else fixed(each.r2, 3), each.r2)
        lines.append([full_name(results, each.drop), keep, r2, formula(results, each)])
    return Grid("redundancy", "What could go", ["Drop", "Keep", "R²", "Recover it as"], lines)


def _bands(results: Results, found: list[Redundant]) -> tuple[Grid, int]:
    """The variables that each kept one stands in for, largest sets first."""
    sets: dict[tuple[int, ...], list[Redundant]] = {}
    for each in found:
        sets.setdefault(tuple(each.sources), []).append(each)
    lines: list[list[Entry]] = []
    for keep, members in sorted(sorted(sets.items(), key=lambda pair: -len(pair[1]))[:_MOST_BANDS]):
        drops = sorted(each.drop for each in members)
        covered = listed((variable_name(results, drop) for drop in drops[:4]), 3, len(drops))
        kept = listed((variable_name(results, source) for source in keep), 3)
        lowest = min(each.r2 for each in members)
        lines.append([kept, covered, *counts(len(drops)), Number(fixed(lowest, 3), lowest)])
    head = ["Keep", "It stands in for", "Could go", "Lowest R²"]
    return Grid("redundancy", "The largest sets of redundant variables", head, lines), len(sets) - len(lines)


def _transforms(results: Results) -> Grid | None:
    lines: list[list[Entry]] = []
    for name, each in results[Suggestions].found.items():
        partners = ((shaped(brief(one.partner), one.partner_transform), one) for one in each.evidence)
        if gains := "; ".join(f"{partner} {strength(one.before)} → {strength(one.after)}" for partner, one in partners):
            lines.append([name, transform_name(each.transform), Number(fixed(each.skew, 1), each.skew), gains])
    head = ["Variable", "Try", "Skewness", "Its r with others, before → after"]
    return Grid("transforms", "Suggested transforms", head, lines) if lines else None


_PLOTS = {"heatmap": Plot(heatmap, titles.heatmap), "pair": Plot(pair, titles.pair, PairLines)}
_FINDINGS = [variables.redundancy, variables.only_pair, variables.loners, variables.transforms]
SECTION = Section("correlations", view, _PLOTS, _FINDINGS)
