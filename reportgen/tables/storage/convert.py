"""Cells -> a block of numbers and text, with a note of every cell that was not a plain number."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrays import Floats, Ints
from reportgen.schema import Found
from reportgen.tables.draft import Cells, Plan
from reportgen.tables.schema.cells import Spelling, read_cell
from reportgen.tables.storage.block import Block, Text, as_mask, as_numpy

EXAMPLES = 3


@dataclass(frozen=True)
class Oddities:
    # By kind and column. The kinds are "text", "censored", "currency $" and the like, and "?," or "?." for an
    # unclear decimal mark.
    found: dict[tuple[str, int], Found] = field(default_factory=dict)
    marks: Counter[str] = field(default_factory=Counter)
    missing_marks: frozenset[str] = frozenset()
    skipped_lines: int = 0
    spelled: bool = False  # some numbers were written in ways that other readers would not take
    most: int | None = EXAMPLES

    def merge(self, later: "Oddities", offset: int) -> "Oddities":
        found = dict(self.found)
        for key, more in later.found.items():
            found[key] = found.get(key, Found(0, [])).merge(more, offset, self.most)
        codes, skipped = self.missing_marks | later.missing_marks, self.skipped_lines + later.skipped_lines
        return Oddities(found, self.marks + later.marks, codes, skipped, self.spelled or later.spelled, self.most)

    def of_kind(self, kind: str) -> dict[int, Found]:
        return {column: found for (its_kind, column), found in sorted(self.found.items()) if its_kind == kind}


def to_block(cells: Cells, plan: Plan) -> tuple[Block, Oddities]:
    most = None if plan.keep_strays else EXAMPLES
    oddities = Oddities(skipped_lines=cells.skipped_lines, most=most)
    values = cells.values
    if not np.array_equal(cells.parsed, plan.numeric):
        values = np.empty((len(cells.values), len(plan.numeric)), order="F")
        values[:, np.searchsorted(plan.numeric, cells.parsed)] = cells.values
        spelled = np.setdiff1d(plan.numeric, cells.parsed)
        if len(spelled) and len(values):
            # All such columns go through as one, so a wide table costs no more than a tall one.
            strings = pa.concat_arrays([cells.strings[column] for column in spelled.tolist()])
            numbers, found = _read_strings(strings, spelled, plan.spelling, most)
            values[:, np.searchsorted(plan.numeric, spelled)] = numbers.reshape(len(spelled), -1).T
            oddities = oddities.merge(found, 0)
    infinite = np.isinf(values)
    if infinite.any():
        values = np.where(infinite, np.nan, values)
        oddities = oddities.merge(Oddities(missing_marks=frozenset({"inf"})), 0)
    return Block(plan.numeric, values, {column: Text.of(cells.strings[column]) for column in plan.text}), oddities


def _read_strings(strings: pa.Array, columns: Ints, spelling: Spelling, most: int | None) -> tuple[Floats, Oddities]:
    if strings.null_count:
        strings = strings.fill_null("")
    decimals = "" if spelling.careful else rf"(\{spelling.decimal}\d+)?([eE][-+]?\d+)?"
    plain = pc.match_substring_regex(strings, rf"^-?\d+{decimals}$")
    is_plain = as_mask(plain)
    easy = strings.filter(plain)
    numbers = np.empty(len(strings))
    numbers[is_plain] = as_numpy(pc.replace_substring(easy, ",", ".") if spelling.decimal == "," else easy, np.float64)

    hard = Text.of(strings.filter(pc.invert(plain)))
    texts = hard.levels.to_pylist()
    meanings = [read_cell(text, spelling) for text in texts]
    places = np.flatnonzero(~is_plain)
    numbers[places] = np.array([cell.value for cell in meanings])[hard.codes]

    rows = len(strings) // len(columns)
    found = {}
    for kind in ("text", "censored", "?,", "?.", *sorted({cell.currency for cell in meanings} - {""})):
        hits = np.flatnonzero(
            np.array([kind in (cell.kind, cell.mark, cell.currency) for cell in meanings], bool)[hard.codes]
        )
        owners, starts, counts = np.unique(places[hits] // rows, return_index=True, return_counts=True)
        for owner, start, count in zip(owners.tolist(), starts.tolist(), counts.tolist(), strict=True):
            examples = [(int(places[hit] % rows), texts[hard.codes[hit]]) for hit in hits[start : start + count][:most]]
            found[kind, int(columns[owner])] = Found(count, examples)
    marks = Counter(cell.mark for cell in meanings if cell.mark)
    codes = frozenset(text for text, cell in zip(texts, meanings, strict=True) if text and cell.kind == "missing")
    return numbers, Oddities(found, marks, codes, spelled=any(cell.kind == "number" for cell in meanings))
