"""Which rows are unusual, and why?"""

from reportgen.charts.outliers import outliers
from reportgen.findings import rows, titles
from reportgen.findings.advice import transform_options
from reportgen.findings.naming import cause_text
from reportgen.page.grid import Entry, Grid, Number
from reportgen.page.section import Context, Plot, Section
from reportgen.results import KeptRows, Outliers, Results, Rows
from reportgen.wording import fixed, number

_LISTED = 100


def view(results: Results) -> Context:
    found = results[Outliers]
    return {
        "limits": results.solution.model.limits,
        "verdict": titles.outliers(results),
        "transform_options": transform_options(found.remedies),
        "rows": found.rows and _worst(results, found, found.rows),
    }


def _worst(results: Results, found: Outliers, rows: KeptRows) -> Grid:
    count, label = min(found.count, _LISTED) or len(rows), ["Label"] if results.schema.labels else []
    lines: list[list[Entry]] = []
    for row, (t2, q) in enumerate(zip(rows.t2[:count], rows.q, strict=False)):
        distances = Number(fixed(t2, 1), t2), Number(fixed(q, 1) if results.options.scale else number(q), q)
        why = "; ".join(map(cause_text, found.causes[row]))
        lines.append([str(rows.numbers[row]), *(rows.labels[row] for _ in label), *distances, why])
    caption = "Beyond the limits, worst first" if found.count else "The rows nearest the limits"
    caption += f" ({count} of {found.count:,})" if count < found.count else ""
    return Grid("outliers", caption, ["Row", *label, "T²", "Q", "What sets it apart"], lines)


SECTION = Section("outliers", view, {"outliers": Plot(outliers, titles.outliers, Rows, early=True)}, [rows.outliers])
