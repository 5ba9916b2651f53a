"""The commands that work from saved reports."""

import json
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

import reportgen
from reportgen import files
from reportgen.cli import flags
from reportgen.cli.terminal import progress, say
from reportgen.errors import ReportgenError
from reportgen.options import READING, ROWS
from reportgen.wording import counted, listed


@click.command(short_help="Print a report's results as JSON.")
@click.argument("report", type=flags.PATH)
@click.option("--tables", type=flags.PATH, metavar="DIR", help="Write the result tables as CSV files instead.")
@flags.force
def extract(report: Path, tables: Path | None, force: bool) -> None:
    """Print the record inside REPORT as JSON."""
    saved = reportgen.load(report)
    if tables:
        say(f"Wrote {counted(len(saved.save_tables(tables, force=force)), 'table')} to {tables}")
        held, used = len(saved.record["rows"] or ()), saved.record["pca"]["rows_used"]
        if 0 < held < used:
            say(f"  scores.csv is the page's sample, {held:,} of {used:,} rows. For all, use `reportgen project`.")
    else:
        click.echo(json.dumps(saved.record, indent=2))


@click.command(short_help="Check a report against its data.")
@click.argument("report", type=flags.PATH)
@flags.data
@flags.about(ROWS)
def verify(report: Path, data: tuple[Path, ...], **options: Any) -> None:
    """Check the hash of DATA, repeat the analysis of REPORT, and say what differs.

    The options are for what a report does not hold: the place of its metadata, and withheld row choices.
    """
    from reportgen.archive.packing import is_sealed

    saved = reportgen.load(report)
    with progress(quiet=False) as update:
        update("Verifying", 0)
        found = saved.verify(data, **flags.given(options))
    if found:
        raise ReportgenError("\n  ".join([f"{report} does not match {', '.join(map(str, data))}.", *found]))
    if is_sealed(saved.html):
        say(f"{report} is verified: the hash matches, and the analysis gives the same results.")
    else:
        say(f"The record in {report} is verified. The page has no checksum, so its visible text was not checked.")


@click.command(short_help="Score rows with a report's model.")
@click.argument("report", type=flags.PATH)
@flags.data
@click.option("-o", "--output", type=flags.PATH, metavar="FILE", help="The CSV file. The default is standard output.")
@flags.force
@flags.about(READING)
@flags.quiet
def project(
    report: Path, data: tuple[Path, ...], output: Path | None, force: bool, quiet: bool, **reading: Any
) -> None:
    """Score the rows of DATA with the model in REPORT, matching columns by name."""
    import numpy as np

    from reportgen.archive import projection

    record = reportgen.load(report).record
    if output:
        files.check_target(output, [report, *data], lambda start: start.startswith(b"row,label,PC1,"), force)
    rows = scored = flagged = filled = 0
    gaps = np.zeros(len(record["pca"]["variables"]), np.int64)
    with progress(quiet) as update, files.csv_file(output) if output else nullcontext(sys.stdout.buffer) as stream:
        for part in projection.project(record, data, flags.given(reading), update):
            stream.write(part.csv(with_header=not rows))
            rows += len(part.scored)
            scored += part.scored.sum()
            flagged += part.columns["outlier"].sum()
            filled += (part.columns["filled"][part.scored] > 0).sum()
            gaps += part.gaps
        stream.flush()
    if not quiet:
        say(f"Scored {counted(scored, 'row')}: {flagged:,} outside the limits, {filled:,} with filled gaps.")
        if scored < rows:
            say(f"  Not scored: {counted(rows - scored, 'row')} with more than half the values missing.")
        if sparse := [record["pca"]["variables"][at] for at in np.flatnonzero(2 * gaps > rows)]:
            say(f"  More than half empty: {listed(sparse)}.")
        say(f"Wrote {output or 'to standard output'}")


@click.command(short_help="Write or send a report as an email.")
@click.argument("report", type=flags.PATH)
@click.option("-o", "--output", type=flags.PATH, metavar="FILE", help="The message file. Without --send, NAME.eml.")
@flags.force
@click.option("--to", multiple=True, metavar="ADDRESS", help="A recipient. Repeatable.")
@click.option("--from", "sender", metavar="ADDRESS", help="The sender.")
@click.option("--subject", metavar="TEXT", help="The default is the report's title.")
@click.option("--scores", type=flags.PATH, metavar="FILE", help="Open on these results of `project`, and attach them.")
@click.option("--send", is_flag=True, help="Send it through the server in REPORTGEN_SMTP_URL.")
def email(report: Path, output: Path | None, force: bool, send: bool, **parts: Any) -> None:
    """Make a mail with the findings of REPORT in its body and the report attached."""
    saved = reportgen.load(report)
    target = output or (None if send else Path(f"{report.stem}.eml"))
    if target:
        files.check_target(
            target, filter(None, [report, parts["scores"]]), lambda start: b"@reportgen.invalid>" in start, force
        )
    message = saved.email(send=send, **parts)
    if send:
        say(f"Sent to {message['To']}")
    if target:
        files.write(target, message.as_bytes())
        say(f"Wrote {target}")


@click.command(short_help="Write index.html for a folder of reports.")
@click.argument("folder", metavar="DIR", type=flags.PATH)
@flags.force
def index(folder: Path, force: bool) -> None:
    """Write index.html for the reports in DIR, from the reports alone."""
    say(f"Wrote {reportgen.index(folder, force=force)}")
