"""The options of a report, shared by the CLI, the Python API and the record."""

import codecs
import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from reportgen.errors import OptionError
from reportgen.wording import suggestion

RULES = ("parallel", "kaiser", "elbow", "broken-stick", "floor")
TRANSFORMS = ("log", "log1p", "sqrt", "boxcox", "yeojohnson")
CHOICES = {
    "normalise": ("total",),
    "missing": ("auto", "drop", "impute"),
    "rotate": ("varimax",),
    "decimal": (".", ","),
    "censored": ("half", "limit", "missing"),
}
READING = ("sheet", "delimiter", "decimal", "encoding", "skip_rows", "header", "names", "na", "censored", "transpose")
# These belong to one run or one reader, so `--like` does not carry them over.
_PER_REPORT = ("title", "notes", "static", "combine", "cluster")
_REPEATABLE = ("column", "exclude", "categorical", "supplementary", "where", "drop_row", "transform", "names", "na")
_DELIMITER_WORDS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
WITHHELD = "(withheld)"


@dataclass(frozen=True)
class Options:
    title: str | None = None
    notes: str | None = None
    column: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    label: str | None = None
    group: str | None = None
    categorical: tuple[str, ...] = ()
    supplementary: tuple[str, ...] = ()
    where: tuple[str, ...] = ()
    drop_row: tuple[str, ...] = ()
    normalise: str | None = None
    top_variance: int | None = None
    transform: tuple[str, ...] = ()
    scale: bool = True
    missing: str = "auto"
    components: str = "parallel"
    rotate: str | None = None
    sheet: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    skip_rows: int | None = None
    header: bool | None = None
    names: tuple[str, ...] = ()
    na: tuple[str, ...] = ()
    censored: str = "half"
    transpose: bool = False
    metadata: str | None = None
    no_rows: bool = False
    static: bool = False
    combine: bool = False
    cluster: str | None = None
    seed: int = 0

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Options":
        """Options from keywords as people write them: one name or several, numbers or text, paths."""
        known = [field.name for field in fields(cls)]
        for name in given.keys() - known:
            raise OptionError(f"There is no option {name!r}. {suggestion(name, known)}")
        return cls(**{name: _tidied(name, value) for name, value in given.items() if value is not None})

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if getattr(self, name) not in (None, *allowed):
                raise OptionError(f"--{name} cannot be {getattr(self, name)!r}. Use one of: {' '.join(allowed)}")
        for name, least in (("top_variance", 2), ("skip_rows", 0), ("seed", 0)):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and least <= value < 2**63):
                raise OptionError(f"{_flag(name)} takes a whole number of {least} or more, not {value!r}.")
        if not (self.components in RULES or self.component_count or self.component_share):
            raise OptionError(
                f"--components cannot be {self.components!r}. "
                f"Give a count such as 3, a share such as 90%, or one of: {', '.join(RULES)}."
            )
        for request in self.transform:
            if request != "auto" and ("=" not in request or request.rpartition("=")[2] not in TRANSFORMS):
                raise OptionError(
                    f"--transform cannot be {request!r}. Write auto, or NAME=KIND with one of: {', '.join(TRANSFORMS)}."
                )
        if self.delimiter is not None and not re.fullmatch(r"[\t !#-/:-@\[-`{-~]", self.delimiter):
            raise OptionError(f"--delimiter takes one punctuation mark, tab or space, not {self.delimiter!r}.")
        if self.encoding is not None:
            try:
                codecs.getincrementaldecoder(self.encoding)
                "".encode(self.encoding)
            except LookupError:
                raise OptionError(f"--encoding {self.encoding!r} is unknown. Try utf-8 or latin-1.") from None

    @property
    def component_count(self) -> int | None:
        return int(self.components) if self.components.isdecimal() else None

    @property
    def component_share(self) -> float | None:
        match = re.fullmatch(r"(\d+(?:\.\d+)?)%", self.components)
        return float(match[1]) / 100 if match and float(match[1]) <= 100 else None

    def for_record(self) -> dict[str, Any]:
        """The options with no folder or address, and under `--no-rows` nothing that picks out a row."""
        public: dict[str, Any] = asdict(self) | {"cluster": None}
        public |= {name: Path(public[name]).name for name in ("notes", "metadata") if public[name]}
        if self.no_rows:
            public |= {name: [WITHHELD] * len(public[name]) for name in ("where", "drop_row")}
        return public

    def command(self, files: list[str]) -> str:
        """A shell command that repeats the analysis."""
        words = ["reportgen", *(f"./{name}" if name.startswith("-") and name != "-" else name for name in files)]
        public = self.for_record()
        for field in fields(self):
            name, value = field.name, public[field.name]
            if value == field.default or value == [] or name in ("title", "notes"):
                continue
            if isinstance(value, bool):
                words.append(_flag(name if value else f"no_{name}"))
            elif name == "names":
                words += ["--names", ",".join(value)]
            else:
                for each in value if name in _REPEATABLE else [value]:
                    words += [_flag(name), "tab" if each == "\t" else str(each)]
        return shlex.join(words)


def analysis_options(recorded: Mapping[str, Any], data: Sequence[Path] = ()) -> dict[str, Any]:
    """Those of a saved report's options that decide its numbers. Its metadata file is sought beside `data`."""
    options = {name: value for name, value in recorded.items() if name not in _PER_REPORT}
    if options["metadata"] and data:
        options["metadata"] = data[0].parent / Path(options["metadata"]).name
    return options


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _tidied(name: str, value: Any) -> Any:
    if name == "transform" and isinstance(value, Mapping):
        return tuple(f"{column}={kind}" for column, kind in value.items())
    if name == "names" and isinstance(value, str):
        return tuple(part.strip() for part in value.split(","))
    if name in _REPEATABLE:
        return (str(value),) if isinstance(value, str | int | float) else tuple(map(str, value))
    if name in ("notes", "metadata"):
        return os.fspath(value)
    if name == "delimiter":
        return _DELIMITER_WORDS.get(value, value)
    return str(value) if name in ("components", "sheet", "label", "group", "title") else value
