"""What a file's outermost structure tells: its format, and whether all of it is there."""

import os
from collections.abc import Callable
from typing import NamedTuple

from shelflist_media.errors import BadMediaError

Read = Callable[[int, int], bytes]  # (offset, length) -> bytes

_EBML = b"\x1a\x45\xdf\xa3"
_MATROSKA_SEGMENT = b"\x18\x53\x80\x67"
_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"free", b"wide", b"skip")
_ESSENTIAL_BOXES = (b"moov", b"mdat", b"moof")
_MOST_BOXES = 16  # A fragmented MP4 has thousands, and each would cost a read.
_VOLUME_DESCRIPTOR_AT = 0x8001
_UNKNOWN_RIFF_SIZE = 0xFFFFFFFF


class Envelope(NamedTuple):
    size: int
    demuxer: str | None = None  # Set for the formats whose header describes every stream.
    disc: str | None = None  # Set for a disc's image or index, which has no streams of its own.


def read_envelope(path: str) -> Envelope:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        size = os.fstat(descriptor).st_size
        return _envelope(lambda offset, length: os.pread(descriptor, length, offset), size)
    finally:
        os.close(descriptor)


def _envelope(read: Read, size: int) -> Envelope:
    head = read(0, 256)
    if not head:
        raise BadMediaError("The file is empty.")
    if head.startswith(_EBML):
        demuxer, declared = "matroska", _matroska_size(head)
    elif head[4:8] in _FIRST_BOXES:
        demuxer, declared = "mov", _mp4_size(read, size)
    elif head.startswith(b"RIFF") and head[8:12] == b"AVI ":
        demuxer, declared = "avi", _avi_size(read, size)
    else:
        return Envelope(size, disc=_disc(read, head))
    if declared > size:
        raise BadMediaError(
            f"The file is truncated or still being copied: it has {size:,} bytes, "
            f"and its header promises {declared:,}."
        )
    return Envelope(size, demuxer)


def _disc(read: Read, head: bytes) -> str | None:
    if head.startswith(b"DVDVIDEO-"):
        return "dvd"
    return "iso" if read(_VOLUME_DESCRIPTOR_AT, 5) in (b"CD001", b"BEA01") else None


def _matroska_size(head: bytes) -> int:
    _, found, rest = head.partition(_MATROSKA_SEGMENT)
    if not found or not rest or not rest[0]:
        return 0
    width = 9 - rest[0].bit_length()
    unknown = (1 << 7 * width) - 1  # What a live recording writes.
    length = int.from_bytes(rest[:width]) & unknown
    return 0 if length == unknown else len(head) - len(rest) + width + length


def _mp4_size(read: Read, size: int) -> int:
    offset = 0
    for _ in range(_MOST_BOXES):
        box = read(offset, 16)
        length = int.from_bytes(box[:4])
        if length == 1:
            length = int.from_bytes(box[8:])
        if length < 8:
            break
        offset += length
        if offset >= size:
            # Some tools append a trailer that is no box at all.
            return offset if box[4:8] in _ESSENTIAL_BOXES else 0
    return 0


def _avi_size(read: Read, size: int) -> int:
    """Follow the RIFF chunks, of which a file has one per gigabyte."""
    end = 0
    while end < size and (chunk := read(end + end % 2, 8)).startswith(b"RIFF"):
        length = int.from_bytes(chunk[4:], "little")
        if length in (0, _UNKNOWN_RIFF_SIZE):
            return 0
        end += end % 2 + 8 + length
    return end
