"""The look that the model's sheets share: pages to be read from the top."""

import math
import textwrap
from collections.abc import Iterable, Sequence

from xlreg.report.block import LINE_LENGTH, Block, Cell, Value
from xlreg.report.chart import Chart
from xlreg.report.style import HEADING, QUIET, TEXT, TITLE, Style, dates, readable
from xlreg.stats import Floats
from xlreg.table.design import Term

NAVY = "1F4E79"
LEFT, RIGHT = Style(align="left"), Style(align="right")
REMARK = LEFT | TEXT
"""Words in a table's last column."""
MARKED = Style(bold=True, fill="DDEBF7")
COUNT = Style(number_format="#,##0")
TWO_PLACES, THREE_PLACES = Style(number_format="#,##0.00"), Style(number_format="0.000")
SHARE = Style(number_format="0.0%")
P_VALUE = Style(number_format='[<0.001]"<0.001";0.000')

_COLUMNS = 11  # prose runs over columns of the usual width, so that charts, which cover whole columns, come out alike
_INDENT = "    "


def page(title: str, subtitle: str) -> Block:
    block = Block(width=_COLUMNS)
    block.line(title, style=TITLE | Style(color=NAVY))
    block.paragraph(subtitle, QUIET)
    return block


def section(block: Block, heading: str, help: str = "") -> None:
    block.heading(heading, HEADING | Style(color=NAVY, size=12))
    block.paragraph(help, QUIET)


def points(block: Block, texts: Iterable[str], numbered: bool = False) -> None:
    for number, text in enumerate(texts, 1):
        mark = f"{number}. " if numbered else "•  "
        for line in textwrap.wrap(mark + text, LINE_LENGTH, subsequent_indent=_INDENT, break_on_hyphens=False):
            block.line(line, style=TEXT)


def table(block: Block, columns: Sequence[tuple[str, Style]], rows: Iterable[Sequence[Value | Cell]]) -> None:
    """Each column has a header and a style. Figures and their headers stand to the right, and NaN reads n/a."""
    styles = [RIGHT | style for _, style in columns]
    header = [
        Cell(name, Style(align=style.align, overflows=style.overflows)) for (name, _), style in zip(columns, styles)
    ]
    block.table(header, ([_defined(value) for value in row] for row in rows), styles)


def in_pairs(block: Block, charts: Sequence[Chart]) -> None:
    for start in range(0, len(charts), 2):
        block.charts(*charts[start : start + 2])


def units(term: Term, values: Floats) -> Style:
    """For a term's values, with enough digits to tell them apart."""
    if term.is_date:
        return dates(values)
    largest, spread = abs(values).max(), values.max() - values.min()
    return readable(values, 4 + (min(8, max(0, int(math.log10(largest / spread)) - 1)) if spread else 0))


def _defined(value: Value | Cell) -> Value | Cell:
    if isinstance(value, Cell):
        return Cell(value.value if _defined(value.value) is value.value else "n/a", value.style)
    return "n/a" if isinstance(value, float) and not math.isfinite(value) else value
