"""The disc, number, title and artist in the names of a folder's tracks."""

import re

import msgspec
from msgspec.structs import replace

from shelflist_naming.albums import is_various
from shelflist_naming.artists import split_artists
from shelflist_naming.words import SEPARATORS, squashed

_NUMBER_FORMS = (
    # "01 - Title", "1-01 Title", "2.05. Title", "01_Title", "01) Title"
    r"(?:(?P<disc>[0-9]{1,2})[-.](?=[0-9]{2,3}(?:$|[ ._-])))?(?P<number>[0-9]{1,3})"
    r"(?P<gap>$| ?[-–.)_]+ ?| )",
    # "[01] Title", "(01) Title", "#1 Title"
    r"(?:[(\[](?=[0-9]{1,3}[)\]])|#(?=0))(?P<number>[0-9]{1,3})[)\]]?(?P<gap>$|[ ._-]+)",
    # "CD2 - 05 - Title", "Disc 2 Track 5", "d2t05", "Track 05"
    r"(?:(?:cd|dis[ck]|d) ?(?P<disc>[0-9]{1,2})[ ._-]{0,3}(?:track ?|t|(?<![0-9]))"
    r"|(?:audio ?)?(?:track|piste|pista|titel|spår)[ _-]?)(?P<number>[0-9]{1,3})(?P<gap>$|[ ._-]+)",
    # The sides of a record: "A1 Title", "B2. Title"
    r"(?P<side>[a-h])(?P<number>0?[1-9]|1[0-9])(?P<gap>$| ?[-–.)_] ?| )",
)
_NUMBERED = tuple(re.compile(form, re.IGNORECASE) for form in _NUMBER_FORMS)
_DASH = re.compile(" [-–] ")
_SCENE_TRACK = re.compile(
    r"(?P<number>[0-9]{2,3})[-_.](?P<artist>[^ -]+?)(?:_-_|--?)(?P<title>[^ ]+)"
)


class TrackName(msgspec.Struct, frozen=True, gc=False):
    title: str
    number: int | None = None
    disc: int | None = None
    artist: str | None = None
    side: str | None = None
    may_be_title: bool = False  # As the 99 of "99 Balloons" may be.


def read_tracks(stems: list[str], artist: str | None, album: str | None) -> list[TrackName]:
    """Read the names of one folder's tracks, which explain each other."""
    known = {squashed(name) for name in (artist, album) if name}
    credits_vary = artist is None or is_various(artist)
    tracks = [_read_track(stem, known, credits_vary) for stem in stems]
    unnumbered = sum(track.number is None for track in tracks)
    if unnumbered * 2 >= len(tracks) or album is None:
        tracks = [
            _unnumbered(stem, known, credits_vary) if track.may_be_title else track
            for stem, track in zip(stems, tracks, strict=True)
        ]
    return _with_discs_unpacked(_with_sides_counted(tracks))


def _read_track(stem: str, known: set[str], credits_vary: bool) -> TrackName:
    text = stem if " " in stem else _with_spaces(stem, known, credits_vary)
    fields = _DASH.split(text)
    start = _numbered_field(fields, known)
    found = None if start is None else _number_at(" - ".join(fields[start:]))
    if start is None or not found:
        return _unnumbered(text, known, credits_vary)
    groups = found.groupdict()
    title, artist = _title_and_artist(found.string[found.end() :], known, credits_vary)
    if start and credits_vary and squashed(fields[0]) not in known:
        artist = artist or fields[0]
    return TrackName(
        title=title or found.string,
        number=int(found["number"]),
        disc=int(groups["disc"]) if groups.get("disc") else None,
        artist=artist,
        side=groups.get("side"),
        may_be_title=found["gap"] == " " and _is_plain_number(found[0].rstrip()),
    )


def _with_spaces(stem: str, known: set[str], credits_vary: bool) -> str:
    scene = _SCENE_TRACK.fullmatch(stem)
    if scene and (squashed(scene["artist"]) in known or (credits_vary and stem.islower())):
        stem = " - ".join(scene.groups())
    return stem.replace("_", " ")


def _numbered_field(fields: list[str], known: set[str]) -> int | None:
    """Return which of a name's fields starts with the track's number."""
    candidates = [index for index, field in enumerate(fields[:4]) if _number_at(field)]
    if len(candidates) > 1:  # "50 Cent - 21 - 03 - Title"
        candidates = [i for i in candidates if squashed(fields[i]) not in known] or candidates
    for index in candidates:
        first_word = fields[index].partition(" ")[0]
        is_last = index == len(fields) - 1
        if index == 0 and (fields[0].isdecimal() or is_last or squashed(fields[0]) not in known):
            return index
        # In "Artist - 99 Balloons" the number is the title's, but not after the album's name.
        if index and (index > 1 or not is_last or not _is_plain_number(first_word)):
            return index
    return None


def _number_at(text: str) -> re.Match[str] | None:
    for form in _NUMBERED:
        if found := form.match(text):
            return found
    return None


def _is_plain_number(word: str) -> bool:
    return word.isdecimal() and not word.startswith("0")


def _unnumbered(text: str, known: set[str], credits_vary: bool) -> TrackName:
    title, artist = _title_and_artist(text, known, credits_vary)
    return TrackName(title or text, artist=artist)


def _title_and_artist(text: str, known: set[str], credits_vary: bool) -> tuple[str, str | None]:
    """Drop the artist and album before a title, and return any other artist that stands there."""
    fields = _DASH.split(text) if text.strip(SEPARATORS) else [""]
    while len(fields) > 1 and squashed(fields[0]) in known:
        del fields[0]
        credits_vary = False
    if len(fields) > 1 and (credits_vary or squashed(split_artists(fields[0] + ".")[0]) in known):
        return " - ".join(fields[1:]), fields[0]
    return " - ".join(fields), None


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
