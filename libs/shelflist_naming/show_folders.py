"""Which show a folder is named for, or whether it only groups shows."""

import re

from msgspec.structs import replace

from shelflist_events.items import Description
from shelflist_naming import parts, release, seasons
from shelflist_naming.air_dates import date_marker
from shelflist_naming.extras import role_of_folder
from shelflist_naming.files import files_below, has_file, holds_itself
from shelflist_naming.id_tags import without_id_tags
from shelflist_naming.markers import Marker, lettered_marker
from shelflist_naming.model import Folder
from shelflist_naming.patterns import YEAR
from shelflist_naming.recordings import recorded_title
from shelflist_naming.shelves import is_shelf
from shelflist_naming.titles import Title, read_title, without_group
from shelflist_naming.words import SEPARATORS, after_name, composed, spaced

_EPISODE_SPAN = re.compile(
    r"[ _](?:- )?[(\[]?(?:0[0-9]{1,3} ?[-~] ?[0-9]{2,4}|batch)\b", re.IGNORECASE
)
# "World Series 2016", "Audi S4 Stories (2021)"
_SEASON_IN_TITLE = re.compile(
    rf"series {YEAR}|^[^(]* s[0-9] (?!complete)[a-z]+ \({YEAR}\)$", re.IGNORECASE
)
_WORD_AFTER_YEAR = re.compile(rf"[ ._]{YEAR}[ ._][^\W\d_]{{3}}")
# "Show 2001-2010", "Show (TV Series 2014– )"
_YEARS_ON_AIR = re.compile(
    rf"(?:(?<=[ ._])(?=.{{4}}-{YEAR})|\(tv (?:mini.)?series )"
    rf"({YEAR})(?:[-–] ?(?:{YEAR})?)?\)?",
    re.IGNORECASE,
)
_NAME_OF_SPIN_OFF = re.compile(rf"00|{YEAR}")  # "Show 00", "Show 2005"
_ENCLOSED = re.compile(r"[\[【]([^\]】]+)[\]】]")
_NUMBER_AS_SHOW = re.compile(r"(?:^|\] )([0-9]{2,4})(?: - [0-9s]|[ .]s[0-9])", re.IGNORECASE)
_NO_SHOW = re.compile(r"season[ ._]?[0-9]+|unsorted|incoming|downloads", re.IGNORECASE)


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


def show_of_file(stem: str, marker: Marker | None) -> Title | None:
    """Return the show that an episode's own name starts with."""
    name = marker.before.rstrip(" ._-[(") if marker else stem
    if marker and marker.date:
        name = recorded_title(stem) or name
    elif enclosed := _ENCLOSED.fullmatch(name):  # "[Group][Show][08]"
        name = enclosed[1]
    return read_show(name)[0] if name else None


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
    return not is_identified and not holds_itself(folder, "video")


def is_another_show(folder: Folder, group: str) -> bool:
    """Tell a show in a grouping folder, as in "Anime/Show", from a show's own subfolder."""
    name = composed(folder.name)
    title, pack = read_show(name)
    stem = next((without_group(f.stem) for f in files_below(folder, "") if f.kind == "video"), "")
    if name.isdecimal() and is_shelf(group) and _NUMBER_AS_SHOW.findall(stem) == [name]:
        return True
    if role_of_folder(name) or (pack is None and seasons.season_of_folder(name) is not None):
        return False
    if has_file(folder, "tvshow.nfo"):
        return True
    repeats_group = after_name(title.text, group) is not None or after_name(stem, group) is not None
    if repeats_group or release.is_only_details(name) or not seasons.split_season(name)[0]:
        return False
    if is_shelf(group):
        return parts.piece_of_folder(name) is None
    has_seasons = any(seasons.season_of_folder(composed(sub.name)) for sub in folder.folders)
    names_itself = title.is_identified or after_name(stem, title.text) is not None
    is_pack = pack is not None or lettered_marker(name) is not None
    marker = None if is_pack else lettered_marker(stem)
    counts_seasons = marker is not None and read_title(
        marker.before.rstrip(SEPARATORS)
    ).is_spelled_as(title)
    return names_itself and (has_seasons or counts_seasons)
