"""Findings about the variables: what is redundant, what stands alone, and what a transform would straighten."""

from collections.abc import Iterator

import numpy as np

from reportgen.analysis.checks.artefacts import Artefact
from reportgen.analysis.pipeline import Analysis
from reportgen.analysis.variables.redundancy import Redundant
from reportgen.findings.advice import formula, option
from reportgen.findings.meaning import interpreted
from reportgen.findings.naming import brief, component, transform_name, variable_name
from reportgen.findings.summary.finding import FEW_ROWS, Finding
from reportgen.study import Study
from reportgen.wording import agree, counted, listed, number, strength

MANY_REDUNDANT = 12
_SHORT_FORMULA = 3  # terms


def redundancy(study: Study) -> Iterator[Finding]:
    analysis, found = study.analysis, study.review.redundancy.found
    told = interpreted(analysis)
    total = next((each for each in study.review.artefacts if each.kind == "total" and each.component in told), None)
    if total:
        yield _total(analysis, total, next(each for each in found if each.drop == total.subject))
    rest = [each for each in found if not total or each.drop != total.subject]
    # Among thousands of genes, those that move together are the result, and not something to drop.
    weight = 70 if len(analysis.variables) <= max(analysis.pca.rows, 200) or analysis.axis is not None else 30
    if len(rest) > MANY_REDUNDANT:
        yield Finding("redundancy", _many(study, found), "correlations", weight)
    elif rest:
        text = _one(analysis, rest[0])
        if len(rest) > 1:
            text += f" {listed((variable_name(analysis, each.drop) for each in rest[1:]), 3)} could go too."
        yield Finding("redundancy", text, "correlations", weight)


def _total(analysis: Analysis, total: Artefact, redundant: Redundant) -> Finding:
    name = analysis.variables[total.subject]
    averages = min(redundant.slopes) > 0 and abs(sum(redundant.slopes) - 1) < 0.05
    text = f"{brief(name)} is redundant, being in effect {'an average' if averages else 'a total'}"
    if len(redundant.sources) <= _SHORT_FORMULA:
        text += f": {formula(analysis, redundant)}."
    else:
        text += f" of {len(redundant.sources)} others."
    text += (
        f" It counts those variables twice and tilts {component(total.component)} towards itself "
        f"(r = {strength(total.size)}), so use {option('--supplementary', [name])}."
    )
    return Finding("total", text, "correlations", 85)


def _many(study: Study, found: list[Redundant]) -> str:
    searched = study.review.redundancy.searched
    stay = len({source for each in found for source in each.sources})
    among = "" if searched == len(study.analysis.variables) else " that were searched"
    return (
        f"{len(found):,} of the {searched:,} variables{among} are redundant: {counted(stay, 'other')} "
        f"{agree(stay, 'recovers', 'recover')} them with R² of 0.9 or more."
    )


def _one(analysis: Analysis, each: Redundant) -> str:
    drop = variable_name(analysis, each.drop)
    if len(each.sources) == 1:
        r = strength(float(np.sign(each.slopes[0]) * np.sqrt(each.r2)))
        source = variable_name(analysis, each.sources[0])
        return f"{drop} is redundant beside {source} (r = {r}): {formula(analysis, each, 2)}."
    if len(each.sources) <= _SHORT_FORMULA:
        return f"{drop} is redundant: {formula(analysis, each)} (R² = {strength(each.r2)})."
    return f"{drop} is redundant: {len(each.sources)} other variables predict it with R² = {strength(each.r2)}."


def only_pair(study: Study) -> Iterator[Finding]:
    """With two variables, their line says all that the components do."""
    analysis = study.analysis
    if len(analysis.variables) != 2 or study.review.redundancy.found or not analysis.retention.noise.above:
        return
    forms, names = analysis.forms, listed(variable_name(analysis, variable) for variable in (0, 1))
    line = Redundant(1, [0], [float(forms.slope[0, 1])], float(forms.intercept[0, 1]), float(forms.r[0, 1] ** 2))
    text = f"{names} have r = {strength(forms.r[0, 1])}. Their least-squares line is {formula(analysis, line)}."
    yield Finding("pair", text, "correlations", 92)


def loners(study: Study) -> Iterator[Finding]:
    analysis = study.analysis
    width = len(analysis.variables)
    if width < 3 or width > len(analysis.shown) or not analysis.retention.noise.above or analysis.pca.rows < FEW_ROWS:
        return
    r = np.where(np.eye(width, dtype=bool), np.nan, analysis.correlations.pearson)
    closest = np.fmax.reduce(np.abs(r))
    alone = np.flatnonzero(
        (closest < 0.2) & (np.nan_to_num(np.abs(analysis.correlations.spearman) - np.eye(width)).max(axis=0) < 0.3)
    )
    for variable in np.flatnonzero(np.fmax.reduce(r) < 0)[:1].tolist():
        rest = np.delete(np.delete(r, variable, 0), variable, 1)
        if np.fmin.reduce(rest, axis=None) > 0 and closest[variable] > max(0.3, 3 / np.sqrt(analysis.pca.rows)):
            span = f"{strength(np.fmax.reduce(r[variable]))} to {strength(np.fmin.reduce(r[variable]))}"
            text = f"{variable_name(analysis, variable)} runs against all the other variables (r = {span})."
            yield Finding("opposed", text, "correlations", 50)
    if 0 < len(alone) <= width / 2:
        names = listed((variable_name(analysis, variable) for variable in alone.tolist()), 3)
        text = (
            f"{names} {agree(len(alone), 'is', 'are')} almost unrelated to every other variable "
            f"(|r| of {strength(closest[alone].max())} at most)."
        )
        yield Finding("unrelated", text, "correlations", 55)


def transforms(study: Study) -> Iterator[Finding]:
    suggestions = study.review.suggestions
    if not suggestions or any(each.kind == "depth" for each in study.review.artefacts):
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
