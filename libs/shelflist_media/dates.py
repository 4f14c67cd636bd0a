"""Years and dates, however an NFO, a tag or a book spells them."""

import re
import unicodedata
from collections import defaultdict
from datetime import date
from functools import cache

_MAX_CHARS = 100
_YEAR = re.compile(r"(?<![0-9])(?:1[0-9]|20)[0-9]{2}(?![0-9])")
_YEAR_FIRST = re.compile(
    r"([0-9]{4})(?:\s*[-/.:_年년 ]\s*([0-9]{1,2})\s*[-/.:_月월 ]\s*([0-9]{1,2})(?![0-9]|:[0-9])"
    r"|([0-9]{2})([0-9]{2})(?:[0-9]{6})?(?![0-9]))"
)
_TIME = re.compile(r"[0-9]{1,2}:[0-9]{2}.*")
_WORD = re.compile(r"[^\W\d_]+")
_MONTH_LANGUAGES = ("en", "da", "de", "es", "fr", "it", "nl", "pl", "pt", "ru", "sv")
_YEAR_LAST = re.compile(
    r"(?<![0-9:])([0-9]{1,2})\s*[-/. ]\s*([0-9]{1,2})\s*[-/. ]\s*([0-9]{4})(?![0-9])"
)
# What Windows, SQL Server and Delphi programs write for "no date".
_PLACEHOLDERS = ("1601-01-01", "1753-01-01", "1899-12-30")


def read_date(text: str) -> tuple[int | None, str | None]:
    """Return the year and the YYYY-MM-DD date, each as far as the text leaves no doubt.

    03/04/2015 is March to some people and April to others, so it gives the year alone.
    """
    text = unicodedata.normalize("NFKC", text[:_MAX_CHARS]).replace("–", "-").strip()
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
        days = _days_in_words(text, year)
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
        except (ValueError, OverflowError):
            continue
    return days


def _days_in_words(text: str, year: str) -> set[date]:
    """Read a date that names its month, such as "March 4th, 2015" or "4 de marzo de 2015"."""
    rest = _TIME.sub("", text.replace(year, " ", 1)).casefold()
    numbers = re.findall("[0-9]+", rest)
    if len(numbers) != 1:
        return set()
    months = {month for word in _WORD.findall(rest) for month in _months_by_name().get(word, ())}
    return _real_days(year, *((month, numbers[0]) for month in months))


@cache
def _months_by_name() -> dict[str, set[str]]:
    from babel.dates import get_month_names  # Few files need it, and it slows start-up.

    months: defaultdict[str, set[str]] = defaultdict(set, sept={"9"})
    for language in _MONTH_LANGUAGES:
        for names in (get_month_names(width, locale=language) for width in ("wide", "abbreviated")):
            for month, name in names.items():
                months[_WORD.findall(name.casefold())[-1]].add(str(month))
    return months
