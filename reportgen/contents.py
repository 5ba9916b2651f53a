"""What a report holds: its sections, and the steps that work out their numbers."""

import operator
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module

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
from reportgen.results import Results, Statements
from reportgen.study import analysed
from reportgen.tables.reader import Data

# A section's module, the steps that figures need, and those that can run while the figures are drawn, in this order.
CONTENTS: list[tuple[str, list[Step], list[Step]]] = [
    ("summary", [], []),
    ("data", [describe], [summarise_columns]),
    ("correlations", [correlate, fit_lines], [find_redundancy, suggest_transforms]),
    ("components", [], [find_artefacts]),
    ("variables", [], [rotate]),
    ("rows", [], []),
    ("outliers", [], []),
    ("stability", [assess], [refit, adequacy]),
    ("steps", [], [retrace]),
    ("methods", [], []),
]
_MOST_FINDINGS = 6


def sections() -> list[Section]:
    return [import_module(f"reportgen.page.sections.{name}").SECTION for name, _, _ in CONTENTS]


def conduct(
    table: Data, options: Options, progress: Progress, keep: Keep, draw: Callable[[Results, bool], object]
) -> Results:
    """What the report may show. `draw` is called as soon as the early figures can be made, and then the others."""
    with analysed(table, options, progress, keep) as analysis:
        first = [partial(step, analysis) for _, own, _ in CONTENTS for step in own]
        # These steps need nothing from one another, and NumPy lets two run at once.
        with ThreadPoolExecutor(2) as pool:
            parts = pool.map(operator.call, first)
            analysis = analysis.plus([next(parts)])
            draw(_public(analysis.results), True)
            analysis = analysis.plus(parts)
        draw(_public(analysis.results), False)
        progress("Checking", 1)
        for step in (step for _, _, own in CONTENTS for step in own):
            analysis = analysis.plus([step(analysis)])
        results = _public(analysis.results)
    return results.plus([_statements(results)])


def _public(results: Results) -> Results:
    return results.without_rows() if results.options.no_rows else results


def _statements(results: Results) -> Statements:
    shown = [section for section in sections() if section.needs in results]
    found = [finding for section in shown for rule in section.findings for finding in rule(results)]
    titles = {name: plot.title(results) for section in shown for name, plot in section.plots_in(results).items()}
    return Statements(sorted(found, key=lambda each: -each.weight)[:_MOST_FINDINGS], handling(results), titles)
