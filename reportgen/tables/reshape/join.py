"""Join a table of facts about the rows."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from reportgen.errors import ReportgenError
from reportgen.schema import Found
from reportgen.tables.draft import distinct_names
from reportgen.tables.names import words_of
from reportgen.tables.schema.column_stats import ColumnStats
from reportgen.tables.storage.block import Block, Text, strings_of
from reportgen.tables.storage.store import LocalStore
from reportgen.tables.table import Join, Table
from reportgen.wording import listed

T = TypeVar("T")


def joined(table: Table, label: list[int], facts: Table, file: str, store: LocalStore) -> Table:
    """Add the columns of `facts`, matching whichever of them best agrees with the labels."""
    block, other = table.gathered("--metadata"), facts.gathered("--metadata")
    labels = block.labels(label)
    wanted = set(labels) - {""}
    candidates = {j: _spelled_like(other.text(j).all(), wanted) for j in [*other.texts, *other.numeric[:20].tolist()]}
    key = _key_column(facts, candidates, wanted, table.names[label[0]], file)
    keys = candidates[key]
    if wanted.isdisjoint(keys):
        raise ReportgenError(
            f"No column of {file} holds the labels in {table.names[label[0]]!r}, such as "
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

    def moved(by_column: Mapping[int, T]) -> dict[int, T]:
        return {place[column]: each for column, each in by_column.items() if column != key}

    stats = ColumnStats.of(whole, table.stats.oddities)
    odd = {(kind, name): Found(each.count, []) for (kind, name), each in facts.all_odd_cells().items()}
    return replace(
        table,
        names=names,
        numeric=all_numeric,
        types=table.types | moved(facts.types),
        orders=table.orders | moved(facts.orders),
        stats=stats,
        reading=replace(table.reading, renamed=[*table.reading.renamed, *renamed]),
        store=store,
        spellings=facts.spellings | table.spellings,
        stated_codes=table.stated_codes | moved(facts.stated_codes),
        odd_cells=table.odd_cells | odd,
        join=Join(facts.names[key], range(len(table.names), len(names)), without_facts, without_rows),
    )


def _spelled_like(keys: list[str], labels: set[str]) -> list[str]:
    """A spreadsheet turns 007 into 7."""
    digits = [label for label in labels if label.isdecimal()]
    usual = {label.lstrip("0"): label for label in digits}
    return [usual.get(key.lstrip("0"), key) if key else key for key in keys] if len(usual) == len(digits) else keys


def _key_column(facts: Table, candidates: dict[int, list[str]], wanted: set[str], label: str, file: str) -> int:
    """The one that is called like the label, or else matches the most labels. Row numbers match anything."""
    matches = {column: len(wanted.intersection(keys)) for column, keys in candidates.items()}
    good = [column for column in candidates if 2 * matches[column] >= max(matches.values())]
    in_turn = list(map(str, range(1, facts.stats.rows + 1)))

    def merit(column: int) -> tuple[bool, bool, int]:
        return (
            words_of(facts.names[column]) == words_of(label),
            [each.lstrip("0") for each in candidates[column]] != in_turn,
            matches[column],
        )

    key = max(good, key=merit)
    rivals = [j for j in good if merit(j) == merit(key) and matches[j] and candidates[j] != candidates[key]]
    if rivals:
        raise ReportgenError(
            f"In {file}, both {facts.names[key]!r} and {facts.names[rivals[0]]!r} match the labels. "
            f"Rename the one to join on to {label!r}."
        )
    return key
