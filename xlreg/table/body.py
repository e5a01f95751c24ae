"""What stands below a header row, summed up row by row, as evidence of where its table ends."""

from functools import cached_property

import numpy as np

from xlreg.stats import Integers, Mask
from xlreg.table.area import SHEET_COLUMNS, Area
from xlreg.table.grid import Grid, Kind
from xlreg.table.numbers import is_bare_dash, is_missing
from xlreg.table.text import is_numeric

_SAMPLE = 40  # rows that show what each column holds


class Body:
    """Arrays have an item for each row that holds something."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._starts = np.flatnonzero(np.diff(grid.rows, prepend=-1))
        self.rows: Integers = grid.rows[self._starts].astype(np.intp)
        self.filled: Integers = np.diff(self._starts, append=len(grid.rows))
        self.after_gap: Mask = np.diff(self.rows, prepend=self.rows[:1]) > 1
        self._sample = grid.take(slice(self.filled[:_SAMPLE].sum()))
        self.width = len(np.unique(self._sample.columns))

    @cached_property
    def is_numeric(self) -> Mask:
        """Which of the sheet's columns hold mostly numbers."""
        sample, votes = self._sample, np.zeros(SHEET_COLUMNS)
        # Rows after the first empty one count for little, since they may be another table.
        weights = np.where(np.cumsum(self.after_gap[2:_SAMPLE]), 0.01, 1)
        weights = np.append([1, 1], weights)[self.rows.searchsorted(sample.rows)]
        for column, kind, value, weight in zip(
            *(a.tolist() for a in (sample.columns, sample.kinds, sample.values, weights))
        ):
            votes[column] += weight * (_vote(sample.strings[int(value)]) if kind == Kind.TEXT else 1)
        return votes > 0

    @cached_property
    def words(self) -> Integers:
        """How many of the numeric columns hold words."""
        grid = self.grid
        texts = np.flatnonzero(grid.kinds == Kind.TEXT)
        texts = texts[self.is_numeric[grid.columns[texts]]]
        distinct, which = np.unique(grid.values[texts], return_inverse=True)
        are_words = np.array([_is_words(grid.strings[int(at)]) for at in distinct], bool)
        return np.bincount(self.rows.searchsorted(grid.rows[texts[are_words[which]]]), minlength=len(self.rows))

    @cached_property
    def numbers(self) -> Integers:
        """How many of the numeric columns hold a number, or a mark or slip in place of one."""
        return np.asarray(np.add.reduceat(self.is_numeric[self.grid.columns], self._starts, dtype=np.intp) - self.words)

    def row(self, row: int) -> Grid:
        return self.grid.within(Area("", int(row), 0, 1, SHEET_COLUMNS))

    def texts(self, row: int) -> list[str]:
        cells = self.row(row)
        return [cells.strings[int(at)].strip() for at in cells.values[cells.kinds == Kind.TEXT]]


def _vote(text: str) -> float:
    """A tie goes to numbers."""
    return 0 if is_missing(text) else 1 if is_numeric(text) else -0.9


def _is_words(text: str) -> bool:
    """Not a number, a missing mark, or a slip such as `3O`, all of which belong to the data."""
    if is_missing(text) or is_bare_dash(text):
        return False
    return sum(map(str.isdigit, text)) < max(1, sum(map(str.isalpha, text))) and not is_numeric(text)
