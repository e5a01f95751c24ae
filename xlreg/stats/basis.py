"""Gram-Schmidt on cross products, left to right: the solver behind every regression, and its rank rule."""

from dataclasses import dataclass, field
from decimal import Decimal
from operator import mul

import numpy as np

from xlreg.stats.exact import Decimals, root

ROUNDING = Decimal("1e-14")
"""What storing the inputs to 15 digits can leave over, as a share of the size of the terms involved."""

_NOISE = Decimal("1e-40")  # far below any double's last digit, and far above the error of the wide arithmetic


@dataclass(frozen=True)
class Projection:
    """One column regressed on the columns of a basis."""

    coefficients: list[Decimal]
    leftover: Decimal
    """The residual sum of squares."""
    explained: list[Decimal]
    """The sum of squares that each column of the basis adds to those before it."""
    shares: list[Decimal]
    """The size of each column's part in the fit, as a share of all the terms."""
    is_exact: bool
    """Whether rounding the inputs could explain what is left. This does not depend on any column's units."""


@dataclass
class Basis:
    """Orthogonal directions that span the columns kept so far. Use it in the WIDE decimal context."""

    products: Decimals
    columns: list[int] = field(default_factory=list)
    _directions: list[list[Decimal]] = field(default_factory=list)  # direction i, as weights on columns 0 to i
    _uses: list[list[Decimal]] = field(default_factory=list)  # the same triangle, read column by column
    _lengths: list[Decimal] = field(default_factory=list)  # squared
    _norms: list[Decimal] = field(default_factory=list)

    def project(self, column: int) -> Projection:
        with_kept, own = self.products[column, self.columns].tolist(), self.products[column, column]
        along = [_dot(direction, with_kept) for direction in self._directions]
        steps = [distance / length for distance, length in zip(along, self._lengths)]
        coefficients = [_dot(uses, steps[first:]) for first, uses in enumerate(self._uses)]
        explained = list(map(mul, along, steps))
        leftover = own - sum(explained)
        sizes = [abs(coefficient) * norm for coefficient, norm in zip(coefficients, self._norms)]
        size = root(own) + sum(sizes)
        shares = [part / size if size else part for part in sizes]
        return Projection(
            [coefficient if share > _NOISE else Decimal(0) for coefficient, share in zip(coefficients, shares)],
            leftover,
            [part if part > (_NOISE * size) ** 2 else Decimal(0) for part in explained],
            shares,
            is_exact=leftover <= (ROUNDING * size) ** 2,
        )

    def add(self, column: int, projection: Projection) -> None:
        direction = [*(-coefficient for coefficient in projection.coefficients), Decimal(1)]
        self.columns.append(column)
        self._directions.append(direction)
        self._uses.append([])
        for uses, weight in zip(self._uses, direction):
            uses.append(weight)
        self._lengths.append(projection.leftover)
        self._norms.append(root(self.products[column, column]))

    def inverse_diagonal(self) -> list[Decimal]:
        """The diagonal of the inverse of the kept columns' cross products."""
        reciprocals = [1 / length for length in self._lengths]
        return [_dot(list(map(mul, uses, uses)), reciprocals[first:]) for first, uses in enumerate(self._uses)]

    def orthonormal(self) -> Decimals:
        """A row for each direction: the weights on the kept columns that give it unit length."""
        weights = np.full((len(self.columns), len(self.columns)), Decimal(0))
        for row, (direction, length) in enumerate(zip(self._directions, self._lengths)):
            weights[row, : row + 1] = np.array(direction) / root(length)
        return weights


def _dot(left: list[Decimal], right: list[Decimal]) -> Decimal:
    return sum(map(mul, left, right), Decimal(0))
