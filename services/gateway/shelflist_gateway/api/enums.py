"""The catalog's vocabulary. Each member equals the text that the catalog stores."""

from enum import StrEnum, auto
from typing import Any

import strawberry


def stored(member: StrEnum | None) -> Any:
    """Return a member as the `Literal` that the catalog takes."""
    return member and member.value


@strawberry.enum(description="What a library holds.")
class LibraryType(StrEnum):
    MOVIES = auto()
    SHOWS = auto()
    MUSIC = auto()
    BOOKS = auto()
    COMICS = auto()


@strawberry.enum(description="What an item is.")
class ItemType(StrEnum):
    MOVIE = auto()
    SHOW = auto()
    SEASON = auto()
    EPISODE = auto()
    ARTIST = auto()
    ALBUM = auto()
    TRACK = auto()
    AUTHOR = auto()
    BOOK_SERIES = auto()
    BOOK = auto()
    COMIC_SERIES = auto()
    COMIC_VOLUME = auto()
    PERSON = auto()


@strawberry.enum(description="How a file is played or read.")
class FileKind(StrEnum):
    VIDEO = auto()
    AUDIO = auto()
    DOCUMENT = auto()


@strawberry.enum(description="What a file is to its item.")
class FileRole(StrEnum):
    FEATURE = auto()
    EPISODE = auto()
    TRAILER = auto()
    EXTRA = auto()
    SAMPLE = auto()
    TRACK = auto()
    CHAPTER = auto()
    BOOK = auto()
    VOLUME = auto()


@strawberry.enum(description="What a picture is to its item. A cover is a POSTER.")
class ImageRole(StrEnum):
    POSTER = auto()
    FANART = auto()
    LOGO = auto()
    CLEARART = auto()
    BANNER = auto()
    LANDSCAPE = auto()
    DISC = auto()
    THUMB = auto()


@strawberry.enum(description="What someone did. A GUEST is a featured artist.")
class Part(StrEnum):
    ACTOR = auto()
    DIRECTOR = auto()
    WRITER = auto()
    PRODUCER = auto()
    COMPOSER = auto()
    ARTIST = auto()
    GUEST = auto()
    ALBUM_ARTIST = auto()
    AUTHOR = auto()
    NARRATOR = auto()
    ILLUSTRATOR = auto()


@strawberry.enum(description="What a stream carries.")
class StreamType(StrEnum):
    VIDEO = auto()
    AUDIO = auto()
    SUBTITLE = auto()


@strawberry.enum(description="A part of an episode that recurs.")
class SegmentType(StrEnum):
    INTRO = "INTRO"
    OUTRO = "OUTRO"


@strawberry.enum(description="SubRip, or WebVTT for browsers.")
class SubtitleFormat(StrEnum):
    SRT = auto()
    VTT = auto()


@strawberry.enum(description="The fields that hold translatable text.")
class TextField(StrEnum):
    TITLE = auto()
    TAGLINE = auto()
    PLOT = auto()


@strawberry.enum(description="An order. NUMBER is that of episodes, tracks and volumes.")
class Sort(StrEnum):
    TITLE = auto()
    YEAR = auto()
    ADDED = auto()
    NUMBER = auto()


@strawberry.enum(
    description="Known only by name, waiting for a choice, or with an unreadable file."
)
class State(StrEnum):
    UNIDENTIFIED = auto()
    WAITING = auto()
    FAILED = auto()


@strawberry.enum(description="MISSING fills only gaps. FORCE redoes all work on one library.")
class RefreshMode(StrEnum):
    MISSING = auto()
    FORCE = auto()


@strawberry.enum(description="The fields that a person can set.")
class EditableField(StrEnum):
    TITLE = auto()
    ORIGINAL_TITLE = auto()
    SORT_TITLE = auto()
    TAGLINE = auto()
    PLOT = auto()
    YEAR = auto()
    DATE = auto()
    NUMBER = auto()
    DISC = auto()
    RUNTIME_MINUTES = auto()
    CERTIFICATION = auto()
    LANGUAGE = auto()
    GENRES = auto()
    STUDIOS = auto()
    RATINGS = auto()
    CREDITS = auto()
    ARTIST_TEXT = auto()
    COLLECTION = auto()
