"""Where a table's bytes come from: a file, standard input or a gzip stream; and their hash."""

import gzip
import hashlib
import shutil
import sys
import tempfile
import threading
import zlib
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from reportgen.errors import ReportgenError
from reportgen.wording import suggestion

STDIN = "-"
_PIECE = 1 << 20


@dataclass(frozen=True)
class File:
    name: str
    bytes: int | None
    sha256: Callable[[], str]  # waits for a hash that is worked out beside the parse


class Scratch:
    """A private folder for unpacked and converted files, made on first use."""

    def __init__(self) -> None:
        self._folder: Path | None = None

    def close(self) -> None:
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)

    def holds(self, path: Path) -> bool:
        return path.parent == self._folder

    def new_path(self) -> Path:
        self._folder = self._folder or Path(tempfile.mkdtemp(prefix="reportgen-"))
        with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
            return Path(file.name)

    def copy(self, stream: IO[bytes] | gzip.GzipFile) -> Path:
        path = self.new_path()
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file, _PIECE)
        return path


def fetch(given: Path, scratch: Scratch) -> tuple[File, Path]:
    """What identifies the input, and a seekable, unpacked file of its content."""
    if str(given) == STDIN:
        if sys.stdin is None:
            raise ReportgenError("It is closed. Pipe a table into the command, or name a file.")
        name, path = "stdin", scratch.copy(sys.stdin.buffer)
    elif given.is_dir():
        raise ReportgenError("This is a folder. Name the files in it, as in folder/*.csv.")
    elif not given.exists():
        near = sorted(path.name for path in given.parent.glob(f"*{given.suffix}")) if given.suffix[1:].isalnum() else []
        raise ReportgenError(f"There is no such file. {suggestion(given.name, near) if near else 'Check the path.'}")
    elif given.is_file():
        name, path = given.name, given.resolve()
    else:
        with given.open("rb") as pipe:
            name, path = given.name, scratch.copy(pipe)
    with path.open("rb") as file:
        packed = file.read(2) == b"\x1f\x8b"
    source = File(name.encode(errors="replace").decode(), path.stat().st_size, hash_later(path))
    if packed:
        try:
            with gzip.open(path) as stream:
                path = scratch.copy(stream)
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise ReportgenError("The gzip file is damaged or cut short. Fetch or pack it again.") from None
    return source, path


def hash_later(path: Path) -> Callable[[], str]:
    result: Future[str] = Future()
    file = path.open("rb")

    def run() -> None:
        try:
            with file:
                digest = hashlib.sha256()
                while piece := file.read(4 * _PIECE):
                    digest.update(piece)
            result.set_result(digest.hexdigest())
        except OSError as error:
            result.set_exception(error)

    # A daemon, so that an early error does not wait for gigabytes to be hashed.
    threading.Thread(target=run, daemon=True).start()
    return result.result
