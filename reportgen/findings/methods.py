"""The methods paragraph, ready to paste into a paper."""

from reportgen.analysis.preparation import LOW_VARIANCE
from reportgen.model.retention.noise import PERCENTILE
from reportgen.study import Study
from reportgen.wording import agree, counted, fixed, listed, p_value, percent, spelled

RULE_NAMES = {
    "parallel": "parallel analysis",
    "kaiser": "Kaiser's rule",
    "elbow": "the elbow of the scree plot",
    "broken-stick": "the broken-stick rule",
    "floor": "a floor of 2% of the variance",
    "count": "a count set in advance",
}


def rule_name(rule: str) -> str:
    return RULE_NAMES.get(rule, f"a cumulative share of {rule}")


def paragraph(study: Study, version: str) -> str:
    analysis, options = study.analysis, study.options
    pca, retention, prepared, stability = analysis.pca, analysis.retention, analysis.prepared, analysis.stability
    noise, kept, recipe = retention.noise, retention.kept, prepared.recipe
    matrix = "correlation matrix" if options.scale else "covariance matrix"
    said = [
        f"We ran a principal component analysis on the {matrix} of {counted(len(analysis.variables), 'variable')} "
        f"in {counted(pca.rows, 'row')}; variables were centred"
        + (" and scaled to unit variance" if options.scale else " but not scaled")
        + " (divisor n − 1)."
    ]
    steps = ["scaled each row to the median row total"] if recipe.total is not None else []
    for kind in sorted({recipe.transforms[name].kind for name in recipe.variables if name in recipe.transforms}):
        names = [
            name for name in recipe.variables if name in recipe.transforms and recipe.transforms[name].kind == kind
        ]
        steps.append(
            f"applied a {kind} transform to {listed(names) if len(names) < 7 else counted(len(names), 'variable')}"
        )
    if options.top_variance:
        steps.append(f"kept the {len(recipe.variables):,} most variable columns")
    if left_out := study.table.stats.rows - analysis.data.rows:
        steps.append(f"excluded {left_out:,} of the {study.table.stats.rows:,} rows")
    for reason in sorted(set(prepared.set_aside.values()) - {LOW_VARIANCE}):
        count = list(prepared.set_aside.values()).count(reason)
        steps.append(f"set aside {spelled(count, 'column')} that {agree(count, 'was', 'were')} {reason}")
    if steps:
        said.append(f"Beforehand we {listed(steps)}.")
    said.append(_missing_values(study))
    null = "column permutations" if noise.method == "permutation" else "simulated tables of unrelated variables"
    line = f"upper bound of the {PERCENTILE}th percentile of {noise.draws:,} {null}"
    parallel = f"parallel analysis ({line}, seed {options.seed})"
    outcome = f"retained {spelled(kept, 'component')}"
    outcome += f", carrying {percent(pca.shares[:kept].sum(), 1)} of the variance" if kept else ""
    if retention.rule == "parallel":
        said.append(f"By {parallel} we {outcome}.")
    else:
        said.append(
            f"By {rule_name(retention.rule)} we {outcome}; {parallel} supported {spelled(noise.above, 'component')}."
        )
    if study.review.rotated is not None and kept > 1:
        said.append("The retained loadings were also rotated by varimax with Kaiser normalisation.")
    if stability.withheld:
        said.append("Stability was judged by leaving out one row at a time.")
    else:
        said.append(f"The 95% intervals are percentile intervals from {stability.draws:,} bootstrap draws.")
    said.append(
        f"Rows were screened by Hotelling's T² and the Q residual at a table-wide level of 5%, which flagged "
        f"{spelled(analysis.scores.outlier_count, 'row')}"
        + ("; we removed none." if analysis.scores.outlier_count else ".")
    )
    if not isinstance(adequacy := study.review.adequacy, str):
        said.append(
            f"The Kaiser–Meyer–Olkin measure was {fixed(adequacy.kmo)}, and Bartlett's test gave "
            f"χ²({adequacy.freedom:,}) = {fixed(adequacy.chi_square, 1)}, {p_value(adequacy.p_value)}."
        )
    said.append(f"The analysis used reportgen {version}.")
    return " ".join(said)


def _missing_values(study: Study) -> str:
    analysis = study.analysis
    prepared, dropped = analysis.prepared, analysis.data.rows - analysis.prepared.rows_used
    if not dropped and not prepared.filled_cells:
        return "No values were missing."
    pairwise = "" if study.options.missing == "drop" else " Correlations used all rows complete for each pair."
    if not prepared.filled_cells:
        return f"We dropped {counted(dropped, 'incomplete row')}.{pairwise}"
    chosen = "" if study.options.component_count else ", chosen by cross-validation"
    first = f"dropped {counted(dropped, 'row')} with more than half the values missing and " if dropped else ""
    rank = analysis.fit.model.filler.rank
    how = f"by regularised iterative PCA (Josse and Husson) of rank {rank}{chosen}"
    if not rank:
        how = "with column means, as no PCA model predicted hidden cells better"
    return (
        f"We {first}filled {counted(prepared.filled_cells, 'missing cell')} {how}. "
        f"Parallel analysis used the unfilled data.{pairwise}"
    )
