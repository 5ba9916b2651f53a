"""From the values as read to the values analysed: normalise, choose columns, transform."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.arrays import Floats, Ints, Mask
from reportgen.errors import ReportgenError
from reportgen.model.preprocessing.transforms import Transform
from reportgen.numerics import ratio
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
    def applied(self) -> dict[str, Transform]:
        """The transforms of the variables that are kept."""
        return {name: self.transforms[name] for name in self.variables if name in self.transforms}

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
        return (
            len(self.applied) == len(self.keep) > _FEW_VARIABLES and len({x.kind for x in self.applied.values()}) == 1
        )

    @property
    def changes_values(self) -> bool:
        return self.total is not None or bool(self.applied)

    def keeping(self, variables: Ints) -> "Recipe":
        return replace(self, keep=self.keep[variables])

    def row_factors(self, values: Floats) -> Floats:
        return np.ones(len(values)) if self.total is None else ratio(self.total.target, self.total.totals(values))

    def attempt(self, values: Floats) -> tuple[Floats, Ints]:
        """The values to analyse, with gaps for those that a step cannot take; and each row's such input, or -1."""
        refused = np.full(len(values), -1)
        if self.total is not None and (negative := values < 0).any():
            refused = np.where(negative.any(axis=1), negative.argmax(axis=1), -1)
            values = np.where(negative, np.nan, values)
        in_order = np.array_equal(self.keep, np.arange(values.shape[1]))
        result = values if in_order else values[:, self.keep]
        if self.total is not None:
            result = result * self.row_factors(values)[:, None]
        elif self.applied:
            result = result.copy(order="K")
        for transform, columns in self._columns_by_transform.items():
            cells = result[:, columns]
            if (outside := transform.outside(cells)).any():
                refused = np.where(outside.any(axis=1), self.keep[columns][outside.argmax(axis=1)], refused)
                cells[outside] = np.nan
            result[:, columns] = transform.apply(cells)
        return result, refused

    def apply(self, values: Floats, numbers: Ints) -> Floats:
        """`numbers` are the rows' own, to name them if they cannot be transformed."""
        result, refused = self.attempt(values)
        if (refused < 0).all():
            return result
        if self.total is not None and (negative := np.asarray((values < 0).any(axis=1))).any():
            raise ReportgenError(f"--normalise total is for counts, but {_rows(numbers, negative)} negative values.")
        column = int(refused[refused >= 0].min())
        transform = self.transforms[self.inputs[column]]
        raise ReportgenError(
            f"{transform.kind} needs values {_DOMAINS[transform.kind]}, but in {self.inputs[column]!r} "
            f"{_rows(numbers, transform.outside(values[:, column]))} a value that is not.\n"
            "Use yeojohnson, which takes any value, or log1p for counts with zeros."
        )

    def in_own_units(self, variable: int, value: float, row_factor: float) -> float:
        transform = self.transforms.get(self.variables[variable])
        return (transform.invert(value) if transform else value) / row_factor


def _rows(numbers: Ints, which: Mask) -> str:
    count = int(which.sum())
    rows = listed(map(str, numbers[which][:7]), total=count)
    return f"{agree(count, 'row', 'rows')} {rows} {agree(count, 'has', 'have')}"
