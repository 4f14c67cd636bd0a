"""What is learnt from the contents of a video file."""

from typing import Literal

from shelflist_events.base import Record

StreamType = Literal["video", "audio", "subtitle"]
Hdr = Literal["HDR10", "HLG", "Dolby Vision"]

# With the cap on titles, these keep any probe within one message.
MAX_STREAMS = 250
MAX_CHAPTERS = 500
MAX_TITLE_CHARS = 200


class Chapter(Record, frozen=True, kw_only=True):
    title: str | None = None
    start_ms: int
    end_ms: int


class Stream(Record, frozen=True, kw_only=True):
    index: int  # FFmpeg's, so fonts and data streams leave holes in the numbering.
    type: StreamType
    codec: str | None = None  # As ffprobe names it; None if FFmpeg has no decoder for it.
    profile: str | None = None
    width: int | None = None
    height: int | None = None
    frame_rate: float | None = None
    bit_depth: int | None = None
    hdr: Hdr | None = None
    channels: int | None = None
    sample_rate: int | None = None
    language: str | None = None
    title: str | None = None
    default: bool = False
    forced: bool = False
    hearing_impaired: bool = False
    cover_art: bool = False


class VideoProbe(Record, frozen=True, kw_only=True):
    container: str
    duration_ms: int | None = None
    bit_rate: int | None = None
    streams: tuple[Stream, ...] = ()
    chapters: tuple[Chapter, ...] = ()
    # These outlast an edit of flags or titles, so work that rests on them is not done again.
    picture_signature: str | None = None
    audio_signature: str | None = None
