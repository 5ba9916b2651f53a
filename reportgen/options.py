"""The options of a report. Each is declared once; its flag, keyword, help and place in the record follow from that."""

import codecs
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, TypeVar

from reportgen.errors import OptionError
from reportgen.wording import shell_words, suggestion

T = TypeVar("T")

RULES = ("auto", "parallel", "kaiser", "elbow", "broken-stick", "floor")
TRANSFORMS = ("log", "log1p", "sqrt", "boxcox", "yeojohnson")
WITHHELD = "(withheld)"
# What an option is about. Those of the REPORT belong to one run or one reader, so `--like` does not carry them over.
REPORT, ROWS, ANALYSIS, READING = "report", "rows", "analysis", "reading"
_DELIMITER_WORDS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class Declaration:
    default: Any
    scope: str
    takes: str | tuple[str, ...]  # a name for the value, or the choices; "" for a switch
    help: str
    short: str = ""
    least: int | None = None  # for a whole number
    private: bool = False  # its values pick out rows


def _option(default: T, *facts: Any, **more: Any) -> T:
    return field(default=default, metadata={"declared": Declaration(default, *facts, **more)})


@dataclass(frozen=True)
class Options:
    title: str | None = _option(None, REPORT, "TEXT", "The heading.")
    notes: str | None = _option(None, REPORT, "FILE", "Your own Markdown, shown under the heading.")
    column: tuple[str, ...] = _option((), ANALYSIS, "NAME", "Analyse just these columns; a name or a glob.", "-c")
    exclude: tuple[str, ...] = _option((), ANALYSIS, "NAME", "Leave these columns out; a name or a glob.", "-x")
    label: tuple[str, ...] = _option((), ANALYSIS, "NAME", "A column that names the rows.")
    group: str | None = _option(None, ANALYSIS, "NAME", "The column that colours the rows.")
    categorical: tuple[str, ...] = _option((), ANALYSIS, "NAME", "These numbers are codes, such as batch 1, 2, 3.")
    supplementary: tuple[str, ...] = _option((), ANALYSIS, "NAME", "Show against the components without shaping them.")
    where: tuple[str, ...] = _option(
        (), ROWS, "'COLUMN OP VALUE'", "Keep matching rows. OP is =, !=, <, <=, > or >=.", private=True
    )
    drop_row: tuple[str, ...] = _option(
        (), ROWS, "NUMBER|LABEL", "Leave rows out; a label may be a glob.", private=True
    )
    keep_row: tuple[str, ...] = _option((), ROWS, "NUMBER|LABEL", "Keep just these rows.", private=True)
    metadata: str | None = _option(None, ROWS, "FILE", "A table of facts about the rows, joined on the label.")
    normalise: str | None = _option(None, ANALYSIS, ("total",), "Scale each row to one total, before transforms.")
    transform: tuple[str, ...] = _option((), ANALYSIS, "NAME=KIND|auto", f"KIND is one of {', '.join(TRANSFORMS)}.")
    top_variance: int | None = _option(
        None, ANALYSIS, "N", "Keep the N most variable columns, after transforms.", "", 2
    )
    scale: bool = _option(True, ANALYSIS, "", "Correlation PCA (the default) or covariance PCA.")
    missing: str = _option("auto", ANALYSIS, ("auto", "drop", "impute"), "How to treat gaps. The default is auto.")
    components: str = _option(RULES[0], ANALYSIS, "K|RULE", f"A count, a share such as 90%, or {', '.join(RULES)}.")
    rotate: str | None = _option(None, ANALYSIS, ("varimax",), "Also show the kept components rotated.")
    seed: int = _option(0, ANALYSIS, "N", "The seed of every random draw. The default is 0.", least=0)
    sheet: str | None = _option(None, READING, "NAME|NUMBER", "The workbook's sheet.")
    table: int | None = _option(None, READING, "N", "Which of several tables. The default is the largest.", least=1)
    delimiter: str | None = _option(None, READING, "MARK", "The character between cells, or tab or space.")
    decimal: str | None = _option(None, READING, (".", ","), "The decimal mark.")
    encoding: str | None = _option(None, READING, "NAME", "The text encoding.")
    skip_rows: int | None = _option(None, READING, "N", "Lines to skip at the top.", least=0)
    header: bool | None = _option(None, READING, "", "Whether the first row holds the names.")
    names: tuple[str, ...] | None = _option(None, READING, "A,B", "Names for all the columns.")
    na: tuple[str, ...] = _option((), READING, "TEXT", "Read this as missing, and guess no numeric codes.")
    censored: str = _option("half", READING, ("half", "limit", "missing"), "How to read <0.5. The default is half.")
    transpose: bool = _option(False, READING, "", "Samples are in columns.")
    pivot: str | None = _option(None, READING, "NAME", "In a long table, the column that names the variables.")
    values: str | None = _option(None, READING, "NAME", "In a long table, the column that holds their values.")
    no_rows: bool = _option(False, ANALYSIS, "", "Aggregates only: no row's values, label or scores.")
    static: bool = _option(False, REPORT, "", "No scripts at all.")
    combine: bool = _option(False, REPORT, "", "The files are parts of one table.")
    cluster: str | None = _option(None, REPORT, "ADDRESS", "Run the passes on this Dask scheduler.")

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Options":
        """Options from keywords as people write them: one name or several, numbers or text, paths."""
        for name in given.keys() - DECLARED:
            raise OptionError(f"There is no option {name!r}. {suggestion(name, list(DECLARED))}")
        return cls(**{name: _tidied(name, value) for name, value in given.items() if value is not None})

    def __post_init__(self) -> None:
        for name, declared in DECLARED.items():
            value, least = getattr(self, name), declared.least
            if isinstance(declared.takes, tuple) and value not in (None, *declared.takes):
                raise OptionError(f"{flag(name)} cannot be {value!r}. Use one of: {' '.join(declared.takes)}")
            if least is not None and value is not None and not (isinstance(value, int) and least <= value < 2**63):
                raise OptionError(f"{flag(name)} takes a whole number of {least} or more, not {value!r}.")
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
        if self.transpose and (self.pivot or self.values):
            raise OptionError("A table is either long or has its samples in columns. Use --pivot or --transpose.")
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

    def without_rows(self) -> "Options":
        # Turned, a table's column names are its rows' labels.
        private = [name for name, each in DECLARED.items() if each.private or (name == "names" and self.transpose)]
        withheld: dict[str, Any] = {name: (WITHHELD,) * len(getattr(self, name) or ()) for name in private}
        return replace(self, **withheld)

    def for_record(self) -> dict[str, Any]:
        """With no folder or address."""
        public: dict[str, Any] = asdict(self) | {"cluster": None, "names": self.names or ()}
        public["label"] = self.label if len(self.label) > 1 else next(iter(self.label), None)
        return public | {name: Path(value).name for name, value in public.items() if value and _is_file(name)}

    def changed(self) -> dict[str, Any]:
        """Those that are not at their default, as the record has them."""
        return {
            name: value for name, value in self.for_record().items() if value not in ((), None, DECLARED[name].default)
        }

    def command(self, files: list[str]) -> str:
        """A shell command that repeats the analysis."""
        words = ["reportgen", *(f"./{name}" if name.startswith("-") and name != "-" else name for name in files)]
        for name, value in replace(self, title=None, notes=None).changed().items():
            if isinstance(value, bool):
                words.append(flag(name if value else f"no_{name}"))
            elif name == "names":
                words += ["--names", ",".join(value)]
            else:
                for each in value if isinstance(value, tuple) else [value]:
                    words += [flag(name), "tab" if each == "\t" else str(each)]
        return shell_words(words)


