"""Finds the rows of the table under a header: past empty rows, but not totals, footnotes or whatever stands below."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from xlreg.stats import Integers
from xlreg.table.area import SHEET_COLUMNS, SHEET_ROWS, Area
from xlreg.table.body import Body
from xlreg.table.book import Book
from xlreg.table.grid import Grid, Kind
from xlreg.table.numbers import is_bare_dash, is_missing
from xlreg.table.text import is_numeric, is_wording
from xlreg.table.totals import total_rows
from xlreg.words import listing

_UNIT = re.compile(r"[(\[].*[)\]]|in .+|\W+|\W*000s?")


@dataclass(frozen=True)
class Extent:
    header: Area
    """The whole header row of the table."""
    rows: Integers
    notes: list[str]


def table_under(book: Book, cells: Area, leading: Area | None = None) -> Extent:
    """The table that has these cells in its header row.

    Rows with nothing under the `leading` header are kept even far below, since they may be there to be predicted.
    """
    grid = book.grid(cells.sheet)
    declared = next((table for table in book.tables if table.header and table.header.overlap(cells) == cells), None)
    header = (declared and declared.header) or header_row(grid, cells)
    bottom = declared.area.bottom - declared.has_totals if declared else SHEET_ROWS
    body = Body(grid.within(header.part(1, 0, bottom - header.bottom, header.width)))
    rows, left_out, notes = body.rows, [bottom] * bool(declared and declared.has_totals), list[str]()
    if body.is_numeric.any():
        needed = np.array([leading.left] if leading and header.overlap(leading) else [], np.intp)
        first, end = (0, len(rows)) if declared else _data_rows(body, needed, notes)
        totals = total_rows(body, first, end)
        rows, left_out = rows[first:end][~totals], [*rows[first:end][totals].tolist(), *left_out]
    if left_out:
        notes.append(f"Left out as totals: {listing(f'row {row + 1}' for row in left_out)}.")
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
    """The first row with a number in whole columns, past any title and header, and past a stray figure above them."""
    inside = grid.within(columns)
    numeric = (
        int(row)
        for row, kind, value in zip(inside.rows, inside.kinds, inside.values)
        if kind != Kind.TEXT or is_numeric(grid.strings[int(value)])
    )
    if (first := next(numeric, None)) is None:
        return None
    later = next((row for row in numeric if row > first), first)
    between = inside.rows[slice(*inside.rows.searchsorted([first + 1, later]))]
    is_stray = len(between) and between[0] > first + 1 and is_wording(_first_text(inside, between[-1]))
    return later if is_stray else first


def _first_text(grid: Grid, row: int) -> str:
    return grid.strings[int(grid.values[grid.rows.searchsorted(row)])]


def _data_rows(body: Body, needed: Integers, notes: list[str]) -> tuple[int, int]:
    """The positions at which the data start and end."""
    rows, first = body.rows, int(_starts_with_units(body))
    if first:
        notes.append(f"Left out as a second row of headers: row {rows[0] + 1}.")
    end = next((at for at in _breaks(body) if at > first), len(rows))
    # Figures under an empty row, with no record among them, are someone's workings.
    is_record = body.is_complete | ((body.numbers > 1) & body.has_name)
    after_records = max(first, *np.flatnonzero(is_record[:end])[-1:], 0) + 1
    apart = after_records + np.flatnonzero(body.after_gap[after_records:end])
    if len(apart) and body.after_gap[:after_records].mean() < 0.4 and body.fills(needed)[apart[0] : end].any():
        end = int(apart[0])
    while end > first + 1 and _is_remark(body, end - 1):
        end -= 1
    if end < len(rows):
        notes.append(f"The table ends at row {rows[end - 1] + 1}. Nothing from row {rows[end] + 1} on was read.")
    return first, end


def _starts_with_units(body: Body) -> bool:
    """A row such as `($)`, `(kg)`, as distinct from a first record with `absent` for its one number."""
    if len(body.rows) < 3:
        return False
    texts = body.texts(0)
    is_all_text = len(texts) == body.filled[0] and not any(map(is_numeric, texts))
    if is_all_text and all(map(_UNIT.fullmatch, texts)) and not all(map(is_missing, texts)):
        return not all(map(is_bare_dash, texts))
    return _is_header(body, 0) or bool(is_all_text and body.words[0] and body.filled[0] < body.width)


def _is_header(body: Body, at: int) -> bool:
    """Words in place of all the numbers. A record that says `closed` throughout has the same one twice."""
    texts = body.texts(at)
    return bool(body.words[at] > 1 and not body.numbers[at] and len(set(texts)) == len(texts))


def _breaks(body: Body) -> Iterator[int]:
    """The rows that do not look like more of the same table."""
    has_words, has_numbers = body.words > 0, body.numbers > 0
    is_title = ~has_words & ~has_numbers & (body.filled < max(2, body.width / 2))
    leads_on = np.append((has_numbers & ~has_words & (2 * body.filled >= body.width))[1:], False)
    is_section = is_title & leads_on & (is_title[0] | (np.roll(body.is_complete, -1) & (body.width > 2)))
    ends = body.after_gap & ((is_title & ~is_section) | (has_words & ~has_numbers))
    for at in np.flatnonzero(ends | (has_words & (body.after_gap | ~has_numbers))).tolist():
        first_cell = body.row(at).take(slice(1))
        has_caption = first_cell.kinds[0] == Kind.TEXT and body.is_numeric[first_cell.columns[0]]
        is_record = body.is_complete[at] and not has_caption and body.width > 1
        if _is_header(body, at) or (body.after_gap[at] and not is_record and (ends[at] or not leads_on[at])):
            yield at


def _is_remark(body: Body, at: int) -> bool:
    """Whether a row is one cell that reads as a footnote, not as a name or a slip."""
    if body.filled[at] > 1 or body.numbers[at]:
        return False
    text = "".join(body.texts(at))
    return not text[:1].isalnum() or ":" in text or len(text.split()) > 2
