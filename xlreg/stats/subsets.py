"""How well each subset of the predictors fits, quickly enough to try millions of them.

The full fit's orthonormal basis turns every column into a short vector, whatever the number of rows. Adding a column
to a model then removes one direction from the others, which loses fewer digits than sweeping cross products would.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice

import numpy as np

from xlreg.stats import Floats, Integers
from xlreg.stats.distributions import f_upper_tail
from xlreg.stats.least_squares import Regression

Groups = Sequence[Sequence[int]]
"""For each predictor, the positions of its x columns."""

_NOTHING = 1e-20  # the squared length below which what is left of a unit vector is only rounding
_BATCH = 2**17  # numbers at a time: they stay in the processor's cache


@dataclass(frozen=True)
class PartialTest:
    """The F test of what some predictors add to a model."""

    df: int
    """0 if they only repeat what the model has."""
    f: float
    p_value: float


@dataclass(frozen=True, eq=False)
class Subset:
    """A model of some of the predictors."""

    members: frozenset[int]
    df_residual: int
    _groups: Mapping[int, Sequence[int]]  # for each predictor that can be added, its rows of `_vectors`
    _vectors: Floats  # what the model leaves of each x column, and of y
    _total: float

    @staticmethod
    def empty(full: Regression, groups: Groups) -> "Subset":
        """The model without predictors, from which those of `full` can be added."""
        basis = full.whitened(full.x)[full.constant :] if full.kept else np.empty((0, full.observations))
        vectors = np.zeros((len(full.x) + 1, len(basis) + 1))
        for vector, column in zip(vectors, [*full.x, full.y]):
            unit, size = _normalised(column, full.constant)
            vector[:-1] = basis @ unit
        if full.df_residual:
            vectors[-1, -1] = full.standard_error / size * np.sqrt(full.df_residual)
        return Subset(frozenset(), full.df_total, dict(enumerate(groups)), vectors, float(vectors[-1] @ vectors[-1]))

    @property
    def unexplained(self) -> float:
        """1 - R²."""
        return float(_squared_length(self._vectors[-1])) / self._total

    def plus(self, predictors: Iterable[int]) -> "Subset":
        vectors, df, new = self._vectors, self.df_residual, sorted(set(predictors) - self.members)
        for column in (column for predictor in new for column in self._groups[predictor]):
            vectors, counts = _remove(vectors[column], vectors)
            df -= int(counts)
        return replace(self, members=self.members.union(new), df_residual=df, _vectors=vectors)

    def each_left_out(self, predictors: Sequence[int]) -> Iterator["Subset"]:
        """This model plus all the predictors but one, for each in turn. Halving lets them share most of the work."""
        if len(predictors) > 1:
            first, second = predictors[: len(predictors) // 2], predictors[len(predictors) // 2 :]
            yield from self.plus(second)._open_to(first).each_left_out(first)
            yield from self.plus(first)._open_to(second).each_left_out(second)
        elif predictors:
            yield self

    def tested_against(self, smaller: "Subset") -> PartialTest:
        df, gain = smaller.df_residual - self.df_residual, max(0.0, smaller.unexplained - self.unexplained)
        if df < 1 or self.df_residual < 1 or not (gain or self.unexplained):
            return PartialTest(max(df, 0), np.nan, np.nan)
        f = gain / df / (self.unexplained / self.df_residual) if self.unexplained else np.inf
        return PartialTest(df, f, f_upper_tail(f, df, self.df_residual))

    def every_extension(self) -> Iterator[tuple[Integers, Integers, Floats]]:
        """All subsets, in batches: their members as bits, their residual degrees of freedom, and 1 - R²."""

        def branch(
            waiting: Sequence[int], vectors: Floats, bits: Integers, df: Integers
        ) -> Iterator[tuple[Integers, Integers, Floats]]:
            if not waiting:
                yield bits, df, _squared_length(vectors[0]) / self._total
                return
            predictor, *later = waiting
            taken, df_taken = vectors, df
            for _ in self._groups[predictor]:
                taken, counts = _remove(taken[0], taken[1:])
                df_taken = df_taken - counts
            halves = (vectors[-len(taken) :], bits, df), (taken, bits | 1 << predictor, df_taken)
            for half in halves if taken.size > _BATCH else [[np.concatenate(pair, -1) for pair in zip(*halves)]]:
                yield from branch(later, *half)

        # The last predictors are worked on most often, so the widest go first.
        order = sorted(self._groups, key=lambda predictor: -len(self._groups[predictor]))
        return branch(order, self._open_to(order)._vectors[:, :, None], np.array([0]), np.array([self.df_residual]))

    def _open_to(self, predictors: Sequence[int]) -> "Subset":
        """The same model, carrying the vectors of only these predictors, in this order."""
        rows, places = [row for predictor in predictors for row in self._groups[predictor]], count()
        groups = {predictor: list(islice(places, len(self._groups[predictor]))) for predictor in predictors}
        return replace(self, _groups=groups, _vectors=self._vectors[[*rows, -1]])


def _normalised(column: Floats, centre: bool) -> tuple[Floats, float]:
    """The column at length 1 or less, and its divisor. A spread that is slight beside the values stays slight."""
    power = np.ldexp(1.0, np.frexp(np.abs(column).max())[1] - 1)
    scaled = column / power
    centred = scaled - scaled.mean() * centre
    length = float(max(np.linalg.norm(centred), np.linalg.norm(scaled) / 1000)) or 1.0
    return centred / length, length * float(power)


def _squared_length(vector: Floats) -> Floats:
    squared = np.einsum("k...,k...->...", vector, vector)
    return np.where(squared > _NOTHING, squared, 0.0)


def _remove(direction: Floats, vectors: Floats) -> tuple[Floats, Integers]:
    """The vectors without their part along a direction, and 1 if it is a direction at all. A last axis is a batch."""
    squared = _squared_length(direction)
    along = np.einsum("vk...,k...->v...", vectors, direction) / np.where(squared, squared, np.inf)
    return vectors - along[:, None] * direction, (squared > 0).astype(np.intp)
