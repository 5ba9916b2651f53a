"""Put the page together. A new section gets one line in `_SECTIONS`."""

import base64
import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from reportgen.charts import theme
from reportgen.charts.points import group_colours
from reportgen.findings.naming import full_name
from reportgen.findings.titles import figure_titles
from reportgen.page.environment import asset, environment, script_json
from reportgen.page.gallery import Gallery
from reportgen.page.sections import (
    components,
    correlations,
    data,
    methods,
    outliers,
    rows,
    stability,
    steps,
    summary,
    variables,
)
from reportgen.study import Study

_SECTIONS: dict[str, tuple[str, Callable[[Study], Any]]] = {
    "summary": ("Summary", summary.view),
    "data": ("Data", data.view),
    "correlations": ("Correlations", correlations.view),
    "components": ("Components", components.view),
    "variables": ("Variables", variables.view),
    "rows": ("Rows", rows.view),
    "outliers": ("Outliers", outliers.view),
    "stability": ("Stability", stability.view),
    "steps": ("Steps", steps.view),
    "methods": ("Methods", methods.view),
}
# In the order that they import one another.
_SCRIPTS = ("page", "selection", "tooltip", "figures", "controls", "brush", "rowtable", "downloads", "main")
_STYLES = ("base", "tables", "figures", "print")
_SVG_SLOT = re.compile(r"<svg-of (\w+)>")


@dataclass(frozen=True)
class Swatch:
    name: str
    colour: str
    shape: str


def render(study: Study, gallery: Gallery, title: str, created: str, notes: str | None, record: str) -> str:
    """`record` is the finished element that holds the record."""
    analysis = study.analysis
    views = {name: make(study) for name, (_, make) in _SECTIONS.items()}
    scripts = [] if study.options.static else [asset("runtime.js"), _program()]
    swatches = zip([*analysis.pooling.names], group_colours(analysis), theme.SHAPES, strict=False)
    page = (
        environment()
        .get_template("report.html")
        .render(
            title=title,
            created=created,
            notes=notes and _markdown(notes),
            study=study,
            analysis=analysis,
            sections={name: heading for name, (heading, _) in _SECTIONS.items()},
            views=views,
            figures=gallery.figures,
            titles=figure_titles(analysis),
            names=[full_name(analysis, variable) for variable in analysis.shown.tolist()],
            legend=[Swatch(*swatch) for swatch in swatches],
            theme=theme,
            styles=Markup("".join(asset(f"styles/{name}.css") for name in _STYLES)),
            scripts=list(map(Markup, scripts)),
            script_hashes=[base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts],
            charts=Markup(gallery.payload()) if scripts else "",
            cells=Markup(script_json(views["data"].cells)),
            record=Markup(record),
        )
    )
    # Last, so that everything above was done while the renderer drew. Users' text cannot hold a slot: it is escaped.
    return _SVG_SLOT.sub(lambda slot: gallery.svg(slot[1]), page)


def _program() -> str:
    """The page's modules as one script. They are modules so that the linter can check each on its own."""
    source = "".join(asset(f"scripts/{name}.js") for name in _SCRIPTS)
    return "(() => {\n'use strict';\n" + re.sub(r"^(?:import .*\n|export )", "", source, flags=re.MULTILINE) + "})();"


def _markdown(text: str) -> Markup:
    from markdown_it import MarkdownIt

    # No raw HTML, and no images: the page makes no requests.
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    tokens = parser.parse(text)
    for token in tokens:
        if token.tag in ("h1", "h2"):
            token.tag = "h2"
    return Markup(parser.renderer.render(tokens, parser.options, {}))
