"""Long tables, which have one value on each line and a column that names its variable."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np

from reportgen.arrays import Floats, Ints
from reportgen.errors import ReportgenError
from reportgen.schema import ACTIVE, CODES, COUNTER, INDEX, KEY, NUMBER, TEXT, Found, Pivot, Schema
from reportgen.tables import limits
from reportgen.tables.draft import Request, distinct_names
from reportgen.tables.names import Names, words_of
from reportgen.tables.reshape.select import Selection, names_a_column, select
from reportgen.tables.schema.column_stats import ColumnStats, TextFacts
from reportgen.tables.schema.levels import slips_in
from reportgen.tables.schema.private import is_private
from reportgen.tables.storage.block import Block, Text, concatenate, strings_of
from reportgen.tables.storage.convert import Oddities
from reportgen.tables.storage.store import LocalStore
from reportgen.tables.table import Table, text_facts
from reportgen.wording import counted, listed, shell_words

# These columns say that the lines are in different units. The others only suggest which column to spread.
_INDICATOR_NAME = re.compile(
    r"(?:.* )?(?:indicator|indic|variable|measure|measurement|parameter|param|metric|analyte|element|pollutant)"
    r"(?: (?:name|code|id|type|label|\w\w))?|series (?:name|code|id)|subject descriptor|na item"
)
_NAMES_NAME = re.compile(
    r"(?:series|item|key|name|question|sensor|tag|channel|feature|attribute|trait|test|assay|gene|compound|ticker|symbol|"
    r"nutrient|marker|target|statistic|field|units?)(?: (?:name|code|id))?"
)
_VALUES_NAME = re.compile(r"(?:obs |data |result |measured )?(?:value|val|result|reading|measurement|response|score)")
_PERIOD_NAME = re.compile(r"\D{0,3}(?:19|20)\d\d\b.*|\D{0,3}(?:19|20)\d\d[QM]\d+")


def pivoted(table: Table, request: Request, store: LocalStore) -> Table:
    """The table with a column for each variable, if it is a long one."""
    options, before = request.options, request.saved.reading.pivot if request.saved else None
    names = Names(table.names, table.reading.renamed)
    name, value = options.pivot or (before and before.names), options.values or (before and before.values)
    if not name and not value and (request.saved or len(table.measured) != 1 or options.column):
        return table
    if before and not options.pivot and before.names not in table.names:
        return table  # new rows may come with their variables in columns already
    values = names.one("--values", value) if value else _values_column(table)
    early = [text for text in options.where if names_a_column(text, table.names)]
    selection = select(table, early)
    excluded = names.any_of(options.exclude)
    block, slips = _respelled(table, concatenate(list(table.each("Pivoting", partial(_lines, selection)))))
    columns = {
        j: block.text(j) for j in sorted(table.types) if j not in excluded and table.types[j] not in (COUNTER, INDEX)
    }
    naming = names.one("--pivot", name) if name else _names_column(table, columns, asked=bool(value))
    if naming is None or values is None:
        return table
    if options.no_rows and not options.pivot:
        raise ReportgenError(
            f"It is a long table, whose column {table.names[naming]!r} would name the variables. Under --no-rows a "
            f"column's values show only if you ask, so add {shell_words(['--pivot', table.names[naming]])}."
        )
    variables = columns.pop(naming, None) or block.text(naming)
    named = np.array([bool(level) for level in variables.levels.to_pylist()], bool)[variables.codes]
    if not named.all():
        raise ReportgenError(
            f"{counted(int((~named).sum()), 'line has', 'lines have')} no {table.names[naming]!r}. "
            f"Fill that in, or add {shell_words(['--where', table.names[naming] + '!='])}."
        )
    filtered = {each.column for each in selection.conditions} & columns.keys()
    keys = names.places(before.keys).tolist() if before else _keys(columns, variables, filtered)
    rows, firsts = _numbered(_combined([columns[key] for key in keys], len(block)))
    _check_unique(table, columns, keys, naming, variables, rows)
    carried = [j for j, text in columns.items() if j not in keys and (text.codes == text.codes[firsts][rows]).all()]
    kept = sorted([*keys, *carried])
    left_out = [name for column, name in enumerate(table.names) if column not in (*kept, naming, values)]
    key_names, carried_names = ([table.names[column] for column in each] for each in (keys, carried))
    told = {slip: usual for column in (*keys, naming) for slip, usual in slips.get(column, {}).items()}
    types = {name: table.types.get(column, NUMBER) for column, name in enumerate(table.names)}
    pivot = Pivot(table.names[naming], table.names[values], key_names, carried_names, left_out, told, len(block), types)
    cells = block.columns(np.array([values]))[:, 0]
    return _widened(table, block.keep_columns(kept).keep(firsts), pivot, variables, rows, cells, store)


def _lines(selection: Selection, block: Block) -> Block:
    """Those that are selected and hold anything."""
    block = selection.apply(block)
    filled = np.asarray(~np.isnan(block.values).all(axis=1))
    for text in block.texts.values() if not filled.all() else ():
        filled |= np.array(list(map(bool, text.levels.to_pylist())), bool)[text.codes]
    return block if filled.all() else block.keep(filled)


def _respelled(table: Table, block: Block) -> tuple[Block, dict[int, dict[str, str]]]:
    """A slip in one line's key would split its row in two."""
    texts, slips = dict(block.texts), {}
    for column, text in block.texts.items():
        facts = table.stats.texts[column]
        if not is_private(table.names[column], facts) and (found := slips_in(facts.levels or Counter())):
            usual = Text.of(strings_of([found.get(level, level) for level in text.levels.to_pylist()]))
            texts[column], slips[column] = Text(usual.codes[text.codes], usual.levels), found
    return replace(block, texts=texts), slips


