"""Findings about the rows: which groups separate, and which rows stand out."""

from collections.abc import Iterator

import numpy as np

from reportgen.findings.naming import FEW_ROWS, brief, cause_text, row_name
from reportgen.model.components import SHOWN_COMPONENTS
from reportgen.results import Finding, Groups, Outliers, Results, Separation, once
from reportgen.wording import agree, capitalised, listed, percent, spelled

_NAMEABLE_CAUSE = 0.1  # of the blame; below it, the largest of thousands of small causes would mislead
_SHALLOW = 0.5  # of the median row total


@once
def best_separations(results: Results) -> list[tuple[Separation, int]]:
    """Each grouping that some leading component clearly separates, with that component; the largest effect first."""
    found = []
    # Among thousands of variables, a batch effect can hold a late component and still matter.
    wide = len(results.variables) > results.pca.rows
    count = min(max(results.solution.described, SHOWN_COMPONENTS if wide else 3), results.pca.components)
    for each in results[Groups].separations:
        chance = (each.level_count - 1) / max(each.rows - 1, 1)
        clear = (each.p_values[:count] < 0.01 / count / len(results[Groups].separations)) & (
            each.eta2[:count] > 0.1 + chance
        )
        effect = each.eta2[:count] * results.pca.shares[:count] * clear
        if clear.any():
            found.append((float(effect.max()), each, int(effect.argmax())))
    return [(each, index) for _, each, index in sorted(found, key=lambda entry: -entry[0])]


def groups(results: Results) -> Iterator[Finding]:
    found = best_separations(results)
    usable = [each for each in results[Groups].separations if each.level_count > 1]
    # A sample sheet is brought along in order to ask this very question.
    asked = bool(results.options.metadata)
    said = [_ranking(results, usable)] if asked and len(usable) > 1 and found else []
    if found:
        yield Finding("groups", " ".join([*said, _separated(results, found)]), "rows", 88 if asked else 78)
    elif usable and results.retention.noise.above:
        count, tested = results.solution.described, usable[: 3 if asked else 1]
        either = "PC1 or PC2" if count == 2 else f"any of the first {spelled(count, 'component')}"
        text = (
            f"The rows do not clearly separate by {' or '.join(brief(each.name) for each in tested)}, which "
            f"{agree(len(tested), 'accounts', 'each account')} for "
            f"{percent(max(each.eta2[:count].max() for each in tested))} at most of {either if count > 1 else 'PC1'}."
        )
        yield Finding("groups", text, "rows", 88 if asked else 20)


def _ranking(results: Results, separations: list[Separation]) -> str:
    """Over all the leading components together, which no tie among them can change."""
    count = results.solution.described
    weights = results.pca.eigenvalues[:count]
    shares = sorted((float(np.average(each.eta2[:count], weights=weights)), each.name) for each in separations)[::-1]
    (most, leader), others = shares[0], (f"{brief(name)} for {percent(share)}" for share, name in shares[1:3])
    return (
        f"Of the variance in the first {spelled(count, 'component')}, "
        f"{listed([f'{brief(leader)} accounts for {percent(most)}', *others])}."
    )


def _separated(results: Results, found: list[tuple[Separation, int]]) -> str:
    first, index = found[0]
    text = f"{results.pca.name(index)} separates the rows by {brief(first.name)}"
    if (levels := first.levels) and len(nameable := np.flatnonzero(levels.sizes >= min(3, levels.sizes.max()))) > 1:
        low, high = (levels.names[nameable[end(levels.means[nameable, index])]] for end in (np.argmin, np.argmax))
        text += f", from {row_name(low, 0)} at the low end to {row_name(high, 0)} at the high"
        if np.ptp(levels.means[nameable, index]) < np.ptp(levels.means[:, index]):
            text += " (tiny groups aside)"
    text += f": {percent(first.eta2[index])} of its variance lies between those groups."
    if others := [
        f"{results.pca.name(at)} by {brief(each.name)} ({percent(each.eta2[at])})" for each, at in found[1:3]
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
