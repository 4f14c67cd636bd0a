"""Whether a stream reaches its end, in the formats that give no size to check."""

from collections.abc import Iterator
from typing import Any

from mutagen import flac, mp3

from shelflist_analyzer.payloads import Payload

_FLAC_SYNC = b"\xff\xf8"
_FLAC_CRC = 0x18005  # x^16 + x^15 + x^2 + 1
_MOST_PADDING = 65_536
_APE_TAG = b"APETAGEX"
_MUSEPACK_END = b"SE\3"
_MUSEPACK7_HEADER_BITS = 200


def ends_early(audio: Any, payload: Payload) -> bool:
    if isinstance(audio, mp3.MP3):
        return _lacks_mp3_frames(audio.info, payload)
    if isinstance(audio, flac.FLAC):
        return _lacks_last_flac_frame(audio.info, payload) and not _ends_in_tag(payload)
    if payload.head.startswith(b"MPCK"):
        end = payload.tail(_MOST_PADDING).rstrip(b"\0")[-64:]
        return not (_MUSEPACK_END in end or _APE_TAG in end or _ends_in_tag(payload))
    if payload.head.startswith(b"MP+"):
        return not _ends_in_tag(payload) and _lacks_musepack7_frames(payload)
    return False


def _ends_in_tag(payload: Payload) -> bool:
    tail = payload.tail(128)
    return tail.startswith(b"TAG") or tail[-32:-24] == _APE_TAG or tail[-10:-7] == b"3DI"


def _lacks_mp3_frames(info: Any, payload: Payload) -> bool:
    """Some encoders count the ID3 tag as audio, so a small loss must exceed the tag too."""
    promised: float = info.length * (info.bitrate - 1) / 8  # The bitrate is rounded.
    return promised > min(payload.start + payload.size, payload.size * 1.05)


def _lacks_musepack7_frames(payload: Payload) -> bool:
    """Each frame begins with its length in 20 bits, in a stream of little-endian words."""
    bit = _MUSEPACK7_HEADER_BITS
    for _ in range(int.from_bytes(payload.head[4:8], "little")):
        if bit + 20 > payload.size * 8:
            return True
        words = payload.read(bit // 32 * 4, 8).ljust(8, b"\0")
        bit += 20 + (int.from_bytes(words[3::-1] + words[:3:-1]) >> 44 - bit % 32 & 0xFFFFF)
    return bit > payload.size * 8


def _lacks_last_flac_frame(info: Any, payload: Payload) -> bool:
    """Frames of one length are numbered, so the header tells which is the last.

    A file that ends with any whole frame was made so: splitting or piping leaves a stale header.
    """
    if not (info.total_samples and 0 < info.min_blocksize == info.max_blocksize):
        return False
    longest = info.max_framesize or info.max_blocksize * info.channels * 5
    if any(map(_is_one_frame, _from_frame(b"", payload.tail(longest)))):
        return False
    number = _coded((info.total_samples - 1) // info.max_blocksize)
    return not any(map(_holds_frame, _from_frame(number, payload.tail(longest + _MOST_PADDING))))


def _coded(number: int) -> bytes:
    """Spell a frame's number as FLAC does: like UTF-8, but without its upper limit."""
    if number < 0x80:
        return bytes([number])
    following = (number.bit_length() - 2) // 5
    first = 0xFF80 >> following & 0xFF | number >> 6 * following
    return bytes([first, *(0x80 | number >> 6 * n & 0x3F for n in reversed(range(following)))])


def _from_frame(number: bytes, tail: bytes) -> Iterator[bytes]:
    """Yield the rest of the tail from each place where a frame so numbered may start."""
    start = len(tail)
    while (start := tail.rfind(_FLAC_SYNC, 0, start)) >= 0:
        if tail.startswith(number, start + 4):
            yield tail[start:]


def _is_one_frame(data: bytes) -> bool:
    """A frame ends in its CRC, which makes it a multiple of x^15 + x + 1.

    Modulo that, x^(15n) is x^n + 1 for any power of two n, so a few shifts divide it.
    """
    rest = int.from_bytes(data)
    while (length := rest.bit_length()) > 15:
        n = 1 << ((length - 1) // 15).bit_length() - 1
        high = rest >> 15 * n
        rest ^= high << 15 * n ^ high << n ^ high
    return not rest


def _holds_frame(data: bytes) -> bool:
    """Whether the CRC comes out anywhere, as when other bytes follow the frame. This is slow."""
    rest = 0
    for byte in data:
        rest ^= byte << 8
        for _ in range(8):
            rest = rest << 1 ^ _FLAC_CRC if rest & 0x8000 else rest << 1
        if not rest:
            return True
    return False
