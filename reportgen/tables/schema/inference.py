"""Put the decisions about a table together, or fit an earlier table's to it."""

from collections import Counter
from dataclasses import replace

from reportgen.options import Options
from reportgen.schema import NUMBER, UNUSED, Grouping, Schema
from reportgen.tables.names import Names
from reportgen.tables.schema.column_stats import TextFacts
from reportgen.tables.schema.levels import grouping_of
from reportgen.tables.schema.roles import assign_roles
from reportgen.tables.table import Table


def infer_schema(table: Table, options: Options, labels: list[int], texts: dict[int, TextFacts], rows: int) -> Schema:
    """`texts` and `rows` describe the selected rows."""
    decided, grouped = assign_roles(table, options, labels, texts, rows)
    named = Names(table.names, table.reading.renamed).any_of(
        [options.group, *options.categorical, *options.supplementary]
    )
    roles = {name: decided[column][0] for column, name in enumerate(table.names)}
    codes = {table.names[column]: sorted(each) for column, each in table.missing_codes.items()}
    return Schema(
        reading=table.reading,
        types={name: table.types.get(column, NUMBER) for column, name in enumerate(table.names)},
        roles=roles,
        reasons={name: decided[column][1] for column, name in enumerate(table.names)},
        missing_codes={name: each for name, each in codes.items() if roles[name] != UNUSED},
        spellings={name: each for name, each in table.spellings.items() if roles.get(name) != UNUSED},
        labels=[table.names[column] for column in labels],
        groupings=[replace(_grouping(table, column, texts, options), named=column in named) for column in grouped],
        totals=None,
    )


def with_all_levels(saved: Schema, table: Table, options: Options, texts: dict[int, TextFacts]) -> Schema:
    """A record may lack a grouping's levels, or its slips of spelling."""
    fresh = (_grouping(table, table.names.index(each.name), texts, options) for each in saved.groupings)
    groupings = [
        replace(before, levels=before.levels or now.levels, slips=before.slips or now.slips)
        for before, now in zip(saved.groupings, fresh, strict=True)
    ]
    return replace(saved, groupings=groupings)


def _grouping(table: Table, column: int, texts: dict[int, TextFacts], options: Options) -> Grouping:
    return grouping_of(table.names[column], texts[column].levels or Counter(), table.orders.get(column), options.na)
