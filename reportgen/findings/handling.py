"""What was done to the data, in sentences."""

from collections.abc import Iterator
from pathlib import Path

from reportgen.findings.advice import option
from reportgen.findings.naming import brief, row_name, row_total, transform_name
from reportgen.findings.reading import SKIPPED, tidying
from reportgen.results import LOW_VARIANCE, Changes, Groups, Results, Rows, Statements, Supplementary
from reportgen.schema import MIXED, UNUSED
from reportgen.wording import MINUS, agree, counted, exact, listed, number, percent, shortened

_CENSORED = {
    "half": "read as half the limit if below it, and as the limit if above",
    "limit": "read as the limit",
    "missing": "read as missing",
}


def handling(results: Results) -> list[str]:
    """Everything that could change the answer."""
    return [*_shape(results), *_rows(results), *_cells(results), *_codes(results), *_columns(results), *_gaps(results)]


def account(results: Results) -> Iterator[str]:
    """For the terminal."""
    schema, rows, total = results.schema, results.pca.rows, results.source.rows
    of_all = f"{rows:,} of " if rows < total else ""
    variables = counted(len(results.variables), "variable")
    yield f"{results.source.name}: used {of_all}{counted(total, 'row')} and {variables}."
    group = schema.groupings[0].name if results[Groups].shown else "none"
    yield f"  Label: {listed(map(brief, schema.labels)) or 'none'}. Group: {brief(group)}."
    unused = [name for name, role in schema.roles.items() if role == UNUSED and name not in results.solution.set_aside]
    if unused:
        yield f"  Left out: {listed((f'{brief(x)} ({schema.reasons[x]})' for x in unused[:6]), 5, len(unused))}."
    yield from (f"  {sentence}" for sentence in [*tidying(schema.reading), *results[Statements].handling])
    yield f"  The page holds {counted(len(results[Rows].kept), 'row') if Rows in results else 'no rows'}."


def _shape(results: Results) -> Iterator[str]:
    how = results.schema.reading
    if how.tables > 1:
        yield f"The file holds {how.tables} tables, and this is number {how.table}. Choose another with --table."
    if hidden := listed(
        counted(count, what) for count, what in zip(how.hidden, ("row", "column"), strict=True) if count
    ):
        yield f"The sheet hides {hidden}; hidden cells were read like the rest."
    if pivot := how.pivot:
        yield (
            f"Pivoted {counted(pivot.lines, 'line')}: {brief(pivot.names)} names the variables, "
            f"{brief(pivot.values)} holds their values, and each row is one {listed(map(brief, pivot.keys))}."
        )
        if pivot.slips:
            yield f"In pivoting, read {_slips(pivot.slips)}."
        if pivot.left_out:
            yield f"Left out in pivoting: {listed(map(brief, pivot.left_out))}."
    if results[Changes].genes_in_rows:
        yield "This looks like counts with a row for each gene. To compare the samples, add --transpose."


def _rows(results: Results) -> Iterator[str]:
    changes, sheet = results[Changes], Path(results.options.metadata or "").name
    for kind in ("units", "subheader", "heading", "totals"):
        if count := results.schema.reading.count(kind):
            yield f"Skipped {counted(count, 'line')} {SKIPPED[kind]}."
    totals, dropped = changes.rows["totals"], changes.rows["dropped"]
    if count := totals.count:
        which = totals.examples and f": {agree(count, 'row', 'rows')} {listed(str(row) for row, _ in totals.examples)}"
        yield f"Left out {counted(count, 'row')} that only {agree(count, 'sums', 'sum')} up others{which or ''}."
    if results.options.where:
        what = listed(changes.conditions) or "a condition"
        if results.schema.reading.pivot:
            yield f"Kept only the lines that meet {what}."
        else:
            yield f"Kept the {changes.meeting:,} of {results.source.rows:,} rows that meet {what}."
    if kept := changes.rows["kept"].count:
        yield f"Kept the {counted(kept, 'row')} that --keep-row names."
    if changes.unmatched:
        yield f"No row has {listed(map(repr, changes.unmatched))}, which --where names."
    if dropped.count:
        names = [f"{brief(label)} (row {at})" if label else f"row {at}" for at, label in dropped.examples]
        yield f"Left out with --drop-row: {listed(names, 10) or counted(dropped.count, 'row')}."
    for kind, what in (("without facts", f"with no match in {sheet}"), ("only in the facts", f"only in {sheet}")):
        if count := changes.rows[kind].count:
            which = listed((row_name(label, 0) for _, label in changes.rows[kind].examples if label), 10)
            yield f"{counted(count, 'row')} {what}{which and ': '}{which}."


