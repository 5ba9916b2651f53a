"""What a component means, where the data can bear saying so."""

import re
from dataclasses import dataclass
from itertools import islice

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.findings.naming import variable_name
from reportgen.results import STEADY, Results, Stability, once
from reportgen.wording import listed, percent, spelled, strength

_NEARLY = 1.25  # the ratio of two eigenvalues
_A_SIDE = 0.25  # of a component
_LEADING = 0.6  # of the largest weight
_FEWEST_FOR_A_WEAK_STORY = 10
_LEAST_FOR_A_WEAK_STORY = 0.4  # |r|
_TOO_MANY_TO_LIST = 30


@dataclass(frozen=True)
class Meaning:
    components: list[int]  # several when they are tied
    kind: str  # "above noise", "stable" (though below it), "tied" or "unsupported"
    headline: str  # short, without numbers
    sentence: str
    clause: str  # a shorter sentence, with no full stop


@once
def meanings(results: Results) -> list[Meaning]:
    """One for each described component, or run of tied ones."""
    above, stability = results.retention.noise.above, results[Stability]
    found = []
    for run in stability.ties:
        first = run[0]
        if first >= results.solution.described:
            break
        # The last component is only what the others leave, so its steadiness says nothing.
        steady = above and len(run) == 1 and stability.steadiness[first] >= STEADY and first < results.pca.rank - 1
        telling = np.abs(results.pca.correlations[:, first]).max() >= _LEAST_FOR_A_WEAK_STORY
        if first < above and len(run) > 1:
            found.append(_tied(results, run))
        elif first < above or (steady and telling and results.pca.rows >= _FEWEST_FOR_A_WEAK_STORY):
            found.append(_single(results, first, first < above))
        else:
            doubted = not steady and 0 < above <= first < results.pca.rank - 1
            found.append(_unsupported(results, [k for k in run if k < results.solution.described], doubted))
    return found


def interpreted(results: Results) -> set[int]:
    """The components that the report says something about."""
    return {index for each in meanings(results) if each.kind != "unsupported" for index in each.components}


def _unsupported(results: Results, run: list[int], doubted: bool) -> Meaning:
    names, many = listed(map(results.pca.name, run)), len(run) > 1
    why = "not shown to be above noise or stable" if doubted else "not shown to be above noise"
    clause = f"{names} {'are' if many else 'is'} {why}, so {'they are' if many else 'it is'} not interpreted"
    return Meaning(run, "unsupported", clause, clause + ".", clause)


def _leaders(results: Results, index: int) -> Ints:
    """The variables that may be named, largest first."""
    weight = np.abs(results.pca.eigenvectors[:, index])
    sure = np.abs(results.pca.correlations[:, index]) > min(2 / np.sqrt(results.pca.rows), 0.7)
    if (spans := results[Stability].loadings) is not None:
        sure[results.shown] = spans[:, index].prod(axis=1) > 0
    leading = weight >= _LEADING * weight.max()
    # Many small weights against a few large ones are still a contrast, as in the slope of a curve.
    against = results.pca.eigenvectors[:, index] < 0
    if not (leading & against).any() and weight[against] @ weight[against] >= _A_SIDE:
        leading |= against & (weight >= _LEADING * weight[against].max())
    leaders = np.flatnonzero(sure & leading)
    return leaders[np.argsort(-weight[leaders], kind="stable")]


