"""Choosing mutagen's reader by a file's contents, and what the stream's header says."""

from contextlib import suppress
from typing import Any, BinaryIO

import mutagen
from mutagen import aac, aiff, apev2, asf, dsf, id3, monkeysaudio, mp3, mp4, musepack, wave, wavpack
from mutagen.oggflac import OggFLAC
from mutagen.oggopus import OggOpus
from mutagen.oggspeex import OggSpeex
from mutagen.oggvorbis import OggVorbis
from mutagen.trueaudio import TrueAudio

from shelflist_analyzer.audio.flac_file import FLAC
from shelflist_analyzer.audio.free_format import FreeFormatMP3, is_free_format
from shelflist_analyzer.payloads import Payload
from shelflist_events.audio import AudioStream

Audio = Any  # One of mutagen's file types.

_OGG_READERS: dict[bytes, Any] = {
    b"\x01vorbis": OggVorbis, b"OpusHead": OggOpus, b"\x7fFLAC": OggFLAC, b"Speex   ": OggSpeex,
}  # fmt: skip
# By signature. They expect no ID3 tag in front.
_READERS: dict[bytes, Any] = {
    b"WAVE": wave.WAVE, b"FORM": aiff.AIFF, b"\x30\x26\xb2\x75": asf.ASF, b"DSD ": dsf.DSF,
    b"MAC ": monkeysaudio.MonkeysAudio, b"TTA1": TrueAudio, b"wvpk": wavpack.WavPack,
}  # fmt: skip
_CODECS_BY_READER = {
    "AAC": "aac", "AIFF": "pcm", "ASF": "wma", "DSDIFF": "dsd", "DSF": "dsd", "FLAC": "flac",
    "MonkeysAudio": "ape", "Musepack": "musepack", "OggFLAC": "flac", "OggOpus": "opus",
    "OggSpeex": "speex", "OggVorbis": "vorbis", "OptimFROG": "optimfrog", "SMF": "midi",
    "TAK": "tak", "TrueAudio": "tta", "WAVE": "pcm", "WavPack": "wavpack",
}  # fmt: skip
_CODECS_BY_CODE = {
    "mp4a.69": "mp3", "mp4a.6B": "mp3", "mp4a": "aac", "alac": "alac", "fLaC": "flac",
    "Opus": "opus", "ac-3": "ac3", "ec-3": "eac3", "drms": "aac", "aavd": "aac",
}  # fmt: skip
_PROTECTED_CODES = ("drms", "aavd", "enca")
_ASF_ENCRYPTION = (b"\xfb\xb3\x11\x22", b"\x14\xe6\x8a\x29")  # How those objects' GUIDs begin.
_LOSSLESS = frozenset({"alac", "ape", "dsd", "flac", "optimfrog", "pcm", "tak", "tta", "wavpack"})
# Their bitrate tells how much of the length in their header is really there.
_SIZED_READERS = ("MP3", "FreeFormatMP3", "WAVE", "AIFF")
_MAX_SECONDS = 1000 * 3600


class _UncheckedTags(mp4.MP4Tags):  # type: ignore[misc]
    """mutagen encodes each value that it has just decoded, to see that it could be saved."""

    def __setitem__(self, key: str, value: object) -> None:
        super(mp4.MP4Tags, self).__setitem__(key, value)


class _ReadOnlyMP4(mp4.MP4):  # type: ignore[misc]
    MP4Tags = _UncheckedTags


def open_audio(
    file: BinaryIO, payload: Payload, frames: dict[str, Any] | None = None
) -> Audio | None:
    """Return None if mutagen does not know the format. `frames` limits the ID3 frames parsed.

    `mutagen.File` alone would double the cost, and believes an extension over the contents.
    """
    head = payload.head
    if head.startswith((b"RF64", b"BW64")):  # A WAV of over 4 GB.
        return None
    if head.startswith((b"fLaC\0", b"fLaC\x80")):
        return FLAC(file, payload)
    if head[4:8] == b"ftyp":
        return _ReadOnlyMP4(file)
    if head.startswith((b"MPCK", b"MP+")):  # Behind an ID3 tag, mutagen would take it for MP3.
        return _with_attached_tags(musepack.Musepack(file), file)
    for mark, reader in _OGG_READERS.items() if head.startswith(b"OggS") else ():
        if mark in head:
            return reader(file)
    if head[:1] == b"\xff" and head[1:2] in (b"\xf0", b"\xf1", b"\xf8", b"\xf9"):
        return _with_attached_tags(aac.AAC(file), file)
    if head[:1] == b"\xff" and head[1:2] >= b"\xe0":
        reader = FreeFormatMP3 if is_free_format(head) else mp3.MP3
        return _with_attached_tags(reader(file, known_frames=frames, translate=False), file)
    reader = mutagen.File if payload.start else _READERS.get(payload.signature, mutagen.File)
    return _with_attached_tags(reader(file), file)


def describe_stream(audio: Audio, size: int, share: float) -> tuple[AudioStream, int | None]:
    """Return the stream's facts and its milliseconds, given the `share` of them that is there."""
    info, codec = audio.info, _codec(audio)
    seconds, bitrate = info.length * share, getattr(info, "bitrate", 0) / share
    if type(audio).__name__ in _SIZED_READERS and seconds * bitrate / 8 > size * 1.05:
        seconds = size * 8 / bitrate
    stream = AudioStream(
        codec=codec,
        bitrate=plausible(bitrate),
        sample_rate=48_000 if codec == "opus" else plausible(getattr(info, "sample_rate", 0)),
        channels=plausible(getattr(info, "channels", 0)),
        bit_depth=plausible(getattr(info, "bits_per_sample", 0)) if codec in _LOSSLESS else None,
    )
    return stream, milliseconds(seconds)


def is_protected(audio: Audio) -> bool:
    if isinstance(audio, asf.ASF):
        return any(it.GUID[:4] in _ASF_ENCRYPTION for it in audio._header.objects)
    return getattr(audio.info, "codec", None) in _PROTECTED_CODES


def milliseconds(seconds: float) -> int | None:
    return round(seconds * 1000) if 0 < seconds < _MAX_SECONDS else None


def plausible(number: float | None) -> int | None:
    """Return a figure from a header, unless it is unset or too large for any player."""
    return int(number) if number and 0 < number < 2**31 else None


def _codec(audio: Audio) -> str:
    if isinstance(audio, mp3.MP3):
        return f"mp{audio.info.layer}"
    if codec := _CODECS_BY_READER.get(type(audio).__name__):
        return codec
    code = getattr(audio.info, "codec", "")
    return _CODECS_BY_CODE.get(code) or _CODECS_BY_CODE.get(code[:4], "unknown")


def _with_attached_tags(audio: Audio | None, file: BinaryIO) -> Audio | None:
    """Add the tags that the format's own reader does not look for."""
    if audio is not None and audio.tags is None:
        for reader in (id3.ID3, apev2.APEv2):
            file.seek(0)
            with suppress(id3.ID3NoHeaderError, apev2.APENoHeaderError):
                audio.tags = reader(file)
                break
    return audio
