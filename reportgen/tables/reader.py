"""Read a data set from start to end: fetch, open, combine, load, turn and join."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from reportgen.dataset import Progress
from reportgen.errors import OptionError, ReportgenError
from reportgen.options import WITHHELD, Options, flag
from reportgen.schema import Schema
from reportgen.tables.draft import Draft, Piece, Reordered, Request
from reportgen.tables.formats.detection import open_file, with_names
from reportgen.tables.formats.source import File, Scratch, fetch
from reportgen.tables.formats.typed import frame_hash, open_frame
from reportgen.tables.names import Names
from reportgen.tables.reshape.join import joined
from reportgen.tables.reshape.transpose import kinds_before_turning, transposed
from reportgen.tables.schema.column_types import chosen_kinds
from reportgen.tables.schema.roles import choose_label
from reportgen.tables.storage.store import LocalStore, Store
from reportgen.tables.table import Table, load, with_missing_codes
from reportgen.wording import listed

if TYPE_CHECKING:
    import pandas as pd

Data: TypeAlias = "pd.DataFrame | str | os.PathLike[str] | Sequence[str | os.PathLike[str]]"


def paths_of(data: Data) -> list[Path]:
    """The files that hold the data; none for a DataFrame."""
    if isinstance(data, str | os.PathLike):
        return [Path(data)]
    if isinstance(data, Sequence) and data and all(isinstance(each, str | os.PathLike) for each in data):
        return [Path(each) for each in data]
    if hasattr(data, "iloc") and hasattr(data, "columns"):
        return []
    raise OptionError(f"The data must be a pandas DataFrame, a path or a list of paths, not {type(data).__name__}.")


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


@contextmanager
def read_table(
    data: Data, options: Options, progress: Progress, saved: Schema | None = None, every_row: bool = False
) -> Iterator[tuple[Table, list[File]]]:
    """The table, for as long as its temporary files and its cluster are needed."""
    paths = paths_of(data)
    if withheld := [
        flag(name) for name, value in vars(options).items() if isinstance(value, tuple) and WITHHELD in value
    ]:
        raise ReportgenError(f"The earlier report withholds the values of its {listed(withheld)}. Give them again.")
    with ExitStack() as stack, blaming(paths):
        request = Request(options, stack.enter_context(closing(Scratch())), saved, every_row)

        def local() -> LocalStore:
            return stack.enter_context(closing(LocalStore(progress)))

        if paths:
            sources, drafts = zip(*(_open(path, request) for path in paths), strict=True)
            draft = _combined(drafts, paths)
        else:
            draft = with_names(open_frame(data), options.names)  # type: ignore[arg-type]
            sources = (File("DataFrame", None, partial(frame_hash, draft)),)
        store: Store = local()
        if options.cluster:
            from reportgen.tables.storage.cluster import ClusterStore

            if not paths or draft.reading.format not in ("text", "Parquet", "Feather"):
                raise ReportgenError("--cluster reads delimited text, Parquet and Feather files. Convert the data.")
            store = stack.enter_context(closing(ClusterStore(options.cluster, progress)))
        if options.transpose:
            table = transposed(load(draft, request, store, *kinds_before_turning(draft, saved)), local(), saved)
        else:
            table = load(draft, request, store, *chosen_kinds(draft, request))
        if options.metadata:
            table = _with_metadata(table, Path(options.metadata), request, local(), local())
        yield with_missing_codes(table, request), list(sources)


def _open(given: Path, request: Request) -> tuple[File, Draft]:
    options, scratch = request.options, request.scratch
    with blaming([given]):
        source, path = fetch(given, scratch)
        draft = with_names(open_file(path, request), options.names)
        if options.cluster and any(scratch.holds(getattr(part, "path", path)) for part in draft.parts):
            raise ReportgenError("Workers cannot read this in parts. Save it unpacked, as UTF-8 text or Parquet.")
        return source, draft


def _combined(drafts: Sequence[Draft], paths: list[Path]) -> Draft:
    first = drafts[0]
    if len(drafts) == 1:
        return first
    places = []
    for draft, path in zip(drafts, paths, strict=True):
        if differing := sorted(set(draft.names) ^ set(first.names)):
            raise _named(
                str(path),
                f"Its columns are not those of {paths[0]}: only one has {listed(map(repr, differing))}. "
                "Files to --combine need the same columns.",
            )
        place = {name: column for column, name in enumerate(draft.names)}
        places.append(np.array([place[name] for name in first.names]))

    def in_order(parts_of: Sequence[Sequence[Piece]]) -> list[Piece]:
        return [
            part if draft.names == first.names else Reordered(part, place)
            for draft, place, parts in zip(drafts, places, parts_of, strict=True)
            for part in parts
        ]

    return replace(
        first,
        parts=in_order([draft.parts for draft in drafts]),
        sample=lambda j: [
            cell for draft, at in zip(drafts[:20], places, strict=False) for cell in draft.sample(int(at[j]))
        ],
        reading=replace(first.reading, skipped=[each for draft in drafts for each in draft.reading.skipped]),
        recut=lambda: in_order([draft.recut() if draft.recut else draft.parts for draft in drafts]),
    )


def _with_metadata(table: Table, path: Path, request: Request, store: LocalStore, joined_store: LocalStore) -> Table:
    options, saved = request.options, request.saved
    named = Names(table.names, table.reading.renamed).any_of([saved.label if saved else options.label])
    label = min(named) if named else choose_label(table, set(), table.stats.texts, table.stats.rows)
    if label is None:
        raise ReportgenError("--metadata is joined on the label, and this table has none. Name it with --label.")
    own = Options(label=options.label, group=options.group, categorical=options.categorical, na=options.na, header=True)
    source, draft = _open(path, Request(own, request.scratch))
    with blaming([path]):
        facts = load(draft, Request(own, request.scratch), store, *chosen_kinds(draft, request))
    return joined(table, label, facts, source.name, joined_store)


def combined_hash(sources: Sequence[File]) -> str:
    """A file's SHA-256; for several, that of their hexadecimal digests in order."""
    digests = [source.sha256() for source in sources]
    return digests[0] if len(digests) == 1 else hashlib.sha256("".join(digests).encode()).hexdigest()
