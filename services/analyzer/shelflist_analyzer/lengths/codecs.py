"""The sizes that audio codecs with a file format of their own state."""

import re
import struct
from collections.abc import Callable

from shelflist_analyzer.payloads import Payload

_MOST_BLOCKS = 1 << 18  # Days of sound, at about a block a second.
_APE_HAS_PEAK, _APE_COUNTS_SEEK_POINTS, _APE_LACKS_WAV_HEADER = 4, 16, 32
_TAK_END, _TAK_LAST_FRAME = 0, 7
_LONGEST_WAVPACK_BLOCK = 1 << 20
_WAVPACK_BLOCK = re.compile(rb"wvpk(...\0)[\x02-\x10]\x04", re.DOTALL)


def _monkeys_audio(payload: Payload) -> int:
    version, *parts, frames = struct.unpack_from("<4xH2x4IQ", payload.head)
    return int(sum(parts) + frames) if version >= 3980 else _old_monkeys_audio(payload)


def _old_monkeys_audio(payload: Payload) -> int:
    """It gives no lengths, but its seek table tells where the last frame starts."""
    flags, wav_header, frames = struct.unpack_from("<8xH6xI4xI", payload.head)
    table = 36 if flags & _APE_HAS_PEAK else 32
    if flags & _APE_COUNTS_SEEK_POINTS:
        frames = min(frames, *struct.unpack_from("<I", payload.head, table))
        table += 4
    if not flags & _APE_LACKS_WAV_HEADER:
        table += wav_header
    if not frames:
        return 0
    return int(struct.unpack("<I", payload.read(table + 4 * (frames - 1), 4))[0]) + 1


def _musepack(payload: Payload) -> int:
    """Follow the packets of version 8 to the closing one, past the sound if a shortcut is given."""
    offset = 4
    for _ in range(_MOST_BLOCKS):
        packet = payload.read(offset, 20)
        key, (length, body) = packet[:2], _musepack_number(packet[2:])
        if not (key.isupper() and length):
            return payload.size + 1
        if key == b"SE":
            return offset + length
        if key == b"SO":
            to_seek_table, _ = _musepack_number(body)
            if not to_seek_table:  # It was written to a pipe, which leaves stray bytes too.
                return 0
            if payload.read(offset + to_seek_table, 2) == b"ST":
                length = to_seek_table
        offset += length
    return 0


def _musepack_number(data: bytes) -> tuple[int, bytes]:
    """Return a number that is written seven bits to a byte, and what follows it."""
    number = 0
    for length, byte in enumerate(data, 1):
        number = number << 7 | byte & 0x7F
        if byte < 0x80:
            return number, data[length:]
    return 0, b""


def _optimfrog(payload: Payload) -> int:
    offset = 0
    for _ in range(_MOST_BLOCKS):
        block = payload.read(offset, 8)
        if not block.startswith((b"OFR ", b"HEAD", b"COMP")):
            break
        offset += 8 + int.from_bytes(block[4:], "little")
    return offset


def _tak(payload: Payload) -> int:
    """From version 1.1.1, a block places the last frame, counting from the end of all blocks."""
    offset, sound = 4, 0
    for _ in range(_MOST_BLOCKS):
        (header,) = struct.unpack("<I", payload.read(offset, 4))
        if header & 0x7F == _TAK_END:
            return offset + 4 + sound
        if header & 0x7F == _TAK_LAST_FRAME:
            length, start = divmod(struct.unpack("<Q", payload.read(offset + 4, 8))[0], 1 << 40)
            sound = start + length
        offset += 4 + (header >> 8)
    return 0


def _true_audio(payload: Payload) -> int:
    rate, samples = struct.unpack_from("<II", payload.head, 10)
    count = -(-samples // max(1, 256 * rate // 245))
    if count > _MOST_BLOCKS:
        return 0
    return int(26 + 4 * count + sum(struct.unpack(f"<{count}I", payload.read(22, 4 * count))))


def _wavpack(payload: Payload) -> int:
    tail = payload.tail(_LONGEST_WAVPACK_BLOCK)
    ends = (it.end(1) + int.from_bytes(it[1], "little") for it in _WAVPACK_BLOCK.finditer(tail))
    return payload.size - len(tail) + max(ends, default=0)


BY_SIGNATURE: dict[bytes, Callable[[Payload], int]] = {
    b"MAC ": _monkeys_audio,
    b"MPCK": _musepack,
    b"OFR ": _optimfrog,
    b"tBaK": _tak,
    b"TTA1": _true_audio,
    b"wvpk": _wavpack,
}
