"""Names for the three kinds of NumPy array in use, and their way into JSON."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def nested(array: NDArray[Any]) -> Any:
    """Nested lists, with None for NaN."""
    gaps = ~np.isfinite(array)
    if gaps.any():
        array = array.astype(object)
        array[gaps] = None
    return array.tolist()


def column_counts(mask: Mask) -> Ints:
    """Summing narrow integers is several times as fast as `count_nonzero` along an axis."""
    kind = np.uint16 if len(mask) < 2**16 else np.uint32
    return np.asarray(mask.view(np.uint8).sum(axis=0, dtype=kind), np.int64)


def holds(values: Floats, numbers: Iterable[float]) -> Mask:
    """Where the values are one of these numbers, also as single precision stores them."""
    wanted = np.array(list(numbers), np.float64)
    with np.errstate(over="ignore"):
        return np.isin(values, np.append(wanted, wanted.astype(np.float32)))


def as_written(column: Floats) -> Floats:
    """A column that was stored in single precision, with the decimals that it was given: 0.1, not 0.10000000149."""
    with np.errstate(over="ignore"):
        single = column.astype(np.float32)
    stored_so = np.array_equal(single, column, equal_nan=True) and (column * 1024 % 1 > 0).any()
    return single.astype(str).astype(np.float64) if stored_so else column
