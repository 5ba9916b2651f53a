"""Findings about the rows: which groups separate, and which rows stand out."""

from collections.abc import Iterator

import numpy as np

from reportgen.findings.naming import FEW_ROWS, brief, cause_text, row_name
from reportgen.model.components import SHOWN_COMPONENTS
from reportgen.results import Finding, Groups, Outliers, Results, Separation, once
from reportgen.wording import agree, capitalised, counted, listed, percent, spelled

_NAMEABLE_CAUSE = 0.1  # of the blame; below it, the largest of thousands of small causes would mislead
_NOTABLE = 0.25  # of a component's variance, beyond chance
_ENOUGH_TO_SEE = 100  # rows
_SHALLOW = 0.5  # of the median row total


@once
def best_separations(results: Results) -> list[tuple[Separation, int]]:
    """Each grouping that leading components clearly separate, with the one that does so best; the weightiest first."""
    found = []
    # Among thousands of variables, a batch effect can hold a late component and still matter.
    wide = len(results.variables) > results.pca.rows
    count = min(max(results.solution.described, SHOWN_COMPONENTS if wide else 3), results.pca.components)
    for each in results[Groups].separations:
        effect = each.clear(count, len(results[Groups].separations))
        if effect.any():
            weight = effect * results.pca.shares[:count] * each.tested_rows
            found.append((float(weight.max()), each, int(effect.argmax())))
    return [(each, index) for _, each, index in sorted(found, key=lambda entry: -entry[0])]


def groups(results: Results) -> Iterator[Finding]:
    found = best_separations(results)
    usable = [each for each in results[Groups].separations if each.tested_rows]
    # A sample sheet is brought along in order to ask this very question.
    asked = bool(results.options.metadata)
    said = [_ranking(results, usable)] if asked and len(usable) > 1 and found else []
    if found:
        yield Finding("groups", " ".join([*said, _separated(results, found)]), "rows", 88 if asked else 78)
    elif usable and results.retention.noise.above:
        text, notable = _unproven(results, usable)
        yield Finding("groups", text, "rows", 88 if asked else 73 if notable else 20)


def _unproven(results: Results, separations: list[Separation]) -> tuple[str, bool]:
    """What is seen, since no evidence is not evidence of none; and whether it is large."""
    count = results.solution.described
    best = max(separations, key=lambda each: (each.effect[:count].max(), each.tested_eta2[:count].max()))
    index = int(best.tested_eta2[:count].argmax())
    seen = f"{percent(best.tested_eta2[index])} of {results.pca.name(index)}{_singles(best)}"
    few = counted(best.tested_rows, "row")
    if best.effect[index] > _NOTABLE:
        return f"The groups of {brief(best.name)} account for {seen}, but {few} are too few to be sure.", True
    subject = brief(best.name) if len(separations) == 1 else "any grouping"
    most = "it accounts for" if len(separations) == 1 else f"the strongest, {brief(best.name)}, accounts for"
    doubt = f" With {few}, a modest effect could go unseen." if best.tested_rows < _ENOUGH_TO_SEE else ""
    return f"The leading components show no clear separation by {subject}: {most} {seen}.{doubt}", False


def _singles(separation: Separation) -> str:
    return ", groups of one row aside" if separation.tested_rows < separation.rows else ""


def _ranking(results: Results, separations: list[Separation]) -> str:
    """Over all the leading components together, which no tie among them can change."""
    count = results.solution.described
    weights = results.pca.eigenvalues[:count]
    shares = sorted((float(np.average(each.effect[:count], weights=weights)), each.name) for each in separations)[::-1]
    (most, leader), others = shares[0], (f"{brief(name)} for {percent(share)}" for share, name in shares[1:3])
    return (
        f"Of the variance in the first {spelled(count, 'component')}, and beyond chance, "
        f"{listed([f'{brief(leader)} accounts for {percent(most)}', *others])}."
    )


def _separated(results: Results, found: list[tuple[Separation, int]]) -> str:
    first, index = found[0]
    text = f"{results.pca.name(index)} separates the rows by {brief(first.name)}"
    if levels := first.levels:
        nameable = np.flatnonzero(levels.sizes > 1)
        low, high = (levels.names[nameable[end(levels.means[nameable, index])]] for end in (np.argmin, np.argmax))
        text += f", from {row_name(low, 0)} at the low end to {row_name(high, 0)} at the high"
    text += f": {percent(first.tested_eta2[index])} of its variance lies between those groups{_singles(first)}."
    if others := [
        f"{results.pca.name(at)} by {brief(each.name)} ({percent(each.tested_eta2[at])})" for each, at in found[1:3]
    ]:
        text += f" The rows also separate on {listed(others).replace(' and PC', ' and on PC')}."
    return text


def outliers(results: Results) -> Iterator[Finding]:
    count = results[Outliers].count
    if not count:
        if results.pca.rows >= FEW_ROWS:
            yield Finding("outliers", "No row stands out beyond what chance would give.", "outliers", 25)
        return
    text = f"{capitalised(spelled(count, 'row'))} {agree(count, 'stands', 'stand')} out"
    text += _which_and_why(results[Outliers]) + "."
    if remedies := results[Outliers].remedies:
        kind = "a log" if set(remedies.values()) == {"log"} else "log1p"
        flags = agree(count, "the flag", "most of the flags")
        text += f" Skew explains {flags}: try {kind} of {listed(map(brief, remedies), 2)}."
    # Among a few samples of many variables, a bad sample matters more than what PC2 means.
    yield Finding("outliers", text, "outliers", 82 if results.options.transpose or results.options.metadata else 76)


def _which_and_why(found: Outliers) -> str:
    count, rows = found.count, found.rows
    if rows is None:
        return ""
    names = [row_name(label, int(at)) for label, at in zip(rows.labels[:count], rows.numbers, strict=False)]
    text = f": {listed(names[:4], 3, count)}"
    for cause in found.causes[0][:1]:
        if cause.share >= _NAMEABLE_CAUSE:
            text += (", whose " if count == 1 else f". For {names[0]}, ") + cause_text(cause)
        elif count == 1:
            text += ", which differs in many variables at once"
    if shallow := [
        f"{name} ({percent(depth)})" for name, depth in zip(names, found.depths, strict=False) if depth < _SHALLOW
    ]:
        text += f". The row total is far below the median in {listed(shallow, 3)}"
    return text
