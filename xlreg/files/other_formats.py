"""Reads .xls, .xlsb and .ods through python-calamine, which shows an error value as an empty cell."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from xlreg import limits
from xlreg.errors import InputError
from xlreg.table.area import as_sheet_name
from xlreg.table.book import Book
from xlreg.table.grid import Grid

_PASSWORD_MARKS = ("EncryptedPackage".encode("utf-16-le"),)


def read_other_format(name: str, content: bytes) -> Book:
    with _refusing_failure(name, content):
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    worksheets = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets: dict[str, str] = {}
    for number, original in enumerate(worksheets, 1):  # an .ods allows names that Excel does not
        title = as_sheet_name(original)
        sheets[f"{title[:26]} {number}" if title.casefold() in map(str.casefold, sheets) else title] = original
    if not sheets:
        raise InputError(f"{name} has no worksheet. Choose the workbook that holds the data.")

    def load(title: str) -> Grid:
        with _refusing_failure(name, content):
            sheet = workbook.get_sheet_by_name(sheets[title])
            advice = "Delete stray cells far from the data, or save the workbook as .xlsx."
            limits.check(f"Sheet {title} spans {{}} cells", sheet.height * sheet.width, limits.CELLS, advice)
            return Grid.of_rows(sheet.to_python(), *(sheet.start or (0, 0)))

    return Book(name, list(sheets), next(iter(sheets)), load, blank="empty or an error value")


@contextmanager
def _refusing_failure(name: str, content: bytes) -> Iterator[None]:
    try:
        yield
    except BaseException as problem:
        # A damaged file can make the reader panic, which arrives as an exception that cannot be imported.
        if not isinstance(problem, CalamineError | OSError) and type(problem).__name__ != "PanicException":
            raise
        if isinstance(problem, PasswordError) or any(mark in content for mark in _PASSWORD_MARKS):
            raise InputError(f"{name} is protected by a password. Save a copy without one, and use that.") from None
        raise InputError(f"{name} is damaged or is not a workbook ({problem}). Open it and save it as .xlsx.") from None
