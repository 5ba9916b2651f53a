"""What a report holds: its sections, and the steps that work out their numbers."""

import operator
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from reportgen.analysis.checks.adequacy import adequacy
from reportgen.analysis.checks.artefacts import find_artefacts
from reportgen.analysis.checks.sensitivity import refit
from reportgen.analysis.checks.stability import assess
from reportgen.analysis.context import Step
from reportgen.analysis.rows.scoring import Keep
from reportgen.analysis.rows.steps import retrace
from reportgen.analysis.variables.correlation import correlate
from reportgen.analysis.variables.distributions import describe, summarise_columns
from reportgen.analysis.variables.redundancy import find_redundancy
from reportgen.analysis.variables.rotating import rotate
from reportgen.analysis.variables.straightening import fit_lines, suggest_transforms
from reportgen.dataset import Progress
from reportgen.findings.handling import handling
from reportgen.options import Options
from reportgen.page.section import Section
from reportgen.page.sections import (
    components,
    correlations,
    data,
    methods,
    outliers,
    rows,
    stability,
    steps,
    summary,
    variables,
)
from reportgen.results import Results
from reportgen.results.statements import Statements
from reportgen.study import analysed
from reportgen.tables.reader import Data

# A section, the steps that figures need, and those that can run while the figures are drawn, in this order.
CONTENTS: list[tuple[Section, list[Step], list[Step]]] = [
    (summary.SECTION, [], []),
    (data.SECTION, [describe], [summarise_columns]),
    (correlations.SECTION, [correlate, fit_lines], [find_redundancy, suggest_transforms]),
    (components.SECTION, [], [find_artefacts]),
    (variables.SECTION, [], [rotate]),
    (rows.SECTION, [], []),
    (outliers.SECTION, [], []),
    (stability.SECTION, [assess], [refit, adequacy]),
    (steps.SECTION, [], [retrace]),
    (methods.SECTION, [], []),
]
_MOST_FINDINGS = 6
SECTIONS = [section for section, _, _ in CONTENTS]


def conduct(
    table: Data, options: Options, progress: Progress, keep: Keep, draw: Callable[[Results], object]
) -> Results:
    """What the report may show. `draw` is called as soon as the figures can be made."""
    with analysed(table, options, progress, keep) as analysis:
        first = [partial(step, analysis) for _, own, _ in CONTENTS for step in own]
        # These steps need nothing from one another, and NumPy lets two run at once.
        with ThreadPoolExecutor(2) as pool:
            analysis = analysis.plus(pool.map(operator.call, first))
        draw(_public(analysis.results))
        progress("Checking", 1)
        for step in (step for _, _, own in CONTENTS for step in own):
            analysis = analysis.plus([step(analysis)])
        results = _public(analysis.results)
    return results.plus([_statements(results)])


def _public(results: Results) -> Results:
    return results.without_rows() if results.options.no_rows else results


def _statements(results: Results) -> Statements:
    sections = [section for section in SECTIONS if section.needs in results]
    found = [finding for section in sections for rule in section.findings for finding in rule(results)]
    titles = {name: plot.title(results) for section in sections for name, plot in section.plots_in(results).items()}
    return Statements(sorted(found, key=lambda each: -each.weight)[:_MOST_FINDINGS], handling(results), titles)
