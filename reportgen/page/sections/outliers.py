"""Which rows are unusual, and why?"""

from dataclasses import dataclass

from reportgen.findings.advice import transform_options
from reportgen.findings.naming import cause_text
from reportgen.page.grid import Grid
from reportgen.study import Study
from reportgen.wording import fixed, number

_LISTED = 100


@dataclass(frozen=True)
class View:
    rows: Grid | None
    transform_options: str


def view(study: Study) -> View:
    scores = study.analysis.scores
    advice = transform_options(study.review.skew_remedies)
    if study.options.no_rows:
        return View(None, advice)
    rows, count = scores.unusual, min(scores.outlier_count, _LISTED) or len(scores.unusual)
    lines = [
        [
            str(rows.numbers[row]),
            *([] if study.roles.label is None else [rows.labels[row]]),
            fixed(rows.t2[row], 1),
            fixed(rows.q[row], 1) if study.options.scale else number(rows.q[row]),
            "; ".join(map(cause_text, scores.causes[row])),
        ]
        for row in range(count)
    ]
    label = [] if study.roles.label is None else ["Label"]
    caption = "The rows nearest the limits" if not scores.outlier_count else "Beyond the limits, worst first"
    caption += f" ({count} of {scores.outlier_count:,})" if count < scores.outlier_count else ""
    head = ["Row", *label, "T²", "Q", "What sets it apart"]
    return View(Grid("outliers", caption, head, lines, words=1 + len(label), prose=True), advice)
