"""What a tool hands back."""

from collections.abc import Sequence
from dataclasses import dataclass

from xlreg.report.block import Block
from xlreg.report.chart import Chart


@dataclass(frozen=True)
class Sheet:
    """Left to right: the block at A1, an empty column, the extras one below another, then the charts."""

    name: str
    block: Block
    extras: Sequence[Block] = ()
    charts: Sequence[Chart] = ()
    gridlines: bool = True
    printed: bool = True
    """False for workings that mean nothing in a terminal."""


@dataclass(frozen=True)
class Report:
    sheets: Sequence[Sheet]
    result: object
    """The figures for Python and JSON: a frozen dataclass, or a dict of plain values, arrays and such dataclasses."""
