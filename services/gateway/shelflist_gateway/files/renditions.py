"""What is made from a file on request, and kept for a while: sizes, formats, pages, resources.

Each is one file in `Cache.resized`: its media type on a line, then its bytes. Its modification
time is when the janitor may delete it.
"""

import hashlib
import os
import tempfile
import time
from pathlib import Path
from typing import ClassVar, NamedTuple

import msgspec

from shelflist_events.items import FileKind
from shelflist_gateway.files.body import Body
from shelflist_gateway.files.urls import SubtitleFormat
from shelflist_media.cache import Cache, rendition_stem

_HOUR_S = 3600
_VERSION = 1  # Raise it when a rendition would come out differently.


class _Recipe(msgspec.Struct, frozen=True, tag=True):
    keep_s: ClassVar[int] = _HOUR_S  # After its last use.


class Resized(_Recipe, frozen=True):
    width: int
    keep_s: ClassVar[int] = 30 * 24 * _HOUR_S


class Subtitle(_Recipe, frozen=True):
    form: SubtitleFormat
    language: str | None = None
    frame_rate: float | None = None


class Page(_Recipe, frozen=True):
    number: int


class BookResource(_Recipe, frozen=True):
    path: str


Recipe = Resized | Subtitle | Page | BookResource


class Commission(NamedTuple):
    """What a sandbox child is asked to make."""

    recipe: Recipe
    name: str
    kind: FileKind
    contents: bytes | None = None  # Of an artifact. The child opens a library's file itself.


def rendition_name(source_revision: str, recipe: Recipe) -> str:
    made_how = hashlib.sha256(msgspec.json.encode((_VERSION, recipe))).hexdigest()[:24]
    return f"{rendition_stem(source_revision)}-{made_how}"


def open_rendition(cache: Cache, name: str, keep_s: int) -> Body | None:
    try:
        file = _path(cache, name).open("rb")
    except FileNotFoundError:
        return None
    status, now = os.fstat(file.fileno()), time.time()
    if status.st_mtime < now + keep_s / 2:
        os.utime(file.fileno(), (now, now + keep_s))
    first_line = file.readline()
    if not first_line.endswith(b"\n"):  # Emptied by a power cut.
        file.close()
        return None
    span = range(len(first_line), status.st_size)
    return Body(file, span, first_line.decode().strip(), f'"{name}"')


def store_rendition(cache: Cache, name: str, keep_s: int, media_type: str, contents: bytes) -> None:
    target, now = _path(cache, name), time.time()
    for folder in (target.parent, cache.scratch):
        folder.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=cache.scratch, delete=False) as draft:
        draft.writelines((f"{media_type}\n".encode(), contents))
    os.utime(draft.name, (now, now + keep_s))
    os.replace(draft.name, target)


def _path(cache: Cache, name: str) -> Path:
    return cache.resized / name[:2] / name
