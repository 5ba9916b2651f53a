"""The command line: it parses, calls the API and prints. Heavy imports wait until a command needs them."""

import os
from typing import Any

import click

from reportgen.cli.archive import email, extract, index, project, verify
from reportgen.cli.build import build
from reportgen.cli.terminal import complain
from reportgen.errors import OptionError, ReportgenError


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in (*self.commands, "-h", "--help", "--version"):
            args = ["build", *args]
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        """The one error boundary."""
        try:
            return super().invoke(ctx)
        except ReportgenError as error:
            complain(error)
            ctx.exit(2 if isinstance(error, OptionError) else 1)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except OSError as error:
            complain(f"{error.filename or 'The output'}: {error.strerror or error}. Check the path and the free space.")
            # What could not be written would fail again as Python exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            ctx.exit(1)
        except MemoryError:
            complain("This machine has too little memory for the table. Use fewer columns, or --top-variance.")
            ctx.exit(1)


@click.group(
    cls=_Commands,
    commands=[build, extract, verify, project, email, index],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(package_name="reportgen")
def cli() -> None:
    """Turn a table into one self-contained HTML report of its correlations and principal components.

    `reportgen DATA` is short for `reportgen build DATA`; see `reportgen build --help` for its options.
    """
