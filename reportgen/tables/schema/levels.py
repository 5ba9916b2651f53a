"""The levels of a grouping: which spellings are one level, which are gaps, and their order."""

import math
import re
import unicodedata
from collections import Counter

from reportgen.schema import Grouping
from reportgen.tables.schema.cells import MISSING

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


def grouping_of(name: str, counts: Counter[str], order: list[str] | None, gaps: tuple[str, ...]) -> Grouping:
    """`order` is the file's own, if it has one."""
    # Among other two-letter codes, NA is Namibia or North America; and None is often a real level.
    codes = sum(bool(re.fullmatch("[A-Z]{2}", level)) for level in counts) > len(counts) / 2
    real = {"None", "none", "nil", *(["NA"] if codes else [])}
    found = Counter({x: n for x, n in counts.items() if x not in gaps and (x in real or x.lower() not in MISSING)})
    if order is not None:
        return Grouping(name, [level for level in order if level in found], {})
    slips = _slips(found)
    levels = sorted(found.keys() - slips, key=_natural)
    for scale in _SCALES:
        rank = {word.replace("_", " "): place for place, word in enumerate(scale.split())}
        if all(level.lower() in rank for level in levels):
            levels.sort(key=lambda level: rank[level.lower()])
    return Grouping(name, levels, slips)


def _slips(counts: Counter[str]) -> dict[str, str]:
    """Rare spellings of a commoner level, such as `north` or `North.` for `North`."""
    usual: dict[str, str] = {}
    slips = {}
    for level, count in counts.most_common():
        plain = " ".join(unicodedata.normalize("NFKC", level).split())
        # Case is all that tells the genotypes Aa and aa, or AaBb and aabb, apart.
        is_word = len(plain) > 2 and (plain.islower() or plain.isupper() or plain.istitle())
        main = usual.setdefault(plain.casefold().removesuffix(".") if is_word else plain, level)
        if main != level and (2 * count <= counts[main] or unicodedata.normalize("NFKC", main) == plain):
            slips[level] = main
    return slips


def _natural(level: str) -> tuple[list[tuple[float, str]], str]:
    """Sorts `batch 2` before `batch 10`."""
    pieces = re.findall(r"(\d+(?:\.\d+)?)|(\D+)", level)
    return [(float(digits), "") if digits else (math.inf, text.lower()) for digits, text in pieces], level
