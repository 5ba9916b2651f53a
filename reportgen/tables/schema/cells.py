"""What one cell of text means as a number."""

import math
import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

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
    r"years?|yrs?|days?|hours?|mins?|secs?|h|usd|eur|ppm|ppb|mpg|mph|rpm|psi|bar|lbs?|in|ft|kcal|count|percent|"
    r"deg(?:rees?)? ?[cfk]?|volts?|amps?|mbar|hpa|mmhg|bpm|oz|tonnes?|tons?|"
    r"(?:kilo|centi|milli)?(?:met(?:re|er)|gram)s?",
    re.IGNORECASE,
)
# What laboratories write where there is no reading.
NO_READING = re.compile(
    r"(?i)<? ?(?:n\.?[dmqrst]\.?|b?[dq]l|b?l?lo[dq]|mdl)|tr(?:ace)?|fail(?:ed)?|err(?:or)?|lost|absent|not \w+|no \w+"
)
# A number with something after it, written so that Arrow's engine reads it as Python's does.
SUFFIXED = re.compile(r"^(?P<number>[-−+<>]?\d[\d.,]*)(?P<suffix> ?[^\d\s.,/](?:\D.{0,60}|\d)?)$")
# What statistical offices put after a number to say that it is provisional, estimated or the like.
FLAG = re.compile(r" [bcdefinprsuvz]{1,3}| [EPR]| ?(?:[*†‡+]{1,3}|[(\[](?:[a-zA-Z]{1,3}|\d{1,2})[)\]])")
PADDED = r"0\d+|\+\d{9,15}"  # spellings that a number would lose
_PLAIN = re.compile(r"-?\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Spelling:
    decimal: str = "."  # for cells such as 1.234, which could be read either way
    missing: frozenset[str] = frozenset()  # from --na
    censored: str = "half"
    suffixes: frozenset[str] = frozenset()  # the unit, flags or labels that may follow a number
    words: tuple[tuple[str, float | None], ...] = ()  # the answers of a scale, with their codes

    def own(self, shared: "Spelling") -> dict[str, Any]:
        """What a column has of its own, as the schema saves it."""
        decimal = self.decimal if self.decimal != shared.decimal else None
        return {"decimal": decimal, "suffixes": sorted(self.suffixes), "words": dict(self.words)}

    def with_own(self, saved: dict[str, Any]) -> "Spelling":
        suffixes, words = frozenset(saved["suffixes"]), tuple(saved["words"].items())
        return replace(self, decimal=saved["decimal"] or self.decimal, suffixes=suffixes, words=words)


class Cell(NamedTuple):
    kind: Literal["number", "censored", "missing", "text"]
    value: float = math.nan
    # The decimal mark that the cell proves, or "?" and the mark that it could read either way.
    mark: str = ""
    currency: str = ""


def read_cell(text: str, spelling: Spelling) -> Cell:
    cleaned = (text if text.isascii() else text.translate(_LOOKALIKES)).strip().rstrip("\x1a")  # DOS ends a file so
    if cleaned in spelling.missing or cleaned.lower() in MISSING or (cleaned[0] == ":" and FLAG.fullmatch(cleaned[1:])):
        return Cell("missing")
    if spelling.words and (answer := plain_words(cleaned)) in (codes := dict(spelling.words)):
        return Cell("missing") if (code := codes[answer]) is None else Cell("number", code)
    if (
        spelling.suffixes
        and (split := SUFFIXED.fullmatch(text.strip()))
        and split["suffix"].strip() in spelling.suffixes
    ):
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


def plain_words(text: str) -> str:
    return " ".join(
        re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower().replace("'", "").replace("’", ""))
    )