DECLARED: dict[str, Declaration] = {each.name: each.metadata["declared"] for each in fields(Options)}


def in_scope(*scopes: str) -> list[str]:
    return [name for name, declared in DECLARED.items() if declared.scope in scopes]


def analysis_options(recorded: Mapping[str, Any], data: Sequence[Path] = ()) -> dict[str, Any]:
    """Those of a saved report's options that decide its numbers. Its metadata file is sought beside `data`."""
    options = {name: recorded[name] for name in in_scope(ROWS, ANALYSIS, READING) if name in recorded}
    if options.get("metadata") and data:
        options["metadata"] = data[0].parent / Path(options["metadata"]).name
    return options


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _is_file(name: str) -> bool:
    return DECLARED[name].takes == "FILE"


def _tidied(name: str, value: Any) -> Any:
    declared = DECLARED[name]
    if name == "transform" and isinstance(value, Mapping):
        return tuple(f"{column}={kind}" for column, kind in value.items())
    if name == "names" and isinstance(value, str):
        return tuple(part.strip() for part in value.split(","))
    if declared.default == () or name == "names":
        return (str(value),) if isinstance(value, str | int | float) else tuple(map(str, value))
    if name == "delimiter":
        return _DELIMITER_WORDS.get(value, value)
    if _is_file(name):
        return os.fspath(value)
    return str(value) if declared.takes and declared.least is None else value
