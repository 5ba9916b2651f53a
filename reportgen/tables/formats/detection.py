"""Tell a file's format from its first bytes, and open it. A new reader gets its lines here."""

import re
from dataclasses import replace
from pathlib import Path

from reportgen.errors import ReportgenError
from reportgen.tables.draft import Draft, Request, distinct_names
from reportgen.tables.formats.delimited import open_delimited
from reportgen.tables.formats.zipped import is_plain_zip, unzipped

_SIGNATURES = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "Parquet": rb"PAR1[\x00-\x1f]",
    "Feather": rb"ARROW1\x00",
    "Stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01",
    "SPSS": rb"\$FL[23]",
    "SAS": rb"\x00{12}\xc2\xea\x81\x60",
    "SAS transport": rb"HEADER RECORD\*{7}LIB",
}
_NOT_TABLES = {
    "a PDF": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a web page or XML": rb"(?i:\s*<(?:!doctype|html|\?xml|table\b))",
    "a compressed archive": rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd|Rar!",
    "an SQLite database": rb"SQLite format 3",
    "R's own format": rb"RD[XA]\d\n|X\n\x00\x00\x00",
}
_JSON = re.compile(rb'\s*(?:(?://|#|```)[^\n]*\n\s*)*(?:\{\s*["}]|\[\s*(?:[\[{\]]|$))')


def open_file(path: Path, request: Request) -> Draft:
    with path.open("rb") as file:
        start = file.read(4096)
    for what, signature in _NOT_TABLES.items():
        if re.match(signature, start):
            raise ReportgenError(f"This is {what}, not a table. Export the table as CSV or xlsx.")
    name = next((name for name, signature in _SIGNATURES.items() if re.match(signature, start)), None)
    if name == "workbook" and (unpacked := unzipped(path, request)):
        member, path, request = unpacked
        if is_plain_zip(path):
            raise ReportgenError(f"The zip holds another zip, {member!r}. Unpack it first.")
        draft = open_file(path, request)
        return replace(draft, reading=replace(draft.reading, member=member))
    if name == "workbook":
        from reportgen.tables.formats.workbook import open_workbook

        return open_workbook(path, request)
    if name in ("Parquet", "Feather"):
        from reportgen.tables.formats.arrow import open_arrow

        return open_arrow(path, name)
    if name is not None:
        from reportgen.tables.formats.statistical import open_statistical

        return open_statistical(path, name, request)
    if _JSON.match(start.lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\0", b"")):
        from reportgen.tables.formats.json_text import open_json

        return open_json(path, request)
    return open_delimited(path, request)


def with_names(draft: Draft, given: tuple[str, ...] | None) -> Draft:
    if not given:
        return draft
    if len(given) != len(draft.names):
        raise ReportgenError(f"--names gives {len(given)} names for {len(draft.names)} columns. Give one for each.")
    names, renamed = distinct_names(given)
    return replace(draft, names=names, reading=replace(draft.reading, renamed=renamed))
