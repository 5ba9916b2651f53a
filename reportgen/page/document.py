"""Put the page together."""

import base64
import hashlib
import re

from markupsafe import Markup

from reportgen.charts import theme
from reportgen.charts.points import group_colours
from reportgen.findings.naming import shown_names
from reportgen.page.environment import asset, environment
from reportgen.page.gallery import Gallery
from reportgen.page.section import Context, Section
from reportgen.results import Groups, Results, Rows, Statements

# In the order that they import one another.
_SCRIPTS = ("page", "selection", "tooltip", "figures", "controls", "brush", "rowtable", "downloads", "main")
_STYLES = ("base", "tables", "figures", "print")
_SVG_SLOT = re.compile(r"<svg-of (\w+)>")


def render(results: Results, sections: list[Section], gallery: Gallery, heading: Context, record: str) -> str:
    """`heading` has the title, the time and the notes. `record` is the finished element that holds the record."""
    scripts = [] if results.options.static else [asset("runtime.js"), _program()]
    common, titles, bodies = _common(results) | {"live": bool(scripts)}, results[Statements].titles, {}
    for section in (each for each in sections if each.needs in results):
        figures = {
            name: {"name": name, "title": titles[name], "width": made.frame.width, "live": bool(scripts)} | made.facts
            for name, made in gallery.figures.items()
            if name in section.plots
        }
        partial = environment().get_template(f"sections/{section.id}.html")
        bodies[section.id] = Markup(partial.render(common | section.view(results), figures=figures))
    hashes = [base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts]
    styles = "".join(asset(f"styles/{name}.css") for name in _STYLES)
    code = {"styles": Markup(styles), "scripts": list(map(Markup, scripts)), "script_hashes": hashes}
    content = {"sections": bodies, "charts": gallery.payload(), "record": Markup(record)}
    page = environment().get_template("report.html").render(common | heading | code | content)
    # Last, so that everything above was done while the renderer drew. Users' text cannot hold a slot: it is escaped.
    svgs = gallery.svgs()
    return _SVG_SLOT.sub(lambda slot: svgs[slot[1]], page)


def _common(results: Results) -> Context:
    """The part that every view has."""
    groups, page = results[Groups].shown, results[Rows].kept if Rows in results else None
    return {
        "source": results.source.name,
        "variables": len(results.variables),
        "names": shown_names(results),
        "scaled": results.options.scale,
        "spectrum": results.solution.axis is not None,
        "rows_selected": results.solution.rows,
        "rows_used": results.pca.rows,
        "rows_sampled": results.solution.sampled,
        "rows_shown": page and len(page),
        "rows_drawn": page and page.used.sum(),
        "legend": list(zip((group.name for group in groups), group_colours(results), theme.SHAPES, strict=False)),
        "pooled": sum(group.pooled for group in groups),
        "ramp": theme.RAMP,
    }


def _program() -> str:
    """The page's modules as one script. They are modules so that the linter can check each on its own."""
    source = "".join(asset(f"scripts/{name}.js") for name in _SCRIPTS)
    return "(() => {\n'use strict';\n" + re.sub(r"^(?:import .*\n|export )", "", source, flags=re.MULTILINE) + "})();"
