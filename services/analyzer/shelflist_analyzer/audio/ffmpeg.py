"""What mutagen cannot read and FFmpeg can. It costs far more, so few files come here."""

from typing import NamedTuple

import av

from shelflist_analyzer.audio.chapters import Mark
from shelflist_analyzer.audio.fields import Fields, collect_fields
from shelflist_analyzer.audio.formats import milliseconds, plausible
from shelflist_events.audio import AudioStream
from shelflist_media.containers import open_container
from shelflist_media.errors import BadMediaError

_OPTIONS = {"ignore_editlist": "1"}  # Applying it would copy a long audiobook's whole index.


class Demuxed(NamedTuple):
    fields: Fields
    stream: AudioStream
    duration_ms: int | None
    marks: list[Mark]


def demux(path: str) -> Demuxed | None:
    """Return None if FFmpeg finds no audio either."""
    try:
        with open_container(path, options=_OPTIONS) as container:
            codec = next((stream.codec_context for stream in container.streams.audio), None)
            if not codec or not codec.sample_rate:
                return None
            name = codec.codec.canonical_name
            stream = AudioStream(
                codec="pcm" if name.startswith("pcm_") else name,
                bitrate=plausible(container.bit_rate),
                sample_rate=plausible(codec.sample_rate),
                channels=plausible(codec.channels),
            )
            marks = [
                (float(it["start"] * (it["time_base"] or 0)), it["metadata"].get("title", ""))
                for it in container.chapters()
            ]
            fields = collect_fields((name, (value,)) for name, value in container.metadata.items())
            duration_ms = milliseconds((container.duration or 0) / av.time_base)
    except BadMediaError:
        return None
    return Demuxed(fields, stream, duration_ms, marks)
