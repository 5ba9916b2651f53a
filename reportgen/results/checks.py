"""Results about how far the components can be trusted."""

from dataclasses import dataclass, replace

from reportgen.arrays import Floats
from reportgen.results.part import Aggregate, Part, Record

STEADY = 0.85  # the cosine between a component and its refits
HOLDS, SHIFTS = 0.95, 0.85  # the cosine between two subspaces


@dataclass(frozen=True)
class Stability(Aggregate):
    variables: list[str]  # those shown
    withheld: str | None  # why there are no intervals: "filled", "few rows" or "many variables"
    draws: int
    steadiness: Floats  # for each component, the cosine that 95% of resamples reach, or the worst left-out row gives
    eigenvalues: Floats  # components x (low, high): the interval, or the range as each row is left out
    loadings: Floats | None  # shown variables x components x (low, high)
    ties: list[list[int]]  # runs of neighbouring components that cannot be told apart, singles included

    def entries(self) -> Record:
        saved = {key: getattr(self, key) for key in ("draws", "variables", "loadings", "steadiness")}
        method, eigenvalues = ("leave-one-out", None) if self.withheld else ("bootstrap", self.eigenvalues)
        return {"stability": {"method": method, "eigenvalues": eigenvalues} | saved}


@dataclass(frozen=True)
class Check:
    kind: str  # outliers, redundant, ranks, transforms, complete rows or filled
    agreement: float  # the cosine of the widest angle between the two subspaces
    components: Floats  # for each component, its cosine with the refit's subspace
    share: float  # of the variance, in as many components of the refit

    @property
    def verdict(self) -> str:
        return "holds" if self.agreement >= HOLDS else "shifts" if self.agreement >= SHIFTS else "changes"


@dataclass(frozen=True)
class Sensitivity(Aggregate):
    components: int
    checks: list[Check]
    rows: int  # that the refits used
    variables: int

    def entries(self) -> Record:
        checks = [{"kind": each.kind, "agreement": each.agreement, "verdict": each.verdict} for each in self.checks]
        return {"stability": {"checks": checks}}


@dataclass(frozen=True)
class Artefact:
    kind: str  # "unit" (one column's scale), "row", "total" (a variable made of others) or "depth" (row totals)
    component: int
    size: float  # the share of the component, or the correlation with it
    variable: int = 0
    row: tuple[int, str] | None = None  # its number and label


@dataclass(frozen=True)
class Artefacts(Part):
    found: list[Artefact]

    def without_rows(self) -> "Artefacts":
        return Artefacts([replace(each, row=None) for each in self.found])


@dataclass(frozen=True)
class Adequacy(Aggregate):
    """KMO, Bartlett's test and variance inflation; or only the reason that they do not apply."""

    reason: str | None
    kmo: float | None = None
    kmo_by_variable: Floats | None = None
    bartlett: dict[str, float] | None = None  # chi_square, df and p_value
    vif: Floats | None = None

    def entries(self) -> Record:
        return {"diagnostics": vars(self)}
