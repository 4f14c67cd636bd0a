"""MP3 at a bitrate outside the standard's table, which neither mutagen nor FFmpeg reads."""

import io
import os
from typing import Any, BinaryIO

from mutagen import mp3

_SAMPLE_BYTES = 65_536
_SHORTEST_FRAME, _LONGEST_FRAME = 24, 5_760  # 8 to 640 kbit/s, at any sample rate.
_ENOUGH_FRAMES = 8
_CONSTANT_BITS = 0xFFFFFC  # Of a header's first three bytes: all but padding and the private bit.


def is_free_format(head: bytes) -> bool:
    return int.from_bytes(head[:3]) & 0xFFE6F0 == 0xFFE200  # Layer III, with bitrate number 0.


def _read_info(file: BinaryIO, offset: int | None) -> Any:
    start = file.seek(offset or 0)
    sample = file.read(_SAMPLE_BYTES)
    if not (frame_bytes := _mean_frame_bytes(sample)):
        return mp3.MPEGInfo(file, offset)  # It was junk before ordinary frames.
    # Given any bitrate, mutagen reads the rest of the header, and LAME's count of frames.
    info = mp3.MPEGFrame(io.BytesIO(sample[:2] + bytes([sample[2] | 0x10]) + sample[3:]))
    info.sketchy = False
    info.bitrate = int(frame_bytes * 8 * info.sample_rate / (1152 if info.version == 1 else 576))
    if not hasattr(info, "length"):
        info.length = (file.seek(0, os.SEEK_END) - start) * 8 / info.bitrate
    return info


def _mean_frame_bytes(sample: bytes) -> float | None:
    """Find the spacing at which headers recur."""
    header = int.from_bytes(sample[:3]) & _CONSTANT_BITS
    for length in range(_SHORTEST_FRAME, _LONGEST_FRAME + 1):
        end = count = 0
        while int.from_bytes(sample[end : end + 3]) & _CONSTANT_BITS == header:
            end, count = end + length + (sample[end + 2] >> 1 & 1), count + 1
        if count >= _ENOUGH_FRAMES:
            return end / count
    return None


class FreeFormatMP3(mp3.MP3):  # type: ignore[misc]
    _Info = staticmethod(_read_info)
