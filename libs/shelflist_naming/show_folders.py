"""What can only be told from a show's folder as a whole."""

import re

from msgspec.structs import replace

from shelflist_naming import release, seasons
from shelflist_naming.episodes import BARE_NUMBER
from shelflist_naming.files import files_below, files_of, has_file
from shelflist_naming.markers import Marker, date_marker, lettered_marker
from shelflist_naming.model import Folder
from shelflist_naming.shelves import is_shelf
from shelflist_naming.titles import Title, read_title, without_group, without_id_tags
from shelflist_naming.words import SEPARATORS, after_name, composed

_EPISODE_SPAN = re.compile(
    r"[ _](?:- )?[(\[]?(?:0[0-9]{1,3} ?[-~] ?[0-9]{2,4}|batch)\b", re.IGNORECASE
)
_BROADCAST_RIP = re.compile(r"[hps]dtv|dvdrip|xvid|divx", re.IGNORECASE)


def read_show(name: str) -> tuple[Title, int | None]:
    """Return the show that a folder is named for, and its season if it is a pack of one."""
    title = read_title(name)
    marker = lettered_marker(name) or (date_marker(name) if title.rest else None)
    before, season = seasons.split_season(without_id_tags(name)[0])
    if marker:
        before, season = marker.before.rstrip(SEPARATORS), None
    elif span := _EPISODE_SPAN.search(before):
        before = before[: span.start()]
    elif before == without_id_tags(name)[0]:
        return title, None
    if not without_group(before):
        return title, None
    # A year after the season is that season's.
    return replace(read_title(before), provider_ids=title.provider_ids), season


def holds_another_show(parent: Folder, parent_title: str, child: Folder) -> bool:
    """Tell a show in a grouping folder, as in "Anime/Show", from a show's own subfolder."""
    name = composed(child.name)
    title, _ = read_show(name)
    is_only_a_season = (
        title.text == read_title(name).text and seasons.season_of_folder(name) is not None
    )
    if is_only_a_season or has_file(parent, "tvshow.nfo"):
        return False
    if has_file(child, "tvshow.nfo"):
        return True
    if after_name(title.text, parent_title) is not None or release.is_only_details(name):
        return False
    if read_title(composed(parent.name)).is_identified and not is_shelf(parent_title):
        return False
    if any(file.kind == "video" for file in files_of(parent, "")) and not is_shelf(parent_title):
        return False
    video = next((file for file in files_below(child, "") if file.kind == "video"), None)
    stem = without_group(video.stem) if video else ""
    if after_name(stem, parent_title) is not None or not seasons.split_season(name)[0]:
        return False
    has_seasons = any(seasons.season_of_folder(composed(sub.name)) for sub in child.folders)
    if is_shelf(parent_title):
        return has_seasons or title.is_identified or after_name(stem, title.text) is not None
    return has_seasons and (title.is_identified or after_name(stem, title.text) is not None)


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
    if False in verdicts or True not in verdicts:
        return markers
    return [
        _unpacked(marker) if marker and is_packed else marker
        for marker, is_packed in zip(markers, verdicts, strict=True)
    ]


def _is_packed(marker: Marker, stem: str, folder_season: int | None) -> bool | None:
    """Return None for a name that says nothing either way."""
    hundreds, episode = divmod(marker.episodes[0], 100)
    if "cap." in stem.lower():  # Spanish releases always pack the two.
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