def _values_column(table: Table) -> int:
    measured = table.measured
    named = [column for column in measured if _VALUES_NAME.fullmatch(words_of(table.names[column]))]
    if len(measured) != 1 and len(named) != 1:
        choices = listed((repr(table.names[column]) for column in measured), 4) or "no column holds numbers"
        raise ReportgenError(f"Name the column of values with --values: {choices}.")
    return (named or measured)[0]


def _names_column(table: Table, columns: dict[int, Text], asked: bool) -> int | None:
    """By its name, or else the only one that fits."""
    sizes = {column: len(np.unique(text.codes)) for column, text in columns.items()}
    lines = len(next(iter(columns.values())).codes) if columns else 0
    fitting = [j for j, size in sizes.items() if table.types[j] in (TEXT, KEY, CODES) and 2 <= size <= lines / 2]
    for pattern in (_INDICATOR_NAME, _NAMES_NAME):
        if named := [column for column in fitting if pattern.fullmatch(words_of(table.names[column]))]:
            return max(
                named, key=lambda j: (sizes[j], table.stats.texts[j].lower_case, "code" not in table.names[j].lower())
            )
    if not asked and (not fitting or lines in sizes.values() or _repeats(_combined(list(columns.values()), lines))):
        return None
    if len(fitting) == 1:
        return fitting[0]
    choices = " or ".join(shell_words(["--pivot", table.names[column]]) for column in fitting[:4]) or "--pivot NAME"
    raise ReportgenError(
        f"It is a long table, with one value on each line. Say which column names the variables: {choices}."
    )


def _combined(texts: list[Text], lines: int) -> Ints:
    """One number for each combination of levels."""
    keys, most = np.zeros(lines, np.int64), 1
    for text in texts:
        if most * len(text.levels) > 2**62:
            keys, most = np.unique(keys, return_inverse=True)[1], lines
        keys, most = keys * len(text.levels) + text.codes, most * len(text.levels)
    return keys


def _repeats(keys: Ints) -> bool:
    return bool((np.diff(np.sort(keys)) == 0).any())


def _numbered(keys: Ints) -> tuple[Ints, Ints]:
    """Each key's place in the order of first appearance, and the line where each first appears."""
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[places], np.sort(firsts)


def _keys(columns: dict[int, Text], variables: Text, filtered: set[int]) -> list[int]:
    """The fewest columns that tell the rows apart. Units, flags and notes describe a value, and are none of them."""

    def follows_the_variable(text: Text) -> bool:
        usual = np.zeros(len(variables.levels), text.codes.dtype)
        usual[variables.codes] = text.codes
        return bool((usual[variables.codes] == text.codes).all())

    keys = [column for column, text in columns.items() if not follows_the_variable(text)]
    for column in sorted(keys, key=lambda each: (-len(columns[each].levels), -each)):
        others = [columns[key] for key in keys if key != column]
        if not _repeats(_combined([variables, *others], len(variables.codes))):
            keys.remove(column)
    # New rows are not filtered, so a column that --where made constant must still tell them apart.
    return sorted({*keys, *(column for column in filtered if np.ptp(columns[column].codes) == 0)})


