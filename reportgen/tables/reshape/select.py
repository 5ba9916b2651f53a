"""Pick rows with --where and --drop-row. Conditions are parsed, never evaluated."""

import csv
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from reportgen.arrays import Mask
from reportgen.errors import OptionError, ReportgenError
from reportgen.options import Options
from reportgen.tables.schema.cells import Spelling, read_cell
from reportgen.tables.schema.totals import subtotal_rows
from reportgen.tables.storage.block import Block
from reportgen.tables.table import Table
from reportgen.wording import suggestion

_OPERATOR = re.compile(r"!=|<=|>=|==|[=<>]")
_DAY_OR_MONTH_FIRST = re.compile(r"\d{1,2}[-/. ](?:\d{1,2}|[A-Za-z]{3,9})[-/. ]\d{2,4}\b")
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
            return np.asarray(_ORDERINGS[self.operator](cells, numbers[0]))
        return np.isin(cells, numbers, invert=self.operator == "!=")

    def _holds_for(self, level: str) -> bool:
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
    dropped: dict[int, str]  # row number -> label
    unmatched: list[str]  # values of --where that no row has
    subtotals: list[int]  # row numbers

    def __bool__(self) -> bool:
        return bool(self.conditions or self.dropped or self.subtotals)

    def apply(self, block: Block) -> Block:
        if not self:
            return block
        keep = ~np.isin(block.numbers, [*self.dropped, *self.subtotals])
        for condition in self.conditions:
            keep &= condition.holds(block)
        return block.keep(keep)


def select(table: Table, options: Options, totals: list[int] | None) -> Selection:
    """All but --drop-row, which needs the label."""
    conditions = [_condition(text, table) for text in options.where]
    named = ((each.values, _levels(table, each.column)) for each in conditions if each.operator not in _ORDERINGS)
    unmatched = [value for values, levels in named if levels for value in values if value and value not in levels]
    return Selection(conditions, {}, unmatched, subtotal_rows(table) if totals is None else totals)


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
    if column not in table.why_text and any(np.isnan(_number(each)) for each in values):
        raise ReportgenError(f"--where: {name!r} holds numbers, and {value!r} is not one.")
    return Condition(column, sign, values, table.orders.get(column, []))


def rows_to_drop(table: Table, wanted: tuple[str, ...], label: int | None) -> dict[int, str]:
    """A label that matches wins over a row number."""
    numbers = [int(each) for each in wanted if each.isdecimal() and int(each) <= table.stats.rows]
    found = [pair for pairs in table.each("Selecting", partial(_find, wanted, numbers, label)) for pair in pairs]
    dropped: dict[int, str] = {}
    for each in wanted:
        matches = [pair for pair in found if pair[1] == each] or [pair for pair in found if str(pair[0]) == each]
        if not matches:
            labels = None if label is None else _levels(table, label)
            hint = suggestion(each, labels) if labels and not each.isdecimal() else ""
            raise ReportgenError(
                f"--drop-row: no row is {each!r}. {hint or f'Rows run from 1 to {table.stats.rows:,}.'}"
            )
        dropped |= dict(matches)
    return dict(sorted(dropped.items()))


def _find(labels: tuple[str, ...], numbers: list[int], label: int | None, block: Block) -> list[tuple[int, str]]:
    names = [""] * len(block) if label is None else block.text(label).all()
    return [
        (row, name) for row, name in zip(block.numbers.tolist(), names, strict=True) if name in labels or row in numbers
    ]
