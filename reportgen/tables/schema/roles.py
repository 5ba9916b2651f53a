"""Give each column its role, with the reason."""

import re
from collections import Counter

from reportgen.errors import ReportgenError
from reportgen.options import Options
from reportgen.schema import (
    ACTIVE,
    CODES,
    DATE,
    GROUP,
    IDENTIFIER,
    KEY,
    LABEL,
    SUPPLEMENTARY,
    TEXT,
    TOOL,
    UNUSED,
)
from reportgen.tables.names import Names, words_of
from reportgen.tables.schema.column_stats import MOST_LEVELS, TextFacts
from reportgen.tables.schema.private import is_private
from reportgen.tables.table import Table

_GROUPING_TYPES = (TEXT, KEY, DATE, CODES, IDENTIFIER)
_FEW_LEVELS = 10
_SOME_LEVELS = 50
_MOST_GROUPINGS = 500  # each takes a little of every pass
_GROUP_NAME = re.compile(r"\b(?:group|class|species|treatment|condition|category|type|cluster|diagnosis)\b")


def asked_roles(table: Table, options: Options) -> dict[int, tuple[str, str]]:
    names = Names(table.names, table.reading.renamed)
    asked: dict[int, tuple[str, str]] = {}
    # Later lines win, so `-c 'gene*' -x gene7` does what it says.
    for column in names.required("--column", options.column):
        if column not in table.types:
            asked[column] = ACTIVE, "chosen with --column"
    for column in names.required("--categorical", options.categorical):
        asked.pop(column, None)
    for column in names.required("--supplementary", options.supplementary):
        asked[column] = SUPPLEMENTARY, "chosen with --supplementary"
    excluded = names.required("--exclude", options.exclude)
    asked |= dict.fromkeys(excluded, (UNUSED, "left out with --exclude"))
    for role, pattern in (*((LABEL, each) for each in options.label), (GROUP, options.group)):
        if (place := names.one(f"--{role}", pattern)) is not None:
            if place in names.exact(options.exclude):
                raise ReportgenError(f"{pattern!r} is both the --{role} and left out with --exclude. Choose one.")
            asked[place] = role, f"chosen with --{role}"
    return asked


def assign_roles(
    table: Table, options: Options, labels: list[int], texts: dict[int, TextFacts], rows: int
) -> tuple[dict[int, tuple[str, str]], list[int]]:
    """Each column's role and reason, and the groupings. `texts` and `rows` describe the selected rows."""
    names, decided = Names(table.names, table.reading.renamed), asked_roles(table, options)
    named = {column for column, (role, _) in decided.items() if role == ACTIVE}
    # A panel's unit may group the rows too.
    for label in labels[-1:]:
        decided.setdefault(label, (LABEL, "names the rows"))
    decided = dict.fromkeys(table.tools, (UNUSED, TOOL)) | decided
    _check_named_columns(table, named & names.exact(options.column))

    chosen_group = names.one("--group", options.group)
    categorical = names.any_of(options.categorical)
    # Groupings that were asked for: supplementary text, and codes that have no other role.
    wanted = {column for column, (role, _) in decided.items() if role == SUPPLEMENTARY and column in texts}
    wanted |= categorical - decided.keys()
    for column in wanted | {chosen_group}:
        if column in texts and texts[column].levels is None:
            raise ReportgenError(
                f"{table.names[column]!r} has more than {MOST_LEVELS:,} values, too many for groups. Use --label."
            )
    free = [column for column in texts if column not in decided or column in wanted]
    found = [column for column in free if column in wanted or _could_group(table, column, texts[column], rows)]
    found.sort(key=lambda column: _group_order(table.names[column], texts[column], rows, column))
    groupings = ([] if chosen_group is None else [chosen_group]) + found[: max(_MOST_GROUPINGS, len(wanted))]
    for position, column in enumerate(groupings):
        source = "codes" if table.types.get(column) == CODES or column in categorical else "text"
        levels = f"{source} with {'few' if len(texts[column].levels or ()) <= _FEW_LEVELS else 'repeated'} values"
        decided.setdefault(column, (GROUP, levels) if position == 0 else (SUPPLEMENTARY, f"another grouping: {levels}"))
    decided = dict.fromkeys(labels, (LABEL, "names the rows")) | decided
    for column, name in enumerate(table.names):
        if column in decided:
            continue
        if column in table.types:
            decided[column] = UNUSED, _why_unused(name, table.types[column], texts.get(column))
        elif table.join and column in table.join.columns:
            decided[column] = SUPPLEMENTARY, "a number from --metadata"
        else:
            decided[column] = (UNUSED, "not chosen with --column") if options.column else (ACTIVE, "a measurement")
    return decided, groupings


def _check_named_columns(table: Table, named: set[int]) -> None:
    counts = dict(zip(table.numeric.tolist(), table.stats.count.tolist(), strict=True)) if named else {}
    for column, strays in table.stats.oddities.of_kind("text").items():
        if column in named and strays.count > counts[column]:
            raise ReportgenError(
                f"--column: {table.names[column]!r} holds text, such as {strays.examples[0][1]!r}, not numbers. "
                "Use it as the --label or the --group."
            )


def _could_group(table: Table, column: int, facts: TextFacts, rows: int) -> bool:
    if not facts.levels or table.types[column] not in _GROUPING_TYPES or is_private(table.names[column], facts):
        return False
    levels = len(facts.levels)
    measured = table.types[column] == TEXT and facts.number_like > facts.filled / 3 and levels > _FEW_LEVELS
    return 2 <= levels <= min(_SOME_LEVELS, 0.6 * facts.filled) and 2 * facts.filled >= rows and not measured


def _group_order(name: str, facts: TextFacts, rows: int, column: int) -> tuple[bool, bool, bool, int]:
    levels: Counter[str] = facts.levels or Counter()
    lopsided = max(levels.values(), default=0) > 0.95 * rows
    return lopsided, len(levels) > _FEW_LEVELS, not _GROUP_NAME.search(words_of(name)), column


def _why_unused(name: str, kind: str, facts: TextFacts | None) -> str:
    if facts is not None and is_private(name, facts):
        return "private text"
    if facts is None or kind != TEXT:
        return kind
    if facts.distinct <= 1:
        return "the same in every row" if facts.distinct else "empty"
    if is_partly_text(facts):
        return f"text in {facts.filled - facts.number_like:,} of {facts.filled:,} cells; --column reads it as numbers"
    return "text that neither names nor groups the rows"


def is_partly_text(facts: TextFacts) -> bool:
    return facts.filled < 3 * facts.number_like < 3 * facts.filled
