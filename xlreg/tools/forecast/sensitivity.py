"""What-if tables: the forecast as some inputs move and the others stay as the user has typed them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from xlreg.report.block import Cell, Span, Value
from xlreg.report.chart import GREY, ORANGE, Axis, Chart, Series
from xlreg.tools.forecast.answer import named, with_limits
from xlreg.tools.forecast.desk import RIGHT, Desk
from xlreg.tools.forecast.formulas import Number, formula, number_in
from xlreg.tools.forecast.inputs import Input
from xlreg.tools.forecast.network import LIMITS
from xlreg.tools.forecast.workings import OUTSIDE

_STEPS = 10
_PERCENTS = (20, 10, 5, 2, 1, 0.5)


@dataclass(frozen=True)
class _Table:
    rows: Span
    result: list[dict[str, object]]


def write_cases(desk: Desk) -> list[dict[str, object]]:
    """The cases that --at lists."""
    desk.block.heading("Cases")
    return _table(desk, desk.decision.cases, "Case").result


def write_sensitivity(desk: Desk) -> dict[str, object]:
    numbers = [one for one in desk.network.inputs.values() if not one.levels]
    levers = [one for one in numbers if not one.is_period]
    if not numbers:
        return {}
    desk.block.heading("Sensitivity")
    desk.explain("One input moves, and the others stay as they are in the yellow cells.")
    result: dict[str, object] = {"swings": _write_swings(desk, levers)} if len(levers) > 1 else {}
    swept = desk.network.inputs[desk.decision.solve] if desk.decision.solve else (levers or numbers)[0]
    desk.block.blank()
    table = _table(desk, [{swept.name: value} for value in _sweep(desk, swept)], "Sweep")
    series = [Series("Forecast", "line"), *(Series(name, "dashes", GREY) for name in ("Low", "High"))]
    title = f"{desk.network.result} as {swept.name} changes\nwith its prediction limits"
    _write_chart(desk, title, Axis(swept.name, swept.style.number_format), desk.axis, series, table.rows)
    return result | {"sweep": table.result}


def write_categories(desk: Desk) -> dict[str, object]:
    """The forecast for each category. New data can make these tables longer."""
    inputs, result = desk.network.inputs, dict[str, object]()
    for name, one in inputs.items():
        if one.levels:
            desk.block.heading(f"By {name}")
            table = _table(desk, [{name: code + 1} for code in range(len(one.levels))], name)
            result[name] = table.result
            if all(other.levels for other in inputs.values()):  # otherwise the sheet has a chart already
                title = f"{desk.network.result} by {name}"
                _write_chart(desk, title, Axis(name), desk.axis, [Series("Forecast", "columns")], table.rows)
    return result


def _sweep(desk: Desk, one: Input) -> Sequence[Number]:
    """Even steps over the periods to come, else the data, else a distribution, else a stretch around the value."""
    now, shares = desk.base[one.name], np.linspace(-1, 1, _STEPS + 1)
    if one.is_period:
        return [formula(f"{{0}}+{step}", now, result=now.value + step) for step in range(_STEPS + 1)]
    if one.is_bounded:
        return list(np.linspace(one.low, one.high, _STEPS + 1).tolist())
    if distribution := desk.decision.distributions.get(one.name):
        return list(np.linspace(*distribution.span, _STEPS + 1).tolist())
    size = abs(now.value) or 1.0

    def stays_in_the_data(percent: float) -> bool:
        return not desk.network.at({one.name: now.value + size * shares * percent / 100}).outside().any()

    shares = (shares * next(filter(stays_in_the_data, _PERCENTS), 10) / 100).round(6)
    return [
        formula(f"{{0}}{share:+g}*IF({{0}}=0,1,ABS({{0}}))", now, result=now.value + share * size)
        for share in shares.tolist()
    ]


def _write_swings(desk: Desk, levers: Sequence[Input]) -> dict[str, object]:
    result, now = desk.network.result, desk.base[desk.network.result]
    rows, found = [], dict[str, object]()
    for one in levers:
        low, *_, high = _sweep(desk, one)
        ends = [
            desk.workings.case(f"{one.name} at its {end}", {one.name: value})
            for end, value in (("low", low), ("high", high))
        ]
        changes = [formula("{0}-{1}", end[result], now, result=end[result].value - now.value) for end in ends]
        cells: list[Value | Cell] = [one.name, *(Cell(change, desk.result_style) for change in changes)]
        rows.append((ends, cells + [Cell(end[one.name].link, desk.style(one.name)) for end in ends]))
        found[one.name] = {"inputs": [end[one.name].value for end in ends], "changes": list(map(number_in, changes))}
    desk.block.blank()
    table = desk.table(["Input", "Change at low", "Change at high", "Low", "High"], rows)
    series = [Series("At its low", "columns", ORANGE), Series("At its high", "columns")]
    change = Axis(f"Change in {result}", None if desk.decision.is_date else desk.axis.number_format)
    _write_chart(desk, "What each input can do", Axis(""), change, series, table)
    return found


def _table(desk: Desk, changes: Sequence[Mapping[str, Number]], label: str) -> _Table:
    """A row for each set of changes: the inputs that change, the forecast and its limits."""
    inputs = [desk.network.inputs[name] for name in changes[0]]
    styles = [RIGHT | (one.style if one.is_period or one.levels else desk.style(one.name)) for one in inputs]
    rows, found = [], list[dict[str, object]]()
    for number, change in enumerate(changes, 1):
        case = desk.workings.case(f"{label} {number}", change)
        forecast, shown = with_limits(desk, case), {one.name: one.shown(case[one.name].value) for one in inputs}
        values: list[Value] = [shown[one.name] if one.levels else case[one.name].link for one in inputs]
        rows.append(([case], [*map(Cell, values, styles), *(Cell(value, desk.result_style) for value in forecast)]))
        found.append({"inputs": shown, **named(forecast), "outside_the_data": bool(case[OUTSIDE].value)})
    return _Table(desk.table([*changes[0], "Forecast", *LIMITS[: len(forecast) - 1]], rows), found)


def _write_chart(desk: Desk, title: str, x: Axis, y: Axis, series: Sequence[Series], table: Span) -> None:
    data = table.part(0, 0, table.height, 1 + len(series))
    desk.block.blank()
    desk.block.charts(Chart(title, x, y, series, data, categories=series[0].mark == "columns"))
