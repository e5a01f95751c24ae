"""Catches the rows of a text file that were split wrongly, and so would shift or swallow values."""

import re
from collections import Counter
from dataclasses import dataclass

from xlreg.errors import InputError
from xlreg.table.text import is_numeric, is_wording
from xlreg.words import counted

Rows = list[list[str]]

_GROUPED_DIGITS = re.compile(r"\d,\d{3}\b")


@dataclass(frozen=True)
class RowCheck:
    name: str
    separator: str
    headers: int
    """Without a header row, the usual number of fields."""
    usual: int

    @staticmethod
    def of(name: str, separator: str, sample: Rows) -> "RowCheck":
        first_data = next((at for at, row in enumerate(sample) if _is_data(row)), 0)
        [(usual, _)] = Counter(map(len, sample or [[""]])).most_common(1)
        headers = max(map(len, sample[:first_data]), default=0)
        return RowCheck(name, separator, headers if headers > 1 else usual, usual)

    def refuse_extra_values(self, rows: Rows, top: int) -> None:
        for number, row in enumerate(rows, top + 1) if max(map(len, rows)) > self.headers else ():
            is_split_number = len(row) > max(self.headers, self.usual) and _GROUPED_DIGITS.search(
                self.separator.join(row)
            )
            if is_split_number or (any(map(str.strip, row[self.headers :])) and any(map(is_numeric, row))):
                raise InputError(
                    f"Row {number} of {self.name} has {len(row)} values under {counted(self.headers, 'header')}. "
                    f'Put quotation marks around any value that holds a "{self.separator}".'
                )

    def refuse_open_quote(self, rows: Rows, top: int) -> None:
        """A stray quotation mark swallows the rows after it, up to the next one."""
        for number, row in enumerate(rows, top + 1):
            if any(map(self._holds_rows, row)):
                raise InputError(
                    f"Row {number} of {self.name} opens a quotation mark that it does not close. Remove or close it."
                )

    def _holds_rows(self, value: str) -> bool:
        if not (breaks := len((value + " ").splitlines()) - 1):
            return False
        separators, fields = value.count(self.separator), re.split(f"[\r\n{re.escape(self.separator)}]", value[:1000])
        return separators >= max(1, breaks - 1) * (self.headers - 1) and any(map(is_numeric, fields))


def _is_data(row: list[str]) -> bool:
    return sum(map(is_numeric, row)) * 2 >= len(row) or not is_wording(row[-1])
