"""The model's charts."""

from collections.abc import Mapping, Sequence

import numpy as np

from xlreg.report.chart import BLUE, GREEN, GREY, ORANGE, Axis, Chart, Scale, Series, plot
from xlreg.report.style import dates
from xlreg.stats import Floats, Integers
from xlreg.stats.assumptions import normal_scores
from xlreg.stats.least_squares import Regression, least_squares
from xlreg.stats.screening import spread
from xlreg.stats.selection import Step
from xlreg.table.design import Design, Term
from xlreg.tools.model.study import Study
from xlreg.words import figure

_BOX_COLORS = (
    BLUE,
    ORANGE,
    GREEN,
    "7B4EA3",
    "C0392B",
    "17A2B8",
    "8C564B",
    "D6609F",
    "9A9A16",
    "1F3864",
    "E0A800",
    "4D4D4D",
)
_MOST_FAR_OUT = 25


def overview(study: Study) -> list[Chart]:
    """Actual against predicted, and beside it the clearest view of the fit that the model allows."""
    design, fit, trial = study.final, study.fit, study.trial
    positions = np.flatnonzero(design.used | study.held)
    actual, held = design.y.values[positions], study.held[positions]
    predicted = np.empty(len(positions))
    predicted[~held], predicted[held] = fit.predicted, trial.predicted if trial else ()
    series = [(Series("Fitted rows"), np.where(held, np.nan, actual))]
    series += [(Series("Held-out rows", color=ORANGE), np.where(held, actual, np.nan))] if trial else []
    series += [(Series("Perfect prediction", "line", GREY), predicted)]
    known = ~np.isnan(predicted)
    axes = (_axis(design.y, f"{kind} {design.y.name}") for kind in ("Predicted", "Actual"))
    charts = [
        plot(
            "Actual against predicted",
            next(axes),
            next(axes),
            predicted[known],
            *((one, values[known]) for one, values in series),
        )
    ]
    if design.periods:
        series = [
            (Series("Actual", "line and points"), actual),
            (Series("Fitted", "line", ORANGE), np.where(held, np.nan, predicted)),
        ]
        series += (
            [(Series("Held out, predicted", "line and points", GREEN), np.where(held, predicted, np.nan))]
            if trial
            else []
        )
        axis, times = _clock(design, positions)
        charts.append(plot("Actual and predicted over time", axis, _axis(design.y), times, *series))
    elif len(fit.x) == 1 and fit.constant:
        charts.append(trend_line(design.y, design.terms[0], fit, 0))
    return charts


def residual_charts(study: Study) -> list[Chart]:
    fit, design = study.fit, study.design
    residuals, zero = (Series("Residual"), fit.residuals), (Series("Zero", "line", GREY), np.zeros(fit.observations))
    scores, axis = normal_scores(fit.observations), Axis("Residual", _format(fit.residuals))
    normal = Series("If normal", "line", GREY), fit.residuals.mean() + scores * spread(fit.residuals).standard_deviation
    fitted = fit.y - fit.residuals
    charts = [
        plot(
            "Residuals against fitted values", _axis(design.y, f"Fitted {design.y.name}"), axis, fitted, residuals, zero
        ),
        plot(
            "Normal Q-Q plot of the residuals",
            Axis("Normal score", "0.0"),
            axis,
            scores,
            (Series("Residual"), np.sort(fit.residuals)),
            normal,
        ),
    ]
    if design.periods:
        clock, times = _clock(design, study.positions)
        charts.append(
            plot(
                "Residuals over time", clock, axis, times, (Series("Residual", "line and points"), fit.residuals), zero
            )
        )
    return charts


def trend_line(y: Term, x: Term, among: Regression, column: int) -> Chart:
    """y against one of a fit's columns, with the line that Excel's trend line would draw."""
    values = among.x[column]
    line = among.subset([column]) if among.constant else least_squares(among.y, [values], [x.name])
    intercept, slope = line.coefficients
    written = (
        f"y = {figure(intercept, 5)} {'-' if slope < 0 else '+'} {figure(abs(slope), 5)} x,  R² = {line.r_square:.3f}"
    )
    series = (Series(y.name), among.y), (Series("Trend line", "line", ORANGE), line.predicted)
    return plot(f"{y.name} against {x.name}\n{written}", _axis(x), _axis(y), values, *series)


