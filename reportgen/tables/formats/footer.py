"""The notes and totals that end a table."""

import re

import numpy as np

from reportgen.tables.draft import Request
from reportgen.tables.formats.layout import Layout, Row
from reportgen.tables.schema.cells import Spelling, kind_of, read_cell
from reportgen.tables.schema.totals import STATISTIC_NAME, TOTAL_NAME, sums_up

_NOTE = re.compile(
    r"#(?!\d)|[*†!]|[-=_]{3}|\[?end(?:\b|_)|//|```|©|\(?\d+ (?:rows?|records?)\b|"
    r"(?:sources?|notes?|quelle|n\.b|data from|generated|exported|printed|downloaded|last updated|copyright|end of)\b",
    re.IGNORECASE,
)
_EVIDENCE_COLUMNS = 20
_PROSE_WORDS = 5  # a row's label is seldom longer


def find_footer(tail: list[Row], layout: Layout, request: Request, whole: bool) -> list[tuple[str, Row]]:
    """`whole` says that `tail` is all of the table's rows."""
    spelling, by_name = Spelling(missing=frozenset(request.options.na)), request.may_skip("totals")
    footer: list[tuple[str, Row]] = []
    unsure: list[tuple[str, Row]] = []
    for at in reversed(range(len(tail))):
        row, filled = tail[at], tail[at].filled
        if not filled:
            # Where rows have labels, separators alone at the end are a spreadsheet's padding.
            padding = request.every_row and len(layout.numeric) < len(layout.columns)
            footer, unsure = [("blank", row)] * padding + unsure + footer, []
            continue
        numbers = sum(kind_of(row.cell(column), spelling) == "number" for column in layout.numeric)
        worded, short = kind_of(filled[0], spelling) == "text", len(row.cells) < layout.fields
        sparse = worded and (numbers == 0 or (len(filled) <= 2 and 2 * numbers < len(layout.numeric)))
        if request.every_row and not short:
            sparse &= len(filled) == 1 and (len(filled[0].split()) > 2 or bool(_NOTE.match(filled[0])))
        # "Average" in other rows too is a category, or a subtotal that is checked later.
        is_unique = by_name and worded and not any(other.filled[:1] == filled[:1] for other in tail[:at][-300:])
        named_total = is_unique and TOTAL_NAME.fullmatch(filled[0].strip())
        if named_total or (whole and numbers and at and _is_sum(tail[: at + 1], layout, spelling)):
            footer, unsure = [("totals", row), *unsure, *footer], []
        elif (sparse and _is_note(row, layout)) or (short and _NOTE.match(row.cell(0))):
            footer, unsure = [("note", row), *unsure, *footer], []
        elif sparse and len(filled) <= 2:
            unsure.insert(0, ("note", row))
        elif is_unique and STATISTIC_NAME.fullmatch(filled[0].strip()):
            unsure.insert(0, ("totals", row))
        else:
            break
    # Without numbers, only a short line can be told from a row.
    return footer if layout.numeric or all(len(row.cells) < layout.fields for _, row in footer) else []


def _is_note(row: Row, layout: Layout) -> bool:
    text, alone = row.filled[0].strip(), len(row.filled) == 1
    prose = len(text.split()) > _PROSE_WORDS or (alone and any(row.cell(column) for column in layout.numeric[:1]))
    return bool(_NOTE.match(text)) or prose or (len(row.cells) < layout.fields and alone and " " in text)


def _is_sum(rows: list[Row], layout: Layout, spelling: Spelling) -> bool:
    """Whether the last is the sum of the others."""
    columns = layout.numeric[:_EVIDENCE_COLUMNS]
    values = np.array([[read_cell(row.cell(column), spelling).value for column in columns] for row in rows])
    return sums_up(values[-1], values[:-1], named=False)
