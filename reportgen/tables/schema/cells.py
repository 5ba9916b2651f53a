"""What one cell of text means as a number."""

import math
import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "#n/a", "<na>", "nan", "-nan", "null", "\\n", "none", "nil", "missing"}
    | {"?", ".", "..", "...", "…", ":", "-", "--", "---", "$-", "$ -", "inf", "-inf", "+inf", "infinity", "-infinity"}
    | {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
_LOOKALIKES = str.maketrans("−–—‐‑－\u00a0\u202f\u2009’．", "------   '.", "\u200b\u200e\u200f\ufeff")
_CURRENCY = r"(?:(?:US|[ACR])?\$|[€£¥₹₩₽]|USD|EUR|GBP|CHF)"
_SAME_CURRENCY = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£"}
_NUMBER = re.compile(
    rf"""(?:'|="?)? (?P<bound>[<>]=?|[≤≥])? \s* (?P<sign>[-+])? \s* {_CURRENCY}? \s* (?P<open>\()? {_CURRENCY}? \s*
    (?P<inner>-)? (?P<digits>\d(?:[\d.,]|[ '](?=\d{{3}}(?!\d)))*|[.,]\d+) (?P<exponent>[eE][-+]?\d+)?
    \s* (?:%|{_CURRENCY})? (?(open)\)%?) (?P<trailing>-)? "?""",
    re.VERBOSE,
)
_FORMS = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d*)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?"),
}
UNIT = re.compile(
    r"[(\[].*[)\]]|.{0,3}[%°‰].{0,6}|.{1,8}/.{1,8}|[kcmµμn]?(?:m|g|l|s|mol|pa|w|wh|j|v|hz)[23²³]?|[-–$€£]|units?|"
    r"years?|yrs?|days?|hours?|mins?|secs?|h|usd|eur|ppm|ppb|mpg|mph|rpm|psi|bar|lbs?|in|ft|kcal|count|percent",
    re.IGNORECASE,
)
SUFFIXED = re.compile(r"(?P<number>[-−+<>]?\d[\d.,]*) ?(?P<suffix>[^\d\s.,/].{0,60})")
_PLAIN = re.compile(r"-?\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Spelling:
    decimal: str = "."
    settled: bool = True  # false while the decimal mark is only a guess
    careful: bool = False  # look at every cell for evidence of the decimal mark
    dots_may_group: bool = False  # there is reason to think that 1.234 could be a thousand
    missing: frozenset[str] = frozenset()  # from --na
    seen_missing: frozenset[str] = frozenset()  # codes that the fast parser should expect
    suffixes: frozenset[str] = frozenset()  # units or labels that may follow a number
    censored: str = "half"


class Cell(NamedTuple):
    kind: Literal["number", "censored", "missing", "text"]
    value: float = math.nan
    # The decimal mark that the cell proves, or "?" and the mark that it could read either way.
    mark: str = ""
    currency: str = ""


def read_cell(text: str, spelling: Spelling) -> Cell:
    cleaned = (text if text.isascii() else text.translate(_LOOKALIKES)).strip().rstrip("\x1a")  # DOS ends a file so
    if cleaned in spelling.missing or cleaned.lower() in MISSING:
        return Cell("missing")
    if spelling.suffixes and (split := SUFFIXED.fullmatch(text.strip())) and split["suffix"] in spelling.suffixes:
        cleaned = split["number"].translate(_LOOKALIKES)
    match = _NUMBER.fullmatch(cleaned) if len(cleaned) < 400 else None
    if match is None:
        return Cell("text")
    digits = match["digits"].replace(" ", "").replace("'", "")
    marks = [mark for mark, form in _FORMS.items() if form.fullmatch(digits)]
    if not marks:
        return Cell("text")
    if len(marks) == 1:
        decimal = evidence = marks[0]
    elif digits.isdecimal():
        decimal, evidence = ".", ""
    elif match["exponent"] or digits != match["digits"]:
        decimal = evidence = "," if "," in digits else "."
    else:
        decimal, evidence = spelling.decimal, "?," if "," in digits else "?."
    plain = digits.replace(",", "") if decimal == "." else digits.replace(".", "").replace(",", ".")
    value = float(plain + (match["exponent"] or ""))
    if match["sign"] == "-" or match["inner"] or match["open"] or match["trailing"]:
        value = -value
    if not match["bound"]:
        sign = re.search(_CURRENCY, cleaned)
        return Cell("number", value, evidence, f"currency {_SAME_CURRENCY.get(sign[0], sign[0])}" if sign else "")
    if spelling.censored == "missing":
        value = math.nan
    elif spelling.censored == "half" and match["bound"][0] in "<≤" and value > 0:
        value /= 2
    return Cell("censored", value, evidence)


def kind_of(text: str, spelling: Spelling) -> str:
    """`number`, `missing` or `text`, quickly for the plain numbers that fill most samples."""
    if _PLAIN.fullmatch(text) and text not in spelling.missing:
        return "number"
    kind = read_cell(text, spelling).kind
    return "number" if kind == "censored" else kind
