"""An item's files, and what a player needs to know of them."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from shelflist_catalog.segments import Segment
from shelflist_events.audio import AudioProbe, BookPart
from shelflist_events.base import Record
from shelflist_events.documents import DocumentProbe
from shelflist_events.frames import Crop
from shelflist_events.items import FileKind, Role
from shelflist_events.ordering import sort_key
from shelflist_events.slices import Slice, episode_slices
from shelflist_events.subtitles import Subtitles
from shelflist_events.video import Chapter, Stream, VideoProbe

_EXTRA_ROLES = ("trailer", "extra", "sample")


class FileResults(Record, frozen=True):
    probe: VideoProbe | None = None
    tags: AudioProbe | None = None
    document: DocumentProbe | None = None
    crop: Crop | None = None
    subtitles: Subtitles | None = None


class HeldFile(Record, frozen=True):
    """A file as one item holds it."""

    id: UUID
    path: str
    kind: FileKind
    role: Role | None
    size: int
    part: int | None
    edition: str | None
    disc: int | None
    track: int | None
    language: str | None
    forced: bool
    hearing_impaired: bool
    accompanies: str | None
    results: FileResults
    episodes: int  # How many the file holds.
    ordinal: int  # Which of those the item is, from 0.
    segments: Sequence[Segment] = ()  # The item's.
    error: str | None = None

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def duration_ms(self) -> int | None:
        probe = self.results.probe or self.results.tags
        return probe.duration_ms if probe else None

    @property
    def chapters(self) -> Sequence[Chapter]:
        probe = self.results.probe or self.results.tags
        return probe.chapters if probe else ()

    @property
    def streams(self) -> Sequence[Stream]:
        if not self.results.tags:
            return self.results.probe.streams if self.results.probe else ()
        sound = self.results.tags.stream
        return [
            Stream(
                index=0,
                type="audio",
                codec=sound.codec,
                channels=sound.channels,
                sample_rate=sound.sample_rate,
                bit_depth=sound.bit_depth,
            )
        ]

    @property
    def slice(self) -> Slice | None:
        """The item's span of a file that holds several episodes."""
        if self.episodes == 1 or not self.duration_ms:
            return None
        return episode_slices(self.duration_ms, self.chapters, range(self.episodes))[self.ordinal]

    @property
    def book_part(self) -> BookPart:
        return (self.results.tags and self.results.tags.part) or BookPart()


class Subtitle(NamedTuple):
    file_id: UUID  # Of the sidecar, or of the video that it was extracted from.
    stream: int | None  # None for a sidecar.
    language: str | None
    title: str | None
    forced: bool
    hearing_impaired: bool


def main_files(files: Sequence[HeldFile]) -> list[HeldFile]:
    """Return what is played or read, in that order."""
    main = [it for it in files if it.kind != "subtitle" and it.role and it.role not in _EXTRA_ROLES]
    return sorted(main, key=_playing_order) if len(main) > 1 else main


def extras(files: Sequence[HeldFile]) -> list[HeldFile]:
    bonus = [it for it in files if it.kind != "subtitle" and it.role in _EXTRA_ROLES]
    return sorted(bonus, key=_playing_order)


def subtitles_of(video: HeldFile, files: Sequence[HeldFile]) -> list[Subtitle]:
    """Return a video's sidecars among its item's files, then its extracted streams."""
    if video.kind != "video":
        return []
    owners = (video.path,) if video.role in _EXTRA_ROLES else (video.path, None)
    sidecars = [
        Subtitle(it.id, None, it.language, None, it.forced, it.hearing_impaired)
        for it in sorted(files, key=lambda it: it.path)
        if it.kind == "subtitle" and it.accompanies in owners and _is_text(it)
    ]
    tracks = video.results.subtitles.tracks if video.results.subtitles else ()
    extracted = {track.index for track in tracks if track.artifact}
    return sidecars + [
        Subtitle(video.id, it.index, it.language, it.title, it.forced, it.hearing_impaired)
        for it in video.streams
        if it.index in extracted
    ]


def book_chapters(files: Sequence[HeldFile]) -> list[tuple[HeldFile, Chapter]]:
    """Return an audiobook's chapters. A file that marks none is one itself."""
    return [
        (file, chapter)
        for file in main_files(files)
        if file.kind == "audio"
        for chapter in file.chapters or [_as_one_chapter(file)]
    ]


def _as_one_chapter(file: HeldFile) -> Chapter:
    title = file.book_part.title or file.name.rpartition(".")[0]
    return Chapter(title=title, start_ms=0, end_ms=file.duration_ms or 0)


def _playing_order(file: HeldFile) -> tuple[object, ...]:
    tagged = file.book_part
    disc, track = tagged.disc or file.disc or 0, tagged.track or file.track or 0
    return (
        file.kind,
        file.edition or "",
        file.part or 0,
        disc,
        track,
        sort_key(file.name),
        file.path,
    )


def _is_text(sidecar: HeldFile) -> bool:
    """Pictures of text cannot be served as SRT."""
    return not sidecar.path.lower().endswith((".idx", ".sup"))
