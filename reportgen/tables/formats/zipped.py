"""Take the one table out of a zip."""

import re
import zipfile
import zlib
from pathlib import Path

from reportgen.errors import ReportgenError
from reportgen.tables import limits
from reportgen.tables.draft import Request
from reportgen.tables.formats.sections import table_number
from reportgen.wording import listed

_OF_A_WORKBOOK = {"[Content_Types].xml", "mimetype", "xl/workbook.xml"}
# What portals and file managers pack beside the data.
_BESIDE = re.compile(
    r"(?i)__MACOSX/.*|(?:.*/)?(?:\..*|.*(?:read_?me|licen[cs]e|metadata|codebook|dictionary).*|"
    r".*\.(?:pdf|html?|xml|md|docx?|png|jpg|names|ini|db))"
)


def is_plain_zip(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return _OF_A_WORKBOOK.isdisjoint(archive.namelist())
    except zipfile.BadZipFile:
        return False


def unzipped(path: Path, request: Request) -> tuple[str, Path, Request] | None:
    """Its name, a copy of it, and what is left of the request. None for a workbook."""
    with path.open("rb") as file:
        if file.read(2) != b"PK" or not is_plain_zip(path):
            return None
    with zipfile.ZipFile(path) as archive:
        files = [each.filename for each in archive.infolist() if not each.is_dir()]
        tables = [name for name in files if not _BESIDE.fullmatch(name)] or files
        if len(tables) > 1 and (wanted := request.options.table):
            tables, request = [tables[table_number(wanted, len(tables))]], request.overriding(table=None)
        if len(tables) != 1:
            choices = listed((f"--table {number} ({name})" for number, name in enumerate(tables, 1)), 8)
            raise ReportgenError(f"The zip holds several tables. Choose among {choices}." if tables else "It is empty.")
        if (size := archive.getinfo(tables[0]).file_size) > limits.UNZIPPED_BYTES:
            raise ReportgenError(
                f"It unpacks to {size >> 30:,} GB, past the limit of {limits.UNZIPPED_BYTES >> 30} GB. Unpack it first."
            )
        try:
            with archive.open(tables[0]) as stream:
                return Path(tables[0]).name, request.scratch.copy(stream), request
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise ReportgenError(f"The zip cannot be unpacked ({error}). Unpack it first.") from None
