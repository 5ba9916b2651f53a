"""The options that commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from reportgen.options import CHOICES

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path, readable=False)


def _together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _many(*names: str, metavar: str, text: str) -> Callable[[Any], Any]:
    return click.option(*names, metavar=metavar, multiple=True, help=f"{text} Repeatable.")


def _choice(name: str, text: str) -> Callable[[Any], Any]:
    return click.option(f"--{name}", type=click.Choice(CHOICES[name]), help=text)


def given(values: dict[str, Any]) -> dict[str, Any]:
    """Only what was typed, so that defaults do not override an earlier report's options."""
    context = click.get_current_context()
    return {
        name: value for name, value in values.items() if context.get_parameter_source(name) != ParameterSource.DEFAULT
    }


force = click.option("--force", is_flag=True, help="Replace a file that reportgen did not make.")
quiet = click.option("-q", "--quiet", is_flag=True, help="Print nothing but errors.")
picking: Callable[[Any], Any] = _together(
    _many("--where", metavar="'COLUMN OP VALUE'", text="Keep matching rows. OP is =, !=, <, <=, > or >=."),
    _many("--drop-row", metavar="NUMBER|LABEL", text="Leave a row out."),
    click.option("--metadata", type=PATH, metavar="FILE", help="A table of facts about the rows, joined on the label."),
)
analysis: Callable[[Any], Any] = _together(
    _many("-c", "--column", metavar="NAME", text="Analyse just these columns; a name or a glob."),
    _many("-x", "--exclude", metavar="NAME", text="Leave these columns out altogether; a name or a glob."),
    click.option("--label", metavar="NAME", help="The column that names the rows."),
    click.option("--group", metavar="NAME", help="The column that colours the rows."),
    _many("--categorical", metavar="NAME", text="These numbers are codes, such as batch 1, 2, 3."),
    _many("--supplementary", metavar="NAME", text="Show against the components without shaping them."),
    picking,
    _choice("normalise", "Scale each row to the median row total, before transforms."),
    _many("--transform", metavar="NAME=KIND|auto", text="KIND is log, log1p, sqrt, boxcox or yeojohnson."),
    click.option("--top-variance", type=int, metavar="N", help="Keep the N most variable columns, after transforms."),
    click.option("--scale/--no-scale", default=True, help="Correlation PCA (the default) or covariance PCA."),
    _choice("missing", "How to treat gaps. The default is auto."),
    click.option(
        "--components",
        metavar="K|RULE",
        help="A count, a share such as 90%, or parallel (the default), kaiser, elbow, broken-stick or floor.",
    ),
    _choice("rotate", "Also show the kept components rotated."),
    click.option("--like", type=PATH, metavar="REPORT", help="Take the analysis options from an earlier report."),
    click.option("--seed", type=int, metavar="N", help="The seed of every random draw. The default is 0."),
)
reading: Callable[[Any], Any] = _together(
    click.option("--sheet", metavar="NAME|NUMBER", help="The workbook's sheet."),
    click.option("--delimiter", metavar="MARK", help="The character between cells, or tab or space."),
    _choice("decimal", "The decimal mark."),
    click.option("--encoding", metavar="NAME", help="The text encoding."),
    click.option("--skip-rows", type=int, metavar="N", help="Lines to skip at the top."),
    click.option("--header/--no-header", default=None, help="Whether the first row holds the names."),
    click.option("--names", metavar="A,B", help="Names for all the columns."),
    _many("--na", metavar="TEXT", text="Read this as missing, and guess no numeric codes."),
    _choice("censored", "How to read <0.5. The default is half the limit."),
    click.option("--transpose", is_flag=True, help="Samples are in columns."),
)
