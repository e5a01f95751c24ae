"""What stands below a header row, summed up row by row, as evidence of where its table ends."""

from functools import cached_property

import numpy as np

from xlreg.stats import Floats, Integers, Mask
from xlreg.table.area import SHEET_COLUMNS, Area
from xlreg.table.grid import Grid, Kind
from xlreg.table.labels import are_years
from xlreg.table.numbers import all_folded, is_bare_dash, is_missing
from xlreg.table.text import Conventions, is_numeric, read_texts

_SAMPLE = 40  # rows that show what each column holds
_LARGEST = 1e200  # that can be added up
_WITNESSES = 20  # columns, enough to tell a total by


class Body:
    """Arrays have an item for each row that holds something, and `at` is a position in them."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._starts = np.flatnonzero(np.diff(grid.rows, prepend=-1))
        self.rows: Integers = grid.rows[self._starts].astype(np.intp)
        self.filled: Integers = np.diff(self._starts, append=len(grid.rows))
        self.after_gap: Mask = np.diff(self.rows, prepend=self.rows[:1]) > 1
        self._sample = grid.take(slice(self.filled[:_SAMPLE].sum()))
        self.width = len(np.unique(self._sample.columns))
        # Rows after the first empty one count for little, since they may be another table.
        weights = np.append([1, 1], np.where(np.cumsum(self.after_gap[2:_SAMPLE]), 0.01, 1))
        self._weights = weights[self.rows.searchsorted(self._sample.rows)]
        self.is_numeric = self._share([_vote(self._sample, at) for at in range(len(self._sample.rows))]) > 0
        """Which of the sheet's columns hold mostly numbers."""

    @cached_property
    def is_complete(self) -> Mask:
        """The row has something in each column that the first rows mostly fill."""
        held = self._share(np.ones(len(self._weights)))
        return self.fills(np.flatnonzero(held >= 0.8 * held.max()))

    @cached_property
    def has_name(self) -> Mask:
        """The row has something in the table's first column."""
        return self.fills(self._sample.columns.min(keepdims=True).astype(np.intp))

    @cached_property
    def numbers(self) -> Integers:
        """How many of the numeric columns hold a number, or a mark or slip in place of one."""
        return np.asarray(self._numeric_cells - self.words)

    @cached_property
    def words(self) -> Integers:
        """How many of the numeric columns hold words. `3O` is a slip, but a row of `Q1`, `Q2` or of years is words."""
        grid, (places, values) = self.grid, self._texts
        unread = places[np.isnan(values)]
        distinct, which = np.unique(grid.values[unread], return_inverse=True)
        wordiness = np.array([_wordiness(grid.strings[int(index)]) for index in distinct], int)[which]
        rows = self.rows.searchsorted(grid.rows[unread])
        words, texts = (np.bincount(rows[wordiness > least], minlength=len(self.rows)) for least in (1, 0))
        cells = self._numeric_cells
        words = np.where((texts == cells) & (texts > 1), texts, words)
        for at in self._period_headers(words > 0):
            words[at] = cells[at]
        return words

    @cached_property
    def figures(self) -> Floats:
        """The numbers in some of the numeric columns, with NaN for dates and all else."""
        grid, (places, values) = self.grid, self._texts
        columns = np.flatnonzero(self.is_numeric)[:_WITNESSES]
        table = np.full((len(columns) + 1, len(self.rows)), np.nan)  # its last row takes the cells that are not wanted
        starts = np.full(SHEET_COLUMNS, len(columns) * len(self.rows), np.int32)
        starts[columns] = np.arange(len(columns)) * len(self.rows)
        cells = starts[grid.columns] + np.arange(len(self.rows), dtype=np.int32).repeat(self.filled)
        table.put(cells, grid.values)
        table.put(cells[(grid.kinds != Kind.NUMBER) | (grid.values > _LARGEST) | (grid.values < -_LARGEST)], np.nan)
        table.put(cells[places], values)
        return table[:-1].T

    def fills(self, columns: Integers) -> Mask:
        wanted = np.bincount(columns, minlength=SHEET_COLUMNS).astype(bool)
        return np.asarray(self._count(wanted[self.grid.columns]) == len(columns))

    def row(self, at: int) -> Grid:
        return self.grid.within(Area("", int(self.rows[at]), 0, 1, SHEET_COLUMNS))

    def texts(self, at: int) -> list[str]:
        """Folded."""
        return all_folded(self.row(at).texts())

    @cached_property
    def _numeric_cells(self) -> Integers:
        return self._count(self.is_numeric[self.grid.columns])

    @cached_property
    def _texts(self) -> tuple[Integers, Floats]:
        """Where text stands in the numeric columns, and the number that each could be."""
        grid = self.grid
        places = np.flatnonzero(grid.kinds == Kind.TEXT)
        places = places[self.is_numeric[grid.columns[places]]]
        distinct, which = np.unique(grid.values[places], return_inverse=True)
        reading = read_texts([grid.strings[int(index)] for index in distinct], np.empty(0), Conventions())
        return places, np.where(reading.unclear, reading.options[0], reading.values)[which]

    def _period_headers(self, has_words: Mask) -> list[int]:
        """Rows that start a stretch with years or dates, above columns that hold neither."""
        starts = np.append(0, np.flatnonzero(self.after_gap))
        figures = self.figures[starts]
        years, steps = are_years(figures), np.abs(np.diff(figures, axis=1))
        is_telling = (
            (steps == 1).any(axis=1) | ((steps == 0).any(axis=1) & ~self.is_complete[starts]) | has_words[starts]
        )
        is_odd = is_telling & years.any(axis=1) & (are_years(self.figures[:_SAMPLE]).any(axis=1).mean() < 0.5)
        if (is_date := self.grid.kinds == Kind.DATE).any():
            holds_others = self._share(is_date[: len(self._weights)] - 0.5) < 0
            is_odd |= self._count(is_date & holds_others[self.grid.columns])[starts] > 1
        return list(starts[is_odd & (years | np.isnan(figures)).all(axis=1)])

    def _share(self, votes: Floats | list[float]) -> Floats:
        """A vote for each of the sample's cells, added up by the sheet's columns."""
        return np.bincount(self._sample.columns, self._weights * votes, SHEET_COLUMNS).astype(float)

    def _count(self, cells: Mask) -> Integers:
        return self.filled if cells.all() else np.add.reduceat(cells, self._starts, dtype=np.intp)


def _vote(cells: Grid, at: int) -> float:
    """A tie goes to numbers."""
    if int(cells.kinds[at]) != Kind.TEXT or is_numeric(text := cells.strings[int(cells.values[at])]):
        return 1
    return 0 if is_missing(text) else -0.9


def _wordiness(text: str) -> int:
    """0 for a missing mark, 1 for what may be a slip, and 2 for words."""
    if is_missing(text) or is_bare_dash(text):
        return 0
    return 1 + (sum(map(str.isdigit, text)) < max(1, sum(map(str.isalpha, text))))
