"""A book library: author, series and book folders. An e-book and its recording are one book."""

import re

import msgspec

from shelflist_events.items import Description, Part
from shelflist_naming import parts
from shelflist_naming.book_names import BookName, read_book
from shelflist_naming.chapters import disc_and_chapter, work_of
from shelflist_naming.dated import is_format, person_name, without_formats
from shelflist_naming.files import File, files_of, has_file, holds
from shelflist_naming.layout import Layout, credit
from shelflist_naming.model import Folder, Item, Placement
from shelflist_naming.shelves import is_shelf
from shelflist_naming.sidecars import Neighbours, is_sidecar_folder
from shelflist_naming.words import after_name, composed, shown, squashed, word_set

_CALIBRE_NUMBER = re.compile(r" \([0-9]+\)$")
_BOOK_SIDECARS = ("metadata.opf", "book.nfo", "album.nfo")
_WHOLE_RECORDINGS = word_set("m4b aax aaxc aa")
_ANONYMOUS = word_set("book ebook audiobook content text")


class _Shelf(msgspec.Struct, frozen=True):
    """What the folders above a book say of it."""

    author: str | None = None
    series: str | None = None

    def inside(self, name: str) -> "_Shelf":
        if is_shelf(name) or is_format(name):
            return self
        if self.author is None:
            return _Shelf(person_name(name))
        if self.series is None:
            return _Shelf(self.author, person_name(without_formats(name)))
        return _Shelf(self.series, person_name(name))  # Genre, author, series.


def place(layout: Layout, root: Folder) -> None:
    _place_shelf(layout, root, "", _Shelf(), None)


def _place_folder(layout: Layout, folder: Folder, prefix: str, shelf: _Shelf) -> None:
    name = composed(folder.name)
    media = [file for file in files_of(folder, prefix) if _is_media(file)]
    if has_file(folder, "metadata.opf") and _CALIBRE_NUMBER.search(name) and _is_calibre(media):
        # Calibre keeps every book directly under its author, and adds its own number.
        book = BookName(_CALIBRE_NUMBER.sub("", name), author=shelf.series or shelf.author)
        _place_book_folder(layout, folder, prefix, _book_item(layout, book), None)
        return
    name, disc = parts.split_disc(name)
    shelf = _corrected(shelf, [name, *(file.stem for file in media[:1])])
    book = read_book(name or folder.name, shelf.author, shelf.series)
    if _is_book_folder(folder, media, book, shelf):
        item = _book_item(layout, _completed(book, media, shelf))
        _place_book_folder(layout, folder, prefix, item, disc)
        return
    inner = shelf.inside(composed(folder.name))
    _place_shelf(layout, folder, prefix, inner, _owner(layout, folder, shelf, inner))


def _is_media(file: File) -> bool:
    return file.kind in ("audio", "document")


def _is_calibre(media: list[File]) -> bool:
    return all(" - " in file.stem or file.kind == "document" for file in media)


def _corrected(shelf: _Shelf, names: list[str]) -> _Shelf:
    """Tell "Genre/Author/Title - Author" from "Author/Series/Title"."""
    if shelf.series and any(
        name.casefold().endswith(f" - {shelf.series.casefold()}") for name in names
    ):
        return _Shelf(shelf.series)
    return shelf


def _is_book_folder(folder: Folder, media: list[File], book: BookName, shelf: _Shelf) -> bool:
    if any(map(_is_inner, folder.folders)) or any(has_file(folder, n) for n in _BOOK_SIDECARS):
        return True
    if not media or is_shelf(folder.name):
        return False
    if _are_chapters([file for file in media if file.kind == "audio"], book, shelf):
        return True
    inner = shelf.inside(composed(folder.name))
    titles = [read_book(file.stem, book.author or inner.author, shelf.series) for file in media]
    keys = {title.key for title in titles}
    if keys <= _ANONYMOUS | {book.key}:
        return True
    if not book.author or any(
        holds(child, "document") or holds(child, "audio") for child in folder.folders
    ):
        return False
    has_audio = any(file.kind == "audio" for file in media)
    if book.number is not None or shelf.series:
        return True
    if len(keys) > 1:
        return has_audio and book.key in keys
    is_volume = titles[0].number is not None
    return not is_volume and bool(
        has_audio or book.year or after_name(book.title, titles[0].title) is not None
    )


