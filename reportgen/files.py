"""Writing files so that a failure harms nothing."""

import codecs
import csv
import io
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO

from reportgen.errors import ReportgenError

PathLike = str | os.PathLike[str]
_SPOOLED_BYTES = 16 << 20
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def check_target(path: Path, inputs: Iterable[Path], replaceable: Callable[[bytes], bool], force: bool) -> None:
    """Refuse an output that cannot be written, is an input, or holds something `replaceable` does not know."""
    if path.is_dir():
        raise ReportgenError(f"{path} is a folder. Give -o a file name.")
    if not path.parent.is_dir():
        raise ReportgenError(f"Cannot write {path}: there is no folder {path.parent}. Create it, or change -o.")
    if not path.is_file():
        return
    if any(source.exists() and path.samefile(source) for source in inputs):
        raise ReportgenError(f"{path} is an input, and is never overwritten. Choose another name with -o.")
    with path.open("rb") as existing:
        start = existing.read(2048).removeprefix(codecs.BOM_UTF8)
    if start and not force and not replaceable(start):
        raise ReportgenError(f"{path} exists and reportgen did not make it. Change -o, or replace it with --force.")


@contextmanager
def atomic(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on the disk."""
    target = path.resolve()
    draft = target.with_name(f".reportgen-{secrets.token_hex(6)}.part")
    try:
        if path.exists() and not path.is_file():
            # Renaming onto a device or a pipe would remove it.
            with path.open("wb") as stream:
                yield stream
            return
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise ReportgenError(
            f"Cannot write {path}: {error.strerror}. Check the folder's permissions and free space, or change -o."
        ) from None
    finally:
        if draft.exists():
            draft.unlink()


@contextmanager
def csv_file(path: Path) -> Iterator[IO[bytes]]:
    """Like `atomic`. Excel takes a file for UTF-8 only by a byte order mark, so one that is not all ASCII gets it."""
    with atomic(path) as stream, tempfile.SpooledTemporaryFile(_SPOOLED_BYTES) as body:
        yield body
        body.seek(0)
        if not all(map(bytes.isascii, iter(lambda: body.read(_SPOOLED_BYTES), b""))):
            stream.write(codecs.BOM_UTF8)
        body.seek(0)
        shutil.copyfileobj(body, stream)


def starts_like(content: bytes) -> Callable[[bytes], bool]:
    """Knows an earlier table by its first few column names."""
    return lambda start: start.startswith(b",".join(content.splitlines()[0].split(b",")[:2]))


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ReportgenError(f"Cannot make the folder {path}: {error.strerror}. Choose another.") from None


def write(path: Path, content: bytes) -> None:
    with atomic(path) as stream:
        stream.write(content)


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """CSV in which no text can start a spreadsheet formula, and gaps are empty."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def inert(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def _cell(value: object) -> object:
    if isinstance(value, str):
        return inert(value)
    return None if value != value else value
