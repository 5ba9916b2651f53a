"""Have the figures drawn, and gather what the page needs to show them static and then live."""

import json
import re
from concurrent.futures import Future

from markupsafe import Markup

from reportgen.analysis.pipeline import Analysis
from reportgen.charts.catalogue import figures
from reportgen.charts.kit import Figure
from reportgen.page.environment import script_json
from reportgen.renderer import shared

_TAG = re.compile(r"<[^>]*>")
_LONG_DECIMALS = re.compile(r"(?<=\d\.\d\d)\d+(?![\de])")
_ID = re.compile(r'(\bid="|url\(#)([^")]+)')
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


class Gallery:
    def __init__(self) -> None:
        self.figures: dict[str, Figure] = {}
        self._specs: dict[str, str] = {}
        self._data: dict[int, str] = {}  # JSON by the identity of its records, as figures share the rows
        self._svgs: dict[str, Future[str]] = {}

    def start(self, analysis: Analysis) -> None:
        """Send each figure to the renderer as soon as it is made."""
        for name, figure in figures(analysis):
            self.figures[name] = figure
            self._specs[name] = spec = script_json(figure.spec())
            for records in figure.data.values():
                if id(records) not in self._data:
                    self._data[id(records)] = script_json(records)
            # As strings, which pass into the renderer whole, where it would copy records one by one.
            datasets = json.dumps({key: self._data[id(records)] for key, records in figure.data.items()})
            self._svgs[name] = shared().draw(f'{_unmeasured(spec)[:-1]},"datasets":{datasets}}}')

    def svg(self, name: str) -> Markup:
        return Markup(_tidied(self._svgs[name].result(), name))

    def payload(self) -> str:
        """JSON of `specs`, and of `data` by figure and name as positions in `sets`."""
        place = {identity: position for position, identity in enumerate(self._data)}
        data = {name: {key: place[id(each)] for key, each in made.data.items()} for name, made in self.figures.items()}
        specs = ",".join(f'"{name}":{spec}' for name, spec in self._specs.items())
        return f'{{"specs":{{{specs}}},"data":{script_json(data)},"sets":[{",".join(self._data.values())}]}}'


def _unmeasured(spec: str) -> str:
    """Measuring text is two thirds of vl-convert's time, and no layout here needs it.

    It skips text of negative size, so sizes go in negated and `_tidied` turns them back. Nor does it need tooltips.
    """
    spec = spec.replace('{"name":"tips","value":true}', '{"name":"tips","value":false}')
    return re.sub(r'([{,]"(?:fontSize|labelFontSize)":)', r"\1-", spec)


def _tidied(svg: str, name: str) -> str:
    """Shorter, and with ids that depend on neither earlier charts nor live ones. Text is left alone."""
    ids: dict[str, str] = {}
    texts = _TAG.split(svg)
    tags = "\0".join(_TAG.findall(svg)).replace('font-size="-', 'font-size="')
    tags = _LONG_DECIMALS.sub("", tags).replace('"-0.00"', '"0"')
    tags = _ID.sub(lambda match: match[1] + ids.setdefault(match[2], f"{name}-{len(ids)}"), tags)
    pieces = zip(texts, [*tags.split("\0"), ""], strict=True)
    return _NOT_IN_XML.sub(" ", "".join(text + tag for text, tag in pieces))
