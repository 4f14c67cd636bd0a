"""Whether a FLAC or Ogg stream reaches its end. Their headers give no size to check."""

import os
import re
from typing import Any, BinaryIO

from mutagen import flac, ogg

_LONGEST_OGG_PAGE = 65_307
_LAST_OGG_PAGE = re.compile(rb"OggS\0[\x04-\x07]")  # With the flag of a stream's last page.
_TRAILING_TAGS = 1_024
_FLAC_FRAME = re.compile(rb"\xff\xf8(?=..(.{1,6}))", re.DOTALL)


def ends_early(audio: Any, file: BinaryIO) -> bool:
    if isinstance(audio, ogg.OggFileType):
        return not _LAST_OGG_PAGE.search(_tail(file, _LONGEST_OGG_PAGE))
    return isinstance(audio, flac.FLAC) and _lacks_last_frame(audio.info, file)


def _lacks_last_frame(info: Any, file: BinaryIO) -> bool:
    """Frames of one length are numbered, so the header tells which is the last."""
    if not (info.total_samples and info.max_framesize and info.min_blocksize == info.max_blocksize):
        return False
    last = _coded((info.total_samples - 1) // info.max_blocksize)
    numbers = _FLAC_FRAME.findall(_tail(file, info.max_framesize))
    return not any(number.startswith(last) for number in numbers)


def _coded(number: int) -> bytes:
    """Spell a frame's number as FLAC does: like UTF-8, but without its upper limit."""
    if number < 0x80:
        return bytes([number])
    following = (number.bit_length() - 2) // 5
    first = 0xFF80 >> following & 0xFF | number >> 6 * following
    return bytes([first, *(0x80 | number >> 6 * n & 0x3F for n in reversed(range(following)))])


def _tail(file: BinaryIO, length: int) -> bytes:
    file.seek(max(0, file.seek(0, os.SEEK_END) - length - _TRAILING_TAGS))
    return file.read()
