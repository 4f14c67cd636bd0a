"""Reading one audio file."""

import os
from pathlib import Path
from typing import BinaryIO, NamedTuple

from mutagen import aiff, mp4, wave

from shelflist_analyzer.audio.chapters import Mark, chapter_marks, to_chapters
from shelflist_analyzer.audio.credits import is_compilation
from shelflist_analyzer.audio.describe import (
    describe_audiobook,
    describe_track,
    replay_gain,
)
from shelflist_analyzer.audio.fields import WANTED_FRAMES, Fields, read_fields
from shelflist_analyzer.audio.formats import Audio, describe_stream, open_audio
from shelflist_analyzer.audio.pictures import has_picture
from shelflist_events.audio import AudioProbe, AudioRole, AudioStream
from shelflist_media.blame import blaming_contents
from shelflist_media.errors import BadMediaError

_UNREADABLE = "The file is not audio, or is damaged or cut short. Copy or rip it again."
_CHAPTERS_LIKELY_MS = 20 * 60_000
_MOST_NERO_CHAPTERS = 255


class _Contents(NamedTuple):
    fields: Fields
    stream: AudioStream
    marks: list[Mark]
    has_cover: bool = False
    warning: str | None = None


def probe_audio(path: Path, role: AudioRole) -> AudioProbe:
    is_book = role != "track"
    with path.open("rb") as file, blaming_contents(_UNREADABLE):
        fields, stream, marks, has_cover, warning = _read(file, is_book)
    if is_book:
        description, part = describe_audiobook(fields, is_whole=role == "book")
    else:
        description, part = describe_track(fields), None
    return AudioProbe(
        description=description,
        stream=stream,
        part=part,
        is_compilation=is_compilation(fields),
        replay_gain=replay_gain(fields),
        chapters=to_chapters(marks, stream.duration_ms) if marks else (),
        has_cover=has_cover,
        warning=warning,
    )


def _read(file: BinaryIO, is_book: bool) -> _Contents:
    audio = open_audio(file, WANTED_FRAMES)
    if audio is None:
        return _demux(file)
    if getattr(audio.info, "sketchy", False) and not audio.tags:
        raise BadMediaError(_UNREADABLE)  # A frame or two of MP3 turn up in any noise.
    stream, warning = describe_stream(audio, os.fstat(file.fileno()).st_size)
    fields, marks = read_fields(audio.tags), chapter_marks(audio)
    if _may_hide_more(audio, stream, marks, is_book):
        try:
            with blaming_contents(_UNREADABLE):
                more = _demux(file)
            fields, marks = fields or more.fields, more.marks or marks
        except BadMediaError:
            pass  # What mutagen read still stands.
    return _Contents(fields, stream, marks, has_picture(audio), warning)


def _may_hide_more(audio: Audio, stream: AudioStream, marks: list[Mark], is_book: bool) -> bool:
    """mutagen reads neither QuickTime's chapter track nor the native tags of WAV and AIFF."""
    if isinstance(audio, mp4.MP4):
        is_long = is_book or (stream.duration_ms or 0) >= _CHAPTERS_LIKELY_MS
        return is_long and len(marks) in (0, _MOST_NERO_CHAPTERS)
    return isinstance(audio, wave.WAVE | aiff.AIFF) and not audio.tags


def _demux(file: BinaryIO) -> _Contents:
    from shelflist_analyzer.audio.ffmpeg import demux  # Most music never needs FFmpeg loaded.

    return _Contents(*demux(file))
