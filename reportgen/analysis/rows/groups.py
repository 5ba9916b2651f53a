"""Groups of rows: which to show, and how far each component sets them apart."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from reportgen.arrays import Floats, Ints
from reportgen.dataset import Grouping
from reportgen.numerics.moments import ratio

MOST_GROUPS = 10
FEWEST_SHOWN = 5  # under --no-rows, no figure may describe fewer rows than this


@dataclass(frozen=True)
class Pooling:
    """The groups that charts show. Rare levels share the last one."""

    names: list[str]
    place: Ints  # each level's group, then -1 for "no level"
    pooled: int  # how many levels the last group pools; 0 if none

    def of(self, codes: Ints) -> Ints:
        return self.place[codes]


def pool(grouping: Grouping | None, sizes: Ints, rows: int, least: int, most: int = MOST_GROUPS) -> Pooling:
    """Every group gets `least` rows or more, even as what is left when the others are taken from the whole."""
    if grouping is None:
        return Pooling([], np.array([-1]), 0)
    by_size = [level for level in np.argsort(-sizes, kind="stable").tolist() if sizes[level]]
    shown = [level for level in by_size if sizes[level] >= least]
    if len(by_size) > most:
        shown = shown[: most - 1]
    while shown and 0 < rows - sizes[shown].sum() < least:
        shown.pop()
    shown.sort()
    rest = len(by_size) - len(shown)
    names = [grouping.levels[level] for level in shown]
    place = np.full(len(sizes) + 1, len(shown) if rest else -1)
    place[shown] = range(len(shown))
    place[-1] = len(shown) if rest and least > 1 else -1
    return Pooling([*names, "Other" if "Other" not in names else "All others"] if rest else names, place, rest)


@dataclass(frozen=True)
class Separation:
    """One grouping against every component. Rows with no level are left out."""

    name: str
    levels: list[str]
    sizes: Ints
    means: Floats  # levels x components
    eta2: Floats
    p_values: Floats
    v_tests: Floats  # levels x components


@dataclass(frozen=True)
class LevelSums:
    sizes: Ints
    sums: Floats  # levels x components
    squares: Floats  # components

    @classmethod
    def of(cls, codes: Ints, scores: Floats, levels: int) -> "LevelSums":
        known = codes >= 0
        sums = np.array([np.bincount(codes + 1, column, levels + 1)[1:] for column in scores.T], np.float64).T
        return cls(np.bincount(codes[known], minlength=levels), sums, known @ scores**2)

    def __add__(self, other: "LevelSums") -> "LevelSums":
        return LevelSums(self.sizes + other.sizes, self.sums + other.sums, self.squares + other.squares)

    def separation(self, grouping: Grouping) -> Separation:
        present = np.flatnonzero(self.sizes)
        sizes, rows = self.sizes[present], int(self.sizes.sum())
        means = self.sums[present] / sizes[:, None]
        overall = self.sums.sum(axis=0) / max(rows, 1)
        total = self.squares - rows * overall**2
        eta2 = np.clip(ratio(sizes @ (means - overall) ** 2, total, 0), 0, 1)
        between, within = len(present) - 1, rows - len(present)
        p_values = np.ones(len(eta2))
        if between > 0 and within > 0:
            p_values = fdtrc(between, within, eta2 / between / np.maximum(1 - eta2, 1e-16) * within)
        spread = np.sqrt(np.maximum(np.outer((rows - sizes) / max(rows - 1, 1) / sizes, total / max(rows, 1)), 0))
        levels = [grouping.levels[level] for level in present.tolist()]
        return Separation(grouping.name, levels, sizes, means, eta2, p_values, ratio(means - overall, spread, 0))
