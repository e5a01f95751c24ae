"""What-if tables: the forecast as one input moves and the others stay as the user has typed them."""

import math
from collections.abc import Mapping, Sequence

from xlreg.report.block import Cell, Formula, Span, Value
from xlreg.report.chart import GREY, ORANGE, Axis, Chart, Series
from xlreg.tools.forecast.answer import FIGURES, figures
from xlreg.tools.forecast.desk import RIGHT, Desk
from xlreg.tools.forecast.inputs import Input
from xlreg.tools.forecast.network import LIMITS
from xlreg.tools.forecast.workings import OUTSIDE, Case, formula, number_in

_INTERVALS = 10
_Value = float | Formula


def write_cases(desk: Desk) -> list[dict[str, object]]:
    """The cases that --at lists."""
    desk.block.heading("Cases")
    return _table(desk, desk.decision.cases, "Case")[1]


def write_sensitivity(desk: Desk) -> dict[str, object]:
    inputs = list(desk.network.inputs.values())
    levers = [one for one in inputs if not one.levels and not one.is_period]
    ends = {one.name: _ends(desk, one) for one in inputs if not one.levels}
    result: dict[str, object] = {}
    if not ends:
        return result
    desk.block.heading("Sensitivity")
    desk.explain("One input moves and the others stay. An input that is in no model's data moves by 10% each way.")
    charts = []
    if len(levers) > 1:
        table, result["swings"] = _swings(desk, {one.name: ends[one.name] for one in levers})
        series = [Series("At its low", "columns", ORANGE), Series("At its high", "columns")]
        change = Axis(f"Change in {desk.network.result}", desk.axis_format)
        charts.append(
            Chart("What each input can do", Axis("Input"), change, series, table.part(0, 0, table.height, 3), True)
        )
        desk.block.blank()
    swept = desk.network.inputs[desk.decision.solve or (levers[0].name if levers else next(iter(ends)))]
    low, high = ends[swept.name]
    table, result["sweep"] = _table(
        desk, [{swept.name: _between(low, high, step)} for step in range(_INTERVALS + 1)], "Sweep"
    )
    charts.append(_sweep_chart(desk, swept, table))
    desk.block.blank()
    desk.block.charts(*charts)
    return result


def write_categories(desk: Desk) -> dict[str, object]:
    """The forecast for each category. New data can make these tables longer."""
    result: dict[str, object] = {}
    for name, one in desk.network.inputs.items():
        if one.levels:
            desk.block.heading(f"By {name}")
            table, result[name] = _table(desk, [{name: code + 1} for code in range(len(one.levels))], name)
            if all(other.levels for other in desk.network.inputs.values()):
                series, y = [Series("Forecast", "columns")], _result_axis(desk)
                desk.block.blank()
                desk.block.charts(
                    Chart(f"{y.title} by {name}", Axis(name), y, series, table.part(0, 0, table.height, 2), True)
                )
    return result


def _ends(desk: Desk, one: Input) -> tuple[_Value, _Value]:
    now = desk.base[one.name]
    if one.is_period:
        return now.link, formula(f"{{0}}+{_INTERVALS}", now, result=now.value + _INTERVALS)
    if distribution := desk.decision.distributions.get(one.name) if math.isnan(one.low) else None:
        low, high = getattr(distribution, "low", None), getattr(distribution, "high", None)
        if low is not None and high is not None:
            return low, high
    if not math.isnan(one.low):
        return one.low, one.high
    tenth = abs(now.value) / 10
    return formula("{0}-ABS({0})/10", now, result=now.value - tenth), formula(
        "{0}+ABS({0})/10", now, result=now.value + tenth
    )


def _between(low: _Value, high: _Value, step: int) -> _Value:
    if step in (0, _INTERVALS):
        return high if step else low
    value = number_in(low) + (number_in(high) - number_in(low)) * step / _INTERVALS
    if isinstance(low, Formula) and isinstance(high, Formula):
        return Formula([*low.parts, "+(", *high.parts, "-(", *low.parts, f"))*{step}/{_INTERVALS}"], value)
    return value


def _swings(desk: Desk, ends: Mapping[str, tuple[_Value, _Value]]) -> tuple[Span, dict[str, object]]:
    result, now = desk.network.result, desk.base[desk.network.result]
    rows, found = [], dict[str, object]()
    for name, (low, high) in ends.items():
        cases = [
            desk.workings.case(f"{name} at its {end}", {name: value}) for end, value in (("low", low), ("high", high))
        ]
        changes = [formula("{0}-{1}", case[result], now, result=case[result].value - now.value) for case in cases]
        values = [Cell(case[name].link, desk.style(name)) for case in cases]
        rows.append((cases, [name, *(Cell(change, desk.result_style) for change in changes), *values]))
        found[name] = {"inputs": [case[name].value for case in cases], "changes": list(map(number_in, changes))}
    return desk.table(["Input", "Change at low", "Change at high", "Low", "High"], rows), found


def _table(desk: Desk, changes: Sequence[Mapping[str, _Value]], label: str) -> tuple[Span, list[dict[str, object]]]:
    """A row for each set of changes: the inputs that change, the forecast, and its intervals if they are exact."""
    model, inputs = desk.decision.model, [desk.network.inputs[name] for name in changes[0]]
    styles = [RIGHT | (one.style if one.is_period or one.levels else desk.style(one.name)) for one in inputs]
    rows, found = [], []
    for number, change in enumerate(changes, 1):
        case = desk.workings.case(f"{label} {number}", change)
        forecast = figures(case, model) if model else [case[desk.network.result].link]
        values: list[Value] = [one.shown(case[one.name].value) if one.levels else case[one.name].link for one in inputs]
        cells = [*map(Cell, values, styles), *(Cell(value, desk.result_style) for value in forecast)]
        rows.append(([case], cells))
        found.append(_record(case, inputs, forecast))
    return desk.table([*changes[0], "Forecast", *LIMITS * bool(model)], rows), found


def _record(case: Case, inputs: Sequence[Input], forecast: Sequence[Formula]) -> dict[str, object]:
    return {
        "inputs": {one.name: one.shown(case[one.name].value) for one in inputs},
        **dict(zip(FIGURES, map(number_in, forecast))),
        "outside_the_data": bool(case[OUTSIDE].value),
    }


def _sweep_chart(desk: Desk, swept: Input, table: Span) -> Chart:
    band = [Series(limit, "dashes", GREY) for limit in LIMITS[:2] if desk.decision.model]
    x, y = Axis(swept.name, swept.style.number_format or "General"), _result_axis(desk)
    data = table.part(0, 0, table.height, 2 + len(band))
    return Chart(f"{y.title} as {swept.name} changes", x, y, [Series("Forecast", "line"), *band], data)


def _result_axis(desk: Desk) -> Axis:
    return Axis(desk.network.result, desk.axis_format)