def _single(results: Results, index: int, above_noise: bool) -> Meaning:
    pca, leaders = results.pca, _leaders(results, index)
    name, share = results.pca.name(index), percent(pca.shares[index])
    if not len(leaders):
        clause = f"{name} ({share}) has no variable whose part in it is certain"
        return Meaning([index], "unsupported", clause, clause + ".", clause)
    r = pca.correlations[:, index]
    sides = [side for side in (leaders[r[leaders] > 0], leaders[r[leaders] < 0]) if len(side)]

    def predicate(most: int, with_numbers: bool) -> str:
        parts = [_named(results, side, most) + (f" ({_span(r[side])})" if with_numbers else "") for side in sides]
        if len(parts) == 2:
            return f"contrasts {parts[0]} with {parts[1]}"
        if len(leaders) == 1 and pca.contributions[leaders[0], index] > 0.5:
            return f"is mostly {parts[0]}"
        return f"{'rises' if r[leaders[0]] > 0 else 'falls'} with {parts[0]}"

    subject = f"{name} ({share})" if above_noise else f"{name} ({share}), stable though not shown to be above noise,"
    most = 3 if len(sides) == 2 else 4
    if len(sides) == 2 and len(leaders) > 2 and results.solution.axis is None:
        # One name a side, so that a title stays short.
        ends = " with ".join(variable_name(results, int(side[0])) for side in sides)
        gist = f"contrasts {ends}, among others"
    else:
        gist = predicate(2, False)
    kind = "above noise" if above_noise else "stable"
    return Meaning([index], kind, f"{name} {gist}", f"{subject} {predicate(most, True)}.", f"{subject} {gist}")


def is_close(results: Results, run: list[int]) -> bool:
    """Few rows leave even unlike eigenvalues in doubt."""
    return bool(results.pca.eigenvalues[run[0]] < _NEARLY * results.pca.eigenvalues[run[-1]])


def _tied(results: Results, run: list[int]) -> Meaning:
    pca = results.pca
    run = [index for index in run if index < pca.components]
    weight = (pca.loadings[:, run] ** 2).sum(axis=1)
    leaders = np.argsort(-weight, kind="stable")[: int((weight >= _LEADING * weight.max()).sum())]
    names = (
        listed(map(results.pca.name, run))
        if len(run) <= 3
        else f"{results.pca.name(run[0])} to {results.pca.name(run[-1])}"
    )
    space = "plane" if len(run) == 2 else f"space of {spelled(len(run), 'dimension')}"
    alike = "are nearly tied" if is_close(results, run) else f"cannot be told apart in {pca.rows:,} rows"
    opening = f"{names} ({percent(pca.shares[run].sum())} together) {alike}, so read them as one {space}"
    sentence = f"{opening}, in which {_named(results, leaders, 4)} {'weighs' if len(leaders) == 1 else 'weigh'} most."
    if results.solution.axis is None and len(leaders) > _TOO_MANY_TO_LIST:
        sentence = f"{opening}."
    return Meaning(run, "tied", f"{names} form one {space}", sentence, opening)


def _named(results: Results, variables: Ints, most: int) -> str:
    names = (variable_name(results, j) for j in variables[: most + 1].tolist())
    if results.solution.axis is None and len(variables) > _TOO_MANY_TO_LIST:
        return f"{len(variables):,} variables led by {listed(islice(names, 2))}"
    if results.solution.axis is None or len(variables) <= most:
        return listed(names, most, len(variables))
    # Along a spectrum, name stretches and not single wavelengths.
    ordered = np.sort(variables)
    runs = sorted(np.split(ordered, np.flatnonzero(np.diff(ordered) > 3) + 1), key=len, reverse=True)
    bands = [band(results, int(run[0]), int(run[-1])) for run in sorted(runs[:2], key=lambda run: run[0])]
    return listed([*bands, *([spelled(len(runs) - 2, "narrower band")] if len(runs) > 2 else [])])


def band(results: Results, first: int, last: int) -> str:
    """`900–1122 nm`, with the unit once where both ends have it."""
    start, end = variable_name(results, first), variable_name(results, last)
    if first == last:
        return start
    numbered = re.fullmatch(r"([\d.]+)(\D*)", start)
    return f"{numbered[1]}–{end}" if numbered and end.endswith(numbered[2]) else f"{start} to {end}"


def _span(r: Floats) -> str:
    weakest, strongest = (strength(float(r[end(np.abs(r))])) for end in (np.argmin, np.argmax))
    return f"r = {weakest}" if weakest == strongest else f"r = {weakest} to {strongest}"
