"""What a section of the report is."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from reportgen.charts.kit import Figure
from reportgen.results import Finding, Part, Results, Solution

Context = dict[str, Any]  # a section's view: all that its partial may read


class Plot(NamedTuple):
    draw: Callable[[Results], Figure]
    title: Callable[[Results], str]
    needs: type[Part] = Solution
    early: bool = False  # it needs no step but the first, so the renderer can begin with it


@dataclass(frozen=True)
class Section:
    """Its partial is templates/sections/ID.html."""

    id: str
    view: Callable[[Results], Context]
    plots: Mapping[str, Plot] = field(default_factory=dict)
    findings: Sequence[Callable[[Results], Iterable[Finding]]] = ()
    needs: type[Part] = Solution  # without this part it is left out

    def plots_in(self, results: Results) -> dict[str, Plot]:
        return {name: plot for name, plot in self.plots.items() if self.needs in results and plot.needs in results}
