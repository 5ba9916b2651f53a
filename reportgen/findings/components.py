"""Findings about the components: how many, what they mean, and what could undo them."""

from collections.abc import Iterator

import numpy as np

from reportgen.findings.meaning import interpreted, meanings
from reportgen.findings.naming import FEW_ROWS, row_name, variable_name
from reportgen.model.retention.rules import LEAST_SHARE, MOST
from reportgen.results import Artefact, Artefacts, Finding, Results, Sensitivity
from reportgen.results.checks import SHIFTS
from reportgen.wording import agree, capitalised, counted, listed, percent, spelled, strength

_WORTH_A_WARNING = 0.05  # of the variance
CHOICES = {
    "outliers": "without the outliers",
    "redundant": "without the redundant variables",
    "ranks": "on ranks",
    "transforms": "with the suggested transforms",
    "complete rows": "on complete rows alone",
    "filled": "with gaps filled instead of dropped",
}


def carrying(results: Results, count: int) -> str:
    return f"{agree(count, 'carries', 'carry')} {percent(results.pca.shares[:count].sum())}"


def standing(count: int) -> str:
    subject = capitalised(spelled(count, "component")) if count else "No component"
    return f"{subject} {'stand' if count > 1 else 'stands'} above noise"


def verdict(results: Results) -> str:
    retention = results.retention
    if retention.noise.above == retention.supported:
        return standing(retention.supported)
    count = retention.supported
    return f"{capitalised(spelled(count, 'component'))} {agree(count, 'is', 'are')} worth keeping"


def dimensions(results: Results) -> Iterator[Finding]:
    retention, rows, width = results.retention, results.pca.rows, len(results.variables)
    count, most = retention.supported, retention.rules[MOST]
    text = verdict(results) + (" (a close call)" if retention.noise.close else "")
    if count:
        text += f" and {carrying(results, count)} of the variance in {counted(width, 'variable')}"
        reach = spelled(most, "component").split()[0]
        text += f"; it takes {reach} to pass 90%." if most > count else "."
    else:
        text += f": {spelled(width, 'unrelated variable')} would often show as much pattern in {counted(rows, 'row')}."
    if retention.noise.above > count and retention.kept == count:
        why = "too slight to keep" if results.pca.shares[count] < LEAST_SHARE else "does not stand apart from the rest"
        text += f" {results.pca.name(count)} is above noise too, but {why}."
    if retention.kept != count:
        kept = retention.kept
        text += f" As asked, {spelled(kept, 'component')} {agree(kept, 'is', 'are')} kept"
        text += f", with {percent(results.pca.shares[:kept].sum())}." if kept else "."
    if rows < FEW_ROWS:
        text += f" With so few rows, the result only describes these {rows} rows."
    yield Finding("dimensions", text, "components", 100)


def artefacts(results: Results) -> Iterator[Finding]:
    """The first of each kind. A total among the variables is told with the redundant ones."""
    for each in {each.kind: each for each in reversed(results[Artefacts].found)}.values():
        name = results.pca.name(each.component)
        if each.kind == "unit":
            text = (
                f"The first component is just {variable_name(results, each.variable)}, which supplies "
                f"{percent(each.size)} of it: without scaling, its large numbers swamp the other variables. "
                "Leave out --no-scale to weigh them equally."
            )
            yield Finding("scale", text, "variables", 105)
        elif each.kind == "row":
            named = f", {row_name(each.row[1], each.row[0])}," if each.row else ""
            text = (
                f"A single row{named} supplies {percent(each.size)} of {name}, so that component describes little else."
            )
            yield Finding("single row", text, "outliers", 95 if each.component in interpreted(results) else 62)
        elif each.kind == "depth":
            yield _row_totals(results, each)


def _row_totals(results: Results, depth: Artefact) -> Finding:
    name, r = results.pca.name(depth.component), strength(depth.size)
    if results.options.normalise:
        text = f"Even after normalising, {name} follows the row totals (|r| = {r}), so read it with care."
        return Finding("row totals", text, "rows", 79)
    text = (
        f"{name} just tracks the row totals of these counts (|r| = {r}). To compare make-up "
        "and not size, use --normalise total --transform '*=log1p'."
    )
    long = results.pca.rows > 50 * len(results.variables)
    if long and results.schema.labels and not results.options.transpose:
        text += " If the columns are samples, add --transpose."
    return Finding("row totals", text, "variables", 96)


def stories(results: Results) -> Iterator[Finding]:
    explained = ("unit", "row") if results.options.normalise else ("unit", "row", "depth")
    spoiled = {each.component for each in results[Artefacts].found if each.kind in explained}
    told = [
        each for each in meanings(results) if each.kind != "unsupported" and not spoiled.issuperset(each.components)
    ]
    if told:
        yield Finding("component", told[0].sentence, "variables", 90)
    if len(told) == 2:
        yield Finding("component", told[1].sentence, "variables", 80 if told[1].kind != "stable" else 74)
    elif len(told) > 2:
        yield Finding("component", "; ".join(each.clause for each in told[1:5]) + ".", "variables", 80)


def choices(results: Results) -> Iterator[Finding]:
    # That a small component moves tells a reader nothing about the result.
    large = max(int((results.pca.shares >= _WORTH_A_WARNING).sum()), 1)
    changed = [check for check in results[Sensitivity].checks if check.components[:large].min() < SHIFTS]
    if changed and results.retention.noise.above:
        index = int(np.min([check.components[:large] for check in changed], axis=0).argmin())
        changed = [check for check in changed if check.components[index] < SHIFTS]
        text = (
            f"The result depends on a choice: {results.pca.name(index)} changes when the "
            f"analysis is repeated {listed(CHOICES[check.kind] for check in changed).replace(' and ', ' or ')}."
        )
        yield Finding("sensitivity", text, "stability", 72)
