"""How far can I trust this?"""

from dataclasses import dataclass

import numpy as np

from reportgen.analysis.checks.adequacy import Adequacy
from reportgen.analysis.checks.sensitivity import HOLDS
from reportgen.analysis.checks.stability import STEADY
from reportgen.analysis.pipeline import Analysis
from reportgen.arrays import Floats
from reportgen.findings.naming import component, full_name
from reportgen.findings.summary.components import CHOICES
from reportgen.page.grid import Grid, matrix_grid
from reportgen.study import Study
from reportgen.wording import aligned, capitalised, fixed, listed, p_value, percent

_VERDICTS = {"holds": "holds", "shifts": "a small shift in {}", "changes": "a real change in {}"}
_KMO_WORDS = ((0.8, "good"), (0.7, "fair"), (0.6, "modest"), (0.5, "weak"), (0.0, "poor"))


@dataclass(frozen=True)
class View:
    components: Grid
    loadings: Grid | None
    checks: Grid | None
    adequacy: str
    by_variable: Grid | None


def view(study: Study) -> View:
    analysis, adequacy = study.analysis, study.review.adequacy
    by_variable = None
    if isinstance(adequacy, Adequacy):
        names = (full_name(analysis, variable) for variable in analysis.shown.tolist())
        matrix = np.column_stack([adequacy.kmo_by_variable, adequacy.vif])[analysis.shown]
        by_variable = matrix_grid("kmo-vif", "KMO and VIF by variable", "Variable", names, ["KMO", "VIF"], matrix)
    return View(_components(analysis), _loadings(analysis), _checks(study), _adequacy(adequacy), by_variable)


def _components(analysis: Analysis) -> Grid:
    stability, pca = analysis.stability, analysis.pca
    lines = []
    for index in range(min(analysis.described + 1, len(stability.eigenvalues))):
        value, low, high = aligned(
            [pca.eigenvalues[index], *stability.eigenvalues[index]], float(pca.eigenvalues[index])
        )
        others = [component(other) for run in stability.ties if index in run for other in run if other != index]
        verdict = "stable" if stability.steadiness[index] >= STEADY else "unstable"
        verdict = f"nearly tied with {listed(others, 2)}" if others else verdict
        noise = "above noise" if index < analysis.retention.noise.above else "within noise"
        lines.append(
            [component(index), value, f"{low} to {high}", fixed(stability.steadiness[index]), f"{noise}; {verdict}"]
        )
    span = "Range, one row out" if stability.withheld else "95% interval"
    return Grid("stability", "Each component", ["", "Eigenvalue", span, "Steadiness", "Verdict"], lines, prose=True)


def _loadings(analysis: Analysis) -> Grid | None:
    spans = analysis.stability.loadings
    if spans is None:
        return None
    count = min(analysis.described, spans.shape[1])

    def interval(ends: Floats) -> str:
        return " to ".join(aligned(ends.tolist(), 1 if analysis.options.scale else float(np.abs(ends).max())))

    lines = [
        [full_name(analysis, variable), *map(interval, spans[row, :count])]
        for row, variable in enumerate(analysis.shown.tolist())
    ]
    return Grid(
        "loading-intervals", "95% intervals of the loadings", ["Variable", *map(component, range(count))], lines
    )


def _checks(study: Study) -> Grid | None:
    lines = []
    for check in study.review.sensitivity.checks:
        weak = np.flatnonzero(check.components < HOLDS).tolist() or [int(check.components.argmin())]
        verdict = _VERDICTS[check.verdict].format(listed(map(component, weak)))
        lines.append([capitalised(CHOICES[check.kind]), fixed(check.agreement), percent(check.share), verdict])
    return (
        Grid("checks", "Refits", ["Repeated", "Agreement", "Variance", "Result"], lines, prose=True) if lines else None
    )


def _adequacy(adequacy: Adequacy | str) -> str:
    if isinstance(adequacy, str):
        return f"KMO and Bartlett's test do not apply here: {adequacy}."
    word = next(word for least, word in _KMO_WORDS if adequacy.kmo >= least)
    verdict = "are related" if adequacy.p_value < 0.05 else "may be unrelated"
    return (
        f"The Kaiser–Meyer–Olkin measure (KMO) is {fixed(adequacy.kmo)}, which is {word}: it nears 1 when correlations "
        f"are shared among many variables and not confined to pairs. Bartlett's test says that the variables {verdict} "
        f"(χ² = {fixed(adequacy.chi_square, 1)}, df = {adequacy.freedom:,}, {p_value(adequacy.p_value)})."
    )
