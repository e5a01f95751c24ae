"""How far predictions fall from actual values."""

from dataclasses import dataclass

import numpy as np

from xlreg.stats import Floats
from xlreg.stats.screening import standardised


@dataclass(frozen=True)
class Misses:
    """A miss is actual less predicted."""

    rows: int
    root_mean_square: float = np.nan
    mean_absolute: float = np.nan
    mean_absolute_share: float = np.nan
    """Of the actual value, so NaN unless all of those are positive."""
    mean: float = np.nan


def misses(actual: Floats, errors: Floats) -> Misses:
    """Over the rows that have a prediction."""
    known = ~np.isnan(errors)
    actual, errors = actual[known], errors[known]
    if not len(errors):
        return Misses(0)
    [length], sizes = standardised([errors], centre=False)[1], np.abs(errors)
    share = float((sizes / actual).mean()) if actual.min() > 0 else np.nan
    return Misses(len(errors), float(length) / len(errors) ** 0.5, float(sizes.mean()), share, float(errors.mean()))
