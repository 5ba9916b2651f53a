"""Pick rows with --where, --keep-row and --drop-row. Conditions are parsed, never evaluated."""

import csv
import fnmatch
import operator
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from reportgen.arrays import Mask, holds
from reportgen.errors import OptionError, ReportgenError
from reportgen.schema import TEXT_TYPES
from reportgen.tables.schema.cells import Spelling, read_cell
from reportgen.tables.storage.block import Block
from reportgen.tables.table import Table
from reportgen.wording import suggestion

_OPERATOR = re.compile(r"!=|<=|>=|==|[=<>]")
_DAY_OR_MONTH_FIRST = re.compile(r"\d{1,2}[-/. ](?:\d{1,2}|[A-Za-z]{3,9})[-/. ]\d{2,4}\b")
_ISO_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d)?")
_ORDERINGS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Condition:
    column: int
    operator: str
    values: list[str]
    order: list[str]  # of the column's categories, if they have one

    def holds(self, block: Block) -> Mask:
        numbers = [_number(value) for value in self.values]
        if self.column in block.texts:
            text = block.texts[self.column]
            return np.array([self._holds_for(level) for level in text.levels.to_pylist()], bool)[text.codes]
        cells = block.columns(np.array([self.column]))[:, 0]
        if self.operator in _ORDERINGS:
            return np.asarray(_ORDERINGS[self.operator](np.where(holds(cells, numbers), numbers[0], cells), numbers[0]))
        return np.asarray(holds(cells, numbers) != (self.operator == "!="))

    def _holds_for(self, level: str) -> bool:
        if _ISO_DATE.match(level) and all(map(_ISO_DATE.fullmatch, self.values)):
            level = level[: len(self.values[0])]  # a day or a month is meant whole
        if self.operator not in _ORDERINGS:
            return (level in self.values) != (self.operator == "!=")
        compare, bound = _ORDERINGS[self.operator], self.values[0]
        if bound in self.order:
            return level in self.order and compare(self.order.index(level), self.order.index(bound))
        if not np.isnan(_number(bound)) and not np.isnan(_number(level)):
            return bool(compare(_number(level), _number(bound)))
        if level and any(map(_DAY_OR_MONTH_FIRST.match, (level, bound))):
            raise ReportgenError(
                f"--where cannot order {level!r} and {bound!r}. Write dates as 2024-01-31, in the file and the option."
            )
        return bool(level) and compare(level, bound)


@dataclass(frozen=True)
class Selection:
    conditions: list[Condition]
    unmatched: list[str] = field(default_factory=list)  # values of --where that no row has
    subtotals: list[int] = field(default_factory=list)  # row numbers
    kept: dict[int, str] | None = None  # row number -> label
    dropped: dict[int, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.conditions or self.subtotals or self.kept or self.dropped)

    def apply(self, block: Block) -> Block:
        if not self:
            return block
        keep = ~np.isin(block.numbers, [*self.dropped, *self.subtotals])
        if self.kept is not None:
            keep &= np.isin(block.numbers, list(self.kept))
        for condition in self.conditions:
            keep &= condition.holds(block)
        return block.keep(keep)


def select(table: Table, where: Iterable[str]) -> Selection:
    conditions = [_condition(text, table) for text in where]
    named = ((each.values, _levels(table, each.column)) for each in conditions if each.operator not in _ORDERINGS)
    absent = (value for values, levels in named if levels for value in values if value and value not in levels)
    return Selection(conditions, [value for value in absent if not _ISO_DATE.fullmatch(value)])


def names_a_column(condition: str, names: Collection[str]) -> bool:
    return any(condition[: match.start()].strip() in names for match in _OPERATOR.finditer(condition))


def _number(text: str) -> float:
    return read_cell(text, Spelling()).value


def _levels(table: Table, column: int) -> list[str] | None:
    levels = table.stats.texts[column].levels if column in table.stats.texts else None
    return None if levels is None else list(levels)


def _condition(text: str, table: Table) -> Condition:
    # A name may itself hold an operator, so take the first split that leaves a column on the left.
    splits = [
        (text[: match.start()].strip(), match[0], text[match.end() :].strip()) for match in _OPERATOR.finditer(text)
    ]
    if not splits:
        raise OptionError(f"--where {text!r} has no comparison. Write COLUMN=VALUE, or use !=, <, <=, > or >=.")
    name, sign, value = next((split for split in splits if split[0] in table.names), splits[0])
    if name not in table.names:
        raise ReportgenError(f"--where: there is no column {name!r}. {suggestion(name, table.names)}")
    column = table.names.index(name)
    values = [value]
    if value not in (_levels(table, column) or ()):
        listed = next(csv.reader([value.replace("\n", " ")], skipinitialspace=True), None) or [""]
        values = [each.strip().strip("'") for each in ([value.strip('"')] if sign in _ORDERINGS else listed)]
    if table.types.get(column) not in TEXT_TYPES and any(np.isnan(_number(each)) for each in values):
        raise ReportgenError(f"--where: {name!r} holds numbers, and {value!r} is not one.")
    return Condition(column, sign, values, table.orders.get(column, []))


def find_rows(table: Table, option: str, wanted: tuple[str, ...], labels: list[int]) -> dict[int, str]:
    """A label that matches exactly wins over a row number, and that over a glob."""
    numbers = {int(each) for each in wanted if each.isdecimal() and int(each) <= table.stats.rows}
    globs = {each: re.compile(fnmatch.translate(each)) for each in wanted if set(each) & set("*?[")}
    found = list(chain.from_iterable(table.each("Selecting", partial(_find, set(wanted), numbers, globs, labels))))
    rows: dict[int, str] = {}
    for each in wanted:
        matches = [pair for pair in found if pair[1] == each] or [pair for pair in found if str(pair[0]) == each]
        matches = matches or [pair for pair in found if each in globs and globs[each].match(pair[1])]
        if not matches:
            known = _levels(table, labels[0]) if len(labels) == 1 else None
            hint = suggestion(each, known) if known and not each.isdecimal() else ""
            raise ReportgenError(f"{option}: no row is {each!r}. {hint or f'Rows run from 1 to {table.stats.rows:,}.'}")
        rows |= dict(matches)
    return dict(sorted(rows.items()))


def _find(
    exact: set[str], numbers: set[int], globs: dict[str, re.Pattern[str]], labels: list[int], block: Block
) -> list[tuple[int, str]]:
    rows = zip(block.numbers.tolist(), block.labels(labels), strict=True)
    return [
        (row, name)
        for row, name in rows
        if name in exact or row in numbers or any(x.match(name) for x in globs.values())
    ]
