"""Which episode a file's name means."""

import re

from msgspec.structs import replace

from shelflist_events.items import Role
from shelflist_naming import extras, release
from shelflist_naming.air_dates import date_marker
from shelflist_naming.downloads import without_download_marks
from shelflist_naming.episode_numbers import leading_number, number_in
from shelflist_naming.id_tags import without_id_tags
from shelflist_naming.markers import (
    EPISODE_WORD,
    Marker,
    lettered_marker,
    marker_at,
    spelled_marker,
)
from shelflist_naming.numerals import with_plain_digits
from shelflist_naming.patterns import WORD_END, WORD_START, YEAR
from shelflist_naming.seasons import find_season
from shelflist_naming.titles import without_group
from shelflist_naming.words import after_name

# A day that no calendar has, or three numbers of which any may be the year.
_UNREADABLE_DATE = re.compile(
    rf"{WORD_START}(?:{YEAR}|[0-9]{{2}})([.-])[01][0-9]\1[0-3][0-9]{WORD_END}"
)
_EPISODE_FOLDER = re.compile(
    rf"{EPISODE_WORD}[ ._-]?(?P<episode>[0-9]{{1,4}}){WORD_END}", re.IGNORECASE
)
_RIPPED_TITLE = re.compile(r"(?:.*[_-]t|title[ _]?)[0-9]{2}|vts_[0-9]{2}_[0-9]", re.IGNORECASE)
_SHOW_YEAR = re.compile(
    rf"[ ._]*(?:\({YEAR}\)|{YEAR}(?!(?:[-._ ][0-9]{{1,2}}){{2}}{WORD_END})(?=[ ._]))"
)
_ABOUT_THE_SHOW = re.compile(r"(?:the.)?making.of|behind.the.scenes|deleted.scene", re.IGNORECASE)
_OPENING_OR_ENDING = re.compile(
    rf"{WORD_START}(?:nc[ _]?(?:op|ed)|creditless|(?:op|ed|pv|menu)(?=[0-9]{{1,2}}(?:$| ?[(\[\]]))"
    r"|(?<=- )(?<![0-9] - )(?:op|ed|pv|cm|opening|ending)(?! [a-z]))"
    rf"[ _]?(?:[0-9]{{1,2}}[a-z]?)?{WORD_END}",
    re.IGNORECASE,
)


def find_marker(stem: str, show: str) -> Marker | None:
    """Return the episode that a name means. `show` is the title that it may start with."""
    if marker := lettered_marker(stem):
        return marker
    if _RIPPED_TITLE.fullmatch(stem):
        return None
    name = without_group(without_id_tags(without_download_marks(with_plain_digits(stem)))[0])
    rest = after_name(name, show) if show else None
    if rest is None:
        return _marker_in(name)
    year = _SHOW_YEAR.match(rest)
    return _marker_in(rest[year.end() :] if year else rest) or _numbered_as_its_show(name)


def marker_of_folder(name: str, show: str) -> Marker | None:
    """Return the episode that a folder is made for: "Show.S01E03.720p" or "Episode 3"."""
    if found := _EPISODE_FOLDER.match(name):
        return lettered_marker(name) or marker_at(found, "episode word")
    rest = after_name(name, show)
    return lettered_marker(name) or spelled_marker(name if rest is None else rest)


def _numbered_as_its_show(name: str) -> Marker | None:
    """Read episode 24 of the show "24"."""
    return _marker_in(name) if name.partition(" - ")[0].isdecimal() else None


def _marker_in(text: str) -> Marker | None:
    if marker := spelled_marker(text) or leading_number(text) or date_marker(text):
        return marker
    text = _UNREADABLE_DATE.sub("", text)
    found = find_season(text[: release.details_start(text)])
    if not found:
        return number_in(text)
    season, start, end = found
    marker = number_in(text[end:])
    if marker and marker.season is None:
        return replace(marker, season=season, before=text[:start])
    if marker or " - " in text[start:end]:  # In "Final Season - 08", the number is the episode's.
        return marker or number_in(text)
    marker = number_in(text[:start])  # "Episode 5 Season 2"
    return replace(marker, season=season) if marker and marker.season is None else marker


def role_as_extra(stem: str, show: str) -> Role | None:
    """Return the role of a video that is no episode: a trailer, a sample, a textless opening."""
    if role := extras.role_of_video(stem, is_episode=True):
        return role
    if lettered_marker(stem):
        return None
    if _OPENING_OR_ENDING.search(stem):
        return "extra"
    role = extras.role_by_word(stem)
    if role:  # The word may be the show's own.
        rest = after_name(stem, show)
        is_about_it = rest is None and _ABOUT_THE_SHOW.match(stem)
        role = role if is_about_it else extras.role_by_word(rest or "")
    return role if role and not find_marker(stem, show) else None
