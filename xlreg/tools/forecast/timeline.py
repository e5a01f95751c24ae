"""Carries a column of dates, years or quarters on past its end."""

import numpy as np

from xlreg.stats import Floats, Integers
from xlreg.table.grid import Kind
from xlreg.table.variable import Variable

_RECENT = 12


def continued(time: Variable, rows: int, date1904: bool) -> Floats | None:
    """The times of the first `rows` rows, or None if the latest ones keep no rhythm that could go on."""
    recent, steps = time.values[-_RECENT:], np.arange(1, rows - len(time.values) + 1)
    if not len(steps):
        return time.values[:rows]
    later = _by_calendar(recent, steps, date1904) if time.is_date else None
    gaps = np.diff(recent)
    if later is None and np.allclose(gaps, gaps[-1], rtol=1e-6, atol=0):
        later = recent[-1] + gaps.mean() * steps
    return None if later is None else np.append(time.values, later)


def quarter_names(time: Variable, values: Floats) -> list[str] | None:
    """`2025 Q1`, if that is how the data name their periods."""
    if time.is_date or time.column.kinds[0] != Kind.TEXT or "q" not in time.column.text(0).lower():
        return None
    return [f"{int(value)} Q{round(value % 1 * 4) + 1}" for value in values.tolist()]


def _by_calendar(serials: Floats, steps: Integers, date1904: bool) -> Floats | None:
    """Whole months apart, on one day of the month or on its last; or every working day."""
    if (serials % 1).any() or not 60 < serials.min() <= serials.max() < 3e6:
        return None
    origin = np.datetime64("1904-01-01" if date1904 else "1899-12-30")
    days = origin + serials.astype("timedelta64[D]")
    months = days.astype("datetime64[M]")
    gaps, day_of_month = np.diff(months).astype(int), (days - months).astype(int)
    if gaps[0] and (gaps == gaps[0]).all():
        later = months[-1] + gaps[0] * steps
        last_days = (later + 1).astype(days.dtype) - 1
        if ((days + 1).astype(months.dtype) != months).all():
            return np.asarray((last_days - origin).astype(float))
        if (day_of_month == day_of_month[0]).all():
            return np.asarray(
                (np.minimum(later.astype(days.dtype) + day_of_month[0], last_days) - origin).astype(float)
            )
    if np.ptp(np.diff(serials)) and np.is_busday(days).all() and (np.busday_count(days[:-1], days[1:]) == 1).all():
        return np.asarray((np.busday_offset(days[-1], steps) - origin).astype(float))
    return None
