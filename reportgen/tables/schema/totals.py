"""Find the rows that only sum up others. A name suggests one, but the numbers decide."""

import re
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from reportgen.arrays import Floats, Mask
from reportgen.tables.storage.block import Block

if TYPE_CHECKING:
    from reportgen.tables.table import Table

# Hand-made sheets have subtotals. Tables larger than this come from programs.
_MOST_ROWS, _MOST_COLUMNS = 20_000, 200
_TOTAL = r"(?:sub-?)?(?:totals?|sum|average|avg|mean|gesamt|summe|totale|totaal)"
TOTAL_NAME = re.compile(
    rf"(?i)(?:grand |overall )?(?:{_TOTAL}|median|std\.? ?dev\.?)(?: \(.*\)| all\b.*)? ?:?|合計|总计"
)
# These end a table only below a plainer sign of a footer: SD is also a state, and Max a name.
STATISTIC_NAME = re.compile(
    r"(?i)%? ?(?:s\.?d\.?|std?\.? ?dev\w*|std|sem?|var(?:iance)?|m(?:in|ax)(?:imum)?|"
    r"range|n|count|cv|rsd) ?(?:%|\(%\))?"
)
# Beside a row for the whole world, data portals list its regions and income groups among the countries.
WORLD = re.compile(r"(?i)world(?: total)?|global")
_OF_THE_WORLD = re.compile(
    r"(?i).*\b(?:income|ida|ibrd|oecd|countries|small states|economies|demographic dividend|situations|excl\w*)\b.*|"
    r"(?:(?:north|latin|south|central) america|(?:sub-saharan )?africa(?: (?:ea|we)stern .*)?|(?:south )?asia|"
    r"europe|oceania|arab world|euro area|european union.*|eu\W?2\d.*|central europe.*|not classified|"
    r"(?:east asia|europe|latin america|middle east)(?:,| &| and) .*)"
)
_FEWEST_COUNTRIES = 10
_WORD = re.compile(rf"(?i)\b(?:{_TOTAL}|all|overall|world)\b|合計|小計")


def subtotal_rows(table: "Table") -> list[int]:
    """Their numbers, from 1."""
    stats = table.stats
    regions = _world_and_regions(table)
    if not 4 <= stats.rows <= _MOST_ROWS or not 2 <= len(table.measured) <= _MOST_COLUMNS:
        return regions
    worded = {
        column: words
        for column, facts in stats.texts.items()
        if (words := set(filter(_WORD.search, facts.levels or ())))
    }
    block = table.gathered("")
    values = block.columns(np.array(table.measured))
    named = np.zeros(stats.rows, bool)
    for column, words in worded.items():
        named |= [cell in words for cell in block.text(column).all()]
    found = _confirmed(values, named)
    # A total on top may be called anything, such as the country above its regions.
    rest = ~found & (np.arange(stats.rows) > 0)
    found[0] |= sums_up(values[0], values[rest], named=False)
    return sorted({*regions, *(np.flatnonzero(found) + 1).tolist()})


def _world_and_regions(table: "Table") -> list[int]:
    for column, facts in table.stats.texts.items():
        if len(levels := facts.levels or ()) > _FEWEST_COUNTRIES and any(map(WORLD.fullmatch, levels)):
            names = {level for level in levels if WORLD.fullmatch(level) or _OF_THE_WORLD.fullmatch(level)}
            if 2 * len(names) < len(levels):
                return [row for rows in table.each("Selecting", partial(_rows_named, column, names)) for row in rows]
    return []


def _rows_named(column: int, names: set[str], block: Block) -> list[int]:
    text = block.text(column)
    return list(block.numbers[np.array([level in names for level in text.levels.to_pylist()])[text.codes]].tolist())


def _confirmed(values: Floats, named: Mask) -> Mask:
    """The named rows that sum up the run of rows above them, the run below, or all the others."""
    places, plain = np.flatnonzero(named).tolist(), values[~named]
    sizes = np.zeros(len(values), np.int64)  # of the run that each sums up
    for before, at, after in zip([-1, *places], places, [*places[1:], len(values)], strict=False):
        runs = [values[before + 1 : at], values[at + 1 : after], *([plain] if len(places) <= 100 else [])]
        sizes[at] = max((len(run) for run in runs if len(run) and sums_up(values[at], run, named=True)), default=0)
    # Where most of them fail, the word is a category, and the few matches are chance.
    convincing = 2 * np.count_nonzero(sizes > 1) >= len(places) and 2 * len(places) <= len(values)
    return np.asarray((sizes > 0) & convincing)


def sums_up(row: Floats, others: Floats, named: bool) -> bool:
    """Whether most of the row's cells are sums or, if it is `named` like one, averages.

    Rates and years beside them need not be.
    """
    counts = np.count_nonzero(~np.isnan(others), axis=0)
    sums, filled = np.nansum(others, axis=0), ~np.isnan(row) & (counts > 0)
    matches = np.isclose(row, sums, rtol=1e-3, atol=0) & (sums != 0)
    if named:
        means, span = sums / np.maximum(counts, 1), np.fmax.reduce(others) - np.fmin.reduce(others)
        # Near by both measures, as the span of a skewed column is wide enough for anything.
        near = np.abs(row - means) <= 0.005 * np.minimum(span, np.abs(means))
        matches |= (span > 0) & (near | (row == means.round(1)) | (row == means.round(2)))
    else:
        # With no name to go by, it must take several rows to make the sum.
        matches &= np.count_nonzero(np.nan_to_num(others), axis=0) >= 3
    return bool(matches.sum() >= 2 and 2 * matches.sum() > filled.sum())
