"""Reading one audio file."""

from contextlib import suppress
from typing import NamedTuple

from mutagen import aiff, mp4, wave

from shelflist_analyzer.audio.chapters import Mark, chapter_marks, to_chapters
from shelflist_analyzer.audio.credits import is_compilation
from shelflist_analyzer.audio.describe import describe_audiobook, describe_track, replay_gain
from shelflist_analyzer.audio.endings import read_ending
from shelflist_analyzer.audio.fields import WANTED_FRAMES, Fields, read_fields
from shelflist_analyzer.audio.formats import Audio, describe_stream, is_protected, open_audio
from shelflist_analyzer.audio.pictures import has_picture
from shelflist_analyzer.lengths import promised_size
from shelflist_analyzer.payloads import Payload
from shelflist_events.audio import AudioProbe, AudioRole, AudioSpec, AudioStream
from shelflist_media.blame import blaming_contents
from shelflist_media.cache import Cache
from shelflist_media.errors import BadMediaError

_UNREADABLE = "The file is not audio, or is damaged or cut short. Copy or rip it again."
_CUT_SHORT = "The file is cut short. Finish copying it, or copy it again, then scan."
_PROTECTED = "The audio is protected by DRM, so most players cannot play it."
_BUFFER_BYTES = 8_192  # By default it is the volume's block size, which on a share is a megabyte.
_CHAPTERS_LIKELY_MS = 20 * 60_000
_MOST_NERO_CHAPTERS = 255


class _Contents(NamedTuple):
    fields: Fields
    stream: AudioStream
    duration_ms: int | None
    marks: list[Mark]
    has_cover: bool = False
    flaw: str | None = None


def handle(location: str, spec: AudioSpec, _cache: Cache) -> AudioProbe:
    return probe_audio(location, spec.role)


def probe_audio(path: str, role: AudioRole) -> AudioProbe:
    with blaming_contents(_UNREADABLE):
        fields, stream, duration_ms, marks, has_cover, flaw = _read(path, role)
    if role == "track":
        description, part = describe_track(fields), None
    else:
        description, part = describe_audiobook(fields, is_whole=role == "book")
    return AudioProbe(
        description=description,
        duration_ms=duration_ms,
        stream=stream,
        part=part,
        is_compilation=is_compilation(fields),
        replay_gain=replay_gain(fields),
        chapters=to_chapters(marks, duration_ms) if marks else (),
        has_cover=has_cover,
        flaw=flaw,
    )


def _read(path: str, role: AudioRole) -> _Contents:
    with open(path, "rb", buffering=_BUFFER_BYTES) as file:
        payload = Payload(file)
        audio = None
        # FFmpeg plays much that mutagen refuses, such as the audio behind a damaged tag.
        with suppress(BadMediaError), blaming_contents(_UNREADABLE):
            audio = open_audio(file, payload, WANTED_FRAMES)
        ending = read_ending(audio, payload)
        is_cut = ending.is_cut or promised_size(payload) > payload.size
    contents = (
        _demux(path) if audio is None else _parsed(audio, path, role, payload.size, ending.share)
    )
    if contents is None:
        raise BadMediaError(_CUT_SHORT if is_cut else _UNREADABLE)
    return contents._replace(flaw=_CUT_SHORT) if is_cut else contents


def _parsed(audio: Audio, path: str, role: AudioRole, size: int, share: float) -> _Contents | None:
    if getattr(audio.info, "sketchy", False) and not audio.tags:
        return None  # A frame or two of MP3 turn up in any noise.
    stream, duration_ms = describe_stream(audio, size, share)
    fields, marks = read_fields(audio.tags), chapter_marks(audio)
    is_long = role != "track" or (duration_ms or 0) >= _CHAPTERS_LIKELY_MS
    if _may_hide_more(audio, marks, is_long) and (demuxed := _demux(path)):
        fields, marks = fields or demuxed.fields, demuxed.marks or marks
    flaw = _PROTECTED if is_protected(audio) else None
    return _Contents(fields, stream, duration_ms, marks, has_picture(audio), flaw)


def _may_hide_more(audio: Audio, marks: list[Mark], is_long: bool) -> bool:
    """mutagen reads neither QuickTime's chapter track nor the native tags of WAV and AIFF."""
    if isinstance(audio, mp4.MP4):
        return is_long and len(marks) in (0, _MOST_NERO_CHAPTERS)
    return isinstance(audio, (wave.WAVE, aiff.AIFF)) and not audio.tags


def _demux(path: str) -> _Contents | None:
    from shelflist_analyzer.audio.ffmpeg import demux  # Most music never needs FFmpeg loaded.

    return _Contents(*demuxed) if (demuxed := demux(path)) else None
