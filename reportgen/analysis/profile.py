"""The first pass: each column as read, and a sample of rows for whatever cannot use them all."""

import operator
from dataclasses import dataclass
from functools import partial

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.dataset import Batch, Dataset
from reportgen.numerics.moments import Spread
from reportgen.numerics.sampling import lots

SAMPLE_ROWS = 20_000
_SAMPLE_CELLS = 10_000_000


@dataclass(frozen=True)
class Sample:
    numbers: Ints
    values: Floats
    supplementary: Floats
    groups: Ints


@dataclass(frozen=True)
class Profile:
    spread: Spread
    supplementary: Spread
    sample: Sample
    whole: bool  # the sample is every row


@dataclass(frozen=True)
class _Partial:
    spread: Spread
    supplementary: Spread
    samples: list[Sample]

    def __add__(self, later: "_Partial") -> "_Partial":
        return _Partial(
            self.spread + later.spread, self.supplementary + later.supplementary, self.samples + later.samples
        )


def take_profile(data: Dataset, seed: int, wide: bool) -> Profile:
    size = max(2000, min(SAMPLE_ROWS, _SAMPLE_CELLS // len(data.variables)))
    rate = 1.0 if wide else min(1.0, size / data.rows)
    found = data.fold("Profiling", partial(_profile, rate, seed), operator.add)
    parts = zip(*((each.numbers, each.values, each.supplementary, each.groups) for each in found.samples), strict=True)
    sample = Sample(*(arrays[0] if len(arrays) == 1 else np.concatenate(arrays) for arrays in parts))
    return Profile(found.spread, found.supplementary, sample, rate == 1)


def _profile(rate: float, seed: int, batch: Batch) -> _Partial:
    rows = slice(None) if rate == 1 else lots(batch.numbers, seed) < rate
    sample = Sample(batch.numbers[rows], batch.values[rows], batch.supplementary[rows], batch.groups[rows])
    return _Partial(Spread.of(batch.values), Spread.of(batch.supplementary), [sample])
