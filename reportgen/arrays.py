"""Names for the three kinds of NumPy array in use, and their way into JSON."""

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
