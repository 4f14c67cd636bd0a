"""The probe: a video file's length, chapters and streams, at the least cost that is still right."""

from contextlib import suppress

from av.container import InputContainer

from shelflist_analyzer.video.envelope import Envelope, read_envelope
from shelflist_analyzer.video.signatures import signatures
from shelflist_analyzer.video.streams import describe_stream, title_of
from shelflist_events.video import MAX_CHAPTERS, MAX_STREAMS, Chapter, Stream, VideoProbe
from shelflist_events.work import FileSpec
from shelflist_media.cache import Cache
from shelflist_media.containers import open_container
from shelflist_media.errors import BadMediaError

# Three ways to open a file, each several times dearer than the one before.
_HEADERS = {"codec_whitelist": "none", "analyzeduration": "1", "fpsprobesize": "0"}
_SOUND = {"skip_frame": "all"}
_PICTURES: dict[str, str] = {}

# For any other codec, a header may give only the core's channels and rate (DTS-HD, E-AC-3).
_HEADER_TELLS_ALL = frozenset({"ac3", "mp2", "mp3", "opus", "vorbis", "flac", "alac"})
_CONTAINER_NAMES = {"mov": "mp4"}
_HIGHEST_DVD_BIT_RATE = 15_000_000  # The format allows 10.08 Mbit/s.
_LONGEST_MS = 1_000 * 3_600_000


def handle(location: str, _spec: FileSpec, _cache: Cache) -> VideoProbe:
    return probe_video(location)


def probe_video(location: str) -> VideoProbe:
    """Describe the file at a local path, or raise `BadMediaError` saying what is wrong with it."""
    envelope = read_envelope(location)
    if envelope.disc:
        return VideoProbe(container=envelope.disc)
    if envelope.demuxer:
        with suppress(BadMediaError):
            probe = _probe(location, envelope, _HEADERS)
            if probe.duration_ms and all(map(_is_settled_by_header, probe.streams)):
                return probe
    probe = _probe(location, envelope, _SOUND)
    if all(map(_has_picture_details, probe.streams)):
        return probe
    return _probe(location, envelope, _PICTURES)


def _is_settled_by_header(stream: Stream) -> bool:
    if stream.type != "audio":
        return _has_picture_details(stream)
    is_simple = stream.codec in _HEADER_TELLS_ALL or (stream.codec, stream.profile) == ("aac", "LC")
    return bool(is_simple and stream.channels and stream.sample_rate)


def _has_picture_details(stream: Stream) -> bool:
    if stream.type != "video" or stream.cover_art or not stream.codec:
        return True
    return bool(stream.width and stream.frame_rate and stream.bit_depth)


def _probe(path: str, envelope: Envelope, options: dict[str, str]) -> VideoProbe:
    with open_container(path, demuxer=envelope.demuxer, options=options) as container:
        tracks = [each for each in container.streams if each.type in ("video", "audio", "subtitle")]
        streams = tuple(map(describe_stream, tracks[:MAX_STREAMS]))
        if not any(stream.type == "video" and not stream.cover_art for stream in streams):
            raise BadMediaError("The file has no video stream.")
        name = container.format.name.partition(",")[0]
        duration_ms = _duration_ms(container, path, envelope.size)
        picture_signature, audio_signature = signatures(container, envelope.size)
        return VideoProbe(
            container=_CONTAINER_NAMES.get(name, name),
            duration_ms=duration_ms,
            bit_rate=envelope.size * 8_000 // duration_ms if duration_ms else None,
            streams=streams,
            chapters=_chapters(container, duration_ms or _LONGEST_MS),
            picture_signature=picture_signature,
            audio_signature=audio_signature,
        )


def _duration_ms(container: InputContainer, path: str, size: int) -> int | None:
    duration_ms = round((container.duration or 0) / 1_000)
    if not 0 < duration_ms <= _LONGEST_MS:
        return None
    # A DVD's clock may restart inside a file, which then seems to last only a moment.
    if path.lower().endswith(".vob") and size * 8_000 / duration_ms > _HIGHEST_DVD_BIT_RATE:
        return None
    return duration_ms


def _chapters(container: InputContainer, duration_ms: int) -> tuple[Chapter, ...]:
    chapters = []
    for chapter in container.chapters()[:MAX_CHAPTERS]:
        tick_ms = float(chapter["time_base"] or 0) * 1_000
        start_ms = max(0, round(chapter["start"] * tick_ms))
        end_ms = min(max(start_ms, round(chapter["end"] * tick_ms)), duration_ms)
        if start_ms < duration_ms:
            title = title_of(chapter["metadata"])
            chapters.append(Chapter(title=title, start_ms=start_ms, end_ms=end_ms))
    return tuple(sorted(chapters, key=lambda chapter: chapter.start_ms))
