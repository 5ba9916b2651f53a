"""Whether 1.234 and 1,234 have decimals or thousands. A column's own cells decide, and then the file's."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from reportgen.arrays import Ints
from reportgen.errors import ReportgenError
from reportgen.tables.draft import Draft
from reportgen.tables.schema.column_stats import ColumnStats
from reportgen.tables.storage.convert import MARKS

# A mark that only this share of a column's cells uses is a slip, and does not unsettle the column's own.
_SLIP = 0.05


def proven(marks: Mapping[str, int]) -> str | None:
    """The decimal mark that these counts of `Cell.mark` prove, if they do."""
    dots, commas = marks.get(".", 0), marks.get(",", 0)
    if not max(dots, commas) or min(dots, commas) > _SLIP * max(dots, commas):
        return None
    return "," if commas > dots else "."


def in_doubt(stats: ColumnStats, assumed: str, was_proven: bool) -> bool:
    """Whether a fast parse, which takes one mark for granted, met cells that tell against it."""
    other = "," if assumed == "." else "."
    return any(kind == other or (kind == f"?{other}" and not was_proven) for kind, _ in stats.oddities.found)


def settle(stats: ColumnStats, numeric: Ints, draft: Draft, before: str | None) -> tuple[str, dict[int, str]]:
    """The file's mark, and those of the columns that have the other. `before` is the mark of an earlier file."""
    found, marks = stats.oddities.found, dict[int, Counter[str]]()
    for (kind, column), each in found.items():
        if kind in MARKS:
            marks.setdefault(column, Counter())[kind] = each.count
    own = {column: mark for column, counts in marks.items() if (mark := proven(counts))}
    shared = set(own.values())
    # 588 beside 41.099 is no way to write decimals, but a comma-separated file has no other way.
    bare = (stats.count[np.searchsorted(numeric, j)] > each["?."] for j, each in marks.items() if set(each) == {"?."})
    delimiter = draft.reading.delimiter
    dots_may_group = delimiter == ";" or before == "," or (delimiter not in (",", None) and any(bare))
    settled = {}
    for column, counts in sorted(marks.items()):
        for written in (mark for mark in ".," if counts[f"?{mark}"]):
            if len(shared) == 1 or own.get(column) == written:
                settled[column] = own.get(column) or next(iter(shared))
            elif written == "." and not dots_may_group:
                settled[column] = "."
            elif before:
                settled[column] = before
            else:
                row, text = found[f"?{written}", column].examples[0]
                raise _unsettled(text, draft.names[column], row + 1)
    commonest = Counter([*own.values(), *settled.values()]).most_common(1)
    decimal = commonest[0][0] if commonest else before or "."
    return decimal, {column: mark for column, mark in (own | settled).items() if mark != decimal}


def _unsettled(text: str, column: str, row: int) -> ReportgenError:
    mark, other = (",", ".") if "," in text else (".", ",")
    return ReportgenError(
        f"{text!r} in column {column!r}, data row {row:,}, could have decimals or thousands, "
        f"and the rest of the file does not settle it.\n"
        f"Use --decimal '{mark}' if '{mark}' starts the decimals, or --decimal '{other}' if it separates thousands."
    )
