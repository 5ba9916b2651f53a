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
from reportgen.tables.reshape.pivot import refuse_stacked
from reportgen.tables.reshape.select import Selection, find_rows, names_a_column, select
from reportgen.tables.reshape.transpose import has_genes_in_rows
from reportgen.tables.schema.column_stats import TextFacts
from reportgen.tables.schema.inference import infer_schema, with_all_levels
from reportgen.tables.schema.labels import choose_labels
from reportgen.tables.schema.private import quotable
from reportgen.tables.schema.roles import is_partly_text
from reportgen.tables.schema.totals import subtotal_rows
from reportgen.tables.storage.block import Block
from reportgen.tables.table import Table, text_facts
from reportgen.wording import counted, listed, shell_words

T = TypeVar("T")


@dataclass(frozen=True)
class Batcher:
    """Block -> Batch. It is small and picklable, as it travels to a cluster's workers."""

    selection: Selection
    variables: Ints
    supplementary: Ints
    levels: dict[int, dict[str, int]]  # by column, the position of each spelling
    labels: list[int]

    def __call__(self, block: Block) -> Batch:
        block = self.selection.apply(block)
        groups = np.empty((len(block), len(self.levels)), np.int64)
        for position, (column, place) in enumerate(self.levels.items()):
            text = block.text(column)
            groups[:, position] = np.array([place.get(each, -1) for each in text.levels.to_pylist()])[text.codes]

        labels = partial(block.labels, self.labels)
        return Batch(block.numbers, block.columns(self.variables), block.columns(self.supplementary), groups, labels)


def hand_over(
    table: Table, options: Options, saved: Schema | None, variables: list[str] | None
) -> tuple[Dataset, Schema, Changes]:
    """Without a `saved` schema and its model's `variables`, both are inferred."""
    names, pivot = Names(table.names, table.reading.renamed), table.reading.pivot
    # A long table's own conditions were met before it was pivoted.
    selection = select(table, (text for text in options.where if not (pivot and names_a_column(text, pivot.before))))
    totals = saved.totals if saved else None
    selection = replace(selection, subtotals=subtotal_rows(table) if totals is None else totals)
    meeting, texts = _facts_of(table, selection)
    labels = names.places(saved.labels).tolist() if saved else choose_labels(table, options, selection, texts, meeting)
    rows = meeting
    if options.keep_row or options.drop_row:
        kept = find_rows(table, "--keep-row", options.keep_row, labels) if options.keep_row else None
        selection = replace(selection, kept=kept, dropped=find_rows(table, "--drop-row", options.drop_row, labels))
        rows, texts = _facts_of(table, selection)
    if rows < 3:
        hint = f" No row has {listed(map(repr, selection.unmatched))}." if selection.unmatched else ""
        fix = (
            f"Loosen --where, --keep-row or --drop-row.{hint}"
            if selection
            else "Add rows, or check --skip-rows and --transpose."
        )
        raise ReportgenError(f"It has {counted(rows, 'row')} to analyse, and at least 3 are needed. {fix}")
    schema = (
        with_all_levels(saved, table, options, texts) if saved else infer_schema(table, options, labels, texts, rows)
    )
    variables, others = variables or schema.numbers(ACTIVE), schema.numbers(SUPPLEMENTARY)
    if len(variables) < 2:
        raise ReportgenError(_too_few_variables(table, schema, options, variables))
    if not saved:
        refuse_stacked(table, schema, texts)
    levels = {table.names.index(grouping.name): grouping.positions() for grouping in schema.groupings}
    batcher = Batcher(selection, names.places(variables), names.places(others), levels, labels)

    def fold(stage: str, summarise: Callable[[Batch], T]) -> T:
        results = table.each(stage, partial(_summary, batcher, summarise))
        return reduce(merge, chain.from_iterable(results))

    dataset = Dataset(variables, frozenset(options.column), others, schema.groupings, rows, fold)
    return dataset, replace(schema, totals=selection.subtotals), _changes(table, options, selection, schema, meeting)


