"""Every tag format's fields under one set of names."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

from mutagen import apev2, asf, id3, mp4

from shelflist_analyzer.audio.id3_frames import frame_entries, frames_to_parse
from shelflist_events.items import MAX_LIST_ENTRIES
from shelflist_events.text import clean_name, clean_prose

Values = tuple[str, ...]  # Clean and not empty, in the file's order.
Fields = dict[str, Values]

# An album's tracks are read one after another, and agree on most of their fields.
once_per_album = lru_cache(maxsize=256)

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

WANTED_FRAMES = frames_to_parse(_FIELDS)


def read_fields(tags: Any) -> Fields:
    """Return the fields of any of mutagen's tag containers."""
    if isinstance(tags, id3.ID3):
        return collect_fields(frame_entries(tags))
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
            clean = clean_prose if field in _PROSE else clean_name
            for value in values:
                text = clean(
                    value.decode(errors="replace") if isinstance(value, bytes) else str(value)
                )
                if text and not _PLACEHOLDER.fullmatch(text):
                    fields[field] = (*fields.get(field, ()), text)[:MAX_LIST_ENTRIES]
    return fields


def _mp4_entries(tags: Any) -> Iterator[tuple[str, Iterable[object]]]:
    for key, values in tags.items():
        if key in ("trkn", "disk"):
            yield key, [number for number, _total in values if number]
        else:
            yield key.rpartition(":")[2], values if isinstance(values, list) else (values,)
