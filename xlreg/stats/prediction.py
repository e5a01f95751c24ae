"""Predictions from a fit, in a form that spreadsheet formulas can repeat, and their errors when they feed forward."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from xlreg.stats import Floats
from xlreg.stats.least_squares import Regression


@dataclass(frozen=True, eq=False)
class CentredFit:
    """A fit measured from the middle of its data, so that plain doubles lose nothing to large offsets.

    Points are given as an array with a row for each point and a column for each x.
    """

    centres: Floats
    slopes: Floats
    fitted_at_centre: float
    weights: Floats
    """A row for each x: how a step along it moves a point in the coordinates that make the data orthonormal."""
    whitened_centre: Floats

    @staticmethod
    def of(fit: Regression) -> "CentredFit":
        centres = np.array([(x / len(x)).sum() for x in fit.x])
        weights = np.zeros((len(fit.terms), len(fit.kept)))
        weights[fit.kept] = fit.whitening.T
        centre, first = list(centres[:, None]), int(fit.constant)
        return CentredFit(
            centres,
            fit.coefficients[first:],
            float(fit.predict(centre)[0]),
            weights[first:],
            fit.whitened(centre)[:, 0],
        )

    def fitted(self, points: Floats) -> Floats:
        return np.asarray(self.fitted_at_centre + ((points - self.centres) * self.slopes).sum(axis=1))

    def whitened(self, points: Floats) -> Floats:
        return np.asarray((points - self.centres) @ self.weights + self.whitened_centre)

    def leverage(self, points: Floats) -> Floats:
        """The variance of each fitted value, in units of the error variance."""
        return np.asarray(np.square(self.whitened(points)).sum(axis=1))


def carried_variances(path: Callable[[Floats], Floats], whitened: Floats, nudge: float) -> tuple[Floats, Floats]:
    """For forecasts that build on each other: the variance due to the coefficients, and that due to the errors.

    `path` turns errors into forecasts, each with a row for a period and a column for a trial. `whitened` holds the
    periods' points. Both variances are to first order, in units of the error variance, and on the scale of each
    period's own error. For the first period they are the leverage and 1.
    """
    nudges = nudge * np.eye(len(whitened))
    response = path(nudges) - path(-nudges)
    response = np.tril(response / response.diagonal()[:, None], -1) + np.eye(len(whitened))
    # An error in the coefficients acts in each period like an error of that period.
    return np.square(response @ np.nan_to_num(whitened)).sum(axis=1), np.square(response).sum(axis=1)
