"""How many components each rule keeps. A new rule gets a line in `retain` and its name in `options.RULES`."""

from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats, Mask
from reportgen.errors import ReportgenError
from reportgen.model.components import Components
from reportgen.model.retention.noise import Noise, leading_run
from reportgen.model.retention.sequential import given_earlier
from reportgen.options import Options

MOST = "90%"
# In a long table every small effect is real, so one worth keeping is this many times the next.
GAP = 1.35
LEAST_SHARE = 0.001
_FLOOR = 0.02
_ELBOW_SPAN = 20


@dataclass(frozen=True)
class Retention:
    rules: dict[str, int]
    rule: str  # a key of `rules`, or "count"
    kept: int
    mean_eigenvalue: float
    noise: Noise

    @property
    def supported(self) -> int:
        """How many are both real and worth keeping, whatever was asked for."""
        return self.rules["auto" if self.noise.sequential else "parallel"]


def retain(pca: Components, horn: Noise, of_one_row: Mask, options: Options) -> Retention:
    """`of_one_row` marks the leading components that a single row supplies."""
    eigenvalues, variables, tested = pca.eigenvalues, len(pca.center), given_earlier(horn, pca)
    noise = horn if options.components == "parallel" else tested
    shares, rank = pca.shares, pca.rank
    mean = float(eigenvalues.sum() / variables)
    pieces = max(rank, 2)
    sticks = np.cumsum(1 / np.arange(pieces, 0, -1))[::-1] / pieces
    rules = {
        "auto": _standing_apart(tested, horn.above, of_one_row),
        "parallel": horn.above,
        "kaiser": leading_run(eigenvalues > mean * (1 + 1e-9)),
        "elbow": _before_elbow(eigenvalues[:_ELBOW_SPAN]),
        "broken-stick": leading_run(shares > sticks[:rank]),
        "floor": leading_run(shares >= _FLOOR),
        MOST: _reaching(shares, 0.9),
    }
    if options.component_share:
        rules[options.components] = _reaching(shares, options.component_share)
    count = options.component_count
    if count is None:
        return Retention(rules, options.components, rules[options.components], mean, noise)
    if count > rank:
        raise ReportgenError(f"--components is {count}, but this table has {rank}. Choose from 1 to {rank}.")
    return Retention(rules, "count", count, mean, noise)


def _standing_apart(noise: Noise, least: int, of_one_row: Mask) -> int:
    """Up to the last real component that is clearly larger than the next, and more than an outlier."""
    values = np.append(noise.observed, 0)
    apart = (values[:-1] >= GAP * values[1:]) & (values[:-1] >= LEAST_SHARE * values.sum())
    apart[: len(of_one_row)] &= ~of_one_row[: len(apart)]
    return max([least, *(np.flatnonzero(apart[: noise.above]) + 1).tolist()])


def _reaching(shares: Floats, target: float) -> int:
    return min(leading_run(shares.cumsum() < target - 1e-12) + 1, len(shares))


def _before_elbow(eigenvalues: Floats) -> int:
    """The elbow is the point farthest below the straight line from the first eigenvalue to the last."""
    chord = np.linspace(eigenvalues[0], eigenvalues[-1], len(eigenvalues))
    return max(int((chord - eigenvalues).argmax()), 1)
