"""A comic's pages in reading order, be it an archive of images, a PDF or an EPUB."""

import os
import re
from typing import BinaryIO, Protocol

from shelflist_media.archives import Archive
from shelflist_media.epubs import CONTAINER, Epub
from shelflist_media.pdfs import Pdf

_IMAGE_SUFFIXES = (
    ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".gif", ".avif", ".jxl", ".bmp", ".tif",
    ".tiff",
)  # fmt: skip
_NUMBER = re.compile(r"([0-9]{1,30})")


class Pages(Protocol):
    @property
    def page_count(self) -> int: ...

    def read_page(self, index: int) -> bytes:
        """Return a page's image, counted from zero. Raises `IndexError` past the last."""


class PackedPages:
    """Pages that are images in an archive. They are returned as stored, unchecked."""

    def __init__(self, source: Archive | Epub, names: list[str]) -> None:
        self._source = source
        self.names = names
        self.page_count = len(names)

    def read_page(self, index: int) -> bytes:
        if index < 0:
            raise IndexError(index)
        return self._source.read(self.names[index])


def open_document(file: BinaryIO) -> Archive | Epub | Pdf:
    """Open a book or a comic by its contents: many a CBR is a ZIP."""
    # Readers allow a PDF's header to come late, but there it could be an archive's first member.
    head = os.pread(file.fileno(), 1024, 0)
    if b"%PDF-" in head and not head.startswith((b"PK", b"Rar!", b"7z")) and b"ustar" not in head:
        return Pdf(file)
    archive = Archive(file)
    return Epub(archive) if CONTAINER in archive else archive


def pages_of(document: Archive | Epub | Pdf) -> Pages:
    if isinstance(document, Pdf):
        return document
    if isinstance(document, Archive):
        names = (name for name in document.names if _is_page(name))
        return PackedPages(document, sorted(names, key=natural_order))
    shown = (path for resource in document.spine for path in document.images_shown(resource))
    return PackedPages(document, [path for path in dict.fromkeys(shown) if path in document])


def is_litter(name: str) -> bool:
    """Say whether a member was left in the archive by a file manager."""
    return any(part.startswith("._") or part in ("__MACOSX", "@eaDir") for part in name.split("/"))


def natural_order(name: str) -> tuple[list[list[str | int]], str]:
    """Sort "2" before "10" and "5" before "5a", and a folder's own pages before its folders'."""
    *folders, stem = name.rpartition(".")[0].casefold().split("/")
    parts = [_words_and_numbers(1, folder) for folder in folders]
    return [*parts, _words_and_numbers(0, stem)], name


def _words_and_numbers(rank: int, text: str) -> list[str | int]:
    pieces = _NUMBER.split(text)
    return [rank, *(int(piece) if at % 2 else piece.strip() for at, piece in enumerate(pieces))]


def _is_page(name: str) -> bool:
    is_hidden = name.rpartition("/")[2].startswith(".")
    return name.lower().endswith(_IMAGE_SUFFIXES) and not is_hidden and not is_litter(name)
