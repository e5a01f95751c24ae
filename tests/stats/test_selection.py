"""Each method against the same search done the slow way, with statsmodels."""

from itertools import combinations

import numpy as np
import pytest
import statsmodels.api as sm

from xlreg.stats import subsets
from xlreg.stats.least_squares import least_squares
from xlreg.stats.selection import Search

GROUPS = [[0], [1], [2, 3], [4], [5], [6]]


def made_up(seed, rows=40):
    random = np.random.default_rng(seed)
    x = random.normal(size=(7, rows)) + random.normal(size=rows)
    return x.T @ [1, 0, 0.3, -0.3, 0.4, 0, 0.2] + random.normal(size=rows), x


def search_of(y, x, groups=None, constant=True, needs=()):
    fit = least_squares(y, list(x), [str(n) for n in range(len(x))], constant)
    return Search(fit, groups or [[n] for n in range(len(x))], needs)


def ols(y, x, members):
    return sm.OLS(y, np.column_stack([np.ones(len(y)), *(x[n] for one in members for n in GROUPS[one])])).fit()


def p_value(y, x, members, one):
    return ols(y, x, {*members, one}).compare_f_test(ols(y, x, set(members) - {one}))[1]


@pytest.mark.parametrize("seed", range(4))
def test_backward_drops_the_largest_p_each_time(seed):
    y, x = made_up(seed)
    first, *steps = search_of(y, x, GROUPS).backward(0.05).steps
    members = set(first.members)
    assert members == set(range(6))
    assert steps
    for step in steps:
        largest, worst = max((p_value(y, x, members, one), one) for one in members)
        members.remove(worst)
        assert (step.dropped, step.test.p_value) == (worst, pytest.approx(largest))
        assert largest > 0.05
        assert step.adjusted_r_square == pytest.approx(ols(y, x, members).rsquared_adj)
    assert all(p_value(y, x, members, one) <= 0.05 for one in members)


@pytest.mark.parametrize("seed", range(4))
def test_forward_adds_the_smallest_p_each_time(seed):
    y, x = made_up(seed)
    members = []
    for step in search_of(y, x, GROUPS).forward(0.05).steps[1:]:
        smallest, best = min((p_value(y, x, members, one), one) for one in range(6) if one not in members)
        members.append(best)
        assert (step.added, step.test.p_value) == ((best,), pytest.approx(smallest))
        assert smallest <= 0.05
        assert step.r_square == pytest.approx(ols(y, x, members).rsquared)
    assert all(p_value(y, x, members, one) > 0.05 for one in range(6) if one not in members)


def test_stepwise_drops_a_stand_in_once_the_real_predictors_are_in():
    a, b, blur, noise = np.random.default_rng(1).normal(size=(4, 100))
    search = search_of(a + b + noise / 10, [a + b + blur / 2, a, b])
    assert search.forward(0.05).chosen == (0, 1, 2)
    assert search.forward(0.05, reconsider=True).chosen == (1, 2)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("batch", [50, 2**17])
def test_best_subsets_finds_the_best_of_each_size_and_of_all(seed, batch, monkeypatch):
    monkeypatch.setattr(subsets, "_BATCH", batch)
    y, x = made_up(seed)
    fits = {members: ols(y, x, members) for size in range(7) for members in combinations(range(6), size)}
    scores = {"aic": lambda m: fits[m].aic, "bic": lambda m: fits[m].bic, "adjusted": lambda m: -fits[m].rsquared_adj}
    for criterion, score in scores.items():
        found = search_of(y, x, GROUPS).best(criterion)
        assert found.chosen == min(fits, key=score)
        assert [step.members for step in found.steps] == [min(combinations(range(6), n), key=score) for n in range(7)]


def test_best_subsets_of_twenty_predictors():
    random = np.random.default_rng(0)
    x = random.normal(size=(20, 2000))
    assert search_of(x[3] - x[11] + x[19] + random.normal(size=2000), x).best("bic").chosen == (3, 11, 19)


def test_without_an_intercept():
    y, x = made_up(0)
    tests = search_of(y + 5, x, constant=False).tests_inside(range(7))
    assert [test.p_value for test in tests.values()] == pytest.approx(sm.OLS(y + 5, x.T).fit().pvalues)


def test_p_values_match_the_solver_on_ill_conditioned_powers():
    years = np.arange(1990.0, 2025)
    y = np.sin(years / 9) + np.random.default_rng(0).normal(size=35) / 10
    fit = least_squares(y, [years, years**2, years**3], "abc")
    tests = Search(fit, [[0], [1], [2]]).tests_inside(range(3))
    assert [test.p_value for test in tests.values()] == pytest.approx(fit.p_values[1:], rel=1e-6)


def test_of_columns_that_repeat_each_other_the_leftmost_stays():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 30))
    search = search_of(a + b + noise / 5, [a, b, 1000 * a + 3, np.full(30, 0.1)])
    assert [(step.dropped, step.test.df) for step in search.backward(0.05).steps[1:]] == [(3, 0), (2, 0)]
    assert search.forward(0.05).chosen == search.best("bic").chosen == (0, 1)


def test_a_total_can_be_chosen_although_its_parts_come_first():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 30))
    assert search_of(a + b + noise / 5, [a, b, a + b]).best("bic").chosen == (2,)


def test_an_exact_fit_keeps_just_what_it_needs():
    x = np.random.default_rng(0).normal(size=(4, 12))
    search = search_of(0.1 + 0.7 * x[1] - 0.3 * x[3], x)
    assert search.backward(0.05).chosen == search.forward(0.05).chosen == search.best("aic").chosen == (1, 3)


def test_p_values_that_underflow_are_told_apart():
    a, blur, noise = np.random.default_rng(0).normal(size=(3, 5000))
    assert search_of(a + noise / 100, [a + blur / 10, a]).forward(0.05).steps[1].added == (1,)


def test_a_power_keeps_its_base_and_brings_it_along():
    x = np.linspace(-1, 1, 31)
    y = x**2 + np.random.default_rng(0).normal(size=31) / 10
    assert search_of(y, [x, x**2]).backward(0.05).chosen == (1,)
    search = search_of(y, [x, x**2], needs=[frozenset(), frozenset({0})])
    assert search.backward(0.05).chosen == search.forward(0.05, True).chosen == search.best("bic").chosen == (0, 1)
