"""The scoring pass: every row's place and oddness, boiled down to sums and the rows worth keeping."""

import operator
from dataclasses import dataclass, fields
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from reportgen.analysis.fitting import Fit
from reportgen.analysis.profile import Profile
from reportgen.analysis.rows.groups import LevelSums, Pooling, Separation
from reportgen.arrays import Floats, Ints, Mask
from reportgen.dataset import Batch, Dataset
from reportgen.model.components import SHOWN_COMPONENTS
from reportgen.model.model import Cause, Model
from reportgen.numerics.moments import Moments, Pairs, Spread, middle, ratio
from reportgen.numerics.sampling import lots

# What to keep of every row: nothing, its scores, or its values as they were analysed.
Keep = Literal["summaries", "scores", "values"]
PAGE_ROWS = 2000
MOST_OUTLIERS = 1000
_PAGE_OUTLIERS = 100
_NEAR_MISSES = 5
_SMALL_GROUP = 25  # about as many rows of each group stay in a sample


@dataclass(frozen=True)
class KeptRows:
    """Some rows, whole. Those that their gaps kept out of the PCA have NaN for scores."""

    numbers: Ints
    labels: NDArray[np.object_]
    groups: Ints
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

    @classmethod
    def joined(cls, parts: list["KeptRows"]) -> "KeptRows":
        if len(parts) == 1:
            return parts[0]
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def worst(self) -> "KeptRows":
        count = np.clip((self.excess > 1).sum(), _NEAR_MISSES, MOST_OUTLIERS)
        return self[np.argsort(-self.excess, kind="stable")[:count]]


@dataclass(frozen=True)
class Scores:
    page: KeptRows  # in file order
    unusual: KeptRows  # worst first: the outliers, up to MOST_OUTLIERS, or else a few rows nearest the limits
    causes: list[list[Cause]]  # for each of those
    outlier_count: int
    separations: list[Separation]
    group_scores: list[Moments]  # for each shown group
    group_values: list[Spread]  # likewise, of the shown variables
    supplementary_correlations: Floats  # supplementary variables x components
    every_row: list[tuple[Ints, list[str], Floats]]  # numbers, labels and what `Keep` asked for


@dataclass(frozen=True)
class _Task:
    model: Model
    gaps_allowed: int | None  # None when no row has a gap
    shown: Ints
    pooling: Pooling
    levels: list[int]
    rates: Floats  # the share of rows to sample from each shown group, and last from no group
    supplementary_origin: Floats
    seed: int
    keep: Keep


@dataclass(frozen=True)
class _Partial:
    page: list[KeptRows]
    outliers: KeptRows
    outlier_count: int
    levels: list[LevelSums]
    group_scores: list[Moments]
    group_values: list[Spread]
    supplementary: list[Pairs]  # one, if there are supplementary variables
    every_row: list[tuple[Ints, list[str], Floats]]

    def __add__(self, later: "_Partial") -> "_Partial":
        return _Partial(
            self.page + later.page,
            KeptRows.joined([self.outliers, later.outliers]).worst(),
            self.outlier_count + later.outlier_count,
            list(map(operator.add, self.levels, later.levels)),
            list(map(operator.add, self.group_scores, later.group_scores)),
            list(map(operator.add, self.group_values, later.group_values)),
            list(map(operator.add, self.supplementary, later.supplementary)),
            self.every_row + later.every_row,
        )


