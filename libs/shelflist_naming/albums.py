"""The title, year and artist in the name of an album's folder."""

import re
from collections.abc import Iterable

import msgspec

from shelflist_naming.dated import person_name, split_first_year, split_year, without_formats
from shelflist_naming.patterns import YEAR
from shelflist_naming.shelves import is_shelf
from shelflist_naming.words import DASH, after_name, spaced, spaced_if_joined, squashed, word_set

VARIOUS_ARTISTS = "Various Artists"
_VARIOUS = word_set("""
    variousartists various va compilations verschiedeneinterpreten diverseinterpreten
    variosartistas
    váriosartistas artistesdivers artistesvariés multiinterprètes artistivari aavv
    diverseartiesten
    blandadeartister różniwykonawcy сборники разныеисполнители 群星 オムニバス
""")
_KINDS_OF_ALBUM = word_set("""
    albums album studioalbums studio singles single eps ep singlesandeps epsandsingles live
    livealbums compilations compilation bootlegs demos remixes other officialreleases mixtapes
    boxsets rarities alben studioalben álbumes álbuns sencillos singoli альбомы синглы концерты
    сборники
""")
_GROUPINGS = word_set("""
    music flac mp3 lossless unsorted incoming downloads artists albums soundtracks
    rock pop jazz folk classical electronic metal blues country soul hiphop reggae punk
    alternative indie rap randb funk dance techno ambient hardrock heavymetal classicrock jpop kpop
    musik musique música musica muziek muzyka музыка 音楽 音乐 bandcamp torrents complete misc ost
""")
_DISCOGRAPHY = re.compile(
    r"(?:^|(?: [-–])? [(\[]?)(?:complete |studio |official )?"
    r"(?:dis[ck]ogra(?:ph|f)(?:y|[ií][ae])|дискография)",
    re.IGNORECASE,
)
# "Artist-Album-WEB-2019-GROUP"
_SCENE_NAME = re.compile(
    rf"(?P<artist>[^ -]+)(?:_-_|--?)(?P<title>[^ -]+)(?:-[^ -]+)*?"
    rf"-(?P<year>{YEAR})(?:-[^ -]+){{1,2}}"
)
_ARTIST_YEAR_TITLE = re.compile(rf"(?P<artist>.+?) [-–] (?:{YEAR} [-–]|[(\[]{YEAR}[)\]]) .")
_YEAR_AND_TITLE = re.compile(rf"{YEAR} [^\W\d_]")
_KIND_BEFORE_TITLE = re.compile(
    r"(?:album|ep|single) - |\[(?:album|ep|single)\] |0[1-9](?: -|\.) ", re.IGNORECASE
)
_CATALOG_NUMBER = re.compile(
    r"^[(\[][a-z]{2,8}[ -]?[0-9]{2,5}[a-z]{0,3}[)\]] (?=\w)", re.IGNORECASE
)
# "1959 - Title (1997, Label)": the year in brackets is this pressing's.
_PRESSING = re.compile(rf"^({YEAR} [-–] .+) [(\[]{YEAR}, [^()\[\]]*[)\]]$")
_AFTER_DASH = re.compile(r"[.!?)]* ?[-–] ?(.+)")
_JOINED_HALVES = re.compile(r"([^-0-9]+ [^-0-9 ]{3,})-([^- ]{3,} [^-]+)")  # "Ida Fenn-Night Buses"
_KIND_OF_RELEASE = re.compile(
    r"ep|single|ost|(?:original .*|the )?(?:soundtrack|score)", re.IGNORECASE
)


class AlbumName(msgspec.Struct, frozen=True, gc=False):
    title: str
    year: int | None
    artist: str | None


def read_album(name: str, artist: str | None, stems: Iterable[str]) -> AlbumName:
    """Read an album's folder name. `artist` is the folder's above, and `stems` are its tracks'."""
    if scene := _SCENE_NAME.fullmatch(name):
        named = spaced(scene["artist"])
        artist = artist if artist and squashed(artist) == squashed(named) else named
        return AlbumName(spaced(scene["title"]), int(scene["year"]), _canonical(artist))
    name = without_formats(_CATALOG_NUMBER.sub("", spaced_if_joined(name)).replace(" — ", " - "))
    title, year = split_year(_PRESSING.sub(r"\1", name))
    if year is None and _YEAR_AND_TITLE.match(name):
        title, year = name[5:], int(name[:4])
    if artist and (rest := _after_artist(title, artist)):
        title = rest
        if year is None:
            title, year = split_year(rest)
    elif year and artist and (kind := _KIND_BEFORE_TITLE.match(title)):
        title = title[kind.end() :]
    elif dash := DASH.search(title, 1):
        first, second = title[: dash.start()], title[dash.end() :]
        is_artist = not artist or is_shelf(artist) or _is_artist(first, name, stems)
        if is_artist and not _KIND_OF_RELEASE.fullmatch(second):
            artist, title = first, second
    elif not artist and (joined := _JOINED_HALVES.fullmatch(title)):
        artist, title = joined.groups()
    return AlbumName(title, year, artist and _canonical(artist))


def read_artist(name: str, outer_artist: str | None) -> str | None:
    """Return whose albums a folder holds. `outer_artist` is what the folder above suggests."""
    if squashed(name) in _GROUPINGS or (outer_artist and sorts_albums(name)):
        return outer_artist
    is_box_set = is_more_than_an_initial(outer_artist) and split_first_year(name)[1]
    if found := _DISCOGRAPHY.search(name):
        return name[: found.start()] or outer_artist
    return outer_artist if is_box_set else person_name(name)


def is_more_than_an_initial(artist: str | None) -> bool:
    """Tell a sure artist from a folder "X", which may as well sort the artists inside it."""
    return len(artist or "") > 1


def sorts_albums(name: str) -> bool:
    return squashed(name).lstrip("0123456789") in _KINDS_OF_ALBUM


def is_various(artist: str) -> bool:
    return squashed(artist) in _VARIOUS


def _canonical(artist: str) -> str:
    return VARIOUS_ARTISTS if is_various(artist) else artist


def _after_artist(title: str, artist: str) -> str | None:
    rest = after_name(title, artist) if "-" in title or "–" in title else None
    found = _AFTER_DASH.match(rest) if rest else None
    return found[1] if found and not _KIND_OF_RELEASE.fullmatch(found[1]) else None


def _is_artist(first_half: str, name: str, stems: Iterable[str]) -> bool:
    """Tell "Genre/Artist - Album" from "Artist/Album - Subtitle"."""
    if is_various(first_half) or _ARTIST_YEAR_TITLE.match(name):
        return True
    credit = f"{first_half} - ".casefold()
    return {credit in stem.casefold() for stem in stems} == {True}
