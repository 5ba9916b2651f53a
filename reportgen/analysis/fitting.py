"""The fitting pass, and the model that it gives."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from reportgen.analysis.preparation import Decisions, Preparation, usable
from reportgen.analysis.profile import Profile
from reportgen.arrays import Floats, Ints, Mask
from reportgen.dataset import Batch, Dataset
from reportgen.model.components import SHOWN_COMPONENTS, Components, Decomposition
from reportgen.model.limits import set_limits
from reportgen.model.model import Model
from reportgen.model.preprocessing.filling import Filler, fit_filler
from reportgen.model.preprocessing.recipe import Recipe
from reportgen.model.retention.noise import measure_noise
from reportgen.model.retention.rules import Retention, retain
from reportgen.numerics import Moments, Pairs, middle
from reportgen.options import Options

_SPARE_COMPONENTS = 10  # beyond those shown, for the leave-one-out refits


@dataclass(frozen=True)
class SampleRows:
    """The sample after the recipe."""

    values: Floats  # every sampled row, with its gaps
    used: Mask
    filled: Floats  # the rows used, with no gaps
    correlated: Floats  # the rows behind the correlations, with their gaps


@dataclass(frozen=True)
class Fit:
    model: Model
    deep: Components  # with more components than the model keeps
    retention: Retention
    rows: SampleRows
    scores: Floats  # of `rows.filled`, on the components of `deep`
    distance: Floats  # squared, of the same rows from the centre
    covariance: Floats | None  # None for a wide table, as is `pairs`
    pairs: Pairs | None
    group_sizes: tuple[Ints, ...]  # of each grouping's levels, among the rows used

    @property
    def coloured_sizes(self) -> Ints:
        return self.group_sizes[0] if self.group_sizes else np.zeros(0, np.int64)

    def pairs_of(self, variables: Ints) -> Pairs:
        return self.pairs[variables] if self.pairs else Pairs.of(self.rows.correlated[:, variables])


def fit(data: Dataset, profile: Profile, prepared: Preparation, options: Options, earlier: Decisions | None) -> Fit:
    recipe, sample = prepared.recipe, profile.sample
    values = recipe.apply(sample.values, sample.numbers)
    complete = prepared.rows_complete == data.rows
    used = np.ones(len(values), bool) if complete else usable(values, prepared.gaps_allowed)
    unfilled = values if used.all() else values[used]
    filler, bounded = None, options.missing == "auto"
    if prepared.filled_cells and earlier and not prepared.set_aside:
        filler = replace(earlier.model.filler, bounds=prepared.spread.ends if bounded else None)
    elif prepared.filled_cells:
        filler = fit_filler(unfilled, prepared.spread, options.component_count, bounded, options.seed)
    rows = SampleRows(
        values, used, filler.fill(unfilled) if filler else unfilled, unfilled if options.missing == "drop" else values
    )

    levels = [len(each.levels) for each in data.groupings]
    if profile.whole and len(recipe.keep) > data.rows:
        decomposition, covariance, pairs = Decomposition.of_rows(rows.filled, options.scale), None, None
        sizes = _group_sizes(sample.groups[used], levels)
    else:
        origin = None if complete or options.missing == "drop" else middle(values)
        allowed = None if complete else prepared.gaps_allowed
        moments, pairs, sizes = data.fold("Fitting", partial(_sums, recipe, allowed, filler, origin, levels))
        decomposition = Decomposition.of_moments(moments, options.scale)
        covariance, pairs = moments.covariance, pairs or Pairs.complete(moments)
    at_hand = unfilled if profile.whole else None
    noise = measure_noise(
        decomposition.eigenvalues, prepared.spread, decomposition.rows, options.scale, at_hand, pairs, options.seed
    )
    deep = decomposition.leading(max(SHOWN_COMPONENTS, noise.above) + _SPARE_COMPONENTS, recipe.variables)
    standard = deep.standardise(rows.filled) if decomposition.standard is None else decomposition.standard
    scores = standard @ deep.eigenvectors
    retention = retain(deep, noise, deep.owed_to_one_row(scores), options)
    if earlier:
        retention = replace(retention, kept=min(earlier.kept, len(decomposition.eigenvalues)))
    count = max(SHOWN_COMPONENTS, retention.kept)
    if count > SHOWN_COMPONENTS:
        deep = decomposition.leading(count + _SPARE_COMPONENTS, recipe.variables)
        scores = standard @ deep.eigenvectors
    pca = deep.first(count)
    limits = set_limits(pca, retention.kept, prepared.spread)
    model = Model(recipe, filler or Filler.from_pca(pca, limits.components), pca, limits)
    distance = np.einsum("ij,ij->i", standard, standard)
    return Fit(model, deep, retention, rows, scores, distance, covariance, pairs, sizes)


def _group_sizes(groups: Ints, levels: list[int]) -> tuple[Ints, ...]:
    return tuple(np.bincount(codes + 1, minlength=count + 1)[1:] for codes, count in zip(groups.T, levels, strict=True))


def _sums(
    recipe: Recipe,
    gaps_allowed: int | None,
    filler: Filler | None,
    origin: Floats | None,
    levels: list[int],
    batch: Batch,
) -> tuple[Moments, Pairs | None, tuple[Ints, ...]]:
    values = recipe.apply(batch.values, batch.numbers)
    used = slice(None) if gaps_allowed is None else usable(values, gaps_allowed)
    moments = Moments.of(filler.fill(values[used]) if filler else values[used])
    return moments, None if origin is None else Pairs.of(values, origin), _group_sizes(batch.groups[used], levels)
