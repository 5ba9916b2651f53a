"""How variables and rows are called in sentences and figures."""

import math

from reportgen.model.model import Cause
from reportgen.model.preprocessing.transforms import Transform
from reportgen.results import Results, once
from reportgen.wording import as_read, fixed, measured, shortened

FEW_ROWS = 15  # with fewer, a result describes its own rows and no others
_IN_SENTENCE = 48
_WORDS = {"log": "log", "log1p": "log1p", "sqrt": "square root", "boxcox": "Box-Cox", "yeojohnson": "Yeo-Johnson"}


def shaped(name: str, transform: Transform | None) -> str:
    return f"{transform.kind}({name})" if transform else name


def full_name(results: Results, variable: int) -> str:
    name, recipe = results.variables[variable], results.solution.model.recipe
    return name if recipe.all_alike else shaped(name, recipe.transforms.get(name))


@once
def shown_names(results: Results) -> list[str]:
    return [full_name(results, variable) for variable in results.shown.tolist()]


def brief(name: str) -> str:
    return shortened(name, _IN_SENTENCE)


def variable_name(results: Results, variable: int) -> str:
    return brief(full_name(results, variable))


def row_name(label: str, row: int) -> str:
    """A label that is only digits would pass for a count or a row number."""
    if not label:
        return f"row {row}"
    return f"“{label}”" if label.isdecimal() else brief(label)


def cause_text(cause: Cause) -> str:
    """`mass is 950, against an expected 412`, with digits enough to tell the two apart."""
    spread = min(cause.deviation, abs(cause.value - cause.expected)) or cause.deviation
    value, expected = as_read(cause.value, spread), measured(cause.expected, spread)
    if not math.isfinite(cause.expected):
        return f"{brief(cause.variable)} is {value}"
    against = "an expected" if cause.given_others else "an average of"
    return f"{brief(cause.variable)} is {value}, against {against} {expected}"


def transform_name(transform: Transform) -> str:
    return _WORDS[transform.kind] + ("" if transform.power is None else f" (λ = {fixed(transform.power)})")


def row_total(results: Results) -> str:
    """What --normalise scales each row to."""
    return "the mean row total" if results.options.no_rows else "the median row total"
