"""Results as labelled DataFrames. pandas is imported only when one is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from reportgen.results import EveryRow, Record, model_of

if TYPE_CHECKING:
    import pandas as pd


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


def every_row_frame(rows: EveryRow, columns: Sequence[str]) -> "pd.DataFrame":
    """Indexed by label if the rows have labels, and else by their number in the source."""
    import pandas as pd

    index = pd.Index(rows.labels, name="label") if any(rows.labels) else pd.Index(rows.numbers, name="row")
    return pd.DataFrame(rows.values, index=index, columns=list(columns))


def pca_frames(record: Record, every_row: EveryRow | None) -> PcaFrames:
    import pandas as pd

    pca, names = model_of(record).pca, record["pca"]["variables"]
    head, rows = pca.names(pca.components), record["rows"] or []
    saved = EveryRow(
        np.array([row["number"] for row in rows], np.int64),
        [row["label"] or "" for row in rows],
        np.array([row["scores"] for row in rows], np.float64).reshape(-1, len(head)),
    )
    return PcaFrames(
        kept=record["pca"]["kept"],
        center=pd.Series(pca.center, names),
        scale=pd.Series(pca.scale, names),
        eigenvalues=pd.Series(pca.eigenvalues, pca.names(pca.rank)),
        **{name: labelled(matrix, names, head) for name, matrix in pca.by_variable().items()},
        scores=every_row_frame(every_row or saved, head),
    )
