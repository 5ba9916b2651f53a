"""The CLI's options as typed keywords."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias, TypedDict

PathLike: TypeAlias = str | os.PathLike[str]
OneOrMore: TypeAlias = str | Sequence[str]


class ReadingKeywords(TypedDict, total=False):
    sheet: str | int
    delimiter: str
    decimal: Literal[".", ","]
    encoding: str
    skip_rows: int
    header: bool
    names: OneOrMore
    na: str | float | Sequence[str | float]
    censored: Literal["half", "limit", "missing"]
    transpose: bool


class Keywords(ReadingKeywords, total=False):
    title: str
    notes: PathLike
    column: OneOrMore
    exclude: OneOrMore
    label: str
    group: str
    categorical: OneOrMore
    supplementary: OneOrMore
    where: OneOrMore
    drop_row: str | int | Sequence[str | int]
    normalise: Literal["total"]
    top_variance: int
    transform: OneOrMore | Mapping[str, str]
    scale: bool
    missing: Literal["auto", "drop", "impute"]
    components: int | str
    rotate: Literal["varimax"]
    metadata: PathLike
    no_rows: bool
    static: bool
    like: PathLike
    combine: bool
    cluster: str
    seed: int
