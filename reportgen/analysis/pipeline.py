"""The passes over the rows: profile, prepare, fit and score."""

from dataclasses import replace

import numpy as np

from reportgen.analysis.context import Analysis
from reportgen.analysis.fitting import fit
from reportgen.analysis.preparation import Decisions, prepare, prepare_as_before
from reportgen.analysis.profile import take_profile
from reportgen.analysis.rows.colouring import best_first
from reportgen.analysis.rows.groups import pool
from reportgen.analysis.rows.scoring import Keep, score_rows
from reportgen.analysis.variables.choosing import by_importance, shown_variables, spectral_axis
from reportgen.analysis.variables.straightening import suggest
from reportgen.dataset import Dataset
from reportgen.errors import ReportgenError
from reportgen.results import Results, Solution, Source

LONGEST_SHORT_SIDE = 6000
MOST_WIDE_CELLS = 250_000_000


def analyse(data: Dataset, source: Source, kinds: dict[str, str], keep: Keep, earlier: Decisions | None) -> Analysis:
    """`kinds` gives the transform that is asked for, by variable."""
    options = source.options
    width = min(len(data.variables), options.top_variance or len(data.variables))
    _check_size(data.rows, width)
    profile = take_profile(data, options.seed, wide=width > data.rows)
    prepared = prepare_as_before(data, profile, earlier) if earlier else prepare(data, profile, options, kinds)
    if "auto" in options.transform and not earlier:
        suggested = {name: each.transform.kind for name, each in suggest(profile, prepared).items()}
        prepared = prepare(data, profile, options, suggested | kinds)
    fitted, names = fit(data, profile, prepared, options, earlier), prepared.recipe.variables
    if not earlier:
        data, profile, fitted = best_first(data, profile, fitted, options)
    axis, importance = spectral_axis(names, fitted.rows.filled), by_importance(fitted.model.pca, fitted.retention.kept)
    solution = Solution(
        model=fitted.model,
        retention=fitted.retention,
        set_aside=prepared.set_aside,
        rows=data.rows,
        rows_complete=prepared.rows_complete,
        gaps_allowed=prepared.gaps_allowed,
        filled_cells=prepared.filled_cells,
        sampled=None if profile.whole else len(profile.sample.numbers),
        deviation=prepared.spread.deviation,
        axis=axis,
        importance=importance,
        shown=np.flatnonzero(np.isin(names, earlier.shown)) if earlier else shown_variables(importance, axis),
    )
    schema = source.schema.setting_aside(prepared.set_aside).regrouped(data.groupings)
    results = Results([replace(source, schema=schema), solution])
    pooling = pool(data.groupings[0].levels if data.groupings else [], fitted.coloured_sizes)
    analysis = Analysis(data, profile, prepared, fitted, pooling, results)
    return analysis.plus(score_rows(analysis, keep))


def _check_size(rows: int, width: int) -> None:
    if min(rows, width) > LONGEST_SHORT_SIDE or (width > rows and rows * width > MOST_WIDE_CELLS):
        raise ReportgenError(
            f"{rows:,} rows of {width:,} variables is too large: one of the two must be {LONGEST_SHORT_SIDE:,} or "
            f"less, and a wide table may have {MOST_WIDE_CELLS:,} cells. Use --top-variance 2000."
        )
