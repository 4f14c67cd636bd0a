"""What mutagen cannot read and FFmpeg can. It costs far more, so few files come here."""

from typing import BinaryIO, NamedTuple

import av

from shelflist_analyzer.audio.chapters import Mark
from shelflist_analyzer.audio.fields import Fields, collect_fields
from shelflist_analyzer.audio.formats import milliseconds, plausible
from shelflist_events.audio import AudioStream

# None of these formats refers to other files, as playlists do. Nor may any protocol be opened.
_OPTIONS = {
    "format_whitelist": "aa,aiff,amr,au,caf,dts,dtshd,matroska,mov,ogg,rm,shn,truehd,w64,wav",
    "protocol_whitelist": "none",
    "ignore_editlist": "1",  # It doubles the memory that a long audiobook's index takes.
}


class Demuxed(NamedTuple):
    fields: Fields
    stream: AudioStream
    marks: list[Mark]


def demux(file: BinaryIO) -> Demuxed:
    file.seek(0)
    with av.open(file, "r", container_options=_OPTIONS, metadata_errors="replace") as container:
        codec = container.streams.audio[0].codec_context
        name = codec.codec.canonical_name
        stream = AudioStream(
            codec="pcm" if name.startswith("pcm_") else name,
            duration_ms=milliseconds((container.duration or 0) / av.time_base),
            bitrate=plausible(container.bit_rate),
            sample_rate=plausible(codec.sample_rate),
            channels=plausible(codec.channels),
        )
        marks = [
            (float(it["start"] * (it["time_base"] or 0)), it["metadata"].get("title", ""))
            for it in container.chapters()
        ]
        fields = collect_fields((name, (value,)) for name, value in container.metadata.items())
    return Demuxed(fields, stream, marks)
