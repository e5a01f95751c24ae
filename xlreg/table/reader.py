"""A tool's view of the workbook: it asks for references, and gets labelled columns, with notes kept on the way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from xlreg import limits
from xlreg.errors import InputError
from xlreg.table.area import SHEET_COLUMNS, SHEET_ROWS, Area
from xlreg.table.book import Book
from xlreg.table.column import Column
from xlreg.table.extent import first_data_row, table_under
from xlreg.table.grid import Kind
from xlreg.table.headers import Headers
from xlreg.table.labels import margin_above_labels, starts_with_labels
from xlreg.table.numbers import folded
from xlreg.table.references import Place, resolve
from xlreg.table.text import Conventions
from xlreg.table.variable import Variable, read_variable
from xlreg.words import counted, listing


@dataclass
class Reader:
    book: Book
    labels: bool | None = None
    sheet: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    pins: Mapping[str, Sequence[Place]] = field(default_factory=dict)
    """On a refresh, where each reference of the stored request points today."""
    memory: dict[str, list[str]] = field(default_factory=dict)
    """Choices that a refresh must repeat, such as a seed. It starts with what an earlier run stored, unchecked."""
    typed: Mapping[str, str | float] = field(default_factory=dict)
    """On a refresh, what the user has typed into the report's input cells, by the caption to the left of each."""
    notes: list[str] = field(default_factory=list)
    places: dict[str, Sequence[Place]] = field(default_factory=dict)
    """Where each reference pointed."""
    used: dict[str, list[Area]] = field(default_factory=dict)
    """The cells that each reference came to, labels included."""

    @property
    def conventions(self) -> Conventions:
        return Conventions(self.decimal, self.date_order, self.book.date1904)

    def columns(
        self, references: Sequence[str], *, paired: bool = False, across: bool | None = False
    ) -> list[list[Column]]:
        """Each reference's columns. Ask for all of a request's at once: one decision on labels covers them.

        `paired` columns must be equally long, and stay so; others lose their empty ends.
        `across` reads rows instead of columns. None does so where a range is a single row.
        """
        self._locate(references, together=paired)
        places = [place for reference in references for place in self.places[reference]]
        if across is None and paired:
            across = _is_row(places[0])
        lines = self._read(dict.fromkeys(places), across, paired)
        groups = [[column for place in self.places[reference] for column in lines[place]] for reference in references]
        for reference, group in zip(references, groups):
            self.used[reference] = [_covering(lines[place]) for place in self.places[reference]]
            if not any(column.kinds.any() for column in group):
                raise InputError(f"{listing(self.used[reference])} holds no data. Check the range and the sheet.")
        self._note_hidden([column for group in groups for column in group])
        return groups

    def variable(self, column: Column, categories: bool = False) -> Variable:
        """A column as numbers, with NaN where one is missing."""
        return read_variable(column, self.conventions, self.notes, categories)

    def seed(self, given: int | None) -> int:
        """The seed to draw with: the user's, else the stored one, else a new one. It is always recorded."""
        stored = "".join(self.memory.get("seed", ()))
        if given is None:
            given = (
                int(stored)
                if stored.isdecimal() and len(stored) < 40
                else int(np.random.default_rng().integers(1, 10**9))
            )
        self.memory["seed"] = [str(given)]
        return given

    def names_cells(self, text: str) -> bool:
        """Whether text is a reference or a header, either of which wins over reading it as a term."""
        return text in self.pins or bool(self._resolve(text) or self.headers.cells(text))

    @cached_property
    def headers(self) -> Headers:
        return Headers(self.book, [self.book.sheet(self.sheet)] if self.sheet else self.book.data_sheets)

    def _resolve(self, text: str) -> list[Place] | None:
        try:
            places = resolve(text, self.book, self.book.sheet(self.sheet or self.book.active))
        except InputError:
            if self.headers.cells(text):
                return None
            raise
        if places and len(places) == 1 and (area := places[0].area).height == area.width == 1 and not places[0].headed:
            # CO2 is a cell's address too. If that cell is empty, a header was meant, whether or not there is one.
            return None if self.headers.cells(text) or not self.book.grid(area.sheet).extent(area) else places
        return places

    def _locate(self, references: Sequence[str], together: bool) -> None:
        headers = []
        for text in dict.fromkeys(references):
            if places := self._pinned(text) if text in self.pins else self._resolve(text):
                self.places[text] = places
            else:
                headers.append(text)
        for text, cell in zip(headers, self.headers.find(headers, together) if headers else ()):
            self.places[text] = [Place(cell, headed=True)]

    def _pinned(self, text: str) -> Sequence[Place]:
        """The pin follows a header that was renamed or moved, but not one that was retyped in another column."""
        pin = self.pins[text][0]
        if pin.headed and folded(str(self.book.grid(pin.area.sheet).cells(pin.area).get(0, 0))) != folded(text):
            moved = Headers(self.book, [pin.area.sheet]).cells(text)
            return [Place(cell, headed=True) for cell in moved[:1] if len(moved) == 1] or self.pins[text]
        return self.pins[text]

    def _read(self, places: Mapping[Place, None], across: bool | None, paired: bool) -> dict[Place, list[Column]]:
        settled = self._whole_columns_settled(list(places), bool(across))
        headed = [place.area for place in settled.values() if place.headed]
        tables = self._tables(headed)
        plain = self._plain({given: place.area for given, place in settled.items() if not place.headed}, across, paired)
        everything = [column for columns in plain.values() for column in columns]
        margin = 0 if self.labels is False else margin_above_labels(everything)
        if margin or self._has_labels(everything, headed):
            plain = {
                place: [column.labelled(self.book.date1904, margin) for column in columns]
                for place, columns in plain.items()
            }
        lines = {given: tables[place.area] if place.headed else plain[given] for given, place in settled.items()}
        _check_count(sum(map(len, lines.values())), bool(across))
        return _same_length(lines) if paired else {place: list(map(_trimmed, lines[place])) for place in lines}

    def _whole_columns_settled(self, places: list[Place], across: bool) -> dict[Place, Place]:
        """`B:B` stands for the table in column B, whatever titles and totals share the column with it."""
        settled = {place: place for place in places}
        whole = [place.area for place in places if place.area.height == SHEET_ROWS]
        for sheet in {area.sheet for area in whole} if not across and self.labels is not False else ():
            grid, areas = self.book.grid(sheet), [area for area in whole if area.sheet == sheet]
            first = min((row for area in areas if (row := first_data_row(grid, area)) is not None), default=0)
            above = [grid.within(area.part(0, 0, first, area.width)).rows for area in areas]
            filled = np.bincount(np.concatenate(above), minlength=1)
            if filled.any():
                header = len(filled) - 1 - int(filled[::-1].argmax())  # the lowest of the fullest rows
                settled |= {Place(area): Place(area.part(header, 0, 1, area.width), headed=True) for area in areas}
        return settled

    def _tables(self, headers: list[Area]) -> dict[Area, list[Column]]:
        """The columns under header cells. Those of one table share its rows."""
        columns: dict[Area, list[Column]] = {}
        for cells in headers:
            if cells not in columns:
                extent = table_under(self.book, cells)
                self.notes += extent.notes
                offsets = np.append(0, extent.rows - cells.top)
                for area in (area for area in headers if area == cells or extent.header.overlap(area) == area):
                    block = self.book.grid(area.sheet).cells(replace(area, height=int(offsets[-1]) + 1))
                    whole = len(offsets) == block.area.height
                    lines = [column if whole else column.take(offsets) for column in Column.split(block)]
                    columns[area] = [column.labelled(self.book.date1904) for column in lines]
        return columns

    def _plain(self, areas: dict[Place, Area], across: bool | None, paired: bool) -> dict[Place, list[Column]]:
        """The lines of ranges given by address, as far as any of them holds something."""
        by_rows = {place: _is_row(place) if across is None else across for place in areas}
        lengths = {place: area.width if by_rows[place] else area.height for place, area in areas.items()}
        if paired and len(set(lengths.values())) > 1:
            raise _unequal({area: lengths[place] for place, area in areas.items()})
        extents = {place: self.book.grid(area.sheet).extent(area) for place, area in areas.items()}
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
            cells = self.book.grid(area.sheet).cells(
                area.overlap(area.part(row, column, height, width)) or area.part(0, 0)
            )
            lines[place] = Column.split(cells, by_rows[place])
        return lines

    def _has_labels(self, columns: list[Column], headers: list[Area]) -> bool:
        if self.labels is not None:
            return self.labels
        header_rows = {(area.sheet, area.top) for area in headers}
        tables = [table.header for table in self.book.tables if table.header]
        return any(
            (column.line.sheet, column.line.top) in header_rows
            or any(t.overlap(column.line.part(0, 0)) for t in tables)
            for column in columns
            if not column.across
        ) or starts_with_labels(columns)

    def _note_hidden(self, columns: list[Column]) -> None:
        for sheet, column in {column.line.sheet: column for column in columns if not column.across}.items():
            hidden = self.book.grid(sheet).hidden_rows + 1
            if len(hidden) and len(used := np.intersect1d(hidden, column.numbering)):
                rows = "row" + "s" * (len(used) > 1)
                self.notes.append(f"Used although hidden or filtered out: {rows} {listing(used, len(used))}.")


