"""Facts about every column, counted while the rows are first read."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from reportgen.arrays import Floats, Ints, Mask
from reportgen.dataset import merge
from reportgen.tables.storage.block import Block, Text, as_mask, as_numpy
from reportgen.tables.storage.convert import Oddities

MOST_LEVELS = 5000
# Numbers that are often written for "no value". docs/input.md lists them.
_BELOW = (-999999, -99999, -9999, -999.99, -999.9, -999.25, -999, -200, -99.99, -99.9, -99, -9, -8, -7)
MISSING_CODES = (*_BELOW, 97, 98, 99, 997, 998, 999, 9998, 9999, 99999, 999999)
_NUMBER_LIKE = r"^[-+−(<>$€£ ]{0,3}\d[\d,' ]*(\.\d*)?([eE][-+]?\d+)?[%)€ ]{0,2}$"


@dataclass(frozen=True)
class TextFacts:
    filled: int
    distinct: int  # counted within blocks, so an upper bound for a long table
    levels: Counter[str] | None  # None once there are too many
    number_like: int
    lower_case: int  # cells with a lower-case or non-ASCII letter, which codes lack
    characters: int
    longest: int

    @classmethod
    def of(cls, text: Text) -> "TextFacts":
        counts = np.bincount(text.codes, minlength=len(text.levels))
        lengths = as_numpy(pc.utf8_length(text.levels), np.int64)
        present = (counts > 0) & (lengths > 0)
        levels = None
        if present.sum() <= MOST_LEVELS:
            pairs = zip(text.levels.to_pylist(), counts.tolist(), strict=True)
            levels = Counter({level: count for level, count in pairs if level and count})
        number_like, lower_case = (
            int(counts[as_mask(pc.match_substring_regex(text.levels, pattern))].sum())
            for pattern in (_NUMBER_LIKE, r"[a-z]|[^\x00-\x7f]")
        )
        filled, distinct, longest = int(counts[present].sum()), int(present.sum()), int(lengths.max(initial=0))
        return cls(filled, distinct, levels, number_like, lower_case, int(counts @ lengths), longest)

    def __add__(self, later: "TextFacts") -> "TextFacts":
        levels = None if self.levels is None or later.levels is None else self.levels + later.levels
        return TextFacts(
            filled=self.filled + later.filled,
            distinct=self.distinct + later.distinct if levels is None else len(levels),
            levels=levels if levels is not None and len(levels) <= MOST_LEVELS else None,
            number_like=self.number_like + later.number_like,
            lower_case=self.lower_case + later.lower_case,
            characters=self.characters + later.characters,
            longest=max(self.longest, later.longest),
        )


@dataclass(frozen=True)
class ColumnStats:
    """The arrays run over the numeric columns."""

    rows: int
    count: Ints
    low: Floats  # with `high`, the range of the values other than `codes`
    high: Floats
    whole: Mask
    first: Floats
    last: Floats
    counts_up: Mask  # each value is one more than the one before
    codes: Counter[tuple[int, float]]  # by position among the numeric columns, and code
    texts: dict[int, TextFacts]
    oddities: Oddities

    @classmethod
    def of(cls, block: Block, oddities: Oddities) -> "ColumnStats":
        values = block.values if len(block) else np.full((1, len(block.numeric)), np.nan)
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        codes: Counter[tuple[int, float]] = Counter()
        for position in np.flatnonzero(np.isin(low, MISSING_CODES) | np.isin(high, MISSING_CODES)).tolist():
            coded = np.isin(values[:, position], MISSING_CODES)
            for code, count in zip(*np.unique(values[coded, position], return_counts=True), strict=True):
                codes[position, float(code)] = int(count)
            rest = np.where(coded, np.nan, values[:, position])
            low[position], high[position] = np.fmin.reduce(rest), np.fmax.reduce(rest)
        # The first rows rule most columns out, which spares a scan of the rest.
        whole = np.asarray(~(values[:8] % 1 > 0).any(axis=0))
        candidates = values[:, whole]
        whole[whole] = ~(np.floor(candidates) < candidates).any(axis=0)
        counts_up = whole & (values[-1] - values[0] == len(values) - 1)
        counts_up[counts_up] = (np.diff(values[:, counts_up], axis=0) == 1).all(axis=0)
        count = len(values) - np.count_nonzero(np.isnan(values), axis=0)
        texts = {column: TextFacts.of(text) for column, text in block.texts.items()}
        return cls(
            len(block), count, low, high, whole, values[0].copy(), values[-1].copy(), counts_up, codes, texts, oddities
        )

    def merge(self, later: "ColumnStats") -> "ColumnStats":
        both = self.rows and later.rows
        joined = self.counts_up & later.counts_up & (later.first == self.last + 1)
        return ColumnStats(
            rows=self.rows + later.rows,
            count=self.count + later.count,
            low=np.fmin(self.low, later.low),
            high=np.fmax(self.high, later.high),
            whole=self.whole & later.whole,
            first=self.first if self.rows else later.first,
            last=later.last if later.rows else self.last,
            counts_up=joined if both else self.counts_up | later.counts_up,
            codes=self.codes + later.codes,
            texts=merge(self.texts, later.texts),
            oddities=self.oddities.merge(later.oddities, self.rows),
        )

    def missing_codes(self) -> dict[tuple[int, float], int]:
        """The codes that stand for "no value": repeated, and far outside the rest of their column."""
        far = {key: count for key, count in self.codes.items() if self._is_far(*key)}
        repeated = {code for (_, code), count in far.items() if count > 1}
        # In a skewed or wide table some real 99 is always far out, so one of those proves nothing.
        return {key: count for key, count in far.items() if count > 1 or (key[1] in repeated and key[1] < 0)}

    def _is_far(self, position: int, code: float) -> bool:
        low, high = float(self.low[position]), float(self.high[position])
        gap = max(low - code, code - high)
        if not gap > 0 or (low == high and abs(code) < 999):
            return False
        if -10 < code < 0:
            # Only beside the answers of a survey's short scale.
            return bool(self.whole[position]) and 0 <= low < high <= 10
        return (code < 0 <= low) or gap > (3 if 0 < code < 999 else 1.5) * (high - low) + abs(code) / 10
