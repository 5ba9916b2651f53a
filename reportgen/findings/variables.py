"""Findings about the variables: what is redundant, what stands alone, and what a transform would straighten."""

from collections.abc import Iterator

import numpy as np
from scipy.special import betainc

from reportgen.findings.advice import formula, option
from reportgen.findings.meaning import interpreted
from reportgen.findings.naming import FEW_ROWS, brief, transform_name, variable_name
from reportgen.results import Artefact, Artefacts, Correlations, Finding, Redundancy, Redundant, Results, Suggestions
from reportgen.results.variables import Supplementary
from reportgen.wording import agree, counted, listed, number, percent, spelled, strength

MANY_REDUNDANT = 12
_CHANCE, _LEAST_LINK = 0.01, 0.3  # for a supplementary variable's r with a component
_SHORT_FORMULA = 3  # terms


def redundancy(results: Results) -> Iterator[Finding]:
    found = results[Redundancy].found
    told = interpreted(results)
    total = next((each for each in results[Artefacts].found if each.kind == "total" and each.component in told), None)
    if total:
        yield _total(results, total, next(each for each in found if each.drop == total.variable))
    rest = [each for each in found if not total or each.drop != total.variable]
    if len(rest) > MANY_REDUNDANT:
        yield Finding("redundancy", _many(results, found), "correlations", 70)
    elif rest:
        text = _one(results, rest[0])
        if len(rest) > 1:
            text += f" {listed((variable_name(results, each.drop) for each in rest[1:]), 3)} could go too."
        yield Finding("redundancy", text, "correlations", 70)


def spared_text(results: Results) -> str:
    spared = results[Redundancy].spared
    names, outcomes = (
        listed((variable_name(results, j) for j in spared), 3),
        listed(map(brief, sorted({*spared.values()})), 3),
    )
    they, add = agree(len(spared), "it", "they"), agree(len(spared), "adds", "add")
    return names and f"Keep {names}: though nearly redundant, the little that {they} {add} carries {outcomes}."


def supplementary(results: Results) -> Iterator[Finding]:
    """Which component carries a supplementary variable, as that may be a small one."""
    found, pca = results[Supplementary], results.pca
    if not found.names:
        return
    r = np.nan_to_num(found.correlations)
    freedom = np.maximum(found.rows - 2, 1)[:, None]
    sure = np.abs(r) * (betainc(freedom / 2, 0.5, np.clip(1 - r**2, 0, 1)) < _CHANCE / r.size)
    clauses: list[str] = []
    for at in np.argsort(-sure.max(axis=1), kind="stable")[:2].tolist():
        if sure[at, index := int(sure[at].argmax())] >= _LEAST_LINK:
            clause = f"{brief(found.names[at])} goes most with {pca.name(index)} (r = {strength(r[at, index])})"
            small = f", though that holds only {percent(pca.shares[index])} of the variance"
            clauses.append(clause + small * bool(pca.shares[index] < 0.05 and small not in "".join(clauses)))
    if clauses:
        text = f"Of the first {spelled(pca.components, 'component')}, {'; '.join(clauses)}."
        yield Finding("supplementary", f"{text} {spared_text(results)}".strip(), "variables", 84)


def _total(results: Results, total: Artefact, redundant: Redundant) -> Finding:
    name = results.variables[total.variable]
    averages = min(redundant.slopes) > 0 and abs(sum(redundant.slopes) - 1) < 0.05
    kind = (
        "an average" if averages else "a total" if np.allclose(redundant.slopes, 1, atol=0.05) else "a weighted total"
    )
    text = f"{brief(name)} is redundant, being in effect {kind}"
    if len(redundant.sources) <= _SHORT_FORMULA:
        text += f": {formula(results, redundant)}."
    else:
        text += f" of {len(redundant.sources)} others."
    text += (
        f" It counts those variables twice and tilts {results.pca.name(total.component)} towards itself "
        f"(r = {strength(total.size)}), so use {option('--supplementary', [name])}."
    )
    return Finding("total", text, "correlations", 85)