def _check_count(variables: int, across: bool) -> None:
    what, advice = ("rows", "Choose fewer, or group by columns.") if across else ("columns", "Choose fewer.")
    limits.check(f"The ranges have {{}} {what}", variables, limits.COLUMNS, advice)


def _is_row(place: Place) -> bool:
    return not place.headed and place.area.height == 1 < place.area.width


def _covering(columns: list[Column]) -> Area:
    first, last = columns[0].line, columns[-1].line
    return first.part(0, 0, last.bottom - first.top, last.right - first.left)


def _trimmed(column: Column) -> Column:
    filled = np.flatnonzero(column.kinds != Kind.EMPTY)
    return column.take(slice(0, filled[-1] + 1 if len(filled) else 0))


def _same_length(lines: dict[Place, list[Column]]) -> dict[Place, list[Column]]:
    """Ranges given by address follow a table beside them past its empty rows and totals."""
    table = next((columns[0] for columns in lines.values() if columns[0].area is None and len(columns[0])), None)
    for place, columns in lines.items():
        if table and len(columns[0]) > len(table) and np.isin(table.numbering, columns[0].numbering).all():
            lines[place] = [column.take(np.isin(column.numbering, table.numbering)) for column in columns]
    if len({len(columns[0]) for columns in lines.values()}) > 1:
        raise _unequal({_covering(columns): len(columns[0]) for columns in lines.values()})
    return lines


def _unequal(lengths: dict[Area, int]) -> InputError:
    examples = {length: area for area, length in reversed(lengths.items())}
    sizes = listing(f"{area} has {counted(length, 'value')}" for length, area in reversed(examples.items()))
    return InputError(f"The ranges must be equally long, but {sizes}. Make them cover the same rows.")
