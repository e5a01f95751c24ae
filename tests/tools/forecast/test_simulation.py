"""Monte Carlo, beside closed forms and a draw of every parameter."""

import numpy as np
import pytest
from scipy import stats

from tests.tools.forecast.data import PRICE, SALES, forecast, notes, ols, refusal, table


def test_the_textbook_rival():
    rows = [["Promotion", "Sales"], *([x, 25.12 + 0.762 * x + miss] for x in (80, 130) for miss in (-4, 4))]
    options = {"define": "Promotion=100*[Ours]/[Rival]", "at": "Ours=160", "vary": "Rival=uniform(130,140)"}
    alone = forecast(rows, x="Promotion", **options, target=115, seed=1)["simulation"]["inputs_alone"]
    assert alone.mean == pytest.approx(115.472, abs=5e-4)
    assert alone.chance_at_least_target == pytest.approx((16_000 * 0.762 / (115 - 25.12) - 130) / 10, abs=2e-4)


def test_with_fixed_inputs_the_draws_follow_the_prediction_interval():
    result = forecast(at="Price=30", confidence=90, target=150, seed=1)
    draws, fit = result["simulation"]["all_uncertainty"], ols(SALES, PRICE)
    limits = result["prediction_low"], result["prediction_high"]
    assert (draws.percentiles[5], draws.percentiles[95]) == pytest.approx(limits, rel=1e-3)
    error = fit.get_prediction([1, 30]).se_obs[0]
    assert draws.chance_at_least_target == pytest.approx(
        stats.t.sf(150, fit.df_resid, result["forecast"], error), abs=2e-4
    )


def test_it_agrees_with_drawing_variance_coefficients_and_residual_in_turn():
    random, count, fit = np.random.default_rng(0), 200_000, ols(SALES[:10], PRICE[:10])
    scale = np.sqrt(fit.df_resid / random.chisquare(fit.df_resid, count))
    a, b = fit.params[:, None] + scale * random.multivariate_normal([0, 0], fit.cov_params(), count).T
    theirs = a + b * random.normal(24, 3, count) + scale * random.normal(0, np.sqrt(fit.scale), count)
    ours = forecast(table()[:11], vary="Price=normal(24,3)", draws=100_000, seed=1)["simulation"]["all_uncertainty"]
    for percentile, value in ours.percentiles.items():
        assert np.mean(theirs < value) == pytest.approx(percentile / 100, abs=0.005)


def test_the_recorded_seed_repeats_the_draws():
    first = forecast(vary="Price=triangular(18,19,22)")["simulation"]
    again, other = (
        forecast(vary="Price=triangular(18,19,22)", seed=first["seed"] + step)["simulation"] for step in (0, 1)
    )
    assert first["inputs_alone"].percentiles == again["inputs_alone"].percentiles != other["inputs_alone"].percentiles


def test_draws_without_a_value_or_outside_the_data_are_counted():
    said = notes(x="LN([Price])", vary="Price=uniform(-1,9)", seed=1)
    assert "In 1,000 of 10,000 draws the forecast has no value" in said
    assert "100% of the draws lie outside the data" in said


def test_a_fit_without_residual_freedom_is_not_simulated():
    assert "too few rows to measure its error" in refusal(table()[:3], draws=100)
