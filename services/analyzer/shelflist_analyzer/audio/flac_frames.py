"""What a FLAC's first and last frames tell, which its header may not: how much of it is there."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from shelflist_analyzer.audio.flac_file import FLAC
from shelflist_analyzer.payloads import Payload

_SYNC = b"\xff\xf8"
_LONGEST_HEADER = 16
_BLOCK_SIZE_BYTES = {6: 1, 7: 2}
_SAMPLE_RATE_BYTES = {12: 1, 13: 2, 14: 2}
_STRIDE_BYTES = 1 << 20
_TAGS = (b"TAG", b"APETAGEX", b"ID3", b"LYRICSBEGIN")


class Extent(NamedTuple):
    samples: int
    is_cut: bool


def measure_flac(audio: FLAC, payload: Payload) -> Extent | None:
    """Frames of one length are numbered. Return None for other streams, and for piped ones.

    A file that ends with any whole frame was made so: splitting leaves the original's header.
    """
    info, opening = audio.info, payload.read(audio.sound_at, _LONGEST_HEADER)
    block, total = info.max_blocksize, info.total_samples
    if not (total and 0 < info.min_blocksize == block):
        return None
    if not opening:
        return Extent(total, is_cut=True)
    if (first := _number(opening)) is None:
        return None
    for frame in _frames_from_end(info, payload):
        if _is_of_stream(frame, opening) and (last := _number(frame)) is not None:
            is_cut = not _is_complete(frame, is_final=(last + 1) * block >= total)
            if first <= last and last * block < total:
                return Extent(min((last + 1) * block, total) - first * block, is_cut)
            return Extent(total, is_cut)  # The numbers are those of another file.
    return None


def _frames_from_end(info: Any, payload: Payload) -> Iterator[bytes]:
    """Yield a frame's worth of bytes from each place where one may start, behind any padding."""
    longest = info.max_blocksize * info.channels * 5 + 64
    end, stride = payload.size, info.max_framesize or longest
    while end:
        start = max(0, end - stride)
        window, at = payload.read(start, end - start + longest), end - start
        while (at := window.rfind(_SYNC, 0, at + 1)) >= 0:
            yield window[at : at + longest]
        end, stride = start, _STRIDE_BYTES


def _is_of_stream(frame: bytes, opening: bytes) -> bool:
    """Whether the sample rate and the bit depth agree."""
    return not (int.from_bytes(frame[:4]) ^ int.from_bytes(opening[:4])) & 0xFFFF0F0F


def _number(frame: bytes) -> int | None:
    """Return None unless a sound header begins here. Its number is spelled much like UTF-8."""
    if len(frame) < 6 or not frame.startswith(_SYNC):
        return None
    leading_ones = 8 - (frame[4] ^ 0xFF).bit_length()
    end = 4 + max(1, leading_ones)
    number = frame[4] & 0x7F >> leading_ones
    for byte in frame[5:end]:
        number = number << 6 | byte & 0x3F
    end += _BLOCK_SIZE_BYTES.get(frame[2] >> 4, 0) + _SAMPLE_RATE_BYTES.get(frame[2] & 15, 0)
    crc = 0
    for byte in frame[:end]:
        crc = _CRC8[crc ^ byte]
    return number if frame[end : end + 1] == bytes([crc]) else None


def _is_complete(frame: bytes, *, is_final: bool) -> bool:
    """A CRC can come out by chance, so only the final frame may be followed by just anything."""
    return _is_one_frame(frame) or any(
        is_final or frame.startswith(_TAGS, length) for length in _possible_lengths(frame)
    )


def _is_one_frame(data: bytes) -> bool:
    """A frame ends in its CRC, which makes it a multiple of x^15 + x + 1, zeros after it or not.

    Modulo that, x^(15n) is x^n + 1 for any power of two n, so a few shifts divide it.
    """
    rest = int.from_bytes(data)
    while (length := rest.bit_length()) > 15:
        n = 1 << ((length - 1) // 15).bit_length() - 1
        high = rest >> 15 * n
        rest ^= high << 15 * n ^ high << n ^ high
    return not rest


def _possible_lengths(data: bytes) -> Iterator[int]:
    """Yield each length at which the frame's CRC comes out. This is slow."""
    crc = 0
    for length, byte in enumerate(data, 1):
        if not (crc := crc << 8 & 0xFFFF ^ _CRC16[crc >> 8 ^ byte]):
            yield length


def _crc_table(polynomial: int) -> list[int]:
    width = polynomial.bit_length() - 1
    table = [byte << width - 8 for byte in range(256)]
    for _ in range(8):
        table = [it << 1 ^ polynomial if it >> width - 1 else it << 1 for it in table]
    return table


_CRC8, _CRC16 = _crc_table(0x107), _crc_table(0x18005)
