"""The episodes of one folder, whose names explain each other's numbers."""

import re

from msgspec.structs import replace

from shelflist_naming.episode_numbers import BARE_NUMBER, SEASON_AND_NUMBER
from shelflist_naming.episodes import find_marker, marker_of_folder
from shelflist_naming.markers import Marker, marker_at
from shelflist_naming.recordings import recorded_title
from shelflist_naming.short_dates import short_date_markers
from shelflist_naming.words import after_name

_SPANISH_CHAPTER = re.compile(r"cap\.[0-9]", re.IGNORECASE)
_BROADCAST_RIP = re.compile(r"[hps]dtv|dvdrip|xvid|divx", re.IGNORECASE)
_SEASON_FIRST = re.compile(
    r"[^0-9(]*(?P<season>[1-9][0-9]?)[ ._-](?P<episode>[0-9]{1,2})(?![0-9]|[ ._-][0-9]{2}\b)"
)
_PACKED = re.compile(
    r"[^0-9(]*(?P<episode>(?P<season>[1-9][0-9]?)[0-9]{2})(?![0-9pi]|[ ._-][0-9]{2}\b)"
)


def read_markers(
    stems: list[str], folder_name: str, show: str, season: int | None
) -> list[Marker | None]:
    """Return the episode that each of a folder's videos is."""
    markers = [find_marker(stem, show) for stem in stems]
    if len(markers) == 1 and (markers[0] is None or markers[0].season is None):
        # An episode in a folder of its own may have a scrambled name.
        markers = [marker_of_folder(folder_name, show) or markers[0]]
    weak = {
        stem: after_name(stem, show) or stem
        for stem, marker in zip(stems, markers, strict=True)
        if not marker or (marker.rule == BARE_NUMBER or _is_time_of_day(stem, marker))
    }
    if weak:
        texts = list(weak.values())
        better = _numbers_after(season, texts) | short_date_markers(texts, season)
        markers = [
            better.get(weak.get(stem, ""), it) for stem, it in zip(stems, markers, strict=True)
        ]
    return _unpack_numbers(markers, stems, season)


def _is_time_of_day(stem: str, marker: Marker) -> bool:
    return marker.rule == SEASON_AND_NUMBER and recorded_title(stem) is not None


def _numbers_after(season: int | None, texts: list[str]) -> dict[str, Marker]:
    """Read "3.7" in season 3, and "1905" in season 19, if all names repeat the season so."""
    for form, rule in ((_SEASON_FIRST, SEASON_AND_NUMBER), (_PACKED, BARE_NUMBER)):
        agreeing = [it for it in map(form.match, texts) if it and int(it["season"]) == season]
        if len(agreeing) == len(texts):
            return {it.string: marker_at(it, rule) for it in agreeing}
    return {}


def _unpack_numbers(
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
