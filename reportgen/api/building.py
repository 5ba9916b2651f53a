"""Build a report from data."""

import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reportgen import renderer
from reportgen.analysis.rows.scoring import Keep
from reportgen.api.frames import every_row_frame
from reportgen.api.publishing import stem
from reportgen.api.report import Built, Report, load
from reportgen.archive.packing import FORMAT, sealed, to_element
from reportgen.contents import conduct
from reportgen.dataset import Progress, no_progress
from reportgen.errors import OptionError, ReportgenError, blaming
from reportgen.options import Options, analysis_options
from reportgen.results import EveryRow, Results
from reportgen.study import analysed
from reportgen.tables.formats.dialect import encoding_of
from reportgen.tables.formats.source import File, hash_later
from reportgen.tables.reader import Data, combined_hash, paths_of

if TYPE_CHECKING:
    import pandas as pd


def prepare(data: Data, **options: Any) -> "pd.DataFrame":
    """The table that the PCA sees: read, selected, transformed and filled, but not yet centred or scaled."""
    with analysed(data, resolve(options, data), no_progress, "values") as analysis:
        return every_row_frame(analysis.results[EveryRow], analysis.results.variables)


def resolve(keywords: Mapping[str, Any], data: Data) -> Options:
    """The options for this data, with those of `like` beneath the ones given."""
    given = {name: value for name, value in keywords.items() if value is not None}
    paths = paths_of(data)
    if len(paths) > 1:
        given["combine"] = True
    if (like := given.pop("like", None)) is None:
        return Options.of(given)
    earlier = load(like).record
    inherited = analysis_options(earlier["options"], paths)
    # Row 17 of other data is another row.
    if any(map(inherited.get, ("drop_row", "keep_row"))) and not _is_source(paths, earlier["source"]["sha256"]):
        inherited["drop_row"] = None
        inherited["keep_row"] = [each for each in inherited.get("keep_row", []) if not each.isdecimal()]
    return Options.of(inherited | given)


def _is_source(paths: list[Path], sha256: str) -> bool:
    files = (File(path.name, None, hash_later(path)) for path in paths)
    return bool(paths) and all(path.is_file() for path in paths) and combined_hash(list(files)) == sha256


def make_report(
    data: Data, options: Options, progress: Progress, keep: Keep, in_site: bool = False
) -> tuple[Report, Results]:
    """A report `in_site` links to the index beside it."""
    from reportgen.contents import sections
    from reportgen.page.document import render
    from reportgen.page.gallery import Gallery

    notes, created, gallery = _notes(options), _now(), Gallery()
    try:
        results = conduct(data, options, progress, keep, lambda now, early: gallery.start(now, sections(), early))
        heading = {"title": options.title or stem(results.source.files[0]), "created": created}
        record = {"format": FORMAT} | heading | results.entries()
        html = render(results, sections(), gallery, heading | {"notes": notes, "in_site": in_site}, to_element(record))
    except renderer.StoppedError:
        raise ReportgenError(
            "The process that draws the charts stopped. It reserves 64 GB of addresses, though little memory, so lift "
            "any `ulimit -v`. If there is none, free some memory and run again."
        ) from None
    inputs = [Path(each).absolute() for each in (*paths_of(data), options.notes, options.metadata) if each]
    return Report(sealed(html.encode(errors="replace")), record, built=Built(inputs, results, gallery.figures)), results


def _notes(options: Options) -> str | None:
    if options.notes is None:
        return None
    with blaming([Path(options.notes)]):
        raw = Path(options.notes).read_bytes()
        return raw.decode(encoding_of(raw)).lstrip("\ufeff")


def _now() -> str:
    pinned = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(int(pinned) if pinned else None))
    except (ValueError, OverflowError, OSError):
        raise OptionError(f"SOURCE_DATE_EPOCH is {pinned!r}. Set it to a number of seconds since 1970.") from None
