"""The sizes that container formats state."""

import struct
from collections.abc import Callable
from functools import partial
from math import isfinite

from shelflist_analyzer.payloads import Payload

EBML = b"\x1a\x45\xdf\xa3"
FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"free", b"wide", b"skip")

_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_ESSENTIAL_BOXES = (b"moov", b"mdat", b"moof")
_ASF_DATA = b"\x36\x26\xb2\x75"
_MOST_PARTS = 32
_MOST_BOXES = 50_000  # Two to a fragment. FFmpeg visits them too.
# A program that writes to a pipe cannot go back for the length, and puts one near a limit.
_UNKNOWN_LENGTHS = (
    range(0x7F000000, 0x80000100),
    range(0xFFFF0000, 1 << 32),
    range(1 << 62, 1 << 64),
)
_LONGEST_OGG_PAGE = 65_307
_REALMEDIA_DATA_HEADER = 18


def mp4(payload: Payload) -> int:
    offset = 0
    for _ in range(_MOST_BOXES):
        box = payload.read(offset, 16)
        length = int.from_bytes(box[:4])
        if length == 1:
            length = int.from_bytes(box[8:])
        if length < 8:
            break
        offset += length
        if offset >= payload.size:
            # Some tools append a trailer that is no box at all.
            return offset if box[4:8] in _ESSENTIAL_BOXES else 0
    return 0


def _avi(payload: Payload) -> int:
    """Follow the RIFF chunks, of which a file has one per gigabyte."""
    end = 0
    while end < payload.size and (chunk := payload.read(end + end % 2, 8)).startswith(b"RIFF"):
        if not (length := _known(int.from_bytes(chunk[4:], "little"))):
            return 0
        end += end % 2 + 8 + length
    return end


def _matroska(payload: Payload) -> int:
    _, found, rest = payload.head.partition(_MATROSKA_SEGMENT)
    if not found or not rest or not rest[0]:
        return 0
    width = 9 - rest[0].bit_length()
    unknown = (1 << 7 * width) - 1  # What a live recording writes.
    length = int.from_bytes(rest[:width]) & unknown
    return 0 if length == unknown else len(payload.head) - len(rest) + width + length


def _sound_chunk(
    first: int, layout: str, pad: int, payload: Payload, *, gross: bool = False
) -> int:
    """Go by the chunk of samples: the length of the whole is often wrong after tagging.

    A `gross` length includes its chunk's header.
    """
    header, offset = struct.Struct(layout), first
    for _ in range(_MOST_PARTS):
        name, length = header.unpack(payload.read(offset, header.size))
        offset += 0 if gross else header.size
        if name in (b"data", b"SSND", b"DSD ", b"DST "):
            return offset + _known(length)
        offset += length + -length % pad
        if not 0 < offset < payload.size:
            break
    return 0


def _known(length: int) -> int:
    return 0 if any(length in lengths for lengths in _UNKNOWN_LENGTHS) else length


def _au(payload: Payload) -> int:
    start, length = struct.unpack_from(">4xII", payload.head)
    return int(start) + _known(length)


def _rf64(payload: Payload) -> int:
    return int(struct.unpack_from("<q", payload.head, 20)[0])


def _dsf(payload: Payload) -> int:
    data_at = 28 + int.from_bytes(payload.head[32:40], "little")
    return data_at + int(struct.unpack("<4xq", payload.read(data_at, 12))[0])


def _asf(payload: Payload) -> int:
    """Go from object to object: some taggers leave a wrong length on the header that holds them."""
    offset = 30
    for _ in range(_MOST_PARTS):
        if offset >= payload.size:  # A cut in the header, or a tagger's leftovers behind it.
            return int.from_bytes(payload.head[16:24], "little") + 1
        name, length = struct.unpack("<4s12xQ", payload.read(offset, 24))
        offset += int(length)
        if name == _ASF_DATA:
            return offset
    return 0


def _realmedia(payload: Payload) -> int:
    """Go by the chunks of packets, less the header that FFmpeg counts twice."""
    offset = 0
    for _ in range(_MOST_PARTS):
        chunk = payload.read(offset, 8)
        if not chunk.startswith((b".RMF", b"PROP", b"MDPR", b"CONT", b"DATA")):
            break
        offset += _known(int.from_bytes(chunk[4:]))
    return offset - _REALMEDIA_DATA_HEADER


def _flv(payload: Payload) -> int:
    """Its stated size is often stale, so it counts only if the file stops inside a packet."""
    _, found, rest = payload.read(0, 1024).partition(b"\0\x08filesize\0")
    last = payload.read(max(0, payload.size - 4 - int.from_bytes(payload.tail(4))), 4)
    if not found or int.from_bytes(last[1:]) + 11 == int.from_bytes(payload.tail(4)):
        return 0
    (stated,) = struct.unpack_from(">d", rest)
    return int(stated) if isfinite(stated) else 0


def _ogg(payload: Payload) -> int:
    """Go by the last page's length. Many whole recordings lack the flag that marks their end."""
    tail = payload.tail(_LONGEST_OGG_PAGE)
    if (page := tail.rfind(b"OggS\0")) < 0:
        return 0
    count: int = struct.unpack_from("B", tail, page + 26)[0]
    end = page + 27 + count + sum(tail[page + 27 : page + 27 + count])
    return payload.size - len(tail) + end


BY_SIGNATURE: dict[bytes, Callable[[Payload], int]] = {
    EBML: _matroska,
    b"AVI ": _avi,
    b"WAVE": partial(_sound_chunk, 12, "<4sI", 2),
    b"FORM": partial(_sound_chunk, 12, ">4sI", 2),
    b"FRM8": partial(_sound_chunk, 16, ">4sq", 2),
    b"caff": partial(_sound_chunk, 8, ">4sq", 1),
    b"riff": partial(_sound_chunk, 40, "<4s12xQ", 8, gross=True),
    b".snd": _au,
    b"RF64": _rf64,
    b"BW64": _rf64,
    b"DSD ": _dsf,
    b"\x30\x26\xb2\x75": _asf,
    b"FLV\1": _flv,
    b".RMF": _realmedia,
    b"OggS": _ogg,
}
