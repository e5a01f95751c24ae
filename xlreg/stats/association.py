"""Correlation and covariance of every pair of variables, each over the rows where both have a value."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xlreg.stats import Floats, Integers
from xlreg.stats.distributions import t_two_tail
from xlreg.stats.summary import centred, sum_of_squares

_CANCELLED = 1e-3  # a sum of squares that shrinks to this share on centring has lost three digits
_PERFECT = 1 - 4 * np.finfo(float).eps


@dataclass(frozen=True, eq=False)
class Association:
    """Square matrices, with a row and a column for each variable."""

    counts: Integers
    products: Floats
    """Sums of products about the pair's own means."""
    correlations: Floats

    def covariances(self, sample: bool = False) -> Floats:
        """Divided by n, or by n - 1 for a sample."""
        return self.products / np.where(self.counts > sample, self.counts - sample, np.nan)

    def p_values(self) -> Floats:
        """Two-tail, against a true correlation of 0."""
        df, r = np.where(self.counts > 2, self.counts - 2, np.nan), self.correlations
        with np.errstate(divide="ignore"):  # a perfect correlation has an infinite t, and a p of 0
            return t_two_tail(r * np.sqrt(df / ((1 - r) * (1 + r))), df)


def associate(columns: Sequence[Floats]) -> Association:
    """The columns are equally long, with NaN where a value is missing. Each has at least one value."""
    present = ~np.isnan(columns)
    deviations = np.zeros(present.shape)
    for row, column, known in zip(deviations, columns, present):
        row[known] = _deviations(column[known])
    products = deviations @ deviations.T
    if present.all():
        counts = np.full(products.shape, present.shape[1])
        squares = np.broadcast_to(products.diagonal()[:, None], products.shape)
    else:
        # Entry (i, j) is a sum for variable i over the rows that it shares with variable j.
        weights = present.astype(float)
        counts = (weights @ weights.T).astype(np.intp)
        sums, uncentred = deviations @ weights.T, np.square(deviations) @ weights.T
        means = sums / np.maximum(counts, 1)
        products, squares = products - means * sums.T, uncentred - means * sums
        products[counts < 2] = squares[counts < 2] = 0
        doubtful = (squares < _CANCELLED * uncentred) & (counts > 1)
        for i, j in np.argwhere(np.tril(doubtful | doubtful.T)).tolist():
            x, y = (_deviations(columns[one][present[i] & present[j]]) for one in (i, j))
            squares[i, j], squares[j, i] = x @ x, y @ y
            products[i, j] = products[j, i] = x @ y
    lengths = np.sqrt(np.where(squares > 0, squares, np.nan))
    r = products / (lengths * lengths.T)
    return Association(counts, products, np.where(np.abs(r) > _PERFECT, np.sign(r), r))


def _deviations(values: Floats) -> Floats:
    deviations = centred(values)
    return deviations if sum_of_squares(deviations, np.abs(values).max()) else np.zeros(len(values))
