"""How many components matter?"""

from dataclasses import dataclass

import numpy as np

from reportgen.findings.methods import rule_name
from reportgen.findings.naming import component
from reportgen.model.retention.rules import MOST
from reportgen.page.grid import Grid
from reportgen.study import Study
from reportgen.wording import capitalised, counted, fixed, number, percent

_LISTED = 12


@dataclass(frozen=True)
class View:
    importance: Grid
    rules: Grid
    close_call: str


def view(study: Study) -> View:
    pca, retention = study.analysis.pca, study.analysis.retention
    count = min(pca.rank, max(_LISTED, retention.kept))
    eigenvalues, shares = pca.eigenvalues[:count], pca.shares[:count]

    def column(values: list[float]) -> list[str]:
        if study.options.scale:
            return [fixed(value, 3) if value >= 0.001 else number(value, 2) for value in values]
        return [number(value, 4) for value in values]

    importance = zip(
        map(component, range(count)),
        column(eigenvalues.tolist()),
        column(np.sqrt(eigenvalues).tolist()),
        (percent(share, 1) for share in shares),
        (percent(total, 1) for total in shares.cumsum()),
        strict=True,
    )
    criteria = {
        "parallel": "those that beat unrelated variables",
        "kaiser": f"eigenvalues above the mean, {number(retention.mean_eigenvalue)}",
        "elbow": "those before the scree plot's bend",
        "broken-stick": "shares above a random split's",
        "floor": "shares of 2% or more",
    }
    names = {
        "floor": "2% floor",
        "elbow": "Elbow",
        "broken-stick": "Broken stick",
        "kaiser": "Kaiser",
        MOST: "90% cumulative",
    }
    rules = [
        [
            names.get(rule, capitalised(rule_name(rule))) + (" (used)" if rule == retention.rule else ""),
            str(kept),
            criteria.get(rule, f"the fewest that reach {rule}"),
        ]
        for rule, kept in retention.rules.items()
    ]
    caption = "Importance" if count == pca.rank else f"The first {count} of {counted(pca.rank, 'component')}"
    return View(
        Grid("importance", caption, ["", "Eigenvalue", "SD", "Share", "Cumulative"], list(importance)),
        Grid("rules", "What each rule keeps", ["Rule", "Keeps", "Meaning"], rules, prose=True),
        _close_call(study) if retention.noise.close else "",
    )


def _close_call(study: Study) -> str:
    noise = study.analysis.retention.noise
    around = [index for index in (noise.above - 1, noise.above) if 0 <= index < len(noise.line)]
    index = min(around, key=lambda each: abs(noise.observed[each] / noise.line[each] - 1))
    unfilled = " in the unfilled data" if study.analysis.prepared.filled_cells else ""
    return (
        f"The call is close: {component(index)} has an eigenvalue of {number(noise.observed[index])}{unfilled}, "
        f"against a noise line of {number(noise.line[index])}."
    )
