"""Turn a table into one self-contained, interactive report of its correlations and principal components."""

from typing import TYPE_CHECKING, Any

from reportgen.errors import OptionError, ReportgenError

if TYPE_CHECKING:
    from reportgen.api import Report, index, load, prepare
    from reportgen.tables.reader import Data

__all__ = ["OptionError", "Report", "ReportgenError", "build", "index", "load", "prepare"]


def build(data: "Data", **options: Any) -> "Report":
    """Analyse a DataFrame or a file, and return its report. Several paths are parts of one table.

    The keywords are the CLI's options, with underscores: `group="species"`, `drop_row=[3, 7]`, `scale=False`.
    Raises `ReportgenError`, whose message names the cause and the fix.
    """
    from reportgen import renderer

    renderer.shared()  # it starts while the rest is imported
    from reportgen.api.building import make_report, resolve
    from reportgen.dataset import no_progress

    return make_report(data, resolve(options, data), no_progress, "scores")[0]


def __getattr__(name: str) -> Any:
    # Lazily, so that the renderer can start before anything heavy is imported.
    if name not in __all__:
        raise AttributeError(f"module 'reportgen' has no attribute {name!r}")
    from reportgen import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
