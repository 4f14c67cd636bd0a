"""Air dates with a two-digit year. "21.03.04" is three different days, until something decides."""

import re
from collections.abc import Sequence
from datetime import date

from shelflist_naming import release
from shelflist_naming.air_dates import AIR_DATE, month_of
from shelflist_naming.markers import Marker
from shelflist_naming.patterns import WORD_END, WORD_START

_SHORT_DATE = re.compile(
    rf"{WORD_START}(?<![(\[])(?P<a>[0-9]{{2}})(?P<gap>[.-]|(?=[0-9]{{4}})|[ ](?=[^\W\d]))"
    rf"(?P<b>[0-9]{{2}}|[^\W\d_]{{3,10}})(?P=gap)(?P<c>[0-9]{{2}}){WORD_END}"
)
_TIME = re.compile("_[0-2][0-9]-[0-5][0-9]_")  # As a recorder writes it.
# Each names the groups of the year, the month and the day.
_YEAR_FIRST, _DAY_FIRST, _MONTH_FIRST = "abc", "cba", "cab"
_LAST_YEAR = 2039


def short_date_markers(stems: Sequence[str], season: int | None) -> dict[str, Marker]:
    """Return the dates of a folder's names, if one order of year, month and day stands out.

    That is the one which fits every name, and of several, the one that keeps them closest.
    """
    found = {stem: it for stem in stems if (it := _SHORT_DATE.search(stem)) and not _is_range(it)}
    readings = {
        tuple(filter(None, days))
        for order in (_YEAR_FIRST, _DAY_FIRST, _MONTH_FIRST)
        if found and all(days := [_day(it, order, season) for it in found.values()])
    }
    best, *others = sorted(readings, key=_span) or [()]
    if not best or (others and _span(others[0]) == _span(best)):
        return {}
    return {
        stem: Marker(AIR_DATE, stem[: it.start()], stem[it.end() :], date=day.isoformat())
        for (stem, it), day in zip(found.items(), best, strict=True)
    }


def _day(found: re.Match[str], order: str, season: int | None) -> date | None:
    if order not in _orders(found):
        return None
    short_year, month, day = found.group(*order)
    year = _LAST_YEAR - (_LAST_YEAR - int(short_year)) % 100
    if season and season > 1900 and season != year:
        return None
    try:
        return date(year, month_of(month), int(day))
    except ValueError:
        return None


def _orders(found: re.Match[str]) -> tuple[str, ...]:
    if not found["b"].isdecimal():
        return (_DAY_FIRST,)
    is_release = " " not in found.string and release.details_start(found.string)
    if not found["gap"] or is_release or _TIME.match(found.string, found.end()):
        return (_YEAR_FIRST,)
    return _YEAR_FIRST, _DAY_FIRST, _MONTH_FIRST


def _is_range(found: re.Match[str]) -> bool:
    """Tell the episodes "04-05-06" from a date."""
    first = int(found["a"])
    return found.group("b", "c") == (f"{first + 1:02}", f"{first + 2:02}")


def _span(days: tuple[date, ...]) -> int:
    return (max(days) - min(days)).days
