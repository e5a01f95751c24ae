"""The ToolPak's Regression block, on five rows that can be worked by hand."""

import datetime as dt
import math

import numpy as np
import pytest
from scipy import stats

from tests.support import analysed, assert_cells, report_sheet, workbook_of
from xlreg import InputError

ROWS = [["Price", "Sales"], [1, 2], [2, 4], [3, 5], [4, 4], [5, 5]]


def sheet_of(folder, rows=ROWS, x="Price", **options):
    return report_sheet("regression", workbook_of(folder, rows), y="Sales", x=x, **options)


def coefficient_row(name, value, variance):
    error = math.sqrt(variance)
    limits = [float(limit) for level in (0.95, 0.9) for limit in stats.t.interval(level, 3, value, error)]
    return [name, value, error, value / error, float(2 * stats.t.sf(value / error, 3)), *limits]


def test_every_cell(tmp_path):
    sheet = sheet_of(tmp_path, confidence=90, standardized_residuals=True, normal_probability=True)
    residuals = zip(range(1, 6), [2.8, 3.4, 4.0, 4.6, 5.2], [-0.8, 0.6, 1.0, -0.6, -0.2], [2, 4, 4, 5, 5])
    limits = ["Lower 95%", "Upper 95%", "Lower 90.0%", "Upper 90.0%"]
    expected = [
        ["SUMMARY OUTPUT"],
        [],
        ["Regression Statistics"],
        ["Multiple R", math.sqrt(0.6)],
        ["R Square", 0.6],
        ["Adjusted R Square", 7 / 15],
        ["Standard Error", math.sqrt(0.8)],
        ["Observations", 5],
        [],
        ["ANOVA"],
        [None, "df", "SS", "MS", "F", "Significance F"],
        ["Regression", 1, 3.6, 3.6, 4.5, float(stats.f.sf(4.5, 1, 3))],
        ["Residual", 3, 2.4, 0.8],
        ["Total", 4, 6.0],
        [],
        [None, "Coefficients", "Standard Error", "t Stat", "P-value", *limits],
        coefficient_row("Intercept", 2.2, 0.88),
        coefficient_row("Price", 0.6, 0.08),
        *[[]] * 3,
        ["RESIDUAL OUTPUT", None, None, None, None, "PROBABILITY OUTPUT"],
        [],
        ["Observation", "Predicted Sales", "Residuals", "Standard Residuals", None, "Percentile", "Sales"],
        *([n, fit, miss, miss / math.sqrt(0.6), None, 20 * n - 10, y] for n, fit, miss, y in residuals),
        [],
    ]
    assert_cells(sheet, [row + [None] * (10 - len(row)) for row in expected])


def test_rules_and_italics(tmp_path):
    sheet = sheet_of(tmp_path, residuals=True)
    looks = {}
    for cell in (cell for row in sheet["A1:I30"] for cell in row):
        look = tuple(side and side.style for side in (cell.border.top, cell.border.bottom)), bool(cell.font.i)
        looks.setdefault(look, {})[cell.row] = cell.column
    assert looks[("medium", "thin"), True] == {3: 2, 11: 6, 16: 9, 24: 3}
    assert looks[(None, "medium"), False] == {8: 2, 14: 6, 18: 9, 29: 3}
    assert len(looks) == 3


def test_constant_is_zero(tmp_path):
    sheet = sheet_of(tmp_path, constant_is_zero=True)
    assert [cell.value for cell in sheet[17][:9]] == ["Intercept", 0, *["#N/A"] * 7]
    figures = [sheet[cell].value for cell in ("B18", "B5", "B6", "B13", "B14", "F12")]
    r_square, f = 79.2 / 86, 79.2 / 1.7
    assert figures == pytest.approx([1.2, r_square, 1 - (1 - r_square) * 5 / 4, 4, 5, stats.f.sf(f, 1, 4)])


def test_a_redundant_column_keeps_its_row(tmp_path):
    rows = [[*row, "Doubled" if row is ROWS[0] else 2 * row[0]] for row in ROWS]
    sheet = sheet_of(tmp_path, rows, x=["Price", "Doubled"])
    assert [cell.value for cell in sheet[19][:9]] == ["Doubled", 0, *["#N/A"] * 7]
    assert (sheet["B12"].value, sheet["B13"].value, sheet["K1"].value) == (1, 3, "Notes")
    assert sheet["K2"].value.startswith("Doubled repeats what is in Price")


def test_an_exact_fit_shows_errors_not_noise(tmp_path):
    sheet = sheet_of(tmp_path, [ROWS[0], *([x / 10, 0.1 + x * 0.03] for x in range(5))], standardized_residuals=True)
    assert [sheet[cell].value for cell in ("C18", "D18", "E18", "E12", "C25", "D25")] == [0, *["#NUM!"] * 3, 0, "#NUM!"]


def test_observation_numbers_keep_their_place(tmp_path):
    sheet = sheet_of(tmp_path, [*ROWS[:3], [9, "n/a"], *ROWS[3:]], residuals=True)
    assert [cell.value for cell in sheet["A"][24:29]] == [1, 2, 4, 5, 6]


def test_without_labels_columns_get_the_toolpaks_names(tmp_path):
    sheet = report_sheet("regression", workbook_of(tmp_path, ROWS), y="B2:B6", x="A2:A6", residuals=True)
    assert (sheet["A18"].value, sheet["B24"].value) == ("X Variable 1", "Predicted Y")


def test_dates_are_shown_as_dates(tmp_path):
    rows = [ROWS[0], *([price, dt.date(2024, 1, day)] for price, day in ROWS[1:])]
    assert sheet_of(tmp_path, rows, residuals=True)["B27"].value == dt.datetime(2024, 1, 4)


def test_a_constant_y_is_refused():
    with pytest.raises(InputError, match="Sales is 3 in every row"):
        analysed("regression", [ROWS[0], [1, 3], [2, 3], [3, 3]], y="Sales", x="Price")


def test_two_hundred_predictors():
    random = np.random.default_rng(0)
    data = random.normal(size=(400, 201))
    fit = analysed("regression", data.tolist(), y="A1:A400", x="B1:GS400").report.result["fit"]
    expected = np.linalg.lstsq(np.c_[np.ones(400), data[:, 1:]], data[:, 0])[0]
    np.testing.assert_allclose(fit.coefficients, expected, rtol=1e-9)


def test_a_long_chart_is_thinned_but_keeps_its_extremes():
    data = np.random.default_rng(0).normal(size=(20_000, 2))
    report = analysed("regression", data.tolist(), y="A:A", x="B:B", residual_plots=True).report
    [chart], residuals = report.sheets[0].charts, report.result["fit"].residuals
    plotted = [cell.value for cell in chart.data.block.column_cells(chart.data.part(0, 1, chart.data.height))]
    assert len(plotted) <= 2_000
    assert (min(plotted), max(plotted)) == (residuals.min(), residuals.max())
    assert "of 20,000 points" in chart.title
