import dataclasses
import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import xlreg
from xlreg import InputError

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]


@pytest.mark.parametrize(
    ("x", "name"),
    [
        (X, "X Variable 1"),
        (range(1, 6), "X Variable 1"),
        ([[value] for value in X], "X Variable 1"),
        (list(map(Decimal, X)), "X Variable 1"),
        (np.array(X, np.float32)[:, None], "X Variable 1"),
        ({"Price": X}, "Price"),
        (pd.Series(X, name="Price", dtype="Int64"), "Price"),
        (pd.DataFrame({"Price": X}), "Price"),
    ],
)
def test_regress_takes_lists_arrays_and_frames(x, name):
    fit = xlreg.regress(Y, x)
    assert (fit.terms, fit.coefficients.tolist()) == (("Intercept", name), [2.2, 0.6])


@pytest.mark.parametrize(
    "y",
    [[*Y, None], np.array([*Y, np.nan]), pd.Series([*Y, pd.NA], dtype="Int64"), np.ma.masked_equal([*Y, 0], 0)],
)
def test_an_incomplete_row_is_left_out_with_a_warning(y):
    with pytest.warns(UserWarning, match="row 6"):
        assert xlreg.regress(y, [*X, 9]).coefficients.tolist() == [2.2, 0.6]


def test_text_becomes_categories_and_dates_become_days():
    with pytest.warns(UserWarning, match="2 categories"):
        fit = xlreg.regress([5, 7, 1, 3], pd.DataFrame({"Region": pd.Categorical(["EU", "EU", "NA", "NA"])}))
    assert fit.coefficient("Region: NA") == -4
    for days in [dt.date(2024, 1, day) for day in X], pd.date_range("2024-01-01", periods=5), pd.to_timedelta(X, "D"):
        assert xlreg.regress(Y, days).coefficients[1] == 0.6


@pytest.mark.parametrize(
    ("y", "x", "message"),
    [
        (Y, X[:4], "y has 5 values and x has 4"),
        (Y, [[1, 2], [3], [4], [5], [6]], "rows of equal length"),
        (Y, [1, 2, 3, 4, np.inf], "infinite in row 5"),
        (Y, [1, 2, "3O", 4, 5], 'holds "3O"'),
        (Y, 7, "must be a sequence"),
        (np.c_[X, Y], X, "y has 2 columns"),
        (pd.Series(Y), pd.Series(X)[::-1], "different indexes"),
        ([], [], "0 complete rows"),
    ],
)
def test_bad_input_is_explained(y, x, message):
    with pytest.raises(InputError, match=message):
        xlreg.regress(y, x)


def test_the_result_is_frozen_and_owns_its_data():
    y = np.array(Y, float)
    fit = xlreg.regress(y, X)
    y[:] = 0
    assert fit.residuals == pytest.approx([-0.8, 0.6, 1, -0.6, -0.2])
    with pytest.raises(dataclasses.FrozenInstanceError):
        fit.r_square = 1


def test_run_writes_nothing_unless_asked(homes):
    outcome = xlreg.run("regression", homes, y="Market Value", x=["Square Feet"])
    assert outcome.result["fit"].coefficient("Square Feet") == pytest.approx(38.126916)
    assert (outcome.output, list(homes.parent.iterdir())) == (None, [homes])


def test_an_unknown_option_is_refused(homes):
    with pytest.raises(InputError, match='no option "residual"'):
        xlreg.run("regression", homes, y="Market Value", x="Square Feet", residual=True)
