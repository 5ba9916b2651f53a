"""Which variables could go, and the formula that recovers each from those that stay."""

import re

import numpy as np
from scipy.special import betaincinv, binom

from reportgen.analysis.context import Analysis
from reportgen.analysis.variables.choosing import ALL_SHOWN
from reportgen.analysis.variables.signal import holding_signal
from reportgen.arrays import Floats, Ints, Mask
from reportgen.numerics import Moments, Pairs, middle, ranked, spaced
from reportgen.results import Redundancy, Redundant
from reportgen.results.source import Changes

STRONG = 0.95
_EXACT, _NEARLY = 0.9999, 0.99  # R² of a variable on several others
_CHANCE = 0.005  # of any false pair in a whole table of noise
_ROWS_PER_VARIABLE = 3
_MOST_SEARCHED = 2000
_MOST_FOR_IDENTITIES, _MOST_IDENTITIES, _MOST_TERMS = 300, 30, 40
_TOTAL_NAME = re.compile(r"total|sum|overall|score|points|index|mean|average", re.IGNORECASE)


def find_redundancy(analysis: Analysis) -> Redundancy:
    fit, solution = analysis.fit, analysis.results.solution
    importance, names = solution.importance, analysis.results.variables
    if withheld := _why_not(analysis):
        return Redundancy(names, [], 0, 0, 0, False, {}, withheld)
    pool = np.sort(importance[:_MOST_SEARCHED])
    pairs = fit.pairs_of(pool)
    values = fit.rows.correlated if len(pool) == len(importance) else fit.rows.correlated[:, pool]
    search = _Search(pairs, values, [fit.model.recipe.variables[variable] for variable in pool.tolist()])
    strong, doubtful = search.strong_pairs(len(importance))
    rows = int(np.median(np.diag(pairs.count)))
    identities = len(pool) <= _MOST_FOR_IDENTITIES and rows >= max(_ROWS_PER_VARIABLE * len(pool), 10)
    if identities:
        search.drop_identities(_EXACT)
    search.drop_pairs(strong)
    if identities:
        search.drop_identities(_NEARLY)
    found = [
        Redundant(int(pool[each.drop]), pool[each.sources].tolist(), each.slopes, each.intercept, each.r2)
        for each in search.found
    ]
    found.sort(key=lambda each: (-round(each.r2, 9), each.drop))
    spared = holding_signal(analysis, pool, [each.drop for each in found])
    found = [each for each in found if each.drop not in spared]
    return Redundancy(names, found, len(pool), int(strong.sum()) // 2, doubtful, identities, spared)


def _why_not(analysis: Analysis) -> str | None:
    """A spectrum's signal is in small differences between neighbours. Among genes, moving together is the result."""
    results, width = analysis.results, len(analysis.results.variables)
    if results.solution.axis is not None:
        return "spectrum"
    options = results.options
    like_genes = width > results.pca.rows or options.transpose or options.normalise or options.top_variance
    return "many alike" if (like_genes and width > ALL_SHOWN) or results[Changes].genes_in_rows else None


class _Search:
    """A variable that a formula uses is never dropped, so both sides of a relation cannot go."""

    def __init__(self, pairs: Pairs, values: Floats, names: list[str]) -> None:
        self.pairs, self.values, self.names = pairs, values, names
        self.r = np.nan_to_num(pairs.correlation)
        self.alive = np.ones(len(names), bool)
        self.needed = np.zeros(len(names), bool)
        self.found: list[Redundant] = []

    def _drop(self, redundant: Redundant) -> None:
        self.alive[redundant.drop] = False
        self.needed[redundant.sources] = True
        self.found.append(redundant)

    def strong_pairs(self, variables: int) -> tuple[Mask, int]:
        strong = np.abs(self.r) >= STRONG
        np.fill_diagonal(strong, False)
        candidates, involved = int(strong.sum()), np.flatnonzero(strong.any(axis=0))
        if not candidates:
            return strong, 0
        chance, values = _CHANCE / (variables * (variables - 1) / 2), self.values[:, involved]
        # With no relation, 1 - r² is Beta((n - 2) / 2, 1/2).
        rows, place = np.unique(self.pairs.count[strong], return_inverse=True)
        strong[strong] = self.r[strong] ** 2 > 1 - betaincinv((rows - 2) / 2, 0.5, chance)[place]
        # One wild row can make any two columns correlate, but cannot put the other rows in order.
        disordered = np.abs(Pairs.of(ranked(values[spaced(len(values), 2000)])).correlation) < 0.75
        too_sparse = _coincidence(values) > chance
        strong[np.ix_(involved, involved)] &= ~(disordered | too_sparse | too_sparse[:, None])
        return strong, (candidates - int(strong.sum())) // 2

    def drop_pairs(self, strong: Mask) -> None:
        if not strong.any():
            return
        slopes, intercepts = self.pairs.lines
        complete = np.diag(self.pairs.count)
        for _ in range(len(self.names)):
            covers = strong & (self.alive & ~self.needed) & self.alive[:, None]
            reach = covers.sum(axis=1)
            if not reach.any():
                return
            # Keep the variable that stands in for the most others; then the first that is about as full as any.
            fullness = complete * (reach == reach.max())
            keep = int((fullness >= 0.9 * fullness.max()).argmax())
            for drop in np.flatnonzero(covers[keep]).tolist():
                line = [float(slopes[keep, drop])], float(intercepts[keep, drop])
                self._drop(Redundant(drop, [keep], *line, float(self.r[keep, drop] ** 2)))

    def drop_identities(self, least: float) -> None:
        tried = self.needed.copy()
        for _ in range(_MOST_IDENTITIES):
            alive = np.flatnonzero(self.alive)
            if len(alive) < 3:
                return
            matrix = self._matrix(alive)
            eigenvalues, vectors = np.linalg.eigh(matrix)
            unexplained = 1 / (vectors**2 @ (1 / np.maximum(eigenvalues, 1e-10)))
            unexplained[(tried | self.needed)[alive]] = 1
            target = int(unexplained.argmin())
            if unexplained[target] > 1 - least:
                return
            tried[alive[target]] = True
            terms = _terms(matrix, target, min(1 - least, 2 * unexplained[target] + 1e-6))
            relation = np.sort(alive[[target, *terms]]).tolist()
            options = [each for drop in relation if not self.needed[drop] and (each := self._regress(drop, relation))]
            options = [each for each in options if each.r2 >= least]
            if len(terms) > 1 and options:
                self._drop(max(options, key=self._looks_derived))

    def _matrix(self, alive: Ints) -> Floats:
        """From complete rows if there are enough: pairwise correlations blur an exact identity."""
        gaps = np.isnan(self.values[:, alive]).any(axis=1)
        if gaps.any() and (~gaps).sum() >= _ROWS_PER_VARIABLE * len(alive):
            return np.nan_to_num(Pairs.of(self.values[~gaps][:, alive]).correlation)
        return self.r[np.ix_(alive, alive)]

    def _looks_derived(self, each: Redundant) -> tuple[bool, bool, float, int]:
        return bool(_TOTAL_NAME.search(self.names[each.drop])), min(each.slopes) > 0, round(each.r2, 6), each.drop

    def _regress(self, drop: int, relation: list[int]) -> Redundant | None:
        sources = [variable for variable in relation if variable != drop]
        cells = self.values[:, [*sources, drop]]
        moments = Moments.of(cells[~np.isnan(cells).any(axis=1)])
        size = np.sqrt(np.diag(moments.cross))
        if moments.count < max(_ROWS_PER_VARIABLE * len(relation), 10) or not size.all() or not sources:
            return None
        matrix = moments.cross / np.outer(size, size)
        weights = np.linalg.lstsq(matrix[:-1, :-1], matrix[:-1, -1])[0]
        slopes = weights * size[-1] / size[:-1]
        intercept = float(moments.mean[-1] - slopes @ moments.mean[:-1])
        # Rounding error is no intercept.
        intercept *= abs(intercept) > 1e-9 * (abs(moments.mean[-1]) + size[-1] / np.sqrt(moments.count))
        r2 = min(float(weights @ matrix[:-1, -1]), 1)
        residuals = cells[:, -1] - cells[:, :-1] @ slopes
        # As with pairs, the fit must hold for the ordinary rows and not only for a wild one.
        spreads = [np.subtract(*np.nanquantile(column, [0.9, 0.1])) for column in (residuals, cells[:, -1])]
        if spreads[0] > 0.5 * spreads[1] + 1e-9 * size[-1]:
            return None
        return Redundant(drop, sources, slopes.tolist(), intercept + 0.0, r2)


def _coincidence(values: Floats) -> Floats:
    """For a column that is mostly one value, the chance that another's few exceptions fall in the same rows."""
    rows = np.count_nonzero(~np.isnan(values), axis=0)
    usual = np.count_nonzero(values == middle(values), axis=0)
    return np.where(2 * usual > rows, 1 / binom(rows, usual), 0)


def _terms(matrix: Floats, target: int, allowed: float) -> list[int]:
    """A small set of variables that leaves no more than `allowed` of the target's variance."""
    left = matrix.copy()
    terms: list[int] = []
    while left[target, target] > allowed and len(terms) < _MOST_TERMS:
        gain = left[target] ** 2 / np.maximum(np.diag(left), 1e-9) * (np.diag(left) > 1e-9)
        gain[target] = 0
        if not gain.max() > 0:
            break
        terms.append(best := int(gain.argmax()))
        left = left - np.outer(left[best], left[best]) / left[best, best]
    for term in terms[::-1]:
        rest = [other for other in terms if other != term]
        weights = np.linalg.lstsq(matrix[np.ix_(rest, rest)], matrix[rest, target])[0] if rest else np.empty(0)
        if 1 - weights @ matrix[rest, target] <= allowed:
            terms = rest
    return terms
