"""Lays out predictions: the next periods with their chart, and the rows whose y is blank."""

import numpy as np

from xlreg.errors import InputError
from xlreg.report.block import Run
from xlreg.report.chart import GREY, ORANGE, Axis, Series, plot
from xlreg.report.style import PLAIN, Style, dates
from xlreg.stats import Floats
from xlreg.table.expression import names
from xlreg.table.variable import note_left_out
from xlreg.tools.forecast.desk import ALERT, OUTSIDE_TEXT, RIGHT, Desk, detailed
from xlreg.tools.forecast.model import Model
from xlreg.tools.forecast.network import FIGURES, LIMITS
from xlreg.tools.forecast.predictions import Predictions, ahead, blank_rows
from xlreg.tools.forecast.timeline import continued, quarter_names
from xlreg.words import counted, listing

_HISTORY = 400
"""Periods of history in a chart, beyond which the forecast would be too small to see."""


class Outlook:
    def __init__(self, desk: Desk, model: Model, periods: int) -> None:
        if periods and not model.design.periods:
            raise InputError("--periods needs rows that are periods. Add TREND(), SEASON or LAG to x, or give --time.")
        self._desk, self._model, self._periods = desk, model, periods
        self._ahead = ahead(desk.decision, model, periods) if model.design.periods else None
        time, rows = model.design.time, model.next_row + (len(self._ahead.rows) if self._ahead else 0)
        self._times = continued(time, rows, desk.date1904) if time else None

    def write_periods(self) -> dict[str, object]:
        if not (self._periods and self._ahead):
            return {}
        desk, model, coming = self._desk, self._model, self._ahead.take(slice(self._periods))
        if len(undefined := coming.rows[np.isnan(coming.figures[0])]):
            raise InputError(
                f"{model.name} has no forecast for period {undefined[0] + 1}: an earlier y that it needs is missing, "
                "a category is new, or a term has no value there. Fill in the data, or ask for fewer periods."
            )
        desk.block.heading(f"The next {counted(self._periods, 'period').removeprefix('1 ')}")
        if model.feedback:
            desk.explain(
                "Each forecast feeds the lags of the next. From then on the limits are approximate: they add up "
                "the errors carried forward and those of the coefficients."
            )
        desk.say_not_live()
        result = self._table(coming)
        self._chart(self._ahead)
        return {"periods": result}

    def write_blank_rows(self) -> dict[str, object]:
        """Last on the sheet, since their number changes with the data."""
        desk, model = self._desk, self._model
        blank = blank_rows(desk.decision, model)
        if self._ahead:
            blank = blank.then(self._ahead.take(slice(self._periods, None)))
            self._note_held(self._ahead)
        has_value = ~np.isnan(blank.figures[0])
        failed = np.isin(np.arange(len(model.history)), blank.rows[blank.is_given & ~has_value])
        note_left_out(model.design.rows, failed, "impossible to predict (a new category, or no value)", desk.notes)
        if not len((blank := blank.take(blank.is_given & has_value)).rows):
            return {}
        desk.block.heading(f"Rows whose {model.name} is blank")
        desk.say_not_live()
        if self._ahead and len(self._ahead.rows) and not self._periods:
            self._chart(self._ahead)
        numbers = model.design.rows.numbering[blank.rows]
        desk.notes.append(f"Predicted {counted(len(numbers), 'row')} whose y is blank, at the foot of the sheet.")
        place = "Column" if model.design.rows.across else "Row"
        return {"blank_rows": self._table(blank, {place: Run(numbers.astype(float))}) | {"rows": numbers}}

    def _table(self, found: Predictions, labels: dict[str, Run] | None = None) -> dict[str, object]:
        """The forecasts stand in the same columns as in the tables above, and the inputs to their right."""
        desk, model = self._desk, self._model
        when = [*(labels or {}).items(), *self._when(found)]
        columns = when[:1] + [
            (name, Run(values, desk.result_style)) for name, values in zip([model.label, *LIMITS], found.figures)
        ]
        if model.response.is_curved and not names(model.way_back):
            y, style = model.design.y.name, detailed(model.fit.y)
            columns += [(f"{y}{end}", Run(one, style)) for end, one in zip(("", " low", " high"), found.fitted)]
        inputs: dict[str, object] = {}
        columns += when[1:]
        for one, values in zip(model.inputs.values(), found.inputs):
            shown = np.array(one.levels)[values.astype(int) - 1].tolist() if one.levels else values
            inputs[one.name] = shown
            if not one.is_period:
                style = desk.result_style if one.name in model.feedback else RIGHT if one.levels else one.style
                columns.append((one.name, Run(shown, style)))
        header, runs = zip(*columns)
        table = desk.block.long_table(header, runs)
        if found.outside.any():
            flags = np.array([None, OUTSIDE_TEXT])[found.outside.astype(int)].tolist()
            desk.block.put_run(table.row + 1, table.width, Run(flags, ALERT))
            desk.notes.append(f"Outside the data, and marked so: {counted(int(found.outside.sum()), 'prediction')}.")
        return {"inputs": inputs, **dict(zip(FIGURES, found.figures.copy())), "outside_the_data": found.outside.copy()}

    def _when(self, found: Predictions) -> list[tuple[str, Run]]:
        time = self._model.design.time
        if not self._model.design.periods:
            return []
        columns = [(self._model.period or "Period", Run(found.rows.astype(float) + 1))]
        if time and self._times is not None:
            values = self._times[found.rows]
            columns.insert(0, (time.name, Run(quarter_names(time, values) or values, RIGHT | self._time_style)))
        return columns

    @property
    def _time_style(self) -> Style:
        time = self._model.design.time
        return dates(time.values) if time and time.is_date and self._times is not None else PLAIN

    def _chart(self, coming: Predictions) -> None:
        model, time = self._model, self._model.design.time
        rows = np.arange(max(0, model.next_row - _HISTORY), model.next_row + len(coming.rows))
        past = model.history[rows[0] : model.next_row]

        def onward(values: Floats) -> Floats:
            """From the last known value, so that even one period makes a line."""
            return np.concatenate([np.full(len(past) - 1, np.nan), past[-1:], values])

        name, x = (
            (time.name, self._times[rows]) if time and self._times is not None else ("Period", rows.astype(float) + 1)
        )
        chart = plot(
            f"{model.name}: history, forecast and {self._desk.decision.confidence:g}% prediction band",
            Axis(name, self._time_style.number_format),
            self._desk.axis,
            x,
            (Series("Actual", "line"), np.append(past, np.full(len(coming.rows), np.nan))),
            (Series("Forecast", "line", ORANGE), onward(coming.figures[0])),
            *((Series(limit, "dashes", GREY), onward(values)) for limit, values in zip(LIMITS[:2], coming.figures[1:])),
        )
        self._desk.block.blank()
        self._desk.block.charts(chart)

    def _note_held(self, coming: Predictions) -> None:
        model = self._model
        if not coming.is_given.all():
            held = listing(name for name in model.sources if name not in model.feedback)
            self._desk.notes.append(
                f"Where the data give no future value for {held}, the next periods use the yellow cells. To plan "
                "other values, add rows with y left blank. The intervals take those values as certain."
            )
