"""Join a table of facts about the rows."""

from collections import Counter
from dataclasses import replace

import numpy as np

from reportgen.errors import ReportgenError
from reportgen.schema import IDENTIFIER
from reportgen.tables.draft import distinct_names
from reportgen.tables.schema.column_stats import ColumnStats
from reportgen.tables.storage.block import Block, Text, strings_of
from reportgen.tables.storage.store import LocalStore
from reportgen.tables.table import Join, Table
from reportgen.wording import listed


def joined(table: Table, label: int, facts: Table, file: str, store: LocalStore) -> Table:
    """Add the columns of `facts`, matching whichever of them best agrees with the labels."""
    block, other = table.gathered("--metadata"), facts.gathered("--metadata")
    labels = block.text(label).all()
    wanted = set(labels) - {""}
    candidates = [*other.texts, *other.numeric[:20].tolist()]
    key = max(candidates, key=lambda column: len(wanted.intersection(other.text(column).levels.to_pylist())))
    keys = other.text(key).all()
    if wanted.isdisjoint(keys):
        raise ReportgenError(
            f"No column of {file} holds the labels in {table.names[label]!r}, such as "
            f"{listed(map(repr, labels[:3]))}. Spell them alike in both files, or choose another --label."
        )
    repeated = [name for name, count in Counter(keys).items() if count > 1 and name in wanted]
    if repeated:
        raise ReportgenError(f"{file} has more than one row for {listed(map(repr, repeated))}. Keep one row for each.")
    row_of = {name: row for row, name in enumerate(keys) if name}
    rows = np.array([row_of.get(name, -1) for name in labels], np.int64)

    added = [column for column in range(len(facts.names)) if column != key]
    place = {column: len(table.names) + position for position, column in enumerate(added)}
    numeric = np.array([column for column in added if column not in other.texts], np.int64)
    values = np.where(rows[:, None] < 0, np.nan, other.columns(numeric)[rows])
    cells = {place[column]: [*text.all(), ""] for column, text in other.texts.items() if column != key}
    texts = {column: Text.of(strings_of([each[row] for row in rows.tolist()])) for column, each in cells.items()}
    all_numeric = np.array([*block.numeric, *(place[column] for column in numeric.tolist())], np.int64)
    whole = Block(all_numeric, np.hstack([block.values, values]), block.texts | texts)
    store.hold(whole)
    names, renamed = distinct_names([*table.names, *(facts.names[column] for column in added)])
    without_facts = [name for name in labels if name not in row_of]
    without_rows = [name for name in row_of if name not in wanted]
    return replace(
        table,
        names=names,
        numeric=all_numeric,
        why_text=table.why_text | {place[j]: facts.why_text.get(j, IDENTIFIER) for j in other.texts if j != key},
        orders=table.orders | {place[column]: order for column, order in facts.orders.items() if column != key},
        stats=ColumnStats.of(whole, table.stats.oddities),
        reading=replace(table.reading, renamed=[*table.reading.renamed, *renamed]),
        store=store,
        join=Join(facts.names[key], range(len(table.names), len(names)), without_facts, without_rows),
    )
