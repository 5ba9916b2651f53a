"""Every decision about a file. It is inferred once, saved in the record, and applied to later files."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

ACTIVE, SUPPLEMENTARY, GROUP, LABEL, UNUSED = "active", "supplementary", "group", "label", "unused"
# A column's type. These are read as text:
TEXT, KEY, DATE, MIXED = "text", "a padded code", "a date", "in mixed units"
# These are read as numbers, though only the first is a measurement:
NUMBER, CODES, IDENTIFIER, INDEX, COUNTER = "number", "codes", "an identifier", "a row index", "a row counter"
YEAR, CLOCK, DATE_PART, TOOL = "a year", "a date or a clock", "part of a date", "a survey tool's own"
TALLY = "a counting tool's own"
TEXT_TYPES = (TEXT, KEY, DATE, MIXED)


@dataclass(frozen=True)
class Skipped:
    kind: str  # title, units, subheader, heading, header (repeated), note or totals
    line: int | None  # unknown at the end of a long file


@dataclass(frozen=True)
class Pivot:
    names: str
    values: str
    keys: list[str]  # the columns that tell the rows apart
    carried: list[str]  # those that follow from the keys
    left_out: list[str]
    slips: dict[str, str]  # rare spellings in those columns, and what each was read as
    lines: int
    before: dict[str, str]  # the long table's types


@dataclass(frozen=True)
class Reading:
    """How a file was saved. A later file's is detected afresh, and this one settles any doubt."""

    format: str
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header: bool | None = None
    padded: bool = False  # cells had spaces around them, or lines an empty one at an end
    sheet: str | None = None
    other_sheets: list[str] = field(default_factory=list)
    member: str | None = None  # of a zip
    tables: int = 0  # that were found, if they were looked for
    table: int = 1
    filled_down: int = 0  # merged cells
    hidden: tuple[int, int] = (0, 0)  # rows and columns
    skipped: list[Skipped] = field(default_factory=list)
    units: list[str] | None = None  # the words in the skipped lines of units
    blank_lines: int = 0
    renamed: list[tuple[str, str]] = field(default_factory=list)
    missing_codes: list[str] = field(default_factory=list)
    transposed: bool = False
    not_samples: list[str] = field(default_factory=list)  # the columns that turning left out
    pivot: Pivot | None = None

    def count(self, kind: str) -> int:
        return sum(each.kind == kind for each in self.skipped)


@dataclass(frozen=True)
class Grouping:
    name: str
    levels: list[str]
    slips: dict[str, str]  # other spellings, and the level that each was read as
    named: bool = False  # by the user

    def positions(self) -> dict[str, int]:
        place = {level: position for position, level in enumerate(self.levels)}
        spellings = {f"{level}.0": level for level in self.levels if level.isdecimal()} | self.slips
        return {slip: place[level] for slip, level in spellings.items() if level in place} | place


@dataclass(frozen=True)
class Schema:
    """The dicts go by column name, in file order. None stands for what an early record did not hold."""

    reading: Reading
    types: dict[str, str | None]
    roles: dict[str, str]
    reasons: dict[str, str]
    missing_codes: dict[str, list[float]]
    spellings: dict[str, dict[str, Any]] | None  # a column's own `decimal` mark, `suffixes` and answers as `words`
    labels: list[str]  # the columns that name the rows together
    groupings: list[Grouping]  # the first one colours the charts
    totals: list[int] | None  # the rows that only sum up others

    def numbers(self, role: str) -> list[str]:
        grouped = {grouping.name for grouping in self.groupings}
        chosen = (name for name, its_role in self.roles.items() if its_role == role and name not in grouped)
        return [name for name in chosen if self.types[name] == NUMBER]

    def setting_aside(self, reasons: dict[str, str]) -> "Schema":
        return replace(self, roles=self.roles | dict.fromkeys(reasons, UNUSED), reasons=self.reasons | reasons)

    def regrouped(self, groupings: list[Grouping]) -> "Schema":
        """With the same groupings in another order."""
        if groupings[:1] == self.groupings[:1]:
            return self
        old, new = self.groupings[0].name, groupings[0].name
        moves = {
            old: (GROUP, SUPPLEMENTARY, "another grouping"),
            new: (SUPPLEMENTARY, GROUP, "separates the rows most"),
        }
        moved = {name: each for name, each in moves.items() if self.roles[name] == each[0]}
        roles, reasons = ({name: each[part] for name, each in moved.items()} for part in (1, 2))
        return replace(self, groupings=groupings, roles=self.roles | roles, reasons=self.reasons | reasons)

    def without_rows(self) -> "Schema":
        reading, spellings = self.reading, self.spellings
        if reading.transposed:
            # The file's own column names are the rows' labels.
            reading, spellings = replace(reading, not_samples=[], renamed=[]), None
        reading = replace(reading, pivot=reading.pivot and replace(reading.pivot, slips={}))
        groupings = [replace(each, levels=[], slips={}) for each in self.groupings]
        return replace(self, reading=reading, spellings=spellings, groupings=groupings)

    def entries(self) -> dict[str, Any]:
        """The record's `reading` and `schema`. Roles and reasons stand in its `columns`."""
        return {
            "reading": asdict(self.reading) | {"numeric_codes": self.missing_codes},
            "schema": {
                "types": list(self.types.values()),
                "spellings": self.spellings,
                "labels": self.labels,
                "groupings": list(map(asdict, self.groupings)),
                "totals": self.totals,
            },
        }

    @classmethod
    def of_record(cls, record: dict[str, Any]) -> "Schema":
        saved, columns = record["schema"], {column["name"]: column for column in record["columns"]}
        reading = {key: value for key, value in record["reading"].items() if key in Reading.__annotations__}
        reading["skipped"] = [Skipped(**each) for each in reading["skipped"]]
        reading["pivot"] = Pivot(**reading["pivot"]) if reading.get("pivot") else None
        return cls(
            reading=Reading(**reading),
            types=dict(zip(columns, saved["types"], strict=True)),
            roles={name: column["role"] for name, column in columns.items()},
            reasons={name: column["reason"] for name, column in columns.items()},
            missing_codes=record["reading"]["numeric_codes"],
            spellings=saved["spellings"],
            labels=saved["labels"],
            groupings=[Grouping(**each) for each in saved["groupings"]],
            totals=saved["totals"],
        )


@dataclass(frozen=True)
class Found:
    """Cells or rows of one kind."""

    count: int
    examples: list[tuple[int, str]]  # a row, and its text

    def merge(self, later: "Found", offset: int, most: int | None) -> "Found":
        examples = self.examples + [(row + offset, text) for row, text in later.examples]
        return Found(self.count + later.count, examples[:most])
