"""The people that a file's tag fields name."""

import re

from shelflist_analyzer.audio.fields import Fields, Values, once_per_album
from shelflist_events.items import MAX_LIST_ENTRIES, MAX_PERSON_CHARS, Credit, Part
from shelflist_events.text import fold_name
from shelflist_media.provider_ids import valid_ids
from shelflist_naming.albums import VARIOUS_ARTISTS
from shelflist_naming.artists import split_artists

_Named = list[tuple[str, Part]]

_ID_SEPARATORS = re.compile(r"[/;,]")  # ID3v2.3 has no lists, so taggers join the values.


def track_credits(fields: Fields) -> tuple[Credit, ...]:
    """Return the performers, primary first, then the album's artists and the composers."""
    get = fields.get
    headliners = get("albumartist", ())
    if not headliners and "albumartists" not in fields and is_compilation(fields):
        headliners = (VARIOUS_ARTISTS,)
    return (
        *_artists(get("artist", ()), get("artists", ()), get("musicbrainz_artistid", ())),
        *_album_artists(headliners, get("albumartists", ()), get("musicbrainz_albumartistid", ())),
        *_all_as("composer", get("composer", ())),
    )


def book_credits(fields: Fields) -> tuple[Credit, ...]:
    """By custom, an audiobook's author is tagged as its artist and its narrator as composer."""
    authors = fields.get("albumartist") or fields.get("artist", ())
    narrators = fields.get("narrator") or fields.get("composer", ())
    return (*_all_as("author", authors), *_all_as("narrator", narrators))


def is_compilation(fields: Fields) -> bool:
    return "compilation" in fields and fields["compilation"][0].lower() in ("1", "true", "yes")


@once_per_album
def _artists(displayed: Values, listed: Values, ids: Values) -> tuple[Credit, ...]:
    return _credit(_performers(displayed, listed), ids)


@once_per_album
def _album_artists(displayed: Values, listed: Values, ids: Values) -> tuple[Credit, ...]:
    primaries = (it for it in _artists(displayed, listed, ids) if it.part == "artist")
    return tuple(Credit(it.name, "album_artist", None, it.provider_ids) for it in primaries)


@once_per_album
def _all_as(part: Part, names: Values) -> tuple[Credit, ...]:
    return _credit([(name, part) for name in names], ())


def _performers(displayed: Values, listed: Values) -> _Named:
    """A list of artists is believed over the displayed text, which says who are the guests."""
    named: _Named = [
        (name, "guest" if place else "artist")
        for text in displayed
        for place, name in enumerate(split_artists(text))
    ]
    if not listed or (len(listed) == 1 and "/" in listed[0] and listed != displayed[:1]):
        return named  # An ID3v2.3 list, joined by slashes, cannot be told from "AC/DC".
    if len(listed) == 1 and len(named) > 1:
        return named
    primaries = [fold_name(name) for name, part in named if part == "artist"]
    guests = "\n".join(fold_name(name) for name, part in named if part == "guest")
    return [
        (
            name,
            "guest" if fold_name(name) in guests and fold_name(name) not in primaries else "artist",
        )
        for name in listed
    ]


def _credit(named: _Named, id_values: Values) -> tuple[Credit, ...]:
    """Pair names with MusicBrainz ids only if they are as many: a wrong id merges two people."""
    ids = [text for value in id_values for text in _ID_SEPARATORS.split(value)]
    credits: dict[str, Credit] = {}  # noqa: A001
    for place, (name, part) in enumerate(named[:MAX_LIST_ENTRIES]):
        known = valid_ids([("musicbrainz_artist", ids[place])]) if len(ids) == len(named) else {}
        credits.setdefault(name.casefold(), Credit(name[:MAX_PERSON_CHARS], part, None, known))
    return tuple(credits.values())
