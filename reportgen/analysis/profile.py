"""The first pass: each column as read, and a sample of rows for whatever cannot use them all."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.dataset import Batch, Dataset
from reportgen.numerics import Spread, lots

SAMPLE_ROWS = 20_000
_SAMPLE_CELLS = 10_000_000


class Sample(NamedTuple):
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


def take_profile(data: Dataset, seed: int, wide: bool) -> Profile:
    size = max(2000, min(SAMPLE_ROWS, _SAMPLE_CELLS // len(data.variables)))
    rate = 1.0 if wide else min(1.0, size / data.rows)
    spread, supplementary, samples = data.fold("Profiling", partial(_profile, rate, seed))
    sample = samples[0] if len(samples) == 1 else Sample._make(map(np.concatenate, zip(*samples, strict=True)))
    return Profile(spread, supplementary, sample, rate == 1)


def _profile(rate: float, seed: int, batch: Batch) -> tuple[Spread, Spread, list[Sample]]:
    rows = slice(None) if rate == 1 else lots(batch.numbers, seed) < rate
    sample = Sample(batch.numbers[rows], batch.values[rows], batch.supplementary[rows], batch.groups[rows])
    return Spread.of(batch.values), Spread.of(batch.supplementary), [sample]
