"""One stream of an open container, as the catalog describes it."""

from collections.abc import Mapping
from math import isclose
from typing import Any

import av.logging
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.stream import Disposition
from av.stream import Stream as AvStream
from av.video.stream import VideoStream

from shelflist_events.text import clean_name
from shelflist_events.video import MAX_TITLE_CHARS, Hdr, Stream
from shelflist_naming.languages import language_tag

_COVER_ART = int(Disposition.attached_pic | Disposition.timed_thumbnails | Disposition.still_image)
_IMAGE_CODECS = frozenset({"mjpeg", "png", "bmp", "gif", "webp", "tiff"})
_DEFAULT, _FORCED = int(Disposition.default), int(Disposition.forced)
_HEARING_IMPAIRED = int(Disposition.hearing_impaired)
_HDR_BY_TRANSFER: dict[int, Hdr] = {16: "HDR10", 18: "HLG"}  # ITU-T H.273, table 3.
_HIGHEST_FRAME_RATE = 500  # Above this, FFmpeg is quoting the container's clock.

_H264_PROFILES = {66: "Baseline", 77: "Main", 88: "Extended", 100: "High"}
_EIGHT_BIT_PROFILES = {
    "h264": {"Constrained Baseline", *_H264_PROFILES.values()},
    "hevc": {"Main"},
    "mpeg4": {"Simple Profile", "Advanced Simple Profile"},
}
_AAC_LC = 2
_FIRST_SBR_CORE_RATE = 6  # The index of 24 kHz; later ones are lower.


def describe_stream(stream: AvStream) -> Stream:
    flags = int(stream.disposition)
    tags = _lowered(stream.metadata)
    kind: Any = stream.type
    codec = stream.codec_context.codec.canonical_name if stream.codec_context else None
    particulars: dict[str, Any] = {}
    if codec and isinstance(stream, VideoStream):
        particulars = _picture(stream, codec)
    elif codec and isinstance(stream, AudioStream):
        particulars = _sound(stream, codec)
    return Stream(
        index=stream.index,
        type=kind,
        codec=codec,
        language=language_tag(tags.get("language", "")),
        title=title_of(tags),
        default=bool(flags & _DEFAULT),
        forced=bool(flags & _FORCED),
        hearing_impaired=bool(flags & _HEARING_IMPAIRED),
        **particulars,
    )


def title_of(tags: Mapping[str, str]) -> str | None:
    title = tags.get("title") or tags.get("name")  # An MP4 track has a name.
    return (clean_name(title, MAX_TITLE_CHARS) or None) if title else None


def film_stream(container: InputContainer) -> VideoStream | None:
    """Return the stream that a player would show: never a cover, and else the largest."""
    films = [each for each in container.streams.video if each.codec_context and not _is_cover(each)]
    return max(films, key=pixel_count, default=None)


def pixel_count(stream: VideoStream) -> int:
    return stream.codec_context.width * stream.codec_context.height


def _is_cover(stream: VideoStream) -> bool:
    if int(stream.disposition) & _COVER_ART:
        return True
    # Remuxing turns an attached picture into a track of one frame, beside the film's.
    return _is_images(stream) and not all(map(_is_images, stream.container.streams.video))


def _is_images(stream: VideoStream) -> bool:
    return bool(stream.codec_context) and stream.codec_context.name in _IMAGE_CODECS


def _lowered(tags: Mapping[str, str]) -> dict[str, str]:
    return {key.lower(): value for key, value in tags.items()}


def _picture(stream: VideoStream, codec: str) -> dict[str, Any]:
    context = stream.codec_context
    size = {"width": context.width or None, "height": context.height or None}
    if _is_cover(stream):
        return size | {"cover_art": True}
    profile = context.profile or _configured_video_profile(codec, context.extradata or b"")
    if context.format:
        bit_depth = max((each.bits for each in context.format.components), default=None)
    else:
        bit_depth = 8 if profile in _EIGHT_BIT_PROFILES.get(codec, ()) else None
    return size | {
        "profile": profile,
        "frame_rate": _frame_rate(stream),
        "bit_depth": bit_depth,
        "hdr": _hdr(stream, bit_depth),
    }


def _configured_video_profile(codec: str, record: bytes) -> str | None:
    """Read an 8-bit profile from an avcC or hvcC record (ISO/IEC 14496-15), with no decoder."""
    if len(record) < 3 or record[0] != 1:
        return None
    if codec == "h264":
        is_constrained = record[1] == 66 and record[2] & 0x40
        return "Constrained Baseline" if is_constrained else _H264_PROFILES.get(record[1])
    return "Main" if codec == "hevc" and record[1] & 0x1F == 1 else None


def _frame_rate(stream: VideoStream) -> float | None:
    average, nominal = float(stream.average_rate or 0), float(stream.guessed_rate or 0)
    # AVI's average counts the empty chunks that pad B-frames, and Ogg gives none.
    has_average = 0 < average <= _HIGHEST_FRAME_RATE and stream.container.format.name != "avi"
    rate = average if has_average and not isclose(average, nominal, rel_tol=0.05) else nominal
    return round(rate, 3) if 0 < rate <= _HIGHEST_FRAME_RATE else None


def _hdr(stream: VideoStream, bit_depth: int | None) -> Hdr | None:
    if bit_depth and bit_depth > 8 and _has_dolby_vision(stream):
        return "Dolby Vision"
    return _HDR_BY_TRANSFER.get(stream.codec_context.color_trc)


def _has_dolby_vision(stream: VideoStream) -> bool:
    # PyAV shows a stream's side data nowhere but in the summary that FFmpeg logs.
    level = av.logging.get_level()
    av.logging.set_level(av.logging.INFO)
    try:
        summary: str = stream.container.dumps_format()  # type: ignore[attr-defined]
    finally:
        av.logging.set_level(level)
    section = summary.partition(f"\n  Stream #0:{stream.index}")[2].partition("\n  Stream #")[0]
    return "\n      DOVI configuration record" in section


def _sound(stream: AudioStream, codec: str) -> dict[str, Any]:
    context = stream.codec_context
    return {
        "profile": context.profile or ("LC" if codec == "aac" and _is_plain_aac(stream) else None),
        "channels": context.channels or None,
        "sample_rate": context.sample_rate or None,
    }


def _is_plain_aac(stream: AudioStream) -> bool:
    """Tell AAC-LC from its AudioSpecificConfig. At a low rate, only decoding rules out HE-AAC."""
    config = stream.codec_context.extradata or b""
    if len(config) < 2 or config[0] >> 3 != _AAC_LC:
        return False
    rate_index = int.from_bytes(config[:2]) >> 7 & 0xF
    channel_layout = config[1] >> 3 & 0xF
    channels = 8 if channel_layout == 7 else channel_layout
    return rate_index < _FIRST_SBR_CORE_RATE and channels == stream.codec_context.channels
