"""The index page of a folder of reports, made from the reports alone."""

import base64
from collections import Counter
from pathlib import Path
from urllib.parse import quote, unquote

from markupsafe import Markup

from reportgen import files
from reportgen.archive.packing import figure_png, from_page, is_report, read_report
from reportgen.errors import ReportgenError
from reportgen.results import Record

NAME = "index.html"


def is_index(start: bytes) -> bool:
    return b'<meta name="generator" content="reportgen index">' in start


def has_index(folder: Path) -> bool:
    if not (folder / NAME).is_file():
        return False
    with (folder / NAME).open("rb") as file:
        return is_index(file.read(2048))


def write_index(folder: Path, force: bool) -> tuple[Path, list[str]]:
    """Its path, and the errors of the reports that could not be read."""
    from reportgen.page.environment import asset, environment

    if not folder.is_dir():
        raise ReportgenError(f"There is no folder {folder}. Give the one that holds the reports.")
    files.check_target(folder / NAME, [], is_index, force)
    entries, problems = [], []
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in (".html", ".htm") and path.name != NAME and path.is_file():
            try:
                content = read_report(path)
                if is_report(content[:2048]):
                    entries.append(_entry(path, content.decode(errors="replace")))
            except ReportgenError as error:
                problems.append(str(error))
    if not entries and not problems and not has_index(folder):
        raise ReportgenError(f"{folder} holds no reports. Make some with: reportgen DATA... -o {folder}")
    titles = Counter(entry["title"] for entry in entries)
    for entry in (entry for entry in entries if titles[entry["title"]] > 1):
        entry["title"] += f" ({unquote(entry['link'])})"
    styles = Markup(asset("styles/base.css") + asset("styles/index.css"))
    files.write(folder / NAME, environment().get_template(NAME).render(entries=entries, styles=styles).encode())
    return folder / NAME, problems


def _entry(path: Path, page: str) -> Record:
    record, link = from_page(page, str(path)), quote(path.name, errors="surrogateescape")
    kept = {key: record[key] for key in ("title", "created", "findings")}
    size = {
        "rows": record["pca"]["rows_used"],
        "variables": len(record["pca"]["variables"]),
        "bytes": path.stat().st_size,
    }
    return kept | size | {"link": link, "thumbnail": base64.b64encode(figure_png(page, "biplot", 1)).decode()}
