"""The tracks of one folder, whose names explain each other."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from shelflist_naming.track_names import AlbumNames, TrackName, read_track, read_unnumbered
from shelflist_naming.words import squashed

_FULL_NAME = re.compile(r"(.+?) - .+? - [0-9]{2} ")


def read_tracks(stems: list[str], artist: str | None, title: str | None) -> list[TrackName]:
    album = AlbumNames.of(artist, title)
    tracks = [read_track(stem, album) for stem in stems]
    if title and not artist and sum(bool(track.artist) for track in tracks) * 2 <= len(tracks):
        # So few dashes belong to the titles.
        album = replace(album, credits_vary=False)
        tracks = [read_track(stem, album) for stem in stems]
    unnumbered = sum(track.number is None for track in tracks)
    if unnumbered * 2 >= len(tracks) or title is None:
        tracks = [
            read_unnumbered(stem, album) if track.may_be_title else track
            for stem, track in zip(stems, tracks, strict=True)
        ]
    return _with_discs_unpacked(_with_sides_counted(tracks))


def name_albums_of(artist: str, stems: Iterable[str]) -> bool:
    """Tell whether all names are "Artist - Album - 01 - Title", in an artist's folder."""
    return all(
        (found := _FULL_NAME.match(stem)) and squashed(found[1]) == squashed(artist)
        for stem in stems
    )


def _with_sides_counted(tracks: list[TrackName]) -> list[TrackName]:
    """Number A1, A2, B1 as 1, 2, 3."""
    lengths: dict[str, int] = {}
    for track in tracks:
        if track.side:
            side = track.side.upper()
            lengths[side] = max(lengths.get(side, 0), track.number or 0)
    if not lengths:
        return tracks
    before = {side: sum(n for other, n in lengths.items() if other < side) for side in lengths}
    return [
        replace(track, number=before[track.side.upper()] + (track.number or 0))
        if track.side
        else track
        for track in tracks
    ]


def _with_discs_unpacked(tracks: list[TrackName]) -> list[TrackName]:
    """Read 101 and 201 as the first tracks of two discs, where no track has a lower number."""
    numbers = [track.number for track in tracks if track.number is not None]
    if not numbers or not all(number > 100 and 0 < number % 100 <= 50 for number in numbers):
        return tracks
    return [
        replace(track, disc=track.number // 100, number=track.number % 100)
        if track.number and track.disc is None
        else track
        for track in tracks
    ]
