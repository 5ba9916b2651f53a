"""How numbers and lists are written, in messages, sentences and tables alike."""

import difflib
import math
import re
import shlex
import sys
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal

MINUS = "−"
ABSENT = "–"
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_TYPED_DIGITS = 10
_SMALL_COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def fixed(value: float, decimals: int = 2) -> str:
    if not math.isfinite(value):
        return ABSENT
    return f"{value:z,.{decimals}f}".replace("-", MINUS)


def number(value: float, digits: int = 3) -> str:
    """A value of any size, to about `digits` significant digits."""
    if not math.isfinite(value) or value == 0:
        return fixed(value, 0)
    if not 1e-5 <= abs(value) < 1e12:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        return f"{trimmed(mantissa).replace('-', MINUS)}×10{str(int(exponent)).translate(_SUPERSCRIPT)}"
    return trimmed(fixed(value, max(0, digits - 1 - math.floor(math.log10(abs(value))))))


def exact(value: float, decimals: int = 0) -> str:
    """Every digit that a value was read with, padded to `decimals`. The page's script writes it alike."""
    if not math.isfinite(value):
        return ABSENT
    digits = Decimal(repr(value)).normalize()
    if value and not 1e-6 <= abs(value) < 1e21:
        return number(value, len(digits.as_tuple().digits))
    return f"{digits:z,.{max(decimals, -int(digits.as_tuple().exponent))}f}".replace("-", MINUS)


def measured(value: float, spread: float) -> str:
    """To three digits, or as many more as it takes to show two of `spread`."""
    size = abs(value) / spread if spread > 0 and math.isfinite(value) else 0
    return number(value, min(max(3, 2 + math.ceil(math.log10(size or 1))), 15))


def as_read(value: float, spread: float) -> str:
    """A value from the file: exact, unless it has more digits than anyone measures."""
    return exact(value) if float(f"{value:.{_TYPED_DIGITS}g}") == value else measured(value, spread / 10)


def aligned(resolution: float) -> Callable[[float], str]:
    """Writes values with the same decimals, enough to show three digits of `resolution`."""
    if not 1e-5 <= resolution < 1e12:
        return number
    decimals = max(0, 2 - math.floor(math.log10(resolution)))
    return lambda value: fixed(value, decimals) if abs(value) < 1e12 else number(value)


def trimmed(digits: str) -> str:
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def percent(share: float, decimals: int = 0) -> str:
    """A share as a percentage that never rounds to none or all of it."""
    step = 10.0**-decimals
    if 100 - step / 2 <= 100 * share < 100 - 1e-7:
        return percent(share, 1) if decimals == 0 else f">{fixed(100 - step, decimals)}%"
    if 1e-7 < 100 * share <= step / 2:
        return percent(share, 1) if decimals == 0 else f"<{fixed(step, decimals)}%"
    return f"{fixed(100 * share, decimals)}%"


def strength(value: float) -> str:
    """A correlation or R², with more decimals where two would round it to 1."""
    short = 1 - abs(value)
    return fixed(value, math.ceil(-math.log10(2 * short) + 1e-9) if 1e-9 < short <= 0.005 else 2)


def p_value(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {fixed(value, 3)}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def spelled(count: int, noun: str) -> str:
    """Like `counted`, with small counts as words."""
    figure, _, rest = counted(count, noun).partition(" ")
    return f"{_SMALL_COUNTS[count] if count < len(_SMALL_COUNTS) else figure} {rest}"


def agree(count: int, singular: str, plural: str) -> str:
    return singular if count == 1 else plural


def listed(items: Iterable[str], most: int = 6, total: int = 0) -> str:
    """`a, b and c`, or `a, b and 7 more`. `total` counts items that the caller did not pass too."""
    words = list(items)
    total = max(total, len(words))
    if total > most + 1 or total > len(words):
        words = [*words[:most], f"{total - len(words[:most]):,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def shortened(text: str, most: int) -> str:
    """One line of at most `most` characters. Both ends stay, as similar names often differ at the end."""
    line = " ".join(text.split())
    if len(line) <= most:
        return line
    tail = most // 3
    return f"{line[: most - tail - 1]}…{line[len(line) - tail :]}"


def suggestion(wanted: str, known: Sequence[str]) -> str:
    """A sentence that offers the nearest known name, or else lists some."""
    by_case = {name.lower(): name for name in known[:5000]}
    near = difflib.get_close_matches(wanted.lower(), by_case, n=1)
    if near:
        return f"Did you mean {by_case[near[0]]!r}?"
    return f"Choose from {listed((repr(shortened(name, 40)) for name in known[:13]), 12, len(known))}."


def shell_words(words: Iterable[str]) -> str:
    """Quoted for this system's shell, on one line. A line break in a name becomes the glob for any character."""
    words = [re.sub(r"[\r\n]", "?", word) for word in words]
    if sys.platform != "win32":
        return shlex.join(words)
    return " ".join(word if re.fullmatch(r"[\w./:-]+", word) else '"' + word.replace('"', '""') + '"' for word in words)
