"""The findings that open a report. A new kind is a function in `_RULES`."""

from collections.abc import Callable, Iterator

from reportgen.findings.summary import components, rows, variables
from reportgen.findings.summary.finding import Finding
from reportgen.study import Study

_MOST_FINDINGS = 6
_RULES: tuple[Callable[[Study], Iterator[Finding]], ...] = (
    components.dimensions,
    components.artefacts,
    components.stories,
    components.choices,
    rows.groups,
    rows.outliers,
    variables.redundancy,
    variables.only_pair,
    variables.loners,
    variables.transforms,
)


def summarise(study: Study) -> list[Finding]:
    found = [finding for rule in _RULES for finding in rule(study)]
    return sorted(found, key=lambda finding: -finding.weight)[:_MOST_FINDINGS]