def _changes(table: Table, options: Options, selection: Selection, schema: Schema, meeting: int) -> Changes:
    oddities, how, join = table.stats.oddities, table.reading, table.join
    rows = {"totals": [(row, "") for row in selection.subtotals], "dropped": list(selection.dropped.items())}
    rows["without facts"] = [(0, label) for label in (join.without_facts if join else [])]
    rows["only in the facts"] = [(0, label) for label in (join.without_rows if join else [])]
    cells: dict[str, dict[str, Found]] = {"text": {}, "censored": {}}
    for (kind, name), each in table.all_odd_cells().items():
        # Rows that were filtered out are none of the report's business.
        examples = [] if selection else [(at + 1, text) for at, text in each.examples if quotable(text)]
        cells[kind][name] = Found(each.count, examples)
    rows["kept"] = list((selection.kept or {}).items())
    partly_text = [j for j, facts in table.stats.texts.items() if table.types[j] == TEXT and is_partly_text(facts)]
    untidy = how.skipped or how.blank_lines or how.padded or how.renamed or set(how.missing_codes) - {"NA"}
    # R takes a quote inside a cell for the start of a quoted one.
    untidy = untidy or '"' in "".join(table.names) or any(facts.quoted for facts in table.stats.texts.values())
    reshaped = how.transposed or how.pivot or how.tables > 1 or how.member or how.filled_down or join or selection
    changed = table.missing_codes or any(cells.values()) or oddities.spelled or table.spellings
    return Changes(
        conditions=list(options.where),
        meeting=meeting,
        unmatched=selection.unmatched,
        rows={kind: Found(len(each), each) for kind, each in rows.items()},
        cells=cells,
        codes={table.names[column]: each for column, each in table.missing_codes.items()},
        doubted={table.names[column]: each for column, each in table.doubted_codes.items()},
        partly_text=[table.names[j] for j in partly_text if schema.roles.get(table.names[j]) == UNUSED],
        joined_on=join.key if join else None,
        genes_in_rows=has_genes_in_rows(table, schema),
        plain=not (untidy or reshaped or changed or options.names),
    )


def _summary(batcher: Batcher, summarise: Callable[[Batch], T], block: Block) -> list[T]:
    batch = batcher(block)
    return [summarise(batch)] if len(batch.numbers) else []


def _facts_of(table: Table, selection: Selection) -> tuple[int, dict[int, TextFacts]]:
    """How many rows are selected, and what their text columns hold."""
    if not selection:
        return table.stats.rows, table.stats.texts
    return reduce(merge, table.each("Selecting", partial(_facts, selection, list(table.stats.texts))))


def _facts(selection: Selection, columns: list[int], block: Block) -> tuple[int, dict[int, TextFacts]]:
    block = selection.apply(block)
    return len(block), text_facts(columns, block)


def _too_few_variables(table: Table, schema: Schema, options: Options, variables: list[str]) -> str:
    found = f"only one numeric variable, {variables[0]!r}" if variables else "no numeric variable"
    others = [f"{name!r} ({schema.reasons[name]})" for name, role in schema.roles.items() if role != ACTIVE]
    rest = f"\nNot analysed: {listed(others, 4)}." if others else ""
    # Only these would be read as numbers if they were asked for.
    usable = [
        name
        for column, name in enumerate(table.names)
        if name not in options.exclude and (column in table.numeric or _mostly_numbers(table.stats.texts[column]))
    ]
    if len(usable) > 1:
        chosen = [*variables, *(name for name in usable if name not in variables)][:6]
        named = shell_words(word for name in chosen for word in ("-c", name))
        fix = f"To analyse numbers that were set aside, name them all: {named}."
    elif len(table.names) == 1:
        fix = "All of each line was read as one cell. Name the mark between cells with --delimiter."
    elif variables and len(table.types) > 1:
        fix = "If it is a long table, name the column that names the variables with --pivot."
    else:
        fix = "Components need columns of numbers. If it has them below other lines, use --skip-rows."
    return f"It has {found}, and at least two are needed.{rest}\n{fix}"


def _mostly_numbers(facts: TextFacts) -> bool:
    return 2 * facts.number_like > facts.filled - facts.missing and facts.distinct > 1
