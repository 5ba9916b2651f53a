"""A study's results in the record's shape."""

from dataclasses import asdict
from typing import Any

import numpy as np

from reportgen.analysis.checks.adequacy import Adequacy
from reportgen.analysis.pipeline import Analysis
from reportgen.analysis.rows.groups import FEWEST_SHOWN
from reportgen.archive.model import model_entries
from reportgen.archive.packing import FORMAT, Record
from reportgen.arrays import nested
from reportgen.findings.handling import handling
from reportgen.findings.summary import summarise
from reportgen.findings.titles import figure_titles
from reportgen.model.preprocessing.transforms import Transform
from reportgen.study import Study, versions
from reportgen.tables.schema.roles import UNUSED


def make_record(study: Study, title: str, created: str) -> Record:
    analysis, review = study.analysis, study.review
    names, private, scores = analysis.variables, study.options.no_rows, analysis.scores
    correlations, retention = analysis.correlations, analysis.retention
    shown = [names[j] for j in analysis.shown.tolist()]
    pca, transforms = model_entries(analysis.fit.model, analysis.prepared.filled_cells > 0, private)
    return {
        "format": FORMAT,
        "title": title,
        "created": created,
        "options": study.options.for_record(),
        "versions": versions(),
        "source": {"name": study.name, "bytes": study.size, "sha256": study.sha256, "rows": study.table.stats.rows},
        "reading": _reading(study),
        "columns": _columns(study),
        "correlation": {
            "variables": shown,
            "pearson": correlations.pearson,
            "spearman": correlations.spearman,
            "pairs": correlations.pairs.count.astype(np.int64),
        },
        "redundancy": [
            {"drop": names[each.drop], "from": [names[j] for j in each.sources]}
            | {"slopes": each.slopes, "intercept": each.intercept, "r2": each.r2}
            for each in review.redundancy.found
        ],
        "transforms": {
            "applied": transforms,
            "suggested": {name: _suggested(each.transform) for name, each in review.suggestions.items()},
        },
        "pca": pca
        | {"filled_cells": analysis.prepared.filled_cells, "kept": retention.kept, "rules": retention.rules}
        | {"outlier_count": scores.outlier_count},
        "rows": None if private else _rows(analysis),
        "outliers": None if private else _outliers(analysis),
        "groups": [
            {"column": each.name, "eta2": each.eta2}
            | ({} if private else {"levels": each.levels, "counts": each.sizes, "v_test": each.v_tests})
            for each in scores.separations
        ],
        "supplementary": [
            {"column": name, "correlations": row}
            for name, row in zip(analysis.data.supplementary, nested(scores.supplementary_correlations), strict=True)
        ],
        "rotation": None if review.rotated is None else {"loadings": review.rotated},
        "diagnostics": _diagnostics(review.adequacy),
        "stability": _stability(study, shown),
        "findings": [{"kind": finding.kind, "text": finding.text} for finding in summarise(study)],
        "handling": handling(study),
        "figures": figure_titles(analysis),
    }


def _suggested(transform: Transform) -> dict[str, Any]:
    return {"kind": transform.kind, "lambda": transform.power}


def _reading(study: Study) -> dict[str, Any]:
    table, analysed = study.table, {*study.analysis.prepared.recipe.variables, *study.analysis.data.supplementary}
    codes = {table.names[j]: sorted(each) for j, each in table.missing_codes.items() if table.names[j] in analysed}
    return asdict(table.reading) | {"numeric_codes": codes}


def _columns(study: Study) -> list[dict[str, Any]]:
    analysis, figures = study.analysis, {}
    least = FEWEST_SHOWN if study.options.no_rows else 1
    for names, spread in (
        (analysis.data.variables, analysis.profile.spread),
        (analysis.data.supplementary, analysis.profile.supplementary),
    ):
        for name, count, mean in zip(names, spread.count.tolist(), spread.centre.tolist(), strict=True):
            figures[name] = count, mean if count >= least else None
    columns = []
    for name, role, reason in study.columns:
        count, mean = (None, None) if role == UNUSED else figures.get(name, (None, None))
        columns.append({"name": name, "role": role, "reason": reason, "count": count, "mean": mean})
    return columns


def _rows(analysis: Analysis) -> list[dict[str, Any]]:
    page = analysis.scores.page
    # A short table keeps ten digits, and a long one seven, which is plenty to draw and check it.
    digits = ".10g" if len(page) <= 500 else ".7g"
    measures = np.column_stack([page.t2, page.q, page.scores])[page.used].tolist()
    rows = []
    for number, label, exact in zip(page.numbers[page.used].tolist(), page.labels[page.used], measures, strict=True):
        t2, q, *scores = (float(format(value, digits)) for value in exact)
        rows.append({"number": number, "label": label or None, "scores": scores, "t2": t2, "q": q})
    return rows


def _outliers(analysis: Analysis) -> list[dict[str, Any]]:
    scores, rows = analysis.scores, analysis.scores.unusual
    return [
        {"number": int(rows.numbers[row]), "label": rows.labels[row] or None, "t2": rows.t2[row], "q": rows.q[row]}
        | {"causes": [cause.variable for cause in causes]}
        | {
            "values": [cause.value for cause in causes],
            "expected": [cause.expected if np.isfinite(cause.expected) else None for cause in causes],
        }
        for row, causes in enumerate(scores.causes[: scores.outlier_count])
    ]


def _diagnostics(adequacy: Adequacy | str) -> dict[str, Any]:
    if isinstance(adequacy, str):
        return dict.fromkeys(("kmo", "kmo_by_variable", "bartlett", "vif")) | {"reason": adequacy}
    bartlett = {"chi_square": adequacy.chi_square, "df": adequacy.freedom, "p_value": adequacy.p_value}
    return {
        "kmo": adequacy.kmo,
        "kmo_by_variable": adequacy.kmo_by_variable,
        "bartlett": bartlett,
        "vif": adequacy.vif,
        "reason": None,
    }


def _stability(study: Study, shown: list[str]) -> dict[str, Any]:
    stability = study.analysis.stability
    return {
        "method": "leave-one-out" if stability.withheld else "bootstrap",
        "draws": stability.draws,
        "eigenvalues": None if stability.withheld else stability.eigenvalues,
        "variables": shown,
        "loadings": stability.loadings,
        "steadiness": stability.steadiness,
        "checks": [
            {"kind": check.kind, "agreement": check.agreement, "verdict": check.verdict}
            for check in study.review.sensitivity.checks
        ],
    }
