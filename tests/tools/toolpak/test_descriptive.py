"""Descriptive Statistics, beside scipy.stats. All data are made up."""

import datetime as dt

import numpy as np
import pytest
from scipy import stats

from tests.support import analysed
from tests.tools.toolpak.blocks import block, block_of, by_caption, close, refusal, rows_of, table, text_of

PAY, RENT = np.array([9.0, 4, 4, 7, 9, 30, 1]), np.array([2.5, 8, 3, 1])


def figures(values, mode):
    return {
        "Mean": values.mean(),
        "Standard Error": stats.sem(values),
        "Median": np.median(values),
        "Mode": mode,
        "Standard Deviation": values.std(ddof=1),
        "Sample Variance": values.var(ddof=1),
        "Kurtosis": stats.kurtosis(values, bias=False),
        "Skewness": stats.skew(values, bias=False),
        "Range": np.ptp(values),
        "Minimum": values.min(),
        "Maximum": values.max(),
        "Sum": values.sum(),
        "Count": len(values),
        "Largest(2)": np.sort(values)[-2],
        "Smallest(3)": np.sort(values)[2],
        "Confidence Level(90.0%)": stats.t.isf(0.05, len(values) - 1) * stats.sem(values),
    }.items()


def test_ragged_columns_with_tied_modes():
    options = {"confidence": 90, "kth_largest": 2, "kth_smallest": 3}
    analysis = analysed("descriptive", table(Pay=PAY, Rent=RENT), input="A:B", **options)
    rows = ([*left, *right] for left, right in zip(figures(PAY, 9), figures(RENT, "#N/A")))
    assert block_of(analysis) == close([["Pay", None, "Rent"], [], *rows])
    assert analysis.notes[-1] == "Several values tie for the mode of Pay. The first to appear is shown."
    beside = ["Rent", *np.percentile(RENT, [25, 75]), *stats.t.interval(0.9, 3, RENT.mean(), stats.sem(RENT))]
    assert rows_of(analysis.report.sheets[0].extras[0])[-1:] == close([beside])


@pytest.mark.parametrize(
    ("values", "undefined", "note"),
    [
        ([5], ["Standard Error", "Standard Deviation", "Sample Variance", "Kurtosis", "Skewness"], "too few values"),
        ([5, 6, 9], ["Kurtosis"], "too few values"),
        ([0.1] * 7, ["Kurtosis", "Skewness"], "no variation"),
    ],
)
def test_undefined_figures(values, undefined, note):
    analysis = analysed("descriptive", table(Pay=values), input="Pay")
    assert [row[0] for row in block_of(analysis) if "#DIV/0!" in row] == undefined
    assert note in analysis.notes[0]


def test_a_kth_value_past_the_data_is_an_error_value():
    assert block("descriptive", table(Pay=PAY), input="Pay", summary=False, kth_largest=8)[2:] == [
        ["Largest(8)", "#NUM!"]
    ]


def test_asking_for_nothing_is_refused():
    assert "nothing to list" in refusal("descriptive", table(Pay=PAY), input="Pay", summary=False)


def test_dates_are_shown_as_dates():
    analysis = analysed("descriptive", table(Due=[dt.date(2024, 3, day) for day in (1, 3, 8)]), input="Due")
    assert "Median 2024-03-03" in text_of(analysis)
    assert by_caption(block_of(analysis))["Range"] == [7]


def test_2000_variables_share_one_note_and_one_more_is_refused():
    rows = [[1.5] * 2001]
    [note] = analysed("descriptive", rows, input="A1:BXX1").notes
    assert "Column6 and 1,994 more" in note
    assert "limit is 2,000" in refusal("descriptive", rows, input="A1:BXY1")
