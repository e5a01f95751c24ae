"""Reads .xls, .xlsb and .ods through python-calamine.

It holds a sheet as one rectangle and aborts when memory runs out, which a stray cell or a damaged file can bring about.
So it runs in a process of its own: this module, given the file on standard input.
"""

import io
import os
import pickle
import subprocess
import sys
from contextlib import suppress

from xlreg import limits
from xlreg.errors import InputError
from xlreg.table.area import as_sheet_name
from xlreg.table.book import Book
from xlreg.table.grid import Error, Grid

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_STRAY_CELLS = "Delete stray cells far from the data, or save the workbook as .xlsx."
_MEMORY = 2_000_000_000


def read_other_format(name: str, content: bytes) -> Book:
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    reader = subprocess.run(
        [sys.executable, "-P", "-m", __name__, name], input=content, capture_output=True, env=environment
    )
    if reader.returncode:
        raise InputError(f"{name} is damaged, or has a sheet that spans too many cells. {_STRAY_CELLS}")
    if isinstance(grids := pickle.loads(reader.stdout), InputError):
        raise grids
    if not grids:
        raise InputError(f"{name} has no worksheet. Choose the workbook that holds the data.")
    return Book(name, list(grids), next(iter(grids)), grids.__getitem__)


def _grids(name: str, content: bytes) -> dict[str, Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum

    grids: dict[str, Grid] = {}
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        tabs = [tab.name for tab in workbook.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
        for number, tab in enumerate(tabs, 1):
            sheet = workbook.get_sheet_by_name(tab, load_merged_cells=False)
            limits.check(f"Sheet {tab} spans {{}} cells", sheet.height * sheet.width, limits.CELLS, _STRAY_CELLS)
            title = as_sheet_name(tab)  # an .ods allows names that Excel does not
            title = f"{title[:26]} {number}" if title.casefold() in map(str.casefold, grids) else title
            read = sheet.to_python(preserve_errors=True)
            rows = ([Error(cell.value) if type(cell) is CellError else cell for cell in row] for row in read)
            grids[title] = Grid.of_rows(rows, *(sheet.start or (0, 0)))
    except (CalamineError, OSError) as problem:
        if isinstance(problem, PasswordError) or _ENCRYPTED in content:
            raise InputError(f"{name} is protected by a password. Save a copy without one, and use that.") from None
        raise InputError(f"{name} is damaged or is not a workbook ({problem}). Open it and save it as .xlsx.") from None
    return grids


def _main() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # there is a lower cap already
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, _MEMORY))
    try:
        pickle.dump(_grids(sys.argv[1], sys.stdin.buffer.read()), sys.stdout.buffer)
    except InputError as refusal:
        pickle.dump(refusal, sys.stdout.buffer)


if __name__ == "__main__":
    _main()
