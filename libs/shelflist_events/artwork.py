"""The jobs that take covers out of media files, and that hash images."""

from shelflist_events.base import Record


class Cover(Record, frozen=True):
    artifact: str


class ImageHash(Record, frozen=True):
    blurhash: str
    width: int  # As displayed, after EXIF rotation.
    height: int
