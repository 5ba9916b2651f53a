"""The findings that open a report. A new kind is a function in `_RULES`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.groups import FEWEST_SHOWN, Separation
from reportgen.analysis.pipeline import Analysis
from reportgen.analysis.retention import MOST
from reportgen.findings.advice import formula, option
from reportgen.findings.meaning import meanings
from reportgen.findings.naming import brief, cause_text, component, row_name, transform_name, variable_name
from reportgen.study import Study
from reportgen.wording import agree, capitalised, counted, listed, number, percent, spelled, strength

MOST_FINDINGS = 6
FEW_ROWS = 15
MANY_REDUNDANT = 12
CHOICES = {
    "outliers": "without the outliers",
    "redundant": "without the redundant variables",
    "ranks": "on ranks",
    "transforms": "with the suggested transforms",
    "complete rows": "on complete rows alone",
    "filled": "with gaps filled instead of dropped",
}


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    section: str  # where the evidence is
    weight: int  # the heaviest are kept, and come first


def summarise(study: Study) -> list[Finding]:
    found = [finding for rule in _RULES for finding in rule(study)]
    return sorted(found, key=lambda finding: -finding.weight)[:MOST_FINDINGS]


def carrying(analysis: Analysis, count: int) -> str:
    return f"{agree(count, 'carries', 'carry')} {percent(analysis.pca.shares[:count].sum())}"


def _dimensions(study: Study) -> Iterator[Finding]:
    analysis = study.analysis
    retention, rows, width = analysis.retention, analysis.pca.rows, len(analysis.variables)
    above, most = retention.noise.above, retention.rules[MOST]
    close = " (a close call)" if retention.noise.close else ""
    if above:
        text = (
            f"{capitalised(spelled(above, 'component'))} {agree(above, 'stands', 'stand')} above noise{close} and "
            f"{carrying(analysis, above)} of the variance in {counted(width, 'variable')}"
        )
        reach = spelled(most, "component").split()[0]
        text += f"; it takes {reach} to pass 90%." if most > above else "."
    else:
        text = (
            f"No component stands above noise{close}: {counted(width, 'unrelated variable')} would often show "
            f"as much pattern in {counted(rows, 'row')}."
        )
    if retention.kept != above:
        kept = retention.kept
        text += f" As asked, {spelled(kept, 'component')} {agree(kept, 'is', 'are')} kept"
        text += f", with {percent(analysis.pca.shares[:kept].sum())}." if kept else "."
    if rows < FEW_ROWS:
        text += f" With so few rows, the result only describes these {rows} rows."
    yield Finding("dimensions", text, "components", 100)


def _artefacts(study: Study) -> Iterator[Finding]:
    analysis, page = study.analysis, study.analysis.scores.page
    told = {index for each in meanings(analysis) if each.kind != "unsupported" for index in each.components}
    for each in {each.kind: each for each in reversed(study.review.artefacts)}.values():
        name = component(each.component)
        if each.kind == "unit":
            text = (
                f"The first component is just {variable_name(analysis, each.subject)}, which supplies "
                f"{percent(each.size)} of PC1: without scaling, its large numbers swamp the other variables. "
                "Leave out --no-scale to weigh them equally."
            )
            yield Finding("scale", text, "variables", 105)
        elif each.kind == "row":
            row = (
                "" if study.options.no_rows else f", {row_name(page.labels[each.subject], page.numbers[each.subject])},"
            )
            text = (
                f"A single row{row} supplies {percent(each.size)} of {name}, so that component describes little else."
            )
            yield Finding("single row", text, "outliers", 95 if each.component in told else 62)
        elif each.kind == "depth":
            text = (
                f"{name} just tracks the row totals of these counts (r = {strength(each.size)}). To compare make-up "
                "and not size, use --normalise total --transform '*=log1p'."
            )
            yield Finding("row totals", text, "variables", 96)
        elif each.component in told:
            total = analysis.variables[each.subject]
            text = (
                f"{brief(total)} is in effect a total of other variables, so it counts them twice and tilts "
                f"{name} towards itself (r = {strength(each.size)}). Use {option('--supplementary', [total])}."
            )
            yield Finding("total", text, "correlations", 85)


def _components(study: Study) -> Iterator[Finding]:
    spoiled = {each.component for each in study.review.artefacts if each.kind in ("unit", "row")}
    told = [
        each
        for each in meanings(study.analysis)
        if each.kind != "unsupported" and not spoiled.issuperset(each.components)
    ]
    if told:
        yield Finding("component", told[0].sentence, "variables", 90)
    if len(told) == 2:
        yield Finding("component", told[1].sentence, "variables", 80 if told[1].kind != "stable" else 74)
    elif len(told) > 2:
        yield Finding("component", "; ".join(each.clause for each in told[1:5]) + ".", "variables", 80)


def best_separations(analysis: Analysis) -> list[tuple[Separation, int]]:
    """Each grouping that some leading component clearly separates, with that component; the largest effect first."""
    found = []
    count = min(max(analysis.described, 3), analysis.pca.components)
    for each in analysis.scores.separations:
        chance = (len(each.levels) - 1) / max(int(each.sizes.sum()) - 1, 1)
        clear = (each.p_values[:count] < 0.01 / count / len(analysis.scores.separations)) & (
            each.eta2[:count] > 0.1 + chance
        )
        effect = each.eta2[:count] * analysis.pca.shares[:count] * clear
        if clear.any():
            found.append((float(effect.max()), each, int(effect.argmax())))
    return [(each, index) for _, each, index in sorted(found, key=lambda entry: -entry[0])]


def _groups(study: Study) -> Iterator[Finding]:
    analysis = study.analysis
    found = best_separations(analysis)
    if not found:
        for each in analysis.scores.separations[:1]:
            count = analysis.described
            either = listed(map(component, range(count)), 4).replace(" and ", " or ")
            if len(each.levels) > 1 and analysis.retention.noise.above:
                text = (
                    f"The rows do not clearly separate by {brief(each.name)}, which accounts for "
                    f"{percent(each.eta2[:count].max())} at most of {either}."
                )
                yield Finding("groups", text, "rows", 20)
        return
    first, index = found[0]
    text = f"{component(index)} separates the rows by {brief(first.name)}, which accounts for "
    text += f"{percent(first.eta2[index])} of it"
    nameable = np.flatnonzero(first.sizes >= (FEWEST_SHOWN if study.options.no_rows else min(3, first.sizes.max())))
    if len(nameable) > 1:
        low, high = (first.levels[nameable[end(first.means[nameable, index])]] for end in (np.argmin, np.argmax))
        text += f", from {row_name(low, 0)} at the low end to {row_name(high, 0)} at the high"
    others = [f"{brief(each.name)} for {percent(each.eta2[at])} of {component(at)}" for each, at in found[1:3]]
    text += "; " + listed(others).replace(" for ", " accounts for ", 1) + "." if others else "."
    yield Finding("groups", text, "rows", 88 if study.table.join else 78)


def _redundancy(study: Study) -> Iterator[Finding]:
    analysis, redundancy = study.analysis, study.review.redundancy
    told = {finding.kind for finding in _artefacts(study)}
    totals = {each.subject for each in study.review.artefacts if each.kind == "total" and "total" in told}
    # The finding about a total already covers a long formula; a short one is worth spelling out.
    found = [each for each in redundancy.found if each.drop not in totals or len(each.sources) <= 3]
    if not found:
        return
    first = found[0]
    drop = variable_name(analysis, first.drop)
    if len(found) > MANY_REDUNDANT:
        stay = len({source for each in found for source in each.sources})
        among = "" if redundancy.searched == len(analysis.variables) else " that were searched"
        text = (
            f"{len(found):,} of the {redundancy.searched:,} variables{among} are redundant: each follows one of "
            f"{counted(stay, 'other')} with |r| of 0.95 or more."
        )
        yield Finding("redundancy", text, "correlations", 70 if not among else 30)
        return
    if len(first.sources) == 1:
        r = strength(float(np.sign(first.slopes[0]) * np.sqrt(first.r2)))
        source = variable_name(analysis, first.sources[0])
        text = f"{drop} is redundant beside {source} (r = {r}): {formula(analysis, first, 2)}."
    elif len(first.sources) <= 3:
        text = f"{drop} is redundant: {formula(analysis, first)} (R² = {strength(first.r2)})."
    else:
        text = f"{drop} is redundant: {len(first.sources)} other variables predict it with R² = {strength(first.r2)}."
    if len(found) > 1:
        text += f" {listed((variable_name(analysis, each.drop) for each in found[1:]), 3)} could go too."
    yield Finding("redundancy", text, "correlations", 70)


def _outliers(study: Study) -> Iterator[Finding]:
    scores = study.analysis.scores
    count, rows = scores.outlier_count, scores.unusual
    if not count:
        if study.analysis.pca.rows >= FEW_ROWS:
            yield Finding("outliers", "No row stands out beyond what chance would give.", "outliers", 25)
        return
    text = f"{capitalised(spelled(count, 'row'))} {agree(count, 'stands', 'stand')} out"
    if not study.options.no_rows:
        names = [row_name(label, int(at)) for label, at in zip(rows.labels[:count], rows.numbers, strict=False)]
        text += f": {listed(names[:4], 3, count)}"
        for cause in scores.causes[0][:1]:
            text += (", whose " if count == 1 else f". For {names[0]}, ") + cause_text(cause)
    text += "."
    if remedies := study.review.skew_remedies:
        text += (
            f" Skew explains {agree(count, 'this', 'most of this')}: try a log of {listed(map(brief, remedies), 2)}."
        )
    yield Finding("outliers", text, "outliers", 76)


def _choices(study: Study) -> Iterator[Finding]:
    changed = [check for check in study.review.sensitivity.checks if check.verdict == "changes"]
    if changed and study.analysis.retention.noise.above:
        worst = min(changed, key=lambda check: check.agreement)
        text = (
            f"The result depends on a choice: {component(int(worst.components.argmin()))} changes when the analysis "
            f"is repeated {' or '.join(CHOICES[check.kind] for check in changed)}."
        )
        yield Finding("sensitivity", text, "stability", 72)


def _loner(study: Study) -> Iterator[Finding]:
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


def _transforms(study: Study) -> Iterator[Finding]:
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


_RULES: tuple[Callable[[Study], Iterator[Finding]], ...] = (
    _dimensions,
    _artefacts,
    _components,
    _groups,
    _redundancy,
    _outliers,
    _choices,
    _loner,
    _transforms,
)
