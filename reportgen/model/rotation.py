"""Turn the kept components so that each variable loads on as few as it can."""

from itertools import combinations

import numpy as np

from reportgen.arrays import Floats
from reportgen.model.components import oriented
from reportgen.numerics import ratio


def varimax(loadings: Floats, names: list[str]) -> Floats:
    """With Kaiser's normalisation, turning each pair of columns to its exact best angle until none moves."""
    length = np.linalg.norm(loadings, axis=1, keepdims=True)
    unit = ratio(loadings, length, 0)
    for _ in range(200):
        largest = 0.0
        for first, second in combinations(range(unit.shape[1]), 2):
            plane = unit[:, first] + 1j * unit[:, second]
            angle = float(np.angle((plane**4).sum() - (plane**2).sum() ** 2 / len(plane))) / 4
            plane *= np.exp(-1j * angle)
            unit[:, first], unit[:, second] = plane.real, plane.imag
            largest = max(largest, abs(angle))
        if largest < 1e-10:
            break
    rotated = unit * length
    return oriented(rotated[:, np.argsort(-(rotated**2).sum(axis=0), kind="stable")], names)
