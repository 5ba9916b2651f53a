"""Seeded choices that do not depend on how the rows are cut into blocks."""

import zlib

import numpy as np

from reportgen.arrays import Floats, Ints


def lots(numbers: Ints, seed: int) -> Floats:
    """A uniform draw for each row that depends on its number alone (the SplitMix64 mix)."""
    mixed = (numbers.astype(np.uint64) + np.uint64(seed * 0x632BE59BD9B4E019 % 2**64)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray(((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(11)) / 2.0**53)


def generator(seed: int, purpose: str) -> np.random.Generator:
    """A stream of its own for each purpose, so that one step's draws never shift another's."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode())])


def spaced(count: int, most: int) -> Ints:
    """All positions, or `most` evenly spaced ones."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)
