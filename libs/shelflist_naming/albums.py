"""The title, year and artist in the name of an album's folder."""

import re

import msgspec

from shelflist_naming.dated import split_year, without_formats
from shelflist_naming.release import YEAR
from shelflist_naming.words import after_name, spaced, squashed, word_set

VARIOUS_ARTISTS = "Various Artists"
_VARIOUS = word_set("variousartists various va compilations")
# "Artist-Album-WEB-2019-GROUP"
_SCENE_NAME = re.compile(
    rf"(?P<artist>[^ -]+)(?:_-_|--?)(?P<title>[^ -]+)(?:-[^ -]+)*?"
    rf"-(?P<year>{YEAR})(?:-[^ -]+){{1,2}}"
)
_ARTIST_YEAR_TITLE = re.compile(rf"(?P<artist>.+?) [-–] (?:{YEAR} [-–]|[(\[]{YEAR}[)\]]) .")
_DASH = re.compile(" [-–] ")


class AlbumName(msgspec.Struct, frozen=True, gc=False):
    title: str
    year: int | None
    artist: str | None


def read_album(name: str, artist: str | None, stems: list[str]) -> AlbumName:
    """Read an album's folder name. `artist` is the folder's above, and `stems` are its tracks'."""
    if scene := _SCENE_NAME.fullmatch(name):
        named = spaced(scene["artist"])
        artist = artist if artist and squashed(artist) == squashed(named) else named
        return AlbumName(spaced(scene["title"]), int(scene["year"]), _canonical(artist))
    name = without_formats(name if " " in name else name.replace("_", " "))
    title, year = split_year(name)
    if artist and (rest := _after_artist(title, artist)):
        title = rest
        if year is None:
            title, year = split_year(rest)
    elif (dash := _DASH.search(title, 1)) and (
        not artist or _is_artist(title[: dash.start()], name, stems)
    ):
        artist, title = title[: dash.start()], title[dash.end() :]
    return AlbumName(title, year, artist and _canonical(artist))


def is_various(artist: str) -> bool:
    return squashed(artist) in _VARIOUS


def _canonical(artist: str) -> str:
    return VARIOUS_ARTISTS if is_various(artist) else artist


def _after_artist(title: str, artist: str) -> str | None:
    rest = after_name(title, artist) if _DASH.search(title) else None
    dash = _DASH.match(rest.lstrip(".!?)")) if rest else None
    return dash.string[dash.end() :] if dash else None


def _is_artist(first_half: str, name: str, stems: list[str]) -> bool:
    """Tell "Genre/Artist - Album" from "Artist/Album - Subtitle"."""
    if is_various(first_half) or _ARTIST_YEAR_TITLE.match(name):
        return True
    credit = f"{first_half} - ".casefold()
    return bool(stems) and all(credit in stem.casefold() for stem in stems)
