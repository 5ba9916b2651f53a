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
        levels = Levels(
            [grouping.levels[at] for at in present.tolist()], sizes, means, ratio(means - overall, spread, 0)
        )
        return Separation(grouping.name, grouping.named, len(present), rows, eta2, p_values, levels)
