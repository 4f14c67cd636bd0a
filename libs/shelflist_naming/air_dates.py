"""The air date in an episode's name."""

import re
from datetime import date

from shelflist_naming.markers import Marker
from shelflist_naming.patterns import WORD_START, YEAR

AIR_DATE = "air date"

# English, German, Dutch, French, Spanish, Portuguese, Italian, Russian, Polish and Swedish.
# Any may be cut short.
_MONTH_NAMES = """
    january januari janvier enero janeiro gennaio января stycznia
    february februari février febrero fevereiro febbraio февраля lutego
    march märz maart mars marzo março марта marca
    april avril abril aprile апреля kwietnia
    mai mei mayo maio maggio мая maja
    june juni juin junio junho giugno июня czerwca
    july juli juillet julio julho luglio июля lipca
    augustus août agosto августа sierpnia augusti
    september septembre septiembre setembro settembre сентября września
    october oktober octobre octubre outubro ottobre октября października
    november novembre noviembre novembro ноября listopada
    december dezember décembre diciembre dezembro dicembre декабря grudnia
"""
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES.strip().splitlines(), 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
}
_MONTH = r"(?P<month>[^\W\d_]{3,10})"
_DAY = r"(?P<day>[0-9]{1,2})"
_YEAR = rf"(?P<year>{YEAR})"
_DATE_FORMS = (
    rf"{_YEAR}(?P<gap>[-._ ])(?P<month>[0-9]{{1,2}})(?P=gap){_DAY}",
    # A recorder may join the time to the date.
    rf"{_YEAR}-?(?P<month>[0-9]{{2}})-?(?P<day>[0-9]{{2}})(?:(?:[0-5][0-9]){{1,3}})?",
    rf"{_YEAR}[年년] ?(?P<month>[0-9]{{1,2}})[月월] ?{_DAY}[日일]",
    rf"{_DAY}(?P<gap>[-._ ])(?P<month>[0-9]{{1,2}})(?P=gap){_YEAR}",
    rf"(?P<month>[0-9]{{1,2}})(?P<gap>[-._ ]){_DAY}(?P=gap){_YEAR}",
    rf"{_DAY}(?:st|nd|rd|th|er|\.| de)?[-._ ]?{_MONTH}(?: de)?[-._ ,]{{0,2}}{_YEAR}",
    rf"{_YEAR}[-._ ]{_MONTH}[-._ ]{_DAY}",
    rf"{_MONTH}\.?[-._ ]{_DAY}(?:st|nd|rd|th)?[-._ ,]{{1,2}}{_YEAR}",
)
_DATES = tuple(
    re.compile(
        rf"(?:{WORD_START}|(?<=[a-z]{{3}})(?=[0-9]{{8}}$)){form}(?![0-9]|[a-su-z])", re.IGNORECASE
    )
    for form in _DATE_FORMS
)
_ANY_YEAR = re.compile(YEAR)


def date_marker(text: str) -> Marker | None:
    """Find an air date. Where both readings are dates, the day comes before the month."""
    for form in _DATES if _ANY_YEAR.search(text) else ():
        for found in form.finditer(text):
            if day := _date_of(found):
                return Marker(AIR_DATE, text[: found.start()], text[found.end() :], date=day)
    return None


def month_of(text: str) -> int:
    """Return a month's number, or 0 for any other word."""
    return int(text) if text.isdecimal() else _MONTHS.get(text.casefold(), 0)


def _date_of(found: re.Match[str]) -> str | None:
    try:
        return date(int(found["year"]), month_of(found["month"]), int(found["day"])).isoformat()
    except ValueError:
        return None
