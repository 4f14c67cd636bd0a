"""The vocabulary of the catalog, and what one source can say about an item."""

from hashlib import blake2b
from typing import Literal
from uuid import UUID

import msgspec

from shelflist_events.base import Record
from shelflist_events.text import fold_name

LibraryType = Literal["movies", "shows", "music", "books", "comics"]
ItemType = Literal[
    "movie", "show", "season", "episode", "artist", "album", "track", "author",
    "book_series", "book", "comic_series", "comic_volume", "person",
]  # fmt: skip
FileKind = Literal[
    "video", "audio", "subtitle", "image", "metadata", "trickplay", "document", "other"
]  # fmt: skip
Role = Literal[
    "feature", "episode", "trailer", "extra", "sample", "track", "chapter", "book", "volume",
    "poster", "fanart", "logo", "clearart", "banner", "landscape", "disc", "thumb",
]  # fmt: skip
Part = Literal[
    "actor", "director", "writer", "producer", "composer", "artist", "guest", "album_artist",
    "author", "narrator", "illustrator",
]  # fmt: skip

PERSON_TYPES: frozenset[ItemType] = frozenset({"artist", "author", "person"})

# With the caps on text, these keep any description within one message.
MAX_CREDITS = 250
MAX_LIST_ENTRIES = 50
MAX_PERSON_CHARS = 200

_VERSION_5 = UUID(int=0, version=5).int
_OWN_BITS = UUID("ffffffff-ffff-0fff-3fff-ffffffffffff").int


class Credit(Record, frozen=True):
    name: str
    part: Part
    role: str | None = None  # The character played.
    provider_ids: dict[str, str] = {}


class Rating(Record, frozen=True):
    source: str
    value: float  # Out of ten.
    votes: int | None = None


class Description(Record, frozen=True, kw_only=True):
    """One source's layer. A field left unset lets the next layer through."""

    title: str | None = None
    original_title: str | None = None
    sort_title: str | None = None
    tagline: str | None = None
    plot: str | None = None  # Also a biography, a review or a blurb.
    year: int | None = None
    date: str | None = None  # Release, air or birth date: YYYY-MM-DD.
    number: float | None = None  # Of a season, episode, track or volume.
    disc: int | None = None
    runtime_minutes: int | None = None
    certification: str | None = None
    language: str | None = None
    genres: tuple[str, ...] = ()
    studios: tuple[str, ...] = ()  # Also networks, labels and publishers.
    ratings: tuple[Rating, ...] = ()
    credits: tuple[Credit, ...] = ()
    artist_text: str | None = None  # A track's artists as its tag displays them.
    collection: str | None = None  # The album, series or movie set it says it is part of.
    provider_ids: dict[str, str] = {}


def person_key(name: str) -> str:
    """Return the natural key of an artist, an author or anyone credited."""
    return f"person:{fold_name(name)}"


def item_key_id(library_id: UUID | None, key: str) -> UUID:
    """Return a natural key in the form that is stored. A new item takes this as its id."""
    digest = blake2b(key.encode(), digest_size=16, salt=library_id.bytes if library_id else b"")
    return id_from_digest(digest.digest())


def id_from_digest(digest: bytes) -> UUID:
    """Return what `UUID(bytes=digest, version=5)` does, in a fraction of its time."""
    bits = int.from_bytes(digest) & _OWN_BITS | _VERSION_5
    return msgspec.convert(bits.to_bytes(16), UUID)
