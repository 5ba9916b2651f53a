"""The usual English answer scales, whose words stand for numbers."""

import functools
import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import product

from reportgen.tables.schema.cells import MISSING, plain_words

NO_ANSWER = re.compile(
    r"(?:i )?(?:do not|dont|cant|cannot) (?:know|say|choose).*|refus\w*|(?:prefer|rather) not.*|"
    r"no (?:answer|response|opinion)|"
    r"not (?:applicable|sure|asked|answered|stated|available|reported)|unsure|unknown|skipped|inapplicable|missing.*|"
    r"n a|na|dk|iap"
)
_POLES = [
    ("disagree", "agree"),
    ("dissatisfied", "satisfied"),
    ("unsatisfied", "satisfied"),
    ("unlikely", "likely"),
    ("unimportant", "important"),
    ("inaccurate", "accurate"),
    ("difficult", "easy"),
    ("oppose", "support"),
]
# From the weakest up; words that share a step are joined by a slash. The empty word is the pole alone.
_DEGREES = "slightly/a little/mildly, somewhat/tend to/rather/partly/fairly, /moderately/mostly, strongly/very, "
_DEGREES += "extremely/completely/totally/definitely/very strongly"
_LADDERS = [
    "never, almost never/very rarely/hardly ever, rarely/seldom, occasionally/once in a while, "
    "sometimes/some of the time, about half the time, fairly often, often/frequently, "
    "usually/very often/very frequently/most of the time, almost always, always/all of the time/all the time",
    "never, yearly, less than monthly, monthly, weekly, daily",
    "not at all, several days, more than half the days, nearly every day",
    "not at all/not, very little, slightly/a little/a little bit, somewhat, "
    "moderately/a moderate amount, quite/quite a bit, very/very much/a lot, extremely/a great deal",
    "very poor/very bad/terrible, poor/bad, fair/average, good, very good, excellent",
]
_FEWEST_COLUMNS = 2  # one such column among measurements is more use as a grouping
_STRAY_SHARE = 0.05
_FEWEST_STEPS = 3
_MOST_LEVELS = 40


def _steps(ladder: str) -> dict[str, int]:
    return {words: rank for rank, step in enumerate(ladder.split(", "), 1) for words in step.split("/")}


@functools.cache
def _scales() -> list[dict[str, int]]:
    """Each scale's phrases with their ranks. A scale with two poles has its middle at 0."""
    scales = []
    for low, high in _POLES:
        scale = dict.fromkeys(["neutral", "neither", "undecided", f"neither {low} nor {high}"], 0)
        scale |= dict.fromkeys([f"neither {high} nor {low}", f"neither {high} or {low}"], 0)
        for (degree, rank), (pole, sign) in product(_steps(_DEGREES).items(), [(low, -1), (high, 1)]):
            scale |= dict.fromkeys([f"{degree} {pole}".strip(), f"{pole} {degree}".strip()], sign * rank)
        scales.append(scale)
    plain = list(map(_steps, _LADDERS))
    # `not at all important` to `extremely important`
    graded = [{f"{words} {high}": rank for words, rank in plain[3].items()} for _, high in _POLES[1:]]
    return [*scales, *plain, *graded]


def _answers(levels: Iterable[str]) -> set[str]:
    return {words for level in levels if level.lower() not in MISSING and (words := plain_words(level))}


def scale_of(levels: Collection[str]) -> int | None:
    """The scale that has all of these answers."""
    answers = {words for words in _answers(levels) if not NO_ANSWER.fullmatch(words)}
    return next((at for at, scale in enumerate(_scales()) if answers and answers <= scale.keys()), None)


def _without_strays(levels: Counter[str]) -> list[str]:
    """A few odd cells do not undo a column of answers. They are read as text among numbers."""
    odd = [level for level in levels if _answers([level]) and scale_of([level]) is None]
    odd = [level for level in odd if not NO_ANSWER.fullmatch(plain_words(level))]
    few = sum(levels[level] for level in odd) <= _STRAY_SHARE * levels.total()
    return [level for level in levels if not (few and level in odd)]


def answer_codes(counts: dict[int, Counter[str]], forced: Collection[int]) -> dict[int, dict[str, float | None]]:
    """For each column of answers, their codes from 1. Columns on one scale share their codes."""
    levels = {column: _without_strays(each) for column, each in counts.items() if len(each) <= _MOST_LEVELS}
    scales = {j: at for j, each in levels.items() if (at := scale_of(each)) is not None}
    found: dict[int, dict[str, float | None]] = {}
    for at in set(scales.values()):
        scale, columns = _scales()[at], [column for column in scales if scales[column] == at]
        given = _answers(level for column in columns for level in levels[column])
        ranks = {scale[words] for words in given & scale.keys()}
        if min(scale.values()) < 0:
            ranks |= {-rank for rank in ranks}  # nobody may have chosen one of the ends
        order = {rank: float(code) for code, rank in enumerate(sorted(ranks), 1)}
        # The answers that were given come first, to stand for their codes in the report.
        phrases = sorted(
            (words for words, rank in scale.items() if rank in order), key=lambda words: words not in given
        )
        codes = {words: order[scale[words]] for words in phrases} | dict.fromkeys(sorted(given - scale.keys()))
        enough = len(scales) >= _FEWEST_COLUMNS and len(ranks) >= _FEWEST_STEPS
        found |= {column: codes for column in columns if enough or column in forced}
    return found
