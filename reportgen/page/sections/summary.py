"""What does this data say?"""

from reportgen.charts.maps import biplot
from reportgen.findings import titles
from reportgen.page.section import Context, Plot, Section
from reportgen.results import Results, Statements


def view(results: Results) -> Context:
    return {"findings": results[Statements].findings, "handling": results[Statements].handling}


SECTION = Section("summary", view, {"biplot": Plot(biplot, titles.biplot, early=True)})
