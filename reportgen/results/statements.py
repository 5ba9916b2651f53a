"""What is said of the results. The record, the page and the mail all quote this."""

from dataclasses import dataclass

from reportgen.results.part import Part, Record


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    section: str  # where the evidence is
    weight: int  # the heaviest are kept, and come first


@dataclass(frozen=True)
class Statements(Part):
    findings: list[Finding]
    handling: list[str]
    titles: dict[str, str]  # by figure

    def entries(self) -> Record:
        findings = [{"kind": each.kind, "text": each.text} for each in self.findings]
        return {"findings": findings, "handling": self.handling, "figures": self.titles}
