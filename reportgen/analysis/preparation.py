"""Settle which variables and rows are analysed, and in what form."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from reportgen.analysis.profile import Profile
from reportgen.arrays import Floats, Ints, Mask
from reportgen.dataset import Batch, Dataset
from reportgen.errors import ReportgenError
from reportgen.model.model import Model
from reportgen.model.preprocessing.recipe import Recipe, RowTotal
from reportgen.model.preprocessing.transforms import Transform, fit_transform
from reportgen.numerics import Spread
from reportgen.options import Options
from reportgen.results import CONSTANT, CONSTANT_LATER, EMPTY, LOW_VARIANCE, SPARSE
from reportgen.wording import counted, listed

CHEAP_LOSS = 0.1  # incomplete rows are dropped, not filled, up to this share


@dataclass(frozen=True)
class Decisions:
    """What an earlier analysis settled, for a repeat of it to take as given."""

    model: Model
    gaps_allowed: int
    kept: int
    shown: list[str]


@dataclass(frozen=True)
class Preparation:
    recipe: Recipe
    set_aside: dict[str, str]  # variable -> why
    spread: Spread  # of the analysed values in the rows used, before filling
    gaps_allowed: int  # rows with more are dropped
    rows_used: int
    rows_complete: int

    @property
    def filled_cells(self) -> int:
        return int((self.rows_used - self.spread.count).sum())


def usable(values: Floats, gaps_allowed: int) -> Mask:
    return np.asarray(np.count_nonzero(np.isnan(values), axis=1) <= gaps_allowed)


def prepare(data: Dataset, profile: Profile, options: Options, kinds: dict[str, str]) -> Preparation:
    """`kinds` gives the transform that is asked for, by variable."""
    prepared = _prepare(data, *_recipe(data, profile, options, kinds, slice(None)), options, None)
    recipe, sample = prepared.recipe, profile.sample
    if prepared.rows_used == data.rows or all(each.power is None for each in recipe.transforms.values()):
        return prepared
    # Powers are fitted to the rows that are analysed, which are known only now.
    used = usable(recipe.apply(sample.values, sample.numbers), prepared.gaps_allowed)
    return _prepare(data, *_recipe(data, profile, options, kinds, used), options, None)


def prepare_as_before(data: Dataset, profile: Profile, earlier: Decisions) -> Preparation:
    recipe = earlier.model.recipe
    spread = _spread_after(data, recipe) if recipe.changes_values else profile.spread
    return _prepare(data, recipe, spread, Options(missing="impute"), earlier.gaps_allowed)


def _prepare(data: Dataset, recipe: Recipe, spread: Spread, options: Options, allowed: int | None) -> Preparation:
    set_aside: dict[str, str] = {}

    def drop(columns: Mask, why: str) -> None:
        nonlocal recipe, spread
        set_aside.update((recipe.variables[column], why) for column in np.flatnonzero(columns).tolist())
        recipe, spread = recipe.keeping(np.flatnonzero(~columns)), spread[np.flatnonzero(~columns)]
        if len(recipe.keep) < 2:
            reasons = listed((f"{name!r} is {reason}" for name, reason in set_aside.items()), 4)
            fix = "Keep sparse columns with --missing impute." if why == SPARSE else "Add variables that vary."
            raise ReportgenError(f"Fewer than two variables can be used: {reasons}. {fix}")

    drop(spread.count == 0, EMPTY)
    drop(~spread.varies, CONSTANT)
    if options.missing == "auto":
        drop((2 * spread.count < data.rows) & [name not in data.named for name in recipe.variables], SPARSE)
    if options.top_variance and options.top_variance < len(recipe.keep):
        drop(np.argsort(np.argsort(-spread.deviation, kind="stable")) >= options.top_variance, LOW_VARIANCE)
    while True:
        gaps_allowed, rows_used, rows_complete = _row_rule(data, recipe, spread, options.missing, allowed)
        used = spread
        if rows_used < data.rows:
            used = data.fold("Profiling", partial(_spread, recipe, gaps_allowed))
        if used.varies.all():
            return Preparation(recipe, set_aside, used, gaps_allowed, rows_used, rows_complete)
        drop(~used.varies, CONSTANT_LATER)


def _recipe(
    data: Dataset, profile: Profile, options: Options, kinds: dict[str, str], rows: Mask | slice
) -> tuple[Recipe, Spread]:
    sample, width = profile.sample, len(data.variables)
    total = RowTotal.median_of(sample.values, profile.spread.centre) if options.normalise else None
    if total is not None and total.target <= 0:
        raise ReportgenError("--normalise total is for counts, but half of the rows sum to zero or less.")
    if total is not None and options.no_rows:
        # The median is one row's own total, and the model would give it away.
        total = replace(total, target=float(profile.spread.centre.sum()))
    recipe = Recipe(data.variables, np.arange(width), total, {})
    if kinds:
        values = recipe.apply(sample.values, sample.numbers)
        transforms = {}
        for column, name in enumerate(data.variables):
            if kind := kinds.get(name):
                # The pass below names any rows that the transform cannot take.
                cells = values[rows, column]
                transforms[name] = fit_transform(kind, cells[~Transform(kind).outside(cells)])
        recipe = replace(recipe, transforms=transforms)
    return recipe, _spread_after(data, recipe) if recipe.changes_values else profile.spread


def _spread_after(data: Dataset, recipe: Recipe) -> Spread:
    return data.fold("Transforming", partial(_spread, recipe, len(recipe.keep)))


def _spread(recipe: Recipe, gaps_allowed: int, batch: Batch) -> Spread:
    values = recipe.apply(batch.values, batch.numbers)
    return Spread.of(values if gaps_allowed >= values.shape[1] else values[usable(values, gaps_allowed)])


def _row_rule(data: Dataset, recipe: Recipe, spread: Spread, missing: str, allowed: int | None) -> tuple[int, int, int]:
    """How many gaps a row may have, how many rows that leaves, and how many are complete."""
    if (spread.count == data.rows).all():
        return 0, data.rows, data.rows
    width = len(recipe.keep)
    rows_up_to = data.fold("Profiling", partial(_rows_by_gaps, recipe)).cumsum()
    complete = int(rows_up_to[0])
    cheap = data.rows - complete <= CHEAP_LOSS * data.rows and complete >= 3
    if allowed is None:
        allowed = {"drop": 0, "impute": width, "auto": 0 if cheap else width // 2}[missing]
    used = int(rows_up_to[min(allowed, width)])
    if used < 3:
        emptiest = listed((repr(recipe.variables[column]) for column in np.argsort(spread.count)[:2]), 2)
        raise ReportgenError(
            f"Missing values leave {counted(used, 'row')} of {data.rows:,}, and at least 3 are needed. "
            f"Use --missing impute, or leave out the emptiest columns with -x: {emptiest}."
        )
    return (allowed if used > complete else 0), used, complete


def _rows_by_gaps(recipe: Recipe, batch: Batch) -> Ints:
    gaps = np.count_nonzero(np.isnan(recipe.apply(batch.values, batch.numbers)), axis=1)
    return np.bincount(gaps, minlength=len(recipe.keep) + 1)
