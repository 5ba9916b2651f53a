"""The whole analysis, step by step."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.checks.adequacy import Adequacy, adequacy, varimax
from reportgen.analysis.checks.artefacts import Artefact, find_artefacts
from reportgen.analysis.checks.sensitivity import Sensitivity, refit
from reportgen.analysis.checks.stability import Stability, assess
from reportgen.analysis.fitting import Fit, fit
from reportgen.analysis.preparation import Preparation, prepare
from reportgen.analysis.profile import Profile, take_profile
from reportgen.analysis.rows.groups import FEWEST_SHOWN, Pooling, pool
from reportgen.analysis.rows.scoring import Keep, Scores, score_rows
from reportgen.analysis.variables.correlation import (
    Correlations,
    by_importance,
    correlate,
    pairs_of,
    shown_variables,
    spectral_axis,
)
from reportgen.analysis.variables.distributions import Distributions, describe
from reportgen.analysis.variables.redundancy import Redundancy, find_redundancy
from reportgen.analysis.variables.straightening import Forms, Suggestion, fit_forms, skew_remedies, suggest
from reportgen.arrays import Floats, Ints
from reportgen.dataset import Dataset
from reportgen.errors import ReportgenError
from reportgen.model.components import Components
from reportgen.model.retention.rules import Retention
from reportgen.options import Options

LONGEST_SHORT_SIDE = 6000
MOST_WIDE_CELLS = 250_000_000
FEWEST_PRIVATE_ROWS = 20


@dataclass(frozen=True)
class Analysis:
    """What the figures are drawn from."""

    data: Dataset
    options: Options
    profile: Profile
    prepared: Preparation
    fit: Fit
    axis: Floats | None  # the wavelengths, if the variables are a spectrum
    importance: Ints  # all variables, those that matter most first
    shown: Ints  # the variables that figures and tables show, in file order
    pooling: Pooling
    scores: Scores
    page_values: Floats  # the page's rows x the shown variables, after the recipe
    correlations: Correlations
    forms: Forms
    distributions: Distributions
    stability: Stability

    @property
    def variables(self) -> list[str]:
        return self.prepared.recipe.variables

    @property
    def pca(self) -> Components:
        return self.fit.model.pca

    @property
    def retention(self) -> Retention:
        return self.fit.retention

    @property
    def described(self) -> int:
        """Parallel analysis is strict, so at least two components are mapped and described."""
        return min(max(self.retention.kept, 2), self.pca.rank)


@dataclass(frozen=True)
class Review:
    """What no figure needs. It is worked out while the figures are being drawn."""

    redundancy: Redundancy
    suggestions: dict[str, Suggestion]
    skew_remedies: dict[str, str]
    sensitivity: Sensitivity
    artefacts: list[Artefact]
    adequacy: Adequacy | str
    rotated: Floats | None


def analyse(data: Dataset, options: Options, kinds: dict[str, str], keep: Keep) -> Analysis:
    """`kinds` gives the transform that is asked for, by variable."""
    width = min(len(data.variables), options.top_variance or len(data.variables))
    _check_size(data.rows, width)
    profile = take_profile(data, options.seed, wide=width > data.rows)
    prepared = prepare(data, profile, options, kinds)
    if "auto" in options.transform:
        suggested = {name: each.transform.kind for name, each in _suggestions(profile, prepared).items()}
        prepared = prepare(data, profile, options, suggested | kinds)
    if options.no_rows:
        _check_privacy(prepared)
    fitted = fit(data, profile, prepared, options)

    recipe, sample, rows = prepared.recipe, profile.sample, fitted.rows
    axis = spectral_axis(recipe.variables, rows.filled)
    importance = by_importance(fitted.model.pca, fitted.retention.kept)
    shown = shown_variables(importance, axis)
    grouping = data.groupings[0] if data.groupings else None
    pooling = pool(grouping, fitted.group_sizes, prepared.rows_used, FEWEST_SHOWN if options.no_rows else 1)
    gaps_allowed = None if prepared.rows_complete == data.rows else prepared.gaps_allowed
    scores = score_rows(data, fitted, gaps_allowed, shown, pooling, profile, options.seed, keep)
    page_values = recipe.keeping(shown).apply(scores.page.read, scores.page.numbers)

    values = rows.values[:, shown][rows.used]
    groups = pooling.of(sample.groups[rows.used, 0]) if grouping else np.full(len(values), -1)
    if not profile.whole:
        # The page's rows hold the small groups that the sample may have missed.
        missed = scores.page.used & ~np.isin(scores.page.groups, groups)
        values, groups = np.vstack([values, page_values[missed]]), np.append(groups, scores.page.groups[missed])
    # These steps need nothing from one another, and NumPy lets two run at once.
    with ThreadPoolExecutor(1) as beside:
        correlations = beside.submit(correlate, fitted, shown)
        distributions = describe(values, groups, len(pooling.names), prepared.spread[shown], options.no_rows)
        stability = assess(fitted, shown, options.scale, prepared.filled_cells > 0, options.seed)
        forms = fit_forms(rows.correlated[:, shown], _lowest(profile, prepared)[shown], pairs_of(fitted, shown))
    return Analysis(
        data=data,
        options=options,
        profile=profile,
        prepared=prepared,
        fit=fitted,
        axis=axis,
        importance=importance,
        shown=shown,
        pooling=pooling,
        scores=scores,
        page_values=page_values,
        correlations=correlations.result(),
        forms=forms,
        distributions=distributions,
        stability=stability,
    )


def review(analysis: Analysis) -> Review:
    fitted, options, scores = analysis.fit, analysis.options, analysis.scores
    kept, sample, limits = analysis.retention.kept, analysis.profile.sample, fitted.model.limits
    redundancy = find_redundancy(fitted, analysis.importance, analysis.axis is not None)
    suggestions = _suggestions(analysis.profile, analysis.prepared)
    squares = fitted.scores[:, : limits.components] ** 2
    t2, q = squares @ (1 / analysis.pca.eigenvalues[: limits.components]), fitted.distance - squares.sum(axis=1)
    flagged, any_flagged = limits.excess(t2, q) > 1, scores.outlier_count > 0
    # Causes are values as read, which are not on the scale of normalised ones.
    causes = [] if options.normalise else scores.causes[: scores.outlier_count]
    low = _lowest(analysis.profile, analysis.prepared)
    rotate = options.rotate and kept
    return Review(
        redundancy=redundancy,
        suggestions=suggestions,
        skew_remedies=skew_remedies(causes, fitted.rows.values, low, analysis.variables, analysis.pca.rows),
        sensitivity=refit(
            fitted, limits.components, analysis.importance, flagged, any_flagged, redundancy, suggestions, options.scale
        ),
        artefacts=find_artefacts(fitted, analysis.described, options.scale, sample, scores.page, redundancy),
        adequacy=adequacy(fitted, analysis.prepared.filled_cells > 0),
        rotated=varimax(analysis.pca.loadings[:, :kept], analysis.variables) if rotate else None,
    )


def _lowest(profile: Profile, prepared: Preparation) -> Floats:
    """Each variable's minimum over every row, used or not. Normalising keeps its sign."""
    recipe = prepared.recipe
    transformed = [name in recipe.transforms for name in recipe.variables]
    return np.where(transformed, -np.inf, profile.spread.low[recipe.keep])


def _suggestions(profile: Profile, prepared: Preparation) -> dict[str, Suggestion]:
    low = _lowest(profile, prepared)
    if not (low >= 0).any():
        return {}
    return suggest(prepared.recipe.apply(profile.sample.values, profile.sample.numbers), low, prepared.recipe.variables)


def _check_size(rows: int, width: int) -> None:
    if min(rows, width) > LONGEST_SHORT_SIDE or (width > rows and rows * width > MOST_WIDE_CELLS):
        raise ReportgenError(
            f"{rows:,} rows of {width:,} variables is too large: one of the two must be {LONGEST_SHORT_SIDE:,} or "
            f"less, and a wide table may have {MOST_WIDE_CELLS:,} cells. Use --top-variance 2000."
        )


def _check_privacy(prepared: Preparation) -> None:
    rows, width = prepared.rows_used, len(prepared.recipe.keep)
    if rows < FEWEST_PRIVATE_ROWS or width >= rows:
        raise ReportgenError(
            f"--no-rows needs at least {FEWEST_PRIVATE_ROWS} rows, and more rows than variables, or the model itself "
            f"gives rows away. This table has {rows:,} rows and {width:,} variables. Add rows or use fewer variables."
        )
