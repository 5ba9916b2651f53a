"""Results as labelled DataFrames. pandas is imported only when one is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen.archive.model import pca_of
from reportgen.archive.packing import Record
from reportgen.arrays import Floats, Ints
from reportgen.findings.naming import component

if TYPE_CHECKING:
    import pandas as pd

EveryRow = list[tuple[Ints, list[str], Floats]]


@dataclass(frozen=True)
class PcaFrames:
    """Variables or rows down, components across."""

    kept: int
    center: "pd.Series[float]"
    scale: "pd.Series[float]"
    eigenvalues: "pd.Series[float]"
    eigenvectors: "pd.DataFrame"
    loadings: "pd.DataFrame"
    contributions: "pd.DataFrame"
    cos2: "pd.DataFrame"
    scores: "pd.DataFrame"


def labelled(matrix: Any, rows: Sequence[str], columns: Sequence[str]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(np.array(matrix, np.float64), index=list(rows), columns=list(columns))


def every_row_frame(parts: EveryRow, columns: Sequence[str]) -> "pd.DataFrame":
    """Indexed by label if the rows have labels, and else by their number in the source."""
    import pandas as pd

    labels = [label for _, each, _ in parts for label in each]
    index = (
        pd.Index(labels, name="label")
        if any(labels)
        else pd.Index(np.concatenate([part[0] for part in parts]), name="row")
    )
    return pd.DataFrame(np.concatenate([part[2] for part in parts]), index=index, columns=list(columns))


def pca_frames(record: Record, every_row: EveryRow) -> PcaFrames:
    import pandas as pd

    pca, names = pca_of(record), record["pca"]["variables"]
    head, rows = list(map(component, range(pca.components))), record["rows"] or []
    saved = (
        np.array([row["number"] for row in rows], np.int64),
        [row["label"] or "" for row in rows],
        np.array([row["scores"] for row in rows], np.float64).reshape(-1, len(head)),
    )
    return PcaFrames(
        kept=record["pca"]["kept"],
        center=pd.Series(pca.center, names),
        scale=pd.Series(pca.scale, names),
        eigenvalues=pd.Series(pca.eigenvalues, list(map(component, range(pca.rank)))),
        eigenvectors=labelled(pca.eigenvectors, names, head),
        loadings=labelled(pca.loadings, names, head),
        contributions=labelled(100 * pca.eigenvectors**2, names, head),
        cos2=labelled(pca.correlations**2, names, head),
        scores=every_row_frame(every_row or [saved], head),
    )
