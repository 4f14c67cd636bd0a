"""Which episode a file's name means: the rules in order, from the surest to the weakest."""

import re

from msgspec.structs import replace

from shelflist_naming import release
from shelflist_naming.markers import (
    EPISODE_WORD,
    Marker,
    date_marker,
    lettered_marker,
    marker_at,
    spelled_marker,
)
from shelflist_naming.numerals import SPELLED, number_of
from shelflist_naming.parts import split_part
from shelflist_naming.release import WORD_END, WORD_START, YEAR
from shelflist_naming.seasons import SEASON_WORD, find_season
from shelflist_naming.titles import without_group, without_id_tags
from shelflist_naming.words import SEPARATORS, after_name, spaced

SPECIAL = "named as a special"
BARE_NUMBER = "bare episode number"

_NUMBER = r"(?P<episode>[0-9]{1,4})"
_END = rf"(?=(?:v[0-9]|end)?{WORD_END})"
_NOT_A_YEAR = rf"(?!{YEAR}{WORD_END})"
_SHORT = r"(?P<episode>[0-9]{1,2})"
_SPELLED_NUMBER = rf"(?P<episode>{SPELLED}|[ivx]{{1,5}})"
# "01 - Title", "19-20 - Title": whatever follows is the title, even if it looks like a date.
_LEADING_NUMBER = re.compile(
    rf"{_NOT_A_YEAR}{_NUMBER}(?=$| - |\. (?!{SEASON_WORD}|{EPISODE_WORD})"
    r"|(?<=[0-9]{2})-[0-9]{2,3}(?:$| - ))",
    re.IGNORECASE,
)
_PATTERNS = (
    (SPECIAL, rf"{WORD_START}(?:ova|oad|sp|special)[ ._-]{{0,3}}{_SHORT}{_END}"),
    # "4.07 - Title", "Show [2.21]", "1x3"
    (
        "season and number",
        r"(?:^|\[|- (?![0-9]{2}-))(?P<season>[0-9]{1,2})[.-]"
        r"(?P<episode>[0-9]{2})(?=$|[ _\]]|[.-]\D)",
    ),
    ("number after a dash", rf"[ _][-–][ _]{_NOT_A_YEAR}{_NUMBER}(?=(?:v[0-9])?(?:$|[ _][-(\[]))"),
    ("season and number", rf"{WORD_START}(?P<season>[0-9]{{1,2}})x{_SHORT}[a-d]?{_END}"),
    ("episode word", rf"{WORD_START}(?:{EPISODE_WORD}[ ._#-]{{0,3}}|e){_NUMBER}{_END}"),
    ("episode word", rf"{WORD_START}{_NUMBER}[ ._-]{{0,2}}{EPISODE_WORD}{WORD_END}"),
    (
        "episode word",
        r"第? ?(?P<episode>\d{1,4}|(?<=第)[一二三四五六七八九十]{1,3}) ?[話话集화회回]",
    ),
    ("episode word", rf"#{_NUMBER}{_END}"),
    (
        "number of a total",
        rf"{WORD_START}{_SHORT}[ ._]?(?:of|из|von|av|af|van|de|di|sur)[ ._]?[0-9]{{1,2}}{WORD_END}",
    ),
    (BARE_NUMBER, rf"^{_NOT_A_YEAR}{_NUMBER}{_END}"),
    ("number after a dash", rf"[ _.][-–][ _.]{_NOT_A_YEAR}{_NUMBER}{_END}"),
    (
        "number in brackets",
        rf"[\[(【]{_NOT_A_YEAR}(?!480|720|1080){_NUMBER}(?:v[0-9]| ?end)?[\])】]",
    ),
    ("number after a dash", rf" - {_NUMBER}(?= ?\[)"),  # Even one like a year.
    ("part word", rf"{WORD_START}(?:part|pt|chapter|teil|deel|session)[ ._-]?{_NUMBER}{_END}"),
    ("spelled number", rf"{WORD_START}(?:episode|part|chapter)[ ._]{_SPELLED_NUMBER}{WORD_END}"),
)
_RULES = tuple((rule, re.compile(pattern, re.IGNORECASE)) for rule, pattern in _PATTERNS)
_ANY_NUMBER = re.compile(
    # A word of its own, or closing an abbreviation as in "DT12".
    rf"(?<![0-9]\.)(?<!movie )(?<!film )(?:{WORD_START}|(?<=[^\W\d_]{{2}})(?=[0-9]{{2,3}}$))"
    rf"{_NOT_A_YEAR}{_NUMBER}{_END}",
    re.IGNORECASE,
)
_UNNUMBERED_SPECIAL = re.compile(rf"{WORD_START}(?:ova|oad){WORD_END}", re.IGNORECASE)
# Which of these three is the year, no name can tell.
_SHORT_DATE = re.compile(rf"{WORD_START}[0-9]{{2}}([.-])[01][0-9]\1[0-3][0-9]{WORD_END}")
_EPISODE_FOLDER = re.compile(rf"{EPISODE_WORD}[ ._-]?{_NUMBER}{_END}", re.IGNORECASE)
_RIPPED_TITLE = re.compile(r"(?:.*[_-]t|title[ _]?)[0-9]{2}|vts_[0-9]{2}_[0-9]", re.IGNORECASE)
_SHOW_YEAR = re.compile(
    rf"[ ._]*(?:\({YEAR}\)|{YEAR}(?![-._ ]?[0-9]{{2}}[-._ ]?[0-9]{{2}}\b)(?=[ ._]))"
)
_OPENING_OR_ENDING = re.compile(
    rf"{WORD_START}(?:(?i:nc[ _]?(?:op|ed)|creditless)|(?<=- )(?:OP|ED|PV|CM))"
    rf"[ _]?[0-9]{{0,2}}[a-z]?{WORD_END}"
)
_BEFORE_TITLE = re.compile(
    r"(?:v[0-9]|(?P<segment>[a-d])(?![^ ._-]))?[)\]]?(?: - [0-9]{3,4}(?:-[0-9]{3,4})*(?= - | \[)"
    r"| - [0-9]{4}-[0-9]{2}-[0-9]{2}(?= - |$))?[ ._:–—-]*"
)
_GROUP_SUFFIX = re.compile(r"-[^\W_]+")


