"""Files, subtitles and pictures, with their signed addresses."""

from collections.abc import Sequence
from typing import Self

import strawberry

from shelflist_catalog import holdings
from shelflist_catalog.items import Item, Picture
from shelflist_gateway.api.enums import FileKind, FileRole, ImageRole, SubtitleFormat, stored
from shelflist_gateway.api.fields import BigInt, about, field, field_of
from shelflist_gateway.api.media import Chapter, Crop, ReplayGain, Segment, Slice, Stream
from shelflist_gateway.api.reader import Reader
from shelflist_gateway.api.records import Wrapper


@strawberry.type(description="A picture of an item.")
class Image(Wrapper[Picture]):
    id: strawberry.ID = about("Lasts through renames.")
    role: ImageRole = about("What it is to the item.")
    source: str = about("`local`, `embedded`, `still` or a provider's name.")
    blurhash: str | None = about("A placeholder to show meanwhile. Null until it is analyzed.")
    width: int | None = about("Of the original, in pixels.")
    height: int | None = about("Of the original, in pixels.")

    @field
    def url(self, width: int | None = None) -> str:
        """Signed and expiring. A width is rounded up to 160, 320, 640, 1280 or 1920 pixels."""
        return self.reader.urls.image(self.record.id, width)


@strawberry.type(description="Text subtitles, from a sidecar or extracted from the video.")
class Subtitle(Wrapper[holdings.Subtitle]):
    stream: int | None = about("The index of the stream that it came from; null for a sidecar.")
    language: str | None = about("In BCP 47.")
    title: str | None = about("The name that the video gives it.")
    forced: bool = about("Whether it shows only foreign dialogue and signs.")
    hearing_impaired: bool = about("Whether it describes sounds too.")

    @field
    def url(self, format: SubtitleFormat = SubtitleFormat.VTT) -> str:  # noqa: A002
        """Signed and expiring. The text comes in UTF-8."""
        return self.reader.urls.subtitle(self.record.file_id, stored(format), self.record.stream)


@strawberry.type(description="A file to play or read. What lies inside is null until it is probed.")
class File(Wrapper[holdings.HeldFile]):
    id: strawberry.ID = about("Lasts through renames and moves.")
    name: str = about("Without its folders.")
    kind: FileKind = about("How it is played or read.")
    role: FileRole = about("What it is to the item.")
    size: BigInt = about("In bytes.")
    edition: str | None = about("The version of a movie, such as `Director's Cut`.")
    part: int | None = about("Its place among the files of one edition.")
    duration_ms: BigInt | None = about("Of the whole file.")
    streams: list[Stream] = about("Its video, audio and subtitle tracks.")
    chapters: list[Chapter] = about("As the file marks them.")
    segments: list[Segment] = about("The intro and outro of the episode that it was reached by.")
    slice: Slice | None = about("That episode's span, if the file holds several.")

    siblings: strawberry.Private[Sequence[holdings.HeldFile]]

    @classmethod
    def held_by(cls, item: Item, record: holdings.HeldFile, reader: Reader) -> Self:
        file = cls.of(record, reader)
        file.siblings = item.files
        return file

    @field
    def url(self) -> str:
        """The file as it is, with Range requests. Signed, and valid for at least six hours."""
        return self.reader.urls.media(self.record.id, self.record.path)

    @field
    def path(self) -> str | None:
        """From the library's root. Null unless the token is an admin's."""
        return self.record.path if self.reader.token.is_admin else None

    @field
    def error(self) -> str | None:
        """Why it could not be read. Only an admin gets the details."""
        if self.reader.token.is_admin:
            return self.record.error
        return self.record.error and "This file could not be read."

    @field
    def container(self) -> str | None:
        """Of a video, as FFmpeg names it."""
        return probe.container if (probe := self.record.results.probe) else None

    @field
    def bit_rate(self) -> BigInt | None:
        """In bits per second."""
        video, audio = self.record.results.probe, self.record.results.tags
        rate = video.bit_rate if video else audio.stream.bitrate if audio else None
        return BigInt(rate) if rate else None

    @field_of(Crop | None)
    def crop(self) -> object:
        """Null when the video has no black bars."""
        return self.record.results.crop and self.record.results.crop.crop

    @field_of(ReplayGain | None)
    def replay_gain(self) -> object:
        """From an audio file's tags."""
        return self.record.results.tags and self.record.results.tags.replay_gain

    @field
    def subtitles(self) -> list[Subtitle]:
        """Sidecars first, then the streams that have been extracted."""
        found = holdings.subtitles_of(self.record, self.siblings)
        return [Subtitle.of(it, self.reader) for it in found]

    @field
    def pages(self) -> int | None:
        """Of a comic or a PDF."""
        return document.pages if (document := self.record.results.document) else None

    @field
    def right_to_left(self) -> bool:
        """Whether its pages turn as in manga."""
        return bool((document := self.record.results.document) and document.is_right_to_left)

    @field
    def has_media_overlays(self) -> bool:
        """Whether an EPUB reads itself aloud."""
        return bool((document := self.record.results.document) and document.has_media_overlays)

    @field
    def pages_url(self) -> str | None:
        """Add a page's number, counted from 1, for its picture."""
        document = self.record.results.document
        return self.reader.urls.pages(self.record.id) if document and document.pages else None

    @field
    def epub_url(self) -> str | None:
        """Add a path within an EPUB, starting with `META-INF/container.xml`."""
        is_epub = self.record.name.lower().endswith((".epub", ".kepub"))
        return self.reader.urls.epub(self.record.id) if is_epub else None
