"""Turns a column's cells into numbers or categories, noting each cell that was not a plain number."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xlreg import limits
from xlreg.errors import InputError
from xlreg.stats import Floats, Integers, Mask
from xlreg.table.area import Area, sheet_prefix
from xlreg.table.column import Column, Label, label_text
from xlreg.table.dates import date_text
from xlreg.table.grid import Kind
from xlreg.table.numbers import folded, is_bare_dash, is_error, is_missing, tidy
from xlreg.table.text import Conventions, Reading, read_texts
from xlreg.words import listing, quoted

_LONG = 12


@dataclass(frozen=True, eq=False)
class Variable:
    column: Column
    values: Floats
    """NaN where missing. For categories, each cell's position in `levels`."""
    is_date: bool = False
    levels: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def label(self) -> Label:
        return self.name if self.column.label is None else self.column.label

    @cached_property
    def present(self) -> Floats:
        """The values that are not missing."""
        missing = np.isnan(self.values)
        return self.values[~missing] if missing.any() else self.values

    @property
    def live_area(self) -> Area | None:
        """The cells, if a formula that points at them sees the same numbers as we did."""
        return self.column.area if (self.column.kinds <= Kind.DATE).all() else None

    def take(self, chosen: slice | Integers | Mask) -> "Variable":
        return replace(self, column=self.column.take(chosen), values=self.values[chosen])


def read_variable(column: Column, conventions: Conventions, notes: list[str], categories: bool = False) -> Variable:
    """The column as numbers; or as categories, if it holds text and `categories` allows it."""
    kinds = column.kinds
    if not len(kinds) or (kinds.min() >= Kind.NUMBER and kinds.max() <= Kind.BOOLEAN):
        return _dated(column, column.values, kinds == Kind.DATE, conventions)
    if (uncalculated := kinds == Kind.UNCALCULATED).any():
        raise InputError(
            f"{_cell(column, uncalculated)} is a formula with no stored result: the workbook has not been calculated. "
            "Open it in Excel or LibreOffice, calculate and save it, then try again."
        )
    is_text = kinds == Kind.TEXT
    is_number = (kinds >= Kind.NUMBER) & (kinds <= Kind.BOOLEAN)
    values = np.where(is_number, column.values, np.nan)
    is_date = kinds == Kind.DATE
    if is_text.any():
        distinct, which = np.unique(column.values[is_text].astype(np.intp), return_inverse=True)
        reading = read_texts([column.strings[at] for at in distinct.tolist()], values[is_number], conventions)
        values[is_text], is_date[is_text] = reading.values[which], reading.is_date[which]
        unread, words = np.zeros((2, len(kinds)), bool)
        unread[is_text] = (np.isnan(reading.values) & ~reading.shapes.each(is_missing))[which]
        if unread.any():
            words[is_text] = unread[is_text] & ~(reading.unclear | reading.shapes.each(is_bare_dash))[which]
            if categories and _is_categorical(words, values):
                return _categories(column, notes, conventions)
            raise _refusal(column, words if words.any() else unread, reading, conventions)
        if (converted := is_text & ~np.isnan(values)).any():
            notes.append(_conversion_note(column, converted, values, is_date, conventions))
    _note_missing(column, values, notes)
    return _dated(column, values, is_date, conventions)


def complete_rows(variables: Sequence[Variable], notes: list[str]) -> Mask:
    """The rows in which no variable is missing, with a note of the others."""
    complete = ~np.any([np.isnan(variable.values) for variable in variables], axis=0)
    note_left_out(variables[0].column, ~complete, "incomplete", notes)
    return np.asarray(complete)


def note_left_out(column: Column, rows: Mask, reason: str, notes: list[str]) -> None:
    if count := int(rows.sum()):
        unit = "column" if column.across else "row"
        numbers = listing(np.sort(column.numbering[rows]), count)
        notes.append(f"Left out as {reason}: {unit}{'s' * (count > 1)} {numbers}.")


def without_gaps(variable: Variable, needed_by: str) -> Variable:
    """Without the missing cells at either end. One further in is refused, since skipping it would shift the rest."""
    present = np.flatnonzero(~np.isnan(variable.values))
    inner = variable.take(slice(present[0], present[-1] + 1) if len(present) else slice(0))
    if (gaps := np.isnan(inner.values)).any():
        raise InputError(
            f"{_cell(inner.column, gaps)} has no number, and {needed_by} needs one in every place. "
            "Fill it in, or choose a range without gaps."
        )
    return inner


def _dated(column: Column, values: Floats, is_date: Mask, conventions: Conventions) -> Variable:
    """Excel turns a slip such as 3/5 into a date, whose serial number would swamp the others."""
    if not is_date.any():
        return Variable(column, values)
    others = np.abs(values[~is_date & ~np.isnan(values)])
    if len(others) > is_date.sum() and (strays := is_date & (values > 10 * others.max())).any():
        shown = date_text(values[strays][0], conventions.date1904)
        raise InputError(f"{_cell(column, strays)} holds the date {shown} among numbers. Retype it, or empty the cell.")
    return Variable(column, values, is_date=bool(is_date.sum() > len(others)))