def find_marker(stem: str, show: str) -> Marker | None:
    """Return the episode that a name means. `show` is the title that it may start with."""
    if marker := lettered_marker(stem):
        return marker
    if _RIPPED_TITLE.fullmatch(stem):
        return None
    name = without_group(without_id_tags(stem)[0])
    rest = after_name(name, show) if show else None
    if rest is None:
        return _marker_in(name)
    year = _SHOW_YEAR.match(rest)
    return _marker_in(rest[year.end() :] if year else rest) or _numbered_as_its_show(name)


def marker_of_folder(name: str) -> Marker | None:
    """Return the episode that a folder is made for: "Show.S01E03.720p" or "Episode 3"."""
    found = _EPISODE_FOLDER.match(name)
    return lettered_marker(name) or (marker_at(found, "episode word") if found else None)


def _numbered_as_its_show(name: str) -> Marker | None:
    """Read episode 24 of the show "24"."""
    return _marker_in(name) if name.partition(" - ")[0].isdecimal() else None


def _marker_in(text: str) -> Marker | None:
    leading = _LEADING_NUMBER.match(text)
    marker = spelled_marker(text) or (leading and marker_at(leading, "leading number"))
    if marker := marker or date_marker(text):
        return marker
    text = _SHORT_DATE.sub("", text)
    found = find_season(text[: release.details_start(text)])
    if not found:
        return _number_in(text)
    season, start, end = found
    marker = _number_in(text[end:])
    if marker and marker.season is None:
        return replace(marker, season=season, before=text[:start])
    return marker or _number_in(text[:start])


def _number_in(text: str) -> Marker | None:
    is_dashed = text.startswith((" - ", "_-_"))
    text = text if is_dashed else text.lstrip(SEPARATORS)
    for rule, pattern in _RULES:
        if (found := pattern.search(text)) and number_of(found["episode"]) is not None:
            season = 0 if rule == SPECIAL else found.groupdict().get("season")
            return marker_at(found, rule, None if season is None else int(season))
    if found := _UNNUMBERED_SPECIAL.search(text):
        return Marker(SPECIAL, text[: found.start()], "", season=0)
    numbers = list(_ANY_NUMBER.finditer(release.without_details(text)))
    # "Show 2 05" is episode 5, and "Show 05 The 3 Keys" is too.
    found = max(reversed(numbers), key=lambda number: min(len(number[0]), 2), default=None)
    return marker_at(found, BARE_NUMBER) if found else None


def is_opening_or_ending(stem: str) -> bool:
    return bool(_OPENING_OR_ENDING.search(stem)) and not lettered_marker(stem)


def title_and_part(marker: Marker) -> tuple[str, int | None]:
    """Return the episode's own title, which may be empty, and which part of it the file is."""
    if not marker.after or (_GROUP_SUFFIX.fullmatch(marker.after) and marker.before.endswith(".")):
        return "", None
    lead = _BEFORE_TITLE.match(marker.after)
    text = marker.after[lead.end() if lead else 0 :]
    title, part = split_part(text, may_be_title=True)
    if lead and lead["segment"]:
        part = " abcd".index(lead["segment"])
    if title.startswith(("[", "{")):
        return "", part
    title = release.without_details(title, start=0)
    is_detail = title.startswith("(") and release.is_details(title.strip("()"))
    return "" if is_detail else spaced(title).strip(" _-"), part
