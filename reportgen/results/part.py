"""What every part of the results is."""

from typing import Any, Self

Record = dict[str, Any]
FEWEST_SHOWN = 5  # under --no-rows, no figure may describe fewer rows than this


class Part:
    def entries(self) -> Record:
        """What it adds to the record. Dicts under the same key are merged."""
        return {}

    def without_rows(self) -> "Part | None":
        """What --no-rows may show of it: nothing, unless it says how it is made safe."""
        return None


class Aggregate(Part):
    """A part that tells nothing of any one row."""

    def without_rows(self) -> Self:
        return self
