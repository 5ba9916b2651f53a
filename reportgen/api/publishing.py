"""A folder of reports: their file names, and the index."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from reportgen.errors import ReportgenError
from reportgen.files import PathLike


def index(folder: PathLike, *, force: bool = False) -> Path:
    """Write `index.html` for the reports in a folder. Damaged ones are left out, and then named in an error."""
    from reportgen.archive.index import write_index

    path, problems = write_index(Path(folder), force)
    if problems:
        raise ReportgenError("\n".join([*problems, f"{path} lists the other reports."]))
    return path


def stem(name: str) -> str:
    """A file's name without `.csv` or `.csv.gz`."""
    return "stdin" if name == "-" else re.sub(r"(?<=.)(\.[A-Za-z]\w{0,7})?(\.gz)?$", "", name, count=1)


def report_names(paths: Sequence[Path]) -> list[str]:
    """A different name for each data set's report: its stem, with its folder or its suffix where stems clash."""
    attempts: tuple[Callable[[Path], str], ...] = (
        lambda path: stem(path.name),
        lambda path: f"{path.absolute().parent.name}-{stem(path.name)}",
        lambda path: path.name.replace(".", "-"),
    )
    # Compared without case, as on macOS and Windows.
    counts = [Counter(attempt(path).casefold() for path in paths) for attempt in attempts]
    names, taken = [], {"index"}
    for path in paths:
        unique = (
            name
            for attempt, count in zip(attempts, counts, strict=True)
            if count[(name := attempt(path)).casefold()] == 1
        )
        name = base = next(unique, stem(path.name))
        copy = 1
        while name.casefold() in taken:
            copy += 1
            name = f"{base}-{copy}"
        taken.add(name.casefold())
        names.append(f"{name}.html")
    return names
