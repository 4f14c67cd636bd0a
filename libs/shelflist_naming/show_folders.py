"""What can only be told from a show's folder as a whole."""

import re

from msgspec.structs import replace

from shelflist_events.items import Description
from shelflist_naming import release, seasons
from shelflist_naming.episode_numbers import BARE_NUMBER
from shelflist_naming.extras import role_of_folder
from shelflist_naming.files import files_below, files_of, has_file
from shelflist_naming.markers import Marker, date_marker, lettered_marker
from shelflist_naming.model import Folder
from shelflist_naming.shelves import is_shelf
from shelflist_naming.titles import Title, read_title, without_group, without_id_tags
from shelflist_naming.words import SEPARATORS, after_name, composed, spaced

_EPISODE_SPAN = re.compile(
    r"[ _](?:- )?[(\[]?(?:0[0-9]{1,3} ?[-~] ?[0-9]{2,4}|batch)\b", re.IGNORECASE
)
# "World Series 2016", "Audi S4 Stories (2021)"
_SEASON_IN_TITLE = re.compile(
    rf"series {release.YEAR}|^[^(]* s[0-9] (?!complete)[a-z]+ \({release.YEAR}\)$", re.IGNORECASE
)
_WORD_AFTER_YEAR = re.compile(rf"[ ._]{release.YEAR}[ ._][^\W\d_]{{3}}")
# "Show 2001-2010", "Show (TV Series 2014– )"
_YEARS_ON_AIR = re.compile(
    rf"(?:(?<=[ ._])(?=.{{4}}-{release.YEAR})|\(tv (?:mini.)?series )"
    rf"({release.YEAR})(?:[-–] ?(?:{release.YEAR})?)?\)?",
    re.IGNORECASE,
)
_SPANISH_CHAPTER = re.compile(r"cap\.[0-9]", re.IGNORECASE)
_NAME_OF_SPIN_OFF = re.compile(rf"00|{release.YEAR}")  # "Show 00", "Show 2005"
_NO_SHOW = re.compile(r"season[ ._]?[0-9]+|unsorted|incoming|downloads", re.IGNORECASE)
_BROADCAST_RIP = re.compile(r"[hps]dtv|dvdrip|xvid|divx", re.IGNORECASE)


def read_show(name: str) -> tuple[Title, int | None]:
    """Return the show that a folder is named for, and its season if it is a pack of one."""
    name = _YEARS_ON_AIR.sub(r"(\1)", name)
    whole = read_title(name)
    untagged = without_id_tags(name)[0]
    before, season = _split_pack(untagged, has_details=bool(whole.rest))
    if before == untagged or without_group(before).lower() in ("", "the", "a"):
        return whole, None
    title = read_title(before)  # A year after the season is that season's.
    if (
        title.year
        and _WORD_AFTER_YEAR.search(before)
        and not release.is_details(title.rest.strip(SEPARATORS))
    ):
        title = Title(spaced(before))  # "Show.2020.Vision.S01"
    return replace(title, provider_ids=whole.provider_ids), season


def _split_pack(name: str, *, has_details: bool) -> tuple[str, int | None]:
    """Return what precedes the episodes or seasons that a name lists, and the one season."""
    if marker := lettered_marker(name) or (date_marker(name) if has_details else None):
        return marker.before.rstrip(SEPARATORS), None
    if _SEASON_IN_TITLE.search(name):
        return name, None
    before, season = seasons.split_season(name)
    span = _EPISODE_SPAN.search(before)
    return before[: span.start()] if span else before, season


def season_of_subfolder(name: str, show: str) -> int | None:
    """Return a folder's season, which may follow the show's name: "Show 2", "Show Specials"."""
    season = seasons.season_of_folder(name)
    if season is None and (rest := after_name(name, show)):
        rest = rest.strip(SEPARATORS)
        return None if _NAME_OF_SPIN_OFF.fullmatch(rest) else seasons.season_of_folder(rest)
    return season


def names_no_show(name: str) -> bool:
    """Tell a top-level folder whose files must name their own shows."""
    return bool(_NO_SHOW.fullmatch(name))


def may_group_shows(folder: Folder, show: Description) -> bool:
    """Tell whether nothing in a folder's own name and files makes it a show's."""
    if has_file(folder, "tvshow.nfo"):
        return False
    if is_shelf(show.title or ""):
        return True
    is_identified = show.year or show.provider_ids
    return not is_identified and not any(file.kind == "video" for file in files_of(folder, ""))


def is_another_show(folder: Folder, group: str) -> bool:
    """Tell a show in a grouping folder, as in "Anime/Show", from a show's own subfolder."""
    name = composed(folder.name)
    title, pack = read_show(name)
    if role_of_folder(name) or (pack is None and seasons.season_of_folder(name) is not None):
        return False
    if has_file(folder, "tvshow.nfo"):
        return True
    stem = next((without_group(f.stem) for f in files_below(folder, "") if f.kind == "video"), "")
    repeats_group = after_name(title.text, group) is not None or after_name(stem, group) is not None
    if repeats_group or release.is_only_details(name) or not seasons.split_season(name)[0]:
        return False
    has_seasons = any(seasons.season_of_folder(composed(sub.name)) for sub in folder.folders)
    names_itself = title.is_identified or after_name(stem, title.text) is not None
    if is_shelf(group):
        return has_seasons or names_itself
    is_pack = pack is not None or lettered_marker(name)
    marker = None if is_pack else lettered_marker(stem)
    counts_seasons = marker is not None and read_title(
        marker.before.rstrip(SEPARATORS)
    ).is_spelled_as(title)
    return names_itself and (has_seasons or counts_seasons)


def unpack_numbers(
    markers: list[Marker | None], stems: list[str], season: int | None
) -> list[Marker | None]:
    """Read "205" as season 2, episode 5, but only if the whole folder bears that out.

    Otherwise it is an absolute number: episode 412 may well be in season 9.
    """
    verdicts = [
        _is_packed(marker, stem, season) if marker and marker.episodes else None
        for marker, stem in zip(markers, stems, strict=True)
    ]
    if False in verdicts and season is None and _restart_each_hundred(markers):
        verdicts = [None if verdict is None else True for verdict in verdicts]
    if False in verdicts or True not in verdicts:
        return markers
    return [
        _unpacked(marker) if marker and is_packed else marker
        for marker, is_packed in zip(markers, verdicts, strict=True)
    ]


def _restart_each_hundred(markers: list[Marker | None]) -> bool:
    """Tell 101, 102, 201, 202 from a run of absolute numbers."""
    numbers = {marker.episodes[0] for marker in markers if marker and marker.episodes}
    firsts = {number - number % 100 + 1 for number in numbers}
    is_short = all(number > 100 and 0 < number % 100 <= 30 for number in numbers)
    return is_short and len(firsts) > 1 and firsts < numbers


def _is_packed(marker: Marker, stem: str, folder_season: int | None) -> bool | None:
    """Return None for a name that says nothing either way."""
    hundreds, episode = divmod(marker.episodes[0], 100)
    if _SPANISH_CHAPTER.search(stem):  # Spanish releases always pack the two.
        return bool(hundreds) or None
    if marker.season is not None:
        return None
    if not hundreds or not episode or stem.startswith("["):
        return False
    if folder_season is not None:
        return hundreds == folder_season
    return marker.rule == BARE_NUMBER and episode <= 30 and bool(_BROADCAST_RIP.search(stem))


def _unpacked(marker: Marker) -> Marker:
    return replace(
        marker,
        rule="season and episode in one number",
        season=int(marker.episodes[0] // 100),
        episodes=tuple(number % 100 for number in marker.episodes),
    )
