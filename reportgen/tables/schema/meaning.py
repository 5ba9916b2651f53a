"""The numeric columns that are no measurements. A name only ever suggests that: the values must bear it out."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np

from reportgen.schema import CLOCK, CODES, COUNTER, DATE_PART, IDENTIFIER, INDEX, MIXED, NUMBER, TALLY, TOOL, YEAR
from reportgen.tables.draft import Request
from reportgen.tables.names import Names, words_of
from reportgen.tables.schema.column_stats import ColumnStats, TextFacts
from reportgen.tables.schema.column_types import MOST_CODES
from reportgen.tables.storage.block import Block
from reportgen.tables.table import Table

_ID_NAME = re.compile(
    r"(?:.* )?(?:id|uuid|zip|zipcode|zip code|postcode|postal code|fips|isbn|ssn|seqn|"
    r"mrn|gvkey|permno|cusip)(?: \d+)?|id .*|id(?:num|no|code)|"
    r"(?:user|subj|subject|pat|patient|sample|gene|case|fam|family|item|school|firm|person|cust|customer|hh)id|"
    r"subject|patient|participant|respondent|entrez"
)
# These are also the names of measurements, as in `Reynolds number`, `sulfid` and `price index`.
_MAYBE_ID_NAME = re.compile(
    r"(?:.* )?(?:no|nr|num|number|#|code|key)|[a-z]+(?:id|code|nr)|index|idx|obs|case|record|"
    r"serial|sample|gene|customer|student|(?:.* )?(?:tele)?phone|mobile|"
    r"person|family|household|animal|firm|company|district|county|country|state|school|store"
)
# Of those, the ones that are identifiers in a table that is sorted by them: not `acid`, `lipid`, `humid` and the like.
_SORTED_ID_NAME = re.compile(r".*(?:(?<!ac|ip|um|lu|ol|qu|lf|pa|.o|.w)id|code|nr)")
_CODES_NAME = re.compile(
    r"(?:class|group|cluster|batch|label|target|type|category|species|variety|cultivar|sex|gender|treatment|"
    r"block|condition|site|region|cohort|plate|lane|replicate|rep|arm|run|shift|line|machine|outcome)"
    r"(?: (?:no|number))?"
)
_MAYBE_CODES_NAME = re.compile(
    r"(?:.* )?(?:sex|gender|race|ethnic\w*|status|marital|religion|occupation|nationality|language|complete|type|code|"
    r"group|category|region)(?: \d+| v\d| code)?|(?:race|sex|gender|marital) .*"
)
_YEAR_NAME = re.compile(
    r"(?<!per )\b(?:[a-z]*year|yr|jahr|année|annee|año|ano|anno|fy|season|vintage|yob|time period)\b"
)
_TIME_NAME = re.compile(
    r"\b(?:time|timestamp|datetime|date|epoch|ts|t|created|updated|elapsed|clock|days?|doy|julian|m?jd|utc|unix|"
    r"hours?|hrs|seconds?|secs?|years?)\b"
)
_COUNTER_NAME = re.compile(
    r"column \d+|unnamed \d+|row ?names?|row|n|i|#|line|seq|counter|order|rank|run|trial|day|time|\d+"
)
# Measurements that an experiment may well take in steps of one.
_STEPPED_NAME = re.compile(
    r"\b(?:age|dose|temp|temperature|depth|distance|length|height|weight|size|level|count)\b|^[xy]$"
)
# What pandas and R call their row names. These have gaps, or no order, once rows were filtered or sorted.
_INDEX_NAME = re.compile(r"column 1|unnamed 0|row ?names?|index|level 0")
# What Qualtrics, SurveyMonkey, LimeSurvey, Forms, Kobo and the like add to the answers.
_TOOL_NAME = re.compile(
    r"(?:start|end|recorded|submit|completion|submission) ?(?:date|time)|(?:date|time) (?:submitted|started)|datestamp|"
    r"ip ?addr(?:ess)?|(?:response|respondent|collector|session|device) ?id|location (?:latitude|longitude)|last ?page|"
    r"distribution channel|(?:user|start) ?language|recipient .*|external (?:data )?reference|duration in seconds|"
    r"interviewtime|q re\w+ score|.* (?:first click|last click|page submit|click count)"
)
_MAYBE_TOOL_NAME = re.compile(
    r"status|progress|finished|duration|seed|(?:.* )?(?:latitude|longitude)|lat|long?|(?:first|last) name|.* do(?: .*)?"
)
# The reads that HTSeq and STAR could not give to a gene.
_TALLY_NAME = re.compile(r"__[a-z_A-Z]+|N_(?:unmapped|multimapping|noFeature|ambiguous)")
_FEWEST_TOOL_NAMES = 3
_CALENDAR = {"month": 12, "quarter": 4}
_WITH_A_DATE = {"day": 31, "week": 53, "weekday": 7, "hour": 24, "minute": 59}  # alone, each could be a duration
_MOSTLY = 0.75  # of a column's steps; the rest are gaps, or a new start
_SLIPS = 5  # rows out of order
_SMALL_CODE = 20


def identified(table: Table, request: Request) -> Table:
    """With a type for each such column, and the facts about it as text."""
    options, saved = request.options, request.saved
    if saved:
        known = saved.types | (saved.reading.pivot.before if saved.reading.pivot and not table.reading.pivot else {})
        found = {j: kind for j in table.numeric.tolist() if (kind := known.get(table.names[j])) not in (None, NUMBER)}
    else:
        names = Names(table.names, table.reading.renamed)
        chosen = dict.fromkeys(names.any_of([*options.label, options.group, *options.categorical]), CODES)
        found = _bookkeeping(table) | chosen
        found = {j: kind for j, kind in found.items() if j not in table.types or (kind == TOOL and j not in chosen)}
        measured = names.exact([*options.column, *filter(None, [options.values])])
        wanted = names.any_of([*options.column, *options.supplementary])
        found = {
            j: kind
            for j, kind in found.items()
            if j in chosen or (j not in measured and (j not in wanted or kind in (CODES, IDENTIFIER)))
        }
    tools = frozenset(column for column, kind in found.items() if kind == TOOL)
    types = found | table.types
    texts = table.stats.texts | table.facts_of([j for j in types if j not in table.stats.texts and types[j] != COUNTER])
    return replace(table, types=types, tools=tools, stats=replace(table.stats, texts=texts))


def _bookkeeping(table: Table) -> dict[int, str]:
    stats, steps, turned = table.stats, table.stats.steps, table.reading.transposed
    ordered = (
        (np.maximum(steps.rising, steps.falling) >= 0.99 * steps.total) & (stats.high > stats.low) & (stats.rows > 2)
    )
    # Only these could be anything but measurements, which spares reading 60,000 names.
    places = np.flatnonzero(
        (stats.whole & (stats.count > 0)) | ordered | (stats.low > 1e9) | (table.numeric == 0)
    ).tolist()
    words = {at: words_of(table.names[table.numeric[at]]) for at in places}
    telling = (_ID_NAME, _MAYBE_ID_NAME, _CODES_NAME, _MAYBE_CODES_NAME)
    named = [at for at in places if stats.whole[at] and any(each.fullmatch(words[at]) for each in telling)]
    facts = table.facts_of(table.numeric[named].tolist())
    found: dict[int, str] = {}
    for at, name in words.items():
        column = int(table.numeric[at])
        kind = _as_codes(name, stats, at, facts.get(column))
        if not turned:
            kind = _as_time(name, table, at, bool(ordered[at])) or kind
            kind = (
                kind
                or _as_identifier(name, stats, at, facts.get(column), bool(ordered[at]))
                or _as_counter(name, table, at)
            )
        found |= {column: kind} if kind else {}
    if turned:
        return found | {j: TALLY for j in table.numeric.tolist() if _TALLY_NAME.fullmatch(table.names[j])}
    found |= _codes_of_text(table, words)
    dated = _CALENDAR | (_WITH_A_DATE if YEAR in found.values() or _CALENDAR.keys() & words.values() else {})
    parts = (
        at
        for at, name in words.items()
        if stats.whole[at] and 0 <= stats.low[at] <= stats.high[at] <= dated.get(name, -1)
    )
    currencies = Counter(column for kind, column in stats.oddities.found if kind.startswith("currency"))
    found |= {int(table.numeric[at]): DATE_PART for at in parts}
    return found | {j: MIXED for j, count in currencies.items() if count > 1} | _tools(table) | table.declared


def _codes_of_text(table: Table, words: dict[int, str]) -> dict[int, str]:
    """`Area Code` beside `Area`, with as many values."""
    levels = {words_of(table.names[column]): facts.distinct for column, facts in table.stats.texts.items()}
    stems = {
        int(table.numeric[at]): re.sub(r" (?:code|id|no|number)\b.*", "", name) for at, name in words.items() if levels
    }
    facts = table.facts_of([column for column, stem in stems.items() if stem in levels])
    return {column: IDENTIFIER for column, each in facts.items() if each.distinct == levels[stems[column]]}


def _tools(table: Table) -> dict[int, str]:
    words = [words_of(name) for name in table.names[:2000]]
    if sum(bool(_TOOL_NAME.fullmatch(each)) for each in words) < _FEWEST_TOOL_NAMES:
        return {}
    return {j: TOOL for j, each in enumerate(words) if _TOOL_NAME.fullmatch(each) or _MAYBE_TOOL_NAME.fullmatch(each)}


def _as_codes(name: str, stats: ColumnStats, at: int, facts: TextFacts | None) -> str | None:
    if facts is None or not facts.levels or facts.distinct > min(MOST_CODES, facts.filled - 1):
        return None
    small = sum(0 <= float(level) <= _SMALL_CODE for level in facts.levels) >= facts.distinct - 2 and stats.low[at] <= 1
    return CODES if _CODES_NAME.fullmatch(name) or (small and _MAYBE_CODES_NAME.fullmatch(name)) else None


def _as_time(name: str, table: Table, at: int, ordered: bool) -> str | None:
    stats, column = table.stats, int(table.numeric[at])
    low, high, timed = stats.low[at], stats.high[at], bool(_TIME_NAME.search(name))
    regular = ordered and stats.steps.even[at] >= _MOSTLY * (stats.steps.total[at] - 1) and stats.rows > 5
    if (stats.whole[at] or name == "year") and high <= 2200:
        earliest = 1000 if _YEAR_NAME.fullmatch(name) else 1700
        two_digits = name in ("year", "yr") and 60 <= low <= high <= 99
        if (
            two_digits
            or (low >= earliest and _YEAR_NAME.search(name))
            or (low > 1800 and column == 0 and _counts(stats, at))
        ):
            return YEAR
    # Seconds or milliseconds since 1970, from 2001 to 2065.
    since_1970 = any(1e9 * unit < low <= high < 3e9 * unit for unit in (1, 1e3, 1e6, 1e9))
    if (since_1970 and (timed or regular)) or (timed and regular and not _counts(stats, at) and stats.rows >= 20):
        return CLOCK
    if stats.whole[at] and (180001 <= low <= high <= 210012 or 18000101 <= low <= high <= 21001231):
        plausible = all(table.each("Reading", partial(_are_dates, column, low > 1e7)))
        return CLOCK if plausible and (stats.rows > 5 or timed) else None
    return CLOCK if name == "date" and stats.whole[at] else None


def _are_dates(column: int, with_day: bool, block: Block) -> bool:
    cells = block.columns(np.array([column]))
    months, days = (cells // 100 % 100, cells % 100) if with_day else (cells % 100, np.ones(1))
    return not (((months < 1) | (months > 12)).any() or ((days < 1) | (days > 31)).any())


def _as_identifier(name: str, stats: ColumnStats, at: int, facts: TextFacts | None, ordered: bool) -> str | None:
    if facts is None or stats.low[at] < 0 or stats.high[at] <= 1:
        return None
    if _ID_NAME.fullmatch(name):
        return IDENTIFIER
    # Identifiers are handed out in turn, or have one width; measurements are neither.
    dense = facts.distinct >= (stats.high[at] - stats.low[at] + 1) / 2
    one_width = facts.longest >= 5 and facts.characters == facts.longest * facts.filled
    unique, many = facts.distinct == facts.filled, facts.distinct > MOST_CODES
    sorted_by_it = ordered and (dense or bool(_SORTED_ID_NAME.fullmatch(name)))
    if name in ("number", "index"):  # repeated, these count things or rows
        return IDENTIFIER if unique and dense else None
    by_values = (unique and (dense or one_width or ordered)) or (many and (sorted_by_it or one_width))
    a_unit = " " not in name and not name.endswith("id") and dense and many
    # A panel lists each of its units in turn.
    a_unit |= " " not in name and sorted_by_it and 2 < facts.distinct <= facts.filled / 2
    return IDENTIFIER if _MAYBE_ID_NAME.fullmatch(name) and (by_values or a_unit) and stats.rows > 4 else None


def _counts(stats: ColumnStats, at: int) -> bool:
    steps = stats.steps
    by_ones = max(steps.up_one[at], steps.down_one[at]) >= max(_MOSTLY * steps.total[at], 2)
    # A counter starts again from the same place. In a panel, age also goes up by one, but from anywhere.
    restarts = steps.total[at] - max(steps.rising[at], steps.falling[at])
    return bool(stats.whole[at] and by_ones and restarts <= 2 * max(stats.at_low[at], stats.at_high[at]) + _SLIPS)


def _as_counter(name: str, table: Table, at: int) -> str | None:
    stats, column = table.stats, int(table.numeric[at])
    if ((stats.whole[at] and stats.low[at] >= 0) or name == "rownames") and _INDEX_NAME.fullmatch(name):
        return INDEX if column == 0 or (name == "index" and stats.high[at] <= stats.rows) else None
    # 1, 2, 3, 4, 5 may well be doses; twenty such values in a row are not.
    length = stats.high[at] - stats.low[at] + 1
    unlikely = length >= 20 or (length >= 8 and column == 0 and stats.low[at] in (0, 1))
    unlikely &= len(table.numeric) > 2 and not _STEPPED_NAME.search(name)
    return COUNTER if _counts(stats, at) and (unlikely or _COUNTER_NAME.fullmatch(name)) else None
