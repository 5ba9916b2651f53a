"""Findings about the rows: which groups separate, and which rows stand out."""

from collections.abc import Iterator

import numpy as np

from reportgen.analysis.pipeline import Analysis
from reportgen.analysis.rows.groups import FEWEST_SHOWN, Separation
from reportgen.findings.naming import brief, cause_text, component, row_name
from reportgen.findings.summary.finding import FEW_ROWS, Finding
from reportgen.model.components import SHOWN_COMPONENTS
from reportgen.study import Study
from reportgen.wording import agree, capitalised, listed, percent, spelled

_NAMEABLE_CAUSE = 0.1  # of the blame; below it, the largest of thousands of small causes would mislead
_SHALLOW = 0.5  # of the median row total


def best_separations(analysis: Analysis) -> list[tuple[Separation, int]]:
    """Each grouping that some leading component clearly separates, with that component; the largest effect first."""
    found = []
    # Among thousands of variables, a batch effect can hold a late component and still matter.
    wide = len(analysis.variables) > analysis.pca.rows
    count = min(max(analysis.described, SHOWN_COMPONENTS if wide else 3), analysis.pca.components)
    for each in analysis.scores.separations:
        chance = (len(each.levels) - 1) / max(int(each.sizes.sum()) - 1, 1)
        clear = (each.p_values[:count] < 0.01 / count / len(analysis.scores.separations)) & (
            each.eta2[:count] > 0.1 + chance
        )
        effect = each.eta2[:count] * analysis.pca.shares[:count] * clear
        if clear.any():
            found.append((float(effect.max()), each, int(effect.argmax())))
    return [(each, index) for _, each, index in sorted(found, key=lambda entry: -entry[0])]


def groups(study: Study) -> Iterator[Finding]:
    analysis = study.analysis
    found = best_separations(analysis)
    usable = [each for each in analysis.scores.separations if len(each.levels) > 1]
    # A sample sheet is brought along in order to ask this very question.
    asked = study.table.join is not None
    said = [_ranking(analysis, usable)] if asked and len(usable) > 1 and found else []
    if found:
        yield Finding("groups", " ".join([*said, _separated(study, found)]), "rows", 88 if asked else 78)
    elif usable and analysis.retention.noise.above:
        count, tested = analysis.described, usable[: 3 if asked else 1]
        either = "PC1 or PC2" if count == 2 else f"any of the first {spelled(count, 'component')}"
        text = (
            f"The rows do not clearly separate by {' or '.join(brief(each.name) for each in tested)}, which "
            f"{agree(len(tested), 'accounts', 'each account')} for "
            f"{percent(max(each.eta2[:count].max() for each in tested))} at most of {either if count > 1 else 'PC1'}."
        )
        yield Finding("groups", text, "rows", 88 if asked else 20)


def _ranking(analysis: Analysis, separations: list[Separation]) -> str:
    """Over all the leading components together, which no tie among them can change."""
    count = analysis.described
    weights = analysis.pca.eigenvalues[:count]
    shares = sorted((float(np.average(each.eta2[:count], weights=weights)), each.name) for each in separations)[::-1]
    (most, leader), others = shares[0], (f"{brief(name)} for {percent(share)}" for share, name in shares[1:3])
    return (
        f"Of the variance in the first {spelled(count, 'component')}, "
        f"{listed([f'{brief(leader)} accounts for {percent(most)}', *others])}."
    )


def _separated(study: Study, found: list[tuple[Separation, int]]) -> str:
    first, index = found[0]
    text = f"{component(index)} separates the rows by {brief(first.name)}"
    nameable = np.flatnonzero(first.sizes >= (FEWEST_SHOWN if study.options.no_rows else min(3, first.sizes.max())))
    if len(nameable) > 1:
        low, high = (first.levels[nameable[end(first.means[nameable, index])]] for end in (np.argmin, np.argmax))
        text += f", from {row_name(low, 0)} at the low end to {row_name(high, 0)} at the high"
        if np.ptp(first.means[nameable, index]) < np.ptp(first.means[:, index]):
            text += " (tiny groups aside)"
    text += f": {percent(first.eta2[index])} of its variance lies between those groups."
    if others := [f"{component(at)} by {brief(each.name)} ({percent(each.eta2[at])})" for each, at in found[1:3]]:
        text += f" The rows also separate on {listed(others).replace(' and PC', ' and on PC')}."
    return text


def outliers(study: Study) -> Iterator[Finding]:
    analysis = study.analysis
    count = analysis.scores.outlier_count
    if not count:
        if analysis.pca.rows >= FEW_ROWS:
            yield Finding("outliers", "No row stands out beyond what chance would give.", "outliers", 25)
        return
    text = f"{capitalised(spelled(count, 'row'))} {agree(count, 'stands', 'stand')} out"
    text += "." if study.options.no_rows else _which_and_why(analysis)
    if remedies := study.review.skew_remedies:
        kind = "a log" if set(remedies.values()) == {"log"} else "log1p"
        flags = agree(count, "the flag", "most of the flags")
        text += f" Skew explains {flags}: try {kind} of {listed(map(brief, remedies), 2)}."
    # Among a few samples of many variables, a bad sample matters more than what PC2 means.
    yield Finding("outliers", text, "outliers", 82 if study.options.transpose or study.table.join else 76)


def _which_and_why(analysis: Analysis) -> str:
    scores = analysis.scores
    count, rows = scores.outlier_count, scores.unusual
    names = [row_name(label, int(at)) for label, at in zip(rows.labels[:count], rows.numbers, strict=False)]
    text = f": {listed(names[:4], 3, count)}"
    for cause in scores.causes[0][:1]:
        if cause.share >= _NAMEABLE_CAUSE:
            text += (", whose " if count == 1 else f". For {names[0]}, ") + cause_text(cause)
        elif count == 1:
            text += ", which differs in many variables at once"
    depths = 1 / analysis.prepared.recipe.row_factors(rows.read[: len(names)])
    if shallow := [f"{name} ({percent(depth)})" for name, depth in zip(names, depths, strict=True) if depth < _SHALLOW]:
        text += f". The row total is far below the median in {listed(shallow, 3)}"
    return text + "."
