"""The column that names the rows, or the two that name those of a panel."""

import re
import zlib
from functools import partial
from itertools import product

import numpy as np

from reportgen.arrays import Ints
from reportgen.options import Options
from reportgen.schema import CLOCK, DATE, DATE_PART, INDEX, MIXED, TEXT, YEAR
from reportgen.tables.names import Names, words_of
from reportgen.tables.reshape.select import Selection
from reportgen.tables.schema.column_stats import TextFacts
from reportgen.tables.schema.private import is_private
from reportgen.tables.storage.block import Block
from reportgen.tables.table import Table

_LONGEST = 80
_NEARLY_UNIQUE = 0.8
_PAIRS_UNIQUE = 0.98
_MOST_TRIED = 3
_WAVE_NAME = re.compile(r"\b(?:wave|visit|period|quarter|month|week|day|time|timepoint|round|session|season|year)\b")


def choose_labels(
    table: Table, options: Options, selection: Selection, texts: dict[int, TextFacts], rows: int
) -> list[int]:
    """`texts` and `rows` describe the selected rows: in one year of a panel, the country names them."""
    names = Names(table.names, table.reading.renamed)
    if options.label:
        return [column for pattern in options.label if (column := names.one("--label", pattern)) is not None]
    if table.reading.transposed:
        return [0]
    taken = names.any_of([*options.exclude, *options.supplementary]) | table.tools
    usable = [
        column
        for column, facts in table.stats.texts.items()
        if column not in taken and _could_name(table, column, facts)
    ]
    alone = [column for column in usable if column not in names.any_of([options.group])]
    found = _single(table, alone, table.stats.texts, table.stats.rows) or _single(table, alone, texts, rows)
    return found or _pair(table, usable, taken, selection, texts, rows)


def _could_name(table: Table, column: int, facts: TextFacts) -> bool:
    kind = table.types[column]
    return (
        kind not in (MIXED, INDEX, DATE_PART)
        and (facts.characters <= _LONGEST * facts.filled or column == 0)
        and not is_private(table.names[column], facts)
        and not (kind == TEXT and 2 * facts.number_like > facts.filled and column not in table.orders)
    )


def _merit(table: Table, column: int, facts: TextFacts) -> tuple[bool, bool]:
    """Words before codes, and codes before dates."""
    kind = table.types[column]
    return kind not in (DATE, CLOCK, YEAR), kind == TEXT and facts.lower_case > facts.filled / 2


def _single(table: Table, usable: list[int], texts: dict[int, TextFacts], rows: int) -> list[int]:
    unique = [column for column in usable if texts[column].distinct >= _NEARLY_UNIQUE * rows]
    return sorted(unique, key=lambda j: (*_merit(table, j, texts[j]), texts[j].distinct > _PAIRS_UNIQUE * rows, -j))[
        -1:
    ]


def _pair(
    table: Table, usable: list[int], taken: set[int], selection: Selection, texts: dict[int, TextFacts], rows: int
) -> list[int]:
    def is_time(column: int) -> bool:
        return table.types[column] in (DATE, CLOCK, YEAR) or bool(_WAVE_NAME.search(words_of(table.names[column])))

    times = [column for column in sorted(table.types) if column not in taken and is_time(column)][:_MOST_TRIED]
    units = sorted((j for j in usable if not is_time(j)), key=lambda j: (*_merit(table, j, texts[j]), -j), reverse=True)
    pairs = [
        [unit, time]
        for unit, time in product(units, times)
        if texts[unit].distinct > 1 and texts[unit].distinct * (texts[time].distinct if time in texts else rows) >= rows
    ]
    for pair in pairs[: 2 * _MOST_TRIED]:
        keys = np.concatenate(list(table.each("Reading", partial(_keys, pair, selection))))
        if len(np.unique(keys)) >= _PAIRS_UNIQUE * rows:
            return pair
    return []


def _keys(pair: list[int], selection: Selection, block: Block) -> Ints:
    """One number for each combination, the same in every block and process."""
    block, keys = selection.apply(block), np.zeros(1, np.int64)
    for text in map(block.text, pair):
        hashes = np.array([zlib.crc32(level.encode()) for level in text.levels.to_pylist()], np.int64)
        keys = (keys << 32) | hashes[text.codes]
    return keys
