"""Finds the rows of the table under a header: past empty rows, but not totals, footnotes or whatever stands below."""

import re
from dataclasses import dataclass

import numpy as np

from xlreg.stats import Floats, Integers, Mask
from xlreg.table.area import SHEET_COLUMNS, SHEET_ROWS, Area
from xlreg.table.book import Book
from xlreg.table.grid import Grid, Kind
from xlreg.table.numbers import folded, is_bare_dash, is_missing
from xlreg.table.text import is_numeric
from xlreg.words import listing

_SAMPLE = 40
_TOTAL = re.compile(
    r"(?:.+ total|(?:grand |sub-? ?)?totals?(?: .+)?|totale|totaal|sum|summe|suma|somme|gesamt|合计|合計|итого"
    r"|average|avg\.?|mean|median|count|min|max|minimum|maximum|std\.? ?dev\.?|stdev|standard deviation) ?:?"
)


@dataclass(frozen=True)
class Extent:
    header: Area
    """The whole header row of the table."""
    rows: Integers
    notes: list[str]


def table_under(book: Book, cells: Area) -> Extent:
    """The table that has these cells in its header row."""
    grid = book.grid(cells.sheet)
    declared = next(
        (t for t in book.tables if t.has_header and t.area.part(0, 0, 1, t.area.width).overlap(cells) == cells), None
    )
    header = declared.area.part(0, 0, 1, declared.area.width) if declared else header_row(grid, cells)
    bottom = declared.area.bottom - declared.has_totals if declared else SHEET_ROWS
    body = _Body(grid.within(header.part(1, 0, bottom - header.bottom, header.width)), header)
    notes: list[str] = []
    rows = body.rows if declared else body.data_rows(notes)
    totals = body.totals(rows)
    left_out = [*(rows[totals] + 1).tolist(), *[bottom + 1] * bool(declared and declared.has_totals)]
    if left_out:
        notes.append(f"Left out as totals: {listing(f'row {row}' for row in left_out)}.")
    if body.columns == 1 and len(rows):  # with no neighbours to tell otherwise, an empty row is a missing value
        return Extent(header, np.setdiff1d(np.arange(rows[0], rows[-1] + 1), rows[totals]), notes)
    return Extent(header, rows[~totals], notes)


def header_row(grid: Grid, cells: Area) -> Area:
    """The cells with their filled neighbours, and with a column of row names whose own header is empty."""
    filled = set(grid.within(Area("", cells.top, 0, 1, SHEET_COLUMNS)).columns.tolist())
    left, right = cells.left, cells.right
    while left - 1 in filled:
        left -= 1
    while right in filled:
        right += 1
    return Area(cells.sheet, cells.top, max(0, left - 1), 1, right - max(0, left - 1))


def first_data_row(grid: Grid, columns: Area) -> int | None:
    """The first row with a number in whole columns, which is past any title and header."""
    inside = grid.within(columns)
    for row, kind, value in zip(inside.rows, inside.kinds, inside.values):
        if kind != Kind.TEXT or is_numeric(grid.strings[int(value)]):
            return int(row)
    return None


