"""Results about groups of rows."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.numerics import Moments
from reportgen.results.part import FEWEST_SHOWN, Part, Record

_CHANCE, _LEAST_EFFECT = 0.01, 0.1


@dataclass(frozen=True)
class Levels:
    names: list[str]
    sizes: Ints
    means: Floats  # levels x components
    v_tests: Floats


@dataclass(frozen=True)
class Separation:
    """One grouping against every component. Rows with no level are left out."""

    name: str
    named: bool  # by the user
    level_count: int
    rows: int
    eta2: Floats
    # These leave out the groups of one row, which cannot be tested:
    tested_rows: int
    tested_eta2: Floats
    effect: Floats  # less what chance gives so many levels (Kelley's epsilon-squared)
    p_values: Floats
    levels: Levels | None

    def clear(self, count: int, groupings: int) -> Floats:
        """The effect on each of the first components, or 0 where it is small or could be chance."""
        effect = self.effect[:count]
        return np.where((self.p_values[:count] < _CHANCE / count / groupings) & (effect > _LEAST_EFFECT), effect, 0)


@dataclass(frozen=True)
class Group:
    name: str
    scores: Moments
    figures: Floats  # shown variables x (count, mean, deviation)
    pooled: int  # how many rare levels it stands for; 0 for a single one


@dataclass(frozen=True)
class Groups(Part):
    rows: int
    separations: list[Separation]
    shown: list[Group]  # of the first grouping
    most_different: list[int]  # the position of the shown variable that differs most by those, if any differs much

    def entries(self) -> Record:
        groups = [
            {"column": each.name, "eta2": each.eta2, "effect": each.effect}
            | ({"levels": by.names, "counts": by.sizes, "v_test": by.v_tests} if (by := each.levels) else {})
            for each in self.separations
        ]
        return {"groups": groups}

    def without_rows(self) -> "Groups":
        """Levels may be people's names, so only those of a column that the user named are shown."""
        separations = []
        for each in self.separations:
            assert each.levels
            large = each.levels.sizes >= FEWEST_SHOWN
            # With and without a group of one, eta-squared would give that row's scores.
            shared = replace(each, eta2=each.tested_eta2)
            # The figures of all the other levels would give a tiny one's away.
            safe = each.named and large.all() and self._hides_the_rest(each.rows)
            if large.sum() > 1:
                separations.append(shared if safe else replace(shared, levels=None))
        shown = [group for group in self.shown if group.scores.count >= FEWEST_SHOWN and self.separations[0].named]
        while shown and not self._hides_the_rest(sum(group.scores.count for group in shown)):
            shown.remove(min(shown, key=lambda group: group.scores.count))
        if shown:
            counts = np.array([group.figures[:, :1] for group in shown])
            thin = ((counts > 0) & (counts < FEWEST_SHOWN)).any(axis=0)
            shown = [replace(group, figures=np.where(thin, np.nan, group.figures)) for group in shown]
        return Groups(self.rows, separations, shown, [])

    def _hides_the_rest(self, shown_rows: int) -> bool:
        return not 0 < self.rows - shown_rows < FEWEST_SHOWN
