"""The record's results as plain tables, for `extract --tables`."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from reportgen.archive.model import pca_of
from reportgen.archive.packing import Record
from reportgen.findings.naming import component

Lines = list[Sequence[Any]]


def result_tables(record: Record) -> dict[str, Lines]:
    """By file name, without the tables that this report has nothing for."""
    pca, names, correlation = pca_of(record), record["pca"]["variables"], record["correlation"]
    head = list(map(component, range(pca.components)))

    def labelled(corner: str, labels: Iterable[Any], columns: Iterable[str], matrix: Any) -> Lines:
        rows = matrix.tolist() if isinstance(matrix, np.ndarray) else matrix
        return [[corner, *columns], *([label, *row] for label, row in zip(labels, rows, strict=True))]

    def listing(entries: list[dict[str, Any]] | None, *keys: str) -> Lines:
        def cell(value: Any) -> Any:
            return (
                "; ".join(map(str, value))
                if isinstance(value, list) and len(value) != 1
                else value[0]
                if isinstance(value, list)
                else value
            )

        return [keys, *([cell(entry[key]) for key in keys] for entry in entries or [])]

    importance = np.column_stack([pca.eigenvalues, np.sqrt(pca.eigenvalues), pca.shares, pca.shares.cumsum()])
    by_variable = {
        "eigenvectors": pca.eigenvectors,
        "loadings": pca.loadings,
        "contributions": 100 * pca.eigenvectors**2,
        "cos2": pca.correlations**2,
    }
    rotated = (record["rotation"] or {"loadings": []})["loadings"]
    tables: dict[str, Lines] = {
        "columns": listing(record["columns"], "name", "role", "reason", "count", "mean"),
        "eigenvalues": labelled(
            "component", map(component, range(pca.rank)), ("eigenvalue", "sd", "share", "cumulative"), importance
        ),
        "scaling": labelled("variable", names, ("center", "scale"), np.column_stack([pca.center, pca.scale])),
        **{name: labelled("variable", names, head, matrix) for name, matrix in by_variable.items()},
        **{
            name: labelled("variable", correlation["variables"], correlation["variables"], correlation[name])
            for name in ("pearson", "spearman", "pairs")
        },
        "redundancy": listing(record["redundancy"], "drop", "from", "slopes", "intercept", "r2"),
        "scores": [
            ["row", "label", *head, "t2", "q"],
            *([row["number"], row["label"], *row["scores"], row["t2"], row["q"]] for row in record["rows"] or []),
        ],
        "outliers": listing(record["outliers"], "number", "label", "t2", "q", "causes"),
        "eta2": [["column", *head], *([each["column"], *each["eta2"]] for each in record["groups"])],
        "supplementary": [
            ["column", *head],
            *([each["column"], *each["correlations"]] for each in record["supplementary"]),
        ],
        "rotation": labelled("variable", names, (f"RC{k + 1}" for k in range(len(rotated[0]))), rotated)
        if rotated
        else [],
    }
    return {f"{name}.csv": lines for name, lines in tables.items() if len(lines) > 1}
