"""Turn a table whose samples are in columns."""

import re
from dataclasses import replace

import numpy as np

from reportgen.errors import ReportgenError
from reportgen.schema import NUMBER, TEXT, Found, Schema
from reportgen.tables.draft import Draft, distinct_names
from reportgen.tables.names import Names
from reportgen.tables.schema.column_stats import ColumnStats
from reportgen.tables.storage.block import Block, Text, number_text, strings_of
from reportgen.tables.storage.convert import Oddities
from reportgen.tables.storage.store import LocalStore
from reportgen.tables.table import Table

SAMPLE = "sample"
# What read-counting tools put between the gene's name and the samples.
_ANNOTATION = re.compile(r"start|end|length|width|chr|chrom|chromosome|strand", re.IGNORECASE)


def transposed(table: Table, store: LocalStore, saved: Schema | None) -> Table:
    """The first text column names the variables, and the headers become the labels."""
    block = table.gathered("--transpose")
    is_sample = np.array([not _ANNOTATION.fullmatch(table.names[column]) for column in table.numeric.tolist()], bool)
    samples = table.numeric[is_sample].tolist()
    if not samples:
        raise ReportgenError("With --transpose, each sample is a column of numbers, and this table has none.")
    heads = block.texts[min(block.texts)].all() if block.texts else [f"V{row + 1}" for row in range(len(block))]
    label = SAMPLE if SAMPLE not in heads else f"{SAMPLE} name"
    names, renamed = distinct_names([label, *heads])
    values = block.values[:, is_sample].T

    place = {column: position for position, column in enumerate(samples)}
    cells: dict[tuple[str, int], list[tuple[int, str]]] = {}
    for (kind, column), found in table.stats.oddities.found.items():
        for row, text in found.examples if column in place else []:
            cells.setdefault((kind, row + 1), []).append((place[column], text))
    texts = {0: [table.names[column] for column in samples]}
    for (kind, column), strays in cells.items():
        type_before = saved.types.get(names[column]) if saved else None
        if kind == "text" and (type_before != NUMBER if type_before else 2 * len(strays) > len(samples)):
            words = dict(strays)
            texts[column] = [words.get(i, number_text(value)) for i, value in enumerate(values[:, column - 1].tolist())]
    numeric = np.array([column for column in range(len(names)) if column not in texts], np.int64)
    turned = Block(numeric, values[:, numeric - 1], {j: Text.of(strings_of(words)) for j, words in texts.items()})
    kept = {key: Found(len(found), sorted(found)[:3]) for key, found in cells.items() if key[1] not in texts}
    store.hold(turned)
    others = [name for j, name in enumerate(table.names) if j not in place and j != min(block.texts, default=None)]
    reading = replace(table.reading, transposed=True, not_samples=others, renamed=[*table.reading.renamed, *renamed])
    stats = ColumnStats.of(turned, Oddities(kept))
    return Table(names, numeric, dict.fromkeys(texts, TEXT), {}, stats, reading, store, table.spelling)


def kinds_before_turning(draft: Draft, saved: Schema | None) -> tuple[set[int], set[int]]:
    """The first column names the variables, unless it is plainly a sample like the rest."""
    cells = draft.sample(0)
    is_sample = all(cell.lstrip("-").replace(".", "", 1).isdecimal() for cell in cells) and (
        len(set(cells)) < len(cells) or any("." in cell for cell in cells)
    )
    texts = set() if is_sample else {0}
    if saved:
        texts |= Names(draft.names).exact(saved.reading.not_samples)
    # A new sample stays one, even if none of its cells can be read.
    return set(range(len(draft.names))) - texts if saved else set(), texts
