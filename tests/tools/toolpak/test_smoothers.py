"""Moving Average and Exponential Smoothing, beside numpy and statsmodels. All data are made up."""

import datetime as dt

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from statsmodels.tsa.holtwinters import SimpleExpSmoothing

from tests.support import analysed, assert_cells, report_sheet, workbook_of
from tests.tools.toolpak.blocks import block, block_of, by_caption, close, refusal, rows_of, table
from xlreg.report.chart import MOST_POINTS

SALES = np.array([12.0, 15, 11, 11, 19, 14, 22, 17, 20])
ROWS = table(Sales=SALES)
NA = "#N/A"


def rolling_root_mean_square(errors, size):
    return np.sqrt(sliding_window_view(errors**2, size).mean(axis=1))


def forecast_figures(analysis, next_forecast, errors):
    expected = [
        ["Next forecast", next_forecast],
        ["Mean absolute deviation (MAD)", np.abs(errors).mean()],
        ["Root mean square error", np.sqrt(np.mean(errors**2))],
        ["Periods compared", len(errors)],
    ]
    return rows_of(analysis.report.sheets[0].extras[0])[1:5], close(expected)


def test_moving_average():
    averages = sliding_window_view(SALES, 3).mean(axis=1)
    errors = rolling_root_mean_square(SALES[2:] - averages, 3)
    analysis = analysed("moving-average", ROWS, input="Sales", standard_errors=True)
    assert block_of(analysis) == close(zip([NA] * 2 + list(averages), [NA] * 4 + list(errors)))
    found, expected = forecast_figures(analysis, averages[-1], SALES[3:] - averages[:-1])
    assert found == expected


def test_exponential_smoothing():
    fit = SimpleExpSmoothing(SALES, initialization_method="known", initial_level=12).fit(0.1, optimized=False)
    errors = rolling_root_mean_square(fit.resid[1:-1], 3)
    analysis = analysed("exp-smoothing", ROWS, input="Sales", damping=0.9, standard_errors=True)
    assert block_of(analysis) == close(zip([NA, *fit.fittedvalues[1:]], [NA] * 4 + list(errors)))
    found, expected = forecast_figures(analysis, fit.forecast(1)[0], fit.resid[1:])
    assert found == expected


@pytest.mark.parametrize(
    ("tool", "options", "formulas"),
    [
        (
            "moving-average",
            {"interval": 2},
            [[NA, NA], ["=AVERAGE(Data!A2:A3)", NA], [..., "=SQRT(SUMXMY2(Data!A3:A4,A2:A3)/2)"]],
        ),
        ("exp-smoothing", {"damping": 0.9}, [[NA], ["=Data!A2"], ["=0.1*Data!A3+0.9*A2"]]),
    ],
)
def test_the_formulas_are_the_toolpaks(tmp_path, tool, options, formulas):
    path = workbook_of(tmp_path, ROWS)
    assert_cells(report_sheet(tool, path, formulas=True, input="Sales", standard_errors=True, **options), formulas)


def test_a_row_gives_a_row():
    assert block("moving-average", [[1, 3, 8]], input="A1:C1", interval=2) == [[NA, 2, 5.5]]


def test_no_formula_points_at_a_number_typed_as_text(tmp_path):
    sheet = report_sheet(
        "moving-average", workbook_of(tmp_path, [[1], ["2"], [6]]), formulas=True, input="A1:A3", chart=True
    )
    assert sheet["A3"].value == 3
    assert not [cell.coordinate for row in sheet.rows for cell in row if cell.data_type == "f"]


def test_one_huge_value_spoils_no_later_average():
    assert block("moving-average", table(Sales=[1e30, 1, 2, 4]), input="Sales", interval=2)[2:] == [[1.5], [3]]


@pytest.mark.parametrize(("tool", "options"), [("moving-average", {"interval": 1}), ("exp-smoothing", {})])
def test_one_value_is_its_own_forecast(tool, options):
    beside = analysed(tool, table(Sales=[7]), input="Sales", chart=True, **options).report.sheets[0].extras[0]
    assert by_caption(rows_of(beside))["Next forecast"] == [7]


def test_an_interval_longer_than_the_data_is_refused():
    assert "has 9 values, too few for an interval of 10" in refusal("moving-average", ROWS, input="Sales", interval=10)


def test_dates_that_run_backwards_are_refused():
    rows = table(Day=[dt.date(2024, 1, day) for day in range(9, 0, -1)], Sales=SALES)
    assert "needs the oldest row first" in refusal("exp-smoothing", rows, input="Sales")


def test_a_chart_starts_each_line_at_its_first_value():
    [chart] = analysed("moving-average", ROWS, input="Sales", chart=True).report.sheets[0].charts
    assert rows_of(chart.data.block)[:4] == close(
        [["Data Point", "Actual", "Forecast"], [1, 12], [2, 15], [3, 11, 38 / 3]]
    )


def test_a_chart_of_a_long_series_is_thinned_and_keeps_its_spacing():
    [chart] = analysed("exp-smoothing", table(Sales=range(9000)), input="Sales", chart=True).report.sheets[0].charts
    assert chart.data.height <= MOST_POINTS
    assert not chart.categories
