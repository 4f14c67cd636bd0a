"""Making renditions. This parses untrusted files, so only a sandbox child imports it."""

import io
from typing import BinaryIO

from PIL import Image

from shelflist_gateway.files.links import open_media
from shelflist_gateway.files.media_types import type_of_image, type_of_name
from shelflist_gateway.files.renditions import (
    BookResource,
    Commission,
    Page,
    Recipe,
    Resized,
    Subtitle,
    store_rendition,
)
from shelflist_media.cache import Cache
from shelflist_media.errors import BadMediaError
from shelflist_media.images import encode_jpeg, open_picture

MAX_IMAGE_BYTES = 200_000_000
MAX_SUBTITLE_BYTES = 50_000_000  # Typeset ASS with embedded fonts reaches tens of megabytes.

_TALLEST = 2  # A picture's height, in widths, before it is made narrower than was asked.
_PAGE_WIDTH = 2560
_SUBTITLE_TYPES = {"srt": "application/x-subrip", "vtt": "text/vtt"}


def render(location: str, commission: Commission, cache: Cache) -> None:
    recipe, name, kind, contents = commission
    with open_media(location, kind) if contents is None else io.BytesIO(contents) as file:
        store_rendition(cache, name, recipe.keep_s, *_make(file, recipe))


def _make(file: BinaryIO, recipe: Recipe) -> tuple[str, bytes]:
    match recipe:
        case Resized(width):
            return _resize(_read(file, MAX_IMAGE_BYTES), width)
        case Subtitle(form):
            from shelflist_gateway.files.subtitles import convert

            text = convert(_read(file, MAX_SUBTITLE_BYTES), recipe)
            return f"{_SUBTITLE_TYPES[form]}; charset=utf-8", text.encode()
        case Page(number):
            return _page(file, number)
        case BookResource(path):
            return _resource(file, path)


def _read(file: BinaryIO, limit: int) -> bytes:
    if file.seek(0, io.SEEK_END) > limit:
        raise BadMediaError(f"The file is larger than {limit // 10**6} MB. Save a smaller copy.")
    file.seek(0)
    return file.read(limit)


def _resize(contents: bytes, width: int) -> tuple[str, bytes]:
    image = open_picture(contents, width * _TALLEST).image
    image.thumbnail((width, image.height), Image.Resampling.LANCZOS)
    if image.mode == "RGB" or image.getchannel("A").getextrema() == (255, 255):
        return "image/jpeg", encode_jpeg(image)
    image.save(buffer := io.BytesIO(), "PNG")
    return "image/png", buffer.getvalue()


def _page(file: BinaryIO, number: int) -> tuple[str, bytes]:
    from shelflist_media.comics import open_document, pages_of

    pages = pages_of(open_document(file))
    if not 1 <= number <= pages.page_count:
        raise FileNotFoundError(number)
    contents = pages.read_page(number - 1)
    media_type = type_of_image(contents)
    return (media_type, contents) if media_type else _resize(contents, _PAGE_WIDTH)


def _resource(file: BinaryIO, path: str) -> tuple[str, bytes]:
    from shelflist_media.comics import open_document
    from shelflist_media.epubs import Epub

    book = open_document(file)
    if not isinstance(book, Epub) or path not in book:
        raise FileNotFoundError(path)
    claims = {resource.path: resource.media_type for resource in book.manifest.values()}
    return type_of_name(path, claims.get(path, "")), book.read(path)
