"""What was done to the data, in sentences."""

from collections.abc import Iterator
from pathlib import Path

from reportgen.findings.naming import brief, row_name, row_total, transform_name
from reportgen.results import LOW_VARIANCE, Changes, Groups, Results, Rows, Statements, Supplementary
from reportgen.schema import MIXED, UNUSED
from reportgen.wording import agree, counted, exact, listed, number, percent, shortened

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces", "  ": "spaces"}
_ENCODINGS = {"cp1252": "Windows-1252", "iso8859-1": "Latin-1"}
_CENSORED = {
    "half": "read as half the limit if below it, and as the limit if above",
    "limit": "read as the limit",
    "missing": "read as missing",
}
_SKIPPED = {"title": "above the table", "units": "of units", "note": "of notes", "totals": "of totals"}


def handling(results: Results) -> list[str]:
    """Everything that could change the answer."""
    return [*_rows(results), *_cells(results), *_columns(results), *_gaps(results)]


def account(results: Results) -> Iterator[str]:
    """For the terminal."""
    schema, rows, total = results.schema, results.pca.rows, results.source.rows
    of_all = f"{rows:,} of " if rows < total else ""
    variables = counted(len(results.variables), "variable")
    yield f"{results.source.name}: used {of_all}{counted(total, 'row')} and {variables}."
    group = schema.groupings[0].name if results[Groups].shown else "none"
    yield f"  Label: {brief(schema.label or 'none')}. Group: {brief(group)}."
    unused = [name for name, role in schema.roles.items() if role == UNUSED and name not in results.solution.set_aside]
    if unused:
        yield f"  Left out: {listed((f'{brief(x)} ({schema.reasons[x]})' for x in unused[:6]), 5, len(unused))}."
    yield from (f"  {sentence}" for sentence in results[Statements].handling)
    yield f"  The page holds {counted(len(results[Rows].kept), 'row') if Rows in results else 'no rows'}."


def _rows(results: Results) -> Iterator[str]:
    changes, sheet = results[Changes], Path(results.options.metadata or "").name
    for kind in ("units", "totals"):
        if count := results.schema.reading.count(kind):
            yield f"Skipped {counted(count, 'line')} {_SKIPPED[kind]}."
    totals, dropped = changes.rows["totals"], changes.rows["dropped"]
    if count := totals.count:
        which = totals.examples and f": {agree(count, 'row', 'rows')} {listed(str(row) for row, _ in totals.examples)}"
        yield f"Left out {counted(count, 'row')} that only {agree(count, 'sums', 'sum')} up others{which or ''}."
    if results.options.where:
        what = listed(changes.conditions) or "a condition"
        yield f"Kept the {results.solution.rows:,} of {results.source.rows:,} rows that meet {what}."
    if changes.unmatched:
        yield f"No row has {listed(map(repr, changes.unmatched))}, which --where names."
    if dropped.count:
        names = [f"{brief(label)} (row {at})" if label else f"row {at}" for at, label in dropped.examples]
        yield f"Left out with --drop-row: {listed(names, 10) or counted(dropped.count, 'row')}."
    for kind, what in (("without facts", f"with no match in {sheet}"), ("only in the facts", f"only in {sheet}")):
        if count := changes.rows[kind].count:
            which = listed((row_name(label, 0) for _, label in changes.rows[kind].examples if label), 10)
            yield f"{counted(count, 'row')} {what}{which and ': '}{which}."


def _cells(results: Results) -> Iterator[str]:
    changes, options, analysed = results[Changes], results.options, {*results.variables, *results[Supplementary].names}

    def described(kind: str) -> tuple[int, str]:
        ours, places = {name: each for name, each in changes.cells[kind].items() if name in analysed}, []
        for name, each in ours.items():
            quoted = ", ".join(f"“{shortened(text, 20)}” in row {row}" for row, text in each.examples[:2])
            places.append(brief(name) + (f" ({quoted})" if quoted else ""))
        return sum(each.count for each in ours.values()), listed(places, 3)

    count, places = described("text")
    if count:
        yield f"{counted(count, 'cell')} of text among numbers {agree(count, 'was', 'were')} read as missing: {places}."
    (count, places), how = described("censored"), _CENSORED[options.censored]
    if count:
        yield f"{counted(count, 'censored value')} {agree(count, 'was', 'were')} {how}: {places}."
    for grouping in results.schema.groupings:
        if slips := listed((f"“{brief(slip)}” as “{brief(level)}”" for slip, level in grouping.slips.items()), 3):
            yield f"In {brief(grouping.name)}, read {slips}."
    for text in options.na:
        if "," in text and text not in results.schema.reading.missing_codes and not changes.codes:
            yield f"No cell is “{brief(text)}”. For several codes, repeat --na."
    if coded := {name: codes for name, codes in changes.codes.items() if name in analysed}:
        codes = listed(exact(code).replace(",", "") for code in sorted(set().union(*coded.values())))
        count = sum(sum(each.values()) for each in coded.values())
        undo = "" if options.na else " If it is a real value, use --na none."
        yield f"Read {codes} as missing in {counted(count, 'cell')} of {listed(map(brief, coded), 3)}.{undo}"


