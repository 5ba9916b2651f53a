"""The levels of a grouping: which spellings are one level, which are gaps, and their order."""

import math
import re
import unicodedata
from collections import Counter

from reportgen.schema import Grouping

_MONTHS = "january february march april may june july august september october november december"
_SCALES = [
    "very_low low lower medium moderate mid middle high higher very_high",
    "small medium large",
    "poor fair good very_good excellent",
    "none mild moderate severe",
    "strongly_disagree disagree neutral agree strongly_agree",
    "monday tuesday wednesday thursday friday saturday sunday",
    "mon tue wed thu fri sat sun",
    _MONTHS,
    " ".join(month[:3] for month in _MONTHS.split()),
]


# What programs write for no value. The other marks of a missing number, such as `-` and `INF`, may well be levels.
_GAPS = {"NA", "na", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A", "\\N", "?", "."}
_REGIONS = {"EU", "EMEA", "APAC", "LATAM", "ASIA", "EUR", "MEA", "ROW", "ANZ"}


def grouping_of(name: str, counts: Counter[str], order: list[str] | None, gaps: tuple[str, ...]) -> Grouping:
    """`order` is the file's own, if it has one."""
    # Among other two-letter codes or beside regions, NA is Namibia or North America.
    others = counts.keys() - {"NA"}
    is_place = sum(bool(re.fullmatch("[A-Z]{2}", level)) for level in others) > len(others) / 2 or others & _REGIONS
    marks = {*gaps, *(_GAPS - {"NA"} if is_place else _GAPS)}
    found = Counter({level: count for level, count in counts.items() if level not in marks})
    if order is not None:
        stated = [level for level in order if level in counts and level not in gaps]
        return Grouping(name, stated + sorted(found.keys() - stated, key=_natural), {})
    slips = slips_in(found)
    levels = sorted(found.keys() - slips, key=_natural)
    for scale in _SCALES:
        rank = {word.replace("_", " "): place for place, word in enumerate(scale.split())}
        if all(level.lower() in rank for level in levels):
            levels.sort(key=lambda level: rank[level.lower()])
    return Grouping(name, levels, slips)


def slips_in(counts: Counter[str]) -> dict[str, str]:
    """Rare spellings of a commoner level, such as `north` or `North.` for `North`."""
    usual: dict[str, str] = {}
    slips = {}
    for level, count in sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])):
        plain = " ".join(unicodedata.normalize("NFKC", level).split())
        # Case is all that tells the genotypes Aa and aa, or AaBb and aabb, apart.
        is_word = len(plain) > 2 and not re.fullmatch(r"(?:([a-z])\1[ /]?)+", plain.lower())
        is_word &= plain.islower() or plain.isupper() or plain.istitle()
        main = usual.setdefault(plain.casefold().removesuffix(".") if is_word else plain, level)
        if main != level and (2 * count <= counts[main] or unicodedata.normalize("NFKC", main) == plain):
            slips[level] = main
    return slips


def _natural(level: str) -> tuple[list[tuple[float, str]], str]:
    """Sorts `batch 2` before `batch 10`."""
    pieces = re.findall(r"(\d+(?:\.\d+)?)|(\D+)", level)
    return [(float(digits), "") if digits else (math.inf, text.lower()) for digits, text in pieces], level
