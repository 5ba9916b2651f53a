"""Results about the rows."""

from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from reportgen.arrays import Floats, Ints, Mask
from reportgen.model.model import Cause
from reportgen.results.part import FEWEST_SHOWN, Aggregate, Part, Record

LEADING_ROWS = 15  # those that contribute most to the first two components, which the page always holds
DENSITY_REACH = 3.0  # deviations to each side


@dataclass(frozen=True)
class KeptRows:
    """Some rows, whole. Those that their gaps kept out of the PCA have NaN for scores."""

    numbers: Ints
    labels: NDArray[np.object_]
    levels: Ints  # in the first grouping, or -1
    groups: Ints  # likewise, once rare levels are pooled
    gaps: Ints
    read: Floats  # every variable, as read
    supplementary: Floats
    scores: Floats
    t2: Floats
    q: Floats
    distance: Floats
    excess: Floats
    lot: Floats  # the lowest are sampled

    def __getitem__(self, rows: Ints | Mask) -> "KeptRows":
        return KeptRows(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def used(self) -> Mask:
        return ~np.isnan(self.t2)

    @property
    def names(self) -> list[str]:
        return [label or f"row {number}" for label, number in zip(self.labels, self.numbers, strict=True)]

    @classmethod
    def joined(cls, parts: list["KeptRows"]) -> "KeptRows":
        if len(parts) == 1:
            return parts[0]
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


@dataclass(frozen=True)
class Density(Aggregate):
    """How many rows lie in each cell of a grid that is set by the deviations alone."""

    steps: Floats  # by component
    counts: Ints  # components x components x cells across x cells up


@dataclass(frozen=True)
class Rows(Part):
    """The rows that the page holds, in file order."""

    kept: KeptRows
    names: list[str]  # of the shown variables, then of some supplementary ones
    read: Floats  # rows x those
    values: Floats  # rows x the shown variables, after the recipe
    sample: Floats  # the scores of a larger, plain random sample
    deviation: Floats  # of those components

    def entries(self) -> Record:
        page = self.kept[self.kept.used]
        # A short table keeps ten digits, and a long one seven, which is plenty to draw and check it.
        digits = ".10g" if len(self.kept) <= 500 else ".7g"
        measures, rows = np.column_stack([page.t2, page.q, page.scores]).tolist(), []
        for number, label, exact in zip(page.numbers.tolist(), page.labels, measures, strict=True):
            t2, q, *scores = (float(format(value, digits)) for value in exact)
            rows.append({"number": number, "label": label or None, "scores": scores, "t2": t2, "q": q})
        return {"rows": rows}

    def without_rows(self) -> Density:
        side = int(np.clip(np.sqrt(len(self.sample) / 3), 3, 16))
        side -= side == 4
        steps = 2 * DENSITY_REACH * np.where(self.deviation > 0, self.deviation, self.deviation[0] / 20) / side
        # Rows beyond the grid go to a last cell, which is then cut off.
        cells = np.floor(self.sample / steps + side / 2).astype(np.int64).clip(-1, side).T % (side + 1)
        counts = np.array([np.bincount(x * (side + 1) + y, minlength=(side + 1) ** 2) for x in cells for y in cells])
        counts = counts.reshape(len(cells), len(cells), side + 1, side + 1)[..., :side, :side]
        return Density(steps, counts * (counts >= FEWEST_SHOWN))


@dataclass(frozen=True)
class EveryRow(Part):
    """For the Python API: the scores, or the analysed values, of every row that was used."""

    numbers: Ints
    labels: list[str]
    values: Floats


@dataclass(frozen=True)
class Outliers(Part):
    count: int
    rows: KeptRows | None  # worst first: the outliers, up to a limit, or else a few rows nearest the limits
    causes: list[list[Cause]]  # for each of those
    depths: list[float]  # likewise: its total, as a share of the one that it was scaled to
    remedies: dict[str, str]  # by variable, the logs that would make most of them ordinary

    def entries(self) -> Record:
        rows = self.rows
        found = rows and [
            {"number": int(rows.numbers[row]), "label": rows.labels[row] or None, "t2": rows.t2[row], "q": rows.q[row]}
            | {"causes": [cause.variable for cause in causes], "values": [cause.value for cause in causes]}
            | {"expected": [cause.expected if np.isfinite(cause.expected) else None for cause in causes]}
            for row, causes in enumerate(self.causes[: self.count])
        ]
        return {"pca": {"outlier_count": self.count}, "outliers": found}

    def without_rows(self) -> "Outliers":
        return replace(self, rows=None, causes=[], depths=[])


@dataclass(frozen=True)
class Steps(Part):
    """The calculation, on a few variables and rows."""

    variables: Ints
    deviation: Floats
    correlation: Floats
    covariance: Floats  # once standardised
    rows: KeptRows | None
    standard: Floats  # those rows x all variables

    def without_rows(self) -> "Steps":
        return replace(self, rows=None, standard=self.standard[:0])
