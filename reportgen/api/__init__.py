"""The Python API. The CLI is a thin layer over it."""

from reportgen.api.building import prepare
from reportgen.api.publishing import index
from reportgen.api.report import Report, load

__all__ = ["Report", "index", "load", "prepare"]
