"""Cells as either sheet reader finds them, and how they become a grid."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlreg import limits
from xlreg.stats import Floats, Mask
from xlreg.table.dates import serial
from xlreg.table.grid import Grid, Kind, Kinds


@dataclass
class Shared:
    """What the sheets of one workbook have in common."""

    strings: list[str]
    date_styles: set[int]
    date1904: bool
    recalculates: bool
    """The workbook asks to be calculated on opening, as libraries do that cannot calculate."""
    _added: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.stored_strings = len(self.strings)
        self.blanks = [index for index, text in enumerate(self.strings) if not text.strip()]

    def text_cell(self, cell_type: str, text: str | None) -> tuple[Kind, float]:
        """A cell that holds its text itself: an inline string, a formula's result, an error or an ISO date."""
        if text is None:
            return Kind.UNCALCULATED, np.nan
        if not text.strip():
            return Kind.EMPTY, np.nan
        if cell_type == "d":
            moment = dt.datetime.fromisoformat(text) if "-" in text[:5] else dt.time.fromisoformat(text)
            return Kind.DATE, serial(moment, self.date1904)
        if text not in self._added:
            self._added[text] = len(self.strings)
            self.strings.append(text)
        return Kind.ERROR if cell_type == "e" else Kind.TEXT, self._added[text]


@dataclass(frozen=True)
class Batch:
    """Some rows of a sheet. A cell with no stored value is UNCALCULATED here, whether or not it has a formula."""

    rows: NDArray[np.int32]
    columns: NDArray[np.int16]
    kinds: Kinds
    values: Floats
    formulas: Mask
    hidden_rows: list[int]


def assemble(batches: Iterable[Batch], shared: Shared) -> Grid:
    parts: list[list[NDArray[Any]]] = [[np.empty(0, kind)] for kind in (np.int32, np.int16, np.uint8, float, bool)]
    hidden, count = [], 0
    for batch in batches:
        filled = (batch.kinds != Kind.EMPTY) & ((batch.kinds != Kind.UNCALCULATED) | batch.formulas)
        if shared.blanks:
            filled &= (batch.kinds != Kind.TEXT) | ~np.isin(batch.values, shared.blanks)
        kept = slice(None) if filled.all() else filled
        for part, array in zip(parts, (batch.rows, batch.columns, batch.kinds, batch.values, batch.formulas)):
            part.append(array[kept])
        hidden += batch.hidden_rows
        count += len(parts[0][-1])
        limits.check("A sheet has at least {} cells", count, limits.CELLS, "Copy the data you need to a new workbook.")
    rows, columns, kinds, values, formulas = (np.concatenate(parts.pop(0)) for _ in range(5))
    if shared.recalculates and formulas.any() and not np.nan_to_num(values[formulas]).any():
        kinds[formulas], values[formulas] = Kind.UNCALCULATED, np.nan  # every result is the placeholder 0
    return Grid(rows, columns, kinds, values, shared.strings, np.array(hidden, np.intp))
