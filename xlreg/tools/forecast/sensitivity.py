"""What-if tables: the forecast as some inputs move and the others stay as the user has typed them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from xlreg.report.block import Cell, Span, Value
from xlreg.report.chart import GREY, ORANGE, Axis, Chart, Series
from xlreg.stats import Floats
from xlreg.stats.monte_carlo import round_step
from xlreg.tools.forecast.answer import named, with_limits
from xlreg.tools.forecast.desk import LEFT, RIGHT, Desk
from xlreg.tools.forecast.formulas import Number, formula, number_in
from xlreg.tools.forecast.inputs import Input
from xlreg.tools.forecast.network import LIMITS
from xlreg.tools.forecast.workings import OUTSIDE

_STEPS = 10
_MOST_SWINGS = 10
_BAND = [Series("Forecast", "line"), Series("Low", "dashes", GREY), Series("High", "dashes", GREY)]
_SHARES = (0.16, 0.08, 0.04, 0.02, 0.01, 0.005)


@dataclass(frozen=True)
class _Table:
    rows: Span
    result: list[dict[str, object]]


def write_cases(desk: Desk) -> list[dict[str, object]]:
    """The cases that --at lists."""
    desk.block.heading("Cases")
    return _table(desk, desk.decision.cases, "Case").result


def write_sensitivity(desk: Desk) -> dict[str, object]:
    network = desk.network
    numbers = [one for one in network.inputs.values() if not one.levels and one.name not in network.idle_inputs]
    if not numbers:
        return {}
    desk.block.heading("Sensitivity")
    desk.explain("One input moves, and the others stay as they are in the yellow cells.")
    shown = _strongest(desk, [one for one in numbers if not one.is_period])
    result: dict[str, object] = {"swings": _write_swings(desk, shown)} if len(shown) > 1 else {}
    swept = network.inputs[desk.decision.solve] if desk.decision.solve else (shown or numbers)[0]
    desk.block.blank()
    table = _table(desk, [{swept.name: value} for value in _sweep(desk, swept)], "Sweep")
    title = f"{network.result} as {swept.name} changes\nwith its prediction limits"
    _write_chart(desk, title, Axis(swept.name, swept.style.number_format), desk.axis, _BAND, table.rows)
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


def _strongest(desk: Desk, levers: Sequence[Input]) -> Sequence[Input]:
    """In their own order, so that a refresh does not shuffle them."""
    if len(levers) <= _MOST_SWINGS:
        return levers
    changes = {one.name: np.full(2 * len(levers), np.nan) for one in levers}
    for position, one in enumerate(levers):
        changes[one.name][2 * position : 2 * position + 2] = list(map(number_in, _ends(desk, one)))
    swings = np.ptp(desk.network.at(changes).result.reshape(-1, 2), axis=1)
    desk.notes.append(f"Sensitivity shows the {_MOST_SWINGS} of {len(levers)} inputs that move the forecast most.")
    return [levers[position] for position in np.sort(np.argsort(-swings)[:_MOST_SWINGS])]


def _span(desk: Desk, one: Input) -> Sequence[float] | None:
    """An input's range in the data, else that of its distribution."""
    distribution = desk.decision.distributions.get(one.name)
    return sorted([one.low, one.high]) if one.is_bounded else distribution.span if distribution else None


def _ends(desk: Desk, one: Input) -> Sequence[Number]:
    return _span(desk, one) or _around(desk, one)[::_STEPS]


def _sweep(desk: Desk, one: Input) -> Sequence[Number]:
    """The periods to come, else round steps over the input's span, else a stretch around its value."""
    if one.is_period:
        return _moved(desk, one, one.step * np.arange(_STEPS + 1.0))
    if not (span := _span(desk, one)):
        return _around(desk, one)
    low, high = span
    step = max(round_step(low, high, most=12), one.is_whole)
    multiples = np.arange(np.floor(low / step), np.ceil(high / step) + 1) * step
    return [value for value in (float(f"{value:.15g}") for value in multiples) if low <= value <= high] or span


def _around(desk: Desk, one: Input) -> Sequence[Number]:
    """Round steps to each side of the input's cell: up to a fifth of its value, as far as the models' data reach."""
    now, counts = desk.base[one.name].value, np.arange(-_STEPS / 2, _STEPS / 2 + 1, dtype=np.float64)
    steps = [round_step(0, (abs(now) or 1) * share, _STEPS) for share in _SHARES]
    inside = (step for step in steps if not desk.network.at({one.name: now + step * counts}).outside().any())
    return _moved(desk, one, next(inside, steps[1]) * counts)


def _moved(desk: Desk, one: Input, moves: Floats) -> Sequence[Number]:
    now, texts = desk.base[one.name], (f"{move:+.15G}" for move in moves)
    return [formula("{0}" + text, now, result=now.value + float(text)) for text in texts]


def _write_swings(desk: Desk, levers: Sequence[Input]) -> dict[str, object]:
    result, now = desk.network.result, desk.base[desk.network.result]
    rows, found = [], dict[str, object]()
    for one in levers:
        low, high = _ends(desk, one)
        ends = [
            desk.workings.case(f"{one.name} at its {end}", {one.name: value})
            for end, value in (("low", low), ("high", high))
        ]
        changes = [formula("{0}-{1}", end[result], now, result=end[result].value - now.value) for end in ends]
        cells: list[Value | Cell] = [one.name, *(Cell(change, desk.result_style) for change in changes)]
        rows.append((ends, cells + [Cell(end[one.name].link, one.style) for end in ends]))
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
    styles = [(RIGHT if column else LEFT) | one.style for column, one in enumerate(inputs)]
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
