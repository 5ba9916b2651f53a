"""Sizes past which input is refused. docs/input.md lists them."""

from reportgen.errors import ReportgenError

COLUMNS = 250_000
CELL_CHARACTERS = 100_000
LINE_BYTES = 32 << 20
WORKBOOK_BYTES = 1 << 30
WORKBOOK_CELLS = 100_000_000
JSON_BYTES = 1 << 30
UNZIPPED_BYTES = 16 << 30
CELLS_IN_MEMORY = 250_000_000  # for --transpose, --metadata and long tables
SPARSE_CELLS = 5_000_000  # in a sheet or JSON that is nearly all empty


def check_columns(count: int) -> None:
    if count > COLUMNS:
        raise ReportgenError(f"It has {count:,} columns, and the limit is {COLUMNS:,}. Save fewer columns.")


def long_cell(place: str) -> ReportgenError:
    return ReportgenError(
        f"{place} has a cell longer than the limit of {CELL_CHARACTERS:,} characters. "
        "Shorten it, or look there for a quote that is never closed."
    )
