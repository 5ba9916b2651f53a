"""The scoring pass: every row's place and oddness, boiled down to sums and the rows worth keeping."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import Any, Literal, NamedTuple

import numpy as np

from reportgen.analysis.context import Analysis
from reportgen.analysis.rows.groups import LevelSums, Pooling, most_different, shown_groups
from reportgen.analysis.rows.ordinary import ordinary_model
from reportgen.analysis.variables.straightening import lowest, skew_remedies
from reportgen.arrays import Floats, Ints, as_written
from reportgen.dataset import Batch
from reportgen.model.components import SHOWN_COMPONENTS, mapped
from reportgen.model.model import Model
from reportgen.numerics import Moments, Pairs, Spread, lots, middle, ratio
from reportgen.numerics.sampling import spaced
from reportgen.results import EveryRow, Groups, KeptRows, Outliers, Part, Rows, Supplementary
from reportgen.results.rows import LEADING_ROWS

# What to keep of every row: nothing, its scores, or its values as they were analysed.
Keep = Literal["summaries", "scores", "values"]
PAGE_ROWS = 2000
_PAGE_BYTES, _TRANSFORMED_BYTES = 1_700_000, 8  # for all of their values, and for one that is held twice
MOST_OUTLIERS = 1000
MOST_SUPPLEMENTARY = 20  # in the tables of the rows and their summaries
_PAGE_OUTLIERS = 100
_NEAR_MISSES = 5
_SMALL_GROUP = 25  # about as many rows of each group stay in a sample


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
class _Worst:
    rows: KeptRows

    def __add__(self, later: "_Worst") -> "_Worst":
        return _Worst.of(KeptRows.joined([self.rows, later.rows]))

    @classmethod
    def of(cls, rows: KeptRows) -> "_Worst":
        count = np.clip((rows.excess > 1).sum(), _NEAR_MISSES, MOST_OUTLIERS)
        return cls(rows[np.argsort(-rows.excess, kind="stable")[:count]])


class _Partial(NamedTuple):
    page: list[KeptRows]
    leading: list[KeptRows]
    outliers: _Worst
    outlier_count: int
    levels: tuple[LevelSums, ...]
    group_scores: tuple[Moments, ...]
    group_values: tuple[Spread, ...]
    supplementary: Pairs | None
    every_row: list[EveryRow]


def score_rows(analysis: Analysis, keep: Keep) -> Iterator[Part]:
    data, pooling, results, model = analysis.data, analysis.pooling, analysis.results, analysis.fit.model
    sizes = np.bincount(pooling.place[:-1] + 1, analysis.fit.coloured_sizes, len(pooling.names) + 1)[1:]
    rates = np.maximum(PAGE_ROWS / data.rows, np.append(ratio(_SMALL_GROUP, sizes, 0), 0))
    allowed = None if analysis.prepared.rows_complete == data.rows else analysis.prepared.gaps_allowed
    levels, origin = [len(each.levels) for each in data.groupings], middle(analysis.profile.sample.supplementary)
    task = _Task(model, allowed, results.shown, pooling, levels, rates, origin, results.options.seed, keep)
    found = data.fold("Scoring", partial(_score, task))
    yield _page(analysis, KeptRows.joined(found.page), found.outliers.rows, KeptRows.joined(found.leading))
    yield _outliers(analysis, found.outliers.rows, found.outlier_count)
    yield Groups(
        model.pca.rows,
        list(map(LevelSums.separation, found.levels, data.groupings)),
        shown_groups(pooling, found.group_scores, found.group_values),
        most_different(found.group_values, analysis.prepared.spread[results.shown], model.pca.rows),
    )
    count, pairs = len(data.supplementary), found.supplementary
    correlations = pairs.correlation[:count, count:] if pairs else np.empty((0, model.pca.components))
    yield Supplementary(data.supplementary, correlations, pairs.count[:count, -1] if pairs else np.empty(0))
    if parts := found.every_row:
        numbers, values = np.concatenate([x.numbers for x in parts]), np.concatenate([x.values for x in parts])
        yield EveryRow(numbers, [label for part in parts for label in part.labels], values)


def _page(analysis: Analysis, page: KeptRows, outliers: KeptRows, leading: KeptRows) -> Rows:
    room = _room(analysis, page)
    if analysis.data.rows > room:
        worst = outliers[np.arange(min(len(outliers), _PAGE_OUTLIERS))]
        leading = leading[_farthest(leading.scores)]
        worst = KeptRows.joined([worst, leading[~np.isin(leading.numbers, worst.numbers)]])
        page = page[~np.isin(page.numbers, worst.numbers)]
        page = KeptRows.joined([worst, page[np.argsort(page.lot)[: room - len(worst)]]])
        page = page[np.argsort(page.numbers)]
    recipe, pca = analysis.prepared.recipe.keeping(analysis.results.shown), analysis.results.pca
    names = recipe.variables + analysis.data.supplementary[:MOST_SUPPLEMENTARY]
    read = np.hstack([page.read[:, recipe.keep], page.supplementary[:, :MOST_SUPPLEMENTARY]])
    read = np.column_stack(list(map(as_written, read.T)))
    sample, deviation = mapped(analysis.fit.scores[:, : pca.components]), mapped(pca.deviations)
    return Rows(page, names, read, recipe.apply(page.read, page.numbers), sample, deviation)


def _room(analysis: Analysis, page: KeptRows) -> int:
    """Fewer rows where many values have all their digits, so that the report keeps to its size."""
    recipe, some = analysis.prepared.recipe.keeping(analysis.results.shown), page[spaced(len(page), 20)]
    cells = [*some.read[:, recipe.keep].T, *some.supplementary[:, :MOST_SUPPLEMENTARY].T]
    row_bytes = sum(len(str(as_written(each).tolist())) for each in cells) / len(some)
    row_bytes += _TRANSFORMED_BYTES * len(recipe.keep) * bool(recipe.transforms or recipe.total)
    return min(PAGE_ROWS, int(_PAGE_BYTES / row_bytes))


def _farthest(scores: Floats) -> Ints:
    weight = np.nan_to_num((scores[:, :2] ** 2).sum(axis=1), nan=-1)
    return np.sort(np.argpartition(-weight, min(LEADING_ROWS, len(weight) - 1))[:LEADING_ROWS])


def _outliers(analysis: Analysis, rows: KeptRows, count: int) -> Outliers:
    model, low = analysis.fit.model, lowest(analysis.profile, analysis.prepared)
    ordinary, ranges = ordinary_model(analysis, rows.numbers[:count])
    causes = ordinary.causes(rows.read, ranges)
    # Causes are values as read, which are not on the scale of normalised ones.
    comparable = [] if model.recipe.total else causes[:count]
    remedies = skew_remedies(comparable, analysis.fit.rows.values, low, model.recipe.variables, model.pca.rows)
    return Outliers(count, rows, causes, (1 / model.recipe.row_factors(rows.read)).tolist(), remedies)


def _score(task: _Task, batch: Batch) -> _Partial:
    model, rows = task.model, len(batch.numbers)
    values = model.recipe.apply(batch.values, batch.numbers)
    gaps = np.zeros(rows, np.int64) if task.gaps_allowed is None else np.count_nonzero(np.isnan(values), axis=1)
    used = gaps <= (task.gaps_allowed or 0)
    scored = model.score(values)
    for array in (scored.scores, scored.t2, scored.q, scored.distance):
        array[~used] = np.nan
    excess = model.limits.excess(scored.t2, scored.q)
    groups = task.pooling.of(batch.groups)
    levels = batch.groups[:, 0] if task.levels else groups
    lot = lots(batch.numbers, task.seed) / task.rates[groups]

    def kept(which: Ints) -> KeptRows:
        at = slice(None) if len(which) == rows else which
        facts: list[Any] = [levels, groups, gaps, batch.values, batch.supplementary]
        facts += [scored.scores, scored.t2, scored.q, scored.distance, excess, lot]
        return KeptRows(batch.numbers[at], np.array(batch.labels(which), object), *(x[at] for x in facts))

    flagged = int((excess > 1).sum())
    count = min(max(flagged, _NEAR_MISSES), int(used.sum()))
    worst = np.sort(np.argpartition(-excess, max(count - 1, 0))[:count])
    scores = scored.scores if used.all() else scored.scores[used]
    members = [np.flatnonzero(used & (groups == group)) for group in range(len(task.pooling.names))]
    shown = values if len(task.shown) == values.shape[1] else values[:, task.shown]
    others, origin = batch.supplementary[used], np.append(task.supplementary_origin, np.zeros(scores.shape[1]))
    every_row = []
    if task.keep != "summaries":
        matrix = scores if task.keep == "scores" else model.filler.fill(values[used])
        every_row = [EveryRow(batch.numbers[used], batch.labels(np.flatnonzero(used)), matrix)]
    return _Partial(
        # A few more than needed, so that the page can be filled exactly.
        page=[kept(np.flatnonzero(lot < 1.15))],
        leading=[kept(_farthest(scored.scores))],
        outliers=_Worst.of(kept(worst)),
        outlier_count=flagged,
        levels=tuple(map(LevelSums.of, batch.groups[used].T, repeat(scores), task.levels)),
        group_scores=tuple(Moments.of(scored.scores[each, :SHOWN_COMPONENTS]) for each in members),
        group_values=tuple(Spread.of(shown.T.take(each, axis=1).T) for each in members),
        supplementary=Pairs.of(np.hstack([others, scores]), origin) if others.shape[1] else None,
        every_row=every_row,
    )