def _are_chapters(audio: list[File], book: BookName, shelf: _Shelf) -> bool:
    """Tell the pieces of one recording from several whole ones."""
    if not audio:
        return False
    works = [squashed(work_of(file.stem)) for file in audio]
    if all(file.extension in _WHOLE_RECORDINGS for file in audio):
        # "01 - Title.m4b" is a volume of a series, but "Title - Part 2.m4b" is a piece.
        is_split = len(audio) > 1 and len(set(works)) == 1
        return is_split and all(read_book(f.stem, shelf.author, None).number is None for f in audio)
    is_numbered = any(disc_and_chapter(file.stem, book.title)[1] is not None for file in audio)
    return is_numbered or (shelf.author is not None and len(audio) > 1)


def _completed(book: BookName, media: list[File], shelf: _Shelf) -> BookName:
    """Add the year and author that only a file's name gives."""
    for file in media[:1] + media[-1:]:
        named = read_book(file.stem, book.author, shelf.series)
        if named.key == book.key:
            return msgspec.structs.replace(
                book, year=book.year or named.year, author=book.author or named.author
            )
    return book


def _owner(layout: Layout, folder: Folder, outer: _Shelf, inner: _Shelf) -> Item | None:
    """Return the author or series that a folder's own art and NFO are of."""
    if inner == outer or not inner.author or not folder.files:
        return None
    if inner.series:
        return (
            _series_item(layout, inner.author, inner.series)
            if holds(folder, "document") or holds(folder, "audio")
            else None
        )
    return layout.person("author", inner.author)


def _place_shelf(
    layout: Layout, folder: Folder, prefix: str, shelf: _Shelf, owner: Item | None
) -> None:
    """Place a folder in which each file is a book of its own."""
    neighbours = Neighbours(layout, owner)
    files = files_of(folder, prefix)
    for file in filter(_is_media, files):
        here = _corrected(shelf, [file.stem])
        book = read_book(file.stem, here.author, here.series)
        item = _book_item(layout, book)
        rule = "book named by its file"
        neighbours.add(
            file, Placement(path=file.path, kind=file.kind, rule=rule, role="book", item=item)
        )
    for file in files:
        if not _is_media(file):
            neighbours.place(file)
    for child in folder.folders:
        if is_sidecar_folder(child, "audio", "document"):
            neighbours.place_folder(child, f"{prefix}{child.name}/")
        else:
            _place_folder(layout, child, f"{prefix}{child.name}/", shelf)


def _place_book_folder(
    layout: Layout, folder: Folder, prefix: str, book: Item, disc: int | None
) -> None:
    neighbours = Neighbours(layout, book)
    files = files_of(folder, prefix)
    is_one_recording = disc is None and sum(file.kind == "audio" for file in files) == 1
    for file in filter(_is_media, files):
        neighbours.add(file, _piece(file, book, disc, is_one_recording))
    for file in files:
        if not _is_media(file):
            neighbours.place(file)
    for child in folder.folders:
        path = f"{prefix}{child.name}/"
        if holds(child, "audio") or holds(child, "document"):
            _place_book_folder(layout, child, path, book, _disc_of(child.name) or disc)
        else:
            neighbours.place_folder(child, path)


def _piece(file: File, book: Item, disc: int | None, is_one_recording: bool) -> Placement:
    named_disc, chapter = disc_and_chapter(file.stem, book.description.title or "")
    is_whole = is_one_recording and (chapter is None or file.extension in _WHOLE_RECORDINGS)
    if file.kind == "document" or is_whole:
        rule = "book of its folder"
        return Placement(path=file.path, kind=file.kind, rule=rule, role="book", item=book)
    return Placement(
        path=file.path,
        kind="audio",
        rule="chapter of its folder's book",
        role="chapter",
        item=book,
        disc=disc or named_disc,
        track=chapter,
    )


def _disc_of(name: str) -> int | None:
    name = composed(name)
    return parts.disc_of_folder(name) or parts.part_of_folder(name) or parts.split_disc(name)[1]


def _is_inner(child: Folder) -> bool:
    name = composed(child.name)
    is_piece = parts.disc_of_folder(name) or parts.part_of_folder(name)
    return bool(is_piece) and holds(child, "audio")


def _series_item(layout: Layout, author: str | None, series: str) -> Item:
    people = (credit(author, "author"),) if author else ()
    key = f"book:{squashed(author or '')}/series:{squashed(series)}"
    return layout.item("book_series", key, Description(title=shown(series), credits=people))


def _book_item(layout: Layout, book: BookName) -> Item:
    series = _series_item(layout, book.author, book.series) if book.series else None
    named: dict[Part, str | None] = {"author": book.author, "narrator": book.narrator}
    people = tuple(credit(name, part) for part, name in named.items() if name)
    description = Description(
        title=shown(book.title), year=book.year, number=book.number, credits=people
    )
    above = series.key if series else f"book:{squashed(book.author or '')}"
    return layout.item("book", f"{above}/{book.key}", description, series)
