"""The errors that users are meant to see. Each message names the cause and the fix."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from reportgen.wording import listed


class ReportgenError(Exception):
    """A problem with the data, a file or a check. The CLI exits with status 1."""


class OptionError(ReportgenError, ValueError):
    """A wrong call, whatever the data. The CLI exits with status 2."""


@contextmanager
def blaming(paths: Sequence[Path]) -> Iterator[None]:
    """Put the file's name before any error that does not have one yet."""
    name = listed(("standard input" if str(path) == "-" else str(path) for path in paths), 2)
    try:
        yield
    except OptionError:
        raise
    except ReportgenError as error:
        if not paths or hasattr(error, "__notes__"):
            raise
        raise _named(name, str(error)) from None
    except OSError as error:
        raise _named(name, f"{error.strerror or error}. Check the file's permissions and the free space.") from None


def _named(name: str, message: str) -> ReportgenError:
    error = ReportgenError(f"{name}: {message}")
    error.add_note(f"While reading {name}.")
    return error
