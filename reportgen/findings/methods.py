"""The methods paragraph, ready to paste into a paper."""

from reportgen.findings.naming import row_total
from reportgen.model.retention.noise import PERCENTILE
from reportgen.model.retention.rules import GAP
from reportgen.results import LOW_VARIANCE, Adequacy, Outliers, Results, Rotation, Stability
from reportgen.wording import agree, counted, fixed, listed, p_value, percent, spelled

# Each rule's name in a sentence and in a table, and what it keeps.
_RULES = {
    "auto": (
        "a sequential test",
        "Sequential test",
        "those that beat chance given the earlier ones, and stand apart",
    ),
    "parallel": ("parallel analysis", "Parallel analysis", "those that beat unrelated variables"),
    "kaiser": ("Kaiser's rule", "Kaiser", "eigenvalues above the mean, {}"),
    "elbow": ("the elbow of the scree plot", "Elbow", "those before the scree plot's bend"),
    "broken-stick": ("the broken-stick rule", "Broken stick", "shares above a random split's"),
    "floor": ("a floor of 2% of the variance", "2% floor", "shares of 2% or more"),
    "count": ("a count set in advance", "", ""),
}


def rule_words(rule: str) -> tuple[str, str, str]:
    return _RULES.get(rule, (f"a cumulative share of {rule}", f"{rule} cumulative", f"the fewest that reach {rule}"))


def paragraph(results: Results, version: str) -> str:
    options, solution, pca, retention = results.options, results.solution, results.pca, results.retention
    noise, kept, recipe, stability = retention.noise, retention.kept, solution.model.recipe, results[Stability]
    matrix = "correlation matrix" if options.scale else "covariance matrix"
    said = [
        f"We ran a principal component analysis on the {matrix} of {counted(len(results.variables), 'variable')} "
        f"in {counted(pca.rows, 'row')}; variables were centred"
        + (" and scaled to unit variance" if options.scale else " but not scaled")
        + " (divisor n − 1)."
    ]
    steps = [f"scaled each row to {row_total(results)}"] if recipe.total is not None else []
    for kind in sorted({each.kind for each in recipe.applied.values()}):
        names = [name for name, each in recipe.applied.items() if each.kind == kind]
        steps.append(
            f"applied a {kind} transform to {listed(names) if len(names) < 7 else counted(len(names), 'variable')}"
        )
    if options.top_variance:
        steps.append(f"kept the {len(recipe.variables):,} most variable columns")
    if left_out := results.source.rows - results.solution.rows:
        steps.append(f"excluded {left_out:,} of the {results.source.rows:,} rows")
    for reason in sorted(set(solution.set_aside.values()) - {LOW_VARIANCE}):
        count = list(solution.set_aside.values()).count(reason)
        steps.append(f"set aside {spelled(count, 'column')} that {agree(count, 'was', 'were')} {reason}")
    if steps:
        said.append(f"Beforehand we {listed(steps)}.")
    said.append(_missing_values(results))
    null = "column permutations" if noise.method == "permutation" else "simulated tables of unrelated variables"
    line = f"upper bound of the {PERCENTILE}th percentile of {noise.draws:,} {null}"
    parallel = f"parallel analysis ({line}, seed {options.seed})"
    outcome = f"retained {spelled(kept, 'component')}"
    outcome += f", carrying {percent(pca.shares[:kept].sum(), 1)} of the variance" if kept else ""
    if noise.sequential:
        parallel += (
            ", followed by a test of each further eigenvalue against a factor model of those before it (after Achim, "
            f"and Dobriban and Owen) up to the last significant one that was {GAP} times the next,"
        )
    if retention.rule in ("auto", "parallel"):
        said.append(f"By {parallel} we {outcome}.")
    else:
        supported = spelled(retention.supported, "component")
        said.append(f"By {rule_words(retention.rule)[0]} we {outcome}; {parallel} supported {supported}.")
    if Rotation in results and kept > 1:
        said.append("The retained loadings were also rotated by varimax with Kaiser normalisation.")
    if stability.withheld:
        said.append("Stability was judged by leaving out one row at a time.")
    else:
        said.append(f"The 95% intervals are percentile intervals from {stability.draws:,} bootstrap draws.")
    said.append(
        f"Rows were screened by Hotelling's T² and the Q residual at a table-wide level of 5%, which flagged "
        f"{spelled(results[Outliers].count, 'row')}" + ("; we removed none." if results[Outliers].count else ".")
    )
    if (kmo := results[Adequacy].kmo) is not None and (test := results[Adequacy].bartlett):
        said.append(
            f"The Kaiser–Meyer–Olkin measure was {fixed(kmo)}, and Bartlett's test gave "
            f"χ²({test['df']:,}) = {fixed(test['chi_square'], 1)}, {p_value(test['p_value'])}."
        )
    said.append(f"The analysis used reportgen {version}.")
    return " ".join(said)


def _missing_values(results: Results) -> str:
    solution, dropped = results.solution, results.solution.rows - results.pca.rows
    if not dropped and not solution.filled_cells:
        return "No values were missing."
    pairwise = "" if results.options.missing == "drop" else " Correlations used all rows complete for each pair."
    if not solution.filled_cells:
        return f"We dropped {counted(dropped, 'incomplete row')}.{pairwise}"
    chosen = "" if results.options.component_count else ", chosen by cross-validation"
    first = f"dropped {counted(dropped, 'row')} with more than half the values missing and " if dropped else ""
    rank = results.solution.model.filler.rank
    how = f"by regularised iterative PCA (Josse and Husson) of rank {rank}{chosen}"
    if not rank:
        how = "with column means, as no PCA model predicted hidden cells better"
    return (
        f"We {first}filled {counted(solution.filled_cells, 'missing cell')} {how}. "
        f"Parallel analysis used the unfilled data.{pairwise}"
    )
