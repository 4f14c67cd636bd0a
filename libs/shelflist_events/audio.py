"""The job that reads an audio file's tags and stream."""

from collections.abc import Sequence
from typing import Literal

from shelflist_events.base import Outcome, Record
from shelflist_events.items import Description
from shelflist_events.video import Chapter
from shelflist_events.work import FileSpec, Job, Results

AudioRole = Literal["track", "book", "chapter"]


class ReplayGain(Record, frozen=True):
    """Gains are in decibels; a peak of 1 is full scale."""

    track_gain: float | None = None
    track_peak: float | None = None
    album_gain: float | None = None
    album_peak: float | None = None


class BookPart(Record, frozen=True):
    """The place of one file in an audiobook."""

    title: str | None = None
    disc: int | None = None
    track: int | None = None


class AudioStream(Record, frozen=True, kw_only=True):
    codec: str
    bitrate: int | None = None  # Bits per second.
    sample_rate: int | None = None
    channels: int | None = None
    bit_depth: int | None = None  # Of lossless audio only.


class AudioProbe(Record, frozen=True, kw_only=True):
    description: Description  # Of the track, or of the book that the file is part of.
    duration_ms: int | None = None
    stream: AudioStream
    part: BookPart | None = None
    is_compilation: bool = False
    replay_gain: ReplayGain | None = None
    chapters: tuple[Chapter, ...] = ()
    has_cover: bool = False
    flaw: str | None = None  # Why it will not play in full.


class AudioSpec(FileSpec, frozen=True, kw_only=True):
    role: AudioRole


class TagsRead(Results, frozen=True, kw_only=True, tag="tags_read.v1"):
    outcomes: Sequence[Outcome[AudioProbe]]


TAGS = Job(
    name="tags",
    version=3,
    stage="probed",
    spec=AudioSpec,
    result=TagsRead,
    about=("audio",),
    library_types=("music", "books"),
    tasks_per_order=500,
    open_orders=4,
)
