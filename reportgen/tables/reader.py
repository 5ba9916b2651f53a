"""Read a data set from start to end: fetch, open, combine, load, reshape and join."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from reportgen.dataset import Progress
from reportgen.errors import OptionError, ReportgenError, blaming
from reportgen.options import WITHHELD, Options, flag
from reportgen.schema import COUNTER, Schema
from reportgen.tables.draft import Draft, Request
from reportgen.tables.formats.detection import open_file, with_names
from reportgen.tables.formats.source import File, Scratch, fetch
from reportgen.tables.loading import load
from reportgen.tables.names import Names
from reportgen.tables.reshape.combine import combined
from reportgen.tables.reshape.pivot import pivoted
from reportgen.tables.reshape.select import Selection
from reportgen.tables.reshape.transpose import transposed, types_before_turning
from reportgen.tables.schema.column_types import chosen_types
from reportgen.tables.schema.labels import choose_labels
from reportgen.tables.schema.meaning import identified
from reportgen.tables.schema.missing_codes import with_missing_codes
from reportgen.tables.storage.store import LocalStore, Store
from reportgen.tables.table import Table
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
            draft = combined(drafts, paths, request, local())
        else:
            from reportgen.tables.formats.frame import frame_hash, open_frame

            draft = with_names(open_frame(data), options.names)  # type: ignore[arg-type]
            sources = (File("DataFrame", None, partial(frame_hash, draft)),)
        store: Store = local()
        if options.cluster:
            from reportgen.tables.storage.cluster import ClusterStore

            if not paths or draft.reading.format not in ("text", "Parquet", "Feather"):
                raise ReportgenError("--cluster reads delimited text, Parquet and Feather files. Convert the data.")
            store = stack.enter_context(closing(ClusterStore(options.cluster, progress)))
        if options.transpose:
            table = transposed(load(draft, request, store, types_before_turning(draft, request)), local(), request)
            table = identified(table, request)
        else:
            table = pivoted(
                identified(load(draft, request, store, chosen_types(draft, request)), request), request, local()
            )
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


def _with_metadata(table: Table, path: Path, request: Request, store: LocalStore, joined_store: LocalStore) -> Table:
    from reportgen.tables.reshape.join import joined

    options, saved, names = request.options, request.saved, Names(table.names, table.reading.renamed)
    asked = replace(options, label=tuple(each for each in options.label if names.matching(each)), exclude=())
    stats = table.stats
    label = (
        sorted(names.exact(saved.labels))
        if saved
        else choose_labels(table, asked, Selection([]), stats.texts, stats.rows)
    )
    if not label:
        raise ReportgenError("--metadata is joined on the label, and this table has none. Name it with --label.")
    kept = {name: getattr(options, name) for name in ("label", "group", "categorical", "column", "na", "censored")}
    own = Request(Options(header=True, **kept), request.scratch)
    source, draft = _open(path, own)
    with blaming([path]):
        chosen = chosen_types(draft, replace(own, saved=replace(saved, reading=draft.reading) if saved else None))
        facts = identified(load(draft, own, store, chosen), replace(own, saved=saved))
    table = joined(table, label, facts, source.name, joined_store)
    uncounted = [column for column, kind in table.types.items() if column not in table.stats.texts and kind != COUNTER]
    return replace(table, stats=replace(table.stats, texts=table.stats.texts | table.facts_of(uncounted)))


def combined_hash(sources: Sequence[File]) -> str:
    """A file's SHA-256; for several, that of their hexadecimal digests in order."""
    digests = [source.sha256() for source in sources]
    return digests[0] if len(digests) == 1 else hashlib.sha256("".join(digests).encode()).hexdigest()