def _check_unique(
    table: Table, columns: dict[int, Text], keys: list[int], naming: int, variables: Text, rows: Ints
) -> None:
    cells = rows * len(variables.levels) + variables.codes
    if not len(cells):
        raise ReportgenError("No line meets --where. Loosen it.")
    if _repeats(cells):
        values, firsts, counts = np.unique(cells, return_index=True, return_counts=True)
        line = firsts[counts > 1].min(keepdims=True)
        key = listed(
            f"{table.names[j]} {text.at(line)[0]!r}"
            for j, text in [*((j, columns[j]) for j in keys), (naming, variables)]
        )
        raise ReportgenError(
            f"It is a long table, but {counts[values == cells[line]][0]} lines have {key}. Each variable needs one "
            "value for each row. Average or remove the repeats, or add a column that tells them apart."
        )
    size = (int(rows.max()) + 1) * len(variables.levels)
    if size > limits.CELLS_IN_MEMORY or rows.max() + 1 == len(rows):
        raise ReportgenError(
            f"It is a long table, but {listed(repr(table.names[key]) for key in keys)} put few or none of its values "
            "in the same row. Leave out with -x any column that differs between the lines of one row."
        )


def _widened(
    table: Table, keys: Block, pivot: Pivot, variables: Text, rows: Ints, values: Floats, store: LocalStore
) -> Table:
    places, firsts = _numbered(variables.codes.astype(np.int64))
    matrix = np.full((len(keys), len(firsts)), np.nan, order="F")
    matrix[rows, places] = values
    place = {column: position for position, column in enumerate(sorted([*keys.texts, *keys.numeric.tolist()]))}
    names, renamed = distinct_names([*(table.names[column] for column in place), *variables.at(firsts)])
    added = list(range(len(place), len(names)))
    numeric = np.array([*(place[column] for column in keys.numeric.tolist()), *added], np.int64)
    wide = Block(
        numeric, np.hstack([keys.values, matrix]), {place[column]: text for column, text in keys.texts.items()}
    )
    store.hold(wide)
    stats = ColumnStats.of(wide, Oddities())
    stats = replace(stats, texts=text_facts(list(place.values()), wide))
    types = {position: table.types[column] for column, position in place.items()}
    orders = {place[column]: order for column, order in table.orders.items() if column in place}
    reading = replace(table.reading, pivot=pivot, renamed=[*table.reading.renamed, *renamed])
    stated = dict.fromkeys(added, table.stated_codes.get(table.names.index(pivot.values), []))
    odd = {key: Found(each.count, []) for key, each in table.all_odd_cells().items()}
    return Table(
        names, numeric, types, orders, stats, reading, store, table.spellings, stated_codes=stated, odd_cells=odd
    )


def refuse_stacked(table: Table, schema: Schema, texts: dict[int, TextFacts]) -> None:
    """Rows that hold different indicators have no common unit, so their columns are no variables."""
    variables = schema.numbers(ACTIVE)
    by_period = all(map(_PERIOD_NAME.fullmatch, variables))
    has_values = any(_VALUES_NAME.fullmatch(words_of(name)) for name in variables[:20])
    asked = {grouping.name for grouping in schema.groupings if grouping.named}
    for column, facts in texts.items() if (by_period or has_values) and not table.reading.pivot else []:
        name, words = table.names[column], words_of(table.names[column])
        stacks = _INDICATOR_NAME.fullmatch(words) or (
            by_period and words in ("series", "item", "unit", "units", "unit of measure")
        )
        if stacks and facts.distinct > 1 and name not in asked:
            first = min(facts.levels or ["NAME"], key=lambda level: ("," in level, level))
            value = (
                variables[-1]
                if by_period
                else next(each for each in variables if _VALUES_NAME.fullmatch(words_of(each)))
            )
            ways = [f"For all of them as variables, add {shell_words(['--pivot', name, '--values', value])}."]
            if facts.distinct == facts.filled:
                ways = ["For all of them as variables, add --transpose."]
            elif by_period:
                ways.append(f"For one of them over time, add {shell_words(['--where', f'{name}={first}'])}.")
            raise ReportgenError(
                "\n".join([f"Its rows stack {facts.distinct:,} different indicators, named in {name!r}.", *ways])
            )
