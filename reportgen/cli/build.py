"""`reportgen build`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reportgen import files, renderer
from reportgen.cli import flags
from reportgen.cli.terminal import complain, progress, say
from reportgen.errors import OptionError, ReportgenError
from reportgen.wording import counted, listed, shortened

if TYPE_CHECKING:
    from reportgen.study import Study


@click.command(short_help="Make a report of each data set.")
@click.argument("data", nargs=-1, required=True, type=flags.PATH)
@click.option("-o", "--output", metavar="PATH", help="A file, or a folder for several data sets.")
@flags.force
@click.option("--title", metavar="TEXT", help="The heading.")
@click.option("--notes", type=flags.PATH, metavar="FILE", help="Your own Markdown, shown under the heading.")
@flags.analysis
@flags.reading
@click.option("--no-rows", is_flag=True, help="Aggregates only: no row's values, label or scores.")
@click.option("--static", is_flag=True, help="No scripts at all.")
@click.option("--combine", is_flag=True, help="The files are parts of one table.")
@click.option("--cluster", metavar="ADDRESS", help="Run the passes on this Dask scheduler.")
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

    options = resolve(keywords, job)
    # Before the work, so that a wrong -o costs no wait.
    files.check_target(target, inputs, is_report, force)
    with progress(quiet) as update:
        report, study = make_report(job, options, update, "summaries")
    report.save(target, force=force)
    if not quiet:
        say("\n".join([*_account(study), f"Wrote {target}"]))


def _account(study: "Study") -> Iterator[str]:
    from reportgen.findings.handling import handling
    from reportgen.tables.schema.roles import UNUSED

    analysis, names, label = study.analysis, study.table.names, study.roles.label
    rows, total = analysis.pca.rows, study.table.stats.rows
    of_all = f"{rows:,} of " if rows < total else ""
    yield f"{study.name}: used {of_all}{counted(total, 'row')} and {counted(len(analysis.variables), 'variable')}."
    group = analysis.data.groupings[0].name if analysis.data.groupings else "none"
    yield f"  Label: {'none' if label is None else shortened(names[label], 60)}. Group: {shortened(group, 60)}."
    unused = [
        (name, why) for name, role, why in study.columns if role == UNUSED and name not in analysis.prepared.set_aside
    ]
    if unused:
        yield f"  Left out: {listed((f'{shortened(name, 40)} ({why})' for name, why in unused[:6]), 5, len(unused))}."
    yield from (f"  {sentence}" for sentence in handling(study))
    held = "no rows" if study.options.no_rows else counted(len(analysis.scores.page), "row")
    yield f"  The page holds {held}."
