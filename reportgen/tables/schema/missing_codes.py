"""Numbers that stand for "no value". One is erased only if it cannot be real."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial, reduce
from itertools import takewhile

import numpy as np

from reportgen.arrays import holds
from reportgen.dataset import merge
from reportgen.tables.draft import Request
from reportgen.tables.names import words_of
from reportgen.tables.schema.cells import Spelling, read_cell
from reportgen.tables.storage.block import Block
from reportgen.tables.table import Table

# What people and instruments write: nines, repeated digits, and the limits of machine numbers.
_LIKE_A_CODE = re.compile(
    r"-?(?:9{2,}(?:\.(?:9+|25))?|9+[678]|[1-8]9{3,}|([78])\1{2,}|3276[78]|327\.6[78]|3276\.[78]|65535|6553\.5|214748364[78]|"
    r"4294967295|[\d.]+e\+[23]\d)|-[1-9]0{2,}|-(?:[1789]|66|77|88)"
)
_MONEY = re.compile(r"\b(?:prices?|costs?|fees?|fares?|amount|charges?|rent|usd|eur|gbp)\b")
_ENDS = 12  # distinct values that are looked at on each side of a column
_MOST_PEELED = 3
_FEWEST_CELLS = 20  # among fewer, a gap of a few units is chance
_LONGEST_SCALE = 31
# How many times the range of the other values a gap must span, for a value to be impossible:
_FOR_LONG_CODES, _FOR_SHORT_CODES, _FOR_TWO_DIGITS, _FOR_ANY_VALUE = 1.5, 3, 10, 30
ERASED, DOUBTED = "erased", "doubted"
Codes = dict[int, dict[float, int]]  # by column, how many cells hold each


def with_missing_codes(table: Table, request: Request) -> Table:
    """The codes that the user, the saved schema or the file gives; and without the first two, those that are plain."""
    saved, measured = request.saved, table.measured
    given = [code for text in request.options.na if (code := read_cell(text, Spelling(table.decimal)).value) == code]
    stated = {j: saved.missing_codes.get(table.names[j], []) for j in measured} if saved else table.stated_codes
    wanted = {column: codes for column in measured if (codes := [*stated.get(column, []), *given])}
    counts = reduce(merge, table.each("Reading", partial(_count, wanted))) if wanted else {}
    found = {column: {code: count for code, count in each.items() if count or saved} for column, each in counts.items()}
    table = replace(table, missing_codes={column: each for column, each in found.items() if each})
    if request.options.na or saved:
        return table
    erased, doubted = _guess(table)
    both = {j: table.missing_codes.get(j, {}) | erased.get(j, {}) for j in sorted(table.missing_codes.keys() | erased)}
    return replace(table, missing_codes=both, doubted_codes=doubted)


def _count(wanted: dict[int, list[float]], block: Block) -> Codes:
    cells = dict(zip(wanted, block.columns(np.array(list(wanted))).T, strict=True))
    return {
        column: {code: int(holds(cells[column], [code]).sum()) for code in codes} for column, codes in wanted.items()
    }


def _looks_like_a_code(value: float) -> bool:
    return bool(_LIKE_A_CODE.fullmatch(f"{value:.7g}" if value % 1 or abs(value) > 1e15 else f"{value:.0f}"))


def _guess(table: Table) -> tuple[Codes, Codes]:
    stats, measured = table.stats, set(table.measured)
    low, high = np.nan_to_num(stats.low), np.nan_to_num(stats.high)
    # Nobody marks a missing value with 0, or with a small positive number beside smaller ones.
    suspect = ((low < 0) & (stats.at_low > 1)) | ((high >= 8) & (stats.at_high > 1))
    for ends in (low, high):
        possible = np.flatnonzero(~suspect & (np.abs(ends) >= 97) & (np.abs(ends * 100 - (ends * 100).round()) < 0.01))
        suspect[possible] = list(map(_looks_like_a_code, ends[possible].tolist()))
    suspect |= stats.whole & np.isin(low, (-7, -8, -9)) & (high <= _LONGEST_SCALE)
    columns = [column for column in table.numeric[suspect].tolist() if column in measured]
    ends_of = reduce(_merged_ends, table.each("Reading", partial(_ends, columns))) if columns else []
    verdicts = {
        (column, value): (count, verdict)
        for column, ends in zip(columns, ends_of, strict=True)
        for value, count, verdict in _judge(ends, bool(_MONEY.search(words_of(table.names[column]))))
    }
    # In a skewed or wide table some real 99 is always far out, so one cell proves nothing unless the code is known.
    known = {value for (_, value), (count, verdict) in verdicts.items() if verdict == ERASED and count > 1}
    # The items of a questionnaire share their codes, so there one may be repeated across the columns.
    items = {j for j, ends in zip(columns, ends_of, strict=True) if _is_rating(ends)}
    shared = Counter(value for (j, value), (_, verdict) in verdicts.items() if verdict == ERASED and j in items)
    lowest = {j: min((x for x in ends if x > -999), default=-1) for j, ends in zip(columns, ends_of, strict=True)}
    erased: Codes = {}
    doubted: Codes = {}
    for (column, value), (count, verdict) in verdicts.items():
        repeated = count > 1 or (value in known and not 0 < value < 999) or (column in items and shared[value] > 1)
        unmistakable = value <= -999 and lowest[column] >= 0 and _looks_like_a_code(value)
        if verdict == ERASED and (repeated or unmistakable):
            erased.setdefault(column, {})[value] = count
        elif count > 1 or (verdict == ERASED and abs(value) >= 999):
            doubted.setdefault(column, {})[value] = count
    return erased, doubted


def _is_rating(ends: Counter[float]) -> bool:
    return 0 not in ends and 1 in ends and len(ends) <= _ENDS


def _trimmed(counts: Counter[float]) -> Counter[float]:
    values = sorted(counts)
    return Counter({value: counts[value] for value in values[:_ENDS] + values[-_ENDS:]})


def _ends(columns: list[int], block: Block) -> list[Counter[float]]:
    found = []
    for cells in block.columns(np.array(columns)).T:
        values, counts = np.unique(cells[~np.isnan(cells)], return_counts=True)
        kept = np.r_[: min(_ENDS, len(values)), max(len(values) - _ENDS, 0) : len(values)]
        found.append(Counter(dict(zip(values[kept].tolist(), counts[kept].tolist(), strict=True))))
    return found


def _merged_ends(first: list[Counter[float]], later: list[Counter[float]]) -> list[Counter[float]]:
    return [_trimmed(one + other) for one, other in zip(first, later, strict=True)]


def _judge(ends: Counter[float], is_money: bool) -> Iterator[tuple[float, int, str]]:
    """Each extreme that stands apart. Codes come in families, such as 98 and 99, so several are peeled together."""
    values, varied = sorted(ends), len(ends) == 2 * _ENDS

    def peeled(side: list[float]) -> int:
        return len(list(takewhile(_looks_like_a_code, side[:_MOST_PEELED])))

    start = max(peeled([value for value in values if value < 0]), values[0] < 0 and varied) if values else 0
    stop = len(values) - max(
        peeled([value for value in values[::-1] if value > 0]), varied or values[-1:] in ([8], [9])
    )
    rest = values[start:stop]
    if not rest:
        return
    # From the inside out, as a value that turns out to be real widens the range for the next.
    for value in values[:start][::-1] + values[stop:]:
        verdict = _verdict(value, rest, varied, is_money)
        if verdict:
            by_chance = abs(value) < 10 and ends.total() < _FEWEST_CELLS
            yield value, ends[value], DOUBTED if by_chance else verdict
        else:
            rest = sorted([*rest, value])


def _verdict(value: float, rest: list[float], varied: bool, is_money: bool) -> str | None:
    low, high = rest[0], rest[-1]
    gap, reach, size = max(low - value, value - high), high - low, abs(value)
    is_scale = low >= 0 and high <= _LONGEST_SCALE and len(rest) > 1 and set(np.diff(rest[-3:])) == {1} and not high % 1
    if value in (8, 9):
        # Counts start at 0, and thin out towards their top.
        return DOUBTED if is_scale and gap >= 3 and (low == 1 or high == 1) else None
    if not _looks_like_a_code(value):
        impossible = gap > _FOR_ANY_VALUE * reach or (value < 0 <= low and gap > _FOR_SHORT_CODES * reach)
        return ERASED if impossible else None
    if not reach and size < 999:
        return None  # a column of two values
    if value < 0 <= low and size < 10:
        impossible = gap > 1 and len(rest) > 2 and (gap > reach / 2 or (low > 0 and gap > reach / 5))
        return ERASED if impossible or (is_scale and size > 1) else DOUBTED if gap > 1 or varied else None
    if value < 0 <= low or (is_scale and not is_money and gap > reach):
        return ERASED
    needed = _FOR_TWO_DIGITS if 0 < value < 100 else _FOR_SHORT_CODES if size < 999 else _FOR_LONG_CODES
    if gap > needed * reach + size / 10 and not (is_money and 0 < value <= 9999):
        return ERASED
    return DOUBTED if gap > reach else None