def _analysed(results: Results) -> set[str]:
    """The columns whose cells became numbers of the report."""
    pivot = results.schema.reading.pivot
    return {*results.variables, *results[Supplementary].names, *([pivot.values] if pivot else [])}


def _cells(results: Results) -> Iterator[str]:
    changes, options, analysed = results[Changes], results.options, _analysed(results)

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
        if grouping.slips:
            yield f"In {brief(grouping.name)}, read {_slips(grouping.slips)}."
    spellings = {name: each for name, each in (results.schema.spellings or {}).items() if name in analysed}
    if dropped := {name: each["suffixes"] for name, each in spellings.items() if each["suffixes"]}:
        suffixes = listed((f"“{brief(suffix)}”" for suffix in sorted(set().union(*dropped.values()))), 4)
        yield f"Read the numbers without the {suffixes} after them in {listed(map(brief, dropped), 3)}."
    scales: dict[str, list[str]] = {}
    for name, each in spellings.items():
        if each["words"]:
            scales.setdefault(_scale(each["words"]), []).append(brief(name))
    yield from (f"Read the answers in {listed(names, 3)} {scale}." for scale, names in scales.items())
    if own := [brief(name) for name, each in spellings.items() if each["decimal"]]:
        yield f"Read {listed(own, 3)} with the other decimal mark, as {agree(len(own), 'its', 'their')} cells show."


def _slips(slips: dict[str, str]) -> str:
    return listed((f"“{brief(slip)}” as “{brief(level)}”" for slip, level in slips.items()), 3)


def _scale(words: dict[str, float | None]) -> str:
    coded = {answer: code for answer, code in words.items() if code is not None}
    low, high = (end(coded, key=coded.__getitem__) for end in (min, max))
    gaps = listed((f"“{answer}”" for answer in words if answer not in coded), 3)
    return f"as codes from {coded[low]:g} (“{low}”) to {coded[high]:g} (“{high}”)" + (
        gaps and f", and {gaps} as missing"
    )


def _codes(results: Results) -> Iterator[str]:
    changes, options, analysed = results[Changes], results.options, _analysed(results)
    for text in options.na:
        if "," in text and text not in results.schema.reading.missing_codes and not changes.codes:
            yield f"No cell is “{brief(text)}”. For several codes, repeat --na."
    if coded := {name: codes for name, codes in changes.codes.items() if name in analysed}:
        codes = listed(exact(code).replace(",", "") for code in sorted(set().union(*coded.values())))
        count = sum(sum(each.values()) for each in coded.values())
        undo = "" if options.na else " If it is a real value, use --na none."
        yield f"Read {codes} as missing in {counted(count, 'cell')} of {listed(map(brief, coded), 3)}.{undo}"
    if doubted := {name: codes for name, codes in changes.doubted.items() if name in analysed}:
        values = [exact(code).replace(",", "").replace(MINUS, "-") for code in sorted(set().union(*doubted.values()))]
        fix = option("--na", values[:4]) or "--na"
        yield (
            f"Kept {listed(values, 4) or 'a value'} in {listed(map(brief, doubted), 3)}, which could be real. "
            f"If {agree(len(values) or 1, 'it means', 'they mean')} missing, add {fix}."
        )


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
