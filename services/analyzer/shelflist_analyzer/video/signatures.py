"""Signatures of a file's picture and sound that an edit of flags or titles leaves alone."""

import hashlib
from collections.abc import Sequence
from itertools import islice

from av.container import InputContainer
from av.stream import Stream

from shelflist_analyzer.video.streams import film_stream

_MOST_PACKETS = 200
# Two encodes can open with the same black frame, but hardly end up this close in size.
_SIZE_STEP = 16_384


def signatures(container: InputContainer, size: int) -> tuple[str | None, str | None]:
    """Return those of the picture and of the sound, from bytes that opening has already read."""
    film = film_stream(container)
    picture = [film] if film else []
    sound = [stream for stream in container.streams.audio if stream.codec_context]
    openings = _first_packets(container, [*picture, *sound[:1]])
    return _sign(picture, openings, size), _sign(sound, openings, size)


def _first_packets(container: InputContainer, streams: Sequence[Stream]) -> dict[int, bytes]:
    wanted = {stream.index for stream in streams}
    packets: dict[int, bytes] = {}
    for packet in islice(container.demux(), _MOST_PACKETS):
        if packet.stream_index in wanted:
            packets.setdefault(packet.stream_index, bytes(packet))
        if len(packets) == len(wanted):
            break
    return packets


def _sign(streams: Sequence[Stream], openings: dict[int, bytes], size: int) -> str | None:
    if not streams:
        return None
    digest = hashlib.sha256(b"%d" % (size // _SIZE_STEP))
    for stream in streams:
        digest.update(stream.codec_context.name.encode())
        digest.update(stream.codec_context.extradata or b"")
        digest.update(openings.get(stream.index, b""))
    return digest.hexdigest()[:16]
