"""Results about the variables."""

from dataclasses import dataclass, replace

import numpy as np

from reportgen.arrays import Floats, Ints, nested
from reportgen.model.preprocessing.transforms import Transform
from reportgen.numerics import Spread, histogram
from reportgen.results.part import FEWEST_SHOWN, Aggregate, Part, Record
from reportgen.schema import UNUSED, Schema

_PRIVATE_REACH = 2.5  # deviations, which hold 99% of a normal variable


@dataclass(frozen=True)
class Summaries(Part):
    """The numeric columns as read."""

    schema: Schema
    names: list[str]
    count: Ints
    moments: Floats  # columns x (mean, deviation)
    listed: Ints  # the shown variables, then some supplementary ones
    order: Floats | None  # listed x (minimum, three quartiles, maximum)

    def entries(self) -> Record:
        figures = dict(zip(self.names, zip(self.count.tolist(), self.moments[:, 0].tolist(), strict=True), strict=True))
        columns = []
        for name, role in self.schema.roles.items():
            count, mean = figures[name] if role != UNUSED and name in figures else (None, None)
            facts = {"name": name, "role": role, "reason": self.schema.reasons[name]}
            columns.append(facts | {"count": count, "mean": mean if mean == mean else None})
        return {"columns": columns}

    def without_rows(self) -> "Summaries":
        moments = np.where(self.count[:, None] < FEWEST_SHOWN, np.nan, self.moments)
        return replace(self, schema=self.schema.without_rows(), moments=moments, order=None)


@dataclass(frozen=True)
class Histograms(Aggregate):
    """Of the shown variables."""

    low: Floats  # with `high`, the range that is binned
    high: Floats
    counts: Ints  # groups x variables x bins; the first and last bin hold what is out of range
    skewness: Floats


@dataclass(frozen=True)
class Distributions(Part):
    """Rows with no group come after the groups, if there are any."""

    histograms: Histograms
    boxes: Floats  # groups x (whisker, three quartiles, whisker) x variables
    values: Floats  # the sample
    spread: Spread  # of all rows

    def without_rows(self) -> Histograms:
        """Of all groups together, between round ends that owe nothing to any one row."""
        spread = self.spread
        step, reach = 10 ** np.floor(np.log10(spread.deviation)), _PRIVATE_REACH * spread.deviation
        low, high = np.floor((spread.mean - reach) / step) * step, np.ceil((spread.mean + reach) / step) * step
        low = np.where(spread.low >= 0, np.maximum(low, 0), low)
        counts = histogram(self.values, low, high, int(np.clip(0.7 * np.sqrt(len(self.values)), 4, 30)))[None]
        return Histograms(low, high, counts * (counts >= FEWEST_SHOWN), self.histograms.skewness)


@dataclass(frozen=True)
class Correlations(Aggregate):
    variables: list[str]  # those shown
    pearson: Floats
    spearman: Floats
    pairs: Ints  # the rows behind each value
    ranked_rows: int
    order: list[int]  # related variables together
    slope: Floats  # at [x, y], of the least-squares line of y on x
    intercept: Floats

    @property
    def strongest(self) -> tuple[int, int]:
        size = np.triu(np.nan_to_num(np.abs(self.pearson)) + 1, 1)
        return divmod(int(size.argmax()), len(size))

    def entries(self) -> Record:
        return {"correlation": {key: getattr(self, key) for key in ("variables", "pearson", "spearman", "pairs")}}


@dataclass(frozen=True)
class PairLines(Part):
    """Each shown variable as it is, and if it is positive also under a log and Box-Cox. Matrices are [x, y]."""

    forms: list[tuple[int, Transform | None]]
    r: Floats
    slope: Floats
    intercept: Floats


@dataclass(frozen=True)
class Redundant:
    drop: int
    sources: list[int]
    slopes: list[float]
    intercept: float
    r2: float


@dataclass(frozen=True)
class Redundancy(Aggregate):
    variables: list[str]
    found: list[Redundant]
    searched: int  # variables
    strong_pairs: int
    doubtful_pairs: int  # as strong, but within reach of chance or owed to one row
    sought_identities: bool
    spared: dict[int, str]  # those that stay, each with the component or supplementary variable whose signal it holds
    withheld: str | None = None  # why nothing was sought: "spectrum" or "many alike"

    def entries(self) -> Record:
        found = [
            {"drop": self.variables[each.drop], "from": [self.variables[source] for source in each.sources]}
            | {"slopes": each.slopes, "intercept": each.intercept, "r2": each.r2}
            for each in self.found
        ]
        return {"redundancy": found}


@dataclass(frozen=True)
class Evidence:
    partner: str
    partner_transform: Transform | None
    before: float
    after: float


@dataclass(frozen=True)
class Suggestion:
    transform: Transform
    skew: float
    evidence: list[Evidence]  # best first; none when the suggestion covers a whole wide table


@dataclass(frozen=True)
class Suggestions(Aggregate):
    found: dict[str, Suggestion]

    def entries(self) -> Record:
        return {"transforms": {"suggested": {name: each.transform.entry() for name, each in self.found.items()}}}


@dataclass(frozen=True)
class Supplementary(Aggregate):
    names: list[str]
    correlations: Floats  # with the components
    rows: Floats  # behind each variable's

    def entries(self) -> Record:
        pairs = zip(self.names, nested(self.correlations), strict=True)
        return {"supplementary": [{"column": name, "correlations": row} for name, row in pairs]}


@dataclass(frozen=True)
class Rotation(Aggregate):
    loadings: Floats
    communalities: Floats
    variances: Floats

    def entries(self) -> Record:
        return {"rotation": {"loadings": self.loadings}}
