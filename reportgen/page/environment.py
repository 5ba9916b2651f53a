"""Find and load the templates."""

import functools
import re
from pathlib import Path
from typing import Any

import jinja2
import orjson
from markupsafe import Markup, escape

from reportgen import wording

_FIGURE = re.compile(r"\(?(?:\|r\||\br|R²) = −?[\d.]+")
_PACKAGE = Path(__file__).parent.parent
# A wheel carries the folder inside the package; a checkout has it at the top level.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"


@functools.cache
def environment() -> jinja2.Environment:
    jinja = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        optimized=False,
    )
    formats = ("capitalised", "counted", "spelled", "fixed", "number", "percent", "listed", "shortened")
    jinja.filters |= {name: getattr(wording, name) for name in formats}
    jinja.filters.update(thousands="{:,}".format, unbroken=_unbroken, script_json=_script_json, markdown=_markdown)
    return jinja


def _unbroken(sentence: str) -> Markup:
    """With each `r = 0.5` kept on one line."""
    return Markup(_FIGURE.sub(r'<span style="white-space: nowrap">\g<0></span>', str(escape(sentence))))


def asset(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def to_json(value: Any) -> str:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS).decode()


def _script_json(value: Any) -> Markup:
    """JSON that cannot end the script element that holds it."""
    return Markup(to_json(value).replace("<", "\\u003c"))


def _markdown(text: str) -> Markup:
    from markdown_it import MarkdownIt

    # No raw HTML, and no images: the page makes no requests.
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    tokens = parser.parse(text)
    for token in tokens:
        if token.tag in ("h1", "h2"):
            token.tag = "h2"
    return Markup(parser.renderer.render(tokens, parser.options, {}))
