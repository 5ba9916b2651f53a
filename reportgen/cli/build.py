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
@flags.data
@click.option("-o", "--output", metavar="PATH", help="A file, or a folder, which gets an index.")
@flags.force
@click.option("--like", type=flags.PATH, metavar="REPORT", help="Take the analysis options from an earlier report.")
@flags.about(REPORT, ROWS, ANALYSIS, READING)
@click.option("--open", "show", is_flag=True, help="Open the result in a browser.")
@flags.quiet
def build(data: tuple[Path, ...], output: str | None, force: bool, show: bool, quiet: bool, **options: Any) -> None:
    """Make one HTML report of each table in DATA. Use - for standard input."""
    renderer.shared()
    from reportgen.api.publishing import index, report_names, stem
    from reportgen.archive.index import NAME, has_index

    keywords = flags.given(options)
    jobs = [list(data)] if options["combine"] else [[path] for path in data]
    several = len(jobs) > 1
    result = Path(output or "")
    if several and result.suffix.lower() in (".html", ".htm"):
        raise OptionError("Several data sets make several reports, so -o must be a folder. To make one, add --combine.")
    to_folder = output is not None and (output.endswith(("/", "\\")) or result.is_dir() or _is_new_folder(result))
    if several or to_folder or output is None:
        files.make_folder(result)
        targets = [result / name for name in report_names([job[0] for job in jobs])]
    else:
        targets = [result]
    folder = targets[0].parent
    in_site = several or has_index(folder) or (to_folder and not (folder / NAME).exists())
    in_site &= targets[0].name != NAME

    failed = []
    for job, target in zip(jobs, targets, strict=True):
        title = keywords.get("title")
        if several and (title or target.stem != stem(job[0].name)):
            title = f"{title}: {target.stem}" if title else target.stem
        try:
            _build_one(job, target, keywords | {"title": title}, list(data), force, quiet, in_site)
        except ReportgenError as error:
            if not several or isinstance(error, OptionError):
                raise
            complain(error)
            failed.append(str(job[0]))
    if in_site and len(failed) < len(jobs):
        index(folder, force=force)
        if not quiet:
            say(f"Wrote {folder / NAME}")
    if failed:
        raise ReportgenError(f"No report for {len(failed)} of {len(jobs)} data sets: {listed(failed, 20)}.")
    if show:
        import webbrowser

        webbrowser.open((folder / NAME if several else targets[0]).resolve().as_uri())


def _is_new_folder(path: Path) -> bool:
    return not path.suffix and not path.exists()


def _build_one(
    job: list[Path], target: Path, keywords: dict[str, Any], inputs: list[Path], force: bool, quiet: bool, in_site: bool
) -> None:
    from reportgen.api.building import make_report, resolve
    from reportgen.archive.packing import is_report
    from reportgen.findings.handling import account

    options = resolve(keywords, job)
    # Before the work, so that a wrong -o costs no wait.
    files.check_target(target, inputs, is_report, force)
    with progress(quiet) as update:
        report, results = make_report(job, options, update, "summaries", in_site)
    report.save(target, force=force)
    if not quiet:
        say("\n".join([*account(results), f"Wrote {target}"]))
