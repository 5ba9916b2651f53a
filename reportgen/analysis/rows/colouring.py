"""Put the grouping that matters most first, since the first colours the charts."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from reportgen.analysis.fitting import Fit
from reportgen.analysis.profile import Profile
from reportgen.analysis.rows.groups import MOST_GROUPS, LevelSums
from reportgen.dataset import Batch, Dataset
from reportgen.options import Options

T = TypeVar("T")


def best_first(data: Dataset, profile: Profile, fit: Fit, options: Options) -> tuple[Dataset, Profile, Fit]:
    """The user's own choice stands. So does the table's, unless another grouping clearly separates more."""
    groupings, pca = data.groupings, fit.model.pca
    if options.group or len(groupings) < 2:
        return data, profile, fit
    count, codes = pca.described(fit.retention.kept), profile.sample.groups[fit.rows.used]

    def merit(at: int) -> tuple[bool, float]:
        each = groupings[at]
        found = LevelSums.of(codes[:, at], fit.scores[:, :count], len(each.levels)).separation(each)
        # A grouping with more levels than colours would be mostly "Other".
        shows = len(each.levels) <= max(MOST_GROUPS, len(groupings[0].levels))
        effect = found.clear(count, len(groupings)) @ pca.shares[:count] * found.tested_rows
        return each.named, float(effect) * shows

    best = max(range(len(groupings)), key=merit)
    order = [best, *(at for at in range(len(groupings)) if at != best)]

    def fold(stage: str, summarise: Callable[[Batch], T]) -> T:
        return data.fold(stage, partial(_reordered, order, summarise))

    return (
        replace(data, groupings=[groupings[at] for at in order], fold=fold),
        replace(profile, sample=profile.sample._replace(groups=profile.sample.groups[:, order])),
        replace(fit, group_sizes=tuple(fit.group_sizes[at] for at in order)),
    )


def _reordered(order: list[int], summarise: Callable[[Batch], T], batch: Batch) -> T:
    return summarise(replace(batch, groups=batch.groups[:, order]))
