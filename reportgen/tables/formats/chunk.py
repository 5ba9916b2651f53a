"""Parse a run of lines with Arrow's fast reader, and go line by line only where it balks."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from reportgen.arrays import Floats, Ints
from reportgen.errors import ReportgenError
from reportgen.tables import limits
from reportgen.tables.draft import Cells, Plan
from reportgen.tables.formats.dialect import encoding_of, plain_delimiters, separator, split_rows
from reportgen.tables.schema.cells import PADDED
from reportgen.tables.storage.block import as_numpy
from reportgen.wording import counted

_CACHED_BYTES, _NARROW = 1 << 20, 250
_PROBED_ROWS = 8
LINE_END = re.compile(rb"\r\n|\r|\n")


class BadQuoteError(ReportgenError):
    """A fault in the file, unless the chunk was cut inside a quoted cell."""


def matrix_of(table: pa.Table) -> Floats:
    """A table of numbers as one matrix, with NaN for nulls."""
    if not table.num_columns or not table.num_rows:
        return np.empty((table.num_rows, table.num_columns))
    tensors = [np.asarray(batch.to_tensor(null_to_nan=True, row_major=False)) for batch in table.to_batches()]
    return np.asarray(tensors[0] if len(tensors) == 1 else np.concatenate(tensors), np.float64)


@dataclass(frozen=True)
class Chunk:
    path: Path
    delimiter: str
    fields: int
    columns: range
    padded_quotes: bool  # a space before an opening quote, which Arrow takes for text
    start: int
    stop: int
    skip: frozenset[int] = frozenset()  # its lines that are no rows, from 0
    alone: bool = True  # no other table stands beside it

    def read(self, plan: Plan) -> Iterator[Cells]:
        with self.path.open("rb") as file:
            file.seek(self.start)
            raw = file.read(self.stop - self.start)
        cells, encoding = None, encoding_of(raw) if not raw.isascii() else "utf_8"
        if encoding != "utf_8":
            raw = raw.decode(encoding).encode()
        if self.alone and not self.padded_quotes and not self.skip:
            spaced = separator(self.delimiter) != self.delimiter
            cells = self._parse(plain_delimiters(raw.decode(), self.delimiter).encode() if spaced else raw, plan, None)
        if cells is None:
            tidy, skipped = self._tidy(raw.decode(), plan.keep_blank)
            cells = self._parse(tidy, plan, skipped)
        if cells is None:
            raise ReportgenError(f"The lines from {self._line(0):,} on cannot be read as a table. Check --delimiter.")
        yield cells if encoding == "utf_8" else replace(cells, encoding=encoding)

    def _parse(self, raw: bytes, plan: Plan, skipped: int | None) -> Cells | None:
        """The cells, or None if the lines must be tidied first. `skipped` is None until they have been."""
        none = np.empty(0, np.int64)
        # The last cell could hide an unclosed quote only if a line break follows it.
        raw = raw if raw.endswith((b"\n", b"\r")) else raw + b"\n"
        # Blocks that fit the processor's cache parse faster, but only a single one lets quoted line breaks through.
        block = _CACHED_BYTES if skipped is None and self.fields <= _NARROW else len(raw) + 1
        attempts = [none, np.setdiff1d(plan.numeric, list(plan.own)) if plan.own else plan.numeric]
        padding_unseen = True
        while attempts:
            parsed = attempts.pop()
            try:
                table = self._arrow(raw, plan, parsed, block)
            except pa.ArrowInvalid as error:
                if "conversion error" in str(error):
                    continue
                return None
            values = matrix_of(table.select(range(len(parsed)))).reshape(table.num_rows, len(parsed))
            whole = ~(values[:_PROBED_ROWS] % 1 > 0).any(axis=0)
            if padding_unseen and whole.any() and self._has_padding(raw):
                # Arrow reads 007 as 7, so the columns that could hold it go through as text.
                attempts, padding_unseen = [parsed[~whole]], False
                continue
            strings = {
                int(name) - self.columns.start: table[name].combine_chunks()
                for name in table.schema.names[len(parsed) :]
            }
            if skipped is None and self._is_suspect(values, strings):
                return None
            return Cells(parsed, values, strings, skipped or 0)
        return None

    def _has_padding(self, raw: bytes) -> bool:
        edge = rf'[\x{ord(separator(self.delimiter)):02x}"\r\n]'
        buffers = [None, pa.py_buffer(np.array([0, len(raw)], np.int64)), pa.py_buffer(raw)]
        text = pa.Array.from_buffers(pa.large_binary(), 1, buffers)
        return bool(pc.match_substring_regex(text, f"(?:^|{edge})(?:{PADDED}){edge}")[0].as_py())

    def _arrow(self, raw: bytes, plan: Plan, parsed: Ints, block: int) -> pa.Table:
        first = self.columns.start
        spelled = np.setdiff1d(plan.numeric, parsed).tolist()
        margins = [*range(-first, 0), *range(len(self.columns), self.fields - first)]
        # Whole numbers tell nothing of the decimal mark, so they can be parsed fast even while that is in doubt.
        types = dict.fromkeys(map(str, (parsed + first).tolist()), pa.int64() if plan.careful else pa.float64())
        types |= {str(column + first): pa.string() for column in [*spelled, *plan.text, *margins]}
        names = list(map(str, range(self.fields)))
        return pyarrow.csv.read_csv(
            pa.py_buffer(raw),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=block),
            pyarrow.csv.ParseOptions(delimiter=separator(self.delimiter)),
            pyarrow.csv.ConvertOptions(
                column_types=types,
                include_columns=list(types),
                null_values=["", *plan.seen_missing],
                decimal_point=plan.spelling.decimal,
                check_utf8=False,
            ),
        )

    def _is_suspect(self, values: Floats, strings: dict[int, pa.Array]) -> bool:
        """Whether there are signs of a runaway quote, a blank or comment row, or cells outside the table."""
        blank = np.asarray(np.isnan(values[:, :1]).all(axis=1))
        blank[blank] = np.isnan(values[blank]).all(axis=1)
        if not strings:
            return bool(blank.any())
        cells = pa.concat_arrays(list(strings.values()))
        lengths = as_numpy(pc.utf8_length(pc.utf8_trim_whitespace(cells)), np.int64).reshape(len(strings), -1)
        outside = [not 0 <= column < len(self.columns) for column in strings]
        return bool(
            (blank & ((lengths > 0).sum(axis=0) <= 1)).any()
            or lengths[outside].any()
            or lengths.max(initial=0) > limits.CELL_CHARACTERS
            or pc.any(pc.match_substring_regex(cells, r"[\r\n]")).as_py()
        )

    def _tidy(self, text: str, keep_blank: bool) -> tuple[bytes, int]:
        """The same rows as regular CSV, and how many blank and comment lines that left out."""
        tidy = io.StringIO()
        writer = csv.writer(tidy, delimiter=separator(self.delimiter))
        skipped = line = 0
        try:
            for row in split_rows(text, self.delimiter, strict=self._has_open_quote(text)):
                line, inside = row.end, row.cells[self.columns.start : self.columns.stop]
                filled = row.filled if self.alone else [cell for cell in inside if cell.strip()]
                if row.line in self.skip:
                    continue
                short = len(row.cells) < self.columns.stop
                comment = row.cell(0).startswith("#") and (short or (len(filled) == 1 and " " in filled[0]))
                if comment or (not filled and (short or not keep_blank)):
                    skipped += 1
                elif short or sum(bool(cell.strip()) for cell in inside) < len(filled):
                    raise ReportgenError(
                        f"Line {self._line(row.line):,} has {counted(len(row.cells), 'cell')}, "
                        f"but the table has {counted(len(self.columns), 'column')}.\n"
                        "Mend or remove that line, and quote any cell that holds the separator. "
                        "If the table was misread, set --delimiter or --skip-rows."
                    )
                elif max(map(len, row.cells)) > limits.CELL_CHARACTERS:
                    raise limits.long_cell(f"Line {self._line(row.line):,}")
                else:
                    writer.writerow((row.cells + [""] * self.fields)[: self.fields])
        except csv.Error as error:
            if "field limit" in str(error):
                raise limits.long_cell(f"Line {self._line(line):,}") from None
            raise BadQuoteError(
                f"Line {self._line(line):,} opens a quote that is not closed where its cell ends. "
                'Close it, or write a quote inside a cell as "".'
            ) from None
        return tidy.getvalue().encode(), skipped

    @staticmethod
    def _has_open_quote(text: str) -> bool:
        # A stray quote does harm only by running over a line's end.
        return any(line.count('"') % 2 for line in text.splitlines())

    def _line(self, lines_into_chunk: int) -> int:
        before = 0
        with self.path.open("rb") as file:
            while piece := file.read(min(1 << 24, self.start - file.tell())):
                before += piece.count(b"\n") or piece.count(b"\r")
        return before + lines_into_chunk + 1
