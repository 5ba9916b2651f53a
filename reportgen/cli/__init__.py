"""The command line: it parses, calls the API and prints. Heavy imports wait until a command needs them."""

import gc
import os
import signal
import sys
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


def main() -> None:
    # Idle BLAS threads would otherwise spin on the core that the renderer needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    # Imports make many objects and no garbage; collecting during them is a tenth of a small report's time.
    gc.set_threshold(1_000_000)
    # As an exception, so that temporary files are removed.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    try:
        cli(prog_name="reportgen")
    finally:
        gc.freeze()
