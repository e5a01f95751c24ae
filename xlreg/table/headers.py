"""Finds columns by the text of their headers."""

import difflib
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import product

import numpy as np

from xlreg.errors import InputError
from xlreg.table.area import SHEET_COLUMNS, SHEET_ROWS, Area
from xlreg.table.book import Book
from xlreg.table.extent import header_row
from xlreg.table.grid import Grid, Kind
from xlreg.table.numbers import all_folded, folded, is_missing
from xlreg.table.text import is_numeric
from xlreg.words import listing, quoted

_DEPTH = 200  # rows in which a header's data must begin
_MOST_CANDIDATES = 50  # past this, the text is a value in the data
_SUGGESTED_ROWS = 20
_AFTER_MEAN = ("Variance", "Known Variance", "Standard Error")


class Headers:
    def __init__(self, book: Book, sheets: Sequence[str]) -> None:
        self._book, self._sheets = book, sheets
        self.cells = cache(self._cells)

    def find(self, texts: Sequence[str], together: bool) -> list[Area]:
        """Each header's cell. Unless `together`, headers may stand in different tables."""
        for text in texts:
            if not self.cells(text):
                raise self.unknown(text)
        rows = set.intersection(*({(cell.sheet, cell.top) for cell in self.cells(text)} for text in texts))
        options = [option for row in sorted(rows) for option in self._in_row(texts, *row)]
        for evidence in _has_numbers_beneath, _has_anything_beneath:
            if found := [cells for cells in options if any(evidence(self._book.grid(c.sheet), c) for c in cells)]:
                return self._only(found, texts)
        if not rows and not together:
            return [self.find([text], together)[0] for text in texts]
        places = listing(f"{quoted(text)} is in {self.cells(text)[0]}" for text in texts)
        problem = "there are no data beneath" if rows else "they must be in one row of one table"
        raise InputError(f"{places}, but {problem}. Check the headers, or give ranges such as B1:B43.")

    def unknown(self, text: str) -> InputError:
        headers = {folded(header): header for header in self._likely_headers()}
        close = difflib.get_close_matches(folded(text), headers, n=1)
        hint = f" Did you mean {quoted(headers[close[0]])}?" if close else ""
        if headers and not close:
            hint = f" The headers include {listing(map(quoted, headers.values()))}."
        where = f"sheet {self._sheets[0]}" if len(self._sheets) == 1 else self._book.name
        return InputError(f"{quoted(text)} is not a header in {where}, nor a range or a defined name.{hint}")

    @cached_property
    def _spellings(self) -> dict[int, list[str]]:
        """Each list of strings, folded, by its identity. The sheets of one file share a list."""
        lists = {id(grid.strings): grid.strings for grid in map(self._book.grid, self._sheets)}
        return {identity: all_folded(strings) for identity, strings in lists.items()}

    def _cells(self, text: str) -> list[Area]:
        """Every cell that could be this header."""
        found, wanted = [], folded(text)
        for sheet in self._sheets:
            grid = self._book.grid(sheet)
            positions = [at for at, spelling in enumerate(self._spellings[id(grid.strings)]) if spelling == wanted]
            places = np.flatnonzero(grid.kinds == Kind.TEXT) if positions else np.empty(0, np.intp)
            places = places[np.isin(grid.values[places], positions)]
            if text.strip().isdecimal():
                places = np.append(places, np.flatnonzero((grid.kinds == Kind.NUMBER) & (grid.values == float(text))))
            cells = (Area(sheet, int(grid.rows[at]), int(grid.columns[at])) for at in places[:_MOST_CANDIDATES])
            found += [cell for cell in cells if not _is_number_among_numbers(grid, cell)]
        return [
            cell for cell in found if len(found) == 1 or not _is_in_report(self._book.grid(cell.sheet), cell)
        ] or found

    def _in_row(self, texts: Sequence[str], sheet: str, row: int) -> Iterator[tuple[Area, ...]]:
        """Up to two ways of finding the headers in a row. An exact spelling beats one that differs in case."""
        grid, choices = self._book.grid(sheet), []
        for text in texts:
            cells = [cell for cell in self.cells(text) if (cell.sheet, cell.top) == (sheet, row)]
            choices.append([cell for cell in cells if len(cells) > 1 and grid.cells(cell).get(0, 0) == text] or cells)
        return (option for option, _ in zip(product(*choices), range(2)))

    def _only(self, found: list[tuple[Area, ...]], texts: Sequence[str]) -> list[Area]:
        for text, cells in zip(texts, zip(*found)):
            if len(places := dict.fromkeys(cells)) > 1:
                advice = "Choose with --sheet, or give" if len({cell.sheet for cell in places}) > 1 else "Give"
                raise InputError(f"{quoted(text)} heads data in {listing(places)}. {advice} ranges such as B1:B43.")
        return list(found[0])

    def _likely_headers(self) -> Iterator[str]:
        for sheet in self._sheets:
            grid = self._book.grid(sheet)
            if extent := grid.extent(Area(sheet, 0, 0, SHEET_ROWS, SHEET_COLUMNS)):
                top = grid.within(extent.part(0, 0, _SUGGESTED_ROWS, extent.width))
                rows = top.rows[top.kinds == Kind.TEXT]
                fullest = np.bincount(rows).argmax() if len(rows) else -1
                yield from top.take(top.rows == fullest).texts()


def _beneath(grid: Grid, cell: Area) -> Grid:
    return grid.within(cell.part(1, 0, min(_DEPTH, SHEET_ROWS - cell.bottom)))


def _has_anything_beneath(grid: Grid, cell: Area) -> bool:
    return bool(grid.extent(cell.part(1, 0, SHEET_ROWS - cell.bottom)))


def _has_numbers_beneath(grid: Grid, cell: Area) -> bool:
    """Whether the first thing under the cell, past any missing values, is a number. Under a title it is a header."""
    below = _beneath(grid, cell)
    for kind, value in zip(below.kinds.tolist(), below.values.tolist()):
        if kind != Kind.ERROR and not (kind == Kind.TEXT and is_missing(grid.strings[int(value)])):
            return kind != Kind.TEXT or is_numeric(grid.strings[int(value)])
    return False


def _is_in_report(grid: Grid, cell: Area) -> bool:
    """Whether the cell is a variable's label in a block that the ToolPak wrote."""
    header = header_row(grid, cell)
    columns = header.left, cell.left, cell.left - 1
    captions = [grid.within(Area("", cell.bottom, column, 3)).texts()[:2] for column in columns]
    is_matrix = len(captions[0]) == 2 and captions[0] == grid.within(header).texts()[:2]
    return is_matrix or any(found[:1] == ["Mean"] and found[-1] in _AFTER_MEAN for found in captions)


def _is_number_among_numbers(grid: Grid, cell: Area) -> bool:
    return cell.top > 0 and grid.within(cell.part(-1, 0, 2)).kinds.tolist() == [Kind.NUMBER, Kind.NUMBER]
