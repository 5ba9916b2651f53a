"""How many components matter?"""

import numpy as np

from reportgen.charts.variance import cumulative, scree
from reportgen.findings import titles
from reportgen.findings.components import artefacts, dimensions
from reportgen.findings.methods import rule_words
from reportgen.page.grid import Entry, Grid, counts, numbers
from reportgen.page.section import Context, Plot, Section
from reportgen.results import Results, Stability
from reportgen.wording import counted, fixed, number, percent

_LISTED = 12


def view(results: Results) -> Context:
    pca, retention, rules = results.pca, results.retention, list[list[Entry]]()
    count = min(pca.rank, max(_LISTED, retention.kept))

    def size(value: float) -> str:
        return (
            number(value, 4) if not results.options.scale else fixed(value, 3) if value >= 0.001 else number(value, 2)
        )

    columns = [numbers(each[:count], size) for each in (pca.eigenvalues, np.sqrt(pca.eigenvalues))]
    columns += [
        numbers(100 * each[:count], lambda x: percent(x / 100, 1)) for each in (pca.shares, pca.shares.cumsum())
    ]
    for rule, kept in retention.rules.items():
        _, name, meaning = rule_words(rule)
        used = " (used)" if rule == retention.rule else ""
        rules.append([name + used, *counts(kept), meaning.format(number(retention.mean_eigenvalue))])
    caption = "Importance" if count == pca.rank else f"The first {count} of {counted(pca.rank, 'component')}"
    head = ["", "Eigenvalue", "SD", "Share", "Cumulative"]
    return {
        "rank": pca.rank,
        "kept": retention.kept,
        "sequential": retention.noise.sequential and 0 < retention.rules["parallel"] < len(retention.noise.line),
        "first_tested": pca.name(retention.rules["parallel"]),
        "intervals": not results[Stability].withheld,
        "filled": results.solution.filled_cells,
        "importance": Grid("importance", caption, head, list(zip(pca.names(count), *columns, strict=True))),
        "rules": Grid("rules", "What each rule keeps", ["Rule", "Keeps", "Meaning"], rules),
        "close_call": _close_call(results) if retention.noise.close else "",
    }


def _close_call(results: Results) -> str:
    noise = results.retention.noise
    around = [index for index in (noise.above - 1, noise.above) if 0 <= index < len(noise.line)]
    index = min(around, key=lambda each: abs(noise.observed[each] / noise.line[each] - 1))
    unfilled = " in the unfilled data" if results.solution.filled_cells else ""
    return (
        f"The call is close: {results.pca.name(index)} has an eigenvalue of {number(noise.observed[index])}{unfilled}, "
        f"against a noise line of {number(noise.line[index])}."
    )


_PLOTS = {"scree": Plot(scree, titles.scree), "cumulative": Plot(cumulative, titles.cumulative)}
SECTION = Section("components", view, _PLOTS, [dimensions, artefacts])
