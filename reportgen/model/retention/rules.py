"""How many components each rule keeps. A new rule gets a line in `retain` and its name in `options.RULES`."""

from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats
from reportgen.errors import ReportgenError
from reportgen.model.retention.noise import Noise, leading_run
from reportgen.options import Options

MOST = "90%"
_FLOOR = 0.02
_ELBOW_SPAN = 20


@dataclass(frozen=True)
class Retention:
    rules: dict[str, int]
    rule: str  # a key of `rules`, or "count"
    kept: int
    mean_eigenvalue: float
    noise: Noise


def retain(eigenvalues: Floats, variables: int, noise: Noise, options: Options) -> Retention:
    shares, rank = eigenvalues / eigenvalues.sum(), len(eigenvalues)
    mean = float(eigenvalues.sum() / variables)
    pieces = max(rank, 2)
    sticks = np.cumsum(1 / np.arange(pieces, 0, -1))[::-1] / pieces
    rules = {
        "parallel": noise.above,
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


def _reaching(shares: Floats, target: float) -> int:
    return min(leading_run(shares.cumsum() < target - 1e-12) + 1, len(shares))


def _before_elbow(eigenvalues: Floats) -> int:
    """The elbow is the point farthest below the straight line from the first eigenvalue to the last."""
    chord = np.linspace(eigenvalues[0], eigenvalues[-1], len(eigenvalues))
    return max(int((chord - eigenvalues).argmax()), 1)
