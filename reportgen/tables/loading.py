"""Read a draft's rows into a store, again if they turn out to be spelled otherwise than the first ones."""

from dataclasses import replace

import numpy as np

from reportgen.errors import ReportgenError
from reportgen.schema import TEXT_TYPES
from reportgen.tables import limits
from reportgen.tables.draft import Draft, Plan, Request
from reportgen.tables.formats.chunk import BadQuoteError
from reportgen.tables.schema.column_stats import ColumnStats
from reportgen.tables.schema.column_types import first_guess, revised
from reportgen.tables.storage.store import Store
from reportgen.tables.table import Table
from reportgen.wording import listed

LARGEST = 1e100  # squares of larger values could overflow when summed


def load(draft: Draft, request: Request, store: Store, chosen: dict[int, str]) -> Table:
    kinds = first_guess(draft, request, chosen)
    parts, recut = draft.parts, draft.recut
    while True:
        try:
            stats = store.load(parts, kinds.plan)
        except BadQuoteError:
            if recut is None or len(parts) == 1:
                raise
            parts, recut = recut(), None
            continue
        used, kinds = kinds.plan, revised(kinds, stats, draft, request)
        if _reads_alike(used, kinds.plan, stats):
            break
    if stats.rows == 0:
        raise ReportgenError("It has no rows of data. If its only line is data, use --no-header.")
    plan = kinds.plan
    if not request.options.transpose and not request.saved:
        _check_one_table(stats, draft.names, len(plan.numeric))
    for position in np.flatnonzero((np.fmax(-stats.low, stats.high) > LARGEST) & (not request.every_row)):
        name = draft.names[plan.numeric[position]]
        raise ReportgenError(f"Column {name!r} has values beyond {LARGEST:g}. Rescale them, or name them with --na.")
    for column, facts in stats.texts.items():
        if facts.longest > limits.CELL_CHARACTERS:
            raise limits.long_cell(f"Column {draft.names[column]!r}")
    reading = replace(
        draft.reading,
        encoding=stats.oddities.encoding or draft.reading.encoding,
        decimal=plan.spelling.decimal if draft.reading.format == "text" else None,
        blank_lines=stats.oddities.skipped_lines,
        missing_codes=sorted(plan.seen_missing | stats.oddities.missing_marks),
    )
    spellings = {draft.names[column]: each.own(plan.spelling) for column, each in sorted(plan.own.items())}
    table = Table(draft.names, plan.numeric, kinds.types, draft.orders, stats, reading, store, spellings)
    declared = {column: kind for column, kind in draft.declared.items() if kind not in TEXT_TYPES}
    return replace(table, declared=declared, stated_codes=draft.missing_codes)


def _reads_alike(used: Plan, better: Plan, stats: ColumnStats) -> bool:
    if (used.text, used.careful) != (better.text, better.careful):
        return False
    unclear = [column for kind, column in stats.oddities.found if kind.startswith("?")]
    return all(used.own.get(j, used.spelling) == better.own.get(j, better.spelling) for j in unclear)


def _check_one_table(stats: ColumnStats, names: list[str], numeric: int) -> None:
    """Refuse a second table in a file too long to search for one: a row of other names over the numbers."""
    by_row: dict[int, set[str]] = {}
    for column, found in stats.oddities.of_kind("text").items():
        for row, text in found.examples:
            by_row.setdefault(row, set()).update({text} - {names[column]})
    for row, texts in sorted(by_row.items()):
        if len(texts) > max(1 if stats.oddities.skipped_lines else 2, numeric / 2) and 0 < row < stats.rows - 2:
            raise ReportgenError(
                f"Data row {row + 1:,} looks like the header of a second table: {listed(map(repr, sorted(texts)), 3)}. "
                "Put each table in its own file or sheet. If those cells only mean missing, name them with --na."
            )
