"""A first look at the columns of a model: where each lies, and how they go together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xlreg.stats import Floats
from xlreg.stats.distributions import r_two_tail


@dataclass(frozen=True)
class Spread:
    """Quartiles are Excel's QUARTILE.INC."""

    mean: float
    standard_deviation: float
    minimum: float
    lower_quartile: float
    median: float
    upper_quartile: float
    maximum: float

    @property
    def fences(self) -> tuple[float, float]:
        """A box plot shows values beyond these one by one."""
        reach = 1.5 * (self.upper_quartile - self.lower_quartile)
        return self.lower_quartile - reach, self.upper_quartile + reach


@dataclass(frozen=True, eq=False)
class Correlations:
    r: Floats
    """NaN for a column that does not vary."""
    p_values: Floats


def spread(values: Floats) -> Spread:
    [length] = standardised([values])[1]
    deviation = float(length) / (len(values) - 1) ** 0.5 if len(values) > 1 else np.nan
    return Spread(float(values.mean()), deviation, *np.percentile(values, [0, 25, 50, 75, 100]).tolist())


def correlations(columns: Sequence[Floats]) -> Correlations:
    units = standardised(columns)[0]
    r = np.clip(units @ units.T, -1, 1)
    return Correlations(r, r_two_tail(r, len(columns[0])))


def standardised(columns: Sequence[Floats], centre: bool = True) -> tuple[Floats, Floats]:
    """The columns at length 1, a column to a row, and the lengths that they had. One of length 0 becomes NaN."""
    units = np.array(columns)
    if centre:
        units -= units[:, :1].copy()  # exact where it matters, and leaves a constant column at 0
        units -= units.mean(axis=1, keepdims=True)
    sizes = np.maximum(units.max(axis=1), -units.min(axis=1))
    units /= np.where(sizes, sizes, np.nan)[:, None]
    lengths = np.sqrt(np.vecdot(units, units))
    units /= lengths[:, None]
    return units, np.where(sizes, lengths * sizes, 0)
