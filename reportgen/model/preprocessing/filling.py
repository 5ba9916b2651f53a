"""Fill gaps by regularised iterative PCA (Josse and Husson)."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.arrays import Floats
from reportgen.model.components import Components, leading_axes
from reportgen.numerics import Spread, generator, ratio, spaced

_MOST_RANK = 10
_HELD_OUT = 0.1
_SMALL_CELLS = 20_000


@dataclass(frozen=True)
class Filler:
    center: Floats
    scale: Floats
    vectors: Floats  # variables x rank
    shrinkage: Floats  # each component's share that is not noise
    bounds: tuple[Floats, Floats] | None = None

    @classmethod
    def from_pca(cls, pca: Components, kept: int) -> "Filler":
        """For new rows, when the table itself needed no filling."""
        kept = min(kept, len(pca.center) - 1)
        noise = pca.eigenvalues[kept:].sum() / (len(pca.center) - kept)
        return cls(pca.center, pca.scale, pca.eigenvectors[:, :kept], _shrinkage(pca.eigenvalues[:kept], noise))

    @property
    def rank(self) -> int:
        return len(self.shrinkage)

    def fill(self, values: Floats) -> Floats:
        """Each row's gaps at the point where the iteration would leave them, found by one small solve."""
        gaps = np.isnan(values)
        if not gaps.any():
            return values
        scores = np.where(gaps, 0, (values - self.center) / self.scale) @ self.vectors
        rows = np.flatnonzero(gaps.any(axis=1))
        products = (self.vectors[:, :, None] * self.vectors[:, None, :] * self.shrinkage).reshape(len(self.center), -1)
        unseen = (gaps.astype(np.float64) @ products)[rows].reshape(len(rows), self.rank, self.rank)
        scores[rows] = np.linalg.solve(np.eye(self.rank) - unseen, scores[rows, :, None])[:, :, 0]
        guesses = scores @ (self.vectors * self.shrinkage * self.scale[:, None]).T + self.center
        if self.bounds:
            np.clip(guesses, *self.bounds, out=guesses)
        return np.where(gaps, guesses, values)


def _shrinkage(eigenvalues: Floats, noise: float) -> Floats:
    # Short of 1, so that a row with many gaps still has a solution.
    return np.asarray(np.clip(1 - ratio(noise, eigenvalues, 1), 0, 1 - 1e-5))


def fit_filler(values: Floats, spread: Spread, rank: int | None, bounded: bool, seed: int) -> Filler:
    """`values` may be a sample of the table that `spread` describes. With no `rank`, cross-validate."""
    most = min(values.shape[1] - 1, len(values) - 2)
    rank = min(_best_rank(values, spread, min(most, _MOST_RANK), bounded, seed) if rank is None else rank, most)
    small = values.size <= _SMALL_CELLS
    filler = _iterate(values, _mean_filler(spread, bounded), rank, 1e-9 if small else 1e-3, 2000 if small else 50)
    # Far within the tolerance, and it halves what a wide table's report must carry.
    return filler if small else replace(filler, vectors=filler.vectors.astype(np.float32).astype(np.float64))


def quick_fill(values: Floats, rank: int) -> Floats:
    rank = min(rank, values.shape[1] - 1, len(values) - 2)
    return _iterate(values, _mean_filler(Spread.of(values), True), rank, 1e-2, 20).fill(values)


def _mean_filler(spread: Spread, bounded: bool) -> Filler:
    scale = np.where(spread.varies, spread.deviation, 1)
    return Filler(spread.centre, scale, np.empty((len(scale), 0)), np.empty(0), spread.ends if bounded else None)


def _iterate(values: Floats, filler: Filler, rank: int, tolerance: float, most_rounds: int) -> Filler:
    rows, width = values.shape
    gaps = max(int(np.isnan(values).sum()), 1)
    filled, start = filler.fill(values), None
    for _ in range(most_rounds if rank else 0):
        now = Spread.of(filled)
        scale = np.where(now.varies, now.deviation, filler.scale)
        eigenvalues, start = leading_axes((filled - now.centre) / scale, rank + 1, start)
        # The authors' estimate of the noise variance, capped at the next eigenvalue.
        left = max(np.count_nonzero(now.varies) - eigenvalues[:rank].sum(), 0)
        noise = rows * width / min(width, rows - 1) * left / ((rows - 1 - rank) * (width - rank))
        shrinkage = _shrinkage(eigenvalues[:rank], min(noise, eigenvalues[rank]))
        filler = replace(filler, center=now.centre, scale=scale, vectors=start[:, :rank], shrinkage=shrinkage)
        before, filled = filled, filler.fill(values)
        if np.linalg.norm((filled - before) / scale) < tolerance * np.sqrt(gaps):
            break
    return filler


def _best_rank(values: Floats, spread: Spread, most: int, bounded: bool, seed: int) -> int:
    """The rank that best predicts cells which were hidden from it."""
    columns = spaced(values.shape[1], 200)
    values = values[spaced(len(values), 1000)][:, columns]
    draws = generator(seed, "filling")
    repeats = int(np.clip(10_000 // values.size, 1, 5))
    hidden = (draws.random((repeats, *values.shape)) < _HELD_OUT) & ~np.isnan(values)
    start = _mean_filler(spread[columns], bounded)
    fillers, errors = [start] * repeats, []
    for rank in range(most + 1):
        error = 0.0
        for repeat, mask in enumerate(hidden):
            masked = np.where(mask, np.nan, values)
            fillers[repeat] = _iterate(masked, fillers[repeat], rank, 1e-2, 15)
            error += float((((fillers[repeat].fill(masked) - values) / start.scale)[mask] ** 2).sum())
        errors.append(error)
        if rank - int(np.argmin(errors)) >= 2:
            break
    # A higher rank must earn its place by more than the luck of the draw.
    return next(rank for rank, error in enumerate(errors) if error <= 1.02 * min(errors))
