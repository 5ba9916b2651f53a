"""Formulas and options that a reader can act on."""

import math
from collections.abc import Iterable

import numpy as np

from reportgen.findings.naming import variable_name
from reportgen.results import Redundant, Results, Suggestions
from reportgen.wording import MINUS, number, shell_words

_FINEST = 0.01  # of a deviation


def option(flag: str, values: Iterable[str]) -> str:
    return shell_words(word for value in values for word in (flag, value))


def signed_terms(terms: Iterable[tuple[float, str, str]]) -> list[str]:
    """`0.68 × a`, `− b`, `+ 2` from each coefficient, its size as text, and its name. The constant has no name."""
    written: list[str] = []
    for coefficient, size, name in terms:
        term = f"{size} × {name}" if name and size != "1" else name or size
        sign = MINUS if coefficient < 0 else "+"
        written.append(f"{sign} {term}" if written else sign.strip("+") + term)
    return written


def formula(results: Results, each: Redundant, digits: int = 3) -> str:
    """`y ≈ 0.68 × a − b + 2`, with as many more digits as it takes for rounding to add little to its error."""
    deviation, exact = results.solution.deviation, each.r2 > 1 - 1e-9
    allowed = deviation[each.drop] * max(math.sqrt(max(1 - each.r2, 0)), _FINEST) / (2 * len(each.sources) + 2)
    reach = np.abs(results.pca.center) + 2 * deviation
    terms = [(x, variable_name(results, j), reach[j]) for x, j in zip(each.slopes, each.sources, strict=True)]
    # A constant that is lost in the variable's own spread comes from rounding.
    if abs(each.intercept) > (1e-6 if exact else 1e-3) * deviation[each.drop]:
        terms.append((each.intercept, "", 1))

    def size(coefficient: float, times: float) -> str:
        fine = (n for n in range(digits, 16) if abs(float(f"{coefficient:.{n}g}") - coefficient) * times <= allowed)
        return number(abs(coefficient), next(fine, 16))

    right = signed_terms((coefficient, size(coefficient, times), name) for coefficient, name, times in terms)
    return f"{variable_name(results, each.drop)} {'=' if exact else '≈'} {' '.join(right)}"


def suggested_options(results: Results) -> str:
    suggestions = results[Suggestions].found
    if len(suggestions) > 2:
        return "--transform auto"
    return transform_options({name: each.transform.kind for name, each in suggestions.items()})


def transform_options(kinds: dict[str, str]) -> str:
    return option("--transform", (f"{name}={kind}" for name, kind in kinds.items()))
