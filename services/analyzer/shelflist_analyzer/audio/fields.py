"""Every tag format's fields under one set of names."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from mutagen import apev2, asf, id3, mp4

from shelflist_events.items import MAX_LIST_ENTRIES
from shelflist_events.text import clean_name, clean_prose

Fields = dict[str, list[str]]  # Clean values that are not empty, in the file's order.
_Entries = Iterator[tuple[str, Iterable[object]]]

# The names that ID3, MP4, ASF, APEv2 and FFmpeg use, beside each Vorbis comment's.
_OTHER_NAMES = {
    "title": ("tit2", "©nam"),
    "artist": ("tpe1", "©art", "author"),
    "artists": ("wm/artists",),
    "album": ("talb", "©alb", "wm/albumtitle"),
    "albumartist": ("tpe2", "aart", "wm/albumartist", "album artist", "album_artist"),
    "albumartists": ("wm/albumartists",),
    "composer": ("tcom", "©wrt", "wm/composer"),
    "tracknumber": ("trck", "trkn", "wm/tracknumber", "track", "part_number"),
    "discnumber": ("tpos", "disk", "wm/partofset", "disc"),
    "date": ("tdrc", "©day", "wm/year"),
    "year": ("tyer", "tdrl", "date_released", "date_recorded"),
    "daymonth": ("tdat",),
    "genre": ("tcon", "©gen", "wm/genre"),
    "compilation": ("tcmp", "cpil", "wm/iscompilation"),
    "label": ("tpub", "©pub", "wm/publisher", "publisher", "organization"),
    "language": ("tlan", "wm/language"),
    "description": ("desc",),
    "synopsis": ("ldes",),
    "narrator": ("©nrt", "narratedby"),
    "series": (),
    "series-part": ("seriespart", "series_part"),
    "movementname": ("mvnm", "©mvn"),
    "movement": ("mvin", "©mvi"),
    "isbn": (),
    "musicbrainz_artistid": ("musicbrainz artist id", "musicbrainz/artist id"),
    "musicbrainz_albumartistid": ("musicbrainz album artist id", "musicbrainz/album artist id"),
    "musicbrainz_albumid": ("musicbrainz album id", "musicbrainz/album id"),
    "musicbrainz_releasegroupid": ("musicbrainz release group id", "musicbrainz/release group id"),
    "musicbrainz_trackid": ("musicbrainz track id", "musicbrainz/track id", "http://musicbrainz.org"),
    "replaygain_track_gain": (),
    "replaygain_track_peak": (),
    "replaygain_album_gain": (),
    "replaygain_album_peak": (),
    "r128_track_gain": (),
    "r128_album_gain": (),
}  # fmt: skip
_FIELDS = {name: field for field, others in _OTHER_NAMES.items() for name in (field, *others)}
_PROSE = ("description", "synopsis")
# What rippers write when a disc is not in their database. The path knows better.
_PLACEHOLDER = re.compile(r"unknown (?:artist|album|genre)(?: \(.*\))?", re.IGNORECASE)


def _frames_to_parse() -> dict[str, Any]:
    """Lyrics, pictures and players' private frames are most of a tag's bulk, and stay unparsed."""
    names = {name for name in id3.Frames if name.lower() in _FIELDS} | {"TXXX", "UFID", "CHAP"}
    old = {
        name: frame for name, frame in id3.Frames_2_2.items() if frame.__base__.__name__ in names
    }
    return {name: id3.Frames[name] for name in names} | old


WANTED_FRAMES = _frames_to_parse()


def read_fields(tags: Any) -> Fields:
    """Return the fields of any of mutagen's tag containers."""
    if isinstance(tags, id3.ID3):
        return collect_fields(_id3_entries(tags))
    if isinstance(tags, mp4.MP4Tags):
        return collect_fields(_mp4_entries(tags))
    if isinstance(tags, apev2.APEv2):
        return collect_fields(it for it in tags.items() if it[1].kind == apev2.TEXT)
    if isinstance(tags, asf.ASFTags):
        return collect_fields((name, (attribute.value,)) for name, attribute in tags)
    return collect_fields((name, (value,)) for name, value in tags or ())


def collect_fields(entries: Iterable[tuple[str, Iterable[object]]]) -> Fields:
    fields: Fields = {}
    for name, values in entries:
        if field := _FIELDS.get(name.lower()):
            for value in values:
                text = _text(value, is_prose=field in _PROSE)
                if text and len(fields.setdefault(field, [])) < MAX_LIST_ENTRIES:
                    fields[field].append(text)
    return fields


def _text(value: object, *, is_prose: bool) -> str:
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    text = clean_prose(text) if is_prose else clean_name(text)
    return "" if _PLACEHOLDER.fullmatch(text) else text


def _id3_entries(tags: Any) -> _Entries:
    for frame in tags.values():
        name = frame.FrameID
        if name == "TXXX":
            yield frame.desc, frame.text
        elif name == "TCON":
            yield name, frame.genres  # Spells out numbers such as "(17)".
        elif name == "UFID":
            yield frame.owner, (frame.data,)
        else:
            yield name, getattr(frame, "text", ())


def _mp4_entries(tags: Any) -> _Entries:
    for key, values in tags.items():
        if key in ("trkn", "disk"):
            yield key, [number for number, _total in values if number]
        else:
            yield key.rpartition(":")[2], values if isinstance(values, list) else (values,)
