"""Groups of rows: which to show, and how far each component sets them apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from reportgen.arrays import Floats, Ints
from reportgen.numerics import Moments, Spread, ratio
from reportgen.results import Group, Levels, Separation
from reportgen.schema import Grouping

MOST_GROUPS = 10
_DIFFERS = 0.05  # of a variable's variance, beyond what chance puts between the groups


@dataclass(frozen=True)
class Pooling:
    """The groups that charts show. Rare levels share the last one."""

    names: list[str]
    place: Ints  # each level's group, then -1 for "no level"
    pooled: int  # how many levels the last group pools; 0 if none

    def of(self, codes: Ints) -> Ints:
        """From rows x groupings."""
        return self.place[codes[:, 0]] if self.names else np.full(len(codes), -1)


def pool(levels: list[str], sizes: Ints) -> Pooling:
    by_size = [level for level in np.argsort(-sizes, kind="stable").tolist() if sizes[level]]
    shown = sorted(by_size if len(by_size) <= MOST_GROUPS else by_size[: MOST_GROUPS - 1])
    names, rest = [levels[level] for level in shown], len(by_size) - len(shown)
    place = np.append(np.full(len(sizes), len(shown) if rest else -1), -1)
    place[shown] = range(len(shown))
    return Pooling([*names, "Other" if "Other" not in names else "All others"] if rest else names, place, rest)


def shown_groups(pooling: Pooling, scores: Sequence[Moments], values: Sequence[Spread]) -> list[Group]:
    figures = [np.column_stack([each.count, each.mean, each.deviation]) for each in values]
    pooled = [pooling.pooled * (name == pooling.names[-1]) for name in pooling.names]
    return list(map(Group, pooling.names, scores, figures, pooled))


def most_different(values: Sequence[Spread], overall: Spread, rows: int) -> list[int]:
    groups = [each for each in values if each.count.any()]
    if len(groups) < 2:
        return []
    between = sum(each.count * (each.centre - overall.centre) ** 2 for each in groups) / overall.squares
    return [int(np.argmax(between))] if np.max(between) >= _DIFFERS + 4 * (len(groups) - 1) / rows else []


class LevelSums(NamedTuple):
    sizes: Ints
    sums: Floats  # levels x components
    squares: Floats  # components

    @classmethod
    def of(cls, codes: Ints, scores: Floats, levels: int) -> "LevelSums":
        known = codes >= 0
        sums = np.array([np.bincount(codes + 1, column, levels + 1)[1:] for column in scores.T], np.float64).T
        return cls(np.bincount(codes[known], minlength=levels), sums, known @ scores**2)

    def _between(self, levels: Ints, squares: Floats) -> tuple[Floats, Floats, Floats]:
        """The mean of these levels' rows, their sum of squares about it, and the share of that between the levels."""
        sizes, sums = self.sizes[levels], self.sums[levels]
        overall = sums.sum(axis=0) / max(sizes.sum(), 1)
        total = squares - sizes.sum() * overall**2
        return overall, total, np.clip(ratio(sizes @ (sums / sizes[:, None] - overall) ** 2, total, 0), 0, 1)

    def separation(self, grouping: Grouping) -> Separation:
        present, testable = np.flatnonzero(self.sizes), np.flatnonzero(self.sizes > 1)
        sizes, rows, tested_rows = self.sizes[present], int(self.sizes.sum()), int(self.sizes[testable].sum())
        means, (overall, total, eta2) = self.sums[present] / sizes[:, None], self._between(present, self.squares)
        tested = self._between(testable, self.squares - (self.sums[self.sizes == 1] ** 2).sum(axis=0))[2]
        between, within = len(testable) - 1, tested_rows - len(testable)
        p_values, effect = np.ones(len(eta2)), np.zeros(len(eta2))
        if between > 0:
            p_values = fdtrc(between, within, tested / between / np.maximum(1 - tested, 1e-16) * within)
            effect = np.maximum(1 - (1 - tested) * (tested_rows - 1) / within, 0)
        spread = np.sqrt(np.maximum(np.outer((rows - sizes) / max(rows - 1, 1) / sizes, total / max(rows, 1)), 0))
        names = [grouping.levels[at] for at in present.tolist()]
        levels, test = Levels(names, sizes, means, ratio(means - overall, spread, 0)), (tested, effect, p_values)
        return Separation(
            grouping.name, grouping.named, len(present), rows, eta2, tested_rows * (between > 0), *test, levels
        )
