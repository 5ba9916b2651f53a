"""Which columns hold numbers, and how each spells them.

The first rows give a guess, which only saves time. The counts over the whole table decide, and where they differ from
the guess the table is read again. A column whose numbers are not plain is judged as text, where every spelling shows.
"""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from reportgen.arrays import Ints
from reportgen.schema import DATE, IDENTIFIER, KEY, MIXED, NUMBER, TEXT, TEXT_TYPES
from reportgen.tables.draft import Draft, Plan, Request
from reportgen.tables.names import Names
from reportgen.tables.schema import decimals
from reportgen.tables.schema.answers import answer_codes, scale_of
from reportgen.tables.schema.cells import FLAG, PADDED, UNIT, Spelling, read_cell
from reportgen.tables.schema.column_stats import ColumnStats, TextFacts

MOST_CODES = 12
_STRAY_SHARE = 0.2
_SCALE_LABEL = re.compile(r" ?[-–=:(] ?[^\W\d]{2}")
_PLAIN_SAMPLE = re.compile(r"(?:(?:-?(?:0|[1-9]\d*)(?:\.\d+)?)?\n)*")
_PROOF_OF_A_DOT = re.compile(r"\.(?!\d{3}\n)|\d{4}\.|\b0\.")


@dataclass(frozen=True)
class Kinds:
    plan: Plan
    types: dict[int, str]  # of the columns that are read as text
    forced: frozenset[int]  # to be numbers, whatever they hold
    judged: frozenset[int]  # as text, or decided by the user or the file
    refused: frozenset[int] = frozenset()  # too much of each could not be read as numbers
    decimal_proven: bool = False


def chosen_types(draft: Draft, request: Request) -> dict[int, str]:
    """The columns that the saved schema, the options or the file make NUMBER or text."""
    names, options, saved = Names(draft.names, draft.reading.renamed), request.options, request.saved
    if saved:
        types = saved.reading.pivot.before if saved.reading.pivot else saved.types
        known = {column: kind for column, name in enumerate(draft.names) if (kind := types.get(name))}
        # A new label may be A17, though all earlier ones were digits.
        as_text = (*TEXT_TYPES, IDENTIFIER) if request.every_row else TEXT_TYPES
        return {column: NUMBER if kind not in as_text else TEXT for column, kind in known.items()}
    # Categories that are the answers of a scale are judged like the same words in any other file.
    declared = {
        j: kind for j, kind in draft.declared.items() if kind in TEXT_TYPES and scale_of(draft.sample(j)) is None
    }
    numbers = names.exact([*options.column, *filter(None, [options.values])])
    texts = names.any_of([*options.label, options.group, options.pivot, *options.categorical])
    return declared | dict.fromkeys(numbers, NUMBER) | {column: declared.get(column, TEXT) for column in texts}


def first_guess(draft: Draft, request: Request, chosen: dict[int, str]) -> Kinds:
    options, saved = request.options, request.saved
    spelling = Spelling(missing=frozenset(options.na), censored=options.censored)
    types = {column: kind for column, kind in chosen.items() if kind != NUMBER}
    marks, seen_missing = Counter[str](), set[str]()
    for column in (j for j in range(len(draft.names)) if j not in types and j not in draft.typed_numbers):
        cells = draft.sample(column)
        # One match over the whole sample passes a plain column, which matters when there are 60,000.
        if _PLAIN_SAMPLE.fullmatch(sample := "\n".join([*cells, ""])):
            marks["."] += bool(marks["."] or _PROOF_OF_A_DOT.search(sample))
            continue
        meanings = {cell: read_cell(cell, spelling) for cell in set(cells)}
        kinds = Counter(meanings[cell].kind for cell in cells)
        padded = any(re.fullmatch(PADDED, cell) for cell in meanings)
        if column not in chosen and (
            padded or not _mostly_numbers(kinds["number"] + kinds["censored"], kinds["text"], options.transpose)
        ):
            types[column] = TEXT
        else:
            marks.update({cell.mark for cell in meanings.values()})
            seen_missing.update(cell for cell, meaning in meanings.items() if cell and meaning.kind == "missing")
    proof, before = decimals.proven(marks), saved.reading.decimal if saved else None
    dots_are_safe = draft.reading.delimiter in (",", None) and not marks["?,"] and not marks[","] and before != ","
    spelling = replace(spelling, decimal=options.decimal or proof or before or ".")
    own = {j: each for j, name in enumerate(draft.names) if saved and (each := (saved.spellings or {}).get(name))}
    plan = Plan(
        numeric=_others(types, draft),
        text=sorted(types),
        spelling=spelling,
        own={column: spelling.with_own(each) for column, each in own.items() if column not in types},
        careful=not (options.decimal or proof or dots_are_safe),
        seen_missing=frozenset(seen_missing),
        keep_strays=options.transpose,
        keep_blank=request.every_row and not (saved and saved.reading.blank_lines),
    )
    forced = frozenset(column for column, kind in chosen.items() if kind == NUMBER)
    judged = frozenset(chosen.keys() if saved and saved.spellings is not None else chosen.keys() - forced)
    return Kinds(plan, types, forced, judged | draft.typed_numbers, decimal_proven=bool(proof))


