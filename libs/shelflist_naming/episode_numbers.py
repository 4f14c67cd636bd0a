"""An episode's number in a name that has no marker: the rules, from the surest to the weakest."""

import re

from shelflist_naming import release
from shelflist_naming.markers import EPISODE_WORD, Marker, marker_at
from shelflist_naming.numerals import SPELLED, number_of
from shelflist_naming.patterns import WORD_END, WORD_START, YEAR, any_of
from shelflist_naming.seasons import SEASON_WORD
from shelflist_naming.words import SEPARATORS

SPECIAL = "named as a special"
BARE_NUMBER = "bare episode number"
SEASON_AND_NUMBER = "season and number"

_NUMBER = r"(?P<episode>[0-9]{1,4})"
_NO_YEAR = rf"(?!{YEAR}{WORD_END}){_NUMBER}"
_SHORT = r"(?P<episode>[0-9]{1,2})"
_SEASON = r"(?P<season>[0-9]{1,2})"
_END = rf"(?=(?:v[0-9]|end|(?<=[0-9]{{2}})[ab])?{WORD_END})"
_OF = any_of("of из von av af van de di sur")
_PART_WORD = any_of("part pt chapter teil deel osa session lecture lesson round stage")
_CHINESE = r"(?P<episode>\d{1,4}|(?<=第)[一二三四五六七八九十]{1,3})"
_SPELLED = rf"(?P<episode>{SPELLED}|[ivx]{{1,5}})"
_PATTERNS = (
    # "07 The Special 2": what opens a name outranks its title.
    (BARE_NUMBER, rf"^(?=0[1-9] (?!{_OF} ?[0-9]|{EPISODE_WORD}\b)[^\W\d]){_SHORT}"),
    # "OVA 2"
    (SPECIAL, rf"{WORD_START}(?:ova|oad|sp|special)[ ._-]{{0,3}}{_SHORT}{_END}"),
    # "4.07 - Title", "Show [2.21]", "Show - 1 - 08 - Title"
    (
        SEASON_AND_NUMBER,
        rf"(?:^|\[|- (?!\d\d-)){_SEASON}[._-](?=\d\d){_SHORT}(?=$|[ _\]]|[.-]\D)",
    ),
    (SEASON_AND_NUMBER, r"^(?: - )?(?P<season>[1-9]) - (?P<episode>[0-9]{2})(?=$| - )"),
    (SEASON_AND_NUMBER, r"^ - (?P<season>[1-9])\.(?!5)(?P<episode>[1-9])(?= - )"),
    # "Show - 07 - Title", "Show - 07v2 [720p]"
    ("number after a dash", rf"[ _][-–][ _]{_NO_YEAR}(?=(?:v[0-9])?(?:$|[ _][-(\[]))"),
    # "1x3", "Show1x03"
    (SEASON_AND_NUMBER, rf"(?:{WORD_START}|(?<=[a-z]{{3}})){_SEASON}x{_SHORT}[a-d]?{_END}"),
    # "Episode 7", "E07", "7. Bölüm", "第7話", "#7"
    ("episode word", rf"{WORD_START}(?:{EPISODE_WORD}[ ._#№-]{{0,3}}|e){_NUMBER}{_END}"),
    ("episode word", rf"{WORD_START}e{_SHORT}(?=e[0-9]{{2}}{WORD_END})"),
    ("episode word", rf"{WORD_START}{_NUMBER}[ ._-]{{0,2}}{EPISODE_WORD}{WORD_END}"),
    ("episode word", rf"第? ?{_CHINESE} ?[話话集화회回]"),
    ("episode word", rf"#{_NUMBER}{_END}"),
    # "2of6", and "(2/6)" as a file system spells it
    ("number of a total", rf"\({_SHORT}[_／⧸∕][0-9]{{1,2}}\)"),
    ("number of a total", rf"{WORD_START}{_NO_YEAR}[ ._]?{_OF}[ ._]?[0-9]{{1,3}}{WORD_END}"),
    # "07 Title"
    (BARE_NUMBER, rf"^{_NO_YEAR}{_END}"),
    # "Show - 07 END", and a fansub's "Show - 1999 [720p]"
    ("number after a dash", rf"[ _.][-–][ _.]{_NO_YEAR}{_END}"),
    ("number after a dash", rf" - {_NUMBER}(?= ?\[)"),
    # "[Show][07]"
    ("number in brackets", rf"[\[(【](?!480|720|1080){_NO_YEAR}(?:v[0-9]| ?end)?[\])】]"),
    # "Part 3", "Part III", "Episode Three"
    ("part word", rf"{WORD_START}{_PART_WORD}[ ._-]?{_NUMBER}{_END}"),
    ("spelled number", rf"{WORD_START}(?:episode|part|chapter)[ ._]{_SPELLED}{WORD_END}"),
)
_RULES = tuple((rule, re.compile(pattern, re.IGNORECASE)) for rule, pattern in _PATTERNS)
_LEADING_NUMBER = re.compile(
    rf"(?: - )?(?![1-9] - \d\d(?:$| - )){_NO_YEAR}"
    rf"(?=$| - |\. (?!{SEASON_WORD}|{EPISODE_WORD})|(?<=\d\d)-\d{{2,3}}(?:$| - ))",
    re.IGNORECASE,
)
_LEADING_EPISODE = re.compile(
    rf"[ ._-]*{EPISODE_WORD}[ ._]?{_NO_YEAR}"
    rf"(?= - (?!{SEASON_WORD})| \(?(?:[0-9]{{2}}[-.]){{0,2}}{YEAR})",
    re.IGNORECASE,
)
_ANY_NUMBER = re.compile(
    # A word of its own, or closing an abbreviation as in "DT12".
    rf"(?<![0-9]\.)(?<!movie )(?<!film )(?:{WORD_START}|(?<=[^\W\d_]{{2}})(?=0?[0-9]{{2,3}}$))"
    rf"{_NO_YEAR}{_END}",
    re.IGNORECASE,
)
_UNNUMBERED_SPECIAL = re.compile(rf"{WORD_START}(?:ova|oad){WORD_END}", re.IGNORECASE)


def leading_number(text: str) -> Marker | None:
    """Read "01 - Title" or "Episode 1 - Title", whose title may look like a date or a season."""
    found = _LEADING_NUMBER.match(text) or _LEADING_EPISODE.match(text)
    return marker_at(found, "leading number") if found else None


def number_in(text: str) -> Marker | None:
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
    if not found:
        return None
    markers = (marker_at(number, BARE_NUMBER) for number in numbers)
    # In "Show 057-058", it closes a range.
    ranges = (it for it in markers if int(found["episode"]) in it.episodes[1:])
    return next(ranges, None) or marker_at(found, BARE_NUMBER)