def _cell(column: Column, chosen: Mask) -> str:
    """The first of some cells, with its sheet and its column's name."""
    place = sheet_prefix(column.line.sheet) + column.place(int(chosen.argmax()))
    return place if column.label is None else f"{place} ({tidy(column.name)})"


def _is_categorical(words: Mask, values: Floats) -> bool:
    """Mostly words. Any numbers among them must be a few codes, as in 1, 2, 3+, and not measurements."""
    numbers = values[~np.isnan(values)]
    return int(words.sum()) > len(numbers) and 2 * len(np.unique(numbers)) <= len(numbers)


def _categories(column: Column, notes: list[str], conventions: Conventions) -> Variable:
    spellings: dict[str, tuple[int, str]] = {}
    values = np.full(len(column), np.nan)
    filled = np.flatnonzero((column.kinds != Kind.EMPTY) & (column.kinds != Kind.ERROR))
    # As complex numbers, a cell's kind and value sort as one.
    _, firsts, which = np.unique(
        column.values[filled] + 1j * column.kinds[filled], return_index=True, return_inverse=True
    )
    codes = np.full(len(firsts), np.nan)
    for distinct in np.argsort(firsts).tolist():
        label = column.as_label(filled[firsts[distinct]], conventions.date1904)
        if label is not None and not is_error(level := tidy(label_text(label))) and level:
            codes[distinct] = spellings.setdefault(folded(level).rstrip("."), (len(spellings), level))[0]
    values[filled] = codes[which]
    levels = tuple(level for _, level in spellings.values())
    found = f"{_cell(column, column.kinds == Kind.TEXT)} holds {quoted(levels[0])}, and its column has"
    advice = "Leave it out, or group its values into a few categories. If they are meant as numbers, retype them."
    limits.check(found + " {} different values", len(levels), limits.CATEGORIES, advice)
    rows = int(np.count_nonzero(~np.isnan(values)))
    if column.kinds[0] and 2 * rows <= len(values) and (np.diff(filled) > 1).all() and len(levels) == rows > 1:
        raise InputError(
            f"{_cell(column, column.kinds == Kind.EMPTY)} is empty, as if each category were written once above its "
            "rows. Unmerge any merged cells, and fill each name down."
        )
    if 2 * len(levels) > rows >= _LONG or len(levels) == rows > 2:
        raise InputError(f"{found} {len(levels)} different values in {rows} rows: too many for categories. {advice}")
    _note_missing(column, values, notes)
    return Variable(column, values, levels=levels)


def _refusal(column: Column, unread: Mask, reading: Reading, conventions: Conventions) -> InputError:
    text = column.text(int(unread.argmax()))
    found = f"{_cell(column, unread)} holds {quoted(text)}"
    if is_bare_dash(text):
        return InputError(f"{found}, which could mean zero or unknown. Type 0, or empty the cell.")
    if reading.unclear[at := reading.shapes.texts.index(text)]:
        ways = reading.options[:, at].tolist()
        if reading.is_date[at]:
            either = " or ".join(date_text(value, conventions.date1904) for value in ways)
            return InputError(f"{found}, which could be {either}. Retype it, or add --date-order dmy or mdy.")
        either = " or ".join(map(label_text, ways))
        return InputError(f"{found}, which could be {either}. Retype it, or add --decimal point or --decimal comma.")
    others = np.flatnonzero(unread)[1:]
    more = f" Also not numbers: {listing(map(column.place, others), len(others))}." if len(others) else ""
    return InputError(f"{found}, which is not a number. Correct it, or empty the cell to leave it out.{more}")


def _conversion_note(column: Column, cells: Mask, values: Floats, is_date: Mask, conventions: Conventions) -> str:
    def conversion(index: int) -> str:
        text, value = column.text(index), float(values[index])
        shown = date_text(value, conventions.date1904) if is_date[index] else label_text(value)
        return f"{column.place(index)} ({quoted(text)} as {shown})"

    places = np.flatnonzero(cells)
    return f"{tidy(column.name)}: read text in {listing(map(conversion, map(int, places)), len(places))}."


def _note_missing(column: Column, values: Floats, notes: list[str]) -> None:
    def held(index: int) -> str:
        text = "" if column.kinds[index] == Kind.EMPTY else tidy(column.text(index))
        return f"{column.place(index)} ({text or 'empty'})"

    if len(missing := np.flatnonzero(np.isnan(values))):
        notes.append(f"{tidy(column.name)} is missing in {listing(map(held, map(int, missing)), len(missing))}.")
