"""Messages and progress, on standard error."""

import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

_QUIET_SECONDS = 1.5
# Names from a file could otherwise move the cursor or retitle the window.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def say(message: str) -> None:
    click.echo(_CONTROL.sub(" ", message), err=True)


def complain(problem: object) -> None:
    say(f"Error: {problem}")


@contextmanager
def progress(quiet: bool) -> Iterator[Callable[[str, float], None]]:
    """A callback for the current stage. A bar appears on a terminal once the work has gone on for a while."""
    state, done = {"description": "Starting", "completed": 0.0}, threading.Event()

    def show() -> None:
        if done.wait(_QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TimeElapsedColumn

        columns = ("{task.description}", BarColumn(), TimeElapsedColumn())
        with Progress(
            *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
        ) as bar:
            task = bar.add_task("", total=1.001)
            while not done.is_set():
                bar.update(task, refresh=True, **state)  # type: ignore[arg-type]
                done.wait(0.2)

    painter = threading.Thread(target=show, daemon=True)
    if not quiet and sys.stderr and sys.stderr.isatty():
        painter.start()
    try:
        yield lambda stage, share: state.update(description=stage, completed=share)
    finally:
        done.set()
        if painter.is_alive():
            painter.join()