class _Body:
    """The cells below a header row, and what each row holds in the columns that are mostly numbers."""

    def __init__(self, grid: Grid, header: Area) -> None:
        self._grid = grid
        starts = np.flatnonzero(np.diff(grid.rows, prepend=-1))
        self.rows = grid.rows[starts].astype(np.intp)
        self._filled = np.diff(starts, append=len(grid.rows))
        self._texts = np.flatnonzero(grid.kinds == Kind.TEXT)
        first_rows = slice(0, starts[_SAMPLE] if len(starts) > _SAMPLE else len(grid.rows))
        self.columns = len(np.unique(grid.columns[first_rows]))
        self._is_numeric = self._numeric_columns(first_rows, header)
        in_numeric = self._is_numeric[grid.columns]
        texts = self._texts[in_numeric[self._texts]]
        distinct, which = np.unique(grid.values[texts], return_inverse=True)
        words = texts[np.array([_is_words(grid.strings[int(at)]) for at in distinct], bool)[which]]
        self._words = np.bincount(self.rows.searchsorted(grid.rows[words]), minlength=len(self.rows))
        self._numbers = (np.add.reduceat(in_numeric, starts, dtype=np.intp) if len(starts) else 0) - self._words

    def data_rows(self, notes: list[str]) -> Integers:
        """The rows up to where the table ends."""
        rows, words, numbers, filled = self.rows, self._words, self._numbers, self._filled
        if not self._is_numeric.any():
            return rows
        first = int(len(rows) > 2 and words[0] > 1 and not numbers[0])
        if first:
            notes.append(f"Left out as a second row of headers: row {rows[0] + 1}.")
        after_gap = np.diff(rows, prepend=rows[0]) > 1
        fullest_from_here = np.maximum.accumulate(filled[::-1])[::-1]
        ends = after_gap & ((words > 0) | ((numbers == 0) & (filled < max(2, self.columns / 2))))
        ends |= after_gap & (2 * fullest_from_here < self.columns)
        ends |= (words > 1) & (numbers == 0)
        ends[: first + 1] = False
        ends[np.isin(rows, self._rows_named_total())] = False
        end = int(ends.argmax()) if ends.any() else len(rows)
        while end > first + 1 and filled[end - 1] == 1 and not numbers[end - 1] and self._is_remark(rows[end - 1]):
            end -= 1
        if end < len(rows):
            notes.append(
                f"The table ends at row {rows[end - 1] + 1}. What stands from row {rows[end] + 1} on was not read."
            )
        return rows[first:end]

    def totals(self, rows: Integers) -> Mask:
        """Rows that sum up the others: at the end by their name or their figures, further up only by both."""
        named = np.isin(rows, self._rows_named_total())
        totals = np.zeros(len(rows), bool)
        end = len(rows)
        while end > 1 and named[end - 1]:
            end -= 1
        if 2 * end > len(rows) or end > 2:
            totals[end:] = True
        start = 0
        for index in np.flatnonzero(named[:end]).tolist():
            if any(self._sums(rows[start:index], rows[index])):
                totals[index], start = True, index + 1
        if end == len(rows) > 3 and self._is_unnamed_total(rows[~totals]):
            totals[-1] = True
        return totals

    def _numeric_columns(self, cells: slice, header: Area) -> Mask:
        grid, votes = self._grid, np.zeros(header.right)
        first_stretch = np.append(self.rows[1:][np.diff(self.rows) > 1], SHEET_ROWS)
        # The rows before the first empty one count most: those after it may be another table.
        for row, column, kind, value in zip(
            *(a[cells].tolist() for a in (grid.rows, grid.columns, grid.kinds, grid.values))
        ):
            text = grid.strings[int(value)] if kind == Kind.TEXT else "0"
            vote = 0 if is_missing(text) else 1 if is_numeric(text) else -0.9
            votes[column] += vote * (
                1 if row < first_stretch[0] or first_stretch[0] <= self.rows[min(1, len(self.rows) - 1)] else 0.01
            )
        return votes > 0

    def _rows_named_total(self) -> Integers:
        grid = self._grid
        values = grid.values[self._texts]
        named = [at for at in np.unique(values).tolist() if _TOTAL.fullmatch(folded(grid.strings[int(at)]))]
        return grid.rows[self._texts[np.isin(values, named)]].astype(np.intp)

    def _is_remark(self, row: int) -> bool:
        """Whether a row's one cell reads as a footnote, not as a name or a slip."""
        text = str(self._grid.cells(self._row(row)).get(0, -1))
        return text.lstrip().startswith(("*", "(", "†")) or ":" in text or len(text.split()) > 2

    def _row(self, row: int) -> Area:
        return self._grid.extent(Area("", int(row), 0, 1, SHEET_COLUMNS)) or Area("", int(row), 0)

    def _is_unnamed_total(self, rows: Integers) -> bool:
        """Every figure of the last row is its column's sum, and that is no accident of a few small numbers."""
        sums = self._sums(rows[:-1], rows[-1], least_terms=3)
        is_sparse = self._filled[self.rows.searchsorted(rows[-1])] < self.columns
        return bool(sums) and all(sums) and (len(sums) > 1 or is_sparse or len(rows) > 5)

    def _sums(self, above: Integers, row: int, least_terms: int = 1) -> list[bool]:
        """For each number in a row, whether it is the sum of those above it. Stops at the first that is not."""
        if not len(above):
            return []
        own = self._grid.within(self._row(row))
        verdicts = []
        for column, total in zip(own.columns[own.kinds == Kind.NUMBER].tolist(), own.values[own.kinds == Kind.NUMBER]):
            cells = self._grid.within(Area("", int(above[0]), column, int(above[-1] - above[0]) + 1))
            terms: Floats = cells.values[(cells.kinds == Kind.NUMBER) & np.isin(cells.rows, above)]
            alike = max(np.count_nonzero(terms > 0), np.count_nonzero(terms < 0))
            stands_out = least_terms == 1 or abs(total) > np.abs(terms).max(initial=0)
            verdicts.append(bool(alike >= least_terms and stands_out and np.isclose(terms.sum(), total, 1e-9, 0)))
            if least_terms > 1 and not verdicts[-1]:
                break
        return verdicts


def _is_words(text: str) -> bool:
    """Not a number, a missing mark, or a slip such as `3O`, all of which belong to the data."""
    if is_missing(text) or is_bare_dash(text) or is_numeric(text):
        return False
    return sum(map(str.isdigit, text)) < max(1, sum(map(str.isalpha, text)))
