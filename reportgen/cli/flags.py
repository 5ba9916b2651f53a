"""The options that commands share, as flags."""

import glob
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from reportgen.options import DECLARED, flag, in_scope

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path, readable=False)
force = click.option("--force", is_flag=True, help="Replace a file that reportgen did not make.")
quiet = click.option("-q", "--quiet", is_flag=True, help="Print nothing but errors.")


def _expanded(context: click.Context, parameter: click.Parameter, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    """Windows' shells leave `*.csv` to the program."""
    if sys.platform != "win32":
        return paths
    found = (sorted(glob.glob(str(path))) if not path.exists() else [] for path in paths)  # noqa: PTH207
    return tuple(Path(each) for path, matches in zip(paths, found, strict=True) for each in matches or [str(path)])


data = click.argument("data", nargs=-1, required=True, type=PATH, callback=_expanded)


def _flag_for(name: str) -> Callable[[F], F]:
    declared = DECLARED[name]
    if not declared.takes:
        opposite = "" if declared.default is False else f"/{flag(f'no_{name}')}"
        return click.option(flag(name) + opposite, is_flag=True, default=declared.default, help=declared.help)
    if isinstance(declared.takes, tuple):
        return click.option(flag(name), type=click.Choice(declared.takes), help=declared.help)
    repeatable = declared.default == ()
    names, kind = filter(None, [declared.short, flag(name)]), str if declared.least is None else int
    text = declared.help + " Repeatable." * repeatable
    return click.option(*names, type=kind, metavar=declared.takes, multiple=repeatable, help=text)


def about(*scopes: str) -> Callable[[F], F]:
    """Gives a command every option of these scopes."""

    def decorate(command: F) -> F:
        for name in reversed(in_scope(*scopes)):
            command = _flag_for(name)(command)
        return command

    return decorate


def given(values: dict[str, Any]) -> dict[str, Any]:
    """Only what was typed, so that defaults do not override an earlier report's options."""
    source = click.get_current_context().get_parameter_source
    return {name: value for name, value in values.items() if source(name) != ParameterSource.DEFAULT}
