"""Intros and outros: the two jobs that find them, and what people say about them.

A season's chain alternates between the jobs. `SEGMENTS` looks at the whole season and either
gives its segments or requests audio that it lacks; `FINGERPRINT` decodes that, in chunks.
"""

from collections.abc import Sequence
from typing import Literal, get_args
from uuid import UUID

from shelflist_events.base import KeptFact, Outcome, Record
from shelflist_events.work import FileSpec, Job, Results

SegmentType = Literal["INTRO", "OUTRO"]
SegmentSource = Literal["audio", "chapter", "liken", "edit"]
SpanMs = tuple[int, int]  # Start and end, in file time.

SEGMENT_TYPES: tuple[SegmentType, ...] = get_args(SegmentType)
INTRO_WITHIN_SECONDS = 480
MAX_INTRO_WITHIN_SECONDS = 3_600
MAX_SEASON_EPISODES = 2_000  # Keeps a season's report within one message.


class Excerpt(Record, frozen=True):
    span: SpanMs
    artifact: str


class AudioRequest(Record, frozen=True):
    file_id: UUID
    audio: str  # Changes when the sound of the chosen track may have.
    track: int
    spans: tuple[SpanMs, ...]


class FingerprintSpec(FileSpec, frozen=True, kw_only=True):
    request: AudioRequest
    earlier_key: str | None = None
    earlier: tuple[Excerpt, ...] | None = None


class AudioFingerprinted(Results, frozen=True, kw_only=True, tag="audio_fingerprinted.v1"):
    outcomes: Sequence[Outcome[tuple[Excerpt, ...]]]


class FoundSegment(Record, frozen=True):
    type: SegmentType
    ordinal: int  # Which of the file's episodes it belongs to, from 0.
    start_ms: int
    end_ms: int
    source: SegmentSource


class FileSegments(Record, frozen=True):
    file_id: UUID
    audio_signature: str | None
    segments: tuple[FoundSegment, ...]


class SeasonReport(Record, frozen=True, kw_only=True):
    requests: tuple[AudioRequest, ...] = ()
    files: tuple[FileSegments, ...] | None = None  # None until nothing more is requested.


class SeasonSearched(Results, frozen=True, kw_only=True, tag="season_searched.v1"):
    outcomes: Sequence[Outcome[SeasonReport]]


class SeasonSpec(Record, frozen=True):
    """Empty: a long season would not fit an order, so the handler reads it from the catalog."""


class SegmentEdited(KeptFact, frozen=True, kw_only=True, tag="segment_edited.v1"):
    file_id: UUID
    ordinal: int = 0
    type: SegmentType
    span: SpanMs | None = None  # None says that there is no such segment.
    reverted: bool = False  # Goes back to what was found.


class SegmentSearchSet(KeptFact, frozen=True, kw_only=True, tag="segment_search_set.v1"):
    """How a show is searched. None is the default."""

    reads_items = True

    show_id: UUID
    intro_within_seconds: int | None = None
    language: str | None = None


FINGERPRINT = Job(
    name="fingerprint",
    version=1,
    stage="analyzed",
    spec=FingerprintSpec,
    result=AudioFingerprinted,
    about=("video",),
    library_types=("shows",),
    tasks_per_order=4,
)

SEGMENTS = Job(
    name="segments",
    version=1,
    stage="analyzed",
    spec=SeasonSpec,
    result=SeasonSearched,
    about=("season",),
    library_types=("shows",),
    tasks_per_order=4,
)


def is_about(input_key: str | None, audio: str) -> bool:
    """Say whether a stamp of the `FINGERPRINT` job, as it is today, concerns this audio."""
    return input_key is not None and input_key.startswith(f"{FINGERPRINT.version}:{audio}:")
