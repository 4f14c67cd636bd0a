"""What a file's outermost structure tells: its format, and whether all of it is there."""

from typing import NamedTuple

from shelflist_analyzer.lengths import promised_size
from shelflist_analyzer.lengths.containers import EBML, FIRST_BOXES
from shelflist_analyzer.payloads import Payload
from shelflist_media.errors import BadMediaError

_VOLUME_DESCRIPTOR_AT = 0x8001


class Envelope(NamedTuple):
    size: int
    demuxer: str | None = None  # Set for the formats whose header describes every stream.
    disc: str | None = None  # Set for a disc's image or index, which has no streams of its own.


def read_envelope(path: str) -> Envelope:
    with open(path, "rb", buffering=0) as file:
        payload = Payload(file)
        if not payload.size:
            raise BadMediaError("The file is empty.")
        if (promised := promised_size(payload)) > payload.size:
            raise BadMediaError(
                f"The file is truncated or still being copied: it has {payload.size:,} bytes, "
                f"and needs at least {promised:,}."
            )
        demuxer = _demuxer(payload.head)
        return Envelope(payload.size, demuxer, None if demuxer else _disc(payload))


def _demuxer(head: bytes) -> str | None:
    if head.startswith(EBML):
        return "matroska"
    if head[4:8] in FIRST_BOXES:
        return "mov"
    return "avi" if head.startswith(b"RIFF") and head[8:12] == b"AVI " else None


def _disc(payload: Payload) -> str | None:
    if payload.head.startswith(b"DVDVIDEO-"):
        return "dvd"
    return "iso" if payload.read(_VOLUME_DESCRIPTOR_AT, 5) in (b"CD001", b"BEA01") else None
