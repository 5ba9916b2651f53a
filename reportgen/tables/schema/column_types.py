"""Decide which columns hold numbers: first from a sample, then from the counts over the whole table."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.arrays import Ints
from reportgen.errors import ReportgenError
from reportgen.schema import CODES, DATE, IDENTIFIER, MIXED, NUMBER, TEXT
from reportgen.tables.draft import Draft, Plan, Request
from reportgen.tables.names import Names, words_of
from reportgen.tables.schema.cells import SUFFIXED, UNIT, Spelling, kind_of, read_cell
from reportgen.tables.schema.column_stats import ColumnStats

# A decimal mark that only this share of cells uses is a slip, and does not unsettle the file's own.
_SLIP = 0.05
_MOST_CODES = 12
_STRAY_SHARE = 0.2
_ID_NAME = re.compile(
    r"(?:.* )?(?:id|uuid|key|code|zip|zipcode|postcode|fips|phone|isbn|ssn)(?: \d+)?|id .*|id(?:num|no|code)|"
    # `userid` and `schid`, but not `acid`, `lipid`, `humid` or `paid`.
    r"[a-z]*(?:[cdfghjnptwyz]|user|er|ple|gene|case|family|fam|item|school|firm)(?<!ac)(?<!lip)(?<!rap)(?<!pept)(?<!ph)id"
)
# These name an identifier only over distinct values: `sample number`, but not `cylinder number`.
_SERIAL_NAME = re.compile(r"(?:.* )?(?:no|nr|num|number|#)|index|idx|row|obs|case|record|serial|sample|entrez|gene")
_CODES_NAME = re.compile(
    r"(?:class|group|cluster|batch|label|target|type|category|species|variety|cultivar|sex|gender|treatment|"
    r"condition|site|region|cohort|plate|lane|replicate|rep|arm|run|shift|line|machine|outcome)(?: (?:no|number))?"
)
_UNIT_NAME = re.compile(
    r"subject|patient|participant|respondent|customer|student|person|animal|firm|company|district|county|country|seqn"
)
_TELLING_NAME = re.compile(
    "|".join(
        f"(?:{pattern.pattern})"
        for pattern in (_ID_NAME, _SERIAL_NAME, _CODES_NAME, _UNIT_NAME, re.compile(".*date.*"))
    )
)
_SCALE_LABEL = re.compile(r"[-–=:(] ?[^\W\d]")
_WHOLE = re.compile(r"-?\d+(?:\.0)?")
_COMPACT_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])")
_DATE = re.compile(
    r"\d{4}[-/.]\d{1,2}(?:[-/.]\d{1,2})?(?:[ T].*)?|\d{1,2}[-/. ](?:\d{1,2}|[A-Za-z]{3})[-/. ]\d{2,4}(?: .*)?"
)
_SIMPLE = re.compile(r"(?:(?:-?(?:0|[1-9]\d{0,6})(?:\.\d+)?)\n)*")


@dataclass(frozen=True)
class Kinds:
    plan: Plan
    why_text: dict[int, str]
    fixed: frozenset[int]  # the user or the format has decided these


def first_guess(draft: Draft, request: Request, numbers: set[int], texts: set[int]) -> Kinds:
    """`numbers` and `texts` are the columns whose kind the caller has decided."""
    options, saved = request.options, request.saved
    decimal_before, suffixes_before = (saved.reading.decimal, saved.suffixes) if saved else (None, None)
    spelling = Spelling(missing=frozenset(options.na), censored=options.censored)
    why_text = dict.fromkeys(texts | (draft.typed_categories - numbers), TEXT)
    marks: Counter[str] = Counter()
    seen_missing: set[str] = set()
    suffixes = frozenset(suffixes_before or ())
    dots_may_group = draft.reading.delimiter == ";" or decimal_before == ","
    for column, name in enumerate(draft.names):
        if column in why_text:
            continue
        words = "" if column in numbers else words_of(name)
        telling = bool(_TELLING_NAME.fullmatch(words))
        if column in draft.typed_numbers and not telling:
            continue
        cells = draft.sample(column)
        # One match over the whole sample settles a plain column, which matters when there are 60,000.
        plain = _SIMPLE.fullmatch("\n".join([*cells, ""]))
        if plain and not telling and marks["."] > 100:
            continue
        own_suffixes = _suffixes(cells) if suffixes_before is None else suffixes
        if own_suffixes is None and column not in numbers:
            why_text[column] = MIXED
            continue
        suffixes |= own_suffixes or frozenset()
        own_spelling = replace(spelling, suffixes=own_suffixes or frozenset())
        meanings = {cell: read_cell(cell, own_spelling) for cell in cells}
        filled = [cell for cell in cells if meanings[cell].kind != "missing"]
        strays = sum(meanings[cell].kind == "text" for cell in filled)
        why = None if column in numbers else _why_text(words, filled, strays, options.transpose)
        if why:
            why_text[column] = why
        elif column not in draft.typed_numbers:
            own = [meanings[cell].mark for cell in filled if meanings[cell].kind != "text"]
            marks.update(own)
            # 588 beside 41.099 is no way to write decimals, but a comma-separated file has no other way.
            dots_may_group |= set(own) == {"", "?."} and draft.reading.delimiter not in (",", None)
            seen_missing.update(cell for cell, meaning in meanings.items() if meaning.kind == "missing")
    decimal = options.decimal or settle_decimal(marks, dots_may_group) or decimal_before
    spelling = replace(
        spelling,
        decimal=decimal or ".",
        settled=bool(options.decimal or decimal_before or (decimal and (marks["."] or marks[","]))),
        dots_may_group=dots_may_group,
        careful=decimal is None and bool(marks["?,"] or marks["?."]),
        seen_missing=frozenset(seen_missing - {""}),
        suffixes=suffixes,
    )
    fixed = frozenset(numbers | texts | draft.typed_categories)
    keep_blank = request.every_row and not (saved and saved.reading.blank_lines)
    plan = Plan(_others(why_text, draft), sorted(why_text), spelling, options.transpose, keep_blank)
    return Kinds(plan, why_text, fixed)


def _suffixes(cells: Sequence[str]) -> frozenset[str] | None:
    """What follows a column's numbers: its unit, or the labels of a scale's ends. None for several units."""
    split = [match for cell in cells if (match := SUFFIXED.fullmatch(cell)) and kind_of(cell, Spelling()) == "text"]
    found = frozenset(match["suffix"] for match in split)
    if not found:
        return found
    bare = sum(kind_of(cell, Spelling()) == "number" for cell in cells)
    if all(_SCALE_LABEL.match(suffix) for suffix in found):
        return found if bare else frozenset()
    # `10 mg` and `20 mg`, again and again, are the arms of a trial.
    varied = len({match["number"] for match in split}) > min(_MOST_CODES, len(split) / 2)
    if not varied or len(split) <= bare or not all(map(UNIT.fullmatch, found)):
        return frozenset()
    return found if len(found) == 1 else None


def chosen_kinds(draft: Draft, request: Request) -> tuple[set[int], set[int]]:
    """The columns that the saved schema or the options make numbers, and those that they make text."""
    if saved := request.saved:
        known = {column: kind for column, name in enumerate(draft.names) if (kind := saved.types.get(name))}
        numbers = {column for column, kind in known.items() if kind == NUMBER}
        return numbers, known.keys() - numbers
    names, options = Names(draft.names, draft.reading.renamed), request.options
    texts = names.any_of([options.label, options.group, *options.categorical])
    return names.exact(options.column) - texts, texts


def _others(texts: Collection[int], draft: Draft) -> Ints:
    return np.array([column for column in range(len(draft.names)) if column not in texts], np.int64)


def _mostly_numbers(numbers: int, strays: int, lenient: bool) -> bool:
    if strays == 0:
        return True
    return numbers > strays and (lenient or strays <= max(2, _STRAY_SHARE * (numbers + strays)))


def _why_text(words: str, cells: Sequence[str], strays: int, lenient: bool) -> str | None:
    if not cells:
        return None
    if (
        all(_COMPACT_DATE.fullmatch(cell) for cell in cells)
        or sum(map(bool, map(_DATE.fullmatch, cells))) > 0.9 * len(cells) <= strays
    ):
        return DATE
    if not _mostly_numbers(len(cells) - strays, strays, lenient):
        return IDENTIFIER if _ID_NAME.fullmatch(words) else TEXT
    if {cell.strip()[:1] for cell in cells} == {"<", ">"}:
        return CODES  # `<40` and `>=40` are bands, not censored readings
    whole = [cell for cell in cells if _WHOLE.fullmatch(cell)]
    if (
        any("." in cell or "," in cell for cell in set(cells).difference(whole))
        and not words.endswith(" id")
        and words != "id"
    ):
        return None
    distinct = len(set(cells))
    if _CODES_NAME.fullmatch(words) and distinct <= _MOST_CODES and distinct < len(cells):
        return CODES
    if "date" in words.split():
        return DATE
    padded = any(len(cell) > 1 and cell.startswith("0") and cell.isdecimal() for cell in whole)
    serial = distinct == len(cells) and _SERIAL_NAME.fullmatch(words) and (words != "no" or _rises(whole))
    return IDENTIFIER if padded or serial or _ID_NAME.fullmatch(words) or _UNIT_NAME.fullmatch(words) else None


def _rises(whole: list[str]) -> bool:
    """Tells the row number `No` from nitric oxide."""
    return whole == sorted(whole, key=float)


def revised(kinds: Kinds, stats: ColumnStats, draft: Draft) -> Kinds | None:
    """Better kinds, if the whole table shows that the sample misled; else None."""
    plan, why_text = kinds.plan, dict(kinds.why_text)
    for column, strays in stats.oddities.of_kind("text").items():
        numbers = int(stats.count[np.searchsorted(plan.numeric, column)])
        if column not in kinds.fixed and not _mostly_numbers(numbers, strays.count, plan.keep_strays):
            why_text[column] = TEXT
    for column, facts in stats.texts.items():
        gaps = sum(n for level, n in (facts.levels or {}).items() if kind_of(level, plan.spelling) == "missing")
        strays_count = facts.filled - gaps - facts.number_like
        numeric = facts.number_like > 0 and _mostly_numbers(facts.number_like, strays_count, plan.keep_strays)
        misjudged = why_text[column] == TEXT or (why_text[column] == CODES and facts.distinct > 4 * _MOST_CODES)
        if column not in kinds.fixed and numeric and misjudged:
            del why_text[column]
    spelling = plan.spelling if why_text != kinds.why_text else _revised_spelling(plan.spelling, stats, draft)
    if why_text == kinds.why_text and spelling == plan.spelling:
        return None
    # A column changes its kind once at most, so the re-reading ends.
    fixed = kinds.fixed | (why_text.keys() ^ kinds.why_text.keys())
    return Kinds(
        replace(plan, numeric=_others(why_text, draft), text=sorted(why_text), spelling=spelling), why_text, fixed
    )


def _revised_spelling(spelling: Spelling, stats: ColumnStats, draft: Draft) -> Spelling:
    marks = stats.oddities.marks
    if spelling.settled:
        return spelling
    if not spelling.careful:
        return replace(spelling, careful=True) if marks[","] or marks["?,"] else spelling
    decimal = settle_decimal(marks, spelling.dots_may_group)
    if decimal is None:
        for column, found in (stats.oddities.of_kind("?,") or stats.oddities.of_kind("?.")).items():
            row, text = found.examples[0]
            raise unsettled_decimal(text, draft.names[column], row + 1)
    return (
        spelling if decimal in (None, spelling.decimal) else replace(spelling, decimal=",", settled=True, careful=False)
    )


def settle_decimal(marks: dict[str, int], dots_may_group: bool) -> str | None:
    """The decimal mark that these counts of `Cell.mark` point to, if they do."""
    dots, commas = marks.get(".", 0), marks.get(",", 0)
    leader = "," if commas > dots else "."
    if max(dots, commas) and min(dots, commas) <= _SLIP * max(dots, commas):
        return leader
    if not marks.get("?,") and not marks.get("?."):
        return leader if dots else None
    return "." if not marks.get("?,") and leader == "." and not dots_may_group else None


def unsettled_decimal(text: str, column: str, row: int) -> ReportgenError:
    mark, other = (",", ".") if "," in text else (".", ",")
    return ReportgenError(
        f"{text!r} in column {column!r}, data row {row:,}, could have decimals or thousands, "
        f"and the rest of the file does not settle it.\n"
        f"Use --decimal '{mark}' if '{mark}' starts the decimals, or --decimal '{other}' if it separates thousands."
    )
