"""Reads the places that references point to as labelled lines of cells."""

from dataclasses import replace

import numpy as np

from xlreg import limits
from xlreg.errors import InputError
from xlreg.table.area import SHEET_COLUMNS, SHEET_ROWS, Area
from xlreg.table.book import Book
from xlreg.table.column import Column
from xlreg.table.extent import first_data_row, table_under
from xlreg.table.grid import Kind
from xlreg.table.labels import margin_above_labels, starts_with_labels
from xlreg.table.references import Place
from xlreg.words import counted, listing

Lines = dict[Place, list[Column]]


def read_places(
    book: Book, places: list[Place], labels: bool | None, across: bool | None, paired: bool, notes: list[str]
) -> Lines:
    """`Reader.columns` explains the arguments."""
    settled = {place: place for place in places}
    if not across and labels is not False:
        settled |= _whole_columns_as_headers(book, places)
    headed = [place.area for place in settled.values() if place.headed]
    tables = _tables(book, headed, paired, notes)
    plain = _plain(book, {given: place.area for given, place in settled.items() if not place.headed}, across, paired)
    everything = [column for columns in plain.values() for column in columns]
    margin = 0 if labels is False else margin_above_labels(everything)
    if margin or (_has_labels(book, everything, headed) if labels is None else labels):
        plain = {
            place: [column.labelled(book.date1904, margin) for column in columns] for place, columns in plain.items()
        }
    lines = {given: tables[place.area] if place.headed else plain[given] for given, place in settled.items()}
    _check_count(sum(map(len, lines.values())), bool(across))
    return _same_length(lines) if paired else {place: list(map(_trimmed, lines[place])) for place in lines}


def _whole_columns_as_headers(book: Book, places: list[Place]) -> dict[Place, Place]:
    """`B:B` stands for the table in column B, whatever titles and totals share the column with it."""
    settled: dict[Place, Place] = {}
    whole = [place.area for place in places if place.area.height == SHEET_ROWS]
    for sheet in {area.sheet for area in whole}:
        grid, areas = book.grid(sheet), [area for area in whole if area.sheet == sheet]
        first = min((row for area in areas if (row := first_data_row(grid, area)) is not None), default=0)
        above = [grid.within(area.part(0, 0, first, area.width)).rows for area in areas]
        filled = np.bincount(np.concatenate(above), minlength=1)
        if filled.any():
            header = len(filled) - 1 - int(filled[::-1].argmax())  # the lowest of the fullest rows
            settled |= {Place(area): Place(area.part(header, 0, 1, area.width), headed=True) for area in areas}
    return settled


def _tables(book: Book, headers: list[Area], paired: bool, notes: list[str]) -> dict[Area, list[Column]]:
    """The columns under header cells. Those of one table share its rows."""
    columns: dict[Area, list[Column]] = {}
    for cells in headers:
        if cells not in columns:
            extent = table_under(book, cells, headers[0] if paired else None)
            notes += extent.notes
            offsets = np.append(0, extent.rows - cells.top)
            for area in (area for area in headers if area == cells or extent.header.overlap(area) == area):
                block = book.grid(area.sheet).cells(replace(area, height=int(offsets[-1]) + 1))
                whole = len(offsets) == block.area.height
                lines = [column if whole else column.take(offsets) for column in Column.split(block)]
                columns[area] = [column.labelled(book.date1904) for column in lines]
    return columns


def _plain(book: Book, areas: dict[Place, Area], across: bool | None, paired: bool) -> Lines:
    """The lines of ranges given by address, as far as any of them holds something."""
    by_rows = {place: is_row(place) if across is None else across for place in areas}
    lengths = {place: area.width if by_rows[place] else area.height for place, area in areas.items()}
    if paired and len(set(lengths.values())) > 1:
        raise _unequal({area: lengths[place] for place, area in areas.items()})
    extents = {place: book.grid(area.sheet).extent(area) for place, area in areas.items()}
    filled = [(areas[place], extent) for place, extent in extents.items() if extent]
    top = min((extent.top - area.top for area, extent in filled), default=0)
    left = min((extent.left - area.left for area, extent in filled), default=0)
    bottom = max((extent.bottom - area.top for area, extent in filled), default=1)
    right = max((extent.right - area.left for area, extent in filled), default=1)
    lines = {}
    for place, area in areas.items():
        row, column = top * (area.height == SHEET_ROWS), left * (area.width == SHEET_COLUMNS)
        width = right - column if by_rows[place] or area.width == SHEET_COLUMNS else area.width
        height = bottom - row if not by_rows[place] or area.height == SHEET_ROWS else area.height
        _check_count(height if by_rows[place] else width, by_rows[place])
        cells = book.grid(area.sheet).cells(area.overlap(area.part(row, column, height, width)) or area.part(0, 0))
        lines[place] = Column.split(cells, by_rows[place])
    return lines


def _has_labels(book: Book, columns: list[Column], headers: list[Area]) -> bool:
    header_rows = {(area.sheet, area.top) for area in headers}
    tables = [table.header for table in book.tables if table.header]
    return any(
        (column.line.sheet, column.line.top) in header_rows or any(t.overlap(column.line.part(0, 0)) for t in tables)
        for column in columns
        if not column.across
    ) or starts_with_labels(columns)


def _check_count(variables: int, across: bool) -> None:
    what, advice = ("rows", "Choose fewer, or group by columns.") if across else ("columns", "Choose fewer.")
    limits.check(f"The ranges have {{}} {what}", variables, limits.COLUMNS, advice)


def is_row(place: Place) -> bool:
    return not place.headed and place.area.height == 1 < place.area.width


def covering(columns: list[Column]) -> Area:
    first, last = columns[0].line, columns[-1].line
    return first.part(0, 0, last.bottom - first.top, last.right - first.left)


def _trimmed(column: Column) -> Column:
    filled = np.flatnonzero(column.kinds != Kind.EMPTY)
    return column.take(slice(0, filled[-1] + 1 if len(filled) else 0))


def _same_length(lines: Lines) -> Lines:
    """Ranges given by address follow a table beside them past its empty rows and totals."""
    table = next((columns[0] for columns in lines.values() if columns[0].area is None and len(columns[0])), None)
    for place, columns in lines.items():
        if table and len(columns[0]) > len(table) and np.isin(table.numbering, columns[0].numbering).all():
            lines[place] = [column.take(np.isin(column.numbering, table.numbering)) for column in columns]
    if len({len(columns[0]) for columns in lines.values()}) > 1:
        raise _unequal({covering(columns): len(columns[0]) for columns in lines.values()})
    return lines


def _unequal(lengths: dict[Area, int]) -> InputError:
    examples = {length: area for area, length in reversed(lengths.items())}
    sizes = listing(f"{area} has {counted(length, 'value')}" for length, area in reversed(examples.items()))
    return InputError(f"The ranges must be equally long, but {sizes}. Make them cover the same rows.")
