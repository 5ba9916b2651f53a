"""Would it hold otherwise? Refit under other defensible choices and compare the components."""

from collections.abc import Iterator

import numpy as np

from reportgen.analysis.context import Analysis
from reportgen.arrays import Floats, Mask
from reportgen.model.components import leading_axes
from reportgen.model.preprocessing.filling import quick_fill
from reportgen.numerics import Spread, ranked, ratio, spaced
from reportgen.results import Check, Outliers, Redundancy, Sensitivity, Suggestion, Suggestions

_MOST_ROWS = 5000
_CELLS = 250_000


def refit(analysis: Analysis) -> Sensitivity:
    fit, results = analysis.fit, analysis.results
    pca, names, importance, scaled = results.pca, results.variables, results.solution.importance, results.options.scale
    count, suggestions = fit.model.limits.components, results[Suggestions].found
    rows = spaced(len(fit.rows.filled), _MOST_ROWS)
    most = max(_CELLS // len(rows), 200)
    # Of very many variables, take those that matter most and an even spread of the rest.
    columns = np.union1d(importance[: most // 2], spaced(len(names), most if len(names) <= most else most // 2))
    values = fit.rows.filled[np.ix_(rows, columns)]
    is_all = len(columns) == len(names)
    baseline = _axes(values, count, scaled, None)[0]
    count = baseline.shape[1]

    def variants() -> Iterator[tuple[str, Floats, Mask]]:
        everything = np.ones(len(columns), bool)
        if results[Outliers].count:
            kept = fit.scores[rows, : fit.model.limits.components]
            excess = fit.model.limits.excess(pca.t2(kept), fit.distance[rows] - (kept**2).sum(axis=1))
            yield "outliers", values[excess <= 1], everything
        stay = ~np.isin(columns, [each.drop for each in results[Redundancy].found])
        if not stay.all():
            yield "redundant", values[:, stay], stay
        if scaled:
            yield "ranks", ranked(values), everything
        if suggestions:
            yield "transforms", _transformed(values, [suggestions.get(names[j]) for j in columns.tolist()]), everything
        if analysis.prepared.rows_complete == analysis.data.rows:
            return
        unfilled = fit.rows.values[spaced(len(fit.rows.values), _MOST_ROWS)][:, columns]
        gaps = np.isnan(unfilled).sum(axis=1)
        if gaps.any() and np.isnan(fit.rows.values[fit.rows.used]).any():
            yield "complete rows", unfilled[gaps == 0], everything
        elif ((gaps > 0) & (gaps <= len(columns) // 2)).any():
            yield "filled", quick_fill(unfilled[gaps <= len(columns) // 2], count), everything

    checks = []
    for kind, changed, present in variants():
        if len(changed) < max(count + 3, 5) or present.sum() <= count:
            continue
        # Most outliers of a long table are not in the sample, so that check starts from the full fit.
        before = pca.eigenvectors[:, :count] if kind == "outliers" and is_all else baseline[present]
        after, share = _axes(changed, count, scaled, before)
        unit = ratio(before, np.linalg.norm(before, axis=0), 0)
        agreement = float(np.linalg.svd(np.linalg.qr(before)[0].T @ after, compute_uv=False).min())
        checks.append(Check(kind, min(agreement, 1), np.linalg.norm(after.T @ unit, axis=0), share))
    return Sensitivity(count, checks, len(rows), len(columns))


def _standard(values: Floats, scaled: bool) -> Floats:
    spread = Spread.of(values)
    return (values - spread.centre) * (ratio(1, np.where(spread.varies, spread.deviation, 0), 0) if scaled else 1)


def _axes(values: Floats, count: int, scaled: bool, start: Floats | None) -> tuple[Floats, float]:
    standard = _standard(values, scaled)
    eigenvalues, vectors = leading_axes(standard, count, start)
    return vectors, float(ratio(eigenvalues.sum() * (len(values) - 1), float((standard**2).sum()), 0))


def _transformed(values: Floats, suggestions: list[Suggestion | None]) -> Floats:
    result = values.copy(order="F")
    for column, suggestion in enumerate(suggestions):
        if suggestion:
            # A filled value may lie where the transform cannot go.
            inside = ~suggestion.transform.outside(values[:, column])
            result[:, column] = suggestion.transform.apply(np.maximum(values[:, column], values[inside, column].min()))
    return result
