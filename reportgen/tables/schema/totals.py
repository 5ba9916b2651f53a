"""Find rows among the data that only sum up other rows. A name suggests one, but the numbers decide."""

import re

import numpy as np

from reportgen.arrays import Floats, Mask
from reportgen.tables.table import Table

# Hand-made sheets have subtotals. Tables larger than this come from programs.
_MOST_ROWS, _MOST_COLUMNS = 20_000, 200
_WORD = re.compile(r"(?i)\b(?:sub-?)?(?:totals?|sum|all|overall|world|average|avg|mean|gesamt|summe)\b|合計|小計")


def subtotal_rows(table: Table) -> list[int]:
    """Their numbers, from 1."""
    stats = table.stats
    if not 4 <= stats.rows <= _MOST_ROWS or not 2 <= len(table.numeric) <= _MOST_COLUMNS:
        return []
    worded = {
        column: words
        for column, facts in stats.texts.items()
        if (words := set(filter(_WORD.search, facts.levels or ())))
    }
    # A total on top may be called anything, such as the country above its regions.
    on_top = np.count_nonzero(stats.first == stats.high) >= 2
    if not worded and not on_top:
        return []
    block = table.gathered("")
    named = np.zeros(stats.rows, bool)
    for column, words in worded.items():
        named |= [cell in words for cell in block.text(column).all()]
    found = _confirmed(block.values, named)
    rest = ~found & (np.arange(stats.rows) > 0)
    found[0] |= on_top and rest.sum() >= 3 and _sums_up(block.values[0], block.values[rest], or_averages=False)
    return list((np.flatnonzero(found) + 1).tolist())


def _confirmed(values: Floats, named: Mask) -> Mask:
    """The named rows that sum up the run of rows above them, the run below, or all the others."""
    places, plain = np.flatnonzero(named).tolist(), values[~named]
    sizes = np.zeros(len(values), np.int64)  # of the run that each sums up
    for before, at, after in zip([-1, *places], places, [*places[1:], len(values)], strict=False):
        runs = [values[before + 1 : at], values[at + 1 : after], *([plain] if len(places) <= 100 else [])]
        sizes[at] = max((len(run) for run in runs if len(run) and _sums_up(values[at], run, True)), default=0)
    # Where most of them fail, the word is a category, and the few matches are chance.
    convincing = 2 * np.count_nonzero(sizes > 1) >= len(places) and 2 * len(places) <= len(values)
    return np.asarray((sizes > 0) & convincing)


def _sums_up(row: Floats, others: Floats, or_averages: bool) -> bool:
    """Whether most of the row's cells are sums or averages. Rates and years beside them need not be."""
    counts = np.count_nonzero(~np.isnan(others), axis=0)
    sums, filled = np.nansum(others, axis=0), ~np.isnan(row) & (counts > 0)
    matches = np.isclose(row, sums, rtol=1e-3, atol=0) & (sums != 0)
    if or_averages:
        means, span = sums / np.maximum(counts, 1), np.fmax.reduce(others) - np.fmin.reduce(others)
        # Near by both measures, as the span of a skewed column is wide enough for anything.
        near = np.abs(row - means) <= 0.005 * np.minimum(span, np.abs(means))
        matches |= (span > 0) & (near | (row == means.round(1)) | (row == means.round(2)))
    else:
        # With no name to go by, it must take several rows to make the sum.
        matches &= np.count_nonzero(np.nan_to_num(others), axis=0) >= 3
    return bool(matches.sum() >= 2 and 2 * matches.sum() > filled.sum())