def _many(results: Results, found: list[Redundant]) -> str:
    searched = results[Redundancy].searched
    stay = len({source for each in found for source in each.sources})
    among = "" if searched == len(results.variables) else " that were searched"
    return (
        f"{len(found):,} of the {searched:,} variables{among} are redundant: {counted(stay, 'other')} "
        f"{agree(stay, 'recovers', 'recover')} them with R² of 0.9 or more."
    )


def _one(results: Results, each: Redundant) -> str:
    drop = variable_name(results, each.drop)
    if len(each.sources) == 1:
        r = strength(float(np.sign(each.slopes[0]) * np.sqrt(each.r2)))
        source = variable_name(results, each.sources[0])
        return f"{drop} is redundant beside {source} (r = {r}): {formula(results, each, 2)}."
    if len(each.sources) <= _SHORT_FORMULA:
        return f"{drop} is redundant: {formula(results, each)} (R² = {strength(each.r2)})."
    return f"{drop} is redundant: {len(each.sources)} other variables predict it with R² = {strength(each.r2)}."


def only_pair(results: Results) -> Iterator[Finding]:
    """With two variables, their line says all that the components do."""
    if len(results.variables) != 2 or results[Redundancy].found or not results.retention.noise.above:
        return
    pair, names = results[Correlations], listed(variable_name(results, variable) for variable in (0, 1))
    line = Redundant(1, [0], [float(pair.slope[0, 1])], float(pair.intercept[0, 1]), float(pair.pearson[0, 1] ** 2))
    text = f"{names} have r = {strength(pair.pearson[0, 1])}. Their least-squares line is {formula(results, line)}."
    yield Finding("pair", text, "correlations", 92)


def loners(results: Results) -> Iterator[Finding]:
    width = len(results.variables)
    if width < 3 or width > len(results.shown) or not results.retention.noise.above or results.pca.rows < FEW_ROWS:
        return
    r = np.where(np.eye(width, dtype=bool), np.nan, results[Correlations].pearson)
    closest = np.fmax.reduce(np.abs(r))
    alone = np.flatnonzero(
        (closest < 0.2) & (np.nan_to_num(np.abs(results[Correlations].spearman) - np.eye(width)).max(axis=0) < 0.3)
    )
    for variable in np.flatnonzero(np.fmax.reduce(r) < 0)[:1].tolist():
        rest = np.delete(np.delete(r, variable, 0), variable, 1)
        if np.fmin.reduce(rest, axis=None) > 0 and closest[variable] > max(0.3, 3 / np.sqrt(results.pca.rows)):
            span = f"{strength(np.fmax.reduce(r[variable]))} to {strength(np.fmin.reduce(r[variable]))}"
            text = f"{variable_name(results, variable)} runs against all the other variables (r = {span})."
            yield Finding("opposed", text, "correlations", 50)
    # Where every r is weak, none stands alone.
    if 0 < len(alone) <= width / 2 and np.fmax.reduce(closest) >= 0.4:
        names = listed((variable_name(results, variable) for variable in alone.tolist()), 3)
        text = (
            f"{names} {agree(len(alone), 'is', 'are')} almost unrelated to every other variable "
            f"(|r| of {strength(closest[alone].max())} at most)."
        )
        yield Finding("unrelated", text, "correlations", 55)


def transforms(results: Results) -> Iterator[Finding]:
    suggestions = results[Suggestions].found
    of_depth = any(each.kind == "depth" for each in results[Artefacts].found)
    # A spectrum's scale, such as absorbance, was chosen to be linear.
    if not suggestions or of_depth or results.solution.axis is not None:
        return
    name, first = next(iter(suggestions.items()))
    if not first.evidence:
        text = f"The variables are skewed (median skewness {number(first.skew, 2)}), so try --transform auto for a log."
    else:
        name, first = max(
            suggestions.items(), key=lambda pair: pair[1].evidence[0].after ** 2 - pair[1].evidence[0].before ** 2
        )
        best = first.evidence[0]
        partner = brief(best.partner) + (", also transformed," if best.partner_transform else "")
        text = (
            f"A {transform_name(first.transform)} transform straightens {brief(name)}: its r with {partner} "
            f"goes from {strength(best.before)} to {strength(best.after)}."
        )
    yield Finding("transform", text, "correlations", 60)
