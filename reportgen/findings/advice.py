"""Formulas and options that a reader can act on."""

from collections.abc import Callable, Iterable

from reportgen.findings.naming import variable_name
from reportgen.results import Redundant, Results, Suggestions
from reportgen.wording import MINUS, number, shell_words


def option(flag: str, values: Iterable[str]) -> str:
    return shell_words(word for value in values for word in (flag, value))


def signed_terms(terms: Iterable[tuple[float, str]], write: Callable[[float], str]) -> list[str]:
    """`0.68 × a`, `− b`, `+ 2` from (coefficient, name) pairs. The constant has no name."""
    written: list[str] = []
    for coefficient, name in terms:
        size = write(abs(coefficient))
        term = f"{size} × {name}" if name and size != "1" else name or size
        if written:
            written.append(f"{MINUS if coefficient < 0 else '+'} {term}")
        else:
            written.append(MINUS + term if coefficient < 0 else term)
    return written


def formula(results: Results, each: Redundant, digits: int = 3) -> str:
    terms = [(slope, variable_name(results, source)) for slope, source in zip(each.slopes, each.sources, strict=True)]
    exact = each.r2 > 1 - 1e-9
    # A constant that is lost in the variable's own spread comes from rounding.
    if abs(each.intercept) > (1e-6 if exact else 1e-3) * results.solution.deviation[each.drop]:
        terms.append((each.intercept, ""))
    right = " ".join(signed_terms(terms, lambda size: number(size, digits)))
    return f"{variable_name(results, each.drop)} {'=' if exact else '≈'} {right}"


def suggested_options(results: Results) -> str:
    suggestions = results[Suggestions].found
    if len(suggestions) > 2:
        return "--transform auto"
    return transform_options({name: each.transform.kind for name, each in suggestions.items()})


def transform_options(kinds: dict[str, str]) -> str:
    return option("--transform", (f"{name}={kind}" for name, kind in kinds.items()))
