"""The process around the command line: its signals, set before anything slow is imported."""

import atexit
import gc
import os
import signal
import sys


def main() -> None:
    stopped: list[int] = []
    status = 1
    # Registered first, so it runs after every other clean-up. Freeing each module is a twentieth of a small run.
    atexit.register(lambda: os._exit(status))

    def stop(number: int, frame: object) -> None:
        # As an exception, so that temporary files are removed.
        stopped.append(number)
        sys.exit(128 + number)

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), stop)
    # Idle BLAS threads would otherwise spin on the core that the renderer needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    # Imports make many objects and no garbage; collecting during them is a tenth of a small report's time.
    gc.set_threshold(1_000_000)
    try:
        from reportgen.cli import cli

        # click would turn `-c "gene*"` into file names on Windows.
        cli(prog_name="reportgen", windows_expand_args=False)
    except SystemExit as ending:
        status = int(ending.code or 0)
    except Exception:
        # A library that is interrupted as it loads raises an error of its own.
        if not stopped:
            raise
        status = 128 + stopped[0]


if __name__ == "__main__":
    main()