def revised(kinds: Kinds, stats: ColumnStats, draft: Draft, request: Request) -> Kinds:
    """What the whole table says. Each column changes its kind twice at most, so reading it again ends."""
    plan, types, own, refused = kinds.plan, dict(kinds.types), dict(kinds.plan.own), set(kinds.refused)
    fresh = {column: facts for column, facts in stats.texts.items() if column not in kinds.judged}
    answers = answer_codes({column: facts.levels for column, facts in fresh.items() if facts.levels}, kinds.forced)
    for column, facts in fresh.items():
        types[column], suffixes = _judge(facts, plan.keep_strays, with_flags=not request.saved)
        words = tuple(answers.get(column, {}).items()) if not request.saved else ()
        if words or column in kinds.forced or (types[column] == NUMBER and (suffixes or column not in refused)):
            del types[column]
            own |= {column: replace(plan.spelling, suffixes=suffixes, words=words)} if suffixes or words else {}
        elif types[column] == NUMBER:
            types[column] = TEXT
    for (kind, column), found in stats.oddities.found.items():
        numbers = int(stats.count[np.searchsorted(plan.numeric, column)])
        too_many = kind == "text" and not _mostly_numbers(numbers, found.count, plan.keep_strays)
        unusual = too_many or kind in ("padded", "suffixed") or (kind == "censored" and found.count >= numbers)
        if (unusual and column not in kinds.judged) or (too_many and column not in kinds.forced):
            types[column] = TEXT
            own.pop(column, None)
            refused |= {column} if too_many else set()
    plan = replace(plan, numeric=_others(types, draft), text=sorted(types), own=own)
    if plan.text == kinds.plan.text and not request.options.decimal:
        plan = _with_decimals(plan, stats, draft, request, kinds.decimal_proven)
    return replace(kinds, plan=plan, types=types, judged=kinds.judged | fresh.keys(), refused=frozenset(refused))


def _with_decimals(plan: Plan, stats: ColumnStats, draft: Draft, request: Request, was_proven: bool) -> Plan:
    if not plan.careful:
        return replace(plan, careful=decimals.in_doubt(stats, plan.spelling.decimal, was_proven))
    decimal, others = decimals.settle(
        stats, plan.numeric, draft, request.saved.reading.decimal if request.saved else None
    )
    spelling, saved = replace(plan.spelling, decimal=decimal), (request.saved and request.saved.spellings) or {}
    others = {j: mark for j in plan.own if (mark := saved.get(draft.names[j], {}).get("decimal"))} | others
    own = {j: replace(plan.own.get(j, spelling), decimal=others.get(j, decimal)) for j in plan.own.keys() | others}
    return replace(plan, spelling=spelling, own=own)


def _others(texts: Collection[int], draft: Draft) -> Ints:
    return np.setdiff1d(np.arange(len(draft.names)), np.array(list(texts), np.int64))


def _mostly_numbers(numbers: int, strays: int, lenient: bool) -> bool:
    return strays == 0 or (numbers > strays and (lenient or strays <= max(2, _STRAY_SHARE * (numbers + strays))))


def _judge(facts: TextFacts, lenient: bool, with_flags: bool) -> tuple[str, frozenset[str]]:
    """A column's type, and what may follow its numbers."""
    filled, found = facts.filled - facts.missing, facts.suffixes or Counter()
    if facts.dates > 0.9 * filled:
        return DATE, frozenset()
    # Codes are padded to one width, or often. One 07 among many counts is a slip.
    same_width = facts.characters >= facts.longest * filled
    if facts.padded and facts.digits >= 0.8 * filled and (same_width or facts.padded >= max(0.05 * filled, 2)):
        return KEY, frozenset()
    if facts.bounds == filled > 0 and facts.distinct <= MOST_CODES:
        return TEXT, frozenset()  # `<40` and `>=40` are bands, not censored readings
    accepted = _accepted(found, facts, with_flags)
    if accepted is None:
        return MIXED, frozenset()
    numbers = facts.number_like + sum(found[suffix] for suffix in accepted)
    kind = NUMBER if _mostly_numbers(numbers, filled - numbers, lenient) else TEXT
    return kind, frozenset(map(str.strip, accepted))


def _accepted(found: Counter[str], facts: TextFacts, with_flags: bool) -> set[str] | None:
    """Of what follows numbers: the labels of a scale, flags, or one unit. None for several units."""
    if found and all(map(_SCALE_LABEL.match, found)):
        # Without bare numbers between them, `1 - Male` and `2 - Female` are categories.
        return set(found) if facts.number_like or (with_flags and scale_of(found) is not None) else set()
    flags = {suffix for suffix in found if with_flags and FLAG.fullmatch(suffix)}
    units = {suffix for suffix in found if UNIT.fullmatch(suffix.strip())}
    # `10 mg` and `20 mg`, again and again, are the arms of a trial.
    if facts.distinct <= min(MOST_CODES, facts.filled / 2) and facts.number_like < found.total():
        return set()
    if not units - flags or sum(found[unit] for unit in units) <= facts.number_like:
        return flags
    return units | flags if len(set(map(str.strip, units))) == 1 else None
