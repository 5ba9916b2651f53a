"""Can I cite and repeat it?"""

from dataclasses import dataclass

from reportgen.findings.methods import paragraph
from reportgen.findings.snippets import Snippets, snippets
from reportgen.study import Study, versions


@dataclass(frozen=True)
class View:
    paragraph: str
    command: str
    snippets: Snippets
    versions: str


def view(study: Study) -> View:
    installed = versions()
    return View(
        paragraph=paragraph(study, installed["reportgen"]),
        command=study.options.command(["-" if name == "stdin" else name for name in study.files]),
        snippets=snippets(study),
        versions=", ".join(f"{name} {version}" for name, version in installed.items()),
    )
