"""Reads the text cells of one column as numbers or dates, where the column leaves each of them one reading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from xlreg.stats import Floats
from xlreg.table.dates import DATE_ORDERS, read_date, serial
from xlreg.table.numbers import MARKS, is_missing, readings

Readings = dict[str, float]


@dataclass(frozen=True)
class Conventions:
    """What is known of how the data were written."""

    decimal: str | None = None
    date_order: str | None = None
    date1904: bool = False


@dataclass
class Reading:
    """Text that is in none of these is neither a number nor a date."""

    numbers: dict[str, float] = field(default_factory=dict)
    dates: dict[str, float] = field(default_factory=dict)
    unclear: dict[str, Readings] = field(default_factory=dict)
    """Each reading that the text could have, by decimal mark or date order."""


def read_texts(texts: Sequence[str], others: Floats, conventions: Conventions) -> Reading:
    """`others` are the real numbers in the same column."""
    numbers = {text: found for text in texts if (found := readings(text))}
    dates = {text: found for text in texts if text not in numbers and (found := _dates(text, conventions.date1904))}
    marks, orders = _shared(MARKS, numbers), _shared(DATE_ORDERS, dates)
    if len(marks) != 1:
        marks = [conventions.decimal] if conventions.decimal else _by_size(numbers, others, marks)
    if len(orders) != 1 and conventions.date_order:
        orders = [conventions.date_order]
    reading = Reading()
    for candidates, allowed, settled in (numbers, marks, reading.numbers), (dates, orders, reading.dates):
        for text, found in candidates.items():
            values = {found[way] for way in allowed if way in found} or set(found.values())
            if len(values) == 1:
                settled[text] = values.pop()
            else:
                reading.unclear[text] = found
    return reading


def is_numeric(text: str) -> bool:
    """Whether text has some reading as a number or a date."""
    return bool(readings(text) or is_date(text))


def is_date(text: str) -> bool:
    return bool(_dates(text, False))


def is_wording(text: str) -> bool:
    """Whether text is neither a number nor a mark for a missing one."""
    return not (is_missing(text) or is_numeric(text))


@lru_cache(4096)
def _dates(text: str, date1904: bool) -> Readings:
    if len(text) > 50 or not any(map(str.isdigit, text)):
        return {}
    return {order: serial(moment, date1904) for order, moment in read_date(text).items()}


def _shared(ways: Sequence[str], candidates: Mapping[str, Readings]) -> list[str]:
    return [way for way in ways if all(way in found for found in candidates.values())]


def _by_size(numbers: Mapping[str, Readings], others: Floats, marks: list[str]) -> list[str]:
    """Settle `1,200` or `1.200` for the decimal point when the other reading is far from the column's other values."""
    open_ = [found for found in numbers.values() if len(set(found.values())) > 1]
    sizes = np.abs(
        np.append(others, [next(iter(found.values())) for found in numbers.values() if len(set(found.values())) == 1])
    )
    if not (marks and open_ and sizes.any()):
        return marks
    low, high = sizes[sizes > 0].min() / 10, sizes.max() * 10
    plausible = [mark for mark in marks if all(low <= abs(found[mark]) <= high for found in open_)]
    return plausible if plausible == ["point"] else marks
