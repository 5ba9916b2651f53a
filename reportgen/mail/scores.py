"""What a file from `reportgen project` says, for the top of a mail."""

import csv
from collections import Counter
from heapq import nlargest
from pathlib import Path

from reportgen.errors import ReportgenError
from reportgen.findings.naming import brief, row_name
from reportgen.results import Record
from reportgen.wording import agree, counted, listed, percent

_FIRM_BASELINE = 100  # rows


def outcome(path: Path, record: Record) -> list[str]:
    """A headline, then details."""
    limits, rows, unscored, filled, flagged = record["pca"]["limits"], 0, 0, 0, []
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            for line in csv.DictReader(file):
                rows, unscored = rows + 1, unscored + (not line["outlier"])
                filled += bool(line["outlier"] and int(line["filled"]))
                if line["outlier"].lower() == "true":
                    excess = max(float(line[key] or "inf") / limits[key] for key in ("t2", "q") if limits[key])
                    flagged.append((excess, row_name(line["label"], int(line["row"])), brief(line["cause"])))
    except OSError as error:
        raise ReportgenError(f"{path}: {error.strerror}. Give the file that `reportgen project` wrote.") from None
    except (KeyError, ValueError, TypeError, csv.Error):
        raise ReportgenError(f"{path} is not a file of scores. Make one with `reportgen project`.") from None

    if not rows:
        raise ReportgenError(f"{path} holds no scores. Check that `reportgen project` ran to its end.")
    count, details = len(flagged), []
    headline = f"{count:,} of {counted(rows, 'new row')} {agree(count, 'is', 'are')} outside the limits"
    if flagged:
        usual, before = record["pca"]["outlier_count"], record["pca"]["rows_used"]
        details.append(
            f"That is {percent(count / rows)}, against {usual:,} of {counted(before, 'row')} in the baseline."
        )
        causes = Counter(cause for _, _, cause in flagged if cause).most_common(3)
        blamed = listed(f"{cause} ({counted(times, 'row')})" for cause, times in causes)
        if causes:
            details.append(f"The {agree(len(causes), 'variable', 'variables')} most out of line: {blamed}.")
        details.append(f"Farthest out: {listed(name for _, name, _ in nlargest(3, flagged))}.")
        if before < _FIRM_BASELINE:
            details.append(f"Limits from only {before} rows are tight, so a few ordinary rows in 100 lie outside.")
    elif not filled and not unscored:
        headline = f"All {rows:,} new rows are within the limits" if rows > 1 else "The new row is within the limits"
    # A dead sensor's values are filled with ordinary ones, which must not pass for an all-clear.
    if unscored:
        headline = f"{unscored:,} of {counted(rows, 'new row')} could not be scored"
        headline += f", and {count:,} {agree(count, 'is', 'are')} outside the limits" if unscored < rows else ""
        details.append("A row with more than half of its values missing or unreadable is not scored.")
    elif filled:
        headline += f", but {filled:,} had missing values"
    if filled:
        details.append(f"{counted(filled, 'row')} had gaps. Those cells were filled, so a fault in them cannot show.")
    return [headline, *details]
