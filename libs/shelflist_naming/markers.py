"""The marks that leave no doubt about an episode: S02E05, 2x05 and their spelled forms."""

import re
from functools import lru_cache

import msgspec

from shelflist_naming.numerals import number_of
from shelflist_naming.patterns import WORD_END, WORD_START, YEAR, any_of, compiled, first_found
from shelflist_naming.seasons import SEASON_WORD

LONGEST_RANGE = 3
EPISODE_WORD = any_of("""
    [ée]pisodes? epis[oó]dio episod episodul epizoda? ep eps folge aflevering afl cap[ií]tulo cap
    puntata avsnitt afsnit jakso odcinek odc díl rész b[öo]l[üu]m böl tập серия seri[jy]a серія
    эпизод выпуск επεισόδιο פרק الحلقة قسمت एपिसोड ตอนที่
""")

_GAP = "[ ._,-]{0,3}"
_SEASON = r"(?P<season>[0-9]{1,4})"
_EPISODE = r"(?P<episode>[0-9]{1,4})(?![0-9])"
_LETTERED = re.compile(
    rf"(?:(?<![^\W\d_])[st]|s(?=[0-9]{{2}}e[0-9]{{2}}|[0-9]e[0-9]{{1,2}}{WORD_END}))"
    rf"{_SEASON}{_GAP}"
    r"(?:[x:]|d[0-9])?(?:episode|ep|e|(?<=[0-9]{2})[fa](?=[0-9]{2}))[ ._]?(?P<episode>[0-9]{1,8})",
    re.IGNORECASE,
)
_SPELLED = compiled(
    # "Season 2 Episode 5", "Staffel 2 Folge 5"
    rf"{WORD_START}(?:{SEASON_WORD}|s[ent]?|stg|sez|t|temp){_GAP}{_SEASON}"
    rf"[ ._,()\[\]-]{{0,4}}"
    rf"(?:{EPISODE_WORD}|e){_GAP}{_EPISODE}",
    # "2. Sezon 5. Bölüm", "2 сезон 5 серия"
    rf"{WORD_START}{_SEASON}{_GAP}{SEASON_WORD}{_GAP}{_EPISODE}{_GAP}{EPISODE_WORD}{WORD_END}",
    # "E05S02", "02e05", "2 x 05", "S0205", "L2E05", and "SO2E05" with a letter for the zero
    rf"{WORD_START}s(?P<season>0[1-9])(?P<episode>[0-9]{{2}}){WORD_END}",
    rf"{WORD_START}(?:so|l)(?P<season>[0-9]{{1,2}})e{_EPISODE}",
    rf"{WORD_START}e{_EPISODE}[ ._]?s{_SEASON}{WORD_END}",
    rf"{WORD_START}(?<![(\[])(?P<season>[0-9]{{1,2}})(?:e| x )(?P<episode>[0-9]{{2}}){WORD_END}",
    # The initials of other languages: "T02C05", "S02B05", "K02J05"
    rf"{WORD_START}[stk](?P<season>[0-9]{{1,2}})[ ._]?[bcjo](?P<episode>[0-9]{{1,2}}){WORD_END}",
    # "第2季 第5集"
    rf"{_SEASON}(?:[季期]|シリーズ){_GAP}第?{_EPISODE}[集話话]",
    # "2x05", "S02x05", "2016x05", but not "1280x720" or "5.1x264"
    rf"{WORD_START}[st]?(?P<season>[0-9]{{1,2}}|{YEAR}(?!x1080|x[789]\d\d))[x×х]"
    rf"(?!26[45]{WORD_END})(?=[0-9]{{2}}){_EPISODE}",
)
_FURTHER_EPISODE = re.compile(
    r"(?:(?: and | to |[ ._+&,x–-]{0,3})"
    r"(?:s(?P<season>[0-9]{1,4})[ ._]?ep?|(?P<times>[0-9]{1,2})x|ep?)"
    r"|-?x|[-–+&~]| (?:[&+]|and) | to (?=[0-9]+(?:$| - ))|[,_](?=[0-9]{2}(?![0-9])))"
    r"(?!26[45])(?P<episode>[0-9]{1,4})(?=$|[\W_]|[ex][0-9]|v[0-9])(?!\.[0-9]\b|-bit)",
    re.IGNORECASE,
)
_HALF = re.compile(r"\.5(?=$|[ \[(])")


class Marker(msgspec.Struct, frozen=True, gc=False):
    """Where a name says which episode it is."""

    rule: str
    before: str
    after: str
    episodes: tuple[float, ...] = ()
    season: int | None = None
    date: str | None = None


@lru_cache(maxsize=256)  # Asked once to rule out an extra, and again for the episode.
def lettered_marker(stem: str) -> Marker | None:
    """Find "S02E05", which no show's own name holds."""
    return _with_season(_LETTERED.search(stem))


def spelled_marker(text: str) -> Marker | None:
    return _with_season(first_found(_SPELLED, text))


def _with_season(found: re.Match[str] | None) -> Marker | None:
    return marker_at(found, "season and episode marker", int(found["season"])) if found else None


def marker_at(found: re.Match[str], rule: str, season: int | None = None) -> Marker:
    """Return the marker for a match with an `episode` group, taking in a range that follows."""
    text, end = found.string, found.end()
    first = last = number_of(found["episode"]) or 0
    if half := _HALF.match(text, end):
        return Marker(rule, text[: found.start()], text[half.end() :], (first + 0.5,), season)
    while further := _FURTHER_EPISODE.match(text, end):
        repeated_season = further["season"] or further["times"]
        if repeated_season is None or int(repeated_season) == season:
            last = int(further["episode"])
        end = further.end()
    episodes = tuple(range(first, last + 1)) if 0 < last - first < LONGEST_RANGE else (first,)
    return Marker(rule, text[: found.start()], text[end:], episodes, season)
