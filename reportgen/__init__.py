"""Turn a table into one self-contained, interactive report of its correlations and principal components."""

from typing import TYPE_CHECKING, Any

from reportgen.errors import OptionError, ReportgenError

if TYPE_CHECKING:
    from reportgen.api import Report, build, index, load, prepare

__all__ = ["OptionError", "Report", "ReportgenError", "build", "index", "load", "prepare"]


def __getattr__(name: str) -> Any:
    # Lazily, so that the CLI can start the renderer before anything heavy is imported.
    if name not in __all__:
        raise AttributeError(f"module 'reportgen' has no attribute {name!r}")
    if name == "build":
        from reportgen.renderer import shared

        shared()
    from reportgen import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
