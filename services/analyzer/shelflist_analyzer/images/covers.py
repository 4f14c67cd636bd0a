"""Keeping an embedded cover in the cache."""

from collections.abc import Iterable
from pathlib import Path

from shelflist_analyzer.audio.pictures import embedded_pictures
from shelflist_analyzer.documents.probe import read_cover
from shelflist_events.artwork import Cover, CoverSpec
from shelflist_media.cache import Cache
from shelflist_media.errors import BadMediaError
from shelflist_media.images import encode_jpeg, open_picture

MAX_KEPT_BYTES = 2_000_000
MAX_KEPT_SIDE = 2000

_EXTENSIONS = {"JPEG": "jpg", "PNG": "png", "WEBP": "webp"}  # What every player can show.


def handle(location: str, spec: CoverSpec, cache: Cache) -> Cover | None:
    if spec.holder is None:
        return None
    if spec.holder == "audio":
        return keep_cover(embedded_pictures(Path(location)), cache)
    page = read_cover(Path(location), is_comic=spec.holder == "comic")
    return keep_cover([page] if page else [], cache)


def keep_cover(candidates: Iterable[bytes], cache: Cache) -> Cover:
    """Store the first candidate that decodes: as it is or, if large or unusual, as a JPEG."""
    reason = "It is empty. Embed it again."
    for contents in candidates:
        try:
            return Cover(cache.store(*_presentable(contents)))
        except BadMediaError as error:
            reason = str(error)
    raise BadMediaError(f"The embedded cover is unreadable. {reason}")


def _presentable(contents: bytes) -> tuple[bytes, str]:
    if len(contents) <= MAX_KEPT_BYTES:
        checked = open_picture(contents, 1)
        if checked.format in _EXTENSIONS and max(checked.width, checked.height) <= MAX_KEPT_SIDE:
            return contents, _EXTENSIONS[checked.format]
    return encode_jpeg(open_picture(contents, MAX_KEPT_SIDE).image), "jpg"
