import math
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

from xlreg.stats.exact import cross_products
from xlreg.stats.least_squares import least_squares

seeds = st.integers(0, 2**32 - 1)


def fitted(y, x, constant=True):
    columns = [np.array(column, float) for column in x]
    return least_squares(np.array(y, float), columns, list("abcdefghijkl"[: len(x)]), constant)


def ordinary(seed, rows=30):
    random = np.random.default_rng(seed)
    x = random.normal(size=(3, rows))
    return random.normal(size=rows) + x.sum(axis=0), x


def rational(y, columns):
    """Coefficients, residuals and the inverse's diagonal, by Gauss-Jordan elimination on fractions."""
    x, y = (np.frompyfunc(Fraction, 1, 1)(np.array(values)) for values in (columns, y))
    table = np.column_stack([x @ x.T, np.eye(len(x), dtype=int).astype(object), x @ y])
    for pivot in range(len(x)):
        row = table[pivot] / table[pivot, pivot]
        table -= np.outer(table[:, pivot], row)
        table[pivot] = row
    return table[:, -1], y - table[:, -1] @ x, table[:, len(x) :].diagonal()


@given(seeds, st.integers(1, 8), st.sampled_from([0, 3, 9]), st.booleans())
def test_polynomials_match_rational_arithmetic_to_the_last_bit(seed, degree, offset, constant):
    random = np.random.default_rng(seed)
    base = offset + random.uniform(0, 6, 20)
    x = [base**power for power in range(1, degree + 1)]
    y = random.normal(size=20) * 10.0 ** random.integers(-8, 8)
    fit = fitted(y, x, constant)
    coefficients, residuals, diagonal = rational(y, [np.ones(20)] * constant + x)
    squares = residuals @ residuals
    assert fit.coefficients.tolist() == list(map(float, coefficients))
    assert fit.ss_residual == float(squares)
    errors = [math.sqrt(squares / fit.df_residual * entry) for entry in diagonal]
    np.testing.assert_allclose(fit.standard_errors, errors, rtol=3e-16)
    np.testing.assert_allclose(fit.residuals, residuals.astype(float), atol=1e-12 * fit.standard_error, rtol=0)


@pytest.mark.parametrize("constant", [True, False])
def test_agrees_with_statsmodels(constant):
    y, x = ordinary(1, rows=20_000)
    ours, theirs = fitted(y + 0.01, x, constant), sm.OLS(y + 0.01, sm.add_constant(x.T) if constant else x.T).fit()
    pairs = [
        *zip([ours.coefficients, ours.standard_errors, ours.t_stats], [theirs.params, theirs.bse, theirs.tvalues]),
        *zip([ours.r_square, ours.adjusted_r_square, ours.f], [theirs.rsquared, theirs.rsquared_adj, theirs.fvalue]),
        (ours.p_values, theirs.pvalues),
        (np.transpose(ours.intervals(90)), theirs.conf_int(0.1)),
        (ours.predicted, theirs.fittedvalues),
        (ours.leverage(list(x)), theirs.get_influence().hat_matrix_diag),
    ]
    for own, other in pairs:
        np.testing.assert_allclose(own, other, rtol=1e-8)


@given(seeds)
def test_shuffling_rows_changes_no_bit(seed):
    y, x = ordinary(seed)
    order = np.random.default_rng(seed).permutation(len(y))
    assert repr(fitted(y[order], x[:, order])) == repr(fitted(y, x))
    assert fitted(y[order], x[:, order]).coefficients.tolist() == fitted(y, x).coefficients.tolist()


@given(seeds, st.lists(st.integers(-300, 300), min_size=3, max_size=3))
def test_units_change_only_the_coefficients(seed, powers):
    y, x = ordinary(seed)
    units = 2.0 ** np.array(powers)
    before, after = fitted(y, x), fitted(y, x * units[:, None])
    assert (after.coefficients[1:] * units).tolist() == before.coefficients[1:].tolist()
    assert (after.t_stats.tolist(), after.r_square) == (before.t_stats.tolist(), before.r_square)


@given(seeds, st.integers(0, 10**12))
def test_shifting_x_changes_only_the_intercept(seed, shift):
    y, x = ordinary(seed)
    x = np.round(x * 100)
    before, after = fitted(y, x), fitted(y, x + shift)
    assert after.coefficients[1:].tolist() == before.coefficients[1:].tolist()
    assert (after.f, after.standard_error) == (before.f, before.standard_error)


def test_cross_products_are_exact_over_many_blocks():
    values = np.random.default_rng(0).integers(-(2**52), 2**52, 600_000)
    whole = values.astype(object)
    assert abs(Fraction(cross_products([values.astype(float)])[0, 0]) / (whole @ whole) - 1) < Fraction(1, 10**70)


@pytest.mark.parametrize(
    ("third", "repeats"),
    [
        (lambda a, b: a + b, ("a", "b")),
        (lambda a, b: np.array([float(f"{value / 3:.15g}") for value in b]), ("b",)),
        (lambda a, b: 1e9 - a, ("Intercept", "a")),
        (lambda a, b: np.full(len(a), 0.1), ("Intercept",)),
        (lambda a, b: np.zeros(len(a)), ()),
    ],
)
def test_of_columns_that_repeat_each_other_the_leftmost_are_kept(third, repeats):
    y, (a, b, _) = ordinary(2)
    fit, plain = fitted(y, [a, b, third(a, b)]), fitted(y, [a, b])
    assert list(fit.redundant) == [3]
    assert fit.redundant[3][: len(repeats)] == repeats
    assert (fit.coefficients.tolist(), fit.df_regression, fit.f) == ([*plain.coefficients, 0], 2, plain.f)


def test_a_small_difference_on_a_large_offset_is_kept():
    y, x = ordinary(3)
    assert not fitted(y, 1e9 + x / 1000).redundant


def test_an_exact_fit_has_no_tests():
    x = np.arange(1, 8) / 10
    fit = fitted(0.3 * x + 0.7, [x])
    assert (fit.exact_fit, fit.r_square, fit.standard_errors.tolist()) == (True, 1, [0, 0])
    assert np.isnan([*fit.t_stats, *fit.p_values, fit.f, fit.significance_f]).all()


def test_without_degrees_of_freedom_errors_are_undefined():
    fit = fitted([1, 4], [[0, 1], [5, 2]])
    assert (fit.coefficients.tolist(), fit.df_residual) == ([1, 3, 0], 0)
    assert np.isnan([*fit.standard_errors, fit.adjusted_r_square]).all()


def test_a_slope_of_zero_is_exactly_zero():
    fit = fitted([0.1, 0.7, 0.1], [[-1, 0, 1]])
    assert (fit.coefficients[1], fit.r_square, fit.p_values[1]) == (0, 0, 1)


def test_a_subset_is_the_fit_on_those_columns():
    y, x = ordinary(4)
    assert fitted(y, x).subset([2, 0]).standard_errors.tolist() == fitted(y, x[[2, 0]]).standard_errors.tolist()
