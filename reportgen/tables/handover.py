"""Hand a table to the analysis: the chosen rows and columns, as batches of numbers."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import TypeVar

import numpy as np

from reportgen.arrays import Ints
from reportgen.dataset import Batch, Dataset
from reportgen.errors import ReportgenError
from reportgen.options import Options
from reportgen.tables.names import Names
from reportgen.tables.reshape.select import Selection, rows_to_drop, select
from reportgen.tables.schema.column_stats import TextFacts
from reportgen.tables.schema.levels import grouping_of
from reportgen.tables.schema.roles import ACTIVE, SUPPLEMENTARY, Roles, asked_roles, assign_roles, label_of
from reportgen.tables.storage.block import Block
from reportgen.tables.table import Table
from reportgen.wording import counted, listed

T = TypeVar("T")


@dataclass(frozen=True)
class Batcher:
    """Block -> Batch. It is small and picklable, as it travels to a cluster's workers."""

    selection: Selection
    variables: Ints
    supplementary: Ints
    levels: dict[int, dict[str, int]]  # by column, the position of each spelling
    label: int | None

    def __call__(self, block: Block) -> Batch:
        block = self.selection.apply(block)
        groups = np.empty((len(block), len(self.levels)), np.int64)
        for position, (column, place) in enumerate(self.levels.items()):
            text = block.text(column)
            groups[:, position] = np.array([place.get(each, -1) for each in text.levels.to_pylist()])[text.codes]

        def labels(positions: Ints) -> list[str]:
            return [""] * len(positions) if self.label is None else block.text(self.label).at(positions)

        return Batch(block.numbers, block.columns(self.variables), block.columns(self.supplementary), groups, labels)


def hand_over(table: Table, options: Options) -> tuple[Dataset, Roles, Selection]:
    selection = select(table, options)
    rows, texts = _facts_of(table, options, selection)
    asked = asked_roles(table, options)
    label = label_of(table, asked, texts, rows)
    if options.drop_row:
        selection = replace(selection, dropped=rows_to_drop(table, options.drop_row, label))
        rows, texts = _facts_of(table, options, selection)
    if rows < 3:
        hint = f" No row has {listed(map(repr, selection.unmatched))}." if selection.unmatched else ""
        fix = f"Loosen --where or --drop-row.{hint}" if selection else "Add rows, or check --skip-rows and --transpose."
        raise ReportgenError(f"It has {counted(rows, 'row')} to analyse, and at least 3 are needed. {fix}")
    roles = assign_roles(table, options, asked, label, texts, rows)
    variables = roles.numeric(ACTIVE, table)
    supplementary = [column for column in roles.numeric(SUPPLEMENTARY, table) if column not in roles.groupings]
    if len(variables) < 2:
        raise ReportgenError(_too_few_variables(table, roles, variables))
    groupings = [
        grouping_of(table.names[column], texts[column].levels or Counter(), table.orders.get(column), options.na)
        for column in roles.groupings
    ]
    levels = {column: grouping.positions() for column, grouping in zip(roles.groupings, groupings, strict=True)}
    batcher = Batcher(selection, np.array(variables, np.int64), np.array(supplementary, np.int64), levels, roles.label)

    def fold(stage: str, summarise: Callable[[Batch], T], merge: Callable[[T, T], T]) -> T:
        results = table.each(stage, partial(_summary, batcher, summarise))
        return reduce(merge, (result for each in results for result in each))

    def names(columns: Iterable[int]) -> list[str]:
        return [table.names[column] for column in columns]

    return (
        Dataset(names(variables), frozenset(names(roles.named)), names(supplementary), groupings, rows, fold),
        roles,
        selection,
    )


def _summary(batcher: Batcher, summarise: Callable[[Batch], T], block: Block) -> list[T]:
    batch = batcher(block)
    return [summarise(batch)] if len(batch.numbers) else []


def _facts_of(table: Table, options: Options, selection: Selection) -> tuple[int, dict[int, TextFacts]]:
    """How many rows are selected, and what their text columns hold."""
    texts = table.stats.texts
    # After --transpose a chosen grouping may still be numbers, whose levels nobody has counted.
    coded = Names(table.names).any_of([options.group, *options.categorical]) - texts.keys()
    if not selection and not coded:
        return table.stats.rows, texts
    return reduce(_add_facts, table.each("Selecting", partial(_facts, selection, [*texts, *coded])))


def _facts(selection: Selection, columns: list[int], block: Block) -> tuple[int, dict[int, TextFacts]]:
    block = selection.apply(block)
    return len(block), {column: TextFacts.of(block.text(column)) for column in columns}


def _add_facts(
    first: tuple[int, dict[int, TextFacts]], later: tuple[int, dict[int, TextFacts]]
) -> tuple[int, dict[int, TextFacts]]:
    return first[0] + later[0], {column: facts.merge(later[1][column]) for column, facts in first[1].items()}


def _too_few_variables(table: Table, roles: Roles, variables: list[int]) -> str:
    found = f"only one numeric variable, {table.names[variables[0]]!r}" if variables else "no numeric variable"
    others = [
        f"{name!r} ({reason})"
        for name, role, reason in zip(table.names[:50], roles.roles, roles.reasons, strict=False)
        if role != ACTIVE
    ]
    rest = f"\nNot analysed: {listed(others, 4)}." if others else ""
    return (
        f"It has {found}, and at least two are needed.{rest}\n"
        "Give --column each variable's exact name. If it was misread, set --delimiter, --decimal or --skip-rows."
    )
