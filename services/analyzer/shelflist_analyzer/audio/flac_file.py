"""A FLAC's blocks. mutagen's reader parses all of them, and forgets where the sound begins."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO

from mutagen import MutagenError, flac

from shelflist_analyzer.payloads import Payload

_WANTED_BLOCKS = {it.code: it for it in (flac.VCFLACDict, flac.Picture)}
_STREAM_INFO = slice(8, 42)
_LATER_BLOCK_CODES = range(1, 7)
_SYNC_CODES = (b"\xff\xf8", b"\xff\xf9")


class FLAC:
    """Has the attributes of mutagen's file types. A block that is damaged or cut is left out."""

    def __init__(self, file: BinaryIO, payload: Payload) -> None:
        self.info = flac.StreamInfo(payload.head[_STREAM_INFO])
        file.seek(payload.start + 4)
        blocks = list(_blocks(file, payload))
        self.tags = next((it for it in blocks if isinstance(it, flac.VCFLACDict)), None)
        self.pictures = [it for it in blocks if isinstance(it, flac.Picture)]
        self.sound_at = file.tell() - payload.start
        if self.info.length:
            self.info.bitrate = (payload.size - self.sound_at) * 8 / self.info.length


def _blocks(file: BinaryIO, payload: Payload) -> Iterator[Any]:
    """Some taggers misstate a block's length, and others leave spare bytes after its contents."""
    is_last = False
    while not is_last and (header := file.read(4)):
        is_last, kind = header[0] >= 0x80, _WANTED_BLOCKS.get(header[0] & 0x7F)
        end = file.tell() + int.from_bytes(header[1:])
        if kind is not None:
            with suppress(MutagenError, struct.error):
                block = kind(file)
                if (parsed := file.tell()) < payload.start + payload.size:
                    if parsed >= end or not _is_boundary(payload, end - payload.start):
                        end = parsed
                    yield block
        file.seek(end)


def _is_boundary(payload: Payload, offset: int) -> bool:
    """Whether the sound, or a block that fits in the file, begins here."""
    header = payload.read(offset, 4)
    fits = offset + 4 + int.from_bytes(header[1:]) < payload.size
    return header.startswith(_SYNC_CODES) or (fits and header[0] & 0x7F in _LATER_BLOCK_CODES)
