"""What was done to the data, in sentences. Under --no-rows they quote no cell and name no row."""

from collections.abc import Iterator

from reportgen.analysis.preparation import LOW_VARIANCE
from reportgen.findings.naming import brief, row_name, transform_name
from reportgen.study import Study
from reportgen.tables.schema.column_types import MIXED
from reportgen.tables.storage.convert import Found
from reportgen.wording import agree, counted, listed, number, percent, shortened

_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces", "  ": "spaces"}
_ENCODINGS = {"cp1252": "Windows-1252", "iso8859-1": "Latin-1"}
_CENSORED = {
    "half": "read as half the limit if below it, and as the limit if above",
    "limit": "read as the limit",
    "missing": "read as missing",
}
_SKIPPED = {"title": "above the table", "units": "of units", "note": "of notes", "totals": "of totals"}


def handling(study: Study) -> list[str]:
    """Everything that could change the answer."""
    return [*_rows(study), *_cells(study), *_columns(study), *_gaps(study)]


def _rows(study: Study) -> Iterator[str]:
    options, selection, table = study.options, study.selection, study.table
    for kind in ("units", "totals"):
        if count := sum(each.kind == kind for each in table.reading.skipped):
            yield f"Skipped {counted(count, 'line')} {_SKIPPED[kind]}."
    if selection.subtotals:
        count = len(selection.subtotals)
        which = "" if options.no_rows else f": {agree(count, 'row', 'rows')} {listed(map(str, selection.subtotals))}"
        yield f"Left out {counted(count, 'row')} that only {agree(count, 'sums', 'sum')} up others{which}."
    if options.where:
        what = "a condition" if options.no_rows else listed(options.where)
        yield f"Kept the {study.analysis.data.rows:,} of {table.stats.rows:,} rows that meet {what}."
    if selection.unmatched and not options.no_rows:
        yield f"No row has {listed(map(repr, selection.unmatched))}, which --where names."
    if selection.dropped:
        names = [f"{brief(label)} (row {at})" if label else f"row {at}" for at, label in selection.dropped.items()]
        yield f"Left out with --drop-row: {counted(len(names), 'row') if options.no_rows else listed(names, 10)}."
    if join := table.join:
        for names, what in (
            (join.without_facts, f"with no match in {join.file}"),
            (join.without_rows, f"only in {join.file}"),
        ):
            if names:
                which = "" if options.no_rows else f": {listed((row_name(name, 0) for name in names if name), 10)}"
                yield f"{counted(len(names), 'row')} {what}{which}."


def _cells(study: Study) -> Iterator[str]:
    table, private = study.table, study.options.no_rows
    analysed = {*study.analysis.variables, *study.analysis.data.supplementary}

    def described(found: dict[int, Found]) -> tuple[int, str]:
        ours = {column: each for column, each in found.items() if table.names[column] in analysed}
        places = []
        for column, each in ours.items():
            # Rows that were filtered out are none of the report's business.
            examples = [] if private or study.selection else each.examples[:2]
            quoted = ", ".join(f"“{shortened(text, 20)}” in row {row + 1}" for row, text in examples)
            places.append(brief(table.names[column]) + (f" ({quoted})" if quoted else ""))
        return sum(each.count for each in ours.values()), listed(places, 3)

    count, places = described(table.stats.oddities.of_kind("text"))
    if count:
        yield f"{counted(count, 'cell')} of text among numbers {agree(count, 'was', 'were')} read as missing: {places}."
    count, places = described(table.stats.oddities.of_kind("censored"))
    if count:
        how = _CENSORED[study.options.censored]
        yield f"{counted(count, 'censored value')} {agree(count, 'was', 'were')} {how}: {places}."
    for grouping in study.analysis.data.groupings:
        if grouping.slips and not private:
            slips = listed((f"“{brief(slip)}” as “{brief(level)}”" for slip, level in grouping.slips.items()), 3)
            yield f"In {brief(grouping.name)}, read {slips}."
    for text in study.options.na:
        if "," in text and text not in table.reading.missing_codes and not table.missing_codes:
            yield f"No cell is “{brief(text)}”. For several codes, repeat --na."
    coded = {column: codes for column, codes in table.missing_codes.items() if table.names[column] in analysed}
    if coded:
        codes = listed(
            number(code, 8).replace(",", "") for code in sorted({code for each in coded.values() for code in each})
        )
        count = sum(sum(each.values()) for each in coded.values())
        undo = "" if study.options.na else " If it is a real value, use --na none."
        names = listed((brief(table.names[column]) for column in coded), 3)
        yield f"Read {codes} as missing in {counted(count, 'cell')} of {names}.{undo}"


def _columns(study: Study) -> Iterator[str]:
    prepared, options = study.analysis.prepared, study.options
    by_reason: dict[str, list[str]] = {}
    for name, reason in prepared.set_aside.items():
        by_reason.setdefault(reason, []).append(name)
    for name, _, reason in study.columns:
        if reason.startswith("text in "):
            by_reason.setdefault("partly text", []).append(name)
        elif reason == MIXED:
            by_reason.setdefault(f"being {MIXED}", []).append(name)
    steady = by_reason.pop(LOW_VARIANCE, [])
    for reason, names in by_reason.items():
        if len(names) <= 8:
            yield f"Set aside as {reason}: {listed(map(brief, names), 8)}."
        else:
            yield f"Set aside {len(names):,} columns as {reason}, such as {listed(map(brief, names[:2]))}."
    recipe = prepared.recipe
    if recipe.total is not None:
        yield "Each row was scaled to the median row total" + (
            "." if options.no_rows else f", {number(recipe.total.target)}."
        )
    applied = {name: recipe.transforms[name] for name in recipe.variables if name in recipe.transforms}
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
    if not options.scale:
        yield "Variables were not scaled, so those with larger numbers weigh more."


def _gaps(study: Study) -> Iterator[str]:
    analysis = study.analysis
    prepared, rows = analysis.prepared, analysis.data.rows
    if dropped := rows - prepared.rows_used:
        why = "more than half empty" if prepared.gaps_allowed else "incomplete"
        yield f"Dropped {dropped:,} of {rows:,} rows as {why}."
    if cells := prepared.filled_cells:
        share = percent(cells / (prepared.rows_used * len(analysis.variables)), 1)
        rank = analysis.fit.model.filler.rank
        how = f"from a model of {counted(rank, 'component')}" if rank else "with column means, as no model did better"
        marked = "" if study.options.no_rows else " They are drawn hollow."
        yield (
            f"Filled {counted(cells, 'missing cell')} ({share}) {how}, "
            f"in {counted(prepared.rows_used - prepared.rows_complete, 'row')}.{marked}"
        )


def reading(study: Study) -> list[str]:
    """How the file was read."""
    how = study.table.reading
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
    if study.table.join:
        said.append(f"Joined {study.table.join.file} on its column {brief(study.table.join.key)}.")
    return said
