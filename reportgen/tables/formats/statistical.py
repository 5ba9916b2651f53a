"""Open Stata, SPSS and SAS files, whose value labels tell scale items, categories and refusals apart."""

import codecs
import re
from collections import Counter
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import pandas as pd
import pyreadstat

from reportgen.schema import DATE, NUMBER
from reportgen.tables.draft import Draft, Request
from reportgen.tables.formats.arrow import damaged
from reportgen.tables.formats.frame import open_frame
from reportgen.tables.names import Names
from reportgen.tables.schema.answers import NO_ANSWER, scale_of
from reportgen.tables.schema.cells import plain_words

_READERS = {"Stata": "dta", "SPSS": "sav", "SAS": "sas7bdat", "SAS transport": "xport"}
# The formats of dates that pyreadstat leaves as numbers. Stata counts periods from 1960, and SPSS seconds from 1582.
_STATA_PERIODS = {"%tm": (12, "-{:02}"), "%tq": (4, "Q{}"), "%th": (2, "H{}"), "%tw": (52, "W{:02}")}
_SPSS_DATES = ("MOYR", "QYR", "WKYR")
_SPSS_SECONDS_TO_1970 = 12_219_379_200
_A_QUANTITY = re.compile(r"\d|^$|\b(?:more|less|fewer|over|under|above|below|least|most|plus|older|higher|top)\b")
_FEWEST_ITEMS = 3  # that share their labels, to be a battery of questions
_LONGEST_SCALE = 11
Labels = dict[Any, str]


def open_statistical(path: Path, format_name: str, request: Request) -> Draft:
    options, saved = request.options, request.saved
    read = getattr(pyreadstat, f"read_{_READERS[format_name]}")
    try:
        frame, facts = read(str(path), encoding=options.encoding and codecs.lookup(options.encoding).name)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise damaged(format_name, error) from None
    names = list(frame.columns)
    before = {name: kind == NUMBER for name, kind in saved.types.items() if kind} if saved else {}
    asked = {names[column]: True for column in Names(names).any_of(options.column)}
    asked |= {names[column]: False for column in Names(names).any_of([options.group, *options.categorical])}
    shared = Counter(tuple(labels.items()) for labels in facts.variable_value_labels.values())
    missing_codes, dates = {}, {}
    for name, labels in facts.variable_value_labels.items():
        codes = sorted(frame[name].dropna().unique().tolist())
        numeric = frame[name].dtype.kind != "O" or all(not isinstance(code, str) for code in codes)
        refusals = _no_answers(labels, codes) if numeric else []
        answers = {code: label for code, label in labels.items() if code not in refusals}
        in_battery = shared[tuple(labels.items())] >= _FEWEST_ITEMS and facts.variable_measure.get(name) != "nominal"
        measured = numeric and _is_measured(answers, [code for code in codes if code not in refusals], in_battery)
        if (asked | before).get(name, measured) and numeric:
            frame[name], missing_codes[names.index(name)] = frame[name].astype(float), refusals
        else:
            words = {code: str(labels.get(code, code)) for code in codes}
            frame[name] = pd.Categorical(frame[name].map(words), list(dict.fromkeys(words.values())), ordered=True)
    for name, form in facts.original_variable_types.items():
        if frame[name].dtype.kind in "if" and not before.get(name) and (text := _dates(frame[name], form)) is not None:
            frame[name], dates[names.index(name)] = text, DATE
    draft = open_frame(frame)
    reading = replace(draft.reading, format=format_name)
    return replace(draft, reading=reading, declared=draft.declared | dates, missing_codes=missing_codes)


def _no_answers(labels: Labels, codes: list[float]) -> list[float]:
    """The codes whose label says so, and in any language those that stand far from the answers."""
    numbers = sorted(code for code in labels if not isinstance(code, str))
    worded = [code for code in numbers if NO_ANSWER.fullmatch(_words(labels[code]))]
    answers = [code for code in codes if code not in labels]
    if 2 * len(answers) <= len(codes):
        steps = enumerate(sorted({*numbers, *codes} - set(worded)))
        runs = [[code for _, code in run] for _, run in groupby(steps, key=lambda pair: pair[1] - pair[0])]
        answers = max(runs, key=len, default=[])
    if len(answers) < 2:
        return worded
    low, high = answers[0], answers[-1]
    far = (code for code in numbers if code - high > max((high - low) / 2, 2) or low - code > max(high - low, 2))
    far = (code for code in far if not _A_QUANTITY.search(_words(labels[code])))
    return sorted({*worded, *far, *(code for code in numbers if code < 0 <= low and code not in answers)})


def _words(label: str) -> str:
    """Without the code that many files repeat before it."""
    return re.sub(r"^\d+ ", "", plain_words(label))


def _is_measured(answers: Labels, codes: list[float], in_battery: bool) -> bool:
    unlabelled = [code for code in codes if code not in answers]
    # A scale may have words for its ends and its middle only.
    between = answers and sum(min(answers) < code < max(answers) for code in unlabelled) > 1
    if 2 * len(unlabelled) > len(codes) or (between and len(codes) <= _LONGEST_SCALE):
        return True
    on_a_scale = len(answers) > 2 and scale_of([_words(label) for label in answers.values()]) is not None
    return on_a_scale or (in_battery and len(answers) <= _LONGEST_SCALE)


def _dates(counts: "pd.Series[float]", form: str | None) -> "pd.Series[str] | None":
    if form and form[:3] in _STATA_PERIODS:
        in_a_year, part = _STATA_PERIODS[form[:3]]
        whole = counts.dropna().astype(int)
        return whole.map(lambda count: f"{1960 + count // in_a_year}{part.format(count % in_a_year + 1)}")
    if form and form.startswith(_SPSS_DATES):
        return pd.to_datetime(counts - _SPSS_SECONDS_TO_1970, unit="s", errors="coerce").dt.strftime("%Y-%m-%d")
    return None