def over_time(design: Design, term: Term) -> Chart:
    axis, times = _clock(design, np.flatnonzero(design.used))
    series = Series(term.name, "line and points"), design.on_used_rows(term.values)
    return plot(f"{term.name} over time", axis, _axis(term), times, series)


def progress(steps: Sequence[Step], counted_as: str) -> Chart:
    numbers = [len(step.members) if counted_as == "Predictors" else number for number, step in enumerate(steps)]
    plain = Series("R²", "line and points", GREY), np.array([step.r_square for step in steps])
    adjusted = Series("Adjusted R²", "line and points"), np.array([step.adjusted_r_square for step in steps])
    return plot(
        "Share explained by each model",
        counted_as,
        Axis("R²", "0.000"),
        list(map(str, numbers)),
        plain,
        adjusted,
        categories=True,
    )


def box(term: Term, values: Floats) -> Chart:
    across, along, series = _boxes({term.name: values})
    # One box lies on its side, so the series give its height and not its values.
    heights = [(one, np.where(np.isnan(column), np.nan, across)) for one, column in series]
    return plot(term.name, _axis(term), Axis("", scale=Scale(0.4, 1.6, 0.6), hidden=True), along, *heights)


def boxes_by_category(y: Term, name: str, classes: Mapping[str, Floats]) -> Chart:
    largest = sorted(classes, key=lambda label: -len(classes[label]))[: len(_BOX_COLORS)]
    across, _, series = _boxes({label: values for label, values in classes.items() if label in largest})
    some = f"\n(the {len(largest)} largest of {len(classes)})" * (len(largest) < len(classes))
    axis = Axis(name, scale=Scale(0.4, len(largest) + 0.6, 1), hidden=True)
    return plot(f"{y.name} by {name}{some}", axis, _axis(y), across, *series)


def _boxes(classes: Mapping[str, Floats]) -> tuple[Floats, Floats, list[tuple[Series, Floats]]]:
    """Box plots side by side: where each point is across and along the values, and the series that draw them."""
    points = []  # of each: across, along, and the number of its series
    for number, values in enumerate(classes.values()):
        found = spread(values)
        inside = (values >= found.fences[0]) & (values <= found.fences[1])
        low, median, high = found.lower_quartile, found.median, found.upper_quartile
        # One stroke draws whiskers, box and median, going over some of its own path.
        sides = 0, 0, -1, -1, 1, -1, -1, 0, 0, 0, 1, 1, 0
        stops = (
            values[inside].min(),
            low,
            low,
            median,
            median,
            median,
            high,
            high,
            values[inside].max(),
            high,
            high,
            low,
            low,
        )
        points += [(number + 1 + side / 4, stop, number) for side, stop in zip(sides, stops)]
        far = np.unique(values[~inside])
        some = np.unique(np.linspace(0, len(far) - 1, min(len(far), _MOST_FAR_OUT)).astype(int))
        points += [(number + 1, value, len(classes)) for value in far[some]]
    across, along, owners = np.array(sorted(points, key=lambda point: point[2])).T
    series = [
        *(Series(label, "line", color) for label, color in zip(classes, _BOX_COLORS)),
        Series("Far out", color=GREY),
    ]
    return across, along, [(one, np.where(owners == n, along, np.nan)) for n, one in enumerate(series) if n in owners]


def _clock(design: Design, positions: Integers) -> tuple[Axis, Floats]:
    if not (time := design.time):
        return Axis("Period"), positions.astype(float) + 1
    code = dates(time.values).number_format if time.is_date else None
    if time.is_date and np.ptp(time.values) > 365:
        code = "yyyy-mm"
    return Axis(time.name, code), time.values[positions]


def _axis(term: Term, title: str = "") -> Axis:
    return Axis(title or term.name, dates(term.values).number_format if term.is_date else _format(term.values))


def _format(values: Floats) -> str | None:
    """Thousands get their commas. Other numbers show as few decimals as the axis needs."""
    known = values[np.isfinite(values)]
    return "#,##0" if 1000 <= np.abs(known).max() < 1e13 and np.ptp(known) > 20 else None