def score_rows(
    data: Dataset,
    fit: Fit,
    gaps_allowed: int | None,
    shown: Ints,
    pooling: Pooling,
    profile: Profile,
    seed: int,
    keep: Keep,
) -> Scores:
    sizes = np.bincount(pooling.place[:-1] + 1, fit.group_sizes, len(pooling.names) + 1)[1:]
    rates = np.maximum(PAGE_ROWS / data.rows, np.append(ratio(_SMALL_GROUP, sizes, 0), 0))
    levels = [len(grouping.levels) for grouping in data.groupings]
    task = _Task(
        fit.model, gaps_allowed, shown, pooling, levels, rates, middle(profile.sample.supplementary), seed, keep
    )
    found = data.fold("Scoring", partial(_score, task), operator.add)

    page, outliers = KeptRows.joined(found.page), found.outliers
    if data.rows > PAGE_ROWS:
        worst = outliers[np.arange(min(len(outliers), _PAGE_OUTLIERS))]
        page = page[~np.isin(page.numbers, worst.numbers)]
        page = KeptRows.joined([worst, page[np.argsort(page.lot)[: PAGE_ROWS - len(worst)]]])
        page = page[np.argsort(page.numbers)]
    supplementary, components = len(data.supplementary), fit.model.pca.components
    return Scores(
        page=page,
        unusual=outliers,
        causes=fit.model.causes(outliers.read, outliers.numbers, profile.spread),
        outlier_count=found.outlier_count,
        separations=[sums.separation(grouping) for sums, grouping in zip(found.levels, data.groupings, strict=True)],
        group_scores=found.group_scores,
        group_values=found.group_values,
        supplementary_correlations=found.supplementary[0].correlation[:supplementary, supplementary:]
        if supplementary
        else np.empty((0, components)),
        every_row=found.every_row,
    )


def _score(task: _Task, batch: Batch) -> _Partial:
    model, rows = task.model, len(batch.numbers)
    values = model.recipe.apply(batch.values, batch.numbers)
    gaps = np.zeros(rows, np.int64) if task.gaps_allowed is None else np.count_nonzero(np.isnan(values), axis=1)
    used = gaps <= (task.gaps_allowed or 0)
    scored = model.score(values)
    for array in (scored.scores, scored.t2, scored.q, scored.distance):
        array[~used] = np.nan
    excess = model.limits.excess(scored.t2, scored.q)
    groups = task.pooling.of(batch.groups[:, 0]) if task.levels else np.full(rows, -1)
    lot = lots(batch.numbers, task.seed) / task.rates[groups]

    def kept(which: Ints) -> KeptRows:
        at = slice(None) if len(which) == rows else which
        measures = (batch.supplementary, scored.scores, scored.t2, scored.q, scored.distance, excess, lot)
        labels = np.array(batch.labels(which), object)
        return KeptRows(batch.numbers[at], labels, groups[at], gaps[at], batch.values[at], *(x[at] for x in measures))

    flagged = int((excess > 1).sum())
    count = min(max(flagged, _NEAR_MISSES), int(used.sum()))
    worst = np.sort(np.argpartition(-excess, max(count - 1, 0))[:count])
    scores = scored.scores if used.all() else scored.scores[used]
    members = [np.flatnonzero(used & (groups == group)) for group in range(len(task.pooling.names))]
    shown = values if len(task.shown) == values.shape[1] else values[:, task.shown]
    origin = np.append(task.supplementary_origin, np.zeros(scores.shape[1]))
    every_row = []
    if task.keep != "summaries":
        matrix = scores if task.keep == "scores" else model.filler.fill(values[used])
        every_row = [(batch.numbers[used], batch.labels(np.flatnonzero(used)), matrix)]
    return _Partial(
        # A few more than needed, so that the page can be filled exactly.
        page=[kept(np.flatnonzero(lot < 1.15))],
        outliers=kept(worst).worst(),
        outlier_count=flagged,
        levels=[LevelSums.of(codes[used], scores, n) for codes, n in zip(batch.groups.T, task.levels, strict=True)],
        group_scores=[Moments.of(scored.scores[each, :SHOWN_COMPONENTS]) for each in members],
        group_values=[Spread.of(shown.T.take(each, axis=1).T) for each in members],
        supplementary=[Pairs.of(np.hstack([batch.supplementary[used], scores]), origin)]
        if batch.supplementary.size
        else [],
        every_row=every_row,
    )
