"""Have the figures drawn, and gather what the page needs to show them static and then live."""

from collections.abc import Iterable
from concurrent.futures import Future
from typing import Any

from reportgen.charts.kit import Figure
from reportgen.page.environment import to_json
from reportgen.page.section import Section
from reportgen.renderer import shared
from reportgen.results import Results


class Gallery:
    def __init__(self) -> None:
        self.figures: dict[str, Figure] = {}
        self._specs: dict[str, dict[str, Any]] = {}
        self.svgs: dict[str, Future[str]] = {}

    def start(self, results: Results, sections: Iterable[Section]) -> None:
        """Send each figure to the renderer as soon as it is made."""
        for name, plot in (each for section in sections for each in section.plots_in(results).items()):
            self.figures[name] = figure = plot.draw(results)
            self._specs[name] = figure.spec()
            self.svgs[name] = shared().draw(name, to_json(figure.still(self._specs[name])))

    def payload(self) -> dict[str, Any]:
        """`data` gives each figure's data sets as positions in `sets`, because figures share the rows."""
        sets = {id(records): records for figure in self.figures.values() for records in figure.data.values()}
        place = {identity: position for position, identity in enumerate(sets)}
        data = {name: {key: place[id(each)] for key, each in made.data.items()} for name, made in self.figures.items()}
        return {"specs": self._specs, "data": data, "sets": list(sets.values())}
