"""The forecast at the user's inputs, with its intervals."""

import numpy as np

from xlreg.report.block import Cell, Formula
from xlreg.report.style import Style
from xlreg.table.expression import title
from xlreg.tools.forecast.desk import Desk, detailed
from xlreg.tools.forecast.model import Model
from xlreg.tools.forecast.network import LIMITS
from xlreg.tools.forecast.workings import OUTSIDE, Case, formula, number_in
from xlreg.words import listing

FIGURES = ("forecast", *(limit.lower().replace(" ", "_") for limit in LIMITS))
"""How a result names a forecast and its LIMITS."""

_WARNING = (
    "These inputs lie outside the data, singly or together. The model is untested here, and so are its intervals."
)
_INTERVALS = (
    "The prediction interval is for one new case, and the confidence interval for the average of all cases with "
    "these inputs."
)
_MEDIAN = (
    "Back in its own units, a logged or rooted y gives the median: half of the cases fall on each side. The mean is "
    "higher. The confidence interval is then for that median."
)
_INDEPENDENT = (
    "Each model's errors are taken to be normal, of constant spread, and independent of the other models' errors. "
    "If the models tend to miss together, the real uncertainty can be larger. The last row's interval is an "
    "approximation: it moves each model in turn to its prediction limits, and combines the effects as a root sum of "
    "squares. A model's own intervals take its inputs as known."
)


def write_answer(desk: Desk) -> dict[str, object]:
    network, block, base = desk.network, desk.block, desk.base
    rows = {model.label: _styled(figures(base, model), desk.style(model.name)) for model in network.models}
    result: dict[str, object] = {}
    if model := desk.decision.model:
        result |= _named(figures(base, model))
        if model.response.undo:
            fitted = _on_the_scale_of_y(desk, model)
            rows[title(model.design.y.expression)] = _styled(fitted, detailed(model.fit.y))
            result["on_the_scale_of_y"] = _named(fitted)
    else:
        combined = [base[network.result].link, *_combined_limits(desk)]
        rows[network.result] = _styled(combined, desk.result_style)
        result |= _named(combined) | {"models": {one.name: _named(figures(base, one)) for one in network.models}}
    main = model.label if model else network.result
    rows[main][0] = Cell(rows[main][0].value, rows[main][0].style | Style(bold=True))
    block.heading("Forecast")
    block.table([None, "Forecast", *LIMITS], ([label, *cells] for label, cells in rows.items()))
    block.line(desk.flag([base], _WARNING))
    desk.explain(_INTERVALS)
    if any(one.response.is_curved for one in network.models):
        desk.explain(_MEDIAN)
    if not model:
        desk.explain(_INDEPENDENT)
    if base[OUTSIDE].value:
        desk.notes.append(_outside_note(desk))
    return result | {"outside_the_data": bool(base[OUTSIDE].value)}


def figures(case: Case, model: Model) -> list[Formula]:
    """A model's forecast and its LIMITS."""
    return [case[key].link for key in (model.name, *((model, limit) for limit in LIMITS))]


def _styled(values: list[Formula], style: Style) -> list[Cell]:
    return [Cell(value, style) for value in values]


def _named(values: list[Formula]) -> dict[str, float]:
    return dict(zip(FIGURES, map(number_in, values)))


def _on_the_scale_of_y(desk: Desk, model: Model) -> list[Formula]:
    limits = desk.network.at({}).fitted_limits(model, desk.decision.confidence)
    spelt = desk.workings.fitted_limits(model, desk.base)
    return [desk.base[model, "fitted"].link, *(Formula(parts, float(one[0])) for parts, one in zip(spelt, limits))]


def _combined_limits(desk: Desk) -> list[Formula]:
    """Each side is combined on its own, which keeps the skew of a product or a log."""
    network, record = desk.network, desk.workings.record
    centre = desk.base[network.result]

    def effects(model: Model) -> list[Formula]:
        moved = [
            desk.workings.case(f"{model.name} at its {limit.lower()}", {}, (model, limit))[network.result]
            for limit in LIMITS[:2]
        ]
        values = np.array([centre.value, *(one.value for one in moved)]) - centre.value
        return [
            formula(f"{pick}({{0}},{{1}},{{2}})-{{0}}", centre, *moved, result=float(value))
            for pick, value in (("MIN", values.min()), ("MAX", values.max()))
        ]

    record.heading("What each model's prediction limits do to the result")
    rows = [effects(model) for model in network.models]
    table = record.table(["Model", "Down", "Up"], ([model.name, *row] for model, row in zip(network.models, rows)))
    reaches = np.hypot.reduce([[0.0, 0.0], *([number_in(one) for one in row] for row in rows)])
    return [
        formula(f"{{0}}{sign}SQRT(SUMSQ({{1}}))", centre, table.part(1, column, len(rows)), result=centre.value + reach)
        for column, sign, reach in ((1, "-", -float(reaches[0])), (2, "+", float(reaches[1])))
    ]


def _outside_note(desk: Desk) -> str:
    beyond = [
        f"{name} is {one.spoken(desk.base[name].value, desk.date1904)} where the data run from "
        f"{one.spoken(one.low, desk.date1904)} to {one.spoken(one.high, desk.date1904)}"
        for name, one in desk.network.quantities.items()
        if one.is_bounded and not one.low <= desk.base[name].value <= one.high
    ]
    reason = listing(beyond) or "each input is in range, but no row combines them like this"
    return f"The forecast lies outside the data: {reason}. The model is untested there."
