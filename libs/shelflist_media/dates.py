"""Years and dates, however an NFO, a tag or a book spells them."""

import re
from datetime import date, datetime

_MAX_CHARS = 100
_YEAR = re.compile(r"(?<![0-9])(?:1[0-9]|20)[0-9]{2}(?![0-9])")
_YEAR_FIRST = re.compile(
    r"([0-9]{4})(?:\s*[-/.:_年년 ]\s*([0-9]{1,2})\s*[-/.:_月월 ]\s*([0-9]{1,2})(?![0-9])"
    r"|([0-9]{2})([0-9]{2})(?:[0-9]{6})?(?![0-9]))"
)
_YEAR_LAST = re.compile(r"([0-9]{1,2})\s*[-/. ]\s*([0-9]{1,2})\s*[-/. ]\s*([0-9]{4})(?![0-9])")
# What Windows, SQL Server and Delphi programs write for "no date".
_PLACEHOLDERS = ("1601-01-01", "1753-01-01", "1899-12-30")


def read_date(text: str) -> tuple[int | None, str | None]:
    """Return the year and the YYYY-MM-DD date, each as far as the text leaves no doubt.

    03/04/2015 is March to some people and April to others, so it gives the year alone.
    """
    text = text[:_MAX_CHARS].strip()
    if text.startswith(_PLACEHOLDERS):
        return None, None
    if found := _YEAR_FIRST.match(text):
        year = found[1]
        days = _real_days(year, (found[2] or found[4], found[3] or found[5]))
    elif found := _YEAR_LAST.search(text):
        year = found[3]
        days = _real_days(year, (found[1], found[2]), (found[2], found[1]))
    elif found := _YEAR.search(text):
        year = found[0]
        days = set() if year == text else _days_in_words(text, int(year))
    else:
        return None, None
    if not _YEAR.match(year):
        return None, None
    return int(year), days.pop().isoformat() if len(days) == 1 else None


def year_of(text: str) -> int | None:
    return read_date(text)[0]


def _real_days(year: str, *readings: tuple[str, str]) -> set[date]:
    """Return those (month, day) readings that the calendar has."""
    days = set()
    for month, day in readings:
        try:
            days.add(date(int(year), int(month), int(day)))
        except ValueError:
            continue
    return days


def _days_in_words(text: str, year: int) -> set[date]:
    """Read a date such as "4 March 2015" against two defaults: a missing part makes them differ."""
    from dateutil.parser import parse  # Few files need it, and it slows start-up.

    defaults = (datetime(year, 1, 1), datetime(year, 12, 15))  # noqa: DTZ001
    try:
        days = {parse(text, default=default, ignoretz=True).date() for default in defaults}
    except (ValueError, ArithmeticError):
        return set()
    return {day for day in days if day.year == year}
