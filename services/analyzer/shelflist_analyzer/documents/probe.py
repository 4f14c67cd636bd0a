"""Reading one book or comic."""

from pathlib import Path

from shelflist_analyzer.documents.comic_info import (
    MAX_COMIC_INFO_BYTES,
    ComicInfo,
    find_comic_info,
    read_comic_info,
)
from shelflist_analyzer.documents.pdf_info import describe_pdf
from shelflist_events.documents import DocumentProbe, DocumentSpec
from shelflist_events.items import Description
from shelflist_events.text import clean_name
from shelflist_media.archives import Archive
from shelflist_media.cache import Cache
from shelflist_media.comics import open_document, pages_of
from shelflist_media.epubs import Epub
from shelflist_media.errors import BadMediaError
from shelflist_media.opf import describe_package
from shelflist_media.pdfs import Pdf

_READABLE_SUFFIXES = (".epub", ".kepub", ".pdf", ".cbz", ".cbr", ".cb7", ".cbt")
_COMIC_ARCHIVE_SUFFIXES = (".zip", ".rar", ".7z", ".tar")
_PROTECTED = "The book is protected by DRM, so most readers cannot open it."


def handle(location: str, spec: DocumentSpec, _cache: Cache) -> DocumentProbe:
    return probe_document(Path(location), is_comic=spec.is_comic)


def probe_document(path: Path, *, is_comic: bool) -> DocumentProbe:
    """A format that is not read, such as MOBI, is no error: its name describes it."""
    suffix = path.suffix.lower()
    with path.open("rb") as file:
        if suffix not in _READABLE_SUFFIXES + (_COMIC_ARCHIVE_SUFFIXES if is_comic else ()):
            return DocumentProbe(description=Description())
        document = open_document(file)
        if isinstance(document, Epub):
            return _probe_epub(document, is_comic)
        if isinstance(document, Pdf):
            description = describe_pdf(document.properties(), path.stem)
            return DocumentProbe(description=description, pages=document.page_count, has_cover=True)
        if suffix == ".epub" and not is_comic:
            raise BadMediaError("The EPUB has no META-INF/container.xml. Export the book again.")
        return _probe_archive(document)


def read_cover(path: Path, *, is_comic: bool) -> bytes | None:
    with path.open("rb") as file:
        document = open_document(file)
        if isinstance(document, Epub):
            cover = _epub_cover(document, is_comic)
            return document.read(cover) if cover else None
        pages = pages_of(document)
        index = _comic_info(document)[0].cover_page if isinstance(document, Archive) else 0
        return (
            pages.read_page(index if index < pages.page_count else 0) if pages.page_count else None
        )


def _probe_epub(book: Epub, is_comic: bool) -> DocumentProbe:
    cover = _epub_cover(book, is_comic)
    warning = None
    if not (cover or book.encrypted_paths) and (missing := next(book.named_covers(), None)):
        name = clean_name(missing, 200)
        warning = f"The book names a cover, {name}, that it does not contain. Add a cover image."
    return DocumentProbe(
        description=describe_package(book.package),
        pages=(pages_of(book).page_count or None) if is_comic else None,
        has_cover=cover is not None,
        has_media_overlays=book.has_media_overlays,
        is_right_to_left=book.is_right_to_left,
        warning=warning,
        flaw=_PROTECTED if book.encrypted_paths else None,
    )


def _epub_cover(book: Epub, is_comic: bool) -> str | None:
    def is_readable(path: str) -> bool:
        return path in book and path not in book.encrypted_paths

    named = next(filter(is_readable, book.named_covers()), None)
    if named or not is_comic:
        return named
    shown = (path for resource in book.spine for path in book.images_shown(resource))
    return next(filter(is_readable, shown), None)


def _probe_archive(archive: Archive) -> DocumentProbe:
    if not (page_count := pages_of(archive).page_count):
        raise BadMediaError("The archive holds no images. Pack the comic's pages directly in it.")
    info, warning = _comic_info(archive)
    return DocumentProbe(
        description=info.description,
        pages=page_count,
        has_cover=True,
        is_right_to_left=info.is_right_to_left,
        warning=warning,
    )


def _comic_info(archive: Archive) -> tuple[ComicInfo, str | None]:
    """The pages are worth having without it, so a fault in it is a warning."""
    if not (name := find_comic_info(archive.names)):
        return ComicInfo(), None
    try:
        return read_comic_info(archive.read(name, MAX_COMIC_INFO_BYTES)), None
    except BadMediaError as error:
        return ComicInfo(), f"ComicInfo.xml was not read. {error}"
