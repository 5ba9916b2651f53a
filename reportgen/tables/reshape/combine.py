"""Several files as the parts of one table."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from reportgen.arrays import Ints
from reportgen.errors import ReportgenError, blaming
from reportgen.tables.draft import Cells, Draft, Piece, Plan, Request
from reportgen.tables.loading import load
from reportgen.tables.names import Names
from reportgen.tables.schema.cells import Spelling, read_cell
from reportgen.tables.schema.column_types import chosen_types
from reportgen.tables.schema.decimals import proven
from reportgen.tables.storage.store import Store
from reportgen.wording import listed


@dataclass(frozen=True)
class Adapted:
    """A piece of a file that has the table's columns in another order, or its own decimal mark."""

    piece: Piece
    place: Ints  # the file's column for each of the table's
    decimal: str | None

    def read(self, plan: Plan) -> Iterator[Cells]:
        back, place = np.argsort(self.place), self.place.tolist()
        own = replace(plan, numeric=np.sort(self.place[plan.numeric]), text=[place[column] for column in plan.text])
        own = replace(own, own={place[column]: each for column, each in plan.own.items()})
        if self.decimal:
            own = replace(own, spelling=replace(plan.spelling, decimal=self.decimal), careful=False)
        for cells in self.piece.read(own):
            strings = {int(back[column]): array for column, array in cells.strings.items()}
            yield replace(cells, parsed=back[cells.parsed], strings=strings, decimal=self.decimal)


def combined(drafts: Sequence[Draft], paths: list[Path], request: Request, store: Store) -> Draft:
    first, places = drafts[0], []
    if len(drafts) == 1:
        return first
    for draft, path in zip(drafts, paths, strict=True):
        with blaming([path]):
            if differing := sorted(set(draft.names) ^ set(first.names)):
                raise ReportgenError(
                    f"Its columns are not those of {paths[0]}: only one has {listed(map(repr, differing))}. "
                    "Files to --combine need the same columns."
                )
        places.append(Names(draft.names).places(first.names))
    marks = _own_decimals(drafts, paths, request, store)

    def pieces(each_files: Iterable[Sequence[Piece]]) -> list[Piece]:
        return [
            piece if draft.names == first.names and not mark else Adapted(piece, place, mark)
            for draft, place, mark, own in zip(drafts, places, marks, each_files, strict=True)
            for piece in own
        ]

    def stated(by_column: Callable[[Draft], dict[int, list[Any]]]) -> dict[int, list[Any]]:
        found: dict[int, list[Any]] = {}
        for draft in drafts:
            for column, each in by_column(draft).items():
                ours = found.setdefault(first.names.index(draft.names[column]), [])
                ours += [item for item in each if item not in ours]
        return found

    typed = set.intersection(*({draft.names[column] for column in draft.typed_numbers} for draft in drafts))
    return replace(
        first,
        parts=pieces(draft.parts for draft in drafts),
        sample=lambda j: [
            cell for draft, at in zip(drafts[:20], places, strict=False) for cell in draft.sample(int(at[j]))
        ],
        reading=replace(first.reading, skipped=[each for draft in drafts for each in draft.reading.skipped]),
        typed_numbers=frozenset(Names(first.names).exact(typed)),
        orders=stated(lambda draft: draft.orders),
        missing_codes=stated(lambda draft: draft.missing_codes),
        recut=lambda: pieces(draft.recut() if draft.recut else draft.parts for draft in drafts),
    )


def _own_decimals(drafts: Sequence[Draft], paths: list[Path], request: Request, store: Store) -> list[str | None]:
    """One file's commas are not settled by another's dots. None for all, if the files do not differ in that."""
    seen = [_marks_in(draft) for draft in drafts]
    if len({frozenset(mark[-1] for mark in each) for each in seen} - {frozenset()}) <= 1:
        return [None] * len(drafts)
    marks: list[str | None] = []
    for draft, path, each in zip(drafts, paths, seen, strict=True):
        with blaming([path]):
            marks.append(proven(each) or load(draft, request, store, chosen_types(draft, request)).decimal)
    return marks


def _marks_in(draft: Draft) -> Counter[str]:
    columns = range(min(len(draft.names), 50) if draft.reading.format == "text" else 0)
    return Counter(
        mark for j in columns for cell in draft.sample(j)[:100] if (mark := read_cell(cell, Spelling()).mark)
    )
