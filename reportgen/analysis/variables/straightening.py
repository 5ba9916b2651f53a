"""Logs and powers: the lines that the pair explorer draws, and the transforms worth suggesting."""

import numpy as np
from scipy.special import ndtri

from reportgen.analysis.context import Analysis
from reportgen.analysis.preparation import Preparation
from reportgen.analysis.profile import Profile
from reportgen.analysis.variables.choosing import ALL_SHOWN
from reportgen.arrays import Floats
from reportgen.model.model import Cause
from reportgen.model.preprocessing.transforms import Transform, rounded_box_cox
from reportgen.numerics import Pairs, Spread, quantiles, ratio, skewness, spaced
from reportgen.results import Evidence, PairLines, Suggestion, Suggestions

_SKEWED = 1.0
_CLEAR_GAIN = 0.05  # in |r|
_FEWEST_ROWS = 15
_AS_GOOD = 0.85  # of the best gain


def fit_lines(analysis: Analysis) -> PairLines:
    """The rows may be a sample, so lines between plain variables are taken from the sums over all of them."""
    shown = analysis.results.shown
    values, exact, width = analysis.fit.rows.correlated[:, shown], analysis.fit.pairs_of(shown), len(shown)
    positive = (lowest(analysis.profile, analysis.prepared)[shown] > 0) & Spread.of(values).varies
    forms: list[tuple[int, Transform | None]] = [(variable, None) for variable in range(width)]
    for variable in np.flatnonzero(positive).tolist():
        forms += [(variable, Transform("log")), (variable, rounded_box_cox(values[:, variable]))]
    pairs = Pairs.of(np.array([_shaped(values[:, variable], transform) for variable, transform in forms]).T)
    r, (slope, intercept) = pairs.correlation, pairs.lines
    for matrix, plain in zip((r, slope, intercept), (exact.correlation, *exact.lines), strict=True):
        matrix[:width, :width] = plain
    return PairLines(forms, r, slope, intercept)


def suggest_transforms(analysis: Analysis) -> Suggestions:
    return Suggestions(suggest(analysis.profile, analysis.prepared))


def lowest(profile: Profile, prepared: Preparation) -> Floats:
    """Each variable's minimum over every row, used or not. Normalising keeps its sign."""
    recipe = prepared.recipe
    return np.where([name in recipe.applied for name in recipe.variables], -np.inf, profile.spread.low[recipe.keep])


def _shaped(values: Floats, transform: Transform | None) -> Floats:
    return transform.apply(values) if transform else values


def suggest(profile: Profile, prepared: Preparation) -> dict[str, Suggestion]:
    """Transforms that clearly straighten a skewed variable's relations."""
    low, names = lowest(profile, prepared), prepared.recipe.variables
    if not (low >= 0).any():
        return {}
    values = prepared.recipe.apply(profile.sample.values, profile.sample.numbers)
    if len(names) > ALL_SHOWN:
        return _for_all(values, low, names)
    skew = skewness(values)
    # A yes-or-no variable has no curve to straighten, and is no evidence of one.
    graded = (np.diff(np.sort(values[spaced(len(values), 1000)], axis=0), axis=0) > 0).sum(axis=0) >= 4
    candidates = {
        variable: _candidates(values[:, variable], float(low[variable]), float(skew[variable]))
        for variable in range(len(names))
        if abs(skew[variable]) > _SKEWED and low[variable] >= 0 and graded[variable]
    }
    candidates = {variable: transforms for variable, transforms in candidates.items() if transforms}
    if not candidates:
        return {}
    # A skewed partner is judged in its plainest symmetric form: two log-normal variables straighten only together.
    calmest = {
        variable: min(transforms, key=lambda each: max(abs(skewness(each.apply(values[:, [variable]]))[0]), 0.75))
        for variable, transforms in candidates.items()
    }
    partners = np.array([_shaped(values[:, variable], calmest.get(variable)) for variable in range(len(names))]).T
    trials = [transform.apply(values[:, variable]) for variable in candidates for transform in candidates[variable]]
    pairs = Pairs.of(np.column_stack([values, partners, *trials]))
    r, width = np.nan_to_num(pairs.correlation), len(names)
    suggestions, trial = {}, 2 * width
    for variable, transforms in candidates.items():
        others = graded & (np.arange(width) != variable) & (pairs.count[variable, :width] >= _FEWEST_ROWS)
        before, after = r[variable, :width], r[trial : trial + len(transforms), width : 2 * width]
        alone = r[variable, width : 2 * width]
        trial += len(transforms)
        gains = (after**2 - alone**2) @ others
        choice = int((gains >= _AS_GOOD * gains.max()).argmax())
        rise = np.abs(after[choice]) - np.maximum(np.abs(before), np.abs(alone))
        # The rise must be one that the luck of so few rows could not give.
        luck = (1 - after[choice] ** 2) / np.sqrt(np.maximum(pairs.count[variable, :width], 1))
        clear = others & (rise >= np.maximum(_CLEAR_GAIN, luck)) & (np.abs(after[choice]) >= np.maximum(0.4, 4 * luck))
        if gains.max() > 0.08 * (alone**2 @ others) and clear.any():
            best = sorted(
                np.flatnonzero(clear).tolist(), key=lambda j: (j in calmest, before[j] ** 2 - after[choice, j] ** 2)
            )
            evidence = [Evidence(names[j], calmest.get(j), float(before[j]), float(after[choice, j])) for j in best[:3]]
            suggestions[names[variable]] = Suggestion(transforms[choice], float(skew[variable]), evidence)
    return suggestions


def skew_remedies(
    causes: list[list[Cause]], values: Floats, low: Floats, names: list[str], rows: int
) -> dict[str, str]:
    """Logs that would make ordinary the values behind most outliers, by variable; none if most would remain."""
    blamed: dict[str, list[float]] = {}
    for found in causes:
        for cause in found[:1]:
            blamed.setdefault(cause.variable, []).append(cause.value)
    remedies, explained = {}, 0
    for name in sorted(blamed, key=lambda each: -len(blamed[each]))[:20]:
        variable = names.index(name)
        cells = values[:, [variable]]
        # One wild value skews any column, so judge the skew without the highest few.
        bulk = cells[cells[:, 0] <= quantiles(cells, [0.97])[0, 0]]
        if low[variable] >= 0 and skewness(bulk)[0] > 0.7:
            transform = Transform("log" if low[variable] > 0 else "log1p")
            logs = Spread.of(transform.apply(cells))
            distance = np.abs(ratio(transform.apply(np.array(blamed[name])) - logs.centre, logs.deviation))
            if ordinary := int((distance < -ndtri(0.005 / rows)).sum()):
                remedies[name], explained = transform.kind, explained + ordinary
    return remedies if 2 * explained > len(causes) else {}


def _candidates(values: Floats, low: float, skew: float) -> list[Transform]:
    """Plainest first."""
    plain = [Transform("log" if low > 0 else "log1p"), Transform("sqrt")] if skew > 0 else []
    return [*plain, rounded_box_cox(values)] if low > 0 else plain


def _for_all(values: Floats, low: Floats, names: list[str]) -> dict[str, Suggestion]:
    """Hundreds of like variables, such as counts, get one transform or none."""
    if low.min() < 0:
        return {}
    probes = values[spaced(len(values), 2000)][:, spaced(len(names), 500)]
    transform = Transform("log" if low.min() > 0 and (probes % 1 > 0).any() else "log1p")
    before, after = (float(np.median(skewness(each))) for each in (probes, transform.apply(probes)))
    return dict.fromkeys(names, Suggestion(transform, before, [])) if before > 0.6 and abs(after) < before else {}
