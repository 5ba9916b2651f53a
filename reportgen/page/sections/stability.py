"""How far can I trust this?"""

import numpy as np

from reportgen.arrays import Floats
from reportgen.findings.components import CHOICES, choices
from reportgen.findings.meaning import is_close
from reportgen.findings.naming import shown_names
from reportgen.page.grid import Entry, Grid, Number, matrix_grid, numbers
from reportgen.page.section import Context, Section
from reportgen.results import HOLDS, STEADY, Adequacy, Results, Sensitivity, Stability
from reportgen.wording import aligned, capitalised, fixed, listed, p_value, percent

_VERDICTS = {"holds": "holds", "shifts": "a small shift in {}", "changes": "a real change in {}"}
_KMO_WORDS = ((0.8, "good"), (0.7, "fair"), (0.6, "modest"), (0.5, "weak"), (0.0, "poor"))


def view(results: Results) -> Context:
    adequacy, by_variable = results[Adequacy], None
    if adequacy.kmo_by_variable is not None and adequacy.vif is not None:
        matrix, names = np.column_stack([adequacy.kmo_by_variable, adequacy.vif])[results.shown], shown_names(results)
        by_variable = matrix_grid("kmo-vif", "KMO and VIF by variable", "Variable", names, ["KMO", "VIF"], matrix)
    return {
        "stability": results[Stability],
        "sensitivity": results[Sensitivity],
        "components": _components(results),
        "loadings": _loadings(results),
        "checks": _checks(results),
        "adequacy": _adequacy(adequacy),
        "by_variable": by_variable,
    }


def _components(results: Results) -> Grid:
    stability, pca = results[Stability], results.pca
    lines: list[list[Entry]] = []
    for index in range(min(results.solution.described + 1, len(stability.eigenvalues))):
        write = aligned(pca.eigenvalues[index])
        run = next(run for run in stability.ties if index in run)
        others = listed((pca.name(other) for other in run if other != index), 2)
        verdict = "stable" if stability.steadiness[index] >= STEADY else "unstable"
        verdict = (
            f"{'nearly tied with' if is_close(results, run) else 'not told apart from'} {others}" if others else verdict
        )
        noise = "above noise" if index < results.retention.noise.above else "not shown above noise"
        figures = [
            *numbers(pca.eigenvalues[[index]], write),
            Number(" to ".join(map(write, stability.eigenvalues[index]))),
        ]
        lines.append([pca.name(index), *figures, *numbers(stability.steadiness[[index]]), f"{noise}; {verdict}"])
    span = "Range, one row out" if stability.withheld else "95% interval"
    return Grid("stability", "Each component", ["", "Eigenvalue", span, "Steadiness", "Verdict"], lines)


def _loadings(results: Results) -> Grid | None:
    spans = results[Stability].loadings
    if spans is None:
        return None
    count = min(results.solution.described, spans.shape[1])

    def interval(ends: Floats) -> Number:
        return Number(" to ".join(map(aligned(1 if results.options.scale else np.abs(ends).max()), ends)))

    lines: list[list[Entry]] = [
        [name, *map(interval, spans[row, :count])] for row, name in enumerate(shown_names(results))
    ]
    return Grid("loading-intervals", "95% intervals of the loadings", ["Variable", *results.pca.names(count)], lines)


def _checks(results: Results) -> Grid | None:
    lines: list[list[Entry]] = []
    for check in results[Sensitivity].checks:
        weak = np.flatnonzero(check.components < HOLDS).tolist() or [int(check.components.argmin())]
        verdict = _VERDICTS[check.verdict].format(listed(map(results.pca.name, weak)))
        share = Number(percent(check.share), 100 * check.share)
        lines.append([capitalised(CHOICES[check.kind]), *numbers([check.agreement]), share, verdict])
    return Grid("checks", "Refits", ["Repeated", "Agreement", "Variance", "Result"], lines) if lines else None


def _adequacy(adequacy: Adequacy) -> str:
    if adequacy.kmo is None or (test := adequacy.bartlett) is None:
        return f"KMO and Bartlett's test do not apply here: {adequacy.reason}."
    word = next(word for least, word in _KMO_WORDS if adequacy.kmo >= least)
    verdict = "are related" if test["p_value"] < 0.05 else "may be unrelated"
    return (
        f"The Kaiser–Meyer–Olkin measure (KMO) is {fixed(adequacy.kmo)}, which is {word}: it nears 1 when correlations "
        f"are shared among many variables and not confined to pairs. Bartlett's test says that the variables {verdict} "
        f"(χ² = {fixed(test['chi_square'], 1)}, df = {test['df']:,}, {p_value(test['p_value'])})."
    )


SECTION = Section("stability", view, findings=[choices])
