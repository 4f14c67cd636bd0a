"""What the end of a signed address asks for. `urls` writes what this reads."""

import re
from typing import NamedTuple, cast

from shelflist_events.items import FileKind
from shelflist_gateway.files.renditions import BookResource, Page, Recipe, Resized, Subtitle
from shelflist_gateway.files.urls import SubtitleFormat, cached_width

_NUMBER = re.compile(r"[0-9]{1,6}")


class Target(NamedTuple):
    kinds: tuple[FileKind, ...]  # The files that can give it.
    recipe: Recipe | None = None  # None for the file as it is.
    stream: int | None = None  # Of a video, for the subtitles extracted from it.


def read_target(parts: list[str]) -> Target | None:
    match parts:
        case ["media", *_name]:
            return Target(("video", "audio", "document", "subtitle", "image", "trickplay"))
        case ["image", width] if _NUMBER.fullmatch(width):
            return Target(("image",), Resized(cached_width(int(width))))
        case ["subtitle.srt" | "subtitle.vtt" as name]:
            return Target(("subtitle",), _subtitle(name))
        case [stream, "subtitle.srt" | "subtitle.vtt" as name] if _NUMBER.fullmatch(stream):
            return Target((), _subtitle(name), int(stream))
        case ["pages", number] if _NUMBER.fullmatch(number):
            return Target(("document",), Page(int(number)))
        case ["epub", *path]:
            return Target(("document",), BookResource("/".join(path)))
    return None


def _subtitle(name: str) -> Subtitle:
    return Subtitle(cast(SubtitleFormat, name.removeprefix("subtitle.")))
