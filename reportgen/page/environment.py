"""Find and load the templates."""

import functools
import json
from pathlib import Path
from typing import Any

import jinja2

from reportgen import wording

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
    formats = (wording.counted, wording.fixed, wording.number, wording.percent, wording.listed, wording.shortened)
    jinja.filters |= {function.__name__: function for function in formats}
    jinja.filters["thousands"] = "{:,}".format
    return jinja


def asset(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def script_json(value: Any) -> str:
    """JSON that cannot end the script element that holds it."""
    return json.dumps(value, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c")