def _columns(results: Results) -> Iterator[str]:
    recipe, by_reason = results.solution.model.recipe, dict[str, list[str]]()
    mixed = {name: f"being {MIXED}" for name, reason in results.schema.reasons.items() if reason == MIXED}
    for name, why in (
        results.solution.set_aside | dict.fromkeys(results[Changes].partly_text, "partly text") | mixed
    ).items():
        by_reason.setdefault(why, []).append(name)
    steady = by_reason.pop(LOW_VARIANCE, [])
    for reason, names in by_reason.items():
        if len(names) <= 8:
            yield f"Set aside as {reason}: {listed(map(brief, names), 8)}."
        else:
            yield f"Set aside {len(names):,} columns as {reason}, such as {listed(map(brief, names[:2]))}."
    if recipe.total is not None:
        yield f"Each row was scaled to {row_total(results)}, {number(recipe.total.target)}."
    applied = recipe.applied
    kinds = sorted({transform.kind for transform in applied.values()})
    if len(applied) > 6:
        which = "every variable" if len(applied) == len(recipe.variables) else counted(len(applied), "variable")
        yield f"Transformed {which} by {listed(kinds)}."
    elif applied:
        by_kind: dict[str, list[str]] = {}
        for name, transform in applied.items():
            by_kind.setdefault(transform_name(transform), []).append(brief(name))
        yield f"Transformed {'; '.join(f'{listed(names)} by {kind}' for kind, names in by_kind.items())}."
    if steady:
        yield f"Kept the {len(recipe.variables):,} most variable of {len(recipe.variables) + len(steady):,} columns."
    if not results.options.scale:
        yield "Variables were not scaled, so those with larger numbers weigh more."


def _gaps(results: Results) -> Iterator[str]:
    solution, rows, used = results.solution, results.solution.rows, results.pca.rows
    if dropped := rows - used:
        why = "more than half empty" if solution.gaps_allowed else "incomplete"
        yield f"Dropped {dropped:,} of {rows:,} rows as {why}."
    if cells := solution.filled_cells:
        share = percent(cells / (used * len(results.variables)), 1)
        rank = results.solution.model.filler.rank
        how = f"from a model of {counted(rank, 'component')}" if rank else "with column means, as no model did better"
        marked = " They are drawn hollow." if Rows in results else ""
        yield (
            f"Filled {counted(cells, 'missing cell')} ({share}) {how}, "
            f"in {counted(used - solution.rows_complete, 'row')}.{marked}"
        )


def reading(results: Results) -> list[str]:
    """How the file was read."""
    how = results.schema.reading
    if how.format == "text":
        encoding = _ENCODINGS.get(how.encoding or "", (how.encoding or "").upper())
        mark = "comma" if how.decimal == "," else "point"
        delimiter = _DELIMITERS.get(how.delimiter or "", f"“{how.delimiter}”")
        said = [f"Read as {encoding} text with {delimiter} between cells and a decimal {mark}."]
    elif how.sheet is not None:
        others = listed((f"“{brief(name)}”" for name in how.other_sheets), 12)
        said = [f"Read from sheet “{brief(how.sheet)}”" + (f"; the workbook also has {others}." if others else ".")]
    else:
        said = [f"Read as {'a ' * (how.format == 'DataFrame')}{how.format}."]
    if how.header is False:
        said.append("It has no header, so the first line is data.")
    for kind, words in _SKIPPED.items():
        lines = [each.line for each in how.skipped if each.kind == kind]
        if lines:
            where = f" ({agree(len(lines), 'line', 'lines')} {listed(map(str, lines), 4)})" if all(lines) else ""
            said.append(f"Skipped {counted(len(lines), 'line')} {words}{where}.")
    if how.blank_lines:
        said.append(f"Skipped {counted(how.blank_lines, 'blank or comment line')} among the rows.")
    if how.missing_codes:
        said.append(f"Read {listed((f'“{code}”' for code in how.missing_codes), 12)} as missing.")
    if how.renamed:
        changes = (f"{brief(old) or 'a blank name'} to {brief(new)}" for old, new in how.renamed[:9])
        said.append(f"Renamed {listed(changes, 8, len(how.renamed))}.")
    if how.transposed:
        said.append("The table was turned, so that its columns became rows.")
    if how.not_samples:
        said.append(f"Left out the columns that hold no sample: {listed(map(brief, how.not_samples))}.")
    if key := results[Changes].joined_on:
        said.append(f"Joined {Path(results.options.metadata or '').name} on its column {brief(key)}.")
    return said
