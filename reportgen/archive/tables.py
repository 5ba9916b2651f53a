"""The record's results as plain tables, for `extract --tables`."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from reportgen.results import Record, model_of

Lines = list[Sequence[Any]]


def _labelled(corner: str, labels: Iterable[Any], columns: Iterable[str], matrix: Any) -> Lines:
    rows = matrix.tolist() if isinstance(matrix, np.ndarray) else matrix
    return [[corner, *columns], *([label, *row] for label, row in zip(labels, rows, strict=True))]


def _listing(entries: list[dict[str, Any]] | None, *keys: str) -> Lines:
    return [keys, *([_cell(entry[key]) for key in keys] for entry in entries or [])]


def _cell(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return value[0] if len(value) == 1 else "; ".join(map(str, value))


def result_tables(record: Record) -> dict[str, Lines]:
    """By file name, without the tables that this report has nothing for."""
    pca, names, correlation = model_of(record).pca, record["pca"]["variables"], record["correlation"]
    head = pca.names(pca.components)

    importance = np.column_stack([pca.eigenvalues, np.sqrt(pca.eigenvalues), pca.shares, pca.shares.cumsum()])
    figures, shown = ("eigenvalue", "sd", "share", "cumulative"), correlation["variables"]
    rows = [[row["number"], row["label"], *row["scores"], row["t2"], row["q"]] for row in record["rows"] or []]
    tables: dict[str, Lines] = {
        "columns": _listing(record["columns"], "name", "role", "reason", "count", "mean"),
        "eigenvalues": _labelled("component", pca.names(pca.rank), figures, importance),
        "scaling": _labelled("variable", names, ("center", "scale"), np.column_stack([pca.center, pca.scale])),
        **{name: _labelled("variable", names, head, matrix) for name, matrix in pca.by_variable().items()},
        **{name: _labelled("variable", shown, shown, correlation[name]) for name in ("pearson", "spearman", "pairs")},
        "redundancy": _listing(record["redundancy"], "drop", "from", "slopes", "intercept", "r2"),
        "scores": [["row", "label", *head, "t2", "q"], *rows],
        "outliers": _listing(record["outliers"], "number", "label", "t2", "q", "causes"),
    }
    for name, part, key in (("eta2", "groups", "eta2"), ("supplementary", "supplementary", "correlations")):
        tables[name] = [["column", *head], *([each["column"], *each[key]] for each in record[part])]
    if rotation := record["rotation"]:
        turned = (f"RC{index + 1}" for index in range(record["pca"]["kept"]))
        tables["rotation"] = _labelled("variable", names, turned, rotation["loadings"])
    return {f"{name}.csv": lines for name, lines in tables.items() if len(lines) > 1}
