"""Monte Carlo: the result when inputs, coefficients and residuals are all drawn at random."""

import math
from dataclasses import replace

import numpy as np

from xlreg.errors import InputError
from xlreg.report.block import Cell, Value
from xlreg.report.chart import Axis, Series, plot
from xlreg.report.style import TEXT, Style
from xlreg.stats import Floats
from xlreg.stats.monte_carlo import PERCENTILES, Outcomes, even_chances, histogram, summarise, t_draws
from xlreg.table.column import label_text
from xlreg.tools.forecast.desk import Desk, detailed, headers
from xlreg.words import figure, listing

USUAL_DRAWS = 10_000

_AT_ONCE = 20_000
_SHARE = Style(number_format="0.0%")
_ALL, _INPUTS = "All uncertainty", "Inputs alone"


def write_simulation(desk: Desk, draws: int, seed: int) -> dict[str, object]:
    block, distributions = desk.block, desk.decision.distributions
    results, outside = _draw(desk, draws, seed)
    if not distributions:
        del results[_INPUTS]
    outcomes = {kind: summarise(values, desk.decision.target) for kind, values in results.items()}
    block.heading("Simulation")
    desk.explain("Each draw has its own coefficients, residual, and value for any input that varies.")
    for name, distribution in distributions.items():
        numbers = ", ".join(f"{field} {label_text(value)}" for field, value in vars(distribution).items())
        block.line(f"{name} varies: {type(distribution).__name__.lower()} ({numbers})", style=TEXT)
    desk.say_not_live()
    columns = [_column(one, desk) for one in outcomes.values()]
    block.table(headers(None, *outcomes), ([label, *(column[label] for column in columns)] for label in columns[0]))
    block.line("Draws outside the data", Cell(outside, _SHARE))
    block.line("Seed", Cell(seed, Style(number_format="0")))
    middles, shares = histogram(results[_ALL])
    x = Axis(desk.network.result, (desk.result_style if desk.decision.is_date else detailed(middles, 3)).number_format)
    title, series = f"{desk.network.result} in {draws:,} draws", Series("Share of draws", "columns")
    block.blank()
    chart = plot(title, x, Axis(series.name, "0%"), middles, (series, shares), categories=True)
    block.charts(replace(chart, column_gap=10))
    desk.notes += _notes(desk, draws, outcomes[_ALL], outside)
    return {
        "seed": seed,
        "share_outside_the_data": outside,
        **{kind.lower().replace(" ", "_"): one for kind, one in outcomes.items()},
    }


def _draw(desk: Desk, draws: int, seed: int) -> tuple[dict[str, Floats], float]:
    """The results with and without the models' errors, and the share of draws that lie outside the data."""
    network, random = desk.network, np.random.default_rng(seed)
    if exact := [model.name for model in network.models if not model.fit.df_residual]:
        raise InputError(f"The model of {exact[0]} has too few rows to measure its error, so it cannot be simulated.")
    everything, alone, outside = [], [], 0
    for start in range(0, draws, _AT_ONCE):
        count = min(_AT_ONCE, draws - start)
        inputs = {name: one.quantile(even_chances(random, count)) for name, one in desk.decision.distributions.items()}
        cases = network.at(
            inputs, {model.name: t_draws(random, count, model.fit.df_residual) for model in network.models}
        )
        everything.append(cases.result)
        alone.append(np.broadcast_to(network.at(inputs).result, count))
        outside += int(cases.outside().sum())
    results = {_ALL: np.concatenate(everything), _INPUTS: np.concatenate(alone)}
    if any(2 * np.isfinite(values).sum() < draws for values in results.values()):
        raise InputError(
            f"{network.result} has no value in most draws, as when a log meets a negative number. Narrow --vary."
        )
    return results, outside / draws


def _column(outcomes: Outcomes, desk: Desk) -> dict[str, Value | Cell]:
    style = desk.result_style
    column: dict[str, Value | Cell] = {}
    if not math.isnan(desk.decision.target):
        column["Chance of the target or more"] = Cell(outcomes.chance_at_least_target, _SHARE | Style(bold=True))
        column["Chance of less"] = Cell(outcomes.chance_below_target, _SHARE)
    column["Mean of the draws"] = Cell(outcomes.mean, style)
    column["Standard deviation"] = Cell(outcomes.standard_deviation, Style() if desk.decision.is_date else style)
    for percentile in PERCENTILES:
        label = {1: "1st percentile", 50: "Median"}.get(percentile, f"{percentile}th percentile")
        column[label] = Cell(outcomes.percentiles[percentile], style)
    return column | {"Draws": Cell(outcomes.draws, Style(number_format="#,##0"))}


def _notes(desk: Desk, draws: int, outcomes: Outcomes, outside: float) -> list[str]:
    notes = []
    if outcomes.draws < draws:
        notes.append(
            f"In {draws - outcomes.draws:,} of {draws:,} draws the forecast has no value, as when a log meets a "
            "negative number. They were left out."
        )
    if outside >= 0.01 and desk.decision.distributions:
        notes.append(f"{figure(100 * outside, 3)}% of the draws lie outside the data, where the model is untested.")
    if few := [model.name for model in desk.network.models if model.fit.df_residual < 5]:
        notes.append(
            f"With so few rows for {listing(few)}, a few wild draws sway the mean and standard deviation. "
            "Go by the percentiles."
        )
    return notes
