"""How was it computed?"""

from functools import partial

from reportgen.arrays import Floats
from reportgen.findings.naming import shown_names
from reportgen.page.grid import Entry, Grid, matrix_grid, numbers
from reportgen.page.section import Context, Section
from reportgen.results import Results, Steps
from reportgen.wording import aligned, number

_MOST_COMPONENTS = 8
_MOST_TERMS = 4


def view(results: Results) -> Context:
    pca, steps, solution = results.pca, results[Steps], results.solution
    names, decimals = shown_names(results)[: len(steps.variables)], 3 if results.options.scale else None
    head = pca.names(min(pca.components, _MOST_COMPONENTS))
    vectors, kept = pca.eigenvectors[steps.variables, : len(head)], min(solution.described, len(head))
    centring: list[list[Entry]] = [
        [name, *numbers([mean, size], aligned(size / 10))]
        for name, mean, size in zip(names, pca.center[steps.variables], steps.deviation, strict=True)
    ]
    eigenvalues: list[Entry] = ["Eigenvalue", *numbers(pca.eigenvalues[: len(head)], partial(number, digits=4))]
    eigen = [eigenvalues, *matrix_grid("", "", "", names, head, vectors, 4).rows]

    def by_variable(name: str, caption: str, head: list[str], matrix: Floats, decimals: int | None) -> Grid:
        return matrix_grid(name, caption, "Variable", names, head, matrix, decimals)

    found: Context = {
        "shown": len(names),
        "filled": solution.filled_cells,
        "pairwise": solution.rows_complete < solution.rows and results.options.missing != "drop",
        "centring": Grid("centring", "Centre and scale", ["Variable", "Mean", "SD"], centring),
        "covariance": by_variable("covariance", "Covariance matrix of Z", names, steps.covariance, decimals),
        "correlation": by_variable("correlation", "Correlation matrix of the data", names, steps.correlation, 3),
        "eigen": Grid("eigen", "Eigenvalues and eigenvectors", ["", *head], eigen),
        "projection": by_variable("projection", "Projection matrix W", head[:kept], vectors[:, :kept], 4),
    }
    if not (rows := steps.rows):
        return found
    pairs = zip(steps.standard[0, :_MOST_TERMS], pca.eigenvectors[:, 0], strict=False)
    terms = [f"({number(z)} × {number(w)})" for z, w in pairs] + ["…"] * (len(pca.center) > _MOST_TERMS)
    standard, scores = steps.standard[:, steps.variables], rows.scores[:, :kept]
    values = standard * pca.scale[steps.variables] + pca.center[steps.variables]
    columns = (numbers(cells, aligned(size / 10)) for cells, size in zip(values.T, steps.deviation, strict=True))
    return found | {
        "first_values": Grid(
            "first-values", "First rows, as analysed", ["Row", *names], list(zip(rows.names, *columns, strict=True))
        ),
        "standardised": matrix_grid("standardised", "Z, first rows", "Row", rows.names, names, standard, decimals),
        "scores": matrix_grid("first-scores", "Scores, first rows", "Row", rows.names, head[:kept], scores, decimals),
        "worked": f"{head[0]} of {rows.names[0]} = {' + '.join(terms)} = {number(scores[0, 0], 4)}",
    }


SECTION = Section("steps", view)
