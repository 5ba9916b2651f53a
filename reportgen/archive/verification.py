"""Repeat a saved analysis with its own decisions, and say what differs."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from reportgen.analysis.preparation import Decisions
from reportgen.analysis.variables.correlation import correlate
from reportgen.analysis.variables.distributions import summarise_columns
from reportgen.archive.packing import as_saved
from reportgen.dataset import no_progress
from reportgen.findings.naming import row_name
from reportgen.options import Options, analysis_options
from reportgen.results import Record, model_of, upgraded
from reportgen.schema import Schema
from reportgen.study import analysed
from reportgen.tables.reader import Data, paths_of
from reportgen.wording import listed, number

_TOLERANCE = 1e-6
_RESULTS = {
    ("pca", "eigenvalues"): "The eigenvalues",
    ("pca", "eigenvectors"): "The eigenvectors",
    ("pca", "center"): "The centres",
    ("pca", "scale"): "The scales",
    ("correlation", "pearson"): "The correlations",
}


def verify(record: Record, data: Data, given: Mapping[str, Any]) -> list[str]:
    saved = upgraded(record)
    options = Options.of(analysis_options(saved["options"], paths_of(data)) | dict(given))
    pca, shown = saved["pca"], saved["correlation"]["variables"]
    earlier = Schema.of_record(saved), Decisions(model_of(saved), pca["gaps_allowed"], pca["kept"], shown)
    with analysed(data, options, no_progress, "summaries", earlier) as analysis:
        fresh = analysis.results.plus([summarise_columns(analysis), correlate(analysis)])
    now = as_saved(fresh.entries())
    ours, theirs = now["source"]["sha256"], saved["source"]["sha256"]
    if ours == theirs:
        return list(_differences(saved, now))
    hashes = f"its SHA-256 hash starts {ours[:12]}, and the report's {theirs[:12]}."
    if found := [*_other_columns(saved, now), *_differences(saved, now)]:
        return [f"The data is not the report's source: {hashes}", *found]
    return [f"Only the bytes differ, as after a change of line ends. The results are the same, but {hashes}"]


def _differences(saved: Record, fresh: Record) -> Iterator[str]:
    counts = {"rows read": ("source", "rows"), "rows used": ("pca", "rows_used"), "components kept": ("pca", "kept")}
    for what, (part, key) in counts.items():
        if saved[part][key] != fresh[part][key]:
            yield f"The number of {what} was {saved[part][key]:,} and is now {fresh[part][key]:,}."
    yield from _columns(saved["columns"], fresh["columns"])
    if saved["pca"]["variables"] != fresh["pca"]["variables"]:
        yield "The variables analysed are not the same, or not in the same order."
        return
    for (part, key), what in _RESULTS.items():
        if (gap := _gap(saved[part][key], fresh[part][key])) > _TOLERANCE:
            yield f"{what} differ" + (
                f", by up to {number(100 * gap, 2)}% of the largest." if np.isfinite(gap) else " in number."
            )
    before, now = ({row["number"]: row for row in each["rows"] or []} for each in (saved, fresh))
    gaps = {
        at: _gap(row["scores"], now[at]["scores"], saved["pca"]["eigenvalues"][0] ** 0.5)
        for at, row in before.items()
        if at in now
    }
    if gaps and max(gaps.values()) > 10 * _TOLERANCE:
        worst = max(gaps, key=gaps.__getitem__)
        yield f"The scores differ, most of all for {row_name(before[worst]['label'] or '', worst)}."
    if renamed := [str(at) for at in gaps if before[at]["label"] != now[at]["label"]]:
        yield f"The label differs in row {listed(renamed)}."
    # Without rows, eta-squared leaves out groups of one, as the effect always does.
    key = "effect" if saved["rows"] is None and all("effect" in each for each in saved["groups"]) else "eta2"
    groups = [{each["column"]: each[key] for each in record["groups"]} for record in (saved, fresh)]
    if regrouped := [
        repr(name) for name, eta2 in groups[0].items() if _gap(eta2, groups[1].get(name, []), 1) > _TOLERANCE
    ]:
        yield f"The separation of the groups differs for {listed(regrouped)}."


def _other_columns(saved: Record, fresh: Record) -> Iterator[str]:
    before, now = ({column["name"] for column in each["columns"]} for each in (saved, fresh))
    for names, what in ((before - now, "gone"), (now - before, "new")):
        if names:
            yield f"Columns that are {what}: {listed(map(repr, sorted(names)))}."


def _columns(saved: list[dict[str, Any]], fresh: list[dict[str, Any]]) -> Iterator[str]:
    before, now = ({column["name"]: column for column in each} for each in (saved, fresh))
    both = {name: (each, now[name]) for name, each in before.items() if name in now and each["mean"] is not None}
    changed = [
        repr(name) for name, (a, b) in both.items() if a["count"] != b["count"] or _gap(a["mean"], b["mean"]) > 1e-11
    ]
    if changed:
        yield f"Values changed in {listed(changed)}: the count or the mean is not the same."


def _gap(saved: Any, fresh: Any, size: float = 0) -> float:
    """The largest difference, as a share of `size` or else of the largest saved value."""
    before, now = (np.nan_to_num(np.array(each, np.float64)) for each in (saved, fresh))
    if before.shape != now.shape:
        return np.inf
    return float(np.abs(before - now).max(initial=0) / (size or np.abs(before).max(initial=0) or 1))
