"""Have the figures drawn, and gather what the page needs to show them static and then live."""

import re
from collections.abc import Iterable
from concurrent.futures import Future
from typing import Any

from reportgen.charts.kit import Figure
from reportgen.page.environment import to_json
from reportgen.page.section import Section
from reportgen.renderer import shared
from reportgen.results import Results

_TAG = re.compile(r"<[^>]*>")
_LONG_DECIMALS = re.compile(r"(?<=\d\.\d\d)\d+(?![\de])")
_ID = re.compile(r'(\bid="|url\(#)([^")]+)')
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


class Gallery:
    def __init__(self) -> None:
        self.figures: dict[str, Figure] = {}
        self._specs: dict[str, dict[str, Any]] = {}
        self._drawings: dict[str, Future[str]] = {}

    def start(self, results: Results, sections: Iterable[Section], early: bool) -> None:
        """Send each figure to the renderer as soon as it is made."""
        for name, plot in (each for section in sections for each in section.plots_in(results).items()):
            if plot.early != early:
                continue
            self.figures[name] = figure = plot.draw(results)
            self._specs[name] = figure.spec()
            self._drawings[name] = shared().draw(to_json(figure.still(self._specs[name])))

    def svgs(self) -> dict[str, str]:
        """Each is tidied here while the renderer draws the next."""
        return {name: _tidied(drawing.result(), name) for name, drawing in self._drawings.items()}

    def payload(self) -> dict[str, Any]:
        """`data` gives each figure's data sets as positions in `sets`, because figures share the rows."""
        sets = {id(records): records for figure in self.figures.values() for records in figure.data.values()}
        place = {identity: position for position, identity in enumerate(sets)}
        data = {name: {key: place[id(each)] for key, each in made.data.items()} for name, made in self.figures.items()}
        return {"specs": self._specs, "data": data, "sets": list(sets.values())}


def _tidied(svg: str, name: str) -> str:
    """Shorter, and with ids that depend on neither earlier charts nor live ones. Text is left alone."""
    ids: dict[str, str] = {}
    texts = _TAG.split(svg)
    tags = "\0".join(_TAG.findall(svg))
    tags = _LONG_DECIMALS.sub("", tags).replace('"-0.00"', '"0"')
    tags = _ID.sub(lambda match: match[1] + ids.setdefault(match[2], f"{name}-{len(ids)}"), tags)
    pieces = zip(texts, [*tags.split("\0"), ""], strict=True)
    return _NOT_IN_XML.sub(" ", "".join(text + tag for text, tag in pieces))
