"""Find the columns that an option names."""

import fnmatch
import re
from collections.abc import Iterable

import numpy as np

from reportgen.arrays import Ints
from reportgen.errors import ReportgenError
from reportgen.wording import suggestion


class Names:
    def __init__(self, names: list[str], renamed: Iterable[tuple[str, str]] = ()) -> None:
        self._names = names
        self._places = dict(zip(names, range(len(names)), strict=True))
        # A column with a blank header answers to the empty name too.
        blank = next((new for old, new in renamed if not old), None)
        if blank in self._places:
            self._places[""] = self._places[blank]

    def matching(self, pattern: str) -> list[int]:
        """The column with exactly this name, or else those that match it as a glob."""
        for name in (pattern, pattern.strip()):
            if name in self._places:
                return [self._places[name]]
        glob = re.compile(fnmatch.translate(pattern))
        return [place for place, name in enumerate(self._names) if glob.match(name)]

    def any_of(self, patterns: Iterable[str | None]) -> set[int]:
        return {place for pattern in patterns if pattern is not None for place in self.matching(pattern)}

    def required(self, option: str, patterns: Iterable[str]) -> list[int]:
        places: dict[int, None] = {}
        for pattern in patterns:
            matches = self.matching(pattern)
            if not matches:
                raise ReportgenError(f"{option}: there is no column {pattern!r}. {suggestion(pattern, self._names)}")
            places.update(dict.fromkeys(matches))
        return list(places)

    def one(self, option: str, pattern: str | None) -> int | None:
        if pattern is None:
            return None
        matches = self.required(option, [pattern])
        if len(matches) > 1:
            raise ReportgenError(f"{option} takes one column, but {pattern!r} matches {len(matches)}. Name just one.")
        return matches[0]

    def places(self, names: Iterable[str]) -> Ints:
        return np.array([self._places[name] for name in names], np.int64)

    def exact(self, patterns: Iterable[str]) -> set[int]:
        return {self._places[pattern] for pattern in patterns if pattern in self._places}


def words_of(name: str) -> str:
    """`patientID`, `Patient.id` and `patient_id` all become `patient id`."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()
