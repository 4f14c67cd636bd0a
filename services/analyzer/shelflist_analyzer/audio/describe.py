"""What a file's tag fields say about a track, or about an audiobook."""

import re

from shelflist_analyzer.audio.credits import book_credits, track_credits
from shelflist_analyzer.audio.fields import Fields, Values, once_per_album
from shelflist_events.audio import BookPart, ReplayGain
from shelflist_events.items import Description
from shelflist_media.dates import read_date
from shelflist_media.descriptions import distinct_labels, read_number
from shelflist_media.provider_ids import valid_ids
from shelflist_naming.languages import language_tag

_ID_FIELDS = {
    "musicbrainz_albumid": "musicbrainz_release",
    "musicbrainz_releasegroupid": "musicbrainz_release_group",
    "musicbrainz_trackid": "musicbrainz_recording",
    "isbn": "isbn",
}
_POSITION = re.compile(r"([0-9]{1,5})(?:\s*(?:/|of\b).*)?", re.IGNORECASE)
_DISC_SUFFIX = re.compile(
    r"(?P<album>.+?)(?:[ ,:-]+[(\[]?|[(\[])(?:cd|dis[ck]) ?(?P<disc>[0-9]{1,2})"
    r"(?: ?(?:/|of) ?[0-9]{1,2})?[)\]]?",
    re.IGNORECASE,
)
_with_disc_suffix = once_per_album(_DISC_SUFFIX.fullmatch)
_UNABRIDGED = re.compile(r" [(\[](?:un)?abridged[)\]]$", re.IGNORECASE)
_LEVEL = re.compile(r"([-+]?[0-9]{1,5}(?:[.,][0-9]{1,30})?) ?(?:db)?", re.IGNORECASE)
# Opus counts in 1/256 dB towards -23 LUFS, which is 5 dB below ReplayGain's reference.
_R128_STEPS, _R128_OFFSET = 256, 5


def describe_track(fields: Fields) -> Description:
    album, disc = _album_and_disc(fields)
    year, date = _released(fields)
    return Description(
        title=_first(fields, "title"),
        year=year,
        date=date,
        number=_position(fields, "tracknumber"),
        disc=disc,
        genres=_labels(fields.get("genre", ())),
        studios=_labels(fields.get("label", ())),
        credits=track_credits(fields),
        artist_text=", ".join(fields.get("artist", ())[:10]) or None,
        collection=album,
        provider_ids=_provider_ids(fields),
    )


def describe_audiobook(fields: Fields, *, is_whole: bool) -> tuple[Description, BookPart]:
    """The album tag names the book, and the title tag this file's part of it."""
    album, disc = _album_and_disc(fields)
    title = album or (_first(fields, "title") if is_whole else None)
    year, date = _released(fields)
    is_tagged_series = "series" in fields
    place = _first(fields, "series-part" if is_tagged_series else "movement") or ""
    series = _first(fields, "series" if is_tagged_series else "movementname")
    book = Description(
        title=title and _UNABRIDGED.sub("", title),
        plot=_first(fields, "synopsis") or _first(fields, "description"),
        year=year,
        date=date,
        number=read_number(place.partition("/")[0]) if series else None,
        language=language_tag(_first(fields, "language") or ""),
        genres=_labels(fields.get("genre", ())),
        studios=_labels(fields.get("label", ())),
        credits=book_credits(fields),
        collection=series,
        provider_ids=_provider_ids(fields),
    )
    return book, BookPart(_first(fields, "title"), disc, _position(fields, "tracknumber"))


def replay_gain(fields: Fields) -> ReplayGain | None:
    track_gain, album_gain = _gain(fields, "track"), _gain(fields, "album")
    if track_gain is None and album_gain is None:
        return None
    track_peak = _level(fields, "replaygain_track_peak")
    return ReplayGain(track_gain, track_peak, album_gain, _level(fields, "replaygain_album_peak"))


def _first(fields: Fields, field: str) -> str | None:
    return fields[field][0] if field in fields else None


def _position(fields: Fields, field: str) -> int | None:
    """Taggers write 0 for "none"."""
    found = field in fields and _POSITION.fullmatch(fields[field][0])
    return (int(found[1]) or None) if found else None


def _album_and_disc(fields: Fields) -> tuple[str | None, int | None]:
    """Rippers name each disc "Album (Disc 2)", yet the discs are one album."""
    album, disc = _first(fields, "album"), _position(fields, "discnumber")
    if album and (found := _with_disc_suffix(album)):
        return found["album"], int(found["disc"])
    return album, disc


def _released(fields: Fields) -> tuple[int | None, str | None]:
    return _first_date(fields.get("date", ()) + fields.get("year", ()), _first(fields, "daymonth"))


@once_per_album
def _first_date(texts: Values, day_month: str | None) -> tuple[int | None, str | None]:
    for text in texts:
        year, date = read_date(text)
        if year and not date and day_month:  # ID3v2.3's DDMM.
            date = read_date(f"{year}-{day_month[2:]}-{day_month[:2]}")[1]
        if year:
            return year, date
    return None, None


@once_per_album
def _labels(values: Values) -> tuple[str, ...]:
    return distinct_labels(label for value in values for label in value.split(";"))


def _provider_ids(fields: Fields) -> dict[str, str]:
    return valid_ids(
        (provider, fields[field][0]) for field, provider in _ID_FIELDS.items() if field in fields
    )


def _gain(fields: Fields, scope: str) -> float | None:
    steps = _level(fields, f"r128_{scope}_gain")
    if steps is None:
        return _level(fields, f"replaygain_{scope}_gain")
    return round(steps / _R128_STEPS + _R128_OFFSET, 2)


def _level(fields: Fields, field: str) -> float | None:
    found = field in fields and _LEVEL.fullmatch(fields[field][0])
    return float(found[1].replace(",", ".")) if found else None
