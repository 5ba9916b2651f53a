"""The decomposition, for tall and for wide tables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.arrays import Floats, Mask
from reportgen.numerics import Moments, ratio

SHOWN_COMPONENTS = 10
# Eigenvalues of a correlation matrix below this share of the first are rounding error.
NULL = 1e-12
_EXACT_SIDE = 250


@dataclass(frozen=True)
class Components:
    rows: int
    center: Floats
    scale: Floats
    eigenvalues: Floats  # as many as the rank
    eigenvectors: Floats  # variables x the leading components
    variances: Floats  # of each variable once scaled

    @property
    def rank(self) -> int:
        return len(self.eigenvalues)

    @property
    def components(self) -> int:
        return int(self.eigenvectors.shape[1])

    @property
    def shares(self) -> Floats:
        return np.asarray(self.eigenvalues / self.eigenvalues.sum())

    @property
    def deviations(self) -> Floats:
        return np.sqrt(self.eigenvalues[: self.components])

    @cached_property
    def loadings(self) -> Floats:
        return self.eigenvectors * self.deviations

    @cached_property
    def correlations(self) -> Floats:
        """Of each variable with each component."""
        return np.asarray(np.clip(self.loadings / np.sqrt(self.variances)[:, None], -1, 1))

    @property
    def contributions(self) -> Floats:
        """The share of each component that each variable supplies."""
        return self.eigenvectors**2

    @property
    def cos2(self) -> Floats:
        return self.correlations**2

    def by_variable(self) -> dict[str, Floats]:
        """As users get them, with contributions in per cent."""
        shares = {"contributions": 100 * self.contributions, "cos2": self.cos2}
        return {"eigenvectors": self.eigenvectors, "loadings": self.loadings} | shares

    def row_contributions(self, scores: Floats) -> Floats:
        """The share of each component that each row supplies."""
        return np.asarray(scores**2 / ((self.rows - 1) * self.eigenvalues[: scores.shape[1]]))

    def owed_to_one_row(self, scores: Floats) -> Mask:
        """By component. Among a handful of rows, one of them is bound to supply half."""
        largest = self.row_contributions(np.fmax.reduce(np.abs(scores))[None])[0]
        return np.asarray((largest > max(0.5, 9 / self.rows)) & (self.rows >= 10))

    def row_cos2(self, scores: Floats, distance: Floats) -> Floats:
        """The share of each row's squared `distance` from the centre that each component holds."""
        return ratio(scores**2, distance[:, None], 0)

    def t2(self, scores: Floats) -> Floats:
        return scores**2 @ (1 / self.eigenvalues[: scores.shape[1]])

    def described(self, kept: int) -> int:
        """A map needs two axes, so at least two components are mapped and described."""
        return min(max(kept, 2), self.rank)

    def name(self, index: int) -> str:
        return f"PC{index + 1}"

    def names(self, count: int) -> list[str]:
        return list(map(self.name, range(count)))

    def first(self, count: int) -> "Components":
        return replace(self, eigenvectors=np.ascontiguousarray(self.eigenvectors[:, :count]))

    def standardise(self, values: Floats) -> Floats:
        standard = values - self.center
        standard /= self.scale
        return standard


@dataclass(frozen=True)
class Decomposition(Components):
    """From which any number of eigenvectors can be had. A wide table's `eigenvectors` are still those of its rows."""

    standard: Floats | None = None  # a wide table's rows

    @classmethod
    def of_moments(cls, moments: Moments, scaled: bool) -> "Decomposition":
        deviation = np.sqrt(np.diag(moments.covariance))
        values, vectors = _nonnull(moments.covariance / np.outer(deviation, deviation), moments.count)
        if scaled:
            return cls(moments.count, moments.mean, deviation, values, vectors, np.ones(len(deviation)))
        # Through a square root of the covariance matrix, so that variables a billion times smaller keep their digits.
        vectors, roots, _ = np.linalg.svd(deviation[:, None] * vectors * np.sqrt(values), full_matrices=False)
        rank = np.count_nonzero(roots > 1e-15 * roots[0])
        ones = np.ones(len(deviation))
        return cls(moments.count, moments.mean, ones, roots[:rank] ** 2, vectors[:, :rank], deviation**2)

    @classmethod
    def of_rows(cls, values: Floats, scaled: bool) -> "Decomposition":
        """From the rows x rows matrix, so that variables x variables is never formed."""
        center = values.mean(axis=0)
        standard = values - center
        variances = np.einsum("ij,ij->j", standard, standard) / (len(values) - 1)
        scale = np.sqrt(variances) if scaled else np.ones(len(center))
        standard /= scale
        eigenvalues, vectors = _nonnull(standard @ standard.T / (len(values) - 1), len(values))
        return cls(len(values), center, scale, eigenvalues, vectors, variances / scale**2, standard)

    def leading(self, count: int, names: Sequence[str]) -> Components:
        vectors = self.eigenvectors[:, :count]
        if self.standard is not None:
            vectors = self.standard.T @ vectors
            vectors /= np.linalg.norm(vectors, axis=0)
        vectors = oriented(vectors, names)
        return Components(self.rows, self.center, self.scale, self.eigenvalues, vectors, self.variances)


def _nonnull(matrix: Floats, rows: int) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(matrix)
    rank = min(int(np.count_nonzero(values > NULL * values[-1])), rows - 1)
    return values[::-1][:rank], vectors[:, ::-1][:, :rank]


def oriented(vectors: Floats, names: Sequence[str]) -> Floats:
    """Each column's largest element made positive. Near-ties go by name, which no reordering changes."""
    size = np.abs(vectors)
    leaders = [
        min(np.flatnonzero(column >= column.max() * (1 - 1e-6)).tolist(), key=names.__getitem__) for column in size.T
    ]
    return np.asarray(vectors * np.where(vectors[leaders, range(len(leaders))] < 0, -1, 1))


def leading_axes(centred: Floats, count: int, start: Floats | None = None) -> tuple[Floats, Floats]:
    """The first eigenvalues and eigenvectors for a refit. A large table iterates from `start`."""
    rows, width = centred.shape
    if min(rows, width) > _EXACT_SIDE:
        extra = np.random.default_rng(0).standard_normal((width, count + 10))
        basis = extra if start is None else np.hstack([start[:, :count], extra[:, :10]])
        for _ in range(4 if start is None else 2):
            basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
        values, vectors = _exact(centred @ basis, count)
        return values, basis @ vectors
    return _exact(centred, count)


def _exact(centred: Floats, count: int) -> tuple[Floats, Floats]:
    rows, width = centred.shape
    values, vectors = np.linalg.eigh((centred.T @ centred if width <= rows else centred @ centred.T) / (rows - 1))
    values, vectors = np.maximum(values[::-1][:count], 0), vectors[:, ::-1][:, :count]
    if width > rows:
        vectors = centred.T @ vectors
        vectors /= np.maximum(np.linalg.norm(vectors, axis=0), 1e-300)
    return values, vectors


def mapped(matrix: Floats) -> Floats:
    """The components that maps offer. A table of rank one gets a second, empty one."""
    shown = matrix[..., :SHOWN_COMPONENTS]
    return shown if shown.shape[-1] > 1 else np.concatenate([shown, 0 * shown], axis=-1)
