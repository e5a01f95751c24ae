"""Forecast: a decision sheet for one model."""

from dataclasses import dataclass

from xlreg.report.report import Report
from xlreg.table.reader import Reader
from xlreg.tools.declaration import option
from xlreg.tools.forecast.decision import DecisionTool, connected
from xlreg.tools.forecast.model import Model
from xlreg.tools.forecast.predictions import MOST_PERIODS
from xlreg.tools.forecast.sheet import decision_report
from xlreg.tools.linear import LinearTool


@dataclass(frozen=True, kw_only=True)
class ForecastTool(DecisionTool, LinearTool):
    """Write a decision sheet in plain formulas: forecasts with intervals, what-if, goal seek and simulation."""

    name = "forecast"
    title = "Forecast"
    example = '--y "Market Value" --x "Square Feet" --at "Square Feet=1800" --target 500000 --solve "Square Feet"'

    periods: int | None = option(
        "Periods Ahead", "How many periods to forecast after the last known y.", None, at_least=1, at_most=MOST_PERIODS
    )

    def report(self, reader: Reader) -> Report:
        definitions, model = self.definitions(), Model(self.design(reader))
        network = connected([model], definitions, model.name)
        return decision_report(self, network, self.confidence, reader, self.periods or 0)
