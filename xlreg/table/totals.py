"""Tells the rows that sum up a table from its data. A name alone seldom does: Max may be a salesman."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from xlreg.stats import Floats, Integers, Mask
from xlreg.table.area import Area
from xlreg.table.body import Body
from xlreg.table.grid import Kind
from xlreg.table.numbers import all_folded

_SURE = re.compile(
    r"(?:(?:grand |sub-? ?)?totals?|totale|totaal|sum|summe|somme|gesamt(?:summe|ergebnis)?|合计|合計|итого"
    r"|average|avg\.?|mean|median|count|minimum|maximum|std?\.? ?dev\.?|standard deviation|variance) ?:?"
)
_SHORT_NAMES = {"min", "max", "suma", "soma", "all", "overall", "n", "sd"}
_LAST_ROWS = 20
_STATISTICS: tuple[Callable[[Floats], float], ...] = (
    *(np.sum, np.mean, np.median, np.min, np.max, len),
    lambda values: float(np.std(values, ddof=len(values) > 1)),
)


def total_rows(body: Body, rows: Integers) -> Mask:
    """Which of the rows are subtotals, totals or summary figures."""
    totals, start = np.zeros(len(rows), bool), 0
    for index in np.flatnonzero(np.isin(rows, _rows_that_say_total(body))).tolist():
        if any(_is_near(terms.sum(), figure) for terms, figure in _figures(body, rows[start:index], rows[index])):
            totals[index], start = True, index + 1
    end = len(rows)
    while end > max(2, len(rows) - _LAST_ROWS) and (totals[end - 1] or _has_name(body, rows[end - 1])):
        end -= 1
    for index in range(end, len(rows)):
        totals[index] |= is_named_summary(body, rows[:index][~totals[:index]], rows[index])
    if end == len(rows) > 3:
        totals[-1] = _is_unnamed_summary(body, rows[:-1][~totals[:-1]], rows[-1])
    return totals


def _rows_that_say_total(body: Body) -> Integers:
    texts = body.grid.take(body.grid.kinds == Kind.TEXT)
    distinct = np.flatnonzero(np.bincount(texts.values.astype(np.intp)))
    names = all_folded([texts.strings[at] for at in distinct.tolist()])
    said = distinct[[at for at, name in enumerate(names) if "total" in name or "sum" in name or "ergebnis" in name]]
    return texts.rows[np.isin(texts.values, said)].astype(np.intp)


def _has_name(body: Body, row: int) -> bool:
    names = all_folded(body.texts(row))
    return any(_SURE.search(name) or name.rstrip(" .:") in _SHORT_NAMES for name in names)


def is_named_summary(body: Body, above: Integers, row: int) -> bool:
    """Under a plain `Total` the figures may be stale. Any other name needs one statistic to explain them."""
    if any(map(_SURE.fullmatch, all_folded(body.texts(row)))):
        return True
    figures = list(_figures(body, above, row)) if _has_name(body, row) else []
    return any(
        2 * sum(_is_near(statistic(terms), figure) for terms, figure in figures) > len(figures)
        for statistic in _STATISTICS
    )


def _is_unnamed_summary(body: Body, above: Integers, row: int) -> bool:
    """Every figure is its column's sum or mean, and that is no accident of a few small numbers."""
    count = 0
    for terms, figure in _figures(body, above, row):
        alike = max(np.count_nonzero(terms > 0), np.count_nonzero(terms < 0))
        is_sum = alike >= 3 and abs(figure) > np.abs(terms).max() and _is_near(terms.sum(), figure, 1e-9)
        is_mean = round(figure, 6) != figure and figure not in terms and _is_near(terms.mean(), figure, 1e-13)
        if not (is_sum or is_mean):
            return False
        count += 1
    return count > 1 or (count == 1 and (len(above) >= 5 or len(body.row(row).rows) < body.width))


def _figures(body: Body, above: Integers, row: int) -> Iterator[tuple[Floats, float]]:
    """Each number in a row, after the numbers above it."""
    own = body.row(row)
    own = own.take((own.kinds == Kind.NUMBER) & bool(len(above)))
    for column, figure in zip(own.columns.tolist(), own.values.tolist()):
        cells = body.grid.within(Area("", int(above[0]), column, int(above[-1] - above[0]) + 1))
        if len(terms := cells.values[(cells.kinds == Kind.NUMBER) & np.isin(cells.rows, above)]):
            yield terms, figure


def _is_near(exact: float, figure: float, share: float = 1e-3) -> bool:
    """By default, as near as the rounded figures of an export are."""
    return abs(exact - figure) <= share * abs(figure)
