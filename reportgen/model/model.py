"""Everything needed to score a row. A report and `project` score through this one class."""

import math
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats, Mask
from reportgen.model.components import Components
from reportgen.model.limits import Limits
from reportgen.model.preprocessing.filling import Filler
from reportgen.model.preprocessing.recipe import Recipe
from reportgen.numerics import Spread, ratio

_MOST_CAUSES = 3


@dataclass(frozen=True)
class Scored:
    scores: Floats
    t2: Floats
    q: Floats
    distance: Floats  # squared, from the centre, over all variables


@dataclass(frozen=True)
class Cause:
    variable: str
    value: float
    expected: float
    deviation: float  # of the variable, which says how many digits matter
    given_others: bool  # expected from the row's other values; else it is the average
    share: float  # of the blame on all of the row's variables


@dataclass(frozen=True)
class Model:
    recipe: Recipe
    filler: Filler
    pca: Components
    limits: Limits

    def score(self, values: Floats) -> Scored:
        """Score rows that have been through the recipe."""
        standard = self.pca.standardise(self.filler.fill(values))
        scores = standard @ self.pca.eigenvectors
        count = self.limits.components
        kept = scores[:, :count]
        distance = np.einsum("ij,ij->i", standard, standard)
        q = distance - np.einsum("ij,ij->i", kept, kept)
        # The difference loses its digits for rows that the components nearly explain, so redo those.
        close = q < 1e-5 * distance
        q[close] = ((standard[close] - kept[close] @ self.pca.eigenvectors[:, :count].T) ** 2).sum(axis=1)
        q[q < 1e-24 * distance] = 0
        return Scored(scores, self.pca.t2(kept), q, distance)

    def causes(self, read: Floats, ranges: Spread | None = None) -> list[list[Cause]]:
        """For rows as read, the variables that make each one unusual, strongest first.

        With `ranges`, which are of the values as read, no expected value lies outside what was observed.
        """
        values = self.recipe.attempt(read)[0]
        blame, expected, given_others = self._blame(values)
        blame[np.isnan(values)] = 0
        shares = ratio(blame, np.maximum(blame, 0).sum(axis=1, keepdims=True), 0)
        order = np.argsort(-blame, axis=1)[:, :_MOST_CAUSES]
        factors = self.recipe.row_factors(read)

        flags = _are_flags(ranges) if ranges else np.zeros(read.shape[1], bool)

        def cause(row: int, column: int) -> Cause:
            source = self.recipe.keep[column]
            usual = self.recipe.in_own_units(column, float(expected[row, column]), float(factors[row]))
            if ranges is not None:
                usual = math.nan if flags[source] else float(np.clip(usual, ranges.low[source], ranges.high[source]))
            name, value = self.recipe.variables[column], float(read[row, source])
            return Cause(
                name,
                value,
                usual,
                float(ranges.deviation[source]) if ranges is not None else 0,
                bool(given_others[row]),
                float(shares[row, column]),
            )

        return [
            [cause(row, column) for column in columns if blame[row, column] > 0.25 * blame[row, columns[0]]]
            for row, columns in enumerate(order.tolist())
        ]

    def _blame(self, values: Floats) -> tuple[Floats, Floats, Mask]:
        pca, limits = self.pca, self.limits
        vectors = pca.eigenvectors[:, : limits.components]
        standard = pca.standardise(self.filler.fill(values))
        # T²/limit + Q/limit is a quadratic form in the row: `pull` is half its gradient, `stiffness` its diagonal.
        off_plane = 0 if limits.q is None else 1 / limits.q
        weights = 1 / (pca.eigenvalues[: limits.components] * limits.t2) - off_plane
        pull = (standard @ vectors * weights) @ vectors.T + off_plane * standard
        stiffness = vectors**2 @ weights + off_plane
        scored = self.score(values)
        breaks_pattern = scored.q * off_plane > np.minimum(scored.t2 / limits.t2, 1)
        # A row that breaks the pattern is blamed on the cell whose correction would help most.
        # One that follows the pattern too far is blamed on its most extreme cells.
        correction = ratio(pull, stiffness, 0)
        blame = np.where(breaks_pattern[:, None], pull * correction, pull * standard)
        expected = np.where(breaks_pattern[:, None], standard - correction, 0) * pca.scale + pca.center
        return blame, expected, breaks_pattern


def _are_flags(spread: Spread) -> Mask:
    """Columns of 0 and 1 alone, of which no value in between is to be expected."""
    as_spread = np.isclose(spread.squares, spread.count * spread.mean * (1 - spread.mean))
    return np.asarray((spread.low == 0) & (spread.high == 1) & as_spread)
