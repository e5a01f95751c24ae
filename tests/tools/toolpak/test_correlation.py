"""Correlation and Covariance, beside scipy.stats. All data are made up."""

import numpy as np
from scipy import stats

from tests.support import analysed, report_sheet, workbook_of
from tests.tools.toolpak.blocks import block, block_of, close, rows_of, table, text_of

AGE, PAY, RENT = np.random.default_rng(4).integers(1, 9, (3, 10)).astype(float)
ROWS = table(Age=AGE, Pay=PAY, Rent=RENT)


def test_correlation_with_its_p_values():
    analysis = analysed("correlation", ROWS, input="A1:C11")
    pay, rent, both = stats.pearsonr(AGE, PAY), stats.pearsonr(AGE, RENT), stats.pearsonr(PAY, RENT)
    assert block_of(analysis) == close(
        [[None, "Age", "Pay", "Rent"], ["Age", 1], ["Pay", pay[0], 1], ["Rent", rent[0], both[0], 1]]
    )
    assert rows_of(analysis.report.sheets[0].extras[0])[-2:] == close([["Pay", pay[1]], ["Rent", rent[1], both[1]]])
    assert "Every figure uses all 10 rows" in text_of(analysis)


def test_covariance_divides_by_n_and_the_one_beside_it_by_n_less_1():
    analysis = analysed("covariance", ROWS, input="A1:C11")
    for found, ddof in (block_of(analysis), 0), (rows_of(analysis.report.sheets[0].extras[0]), 1):
        matrix = np.cov([AGE, PAY, RENT], ddof=ddof)
        assert found[-3:] == close([name, *matrix[row, : row + 1]] for row, name in enumerate(ROWS[0]))


def test_a_gap_drops_only_its_pairs_and_the_report_says_which():
    analysis = analysed("correlation", table(Age=AGE, Pay=[None, *PAY[1:]], Rent=RENT[:8]), input="A1:C11")
    expected = ["Rent", stats.pearsonr(AGE[:8], RENT[:8])[0], stats.pearsonr(PAY[1:8], RENT[1:8])[0], 1]
    assert block_of(analysis)[-1:] == close([expected])
    assert rows_of(analysis.report.sheets[0].extras[1])[-3:] == [["Age", 10], ["Pay", 9, 9], ["Rent", 8, 7, 8]]
    assert "Figures with Pay leave out row 2. Figures with Rent leave out rows 10 and 11." in text_of(analysis)


def test_each_undefined_figure_has_its_cause():
    rows = table(Age=[1, 2, 3, 4], Flat=[0.1] * 4, Pay=[5, 3], Rent=[None, None, None, 4, 9])
    analysis = analysed("correlation", rows, input="A1:D6")
    assert block_of(analysis)[2:] == [["Flat", "#DIV/0!", 1], ["Pay", -1, "#DIV/0!", 1], ["Rent", *["#DIV/0!"] * 3, 1]]
    assert analysis.notes[-3:] == [
        "There is no variation in Flat, so correlations there are undefined.",
        "Undefined, because the values that they share are too few or do not vary: Age with Rent and Pay with Rent.",
        "No p-value, because two points always lie on a line: Age with Pay.",
    ]


def test_one_row_has_covariances_of_0():
    assert block("covariance", table(Age=[1], Pay=[2]), input="A1:B2")[1:] == [["Age", 0], ["Pay", 0, 0]]


def test_variances_are_live_unless_varp_would_miss_a_number(tmp_path):
    path = workbook_of(tmp_path, table(Age=[1, 2, 6], Pay=[1, "2", 6]))
    sheet = report_sheet("covariance", path, formulas=True, input="A1:B4")
    assert [[sheet["B2"].value, sheet["C3"].value]] == close([["=VARP(Data!$A$2:$A$4)", 14 / 3]])
