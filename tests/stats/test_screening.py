from dataclasses import astuple

import numpy as np
import pytest
import statsmodels.api as sm

from xlreg.stats.screening import correlations, spread


def test_spread_has_excels_inclusive_quartiles():
    found = spread(np.array([1.0, 2, 4, 7, 8, 9, 10, 12]))
    assert astuple(found) == pytest.approx((6.625, 3.925648263, 1, 3.5, 7.5, 9.25, 12))
    assert found.fences == (-5.125, 17.875)


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_a_correlation_has_the_p_value_of_its_slope(scale):
    x, y = np.random.default_rng(0).normal(size=(2, 25))
    found, other = correlations([x * scale, y + 1e6]), sm.OLS(y, sm.add_constant(x)).fit()
    assert found.r[0, 1] == pytest.approx(np.sign(other.params[1]) * other.rsquared**0.5)
    assert found.p_values[0, 1] == pytest.approx(other.pvalues[1])


def test_a_constant_column_correlates_with_nothing():
    assert np.isnan(correlations([np.full(7, 0.1), np.arange(7.0)]).r[0]).all()
