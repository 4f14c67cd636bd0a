"""Whether a stream reaches its end, in the formats that give no size to check."""

from typing import Any, NamedTuple

from mutagen import mp3

from shelflist_analyzer.audio.flac_file import FLAC
from shelflist_analyzer.audio.flac_frames import measure_flac
from shelflist_analyzer.payloads import Payload

_MUSEPACK7_HEADER_BITS = 200


class Ending(NamedTuple):
    is_cut: bool
    share: float = 1  # How much of the length in its header is there, if that is known.


def read_ending(audio: Any, payload: Payload) -> Ending:
    if isinstance(audio, mp3.MP3):
        return Ending(_lacks_mp3_frames(audio.info, payload))
    if isinstance(audio, FLAC) and (extent := measure_flac(audio, payload)):
        return Ending(extent.is_cut, extent.samples / audio.info.total_samples)
    if payload.head.startswith(b"MP+"):
        return Ending(not _ends_in_tag(payload) and _lacks_musepack7_frames(payload))
    return Ending(is_cut=False)


def _ends_in_tag(payload: Payload) -> bool:
    tail = payload.tail(128)
    return tail.startswith(b"TAG") or tail[-32:-24] == b"APETAGEX"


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
