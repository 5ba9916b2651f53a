"""Cells -> a block of numbers and text, with a note of every cell that was not a plain number."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.arrays import Floats, Mask
from reportgen.schema import Found
from reportgen.tables.draft import Cells, Plan
from reportgen.tables.schema.cells import PADDED, SUFFIXED, Cell, Spelling, read_cell
from reportgen.tables.storage.block import Block, Text, as_mask, as_numpy

EXAMPLES = 3
MARKS = (".", ",", "?.", "?,")


@dataclass(frozen=True)
class Oddities:
    # By kind and column. The kinds are "text", "suffixed", "padded", "censored", "currency $" and the like; "." or ","
    # for a cell that proves that decimal mark, and "?." or "?," for one that could be read either way.
    found: dict[tuple[str, int], Found] = field(default_factory=dict)
    missing_marks: frozenset[str] = frozenset()
    skipped_lines: int = 0
    spelled: bool = False  # some numbers were written in ways that other readers would not take
    encoding: str | None = None  # of some of the lines, if it was not UTF-8
    most: int | None = EXAMPLES

    def merge(self, later: "Oddities", offset: int) -> "Oddities":
        found = dict(self.found)
        for key, more in later.found.items():
            found[key] = found.get(key, Found(0, [])).merge(more, offset, self.most)
        codes, skipped = self.missing_marks | later.missing_marks, self.skipped_lines + later.skipped_lines
        spelled, encoding = self.spelled or later.spelled, self.encoding or later.encoding
        return Oddities(found, codes, skipped, spelled, encoding, self.most)

    def of_kind(self, kind: str) -> dict[int, Found]:
        return dict(sorted((column, found) for (its_kind, column), found in self.found.items() if its_kind == kind))


def to_block(cells: Cells, plan: Plan) -> tuple[Block, Oddities]:
    most = None if plan.keep_strays else EXAMPLES
    oddities = Oddities(skipped_lines=cells.skipped_lines, encoding=cells.encoding, most=most)
    values = cells.values
    if not np.array_equal(cells.parsed, plan.numeric):
        values = np.empty((len(cells.values), len(plan.numeric)), order="F")
        values[:, np.searchsorted(plan.numeric, cells.parsed)] = cells.values
        alike: dict[Spelling, list[int]] = {}
        for column in np.setdiff1d(plan.numeric, cells.parsed).tolist() if len(values) else []:
            spelling = plan.own.get(column, plan.spelling)
            alike.setdefault(replace(spelling, decimal=cells.decimal) if cells.decimal else spelling, []).append(column)
        # Columns that are spelled alike go through as one, so a wide table costs no more than a tall one.
        for spelling, columns in alike.items():
            strings = pa.concat_arrays([cells.strings[column] for column in columns])
            numbers, found = _read_strings(strings, columns, spelling, most, settled=bool(cells.decimal))
            values[:, np.searchsorted(plan.numeric, columns)] = numbers.reshape(len(columns), -1).T
            oddities = oddities.merge(found, 0)
    infinite = np.isinf(values)
    if infinite.any():
        values = np.where(infinite, np.nan, values)
        oddities = oddities.merge(Oddities(missing_marks=frozenset({"inf"})), 0)
    return Block(plan.numeric, values, {column: Text.of(cells.strings[column]) for column in plan.text}), oddities


def _read_strings(
    strings: pa.Array, columns: list[int], spelling: Spelling, most: int | None, settled: bool
) -> tuple[Floats, Oddities]:
    """If the decimal mark is `settled`, no evidence of it is gathered."""
    if strings.null_count:
        strings = strings.fill_null("")
    plain = pc.match_substring_regex(strings, r"^-?\d+([.,]\d+)?$")
    is_plain, numbers = as_mask(plain), np.empty(len(strings))
    numbers[is_plain], easy = _read_plain(strings.filter(plain), spelling.decimal)
    places = {kind: np.flatnonzero(is_plain)[mask] for kind, mask in easy.items()}

    hard, others = Text.of(strings.filter(pc.invert(plain))), np.flatnonzero(~is_plain)
    texts = hard.levels.to_pylist()
    meanings = [read_cell(text, spelling) for text in texts]
    numbers[others] = np.array([cell.value for cell in meanings])[hard.codes]
    kinds = [
        {cell.kind, cell.mark, cell.currency, _shape(text, cell)} for text, cell in zip(texts, meanings, strict=True)
    ]
    for kind in set().union(*kinds) - {"", "number", "missing"}:
        hits = others[np.array([kind in each for each in kinds])[hard.codes]]
        places[kind] = np.sort(np.append(places.get(kind, hits[:0]), hits))

    rows, found = len(strings) // len(columns), {}
    for kind, hits in places.items():
        owners, starts, counts = np.unique(hits // rows, return_index=True, return_counts=True)
        shown = most if kind in ("text", "censored") else int(kind[0] == "?")
        for owner, start, count in zip(owners.tolist(), starts.tolist(), counts.tolist(), strict=True):
            examples = [
                (hit % rows, strings[hit].as_py().strip()) for hit in hits[start : start + count][:shown].tolist()
            ]
            if not (settled and kind in MARKS):
                found[kind, columns[owner]] = Found(count, examples)
    marks = frozenset(text for text, cell in zip(texts, meanings, strict=True) if text and cell.kind == "missing")
    grouped = places[f"?{'.' if spelling.decimal == ',' else ','}"].size > 0
    return numbers, Oddities(found, marks, spelled=grouped or any(cell.kind == "number" for cell in meanings))


def _read_plain(strings: pa.Array, decimal: str) -> tuple[Floats, dict[str, Mask]]:
    """Cells of digits with at most one mark, which are too many to read one by one; and which are of each kind."""
    numbers = as_numpy(pc.replace_substring(strings, ",", "."), np.float64)
    unclear = as_mask(pc.match_substring_regex(strings, r"^-?[1-9]\d{0,2}[.,]\d{3}$"))
    kinds = {"padded": as_mask(pc.match_substring_regex(strings, r"^0\d+$"))}
    for mark in ".,":
        has_it = as_mask(pc.match_substring(strings, mark))
        kinds[mark], kinds[f"?{mark}"] = has_it & ~unclear, has_it & unclear
    return np.where(kinds["?." if decimal == "," else "?,"], (numbers * 1000).round(), numbers), kinds


def _shape(text: str, cell: Cell) -> str:
    if cell.kind == "text":
        return "suffixed" if SUFFIXED.fullmatch(text) else ""
    return "padded" if text.startswith(("0", "+")) and re.fullmatch(PADDED, text) else ""
