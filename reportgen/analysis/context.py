"""What each step of the analysis is given."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from reportgen.analysis.fitting import Fit
from reportgen.analysis.preparation import Preparation
from reportgen.analysis.profile import Profile
from reportgen.analysis.rows.groups import Pooling
from reportgen.dataset import Dataset
from reportgen.results import Part, Results


@dataclass(frozen=True)
class Analysis:
    data: Dataset
    profile: Profile
    prepared: Preparation
    fit: Fit
    pooling: Pooling
    results: Results  # so far, with nothing withheld

    @property
    def shown_names(self) -> list[str]:
        return [self.results.variables[variable] for variable in self.results.shown.tolist()]

    def plus(self, parts: Iterable[Part | None]) -> "Analysis":
        return replace(self, results=self.results.plus(parts))


Step = Callable[[Analysis], Part | None]
