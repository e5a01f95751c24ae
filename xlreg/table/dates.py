"""Excel's date serial numbers, and dates typed as text."""

import datetime as dt
import re
from contextlib import suppress
from functools import cache

_DAY_ZERO = dt.datetime(1899, 12, 30)
_DAYS_TO_1904 = 1462
_MONTHS = "january february march april may june july august september october november december"

_DIGIT = re.compile(r"\d")
_TIME = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))? ?(?P<half>[ap]m)?"
_ZONE = r"(?:z| ?utc| ?(?P<zone>[+-]\d\d:?\d\d))?"
_YEAR, _MONTH, _NAME = r"(?P<year>\d{4}|\d\d)", r"(?P<month>\d\d?)", r"(?P<month>[a-z]{3,9})\.?"
_DAY_NUMBER = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_LAYOUTS = [
    rf"(?P<year>\d{{4}})[-/.]{_MONTH}[-/.](?P<day>\d\d?)",
    rf"(?P<first>\d\d?)[-/](?P<later>\d\d?)[-/]{_YEAR}",
    rf"(?P<first>\d\d?)\. ?(?P<later>\d\d?)\. ?{_YEAR}",
    r"(?P<year>\d{4})-(?P<month>\d\d)",
    r"(?P<month>\d\d?)/(?P<year>\d{4})",
    rf"{_WEEKDAY}{_DAY_NUMBER}\.?[-/ ]?{_NAME},?[-/ ]?{_YEAR}",
    rf"{_WEEKDAY}{_NAME}[- ]{_DAY_NUMBER},?[- ]{_YEAR}",
    rf"{_NAME}[- ](?P<year>\d{{4}})",
]

DATE_ORDERS = ("dmy", "mdy")


def serial(moment: dt.date | dt.time, date1904: bool = False) -> float:
    """The number that Excel stores for a date or a time of day."""
    if isinstance(moment, dt.time):
        return (moment.hour * 3_600 + moment.minute * 60 + moment.second + moment.microsecond / 1e6) / 86_400
    days = moment.toordinal() - _DAY_ZERO.toordinal()
    # Excel counts a 29 February 1900, so the days before it are one lower.
    days -= _DAYS_TO_1904 if date1904 else days < 61
    return days + (serial(moment.time()) if isinstance(moment, dt.datetime) else 0.0)


def date_text(number: float, date1904: bool = False) -> str:
    """A serial number as `2024-03-31`, with the time of day if it has one."""
    days = number + (_DAYS_TO_1904 if date1904 else number < 61)
    try:
        moment = _DAY_ZERO + dt.timedelta(seconds=round(days * 86_400))
    except (OverflowError, ValueError):
        return f"{number:g}"
    return str(moment.time()) if 0 <= number < 1 else str(moment).removesuffix(" 00:00:00")


def read_date(text: str) -> dict[str, dt.datetime | dt.time]:
    """The moment that text names under each order of day and month that it allows. Empty if it is no date."""
    found: dict[str, dt.datetime | dt.time] = {}
    if match := _layout(text):
        for orders in zip(DATE_ORDERS) if "first" in match.re.groupindex else [DATE_ORDERS]:
            with suppress(ValueError):
                found |= dict.fromkeys(orders, _moment(match, orders[0]))
    return found


def has_date_layout(text: str) -> bool:
    """Whether text could be a date, whatever its digits are."""
    return bool(_layout(text))


def _layout(text: str) -> re.Match[str] | None:
    if len(text) > 50 or not _DIGIT.search(text):
        return None
    text = " ".join(text.lower().split())
    return next(filter(None, (pattern.fullmatch(text) for pattern in _patterns())), None)


@cache
def _patterns() -> list[re.Pattern[str]]:
    return [*(re.compile(rf"{layout}(?:(?:t|,? ){_TIME}{_ZONE})?") for layout in _LAYOUTS), re.compile(_TIME)]


def _moment(match: re.Match[str], order: str) -> dt.datetime | dt.time:
    parts = match.groupdict()
    if "year" not in parts:
        return (dt.datetime.min + _time(match)).time()
    day, month = parts.get("day", "1"), parts.get("month", "")
    if "first" in parts:
        day, month = (parts["first"], parts["later"]) if order == "dmy" else (parts["later"], parts["first"])
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < 30 else 1900  # as Excel does
    if not 1900 <= year <= 2200:
        raise ValueError(year)  # more likely a part number
    number = int(month) if month.isdigit() else [name.startswith(month) for name in _MONTHS.split()].index(True) + 1
    moment = dt.datetime(year, number, int(day))
    return moment + _time(match) - _offset(parts["zone"]) if parts["hour"] else moment


def _time(match: re.Match[str]) -> dt.timedelta:
    hour, minute = int(match["hour"] or 0), int(match["minute"] or 0)
    second = float((match["second"] or "0").replace(",", "."))
    if hour > (12 if match["half"] else 23) or max(minute, second) >= 60:
        raise ValueError(match[0])
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"] == "pm")
    return dt.timedelta(hours=hour, minutes=minute, seconds=second)


def _offset(zone: str | None) -> dt.timedelta:
    return dt.timedelta(hours=int(zone[:3]), minutes=int(zone[0] + zone[-2:])) if zone else dt.timedelta(0)
