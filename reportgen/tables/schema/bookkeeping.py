"""The numeric columns that are no measurements: they count rows, tell the time, or have no one unit."""

import re
from collections import Counter

import numpy as np

from reportgen.schema import MIXED
from reportgen.tables.names import words_of
from reportgen.tables.table import Table

_YEAR_NAME = re.compile(r"\b(?:year|yr|jahr|année|annee|año|ano|anno|fy|season|vintage|yob)\b")
_TIME_NAME = re.compile(r"\b(?:time|timestamp|datetime|epoch|ts|created|updated)\b")
_COUNTER_NAME = re.compile(
    r"column \d+|unnamed \d+|row ?names?|row|n|i|#|line|seq|counter|order|rank|run|trial|day|time|\d+"
)
# Measurements that an experiment may well take in steps of one.
_STEPPED_NAME = re.compile(r"\b(?:age|dose|temp|temperature|depth|distance|length|height|weight|size|level|count)\b")
# What pandas and R call their row names. These have gaps, or no order, once rows were filtered or sorted.
_INDEX_NAME = re.compile(r"column 1|unnamed 0|row ?names?|index|level 0")
_CALENDAR = {"month": 12, "quarter": 4}
_WITH_A_DATE = {"day": 31, "week": 53, "weekday": 7, "hour": 24, "minute": 59}  # alone, each could be a duration


def not_measurements(table: Table) -> dict[int, str]:
    """Each such column, with the reason."""
    found = _counters_and_years(table)
    whole = np.flatnonzero(table.stats.whole & (table.stats.low >= 0)).tolist()
    if whole and table.numeric[whole[0]] == 0 and _INDEX_NAME.fullmatch(words_of(table.names[0])):
        found.setdefault(0, "a row index")
    highest = {int(table.numeric[at]): float(table.stats.high[at]) for at in whole}
    # A count that starts again in each group.
    counted = (j for j, high in highest.items() if table.names[j].lower() == "index" and high <= table.stats.rows)
    found = dict.fromkeys(counted, "a row index") | found | _parts_of_dates(table, highest, _CALENDAR)
    if {"a year", "part of a date"} & set(found.values()):
        found |= _parts_of_dates(table, highest, _WITH_A_DATE)
    currencies = [column for kind, column in table.stats.oddities.found if kind.startswith("currency")]
    return found | {column: MIXED for column, count in Counter(currencies).items() if count > 1}


def _parts_of_dates(table: Table, highest: dict[int, float], most: dict[str, int]) -> dict[int, str]:
    return {j: "part of a date" for j, high in highest.items() if high <= most.get(table.names[j].lower(), -1)}


def _counters_and_years(table: Table) -> dict[int, str]:
    stats, found = table.stats, {}
    timelike = stats.whole & (((stats.low >= 1000) & (stats.high <= 2200)) | (stats.low >= 1e8))
    for position in (stats.counts_up | timelike).nonzero()[0].tolist():
        column = int(table.numeric[position])
        words = words_of(table.names[column])
        low, first = stats.low[position], stats.first[position]
        counts_up = stats.counts_up[position] and stats.rows > 2
        measured = table.names[column] in ("x", "y") or _STEPPED_NAME.search(words)
        # 1, 2, 3, 4, 5 may well be doses; twenty such values in a row are not.
        unlikely = stats.rows >= 20 or (stats.rows >= 8 and column == 0 and first in (0, 1))
        years_in_turn = counts_up and column == 0 and low > 1800
        if timelike[position] and low < 1e8 and (_YEAR_NAME.search(words) or years_in_turn):
            found[column] = "a year"
        elif low >= 1e8 and _TIME_NAME.search(words):
            found[column] = "a date"
        elif counts_up and (_COUNTER_NAME.fullmatch(words) or (unlikely and len(table.numeric) > 2 and not measured)):
            found[column] = "a row counter"
    return found
