"""Can I cite and repeat it?"""

from reportgen.findings.methods import paragraph
from reportgen.findings.snippets import snippets
from reportgen.page.section import Context, Section
from reportgen.results import Results, Rotation, versions


def view(results: Results) -> Context:
    source, installed = results.source, versions()
    return {
        "paragraph": paragraph(results, installed["reportgen"]),
        "nothing_to_rotate": results.options.rotate and Rotation not in results,
        "command": results.options.command(["-" if name == "stdin" else name for name in source.files]),
        "size": source.size,
        "sha256": source.sha256,
        "snippets": snippets(results),
        "versions": ", ".join(f"{name} {version}" for name, version in installed.items()),
    }


SECTION = Section("methods", view)
