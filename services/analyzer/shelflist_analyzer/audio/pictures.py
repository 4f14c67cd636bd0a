"""The pictures embedded in an audio file."""

import base64
from collections.abc import Iterator
from pathlib import Path

from mutagen import apev2, asf, flac, id3, mp4

from shelflist_analyzer.audio.formats import Audio, open_audio
from shelflist_analyzer.payloads import Payload
from shelflist_media.blame import blaming_contents

_FRONT, _UNSPECIFIED = id3.PictureType.COVER_FRONT, id3.PictureType.OTHER
_PICTURE_KEYS = frozenset({"metadata_block_picture", "coverart", "wm/picture"})


def has_picture(audio: Audio) -> bool:
    """Answer without decoding one."""
    tags = audio.tags
    if isinstance(tags, id3.ID3):
        unparsed = any(frame.startswith((b"APIC", b"PIC")) for frame in tags.unknown_frames)
        return unparsed or any(key.startswith("APIC") for key in tags.keys())  # noqa: SIM118
    if getattr(audio, "pictures", None):
        return True
    if isinstance(tags, list):
        return not _PICTURE_KEYS.isdisjoint([name.lower() for name, _ in tags])
    return any(_pictures(audio))


def embedded_pictures(path: Path) -> list[bytes]:
    """Return a file's pictures, the likeliest to be the front cover first."""
    with (
        path.open("rb") as file,
        blaming_contents("The embedded cover is damaged. Embed it again with a tag editor."),
    ):
        audio = open_audio(file, Payload(file))
        pictures = [] if audio is None else list(_pictures(audio))
    pictures.sort(key=lambda picture: (picture[0] != _FRONT, picture[0] != _UNSPECIFIED))
    return [contents for _, contents in pictures]


def _pictures(audio: Audio) -> Iterator[tuple[int, bytes]]:
    tags = audio.tags
    yield from ((it.type, it.data) for it in getattr(audio, "pictures", ()))
    if isinstance(tags, id3.ID3):
        yield from ((it.type, it.data) for it in tags.getall("APIC"))
    elif isinstance(tags, mp4.MP4Tags):
        yield from ((_UNSPECIFIED, bytes(it)) for it in tags.get("covr", ()))
    elif isinstance(tags, apev2.APEv2):
        for name, item in tags.items():
            if name.lower().startswith("cover art") and item.kind == apev2.BINARY:
                kind = _FRONT if "front" in name.lower() else _UNSPECIFIED
                yield kind, item.value.partition(b"\0")[2]  # A file name comes first.
    elif isinstance(tags, asf.ASFTags):
        yield from (_asf_picture(it.value) for it in tags.get("WM/Picture", ()))
    elif tags:
        yield from _comment_pictures(tags)


def _asf_picture(value: bytes) -> tuple[int, bytes]:
    """The layout is: type, length, media type and description, then the image."""
    return value[0], value[-int.from_bytes(value[1:5], "little") :]


def _comment_pictures(comments: list[tuple[str, str]]) -> Iterator[tuple[int, bytes]]:
    for name, value in comments:
        if name.lower() == "metadata_block_picture":
            picture = flac.Picture(base64.b64decode(value))
            yield picture.type, picture.data
        elif name.lower() == "coverart":
            yield _UNSPECIFIED, base64.b64decode(value)
