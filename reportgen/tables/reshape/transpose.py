"""Turn a table whose samples are in columns."""

import re
from dataclasses import replace

import numpy as np

from reportgen.errors import ReportgenError
from reportgen.schema import ACTIVE, NUMBER, TEXT, TEXT_TYPES, Found, Schema
from reportgen.tables.draft import Draft, Request, distinct_names
from reportgen.tables.names import Names, words_of
from reportgen.tables.schema.cells import Spelling, read_cell
from reportgen.tables.schema.column_stats import ColumnStats
from reportgen.tables.storage.block import Block, Text, number_text, strings_of
from reportgen.tables.storage.convert import Oddities
from reportgen.tables.storage.store import LocalStore
from reportgen.tables.table import Table

SAMPLE = "sample"
_FEWEST_GENES = 1000
_GENE_NAME = re.compile(r"\b(?:gene|geneid|probe|transcript|ensembl|entrez|id ref)")
# What read counters, mass spectrometers and tests put beside the samples.
_ANNOTATION = re.compile(
    r"start|end|(?:gene )?(?:length|width)|chr|chrom|chromosome|strand|(?:.* )?id|entrez\w*|(?:row )?m ?z|"
    r"mz(?:med|min|max)|rt(?:med|min|max| min)?|.*retention time.*|"
    r"(?:adj )?[pq] ?val(?:ue)?|padj|fdr|log2? ?(?:fc|fold change)|base mean"
)


def transposed(table: Table, store: LocalStore, request: Request) -> Table:
    """A text column names the variables, and the headers become the labels."""
    block, saved = table.gathered("--transpose"), request.saved
    is_sample = np.array([not _ANNOTATION.fullmatch(words_of(table.names[j])) for j in table.numeric.tolist()], bool)
    # A report that withholds its rows does not say which columns it left out.
    is_sample |= not is_sample.any() or (request.repeats is not None and not request.options.no_rows)
    samples = table.numeric[is_sample].tolist()
    if not samples:
        raise ReportgenError("With --transpose, each sample is a column of numbers, and this table has none.")
    naming = _naming_column(table, saved)
    heads = block.text(naming).all() if naming is not None else [f"V{row + 1}" for row in range(len(block))]
    label = SAMPLE if SAMPLE not in heads else f"{SAMPLE} name"
    names, renamed = distinct_names([label, *heads])
    values = block.values[:, is_sample].T

    place = {column: position for position, column in enumerate(samples)}
    cells: dict[tuple[str, int], list[tuple[int, str]]] = {}
    for (kind, column), found in table.stats.oddities.found.items():
        for row, text in found.examples if column in place and kind in ("text", "censored") else []:
            cells.setdefault((kind, row + 1), []).append((place[column], text))
    texts = {0: [table.names[column] for column in samples]}
    for (kind, column), strays in cells.items():
        type_before = saved.types.get(names[column]) if saved else None
        if kind == "text" and (type_before in TEXT_TYPES if type_before else 2 * len(strays) > len(samples)):
            words = dict(strays)
            texts[column] = [words.get(i, number_text(value)) for i, value in enumerate(values[:, column - 1].tolist())]
    numeric = np.array([column for column in range(len(names)) if column not in texts], np.int64)
    turned = Block(numeric, values[:, numeric - 1], {j: Text.of(strings_of(words)) for j, words in texts.items()})
    kept = {key: Found(len(found), sorted(found)[:3]) for key, found in cells.items() if key[1] not in texts}
    store.hold(turned)
    others = [name for j, name in enumerate(table.names) if j not in place and j != naming]
    reading = replace(table.reading, transposed=True, not_samples=others, renamed=[*table.reading.renamed, *renamed])
    stats, own = ColumnStats.of(turned, Oddities(kept)), dict.fromkeys(texts, TEXT)
    return Table(names, numeric, own, {}, stats, reading, store, table.spellings)


def _naming_column(table: Table, saved: Schema | None) -> int | None:
    """The first that tells the rows apart, if any does."""
    left_out = saved.reading.not_samples if saved else []
    texts = {column: facts for column, facts in table.stats.texts.items() if table.names[column] not in left_out}
    return min(texts, key=lambda column: (2 * texts[column].distinct <= table.stats.rows, column), default=None)


def types_before_turning(draft: Draft, request: Request) -> dict[int, str]:
    """The first column names the variables, unless it is plainly a sample like the rest."""
    cells, saved = draft.sample(0), request.saved
    numbers = np.array([read_cell(cell, Spelling()).value for cell in cells])
    steps = np.diff(numbers)
    is_axis = len(steps) > 3 and bool((steps > 0).all() or (steps < 0).all())
    is_sample = not np.isnan(numbers).any() and not is_axis and (len(set(cells)) < len(cells) or (numbers % 1).any())
    if not saved:
        return {} if is_sample else {0: TEXT}
    is_sample = saved.types.keys().isdisjoint(map(str.strip, cells))
    texts = Names(draft.names).exact(saved.reading.not_samples) | (set() if is_sample else {0})
    # A new sample stays one, even if none of its cells can be read.
    samples = range(len(draft.names) if request.every_row else 0)
    return dict.fromkeys(samples, NUMBER) | dict.fromkeys(texts, TEXT)


def has_genes_in_rows(table: Table, schema: Schema) -> bool:
    """Thousands of named rows, and columns of counts that each run from nothing to thousands."""
    stats = table.stats
    if table.reading.transposed or stats.rows < _FEWEST_GENES or not schema.labels:
        return False
    at = np.searchsorted(table.numeric, Names(table.names).places(schema.numbers(ACTIVE)))
    counts = stats.whole[at] & (stats.at_low[at] > stats.rows / 50) & (stats.low[at] == 0) & (stats.high[at] >= 1000)
    named = bool(_GENE_NAME.search(words_of(schema.labels[0])))
    return len(at) > 2 and bool(counts.mean() > 0.7 or (named and (stats.low[at] >= 0).all()))
