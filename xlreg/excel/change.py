"""Changes to open workbooks that happen in full or not at all."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from typing import Any

from xlreg.excel.charts import add_chart, fill_chart
from xlreg.excel.native import native
from xlreg.excel.reader import cells_at
from xlreg.excel.writer import has_formulas, write_cells, write_menus, write_names, write_widths
from xlreg.report.page import CHART_NAME, Page
from xlreg.table.area import Area


class Change:
    """Each step records how it is undone."""

    def __init__(self, book: Any, undo: ExitStack, always: ExitStack) -> None:
        self._book, self._undo, self._always = book, undo, always
        self.sheets = {sheet.name: sheet for sheet in book.sheets}

    def move_to_new_book(self, first_sheet: Page) -> None:
        """Carry on in a new workbook, whose only sheet is for this page."""
        is_1904, self._book = native.date1904(self._book), self._book.app.books.add()
        self._undo.callback(self._book.close)
        sheet, *others = self._book.sheets
        for other in others:
            other.delete()
        if is_1904:
            native.use_date1904(self._book)
        self.sheets = {}
        self._prepare(sheet, first_sheet)

    def clear(self, areas: Iterable[Area]) -> None:
        """Empty some cells, keeping a copy of them on a spare sheet until the change is over."""
        spares: dict[str, Any] = {}
        for area in areas:
            if area.sheet not in spares:
                spares[area.sheet] = self._new_sheet()
                self._always.callback(spares[area.sheet].delete)
            cells, copy = cells_at(self.sheets[area.sheet], area), cells_at(spares[area.sheet], area)
            cells.copy(copy)
            cells.clear()
            self._undo.callback(copy.copy, cells)

    def draw(self, pages: Sequence[Page]) -> None:
        """Every sheet is made before any is filled, since formulas and charts point from one to another."""
        for page in pages:
            if page.name not in self.sheets:
                self._undo.callback((sheet := self._new_sheet()).delete)
                self._prepare(sheet, page)
        for page in pages:
            write_cells(page, self.sheets[page.name])
            write_widths(page.widths, self.sheets[page.name])
            write_menus(page, self.sheets)
        # Calculation is off. Twice, because a sheet may depend on a later one.
        for page in list(filter(has_formulas, pages)) * 2:
            native.calculate(self.sheets[page.name])
        for page in pages:
            self._charts(page)
            write_names(page.names, self.sheets[page.name])

    def _new_sheet(self) -> Any:
        # To add a sheet at the very end, xlwings moves the last one, which Excel refuses if that is very hidden.
        return self._book.sheets.add(after=next(filter(_is_visible, reversed([*self._book.sheets]))))

    def _prepare(self, sheet: Any, page: Page) -> None:
        sheet.name = page.name
        self.sheets[page.name] = sheet
        if not page.gridlines:
            sheet.show_gridlines = False

    def _charts(self, page: Page) -> None:
        sheet = self.sheets[page.name]
        taken = {chart.name for chart in sheet.charts}
        names = (name for number in count(1) if (name := f"{CHART_NAME} {number}") not in taken)
        for figure, name in zip(page.figures, names):
            self._undo.callback((chart := add_chart(figure, sheet)).delete)
            chart.name = name
            fill_chart(chart, figure, self.sheets)


@contextmanager
def changing(book: Any) -> Iterator[Change]:
    """Excel is kept quiet meanwhile, and its settings are put back whatever happens."""
    active = book.sheets.active
    quiet = book.app.properties(screen_updating=False, enable_events=False, display_alerts=False, calculation="manual")
    with quiet, ExitStack() as always, ExitStack() as undo:
        undo.callback(show, active)
        show(active)  # alone: several selected tabs would each gain a new sheet
        yield Change(book, undo, always)
        undo.pop_all()


def show(sheet: Any) -> None:
    """xlwings' own `activate` also brings a window forward, and fails if another Excel is in front."""
    if _is_visible(sheet):
        sheet.book.impl.activate()
        sheet.impl.select()


def _is_visible(sheet: Any) -> bool:
    return sheet.visible in (True, -1)  # as a Mac and Windows say it
