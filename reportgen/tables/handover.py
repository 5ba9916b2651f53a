"""Hand a table to the analysis: the chosen rows and columns, as batches of numbers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import chain
from typing import TypeVar

import numpy as np

from reportgen.arrays import Ints
from reportgen.dataset import Batch, Dataset, merge
from reportgen.errors import ReportgenError
from reportgen.options import Options
from reportgen.results import Changes
from reportgen.schema import ACTIVE, SUPPLEMENTARY, TEXT, UNUSED, Found, Schema
from reportgen.tables.names import Names
from reportgen.tables.reshape.select import Selection, rows_to_drop, select
from reportgen.tables.schema.column_stats import TextFacts
from reportgen.tables.schema.inference import infer_schema, with_all_levels
from reportgen.tables.schema.roles import asked_roles, is_partly_text, label_of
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


def hand_over(
    table: Table, options: Options, saved: Schema | None, variables: list[str] | None
) -> tuple[Dataset, Schema, Changes]:
    """Without a `saved` schema and its model's `variables`, both are inferred."""
    names, selection = (
        Names(table.names, table.reading.renamed),
        select(table, options, saved.totals if saved else None),
    )
    rows, texts = _facts_of(table, options, selection)
    label = names.one("", saved.label) if saved else label_of(table, asked_roles(table, options), texts, rows)
    if options.drop_row:
        selection = replace(selection, dropped=rows_to_drop(table, options.drop_row, label))
        rows, texts = _facts_of(table, options, selection)
    if rows < 3:
        hint = f" No row has {listed(map(repr, selection.unmatched))}." if selection.unmatched else ""
        fix = f"Loosen --where or --drop-row.{hint}" if selection else "Add rows, or check --skip-rows and --transpose."
        raise ReportgenError(f"It has {counted(rows, 'row')} to analyse, and at least 3 are needed. {fix}")
    schema = (
        with_all_levels(saved, table, options, texts) if saved else infer_schema(table, options, label, texts, rows)
    )
    variables, others = variables or schema.numbers(ACTIVE), schema.numbers(SUPPLEMENTARY)
    if len(variables) < 2:
        raise ReportgenError(_too_few_variables(schema, variables))
    levels = {table.names.index(grouping.name): grouping.positions() for grouping in schema.groupings}
    batcher = Batcher(selection, names.places(variables), names.places(others), levels, label)

    def fold(stage: str, summarise: Callable[[Batch], T]) -> T:
        results = table.each(stage, partial(_summary, batcher, summarise))
        return reduce(merge, chain.from_iterable(results))

    dataset = Dataset(variables, frozenset(options.column), others, schema.groupings, rows, fold)
    return dataset, replace(schema, totals=selection.subtotals), _changes(table, options, selection, schema)


def _changes(table: Table, options: Options, selection: Selection, schema: Schema) -> Changes:
    oddities, how, join = table.stats.oddities, table.reading, table.join
    rows = {"totals": [(row, "") for row in selection.subtotals], "dropped": list(selection.dropped.items())}
    rows["without facts"] = [(0, label) for label in (join.without_facts if join else [])]
    rows["only in the facts"] = [(0, label) for label in (join.without_rows if join else [])]
    cells: dict[str, dict[str, Found]] = {"text": {}, "censored": {}}
    for (kind, column), each in sorted(oddities.found.items()):
        # Rows that were filtered out are none of the report's business.
        examples = [] if selection else [(at + 1, text) for at, text in each.examples]
        cells.get(kind, {})[table.names[column]] = Found(each.count, examples)
    partly_text = [j for j, facts in table.stats.texts.items() if table.why_text[j] == TEXT and is_partly_text(facts)]
    untidy = how.skipped or how.blank_lines or how.padded or how.renamed or set(how.missing_codes) - {"NA"}
    changed = how.transposed or join or selection or table.missing_codes or oddities.found or oddities.spelled
    return Changes(
        conditions=list(options.where),
        unmatched=selection.unmatched,
        rows={kind: Found(len(each), each) for kind, each in rows.items()},
        cells=cells,
        codes={table.names[column]: each for column, each in table.missing_codes.items()},
        partly_text=[table.names[j] for j in partly_text if schema.roles.get(table.names[j]) == UNUSED],
        joined_on=join.key if join else None,
        plain=not (untidy or changed or options.names),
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
    return reduce(merge, table.each("Selecting", partial(_facts, selection, [*texts, *coded])))


def _facts(selection: Selection, columns: list[int], block: Block) -> tuple[int, dict[int, TextFacts]]:
    block = selection.apply(block)
    return len(block), {column: TextFacts.of(block.text(column)) for column in columns}


def _too_few_variables(schema: Schema, variables: list[str]) -> str:
    found = f"only one numeric variable, {variables[0]!r}" if variables else "no numeric variable"
    others = [f"{name!r} ({schema.reasons[name]})" for name, role in schema.roles.items() if role != ACTIVE]
    rest = f"\nNot analysed: {listed(others, 4)}." if others else ""
    return (
        f"It has {found}, and at least two are needed.{rest}\n"
        "Give --column each variable's exact name. If it was misread, set --delimiter, --decimal or --skip-rows."
    )
