"""Facts about every column, counted over all of its rows. No order of the rows or cut between them changes these."""

import functools
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrays import Floats, Ints, Mask, column_counts
from reportgen.dataset import merge
from reportgen.tables.schema.cells import MISSING, PADDED, SUFFIXED
from reportgen.tables.schema.private import MAIL, PRIVATE
from reportgen.tables.storage.block import Block, Text, as_arrow, as_mask, as_numpy, strings_of
from reportgen.tables.storage.convert import Oddities

MOST_LEVELS = 5000
_MOST_SUFFIXES = 50
_PROBED_ROWS = 64  # enough to rule most columns out, which spares a scan of the rest
_CURRENCY = r"(?:[-+−–(<>≤≥=$€£¥₹₩₽'\" ]|US|USD|EUR|GBP|CHF|[ACR]\$)"
# Every cell that `read_cell` takes for a number, and a few more.
_NUMBER_LIKE = (
    rf"^{_CURRENCY}{{0,5}}[.,]?\d[\d.,'’ \x{{a0}}\x{{202f}}\x{{2009}}]*(?:[eE][-+]?\d+)?(?:[%)]|{_CURRENCY}){{0,3}}$"
)
_DATE = (
    r"^(?:\d{4}[-/]\d{1,2}|\d{4}[-/.]\d{1,2}[-/.]\d{1,2}(?:[ T].*)?|\d{4}[- ]?[QqMmW]\d{1,2}|\d{1,2}:\d\d:\d\d.*|"
    r"\d{1,2}[-/. ](?:\d{1,2}|[A-Za-z]{3})[-/. ]\d{2,4}(?:,? .*)?)$"
)
_PATTERNS = {
    "number_like": _NUMBER_LIKE,
    "dates": _DATE,
    "digits": r"^\+?\d+$",
    "padded": f"^(?:{PADDED})$",
    "bounds": r"^[<>≤≥]",
    "lower_case": r"[a-z]|[^\x00-\x7f]",
    "quoted": '"',
    "mail": MAIL,
    "private": PRIVATE,
}


@dataclass(frozen=True)
class TextFacts:
    filled: int
    characters: int
    missing: int  # cells that would be missing among numbers; this and the next count cells
    number_like: int
    dates: int
    digits: int
    padded: int
    bounds: int
    lower_case: int  # with a lower-case or non-ASCII letter, which codes lack
    quoted: int
    mail: int
    private: int
    longest: int
    distinct: int  # counted within blocks once there are too many levels, and so an upper bound
    levels: Counter[str] | None
    suffixes: Counter[str] | None  # of the cells that are a number and something more

    @classmethod
    def of(cls, text: Text) -> "TextFacts":
        counts = np.bincount(text.codes, minlength=len(text.levels))
        lengths = as_numpy(pc.utf8_length(text.levels), np.int64)
        present = (counts > 0) & (lengths > 0)
        cells, counts, lengths = text.levels.take(as_arrow(np.flatnonzero(present))), counts[present], lengths[present]
        found = {name: as_mask(pc.match_substring_regex(cells, pattern)) for name, pattern in _PATTERNS.items()}
        found["missing"] = as_mask(pc.is_in(pc.utf8_lower(cells), _marks()))
        suffixed = np.flatnonzero(as_mask(pc.match_substring_regex(cells, SUFFIXED.pattern)) & ~found["number_like"])
        suffixes = Text.of(pc.replace_substring_regex(cells.take(as_arrow(suffixed)), SUFFIXED.pattern, r"|\2"))
        totals = np.bincount(suffixes.codes, counts[suffixed]).astype(np.int64)
        return cls(
            filled=int(counts.sum()),
            characters=int(counts @ lengths),
            longest=int(lengths.max(initial=0)),
            distinct=len(cells),
            levels=_counted(cells, counts, MOST_LEVELS),
            suffixes=_counted(pc.utf8_slice_codeunits(suffixes.levels, 1), totals, _MOST_SUFFIXES),
            **{name: int(counts[mask].sum()) for name, mask in found.items()},
        )

    def __add__(self, later: "TextFacts") -> "TextFacts":
        sums = {
            name: getattr(self, name) + getattr(later, name) for name in ("filled", "characters", "missing", *_PATTERNS)
        }
        levels = _both(self.levels, later.levels, MOST_LEVELS)
        distinct = self.distinct + later.distinct if levels is None else len(levels)
        suffixes = _both(self.suffixes, later.suffixes, _MOST_SUFFIXES)
        return TextFacts(
            longest=max(self.longest, later.longest), distinct=distinct, levels=levels, suffixes=suffixes, **sums
        )


