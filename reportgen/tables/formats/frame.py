"""Open a pandas DataFrame."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen.schema import DATE, IDENTIFIER, TEXT, Reading
from reportgen.tables.draft import Cells, Draft, Plan, distinct_names
from reportgen.tables.schema.cells import Spelling
from reportgen.tables.storage.block import number_text, strings_of

if TYPE_CHECKING:
    import pandas as pd

from reportgen.tables.formats.arrow import SAMPLE_ROWS, block_rows


@dataclass(frozen=True)
class FramePart:
    frame: "pd.DataFrame"
    numbers: frozenset[int]

    def read(self, plan: Plan) -> Iterator[Cells]:
        parsed = [column for column in plan.numeric.tolist() if column in self.numbers]
        # One call for all the numbers: a call for each column is what makes wide frames slow.
        values = self.frame.iloc[:, parsed].to_numpy(np.float64, na_value=np.nan)
        spelled = [*set(plan.numeric.tolist()).difference(parsed), *plan.text]
        strings = {column: strings_of(_series_text(self.frame.iloc[:, column])) for column in spelled}
        yield Cells(np.array(parsed, np.int64), values, strings)


def _series_text(series: "pd.Series[Any]") -> list[str]:
    cells = (series.astype(str) if series.dtype.kind == "M" else series).tolist()
    return [
        "" if gap else number_text(cell) if isinstance(cell, float) else str(cell)
        for cell, gap in zip(cells, series.isna().tolist(), strict=True)
    ]


def open_frame(frame: "pd.DataFrame") -> Draft:
    import pandas as pd

    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    declared = {}
    # An index of plain integers is only pandas' own numbering, perhaps filtered.
    if frame.index.name is not None or frame.index.dtype.kind not in "iu":
        names = ["" if name is None else str(name) for name in frame.index.names] + names
        levels = frame.index.set_names([None] * frame.index.nlevels).to_frame(index=False)
        frame = pd.concat([levels, frame.reset_index(drop=True)], axis=1)
        declared = {column: IDENTIFIER for column, kind in enumerate(levels.dtypes) if kind.kind in "iuf"}
    if durations := [column for column, kind in enumerate(frame.dtypes) if kind.kind == "m"]:
        frame = frame.copy(deep=False)
        for column in durations:
            frame.isetitem(column, frame.iloc[:, column].dt.total_seconds().to_numpy(np.float64, na_value=np.nan))
    types = frame.dtypes.tolist()
    declared |= {column: DATE for column, kind in enumerate(types) if isinstance(kind, pd.PeriodDtype)}
    numbers = frozenset(column for column, kind in enumerate(types) if kind.kind in "iuf")
    categories = frozenset(column for column, kind in enumerate(types) if isinstance(kind, pd.CategoricalDtype))
    declared |= dict.fromkeys(categories, TEXT)
    step = block_rows(len(names))
    parts = [FramePart(frame.iloc[start : start + step], numbers) for start in range(0, max(len(frame), 1), step)]
    orders = {j: _series_text(types[j].categories.to_series()) for j in categories if types[j].ordered}
    (names, renamed), head = distinct_names(names), frame.iloc[:SAMPLE_ROWS]
    reading = Reading("DataFrame", renamed=renamed)
    return Draft(names, parts, lambda column: _series_text(head.iloc[:, column]), reading, numbers, declared, orders)


def frame_hash(draft: Draft) -> str:
    """A hash of an opened DataFrame's names and values, as it has no bytes of its own."""
    text = [column for column in range(len(draft.names)) if column not in draft.typed_numbers]
    plan = Plan(np.array(sorted(draft.typed_numbers), np.int64), text, Spelling())
    digest = hashlib.sha256(repr(draft.names).encode())
    for part in draft.parts:
        for cells in part.read(plan):
            digest.update(cells.values.tobytes("F"))
            digest.update(repr([cells.strings[column].to_pylist() for column in text]).encode())
    return digest.hexdigest()
