"""The lines of Python and of R that give the report's numbers."""

import json

from reportgen.options import analysis_options
from reportgen.results import Changes, Results

_MOST_NAMES = 40
_FUNCTIONS = ("log", "log1p", "sqrt")


def snippets(results: Results) -> dict[str, str]:
    python, r = _direct(results) or _through_reportgen(results)
    scaled = results.options.scale
    python += [
        "Z = (X - X.mean()) / X.std(ddof=1)" if scaled else "Z = X - X.mean()",
        f'pca = PCA(n_components={results.pca.components}, svd_solver="full").fit(Z)',
        "eigenvalues, eigenvectors = pca.explained_variance_, pca.components_.T",
        "scores = pca.transform(Z)",
    ]
    r += [
        f"pca <- prcomp(X, scale. = {str(scaled).upper()})",
        "eigenvalues <- pca$sdev^2; eigenvectors <- pca$rotation; scores <- pca$x",
    ]
    return {"python": "\n".join(["from sklearn.decomposition import PCA", *python]), "r": "\n".join(r)}


def _quoted(text: str) -> str:
    """A string literal that Python and R read alike."""
    return json.dumps(text, ensure_ascii=False)


def _direct(results: Results) -> tuple[list[str], list[str]] | None:
    """Lines that need no reportgen, where the file is plain enough for both languages' own readers."""
    how, solution, files = results.schema.reading, results.solution, results.source.files
    recipe, chosen = solution.model.recipe, results.variables
    rest = sorted(results.schema.roles.keys() - chosen)
    transforms = {name: each.kind for name, each in recipe.applied.items()}
    changed = solution.filled_cells or recipe.total or set(transforms.values()) - set(_FUNCTIONS)
    plain = how.format == "text" and how.delimiter in (",", ";", "\t") and how.encoding == "utf-8" and how.header
    if changed or not plain or not results[Changes].plain or len(files) > 1 or files == ["stdin"]:
        return None
    if min(len(chosen), len(rest)) > _MOST_NAMES or len(transforms) > 6:
        return None
    file, delimiter, decimal = (_quoted(text or "") for text in (files[0], how.delimiter, how.decimal))
    usual = (how.delimiter, how.decimal) == (",", ".")
    by_name = len(chosen) <= _MOST_NAMES
    names = ", ".join(map(_quoted, chosen if by_name else rest))
    python = [
        *(["import numpy as np"] if transforms else []),
        "import pandas as pd\n",
        f"table = pd.read_csv({file}{'' if usual else f', sep={delimiter}, decimal={decimal}'})",
        f"X = table[[{names}]].dropna()" if by_name else f"X = table.drop(columns=[{names}]).dropna()",
        *(f"X[{_quoted(name)}] = np.{kind}(X[{_quoted(name)}])" for name, kind in transforms.items()),
    ]
    r = [
        f"table <- read.csv({file}{'' if usual else f', sep = {delimiter}, dec = {decimal}'}, check.names = FALSE)",
        f"X <- na.omit(table[c({names})])" if by_name else f"X <- na.omit(table[setdiff(names(table), c({names}))])",
        *(f"X[[{_quoted(name)}]] <- {kind}(X[[{_quoted(name)}]])" for name, kind in transforms.items()),
    ]
    return python, r


def _through_reportgen(results: Results) -> tuple[list[str], list[str]]:
    given, files = analysis_options(results.options.changed()), results.source.files
    keywords = [f"{name}={value!r}" for name, value in given.items() if name != "no_rows"]
    source = repr(files) if len(files) > 1 else _quoted(files[0])
    python = [
        "import reportgen\n",
        "# The table as it was analysed: read, selected, transformed and filled.",
        f"X = reportgen.prepare({', '.join(['frame' if results.source.size is None else source, *keywords])})",
    ]
    return python, [
        '# First, in Python: X.to_csv("prepared.csv", index=False)',
        'X <- read.csv("prepared.csv", check.names = FALSE)',
    ]