@functools.cache
def _marks() -> pa.Array:
    return strings_of(sorted(MISSING))


def _counted(texts: pa.Array, counts: Ints, most: int) -> Counter[str] | None:
    return Counter(dict(zip(texts.to_pylist(), counts.tolist(), strict=True))) if len(texts) <= most else None


def _both(first: Counter[str] | None, later: Counter[str] | None, most: int) -> Counter[str] | None:
    both = None if first is None or later is None else first + later
    return both if both is not None and len(both) <= most else None


class Strides(NamedTuple):
    """How often a column goes from one row to the next in each way. All are 0 for a column in no order."""

    total: Ints  # the steps, whatever the column
    up_one: Ints
    down_one: Ints
    rising: Ints  # or level
    falling: Ints
    even: Ints  # about as long as the step before

    @classmethod
    def of(cls, values: Floats) -> "Strides":
        first = np.diff(values[:_PROBED_ROWS], axis=0)
        rises, falls = (first > 0).sum(axis=0), (first < 0).sum(axis=0)
        ordered = np.maximum(rises, falls) >= 2 * np.minimum(rises, falls)
        steps, counts = np.diff(values[:, ordered], axis=0), np.zeros((6, values.shape[1]), np.int64)
        even = np.abs(np.diff(steps, axis=0)) < np.abs(steps[1:]) / 4
        counts[0] = len(steps)
        counts[1:, ordered] = [way.sum(axis=0) for way in (steps == 1, steps == -1, steps >= 0, steps <= 0, even)]
        return cls(*counts)


@dataclass(frozen=True)
class ColumnStats:
    """The arrays run over the numeric columns."""

    rows: int
    count: Ints
    low: Floats
    high: Floats
    at_low: Ints  # how many cells hold it
    at_high: Ints
    whole: Mask
    steps: Strides
    texts: dict[int, TextFacts]
    oddities: Oddities

    @classmethod
    def of(cls, block: Block, oddities: Oddities) -> "ColumnStats":
        values = block.values if len(block) else np.full((1, len(block.numeric)), np.nan)
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        whole = np.asarray(~(values[:8] % 1 > 0).any(axis=0))
        candidates = values[:, whole]
        whole[whole] = ~(np.floor(candidates) < candidates).any(axis=0)
        count, at_low, at_high = (column_counts(values == other) for other in (values, low, high))
        texts = {column: TextFacts.of(text) for column, text in block.texts.items()}
        return cls(len(block), count, low, high, at_low, at_high, whole, Strides.of(values), texts, oddities)

    def merge(self, later: "ColumnStats") -> "ColumnStats":
        low, high = np.fmin(self.low, later.low), np.fmax(self.high, later.high)
        return ColumnStats(
            rows=self.rows + later.rows,
            count=self.count + later.count,
            low=low,
            high=high,
            at_low=self.at_low * (self.low == low) + later.at_low * (later.low == low),
            at_high=self.at_high * (self.high == high) + later.at_high * (later.high == high),
            whole=self.whole & later.whole,
            steps=merge(self.steps, later.steps),
            texts=merge(self.texts, later.texts),
            oddities=self.oddities.merge(later.oddities, self.rows),
        )
