"""From the values as read to the values analysed: normalise, choose columns, transform."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.arrays import Floats, Ints, Mask
from reportgen.errors import ReportgenError
from reportgen.model.preprocessing.transforms import Transform
from reportgen.numerics.moments import ratio
from reportgen.wording import agree, listed

_FEW_VARIABLES = 20
_DOMAINS = {"log": "above 0", "boxcox": "above 0", "log1p": "above −1", "sqrt": "of 0 or more"}


@dataclass(frozen=True)
class RowTotal:
    """Scales each row to one total, over all inputs."""

    target: float
    shares: Floats  # of a typical row's total, by input

    @classmethod
    def median_of(cls, values: Floats, means: Floats) -> "RowTotal":
        shares = ratio(means, float(means.sum()), 0)
        return cls(float(np.median(np.nan_to_num(cls(1, shares).totals(values)))), shares)

    def totals(self, values: Floats) -> Floats:
        """A gap counts for its usual share, or else a row would be inflated for what it lacks."""
        gaps = np.isnan(values)
        return ratio(np.nansum(values, axis=1), ~gaps @ self.shares) if gaps.any() else values.sum(axis=1)


@dataclass(frozen=True)
class Recipe:
    inputs: list[str]
    keep: Ints  # positions among the inputs
    total: RowTotal | None
    transforms: dict[str, Transform]

    @cached_property
    def variables(self) -> list[str]:
        return [self.inputs[position] for position in self.keep.tolist()]

    @cached_property
    def _columns_by_transform(self) -> dict[Transform, list[int]]:
        columns: dict[Transform, list[int]] = {}
        for position, name in enumerate(self.variables if self.transforms else []):
            if name in self.transforms:
                columns.setdefault(self.transforms[name], []).append(position)
        return columns

    @cached_property
    def all_alike(self) -> bool:
        """Whether many variables all get the same kind of transform, so that no name needs to show it."""
        kinds = {self.transforms[name].kind if name in self.transforms else None for name in self.variables}
        return len(self.keep) > _FEW_VARIABLES and len(kinds) == 1

    @property
    def changes_values(self) -> bool:
        return self.total is not None or bool(self._columns_by_transform)

    def keeping(self, variables: Ints) -> "Recipe":
        return replace(self, keep=self.keep[variables])

    def row_factors(self, values: Floats) -> Floats:
        return np.ones(len(values)) if self.total is None else ratio(self.total.target, self.total.totals(values))

    def apply(self, values: Floats, numbers: Ints) -> Floats:
        """`numbers` are the rows' own, to name them if they cannot be transformed."""
        result = values if len(self.keep) == values.shape[1] else values[:, self.keep]
        if self.total is not None:
            if (bad := np.asarray((values < 0).any(axis=1))).any():
                raise ReportgenError(f"--normalise total is for counts, but {_rows(numbers, bad)} negative values.")
            result = result * self.row_factors(values)[:, None]
        elif self._columns_by_transform:
            result = result.copy(order="K")
        for transform, columns in self._columns_by_transform.items():
            outside = transform.outside(result[:, columns])
            if outside.any():
                first = int(outside.any(axis=0).argmax())
                raise domain_error(self.variables[columns[first]], transform.kind, numbers, outside[:, first])
            result[:, columns] = transform.apply(result[:, columns])
        return result

    def in_own_units(self, variable: int, value: float, row_factor: float) -> float:
        transform = self.transforms.get(self.variables[variable])
        return (transform.invert(value) if transform else value) / row_factor


def domain_error(name: str, kind: str, numbers: Ints, outside: Mask) -> ReportgenError:
    return ReportgenError(
        f"{kind} needs values {_DOMAINS[kind]}, but in {name!r} {_rows(numbers, outside)} a value that is not.\n"
        "Use yeojohnson, which takes any value, or log1p for counts with zeros."
    )


def _rows(numbers: Ints, which: Mask) -> str:
    count = int(which.sum())
    rows = listed(map(str, numbers[which][:7]), total=count)
    return f"{agree(count, 'row', 'rows')} {rows} {agree(count, 'has', 'have')}"
