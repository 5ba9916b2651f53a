"""How the file was read, in sentences."""

from collections.abc import Iterator
from pathlib import Path

from reportgen.findings.naming import brief
from reportgen.results import Changes, Results
from reportgen.schema import Reading
from reportgen.wording import agree, counted, listed

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces", "  ": "spaces"}
_ENCODINGS = {"cp1252": "Windows-1252", "iso8859-1": "Latin-1"}
SKIPPED = {
    "title": "above the table",
    "units": "of units",
    "subheader": "of years or codes under the header",
    "heading": "of headings among the rows",
    "header": "repeating the header",
    "note": "of notes",
    "totals": "of totals",
}
_MINOR = ("title", "header", "note")


def reading(results: Results) -> list[str]:
    """How the file was read."""
    how = results.schema.reading
    if how.format == "text":
        encoding = _ENCODINGS.get(how.encoding or "", (how.encoding or "").upper())
        mark = "comma" if how.decimal == "," else "point"
        delimiter = _DELIMITERS.get(how.delimiter or "", f"“{how.delimiter}”")
        said = [f"Read as {encoding} text with {delimiter} between cells and a decimal {mark}."]
    elif how.sheet is not None:
        others = listed((f"“{brief(name)}”" for name in how.other_sheets), 12)
        said = [f"Read from sheet “{brief(how.sheet)}”" + (f"; the workbook also has {others}." if others else ".")]
    else:
        said = [f"Read as {'a ' * (how.format == 'DataFrame')}{how.format}."]
    if how.header is False:
        said.append("It has no header, so the first line is data.")
    if how.member:
        said.append(f"The table is {brief(how.member)}, from the zip.")
    said += [sentence for kind in SKIPPED if kind not in _MINOR for sentence in _skipped(how, kind)]
    said += tidying(how)
    if how.transposed:
        said.append("The table was turned, so that its columns became rows.")
    if key := results[Changes].joined_on:
        said.append(f"Joined {Path(results.options.metadata or '').name} on its column {brief(key)}.")
    return said


def _skipped(how: Reading, kind: str) -> Iterator[str]:
    if lines := [each.line for each in how.skipped if each.kind == kind]:
        where = f" ({agree(len(lines), 'line', 'lines')} {listed(map(str, lines), 4)})" if all(lines) else ""
        yield f"Skipped {counted(len(lines), 'line')} {SKIPPED[kind]}{where}."


def tidying(how: Reading) -> Iterator[str]:
    """What is too plain for the summary. The terminal and the Data section have it."""
    for kind in _MINOR:
        yield from _skipped(how, kind)
    if how.blank_lines:
        yield f"Skipped {counted(how.blank_lines, 'blank or comment line')} among the rows."
    if how.filled_down:
        yield f"Filled {counted(how.filled_down, 'cell')} from the merged cell above."
    if how.missing_codes:
        yield f"Read {listed((f'“{code}”' for code in how.missing_codes), 12)} as missing."
    if how.renamed:
        changes = (f"{brief(old) or 'a blank name'} to {brief(new)}" for old, new in how.renamed[:9])
        yield f"Renamed {listed(changes, 8, len(how.renamed))}."
    if how.not_samples:
        yield f"Left out the columns that hold no sample: {listed(map(brief, how.not_samples))}."
