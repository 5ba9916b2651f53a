"""`reportgen build`."""

from pathlib import Path
from typing import Any

import click

from reportgen import files, renderer
from reportgen.cli import flags
from reportgen.cli.terminal import complain, progress, say
from reportgen.errors import OptionError, ReportgenError
from reportgen.options import ANALYSIS, READING, REPORT, ROWS
from reportgen.wording import listed


@click.command(short_help="Make a report of each data set.")
@click.argument("data", nargs=-1, required=True, type=flags.PATH)
@click.option("-o", "--output", metavar="PATH", help="A file, or a folder for several data sets.")
@flags.force
@click.option("--like", type=flags.PATH, metavar="REPORT", help="Take the analysis options from an earlier report.")
@flags.about(REPORT, ROWS, ANALYSIS, READING)
@click.option("--open", "show", is_flag=True, help="Open the result in a browser.")
@flags.quiet
def build(data: tuple[Path, ...], output: str | None, force: bool, show: bool, quiet: bool, **options: Any) -> None:
    """Make one HTML report of each table in DATA. Use - for standard input."""
    renderer.shared()
    from reportgen.api.publishing import index, report_names

    keywords = flags.given(options)
    jobs = [list(data)] if options["combine"] else [[path] for path in data]
    several = len(jobs) > 1
    result = Path(output or "")
    if several and result.suffix.lower() in (".html", ".htm"):
        raise OptionError("Several data sets make several reports, so -o must be a folder. To make one, add --combine.")
    if several or output is None or output.endswith(("/", "\\")) or result.is_dir():
        files.make_folder(result)
        targets = [result / name for name in report_names([job[0] for job in jobs])]
    else:
        targets = [result]

    failed = []
    for job, target in zip(jobs, targets, strict=True):
        try:
            _build_one(job, target, keywords, list(data), force, quiet)
        except ReportgenError as error:
            if not several or isinstance(error, OptionError):
                raise
            complain(error)
            failed.append(str(job[0]))
    if not several:
        result = targets[0]
    elif len(failed) < len(jobs):
        result = index(result, force=force)
        if not quiet:
            say(f"Wrote {result}")
    if failed:
        raise ReportgenError(f"No report for {len(failed)} of {len(jobs)} data sets: {listed(failed, 20)}.")
    if show:
        import webbrowser

        webbrowser.open(result.resolve().as_uri())


def _build_one(
    job: list[Path], target: Path, keywords: dict[str, Any], inputs: list[Path], force: bool, quiet: bool
) -> None:
    from reportgen.api.building import make_report, resolve
    from reportgen.archive.packing import is_report
    from reportgen.findings.handling import account

    options = resolve(keywords, job)
    # Before the work, so that a wrong -o costs no wait.
    files.check_target(target, inputs, is_report, force)
    with progress(quiet) as update:
        report, results = make_report(job, options, update, "summaries")
    report.save(target, force=force)
    if not quiet:
        say("\n".join([*account(results), f"Wrote {target}"]))
