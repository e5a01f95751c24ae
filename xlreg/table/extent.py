"""Finds the rows of the table under a header: past empty rows, but not totals, footnotes or whatever stands below."""

import re
from dataclasses import dataclass

import numpy as np

from xlreg.stats import Integers
from xlreg.table.area import SHEET_COLUMNS, SHEET_ROWS, Area
from xlreg.table.body import Body
from xlreg.table.book import Book
from xlreg.table.grid import Grid, Kind
from xlreg.table.text import is_numeric
from xlreg.table.totals import is_named_summary, total_rows
from xlreg.words import listing

_UNIT = re.compile(r"[(\[].*[)\]]|in .+|\W+")


@dataclass(frozen=True)
class Extent:
    header: Area
    """The whole header row of the table."""
    rows: Integers
    notes: list[str]


def table_under(book: Book, cells: Area) -> Extent:
    """The table that has these cells in its header row."""
    grid = book.grid(cells.sheet)
    declared = next((table for table in book.tables if table.header and table.header.overlap(cells) == cells), None)
    header = (declared and declared.header) or header_row(grid, cells)
    bottom = declared.area.bottom - declared.has_totals if declared else SHEET_ROWS
    body = Body(grid.within(header.part(1, 0, bottom - header.bottom, header.width)))
    notes: list[str] = []
    rows = body.rows if declared or not body.is_numeric.any() else _data_rows(body, notes)
    totals = total_rows(body, rows)
    if left_out := [*rows[totals].tolist(), *[bottom] * bool(declared and declared.has_totals)]:
        notes.append(f"Left out as totals: {listing(f'row {row + 1}' for row in left_out)}.")
    rows = rows[~totals]
    if body.width == 1 and len(rows):  # with no neighbours to tell otherwise, an empty row is a missing value
        rows = np.setdiff1d(np.arange(rows[0], rows[-1] + 1), left_out)
    return Extent(header, rows, notes)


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


def _data_rows(body: Body, notes: list[str]) -> Integers:
    rows, first = body.rows, int(_starts_with_units(body))
    if first:
        notes.append(f"Left out as a second row of headers: row {rows[0] + 1}.")
    breaks = (at for at in _breaks(body).tolist() if at > first)
    end = next((at for at in breaks if not is_named_summary(body, rows[first:at], rows[at])), len(rows))
    while end > first + 1 and _is_remark(body, end - 1):
        end -= 1
    if end < len(rows):
        notes.append(f"The table ends at row {rows[end - 1] + 1}. Rows from {rows[end] + 1} on were not read.")
    return rows[first:end]


def _starts_with_units(body: Body) -> bool:
    """A row such as `($)`, `(kg)`, as distinct from a first record with `absent` for its one number."""
    texts = body.texts(body.rows[0])
    if len(body.rows) < 3 or not body.words[0] or len(texts) < body.filled[0] or any(map(is_numeric, texts)):
        return False
    return bool(body.words[0] > 1 or all(map(_UNIT.fullmatch, texts)) or body.filled[0] < body.width)


def _breaks(body: Body) -> Integers:
    """The rows that do not look like more of the same table."""
    has_words, has_numbers = body.words > 0, body.numbers > 0
    is_title = ~has_words & ~has_numbers & (body.filled < max(2, body.width / 2))
    leads_on = np.append((has_numbers & ~has_words & (2 * body.filled >= body.width))[1:], False)
    is_section = is_title & leads_on & is_title[0]  # the first section has a name too
    is_bad_record = has_words & has_numbers & leads_on
    stays_sparse = np.maximum.accumulate(body.filled[::-1])[::-1] < body.width / 2
    starts_anew = (is_title & ~is_section) | (has_words & ~is_bad_record) | stays_sparse
    return np.flatnonzero((body.after_gap & starts_anew) | ((body.words > 1) & ~has_numbers))


def _is_remark(body: Body, at: int) -> bool:
    """Whether a row is one cell that reads as a footnote, not as a name or a slip."""
    if body.filled[at] > 1 or body.numbers[at]:
        return False
    text = "".join(body.texts(body.rows[at]))
    return not text[:1].isalnum() or ":" in text or len(text.split()) > 2
