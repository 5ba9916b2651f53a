"""What does this data say?"""

from dataclasses import dataclass

from reportgen.findings.handling import handling
from reportgen.findings.summary import summarise
from reportgen.findings.summary.finding import Finding
from reportgen.study import Study


@dataclass(frozen=True)
class View:
    findings: list[Finding]
    handling: list[str]


def view(study: Study) -> View:
    return View(summarise(study), handling(study))
