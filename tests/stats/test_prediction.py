import numpy as np
import pytest
import statsmodels.api as sm

from xlreg.stats.least_squares import least_squares
from xlreg.stats.prediction import CentredFit, carried_variances


@pytest.mark.parametrize(("constant", "offset"), [(True, 0), (True, 1e12), (False, 0)])
def test_a_centred_fit_agrees_with_statsmodels(constant, offset):
    random = np.random.default_rng(0)
    x, y, points = random.integers(0, 50, (20, 3)), random.normal(size=20), random.integers(-50, 99, (4, 3))
    centred = CentredFit.of(least_squares(y, list(x.T + float(offset)), "abc", constant))
    design = sm.add_constant if constant else np.asarray
    fit = sm.OLS(y, design(x)).fit()
    theirs = fit.get_prediction(design(points))
    assert centred.fitted(points + offset) == pytest.approx(theirs.predicted_mean)
    assert centred.leverage(points + offset) == pytest.approx(theirs.var_pred_mean / fit.scale)


def test_errors_add_up_in_a_random_walk_with_drift():
    of_line, of_errors = carried_variances(lambda errors: errors.cumsum(axis=0), np.full((4, 1), 0.5), nudge=1e-3)
    assert of_errors == pytest.approx([1, 2, 3, 4])
    assert of_line == pytest.approx([0.25, 1, 2.25, 4])
